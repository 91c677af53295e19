"""Runs that are very large, or very long."""

import re
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from support.md import crystal, md_case
from support.plasma import SKIN, electrons, plasma_case
from support.program import BINARY, Results, fluid_case, inlet, output
from support.sph import sph_case


def test_a_flow_with_more_populations_than_32_bits_can_count(meanfree):
    """Nothing varies along z, so each layer must be that of a thin slab. It needs 10 GiB."""

    def flow_at(depth):
        lines = [
            output("line", name=name, samples=1024, fields=["velocity", "pressure"], to=[1023.5, 140.5, z])
            | {"from": [0.5, 140.5, z]}
            for name, z in [("first", 0.5), ("last", depth - 0.5)]
        ]
        rod = {"shape": "cylinder", "axis": "z", "center": [100, 120, 0], "radius": 17.3}
        case = fluid_case([1024, 256, depth], [1024, 256, depth], viscosity=0.3, body=[rod], time={"steps": 97})
        case["fluid"] |= {"speed": 2, "lattice": "D3Q19", "collision": "trt"}
        # How an outlet absorbs sound depends on its width.
        outlet = {"kind": "outlet", "absorb": False}
        case["boundary"] = {"z": "periodic", "y": "wall", "x_min": inlet(1, 0, 0), "x_max": outlet}
        case["initial"] = {"velocity": [1, "0.1 * sin(x / 9)", 0]}
        results = meanfree.run(case | {"output": [*lines, output("force", body="body1")]})
        columns = ["velocity_x", "velocity_y", "pressure"]
        profiles = [results.last(name)[column] for name in ["first", "last"] for column in columns]
        return np.array(profiles), results.last("force")["force_x"] / depth

    assert 19 * 1024 * 256 * 450 * 0.99 > 2**31
    for found, expected in zip(flow_at(450), flow_at(4), strict=True):
        np.testing.assert_allclose(found, expected, rtol=1e-5, atol=1e-5)


CAVITY = fluid_case([1, 1], [16, 16], viscosity=0.01, time={"steps": 1}, boundary={"all": "wall"})
CAVITY["boundary"]["y_max"] = {"kind": "wall", "velocity": ["sin(t)", 0]}
SMALL = {
    "fluid": CAVITY | {"tracer": [{"name": "dye", "count": 20, "shape": "box", "lower": [0, 0], "size": [1, 1]}]},
    "plasma": plasma_case([SKIN] * 2, [8, 8], plasma={"background": True}, window={"axis": "x", "speed": 1e8})
    | {
        "species": [electrons(per_cell=1, u_spread=0.01)],
        "time": {"steps": 1},
        "boundary": {"x": "absorbing", "y": "periodic"},
    },
    "md": md_case(crystal([3] * 3), 1, thermostat={"kind": "langevin", "temperature": 1, "damping": 1}),
    "sph": sph_case([0.08, 0.1], 0.01, [0.05, 0.06], 0),
}


@pytest.mark.parametrize("solver", SMALL)
def test_memory_stays_flat_over_a_million_steps(meanfree, solver):
    case = SMALL[solver] | {"checkpoint": {"every": 10_000}, "output": [output("totals", every=100)]}
    out = meanfree.folder / "out"
    command = [BINARY, "run", meanfree.write(case), "--out", out, "--threads", "1", "--set", "time.steps=1e6"]
    peaks = []
    with subprocess.Popen([*command, "--quiet"]) as process:
        while process.poll() is None:
            peaks += re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
            time.sleep(0.01)
    assert (process.returncode, Results(out).summary["steps"]) == (0, 1_000_000)
    # The report comes last.
    early, late = (int(peaks[int(share * len(peaks))]) / 1024 for share in (0.1, 0.95))
    print(f"{solver}: {early:.2f} MiB, and then {late:.2f}")
    assert late < early + 0.25
