"""Particles in a flow, against closed forms."""

import numpy as np
import pytest
from support.program import EXAMPLES, fluid_case, inlet, output
from support.snapshots import Snapshot


def tracer(count, center, radius, name="dye", **keys):
    return {"name": name, "count": count, "shape": "sphere", "center": center, "radius": radius} | keys


def points(rows, prefix=""):
    return np.stack([rows[prefix + axis] for axis in "xyz" if prefix + axis in rows.dtype.names], axis=1)


def first_and_last(results):
    rows = results.table("track")
    return rows[rows["step"] == 0], results.last("track")


def periodic(dimensions, cells=16, **tables):
    return (
        fluid_case(
            [1] * dimensions,
            [cells] * dimensions,
            boundary={"all": "periodic"},
            output=[output("track", species="dye")],
        )
        | tables
    )


@pytest.mark.parametrize("dimensions", [2, 3])
def test_a_uniform_flow_carries_them_through_periodic_faces(meanfree, dimensions):
    velocity = np.array([1, -0.7, 0.4][:dimensions])
    case = periodic(dimensions, time={"end": 1.37}, initial={"velocity": velocity})
    results = meanfree.run(case | {"tracer": [tracer(2000, [0.5] * dimensions, 0.3)]}, "fluid.viscosity=0.01")
    first, last = first_and_last(results)
    assert results.summary["particles"] == 2000
    assert list(last["id"]) == list(range(2000))
    radii = np.linalg.norm(points(first) - 0.5, axis=1)
    assert radii.max() < 0.3
    assert np.mean((radii / 0.3) ** dimensions) == pytest.approx(0.5, abs=0.02)
    assert ((points(last) >= 0) & (points(last) < 1)).all()
    assert np.abs((points(last) - points(first) - 1.37 * velocity + 0.5) % 1 - 0.5).max() < 1e-5
    assert np.abs(points(last, "velocity_") - velocity).max() < 1e-5


def test_they_keep_to_their_streamlines_to_second_order(meanfree):
    def drift(cells):
        swirl = ["sin(2 * pi * x) * cos(2 * pi * y)", "-cos(2 * pi * x) * sin(2 * pi * y)"]
        start = {"velocity": swirl, "pressure": "(cos(4 * pi * x) + cos(4 * pi * y)) / 4"}
        case = periodic(2, cells, time={"end": 1}, initial=start, tracer=[tracer(200, [0.25, 0.25], 0.15)])
        first, last = first_and_last(meanfree.run(case, "fluid.viscosity=0.005", f"fluid.mach={3.2 / cells}"))
        streams = [np.sin(2 * np.pi * points(rows)).prod(axis=1) for rows in [first, last]]
        assert np.linalg.norm(points(last) - points(first), axis=1).mean() > 0.05
        return np.abs(streams[1] - streams[0]).max()

    coarse, fine = drift(32), drift(64)
    assert fine < 2e-3
    assert coarse / fine > 3


@pytest.mark.parametrize("walls", ["faces", "bodies"])
def test_in_a_channel_they_have_its_profile_up_to_the_walls(meanfree, walls):
    margin = 0 if walls == "faces" else 0.07
    size = 1 + 2 * margin
    case = fluid_case(
        [size / 4, size],
        [8, 32],
        lower=[0, -margin],
        fluid={"acceleration": [8, 0]},
        time={"end": 1},
        boundary={"x": "periodic", "y": "wall"},
        body=[{"shape": "box", "lower": [-1, 0], "size": [3, 1], "invert": True}] if margin else [],
        tracer=[tracer(2000, [0, 0], 9)],
        output=[output("track", species="dye")],
    )
    first, last = first_and_last(meanfree.run(case))
    assert 0 < first["y"].min() < 0.005
    assert last["y"] == pytest.approx(first["y"], abs=1e-4)
    assert last["velocity_x"] == pytest.approx(4 * last["y"] * (1 - last["y"]), abs=0.025)


def falling(diameter, end):
    heavy = tracer(3, [0.5, 0.5], 0.1, diameter=diameter, density=2500, gravity=[0, -9.81])
    water = {"viscosity": 1e-6, "density": 1000}
    return periodic(2, 4, fluid=water, time={"steps": 1000, "step": end / 1000}, tracer=[heavy])


def test_a_small_particle_falls_as_stokes_says(meanfree):
    relaxation = 2500 * 2e-6**2 / 18e-3
    terminal = relaxation * 9.81 * (1 - 1000 / 2500)
    first, last = first_and_last(meanfree.run(falling(2e-6, 2 * relaxation)))
    assert last["velocity_y"] == pytest.approx(-terminal * (1 - np.exp(-2)), rel=1e-3)
    assert last["y"] - first["y"] == pytest.approx(-terminal * relaxation * (1 + np.exp(-2)), rel=2e-3)


