"""The number of ranks changes no bit of a run, and an error on one ends all."""

import re

import pytest
from support.cases import busy_case, porous_case, with_tracers
from support.program import DEVICE, EXAMPLES, fluid_case, inlet, output
from support.snapshots import Snapshot


def with_pictures(case):
    dimensions = len(case["domain"]["size"])
    plane = {"plane": {"y": 0.47}} if dimensions == 3 else {}
    pictures = [output("image", field="vorticity", **plane), output("snapshot", fields=["vorticity", "material"])]
    return case | {"output": case["output"] + pictures}


def assert_same(found, expected):
    assert found.summary["state_hash"] == expected.summary["state_hash"]
    assert found.summary["particles"] == expected.summary["particles"]
    if found.summary["device"] == "cpu":
        assert found.tables() == expected.tables()
    for name in ["image", "snapshot"]:
        if (expected.folder / name).exists():
            assert [path.read_bytes() for path in found.files(name)] == [p.read_bytes() for p in expected.files(name)]


@pytest.mark.parametrize("dimensions", [2, 3])
def test_bodies_inlets_and_periodic_faces_give_the_same_on_any_number_of_ranks(meanfree, dimensions):
    case = with_pictures(with_tracers(busy_case(dimensions, "periodic", "float32")))
    expected = meanfree.run(case)
    for ranks in [1, 2, 3, 4, 8]:
        found = meanfree.run(case, ranks=ranks)
        assert found.summary["ranks"] == ranks
        assert_same(found, expected)


@pytest.mark.parametrize(
    ("dimensions", "side", "precision", "ranks"),
    [(2, "slip", "float64", 5), (3, "outlet", "float16", 4), (3, "wall", "float64", 3), (2, "outlet", "float32", 2)],
)
def test_other_faces_and_precisions(meanfree, dimensions, side, precision, ranks):
    case = with_pictures(busy_case(dimensions, side, precision))
    case["output"][0]["every"] = 1
    case["output"][2]["every"] = 31
    assert_same(meanfree.run(case, ranks=ranks, threads=2), meanfree.run(case))


@pytest.mark.parametrize("dimensions", [2, 3])
def test_closed_pockets_across_ranks_keep_their_mass_alike(meanfree, dimensions):
    case = with_tracers(porous_case(dimensions))
    assert_same(meanfree.run(case, ranks=6), meanfree.run(case))


def test_a_mesh_and_a_flow_across_the_cuts(meanfree):
    case = fluid_case(
        [2.1, 3.3, 4.7],
        [21, 33, 47],
        lower=[-1, -1.5, -2],
        viscosity=0.05,
        time={"end": 1},
        initial={"pressure": "0.01 * sin(x + y + z)"},
        boundary={"x": "slip", "y": "periodic", "z_min": inlet(0.1, 0, "1 + 0.1 * sin(9 * t)"), "z_max": "outlet"},
        body=[{"name": "tip", "shape": "stl", "file": str(EXAMPLES / "pyramid.stl"), "rotate": [20, 30, 0]}],
        output=[output("force", body="tip", every=7), output("points", at=[[0, -1.5, 0.4]], fields=["pressure"])],
    )
    case["body"][0]["scale"] = 0.012
    assert_same(meanfree.run(case, ranks=7), meanfree.run(case))


@pytest.mark.parametrize("device", ["cpu", "checked"])
def test_more_ranks_than_rows(meanfree, device):
    case = fluid_case(
        [20, 3],
        [20, 3],
        time={"steps": 50},
        boundary={"y": "periodic", "x_min": inlet("0.1 + 0.01 * y", 0), "x_max": "outlet"},
        body=[{"name": "dot", "shape": "sphere", "center": [8, 1.4], "radius": 0.7}],
        output=[output("totals"), output("force", body="dot")],
    )
    case = with_pictures(with_tracers(case))
    assert_same(meanfree.run(case, ranks=5, device=device), meanfree.run(case, device=device))


@pytest.mark.parametrize("device", ["checked", "opencl"])
@pytest.mark.parametrize("case", [busy_case(2, "periodic", "float16"), porous_case(2)], ids=["open", "closed"])
def test_the_kernels_of_gpus(meanfree, device, case):
    if meanfree.call("check", meanfree.write(case), "--device", device).returncode != 0:
        pytest.skip(f"no {device}")
    found, expected = (meanfree.run(case, "time.steps=59", ranks=ranks, device=device) for ranks in [3, None])
    assert found.summary["state_hash"] == expected.summary["state_hash"]
    assert found.last("totals")["mass"] == pytest.approx(expected.last("totals")["mass"], rel=1e-6)
    assert found.last("force")["force_x"] == pytest.approx(expected.last("force")["force_x"], rel=1e-4)


def test_a_snapshot_from_several_ranks_has_each_value_in_its_place(meanfree):
    case = fluid_case(
        [5, 17, 19],
        [5, 17, 19],
        time={"steps": 0},
        boundary={"all": "periodic"},
        initial={"velocity": ["x", "y", "z"]},
        output=[output("snapshot", fields=["velocity"])],
    )
    [path] = meanfree.run(case, ranks=4).files("snapshot")
    snapshot = Snapshot(path)
    assert snapshot["velocity"] == pytest.approx(snapshot.positions(), rel=1e-5)


