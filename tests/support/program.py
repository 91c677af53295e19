"""Runs the built program on cases given as dicts, text or files."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples"
BINARY = Path(os.environ.get("MEANFREE", ROOT / "build" / "meanfree")).resolve()
PACKAGE = BINARY.parent / "python"
DEVICE = os.environ.get("MEANFREE_TEST_DEVICE", "cpu")


def launcher(ranks):
    """What goes before a command to start it on that many ranks. None starts it as it is."""
    if ranks is None:
        return []
    # Shared memory alone, with no search for networks, starts several times faster.
    options = ["--allow-run-as-root", "--oversubscribe", "--mca", "pml", "ob1", "--mca", "btl", "^tcp,openib,ofi"]
    return ["mpirun", *options, "--mca", "odls_base_sigkill_timeout", "0", "-n", str(ranks)]


def toml_value(value):
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {toml_value(entry)}" for key, entry in value.items()) + " }"
    if isinstance(value, list | tuple | np.ndarray):
        return "[" + ", ".join(toml_value(entry) for entry in value) + "]"
    return json.dumps(value.item() if isinstance(value, np.generic) else value)


def fluid_case(size, cells, *, lower=None, viscosity=1, density=1, fluid=None, **tables):
    domain = {"size": size, "cells": cells} | ({} if lower is None else {"lower": lower})
    return {
        "solver": "fluid",
        "domain": domain,
        "fluid": {"viscosity": viscosity, "density": density} | (fluid or {}),
    } | tables


def output(kind, **keys):
    return {"name": kind, "kind": kind} | keys


def inlet(*velocity):
    return {"kind": "inlet", "velocity": velocity}


class Results:
    def __init__(self, folder):
        self.folder = folder
        self.summary = json.loads((folder / "summary.json").read_text())

    def table(self, name):
        return np.atleast_1d(np.genfromtxt(self.folder / f"{name}.csv", delimiter=",", names=True))

    def tables(self):
        return {path.name: path.read_text() for path in self.folder.glob("*.csv")}

    def last(self, name):
        """The rows of the last step."""
        rows = self.table(name)
        return rows[rows["step"] == rows["step"][-1]]

    def files(self, name):
        return sorted((self.folder / name).iterdir())


class Program:
    def __init__(self, folder, numbers):
        self.folder = folder
        self.numbers = numbers

    def write(self, case):
        if isinstance(case, Path):
            return case
        if isinstance(case, dict):
            case = "".join(f"{key} = {toml_value(value)}\n" for key, value in case.items())
        path = self.folder / "case.toml"
        path.write_bytes(case if isinstance(case, bytes) else case.encode())
        return path

    def call(self, *arguments, ranks=None, **options):
        command = [*launcher(ranks), BINARY, *map(str, arguments)]
        return subprocess.run(
            command, cwd=self.folder, capture_output=True, text=True, timeout=900, check=False, **options
        )

    def script(self, text, *arguments, ranks=None, python=sys.executable):
        """Runs Python in the folder, with the package that was built."""
        (self.folder / "script.py").write_text(text)
        command = [*launcher(ranks), python, "script.py", *map(str, arguments)]
        environment = os.environ | {"PYTHONPATH": str(PACKAGE)}
        return subprocess.run(
            command, cwd=self.folder, env=environment, capture_output=True, text=True, timeout=900, check=False
        )

    def attempt(self, case, *overrides, threads=None, device=DEVICE, ranks=None, resume=None, options=()):
        """`resume` is the folder of an earlier run."""
        out = resume or self.folder / f"out{next(self.numbers)}"
        options = [*options, *(word for override in overrides for word in ("--set", override))]
        options += ["--threads", threads] if threads else []
        options += ["--device", device] + (["--resume"] if resume else [])
        return self.call("run", self.write(case), "--out", out, *options, ranks=ranks), out

    def run(self, case, *overrides, **options):
        process, out = self.attempt(case, *overrides, **options)
        assert process.returncode == 0, process.stderr
        return Results(out)

    def refuse(self, case, *overrides):
        """The message for bad input, which must leave nothing behind."""
        process, out = self.attempt(case, *overrides)
        assert process.returncode == 2, process.stderr
        assert not out.exists()
        return process.stderr

    def check(self, case, *overrides):
        process = self.call(
            "check", self.write(case), *(word for override in overrides for word in ("--set", override))
        )
        assert process.returncode == 0, process.stderr
        return process.stdout