@pytest.mark.parametrize(("diameter", "end"), [(1e-4, 100), (1e-3, 1), (1e-3, 1000), (1e-2, 100)])
def test_a_large_particle_falls_at_the_speed_of_the_drag_curve(meanfree, diameter, end):
    speed = -meanfree.run(falling(diameter, end)).last("track")["velocity_y"][0]
    reynolds = speed * diameter / 1e-6
    coefficient = max(24 / reynolds * (1 + 0.15 * reynolds**0.687), 0.44)
    assert speed**2 == pytest.approx(4 / 3 * 1.5 * 9.81 * diameter / coefficient, rel=1e-3)


def sand_on(body, **tables):
    sand = tracer(300, [0.5, 0.8], 0.15, diameter=0.3, density=10, gravity=[0, -9.81])
    return periodic(2, boundary={"all": "wall"}, time={"end": 5}, body=[body], tracer=[sand]) | tables


@pytest.mark.parametrize("step", [None, 0.5])
def test_heavy_particles_come_to_rest_on_a_thin_sheet_and_on_the_floor(meanfree, step):
    shelf = {"shape": "box", "lower": [-1, 0.503], "size": [1.5, 1e-4]}
    first, last = first_and_last(meanfree.run(sand_on(shelf), *([f"time.step={step}"] if step else [])))
    assert last["y"][first["x"] < 0.5] == pytest.approx(0.5031, abs=1e-6)
    assert (last["y"][first["x"] > 0.5] == 0).all()
    assert np.abs(points(last, "velocity_")).max() < 1e-9


def test_they_slide_to_the_bottom_of_a_bowl_and_of_a_groove(meanfree):
    bowl = {"shape": "sphere", "center": [0.5, 0.6], "radius": 0.39, "invert": True}
    groove = {"shape": "formula", "inside": "y - 0.21 - abs(x - 0.5)"}
    for body in [bowl, groove]:
        last = meanfree.run(sand_on(body, time={"end": 10})).last("track")
        assert np.abs(points(last) - [0.5, 0.21]).max() < 0.002


def test_they_slide_off_a_mesh_and_never_enter_it(meanfree):
    pyramid = {"shape": "stl", "file": str(EXAMPLES / "pyramid.stl"), "scale": 0.005, "translate": [0.5, 0.5, 0.1]}
    sand = tracer(300, [0.5, 0.5, 0.8], 0.15, diameter=0.3, density=10, gravity=[0, 0, -9.81])
    case = periodic(3, boundary={"all": "wall"}, time={"end": 5}, body=[pyramid], tracer=[sand])
    last = meanfree.run(case).last("track")
    assert (last["z"] == 0).all()
    assert np.abs(points(last)[:, :2] - 0.5).max(axis=1).min() > 0.249


def test_they_do_not_enter_a_mesh_through_a_periodic_face(meanfree):
    pyramid = {"shape": "stl", "file": str(EXAMPLES / "pyramid.stl"), "scale": 0.008, "translate": [0, 0.5, 0.1]}
    sand = tracer(100, [0.8, 0.5, 0.25], 0.05, diameter=0.3, density=10, gravity=[9.81, 0, 0])
    last = meanfree.run(periodic(3, time={"end": 2}, body=[pyramid], tracer=[sand])).last("track")
    assert last["x"] == pytest.approx(1, abs=1e-3)


def test_they_pass_a_body_and_leave_through_the_outlet(meanfree):
    case = fluid_case(
        [3, 1],
        [96, 32],
        viscosity=0.02,
        time={"end": 25},
        boundary={"y": "slip", "x_min": inlet(1, 0), "x_max": "outlet"},
        body=[{"shape": "sphere", "center": [1, 0.5], "radius": 0.2}],
        tracer=[tracer(1000, [0.8, 0.5], 0.4)],
        output=[output("track", species="dye", every=100)],
    )
    results = meanfree.run(case)
    assert np.linalg.norm(points(results.table("track")) - [1, 0.5], axis=1).min() >= 0.2
    # On so coarse a grid, a few cross into the closed wake. None is laid down on the wall.
    assert results.summary["particles"] < 100
    assert (np.linalg.norm(points(results.last("track"), "velocity_"), axis=1) > 1e-3).all()


