"""Trials that the tests make a few times, and the validation many times."""

import random
import re
import shutil
import subprocess
import time

import numpy as np

from support.cases import vessel_case, with_tracers
from support.md import crystal, md_case
from support.plasma import random_case
from support.program import BINARY, DEVICE, Results, launcher, output
from support.random_cases import GENERATORS
from support.sph import sph_case


def result_of(results):
    return results.summary["state_hash"], results.tables()


def assert_close(found, expected, tolerance):
    """A column counts against the largest of its vector, or else against a thousandth of the table's largest."""
    for name in (file.removesuffix(".csv") for file in expected.tables()):
        table, wanted = found.table(name), expected.table(name)
        assert len(table) == len(wanted), name
        sizes = {column: np.nanmax(abs(wanted[column]), initial=0) for column in wanted.dtype.names}
        floor = 0 if "gauss_error" in sizes else 1e-3 * max(list(sizes.values())[2:])
        for column in sizes.keys() - {"gauss_error"}:
            scale = max(floor, *(size for other, size in sizes.items() if other[:2] == column[:2]))
            # Water is so stiff that rounding alone gives it this much.
            scale = max(scale, 0.1) if (name, column) == ("points", "pressure") else scale
            np.testing.assert_allclose(table[column], wanted[column], 0, tolerance * scale, err_msg=f"{name}: {column}")


def agree_everywhere(meanfree, solver, seed, devices):
    """Runs a random case on one rank, on several with a stop on the way, and on devices. Returns the exit status."""
    case = GENERATORS[solver](seed, meanfree.folder) | {"checkpoint": {}}
    dice = random.Random(seed)
    ranks = dice.choice([2, 2, 3, 4, 8])
    first, folder = meanfree.attempt(case, device="cpu", threads=1)
    if first.returncode != 0:
        assert first.returncode in (1, 2), first.stderr
        other = meanfree.attempt(case, device="cpu", threads=1, ranks=ranks)[0]
        assert other.returncode == first.returncode, (first.stderr, other.stderr)
        return first.returncode
    expected = Results(folder)
    if solver == "fluid":
        # The step that is chosen depends on how long the run is.
        case["time"]["step"] = expected.summary["time_step"]
    stop = f"time.steps={dice.randint(0, case['time']['steps'])}"
    folder = meanfree.run(case, stop, device="cpu", threads=1, ranks=ranks).folder
    shared = meanfree.run(case, device="cpu", threads=2, resume=folder)
    tolerance = 3e-2 if case[solver].get("precision") == "float16" else 1e-3
    if solver in ("fluid", "plasma"):
        assert result_of(shared) == result_of(expected)
    assert_close(shared, expected, tolerance)
    for device in devices:
        assert_close(meanfree.run(case, device=device, threads=1), expected, tolerance)
    return 0


def cases_to_kill():
    """Each takes under a second, much of which is spent in writing."""
    plasma = random_case(10, 1500)
    cases = {
        "fluid": with_tracers(vessel_case(2)) | {"time": {"steps": 6000, "step": 1e-4}},
        "plasma": plasma | {"output": plasma["output"][:2]},
        "md": md_case(crystal([4] * 3), 3000, thermostat={"kind": "langevin", "temperature": 1, "damping": 1}),
        "sph": sph_case([0.2, 0.15], 0.008, [0.1, 0.1], 0) | {"time": {"steps": 2000}},
    }
    cases["fluid"]["output"].pop(-2)
    for solver, case in cases.items():
        fields = {"fluid": {"fields": ["velocity"]}, "plasma": {"fields": ["E"]}}.get(solver, {"where": "id < 99"})
        others = [output("totals", name="often", every=10), output("snapshot", name="frames", every=100, **fields)]
        case |= {"checkpoint": {"every": 70}, "output": case["output"] + others}
    return cases


def files_of(results):
    return {path.name: path.read_bytes() for path in results.files("frames")}


def survive_kills(meanfree, case, runs, ranks=None):
    """Each run is killed twice, at any moment, and must end as if it had not been. Counts the kills in time."""
    start = time.monotonic()
    expected = meanfree.run(case, threads=1, ranks=ranks)
    seconds = time.monotonic() - start
    dice = random.Random(runs)
    kills = 0
    for _ in range(runs):
        out = meanfree.folder / "killed"
        command = [BINARY, "run", "case.toml", "--out", out, "--resume", "--threads", "1", "--device", DEVICE]
        for _ in range(2):
            with subprocess.Popen(
                [*launcher(ranks), *command, "--quiet"], cwd=meanfree.folder, stderr=subprocess.PIPE
            ) as process:
                time.sleep(dice.uniform(0, 0.5) * seconds)
                subprocess.run(["pkill", "-KILL", "-f", "--", f"^{BINARY} .* {out} "], check=False)
                errors = process.communicate()[1]
            assert process.returncode in (0, -9, 137), errors
            kills += process.returncode != 0
        found = meanfree.run(case, threads=1, ranks=ranks, resume=out)
        assert result_of(found) == result_of(expected)
        assert files_of(found) == files_of(expected)
        shutil.rmtree(out)
    return kills


def leaves_of(value, key=()):
    """The dotted keys of all numbers and texts."""
    if isinstance(value, dict | list | tuple | np.ndarray):
        entries = value.items() if isinstance(value, dict) else enumerate(value)
        return [leaf for name, entry in entries for leaf in leaves_of(entry, (*key, str(name)))]
    return [".".join(key)]


ODD_VALUES = ["0", "-1", "1e-300", "1e-30", "1e15", "-1e30", "1e300", "sqrt(0.03 - abs(x))", "1 / t", "[]"]


def odd_settings(case):
    """Each key with each value that a slip of the hand or of a script could give it."""
    keys = [key for key in leaves_of(case) if not key.endswith(("solver", "name", "kind", "shape", "steps", "file"))]
    return [f"{key}={value}" for key in keys for value in ODD_VALUES]


def take_or_refuse(meanfree, case, setting):
    """The run gives finite totals, or a message. It does not crash or hang."""
    out = meanfree.folder / f"out{next(meanfree.numbers)}"
    command = [BINARY, "run", case, "--out", out, "--set", "time.steps=2", "--set", setting, "--threads", "1"]
    process = subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)
    assert process.returncode in (0, 1, 2), process.stderr
    if process.returncode == 0:
        assert not re.search("nan|inf", (out / "totals.csv").read_text())
    else:
        assert re.match(r"meanfree: .*[;.] \w", process.stderr), process.stderr
        assert process.returncode == 1 or (not out.exists() and re.search("case.toml|--set", process.stderr)), (
            process.stderr
        )
    shutil.rmtree(out, ignore_errors=True)
    return process
