"""A run that is stopped and resumed is the run that was never stopped."""

import json
import shutil
import subprocess
import time
from pathlib import Path

import pytest
from support.cases import busy_case, porous_case, with_tracers
from support.program import BINARY, DEVICE, EXAMPLES, Results, fluid_case, launcher, output

KEPT = Path(__file__).parent / "checkpoints"


def scheduled(case):
    """With a speed and a time step of its own, so that it is the same run wherever it ends."""
    case["fluid"]["speed"] = 3
    for table, every in zip(case["output"], [1, 13, 40], strict=False):
        table["every"] = every
    return with_tracers(case) | {"checkpoint": {}, "time": case["time"] | {"step": 5e-4}}


def small_case(**tables):
    lid = {"kind": "wall", "velocity": ["U", 0]}
    case = fluid_case([1, 1], [20, 20], viscosity="U / Re", time={"end": 0.5}, boundary={"all": "wall", "y_max": lid})
    return case | {"constants": {"U": 1, "Re": 50}, "checkpoint": {}, "output": [output("totals", every=10)]} | tables


@pytest.mark.parametrize(
    "case",
    [busy_case(3, "periodic", "float32"), busy_case(2, "outlet", "float16"), porous_case(3)],
    ids=["periodic", "outlets", "closed"],
)
def test_stopped_on_two_ranks_and_resumed_on_three(meanfree, case):
    case = scheduled(case)
    expected = meanfree.run(case)
    folder = meanfree.run(case, "time.steps=37", ranks=2).folder
    meanfree.run(case, "time.steps=72", resume=folder, threads=3)
    found = meanfree.run(case, ranks=3, resume=folder)
    assert (found.summary["first_step"], found.summary["state_hash"]) == (72, expected.summary["state_hash"])
    assert DEVICE != "cpu" or found.tables() == expected.tables()


@pytest.mark.parametrize("case", [busy_case(2, "slip", "float64"), porous_case(2)], ids=["open", "closed"])
def test_resumed_on_another_device_and_back(meanfree, case):
    case = scheduled(case)
    expected = meanfree.run(case, device="cpu")
    folder = meanfree.run(case, "time.steps=31", device="cpu").folder
    meanfree.run(case, "time.steps=48", resume=folder, device="checked")
    meanfree.run(case, "time.steps=61", resume=folder, device="checked", ranks=2)
    found = meanfree.run(case, resume=folder, device="cpu")
    if "outlet" in case["boundary"].values():
        assert found.summary["state_hash"] == expected.summary["state_hash"]
    assert found.table("force")["force_x"] == pytest.approx(expected.table("force")["force_x"], rel=1e-3)


def test_the_kernels_of_gpus_resume_to_the_same_bits(meanfree):
    case = scheduled(porous_case(2))
    folder = meanfree.run(case, "time.steps=24", device="checked").folder
    meanfree.run(case, "time.steps=35", resume=folder, device="checked")
    found, expected = (meanfree.run(case, "time.steps=80", resume=r, device="checked") for r in [folder, None])
    assert (found.summary["state_hash"], found.tables()) == (expected.summary["state_hash"], expected.tables())