def test_outputs_change_no_particle_and_show_the_same_ones(meanfree):
    kinds = [tracer(50, [0.5] * 3, 0.3), tracer(70, [0.5] * 3, 0.2, "sand", diameter=0.01, density=900)]
    case = periodic(3, time={"steps": 21}, initial={"velocity": ["sin(2 * pi * y)", 0.3, 0]}, tracer=kinds)
    plain = meanfree.run(case, "fluid.viscosity=0.01")
    case["output"] = [
        output("track", ids=[119, 3, 50], every=1),
        output("snapshot", species="sand", every=5),
        output("image", field="velocity"),
        output("image", field="velocity", species="dye") | {"name": "dye"},
    ]
    results = meanfree.run(case, "fluid.viscosity=0.01", ranks=3)
    assert results.summary["state_hash"] == plain.summary["state_hash"]
    rows = results.last("track")
    assert list(rows["id"]) == [3, 50, 119]
    assert rows[0] == plain.last("track")[3]
    snapshot = Snapshot(results.files("snapshot")[-1])
    order = np.argsort(snapshot["id"])
    assert list(snapshot["id"][order]) == list(range(50, 120))
    assert snapshot.image.GetNumberOfVerts() == 70
    assert snapshot.positions()[order[[0, -1]]] == pytest.approx(points(rows[1:]))
    assert snapshot["velocity"][order[[0, -1]]] == pytest.approx(points(rows[1:], "velocity_"))
    assert results.files("image")[0].stat().st_size > results.files("dye")[0].stat().st_size


def test_a_flow_that_diverges_is_told_as_such_and_pictured(meanfree):
    sand = tracer(50, [0.5, 0.5], 0.4, "sand", diameter=0.01, density=900)
    case = periodic(
        2,
        time={"steps": 500, "step": 0.01},
        initial={"velocity": ["3 * sin(40 * x) * y", 0]},
        body=[{"shape": "sphere", "center": [0.2, 0.3], "radius": 0.1}],
        tracer=[tracer(50, [0.5, 0.5], 0.4), sand],
        output=[output("image", field="pressure")],
    )
    process, out = meanfree.attempt(case, "fluid.viscosity=1e-9", "fluid.collision=bgk", "fluid.turbulence=none")
    assert "the flow diverged" in process.stderr
    assert len(list((out / "image").iterdir())) == 2


def test_a_snapshot_after_all_have_left_is_empty(meanfree):
    boundary = {"y": "slip", "x_min": inlet(1, 0), "x_max": "outlet"}
    case = periodic(2, time={"end": 2}, boundary=boundary, tracer=[tracer(9, [0.5, 0.5], 0.1)])
    results = meanfree.run(case | {"output": [output("snapshot", species="dye")]}, "fluid.viscosity=0.02")
    assert [Snapshot(path).image.GetNumberOfPoints() for path in results.files("snapshot")] == [9, 0]


def test_a_mesh_can_be_their_shape_and_the_seed_moves_them(meanfree):
    pyramid = {"name": "dye", "count": 3000, "shape": "stl", "file": str(EXAMPLES / "pyramid.stl")}
    case = periodic(
        3, time={"steps": 0}, tracer=[pyramid], domain={"size": [400] * 3, "cells": [9] * 3, "lower": [-200] * 3}
    )
    one, other = (points(meanfree.run(case, f"seed={seed}").last("track")) for seed in [0, 1])
    assert (one != other).all()
    corners = np.array([line.split()[1:] for line in (EXAMPLES / "pyramid.stl").open() if "vertex" in line], float)
    triangles = corners.reshape(-1, 3, 3)
    volumes = np.linalg.det(triangles)
    centroid = volumes @ triangles.sum(axis=1) / 4 / volumes.sum()
    assert one.mean(axis=0) == pytest.approx(centroid, abs=0.02 * np.ptp(corners))


@pytest.mark.parametrize(
    ("override", "text"),
    [
        ("tracer.0.center=[5, 5]", "no part of the domain"),
        ('body=[{shape="sphere", center=[0.5, 0.5], radius=0.3}]', "next to no fluid"),
        ("tracer.0.diameter=1e-3", "add 'density'"),
        ("tracer.0.gravity=[0, -1]", "add 'diameter'"),
        ("tracer.0.count=0", "1 or more"),
        ("tracer.0.count=1e12", "lower their count"),
        ("tracer.0.name=../up", "names a file"),
        ("output.0.species=die", "the nearest is 'dye'"),
        ("output.0.ids=[10]", "give 0 to 9"),
        ("tracer=[]", "no particles"),
    ],
)
def test_bad_tracers_are_refused(meanfree, override, text):
    assert text in meanfree.refuse(periodic(2, time={"steps": 1}, tracer=[tracer(10, [0.5, 0.5], 0.2)]), override)
