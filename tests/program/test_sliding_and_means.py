"""Surfaces that slide, means over time, and runs that end once steady."""

import numpy as np
import pytest
from support.cases import vessel_case
from support.program import fluid_case, output
from support.snapshots import Snapshot


def turning(rate):
    return {"surface_velocity": [f"-{rate} * y", f"{rate} * x"]}


@pytest.mark.parametrize(("viscosity", "inner", "outer"), [(1, 1, 0), (0.02, 1, 0), (0.02, 0, 1), (0.004, 2, 0.5)])
def test_turning_cylinders_feel_the_torque_of_couette(meanfree, viscosity, inner, outer):
    disc = {"shape": "sphere", "center": [0, 0]}
    case = fluid_case(
        [2.2, 2.2],
        [88, 88],
        lower=[-1.11, -1.093],
        viscosity=viscosity,
        density=7,
        time={"until_steady": 1e-5},
        boundary={"all": "wall"},
        body=[
            {"name": "inner", "radius": 0.5} | disc | turning(inner),
            {"name": "outer", "radius": 1, "invert": True} | disc | turning(outer),
        ],
        output=[output("force", name=name, body=name) for name in ("inner", "outer")],
    )
    results = meanfree.run(case)
    exact = 4 * np.pi * 7 * viscosity * (outer - inner) / (1 / 0.5**2 - 1)
    torques = [results.last(name)["torque_z"][0] for name in ("inner", "outer")]
    print(np.array(torques) / exact)
    assert torques == pytest.approx([exact, -exact], rel=0.02)


def test_a_body_that_slides_with_the_flow_leaves_it_alone(meanfree):
    speed = "0.5 + 0.2 * t"
    case = fluid_case(
        [1, 1, 1],
        [20, 20, 20],
        viscosity=0.01,
        fluid={"acceleration": [0, 0, 0.2]},
        time={"end": 1},
        initial={"velocity": [0, 0, 0.5]},
        boundary={"all": "periodic"},
        body=[{"shape": "cylinder", "center": [0.5] * 3, "radius": 0.23, "axis": "z"}],
        output=[output("points", at=[[0.5, 0.75, 0.3], [0.1, 0.1, 0.1]], fields=["velocity"])],
    )
    case["body"][0]["surface_velocity"] = [0, 0, speed]
    np.testing.assert_allclose(meanfree.run(case).last("points")["velocity_z"], 0.7, rtol=2e-3)


def pulsing_case(**mean):
    probe = {"at": [[0.5, 0.3]], "fields": ["velocity", "pressure", "vorticity"]}
    outputs = [
        output("force", body="body1"),
        output("totals"),
        output("flux", center=[0.1, 0], normal="x"),
        output("points", **probe),
    ]
    return fluid_case(
        [1, 1],
        [20, 20],
        viscosity=0.02,
        fluid={"acceleration": ["1 + 3 * sin(7 * t)", 0]},
        time={"steps": 960, "step": 0.002},
        boundary={"x": "periodic", "y": "wall"},
        body=[{"shape": "sphere", "center": [0.5, 0.6], "radius": 0.15}],
        output=[entry | {"every": 1} | mean for entry in outputs] + [output("snapshot", fields=["velocity"], **mean)],
    )


def test_means_are_those_of_the_rows_since_their_time(meanfree):
    plain = meanfree.run(pulsing_case())
    averaged = meanfree.run(pulsing_case(average_from=0.5))
    assert averaged.summary["state_hash"] == plain.summary["state_hash"]
    for name, interval in [("force", 1), ("totals", 24), ("flux", 24), ("points", 24)]:
        each, means = (np.array(results.table(name).tolist()) for results in (plain, averaged))
        np.testing.assert_array_equal(means[:251], each[:251])
        for last in (700, 960):
            counted = each[251 : last + 1][np.arange(251, last + 1) % interval == 0]
            np.testing.assert_allclose(means[last, 2:], counted[:, 2:].mean(axis=0), rtol=1e-6, atol=1e-9)
    in_cells = Snapshot(averaged.files("snapshot")[-1])["velocity"][:, 0].mean()
    assert in_cells == pytest.approx(averaged.last("totals")["mean_velocity_x"][0], rel=1e-5)


@pytest.mark.parametrize(("dimensions", "precision"), [(2, "float64"), (3, "float32"), (3, "float16")])
def test_ranks_and_a_stop_change_no_bit(meanfree, dimensions, precision):
    case = vessel_case(dimensions, precision) | {"checkpoint": {}}
    expected = meanfree.run(case)
    stopped = meanfree.run(case, "time.steps=159", ranks=2)
    found = meanfree.run(case, resume=stopped.folder, ranks=5)
    assert found.summary["state_hash"] == expected.summary["state_hash"]
    if found.summary["device"] == "cpu":
        assert found.tables() == expected.tables()
    assert found.files("snapshot")[-1].read_bytes() == expected.files("snapshot")[-1].read_bytes()
    assert expected.last("mean_flux")["flow_rate"] != expected.last("flux")["flow_rate"]


def test_a_mean_cannot_start_before_a_checkpoint(meanfree):
    folder = meanfree.run(pulsing_case() | {"checkpoint": {}, "output": []}, "time.steps=500").folder
    process, _ = meanfree.attempt(pulsing_case(average_from=0.5), resume=folder)
    assert (process.returncode, "holds no such mean" in process.stderr) == (2, True)
    assert meanfree.run(pulsing_case(average_from=1), resume=folder).summary["steps"] == 960


CHANNEL = fluid_case(
    [0.1, 1],
    [4, 40],
    viscosity=0.1,
    fluid={"acceleration": [0.012, 0], "precision": "float64"},
    boundary={"x": "periodic", "y": "wall"},
    output=[output("totals")],
    checkpoint={},
)


def test_a_steady_run_has_about_its_tolerance_left(meanfree):
    final = meanfree.run(CHANNEL, "time.until_steady=1e-12").last("totals")["mean_velocity_x"][0]
    assert final == pytest.approx(0.01, rel=1e-3)
    for tolerance in (1e-2, 1e-4, 1e-7):
        results = meanfree.run(CHANNEL, f"time.until_steady={tolerance}", "time.end=1000")
        assert (results.summary["status"], results.summary["steady"]) == ("finished", True)
        assert 1e-3 * tolerance < 1 - results.last("totals")["mean_velocity_x"][0] / final < 1.5 * tolerance


def test_a_run_that_ends_first_says_so_and_goes_on(meanfree):
    case = CHANNEL | {"time": {"until_steady": 1e-6, "steps": 5000}}
    process, folder = meanfree.attempt(case)
    assert "NOT steady" in process.stdout
    expected = meanfree.run(case, "time.steps=1e6").summary
    for _ in range(2):
        found = meanfree.run(case, "time.steps=1e6", resume=folder).summary
        assert (found["steps"], found["state_hash"], found["steady"]) == (
            expected["steps"],
            expected["state_hash"],
            True,
        )
    assert (
        meanfree.run(case, "time.steps=1e6", "time.until_steady=1e-9", resume=folder).summary["steps"] > found["steps"]
    )


def test_fluid_that_is_yet_to_be_moved_is_not_steady(meanfree):
    case = CHANNEL | {"time": {"until_steady": 1e-3, "end": 30}}
    results = meanfree.run(case, 'fluid.acceleration=["0.012 * (t > 3)", 0]')
    assert results.last("totals")["mean_velocity_x"][0] == pytest.approx(0.01, rel=5e-3)
