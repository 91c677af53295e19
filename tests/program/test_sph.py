"""SPH against closed forms, its walls, and runs on other ranks and devices."""

import numpy as np
import pytest
from support import meshes
from support.program import output
from support.snapshots import Snapshot
from support.sph import sph_case


def test_a_tank_at_rest_has_hydrostatic_pressure_and_buoyancy(meanfree):
    depths = np.array([0.1, 0.2, 0.3, 0.4])
    case = sph_case(
        [0.5, 0.5],
        0.01,
        [0.5, 0.4],
        10,
        body=[{"name": "log", "shape": "sphere", "center": [0.253, 0.171], "radius": 0.08}],
        output=[
            output("points", at=[[0.07, 0.4 - depth] for depth in depths], fields=["pressure", "height"]),
            output("force", body="log"),
            output("totals"),
        ],
    )
    results = meanfree.run(case)
    assert results.last("points")["pressure"] == pytest.approx(9810 * depths, abs=0.02 * 9810 * 0.4)
    assert results.last("points")["height"] == pytest.approx(0.4, abs=0.003)
    assert results.last("force")["force_y"] == pytest.approx(9810 * np.pi * 0.08**2, rel=0.03)
    assert results.last("totals")["max_speed"] < 0.02 * np.sqrt(9.81 * 0.4)


@pytest.mark.parametrize("width", [0.6, 0.615])
def test_a_shelf_on_a_wall_bears_its_whole_buoyancy(meanfree, width):
    case = sph_case(
        [width, 0.7],
        0.025,
        [width, 0.5],
        1.5,
        body=[{"name": "shelf", "shape": "box", "lower": [-1, 0.15], "size": [1 + width / 4, 0.15]}],
        output=[output("force", body="shelf"), output("points", at=[[width, 0.25], [width, 0]], fields=["pressure"])],
    )
    results = meanfree.run(case)
    assert results.last("force")["force_y"] == pytest.approx(9810 * 0.15 * width / 4, rel=0.03)
    assert results.last("points")["pressure"] == pytest.approx([9810 * 0.25, 9810 * 0.5], rel=0.02)


def test_vortices_decay_as_taylor_and_green_found(meanfree):
    case = sph_case([1, 1], 0.02, [1, 1], 1, sph={"viscosity": 0.01, "gravity": [0, 0]}, boundary={"all": "periodic"})
    case["liquid"][0]["velocity"] = ["-cos(2 * pi * x) * sin(2 * pi * y)", "sin(2 * pi * x) * cos(2 * pi * y)"]
    energies = meanfree.run(case).table("totals")["kinetic_energy"]
    print(energies[-1] / energies[0] / np.exp(-16 * np.pi**2 * 0.01))
    assert energies[-1] / energies[0] == pytest.approx(np.exp(-16 * np.pi**2 * 0.01), rel=0.05)


@pytest.mark.parametrize("length", [0.4, 0.215])
def test_channel_flow_starts_and_settles_as_it_should(meanfree, length):
    case = sph_case(
        [length, 1],
        1 / 30,
        [length, 1],
        8,
        sph={"viscosity": 0.1, "gravity": [0.8, 0]},
        boundary={"x": "periodic", "y": "wall"},
        output=[output("line", fields=["velocity"], interval=1, samples=11) | {"from": [0.2, 0], "to": [0.2, 1]}],
    )
    line = meanfree.run(case).table("line")[11:]
    y, n = line["y"], np.pi * np.arange(1, 40, 2)[:, None]
    expected = 4 * y * (1 - y) - (32 / n**3 * np.sin(n * y) * np.exp(-0.1 * n**2 * line["time"])).sum(axis=0)
    print(np.abs(line["velocity_x"] - expected)[-11:])
    assert line["velocity_x"] == pytest.approx(expected, abs=0.03)


def test_small_sloshing_has_the_period_of_linear_theory(meanfree):
    period = 2 * np.pi / np.sqrt(9.81 * np.pi * np.tanh(np.pi * 0.5))
    mode = ["0.02 * sin(pi * x) * cosh(pi * y)", "-0.02 * cos(pi * x) * sinh(pi * y)"]
    case = sph_case([1, 0.7], 0.0125, [1, 0.5], 2.2 * period)
    case["liquid"][0]["velocity"] = mode
    case["output"] = [output("points", at=[[0.5, 0.4]], fields=["velocity"], interval=0.005)]
    gauge = meanfree.run(case).table("points")
    time, speed = gauge["time"], gauge["velocity_x"]
    at = np.flatnonzero(speed[:-1] * speed[1:] < 0)
    crossings = time[at] + (time[at + 1] - time[at]) * speed[at] / (speed[at] - speed[at + 1])
    print((crossings[2] - crossings[0]) / period)
    assert crossings[2] - crossings[0] == pytest.approx(period, rel=0.02)


