"""The commands, their exit statuses and the results folder."""

import contextlib
import os
import pty
import re
import resource
import signal
import subprocess

import pytest
from support.program import BINARY, EXAMPLES, Results, fluid_case, output

CAVITY = fluid_case(
    [1, 1],
    [32, 32],
    viscosity=0.01,
    time={"end": 1},
    boundary={"all": "wall", "y_max": {"kind": "wall", "velocity": [1, 0]}},
    body=[{"name": "rod", "shape": "sphere", "center": [0.5, 0.5], "radius": 0.125}],
    output=[output("totals"), output("image", field="velocity"), output("force", body="rod")],
)


def test_summary(meanfree):
    summary = meanfree.run(CAVITY, threads=2, device="cpu").summary
    expected = {"status": "finished", "cells": 1024, "particles": 0, "device": "cpu", "ranks": 1, "threads": 2}
    assert summary.items() >= expected.items()
    assert summary["time"] == pytest.approx(1, rel=1e-14)
    assert summary["time_step"] * summary["steps"] == pytest.approx(1)
    assert summary["rate"] == pytest.approx(1024e-6 * summary["steps"] / summary["loop_seconds"])
    assert re.fullmatch("[0-9a-f]{16}", summary["state_hash"])


def test_check_says_what_it_chose_and_writes_nothing(meanfree, tmp_path):
    report = meanfree.check(CAVITY)
    for line in (
        "time step +0.0018",
        "Mach number +0.0999",
        "Reynolds number +25 ",
        "relaxation time +0.555",
        "body rod +8.0 x 8.0 cells",
        "memory +[0-9]",
        "run time +about",
    ):
        assert re.search(line, report), report
    assert os.listdir(tmp_path) == ["case.toml"]


@pytest.mark.parametrize("name", sorted(path.stem for path in EXAMPLES.glob("*.toml")))
def test_each_example_is_listed_copied_and_runs(meanfree, tmp_path, name):
    assert re.search(rf"^{name} +\w", meanfree.call("examples").stdout, re.MULTILINE)
    assert meanfree.call("examples", name).returncode == 0
    assert meanfree.call("examples", name).returncode == 2
    assert meanfree.call("run", f"{name}.toml", "--set", "time.steps=4").returncode == 0
    assert list((tmp_path / f"{name}-results").glob("*/*.png"))


def test_results_are_kept_and_overwrite_removes_only_its_own(meanfree):
    folder = meanfree.run(CAVITY).folder
    (folder / "notes.txt").write_text("mine")
    (folder / "image" / "best.png").write_text("mine")
    before = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    refused = meanfree.call("run", "case.toml", "--out", folder)
    assert (refused.returncode, "--overwrite" in refused.stderr) == (2, True)
    assert (
        meanfree.call("run", "case.toml", "--out", folder, "--overwrite", "--set", "fluid.density=-1").returncode == 2
    )
    assert {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()} == before

    assert meanfree.call("run", "case.toml", "--out", folder, "--overwrite", "--set", "output=[]").returncode == 0
    assert {path.name for path in folder.rglob("[!.]*")} == {
        "summary.json",
        "report.html",
        "notes.txt",
        "image",
        "best.png",
    }


def test_signal_stops_the_run_in_good_order_and_the_folder_is_locked(meanfree, tmp_path):
    command = [BINARY, "run", meanfree.write(CAVITY), "--out", tmp_path / "out", "--set", "time.end=1e6"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        process.stdout.readline()
        second = meanfree.call(*command[1:], "--overwrite")
        process.send_signal(signal.SIGTERM)
        assert process.wait(60) == 1
    assert "another run" in second.stderr
    results = Results(tmp_path / "out")
    assert results.summary["status"] == "stopped"
    assert results.table("totals")["step"][-1] == results.table("force")["step"][-1] == results.summary["steps"]


def test_progress_is_a_bar_only_on_a_terminal(meanfree):
    process, _ = meanfree.attempt(CAVITY)
    assert re.search(r"^step (\d+) of \1 +100%.* million cells/s .* left$", process.stdout, re.MULTILINE)
    assert meanfree.call("run", "case.toml", "--quiet").stdout == ""

    reader, terminal = pty.openpty()
    subprocess.run([BINARY, "run", "case.toml", "--overwrite"], cwd=meanfree.folder, stdout=terminal, check=True)
    os.close(terminal)
    shown = b""
    with contextlib.suppress(OSError):
        while chunk := os.read(reader, 4096):
            shown += chunk
    assert re.search(rb"\r\[#+\] 100%.* left", shown)


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        (["fluid.speed=0.1", "fluid.viscosity=2e-3", "time.end=20"], "too fast for its lattice"),
        (
            ["fluid.viscosity=1e-7", "fluid.collision=bgk", "fluid.turbulence=none", "time.end=50"],
            'fluid.collision = "cumulant"',
        ),
        (["time.step=0.002", 'fluid.acceleration=["abs(t - 0.3) < 1e-6 ? sqrt(-1) : 0", 0]'], "non-finite"),
    ],
)
def test_a_run_that_goes_wrong_says_where_when_and_what_to_change(meanfree, overrides, message):
    process, folder = meanfree.attempt(CAVITY, *overrides)
    assert process.returncode == 1
    assert message in process.stderr
    assert re.search(r"step \d+ \(t = .*\(\d[\d.]*, \d[\d.]*\).*fluid\.", process.stderr)
    results = Results(folder)
    assert results.summary["status"] == "failed"
    assert results.files("image")[-1].stem.endswith(str(results.summary["steps"]))


@pytest.mark.parametrize(
    "entry", [output("totals", every=1), output("image", field="velocity"), output("snapshot", fields=["velocity"])]
)
def test_a_file_that_cannot_be_written_fails_the_run(meanfree, entry):
    case = meanfree.write(CAVITY | {"output": [entry]})
    process = meanfree.call("run", case, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000)))
    assert process.returncode == 1
    assert re.search(f"{entry['name']}.*cannot be written", process.stderr)
    assert Results(meanfree.folder / "case-results").summary["status"] == "failed"


@pytest.mark.parametrize(
    "arguments", [[], ["run"], ["fly"], ["run", "none.toml"], ["examples", "cavty"], ["check", ".", "--threads", "0"]]
)
def test_bad_command_lines_exit_with_2(meanfree, arguments):
    process = meanfree.call(*arguments)
    assert (process.returncode, bool(process.stderr)) == (2, True)
