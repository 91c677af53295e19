"""The peer: lbmpy on the lid-driven cavity, with BGK, float32, in-place streaming, SIMD and all cores.

Prints the million cell updates per second of its whole step, walls included, in its best of three rounds.
"""

import argparse
import os
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import lbmpy
import numpy as np
import pystencils
from lbmpy.advanced_streaming import Timestep
from lbmpy.boundaries import UBB, LatticeBoltzmannBoundaryHandling, NoSlip
from pystencils.slicing import slice_from_direction


def make_two_steps(dimensions: int, edge: int) -> Callable[[], None]:
    stencil = lbmpy.LBStencil("D3Q19" if dimensions == 3 else "D2Q9")
    grid = pystencils.create_data_handling([edge] * dimensions, default_layout="fzyx")
    populations = grid.add_array("populations", stencil.Q, dtype=np.float32, alignment=64)
    grid.fill(populations.name, 0, ghost_layers=True)

    has_avx512 = "avx512f" in Path("/proc/cpuinfo").read_text()
    target = pystencils.Target.X86_AVX512 if has_avx512 else pystencils.Target.X86_AVX
    options = pystencils.CreateKernelConfig(target=target, default_dtype="float32")
    options.cpu.openmp.enable, options.cpu.openmp.num_threads = True, len(os.sched_getaffinity(0))
    vectors = options.cpu.vectorize
    vectors.enable = vectors.assume_aligned = vectors.assume_inner_stride_one = True

    kernels = {}
    for parity in (Timestep.EVEN, Timestep.ODD):
        method = lbmpy.LBMConfig(
            stencil, lbmpy.Method.SRT, relaxation_rate=1.6, compressible=True, streaming_pattern="aa", timestep=parity
        )
        tuning = lbmpy.LBMOptimisation(cse_global=True, symbolic_field=populations)
        kernels[parity] = lbmpy.create_lb_function(lbm_config=method, lbm_optimisation=tuning, config=options)

    faces = LatticeBoltzmannBoundaryHandling(
        kernels[Timestep.EVEN].method, grid, populations.name, "aa", openmp=True, default_dtype="float32"
    )
    lid = UBB([0.05] + [0] * (dimensions - 1), data_type="float32")
    for side in "NSEWTB"[: 2 * dimensions]:
        faces.set_boundary(lid if side == "N" else NoSlip(), slice_from_direction(side, dimensions))

    def two_steps() -> None:
        for parity, kernel in kernels.items():
            faces(prev_timestep=parity.next())
            grid.run_kernel(kernel)

    return two_steps


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dimensions", type=int, choices=[2, 3])
    parser.add_argument("edge", type=int)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    two_steps = make_two_steps(arguments.dimensions, arguments.edge)
    cells = arguments.edge**arguments.dimensions
    repeats = max(2, 200_000_000 // cells)
    seconds = []
    for _ in range(3):
        start = time.perf_counter()
        for _ in range(repeats):
            two_steps()
        seconds.append(time.perf_counter() - start)
    print(round(2e-6 * repeats * cells / min(seconds)))


if __name__ == "__main__":
    main()