def test_ranks_get_equal_shares_of_the_fluid(meanfree):
    pipe = {"shape": "cylinder", "center": [0, 0.25, 0.3], "radius": 0.22, "axis": "x", "invert": True}
    case = fluid_case([0.25, 1, 1], [50, 200, 200], time={"steps": 1}, boundary={"all": "periodic"}, body=[pipe])
    report = meanfree.call("check", meanfree.write(case), ranks=4).stdout
    fewest, most = map(int, re.search(r"4, with (\d+) to (\d+) fluid cells", report).groups())
    assert most < 1.1 * fewest


def ends_with_one_message(process, status, text):
    assert process.returncode == status
    assert len(re.findall("^meanfree: ", process.stderr, re.MULTILINE)) == 1, process.stderr
    assert text in process.stderr


def box(**tables):
    return fluid_case([1, 1], [16, 16], time={"steps": 500}, boundary={"all": "wall"}) | tables


@pytest.mark.parametrize(
    ("tables", "text"),
    [
        ({"fluid": {"viscosty": 1}}, "unknown key"),
        ({"initial": {"velocity": ["y > 0.9 ? log(-1) : 0", 0]}}, "not finite"),
        ({"body": [{"shape": "formula", "inside": "sqrt(0.9 - y) - 0.1"}]}, "not a number"),
        ({"body": [{"shape": "sphere", "center": [9, 9], "radius": 1}]}, "touches no cell"),
    ],
)
def test_bad_input_that_any_rank_finds(meanfree, tables, text):
    process, out = meanfree.attempt(box(**tables), ranks=3)
    ends_with_one_message(process, 2, text)
    assert not out.exists()


def test_a_flow_that_diverges_on_one_rank(meanfree):
    case = box(
        time={"steps": 500, "step": 1e-4},
        initial={"velocity": ["y > 0.9 ? 3000 * sin(40 * x) : 0", 0]},
        output=[output("snapshot", fields=["velocity"])],
    )
    process, out = meanfree.attempt(case, "fluid.viscosity=1e-9", "fluid.collision=bgk", ranks=3)
    ends_with_one_message(process, 1, "the flow")
    assert '"failed"' in (out / "summary.json").read_text()
    assert len(list((out / "snapshot").iterdir())) == 2


def test_a_file_that_the_first_rank_cannot_write(meanfree, tmp_path):
    (tmp_path / "out/snapshot/snapshot_000000100.vtkhdf").mkdir(parents=True)
    case = meanfree.write(box(output=[output("snapshot", fields=["velocity"], every=100)]))
    process = meanfree.call("run", case, "--out", "out", "--overwrite", "--device", DEVICE, ranks=3)
    ends_with_one_message(process, 1, "cannot be written")


def test_a_folder_with_results_is_refused_once(meanfree):
    folder = meanfree.run(box()).folder
    ends_with_one_message(meanfree.call("run", "case.toml", "--out", folder, ranks=2), 2, "already holds results")


def bytes_in(text):
    number, unit = text.split()
    return float(number) * 1024 ** " KMGTP".index(unit[0])


def test_a_plan_for_a_case_far_too_large_for_one_machine(meanfree):
    ball = {"shape": "sphere", "center": [0.5, 0.5, 0.5], "radius": 0.1}
    boundary = {"all": "slip", "x_min": inlet(1, 0, 0), "x_max": "outlet"}
    case = fluid_case([1] * 3, [4642] * 3, viscosity=1e-4, time={"end": 1}, boundary=boundary, body=[ball])
    case["output"] = [output("line", samples=99, fields=["pressure"], to=[1] * 3, **{"from": [0] * 3})]
    process = meanfree.call("check", meanfree.write(case), "--ranks", 4096)
    assert process.returncode == 0, process.stderr
    own_bytes = 4642**3 / 4096 * 76
    assert own_bytes < bytes_in(re.search(r"memory per rank +up to (\S+ \w+)", process.stdout)[1]) < 2 * own_bytes
    per_step = bytes_in(re.search(r"which is (\S+ \w+) for each", process.stdout)[1])
    assert per_step == pytest.approx(4 * 4642 / 64 * 4642 * 76, rel=0.25)


def test_a_plan_agrees_with_the_ranks_themselves(meanfree):
    ball = {"shape": "sphere", "center": [0.5, 0.4, 0.3], "radius": 0.3}
    path = meanfree.write(fluid_case([1] * 3, [220] * 3, time={"steps": 1}, boundary={"all": "wall"}, body=[ball]))
    planned = meanfree.call("check", path, "--ranks", 3, "--device", "cpu").stdout
    real = meanfree.call("check", path, "--device", "cpu", ranks=3).stdout
    memory = [bytes_in(re.search(r"memory per rank +(?:up to )?(\S+ \w+)", text)[1]) for text in [planned, real]]
    assert memory[0] == pytest.approx(memory[1], rel=0.15)
