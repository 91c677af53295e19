"""Times meanfree: beside lbmpy, feature by feature, on two ranks, and in setting up a large mesh."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import numpy as np

HERE = Path(__file__).resolve().parent
EXAMPLES = HERE.parent / "examples"
PROGRAM = os.environ.get("MEANFREE", str(HERE.parent / "build" / "meanfree"))
MPIRUN = ("mpirun", "--allow-run-as-root", "-n", "2")


@dataclass
class Timing:
    rate: float
    loop_seconds: float
    cells: int
    particles: int
    peak_bytes: int
    seconds: float
    tables: dict[str, str]

    @property
    def bytes_per_cell(self) -> float:
        return self.peak_bytes / self.cells


def run(case: Path, *overrides: str, start: Sequence[str] = ()) -> Timing:
    with tempfile.TemporaryDirectory() as folder:
        command = [
            *start,
            PROGRAM,
            "run",
            str(case),
            "--out",
            folder,
            "--quiet",
            *(f"--set={override}" for override in overrides),
        ]
        began = time.perf_counter()
        _, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ), 0)
        seconds = time.perf_counter() - began
        if status != 0:
            sys.exit(f"{case.name} failed")
        summary = json.loads(Path(folder, "summary.json").read_text())
        tables = {path.stem: path.read_text() for path in Path(folder).glob("*.csv")}
    rate, loop_seconds, cells, particles = (summary[key] for key in ["rate", "loop_seconds", "cells", "particles"])
    return Timing(rate, loop_seconds, cells, particles, 1024 * usage.ru_maxrss, seconds, tables)


def beside_peer(peer: Path, repeats: int) -> None:
    print("| cavity | meanfree | lbmpy | ratio | bytes per cell |\n| --- | --- | --- | --- | --- |")
    for dimensions, edge in [(3, 192), (3, 173), (3, 96), (2, 4096), (2, 2999), (2, 173)]:
        steps = max(400, 1_000_000_000 // edge**dimensions)
        ours, theirs = [], []
        for _ in range(repeats):
            theirs.append(
                float(subprocess.check_output([sys.executable, peer, str(dimensions), str(edge)]).split()[-1])
            )
            ours.append(run(HERE / f"cavity_{dimensions}d.toml", f"constants.N={edge}", f"time.steps={steps}"))
        rates = [timing.rate for timing in ours]
        ratio = median(rate / peer_rate for rate, peer_rate in zip(rates, theirs, strict=True))
        figures = f"{median(rates):.0f} | {median(theirs):.0f} | {ratio:.2f} | {ours[0].bytes_per_cell:.1f}"
        print(f"| {edge}^{dimensions} | {figures} |", flush=True)


def tracers(count: float) -> str:
    return f"tracer=[{{ name = 'dye', count = {count}, shape = 'box', lower = [0, 0, 0], size = [1, 1, 1] }}]"


def on_two_ranks(repeats: int) -> None:
    work: dict[str, tuple[Path, *tuple[str, ...]]] = {
        "cavity, 192^3": (HERE / "cavity_3d.toml", "time.steps=400"),
        "cavity, 301^3": (HERE / "cavity_3d.toml", "constants.N=301", "time.steps=96"),
        "cavity, 4096^2": (HERE / "cavity_2d.toml", "time.steps=400"),
        "sphere": (EXAMPLES / "sphere.toml", "output=[]", "time.steps=1000"),
        "cylinder": (EXAMPLES / "cylinder.toml", "output=[]", "time.steps=20000"),
    }
    print("| work | 1 rank | 2 ranks | ratio |\n| --- | --- | --- | --- |")
    for name, (case, *overrides) in work.items():
        pairs = [[run(case, *overrides, start=start).rate for start in [(), MPIRUN]] for _ in range(repeats)]
        print_pairs(name, pairs, 0)


def print_pairs(name: str, pairs: list[list[float]], digits: int) -> None:
    first, second = (f"{median(rates):.{digits}f}" for rates in zip(*pairs, strict=True))
    print(f"| {name} | {first} | {second} | {median(b / a for a, b in pairs):.2f} |", flush=True)


def features(repeats: int) -> None:
    cavity, sphere = HERE / "cavity_3d.toml", EXAMPLES / "sphere.toml"
    force = 'output=[{ name = "force", kind = "force", body = "ball", every = 1 }]'
    work: dict[str, tuple[Path, *tuple[str, ...]]] = {
        "cavity, float16": (cavity, "fluid.precision=float16"),
        "cavity, float64": (cavity, "fluid.precision=float64"),
        "cavity, D3Q19 cumulant": (cavity, "fluid.collision=cumulant"),
        "cavity, D3Q27 cumulant": (cavity, "fluid.collision=cumulant", "fluid.lattice=D3Q27"),
        "sphere, defaults, a force at every step": (sphere, force),
        "sphere, TRT, a force at every step": (sphere, force, "fluid.collision=trt"),
        "cylinder (2D), inlet varying in time": (EXAMPLES / "cylinder.toml", "output=[]", "time.steps=20000"),
        "cavity, 1,000 tracers": (cavity, tracers(1e3)),
        "cavity, 1,000,000 tracers": (cavity, tracers(1e6), "time.steps=96"),
    }
    print("| work | meanfree | bytes per cell |\n| --- | --- | --- |")
    for name, (case, *overrides) in work.items():
        timings = [run(case, "time.steps=400", *overrides) for _ in range(repeats)]
        print(
            f"| {name} | {median(timing.rate for timing in timings):.0f} | {timings[0].bytes_per_cell:.1f} |",
            flush=True,
        )


def large_mesh() -> None:
    """A knobbly ring of 500,000 triangles that fills most of a 256^3 grid."""
    around, across = np.meshgrid(np.linspace(0, 2 * np.pi, 1001), np.linspace(0, 2 * np.pi, 251), indexing="ij")
    thickness = 0.16 + 0.02 * np.sin(12 * around) * np.sin(8 * across)
    reach = 0.3 + thickness * np.cos(across)
    p = 0.5 + np.stack([reach * np.cos(around), reach * np.sin(around), 2.5 * thickness * np.sin(across)], axis=2)
    corners = [p[:-1, :-1], p[1:, :-1], p[1:, 1:], p[:-1, :-1], p[1:, 1:], p[:-1, 1:]]
    records = np.zeros(500_000, dtype="3<f4, (3, 3)<f4, <u2")
    records["f1"] = np.stack(corners, axis=2).reshape(-1, 3, 3)
    print("| 500,000 triangles on 256^3 cells | seconds to step 0 |\n| --- | --- |")
    for name, kept in {"closed": records, "with 500 holes": np.delete(records, slice(0, None, 1001))}.items():
        with tempfile.NamedTemporaryFile(suffix=".stl") as file:
            Path(file.name).write_bytes(bytes(80) + len(kept).to_bytes(4, "little") + kept.tobytes())
            body = f"body=[{{ shape = 'stl', file = '{file.name}' }}]"
            print(f"| {name} | {run(HERE / 'cavity_3d.toml', 'constants.N=256', 'time.steps=0', body).seconds:.1f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["peer", "features", "ranks", "mesh"])
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument(
        "--peer", type=Path, default=HERE / "lbmpy_cavity.py", help="a script that prints its rate last"
    )
    arguments = parser.parse_args()
    print("Rates are million cell updates per second. Each figure is a median.")
    parts = {
        "peer": lambda: beside_peer(arguments.peer, arguments.repeats),
        "features": lambda: features(arguments.repeats),
        "ranks": lambda: on_two_ranks(arguments.repeats),
        "mesh": large_mesh,
    }
    for name, part in parts.items():
        if arguments.only in (None, name):
            print()
            part()


if __name__ == "__main__":
    main()