def start_and_wait_for_a_row(meanfree, case, step, ranks=None):
    command = [*launcher(ranks), BINARY, "run", meanfree.write(case), "--out", "out", "--resume", "--device", DEVICE]
    process = subprocess.Popen(command, cwd=meanfree.folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    table = meanfree.folder / "out/totals.csv"
    while process.poll() is None and not (table.exists() and f"\n{step}," in table.read_text()):
        time.sleep(0.002)
    return process


def long_case(**tables):
    case = small_case(time={"steps": 40000}, output=[output("totals", every=1000)])
    return {key: value for key, value in case.items() if key != "checkpoint"} | {
        "domain": {"size": [1, 1], "cells": [200, 200]},
        **tables,
    }


def test_killed_again_and_again(meanfree):
    case = long_case(checkpoint={"every": 770})
    for step in [0, 3000, 11000, 20000]:
        process = start_and_wait_for_a_row(meanfree, case, step)
        process.kill()
        process.communicate()
    found, expected = meanfree.run(case, resume=meanfree.folder / "out"), meanfree.run(case)
    assert found.summary["first_step"] > 19000
    assert (found.summary["state_hash"], found.tables()) == (expected.summary["state_hash"], expected.tables())


def test_a_later_end_keeps_the_time_step(meanfree):
    first = meanfree.run(small_case())
    later = meanfree.run(small_case(), "time.end=1.234", resume=first.folder)
    assert later.summary["time_step"] == first.summary["time_step"]
    assert 0 <= later.summary["time"] - 1.234 < later.summary["time_step"]
    assert list(later.table("totals")["step"]) == [*range(0, later.summary["steps"], 10), later.summary["steps"]]


def test_resuming_a_finished_run_changes_nothing_and_can_add_an_output(meanfree):
    case = scheduled(busy_case(2, "wall", "float32"))
    case["output"][0]["every"] = 10
    first = meanfree.run(case)
    tables = first.tables()
    case["output"].append(output("image", field="pressure"))
    again = meanfree.run(case, resume=first.folder)
    assert (again.summary["state_hash"], again.tables()) == (first.summary["state_hash"], tables)
    assert len(again.files("image")) == 1


def test_without_the_table_a_finished_run_leaves_no_checkpoint(meanfree):
    folder = meanfree.run(long_case(), "time.steps=5", resume=meanfree.folder / "new").folder
    assert not (folder / "checkpoint.h5").exists()


def refusal(meanfree, folder, case, *overrides):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    process, _ = meanfree.attempt(case, *overrides, resume=folder)
    assert process.returncode == 2, process.stderr
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
    return process.stderr


@pytest.mark.parametrize(
    ("override", "parts"),
    [
        ("fluid.viscosity=0.03", ["fluid.viscosity: is 0.03, and was 0.02"]),
        ("constants.Re=100", ["fluid.viscosity", "constants.Re"]),
        ("domain.cells=[40,40]", ["domain.cells.0"]),
        ("fluid.collision=bgk", ["fluid.collision: was not set"]),
        ("boundary.y_max.velocity.0=U * x", ["boundary.y_max.velocity.0"]),
        ("time.step=1e-3", ["time.step"]),
        ("time.end=0.1", ["end later"]),
        ('output.0={name="totals", kind="points", at=[[0.5, 0.5]], fields=["pressure"]}', ["output.0", "new name"]),
    ],
)
def test_changed_physics_is_refused_by_its_key(meanfree, override, parts):
    message = refusal(meanfree, meanfree.run(small_case()).folder, small_case(), override)
    assert all(part in message for part in parts), message


def test_other_ways_to_write_the_same_physics_are_taken(meanfree):
    folder = meanfree.run(small_case()).folder
    same = ["fluid.viscosity=0.02", "boundary.all=WALL", "constants.T=1", "time.end=T", "checkpoint.every=9"]
    assert meanfree.run(small_case(), *same, resume=folder).summary["first_step"] > 0


def test_a_body_counts_by_the_content_of_its_file(meanfree):
    for name in ["pyramid.toml", "pyramid.stl"]:
        shutil.copy(EXAMPLES / name, meanfree.folder)
    case, short = meanfree.folder / "pyramid.toml", ["time.steps=1", "checkpoint.minutes=5", "output=[]"]
    folder = meanfree.run(case, *short).folder
    mesh = (meanfree.folder / "pyramid.stl").rename(meanfree.folder / "moved.stl")
    meanfree.run(case, *short, "body.0.file=moved.stl", resume=folder)
    mesh.write_text(mesh.read_text() + "\n")
    assert "body.0.file" in refusal(meanfree, folder, case, *short, "body.0.file=moved.stl")


def test_a_damaged_checkpoint_is_never_used(meanfree):
    first = meanfree.run(small_case())
    path = first.folder / "checkpoint.h5"
    good = path.read_bytes()
    for bad in [b"", good[: len(good) // 2], good[:-1]]:
        path.write_bytes(bad)
        assert "checkpoint.h5" in refusal(meanfree, first.folder, small_case())
    for place in range(3, len(good), len(good) // 60):
        path.write_bytes(good[:place] + bytes([good[place] ^ 16]) + good[place + 1 :])
        process, _ = meanfree.attempt(small_case(), resume=first.folder)
        # Some bytes of an HDF5 file mean nothing.
        assert process.returncode in (0, 2), (place, process.stderr)
        assert Results(first.folder).summary["state_hash"] == first.summary["state_hash"]


@pytest.mark.parametrize("edit", [lambda rows: rows[:3], lambda rows: [rows[0], "# a note\n", *rows[1:]]])
def test_a_table_that_was_edited_is_refused(meanfree, edit):
    folder = meanfree.run(small_case()).folder
    (folder / "totals.csv").write_text("".join(edit((folder / "totals.csv").read_text().splitlines(keepends=True))))
    assert "edited or has lost rows" in refusal(meanfree, folder, small_case())


def test_a_new_output_does_not_replace_a_file_of_the_users(meanfree):
    folder = meanfree.run(small_case()).folder
    (folder / "mine.csv").write_text("measured\n")
    assert "mine.csv" in refusal(meanfree, folder, small_case(), 'output.1={name="mine", kind="totals"}')


def test_finished_results_are_not_replaced_by_those_of_other_physics(meanfree):
    first = meanfree.run(long_case(), "time.steps=5")
    assert "fluid.viscosity" in refusal(meanfree, first.folder, long_case(), "fluid.viscosity=1")
    assert meanfree.run(long_case(), "time.steps=5", resume=first.folder).summary["first_step"] == 0


def test_a_run_that_has_a_checkpoint_is_not_rewound_to_it_once_it_has_finished(meanfree):
    folder = meanfree.run(long_case(checkpoint={}), "time.steps=5").folder
    meanfree.run(long_case(), "time.steps=50", resume=folder)
    assert "end later" in refusal(meanfree, folder, long_case(), "time.steps=20")


def test_a_state_that_has_gone_wrong_is_not_saved(meanfree):
    push = {"viscosity": 0.02, "density": 1, "speed": 1, "acceleration": ["t > 0.1 ? 1e4 * sin(9 * y) : 0", 0]}
    case = small_case(fluid=push, checkpoint={"every": 1}, output=[output("image", field="pressure")])
    process, folder = meanfree.attempt(case)
    assert process.returncode == 1
    assert len(Results(folder).files("image")) == 2
    failed_at = Results(folder).summary["steps"]
    meanfree.attempt(case, resume=folder)
    assert Results(folder).summary["first_step"] == failed_at - 1


@pytest.mark.parametrize("kept", sorted(KEPT.glob("*/")), ids=lambda path: path.name)
def test_checkpoints_of_earlier_releases_open(meanfree, kept):
    """Each folder has a case, its checkpoint part of the way, and the totals at the end."""
    folder = Path(shutil.copytree(kept, meanfree.folder / "out"))
    results = meanfree.run(folder / "case.toml", resume=folder)
    assert results.summary["first_step"] > 0
    for (table, column), value in json.loads((kept / "expected.json").read_text()):
        assert results.last(table)[column].sum() == pytest.approx(value, rel=1e-5, abs=0)