def test_a_splash_enters_no_wall_and_no_body(meanfree):
    case = sph_case(
        [1, 1],
        0.0125,
        [0.3, 0.6],
        1.5,
        boundary={"all": "wall"},
        body=[{"name": "rock", "shape": "sphere", "center": [0.6, 0.04], "radius": 0.1}],
        output=[output("snapshot", interval=0.03)],
    )
    for path in meanfree.run(case).files("snapshot"):
        places = Snapshot(path).positions()[:, :2]
        assert len(places) == 24 * 48
        assert np.abs(places - 0.5).max() <= 0.5
        assert np.linalg.norm(places - [0.6, 0.04], axis=1).min() > 0.1 - 0.0125 / 2


def test_a_thin_mesh_holds_the_liquid_back(meanfree):
    sheet = meshes.write_stl(meanfree.folder / "sheet.stl", meshes.square(1) + np.array([0.213, 0, 0]))
    case = sph_case(
        [0.4, 0.2, 0.3], 0.02, [0.1, 0.2, 0.24], 0.6, body=[{"name": "sheet", "shape": "stl", "file": sheet}]
    )
    case["output"] = [output("totals", interval=0.02)]
    assert 0.19 < meanfree.run(case).table("totals")["extent_x"].max() < 0.213


def test_liquid_that_leaves_is_counted(meanfree):
    case = sph_case([0.2, 0.4], 0.01, [0.2, 0.1], 0.1, boundary={"x": "periodic", "y": "open"})
    last = meanfree.run(case, ranks=2).last("totals")
    assert last["particles"] + last["lost"] == 200
    assert last["lost"] == pytest.approx(200 * 9.81 * 0.1**2 / 2 / 0.1, abs=20)


def splash(dimensions):
    case = sph_case([0.6, 0.2, 0.4][-dimensions:], 0.01 * dimensions, [0.2, 0.1, 0.3][-dimensions:], 0, checkpoint={})
    case["body"] = [{"name": "rock", "shape": "sphere", "center": [0.25, 0.13, 0.02][-dimensions:], "radius": 0.05}]
    outputs = [output("totals", every=9), output("force", body="rock", every=20), output("track", species="liquid")]
    return case | {"time": {"steps": 200}, "output": outputs}


@pytest.mark.parametrize(("dimensions", "where"), [(2, {"threads": 2}), (3, {"threads": 3}), (3, {"ranks": 3})])
def test_a_resumed_run_is_the_same(meanfree, dimensions, where):
    case = splash(dimensions)
    expected = meanfree.run(case, **where)
    found = meanfree.run(case, resume=meanfree.run(case, "time.steps=131", **where).folder, **where)
    assert found.summary["state_hash"] == expected.summary["state_hash"]
    assert found.tables() == expected.tables()


@pytest.mark.parametrize(
    ("dimensions", "where"), [(2, {"ranks": 2}), (3, {"ranks": 3}), (3, {"ranks": 4}), (2, {"device": "checked"})]
)
def test_other_ranks_and_devices_give_the_same_flow(meanfree, dimensions, where):
    case = splash(dimensions) | {"time": {"steps": 80}}
    expected, found = meanfree.run(case), meanfree.run(case, **where)
    assert list(found.last("track")["id"]) == list(expected.last("track")["id"])
    assert found.last("track")["velocity_y"] == pytest.approx(expected.last("track")["velocity_y"], abs=1e-3)
    assert found.table("force")["force_y"] == pytest.approx(expected.table("force")["force_y"], rel=1e-3, abs=1e-4)


@pytest.mark.parametrize(
    ("override", "words"),
    [
        ("liquid.0.lower=[5, 5]", "liquid"),
        ("sph.sound_speed=0.5", "that the liquid may reach"),
        ("time.step=0.1", "is unstable"),
        ("sph.spacing=10", "fits the domain"),
        ("domain.cells=[4, 4]", "cells"),
    ],
)
def test_bad_cases_are_refused(meanfree, override, words):
    assert words in meanfree.refuse(sph_case([1, 1], 0.05, [0.3, 0.6], 1), override)
