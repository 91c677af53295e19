"""Times the plasma solver: beside WarpX, and feature by feature."""

import argparse
from statistics import median

import numpy as np
import warpx
from fluid import EXAMPLES, HERE, MPIRUN, print_pairs, run

THERMAL = HERE / "thermal.toml"
THERMAL_PARTICLES = 32 * 64**3
WAKES = {2: EXAMPLES / "wakefield.toml", 3: HERE / "wakefield_3d.toml"}


def beside_peer(repeats: int) -> None:
    print("| million particle-steps/s | WarpX | meanfree | ratio |\n| --- | --- | --- | --- |")
    for shape in [1, 2, 3]:
        pairs = [
            [1e-5 * THERMAL_PARTICLES / warpx.run(warpx.thermal(shape))[0], run(THERMAL, f"plasma.shape={shape}").rate]
            for _ in range(repeats)
        ]
        print_pairs(f"thermal, shape {shape}", pairs, 1)
    print("\n| wakefield | WarpX, s | meanfree, s | ratio | E_x on the axis differs by |\n" + "| --- " * 5 + "|")
    for dimensions, case in WAKES.items():
        rounds = [(*warpx.run(warpx.wakefield(dimensions)), run(case)) for _ in range(repeats)]
        theirs, ours = np.transpose([(seconds, timing.loop_seconds) for seconds, _, timing in rounds])
        # WarpX's window has a conductor at the back, whose echo spoils the last 4 µm.
        expected = rounds[0][1][100:]
        found = np.genfromtxt(rounds[0][2].tables["axis"].splitlines(), delimiter=",", names=True)["E_x"]
        error = np.linalg.norm(found[-len(expected) :] - expected) / np.linalg.norm(expected)
        times = f"{median(theirs):.1f} | {median(ours):.2f} | {median(theirs / ours):.1f}"
        print(f"| {dimensions}D | {times} | {error:.1%} |", flush=True)


def features(repeats: int) -> None:
    flat = ["domain.cells=[509, 515]", "domain.size=['509 * debye', '515 * debye']"]
    work = {
        "shape 1": ["plasma.shape=1"],
        "shape 2": [],
        "for 1,000 steps on 32³ cells": ["constants.N=32", "time.steps=1000"],
        "in `float64`": ["plasma.precision=float64"],
        "with `vay`, `ckc` and one smoothing pass": ["plasma={pusher='vay', field_solver='ckc', smoothing=1}"],
        "with 2 per cell, on 127³": ["constants.N=127", "constants.count=1"],
        "with 256 per cell, on 31³": ["constants.N=31", "constants.count=128"],
        "all drifting at γ = 10": ["species.0.u=[9, 4, 1]", "species.1.u=[9, 4, 1]", "time.steps=30"],
        "with absorbing faces": ["boundary.all=absorbing"],
        "in an external field that varies in space": ["external.B=[0, 0, '1e6 * (x + y)']"],
        "with totals at every step": ["output.0.every=1", "time.steps=20"],
        "in 2D, shape 1": [*flat, "plasma.shape=1"],
        "in 2D, shape 2": flat,
        "in 2D, shape 3": [*flat, "plasma.shape=3"],
    }
    print("\n| thermal plasma | million particle-steps/s | bytes per particle |\n| --- | --- | --- |")
    for name, overrides in work.items():
        timings = [run(THERMAL, *overrides) for _ in range(repeats)]
        memory = timings[0].peak_bytes / timings[0].particles
        print(f"| {name} | {median(timing.rate for timing in timings):.0f} | {memory:.0f} |", flush=True)
    print("\n| work | 1 rank | 2 ranks | ratio |\n| --- | --- | --- | --- |")
    for name, case in {"thermal": THERMAL, "wakefield, 2D": WAKES[2], "wakefield, 3D": WAKES[3]}.items():
        print_pairs(name, [[run(case).rate, run(case, start=MPIRUN).rate] for _ in range(repeats)], 0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--only", choices=["peer", "features"])
    arguments = parser.parse_args()
    if arguments.only != "features":
        beside_peer(arguments.repeats)
    if arguments.only != "peer":
        features(arguments.repeats)


if __name__ == "__main__":
    main()
