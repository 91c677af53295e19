"""Flows whose solution is known."""

import numpy as np
import pytest
from support import meshes
from support.program import EXAMPLES, fluid_case, inlet, output

METHODS = [(lattice, collision) for lattice in ("D2Q9", "D3Q19", "D3Q27") for collision in ("bgk", "trt", "cumulant")]


def relative_error(values, exact):
    return np.linalg.norm(values - exact) / np.linalg.norm(exact)


def order(sizes, errors):
    return -np.polyfit(np.log(sizes), np.log(errors), 1)[0]


def across(x, begin=0, end=1, fields=("velocity",)):
    return output("line", samples=21, fields=fields, to=[x, end], **{"from": [x, begin]})


@pytest.mark.parametrize(("lattice", "collision"), METHODS)
@pytest.mark.parametrize("precision", ["float16", "float32", "float64"])
def test_vortices_decay_at_the_viscous_rate(meanfree, lattice, collision, precision):
    depth = [] if lattice == "D2Q9" else [1]
    case = fluid_case(
        [2 * np.pi] * 2 + [np.pi / 12] * len(depth),
        [48, 48] + [2] * len(depth),
        viscosity=0.05,
        density=3,
        fluid={"lattice": lattice, "collision": collision, "precision": precision},
        time={"end": 5},
        boundary={"all": "periodic"},
        initial={
            "velocity": ["sin(x) * cos(y)", "-cos(x) * sin(y)"] + [0] * len(depth),
            "pressure": "3 * (cos(2 * x) + cos(2 * y)) / 4",
        },
        output=[output("totals")],
    )
    first, last = meanfree.run(case).table("totals")
    volume = np.prod(case["domain"]["size"])
    assert first["kinetic_energy"] == pytest.approx(3 * volume / 4, rel=1e-3)
    assert last["kinetic_energy"] / first["kinetic_energy"] == pytest.approx(np.exp(-4 * 0.05 * 5), rel=0.01)
    assert last["mass"] == pytest.approx(3 * volume, rel=1e-4 if precision == "float16" else 1e-6)


@pytest.mark.parametrize("collision", ["trt", "cumulant"])
@pytest.mark.parametrize("reynolds", [0.01, 30])
def test_tilted_channel_converges_at_second_order(meanfree, collision, reynolds):
    # Walls at a slope of 1/2 repeat across the periodic unit square. They cut the links alike on all these grids.
    width = 0.6 / np.sqrt(5)
    viscosity = width / reynolds
    pull = 8 * viscosity / width**2 / np.sqrt(5)
    sizes, errors = [30, 40, 60, 80, 120], []
    for n in sizes:
        shift = 0.5 + 0.37 / n
        distance = f"(mod(2 * y - x + {shift}, 1) - 0.5) / sqrt(5)"
        case = fluid_case(
            [1, 1],
            [n, n],
            viscosity=viscosity,
            fluid={"acceleration": [2 * pull, pull], "collision": collision},
            time={"end": 1.5 * width**2 / viscosity},
            boundary={"all": "periodic"},
            body=[{"shape": "formula", "inside": f"{width / 2} - abs({distance})"}],
            output=[
                output(
                    "points",
                    fields=["velocity"],
                    at=[[(i + 0.5) / n, (j + 0.5) / n] for i in range(0, n, 5) for j in range(n)],
                )
            ],
        )
        rows = meanfree.run(case).last("points")
        rows = rows[~np.isnan(rows["velocity_x"])]
        offset = ((2 * rows["y"] - rows["x"] + shift) % 1 - 0.5) / np.sqrt(5)
        errors.append(relative_error(rows["velocity_x"], 2 / np.sqrt(5) * (1 - (2 * offset / width) ** 2)))
    print(f"channel, {collision}, Re {reynolds}: errors {np.round(errors, 5)}, order {order(sizes, errors):.2f}")
    assert order(sizes, errors) > 1.8
    assert errors[-1] < 0.004


def pipe_error(meanfree, n, body, walls="curved"):
    points = [[0.5 / n, (j + 0.5) / n - 0.5, (k + 0.5) / n - 0.5] for j in range(n) for k in range(n)]
    case = fluid_case(
        [2 / n, 1, 1],
        [2, n, n],
        lower=[0, -0.5, -0.5],
        fluid={"acceleration": [4e-2 / 0.43**2, 0, 0], "walls": walls},
        time={"end": 0.5},
        boundary={"all": "wall", "x": "periodic"},
        body=[body | {"invert": True}],
        output=[output("points", fields=["velocity"], at=points)],
    )
    rows = meanfree.run(case).last("points")
    rows = rows[~np.isnan(rows["velocity_x"])]
    return relative_error(
        rows["velocity_x"], 1e-2 * (1 - ((rows["y"] - 0.013) ** 2 + (rows["z"] + 0.021) ** 2) / 0.43**2)
    )


@pytest.mark.parametrize("shape", ["cylinder", "stl"])
def test_pipe_converges_at_second_order(meanfree, tmp_path, shape):
    center = [0, 0.013, -0.021]
    if shape == "stl":
        body = {"file": meshes.write_stl(tmp_path / "tube.stl", meshes.tube(0.43, -2, 2, 720)), "translate": center}
    else:
        body = {"center": center, "radius": 0.43, "axis": "x"}
    sizes = [12, 17, 24, 34, 48, 68]
    errors = [pipe_error(meanfree, n, body | {"shape": shape}) for n in sizes]
    print(f"pipe, {shape}: errors {np.round(errors, 5)}, order {order(sizes, errors):.2f}")
    assert order(sizes, errors) > 1.8
    assert errors[2] < 0.005
    assert errors[2] < pipe_error(meanfree, sizes[2], body | {"shape": shape}, "staircase") / 3


@pytest.mark.parametrize(("precision", "n", "tolerance"), [("float32", 192, 2e-4), ("float16", 48, 0.015)])
def test_rounding_does_not_stall_a_slow_flow(meanfree, precision, n, tolerance):
    case = fluid_case(
        [2 / n, 1],
        [2, n],
        fluid={"acceleration": [8, 0], "precision": precision},
        time={"end": 1.5},
        boundary={"x": "periodic", "y": "wall"},
        output=[output("totals")],
    )
    assert meanfree.run(case).table("totals")["mean_velocity_x"][-1] == pytest.approx(2 / 3, rel=tolerance)


def test_pipe_example_is_accurate_at_re_one_hundredth(meanfree):
    rows = meanfree.run(EXAMPLES / "pipe.toml").last("profile")
    assert rows["velocity_x"] == pytest.approx(1e-3 * (1 - (rows["y"] / 0.5e-3) ** 2), abs=1e-5)


@pytest.mark.parametrize("reynolds", [0.01, 1, 100])
def test_inlet_and_outlet_give_poiseuille_flow(meanfree, reynolds):
    viscosity = 1 / reynolds
    case = fluid_case(
        [4, 1],
        [96, 24],
        viscosity=viscosity,
        density=2,
        time={"end": 1.5 / viscosity},
        boundary={"y": "wall", "x_min": inlet("4 * y * (1 - y)", 0), "x_max": {"kind": "outlet", "pressure": 101325}},
        output=[across(4), output("points", at=[[1, 0.5], [4, 0.5]], fields=["pressure"])],
    )
    results = meanfree.run(case)
    at_outlet = results.last("line")
    assert at_outlet["velocity_x"] == pytest.approx(4 * at_outlet["y"] * (1 - at_outlet["y"]), abs=0.005)
    drop = 3 * 8 * 2 * viscosity
    assert results.last("points")["pressure"] - 101325 == pytest.approx([drop, 0], abs=0.005 * drop)


@pytest.mark.parametrize("drive", ["pressure", "force"])
def test_channel_starts_up_as_the_series_says(meanfree, drive):
    case = fluid_case([2, 1], [64, 32], viscosity=0.02, time={"end": 8}, output=[across(1)])
    if drive == "pressure":
        case["boundary"] = {"y": "wall", "x_min": {"kind": "outlet", "pressure": 0.32}, "x_max": "outlet"}
    else:
        case["boundary"] = {"y": "wall", "x": "periodic"}
        case["fluid"]["acceleration"] = [0.16, 0]
    rows = meanfree.run(case).last("line")
    y, k = rows["y"], np.arange(1, 20, 2)[:, None] * np.pi
    exact = 4 * y * (1 - y) - (32 / k**3 * np.sin(k * y) * np.exp(-0.02 * k**2 * 8)).sum(axis=0)
    assert rows["velocity_x"] == pytest.approx(exact, abs=0.01)


def test_oscillating_wall_makes_a_stokes_layer(meanfree):
    case = fluid_case(
        [1 / 32, 1],
        [4, 128],
        viscosity=np.pi / 100,
        time={"end": 6},
        boundary={"x": "periodic", "y_max": "slip", "y_min": {"kind": "wall", "velocity": ["sin(2 * pi * t)", 0]}},
        output=[across(0, end=0.5)],
    )
    rows = meanfree.run(case).last("line")
    assert rows["velocity_x"] == pytest.approx(np.exp(-10 * rows["y"]) * np.sin(-10 * rows["y"]), abs=0.01)


@pytest.mark.parametrize("collision", ["trt", "cumulant"])
@pytest.mark.parametrize("axis", [0, 1])
def test_force_may_vary_in_space_and_time(meanfree, collision, axis):
    # u = sin(k s) sin(t) across the direction s needs the force sin(k s) (cos(t) + nu k^2 sin(t)).
    acceleration = [0, 0]
    acceleration[1 - axis] = f"sin(2 * pi * {'xy'[axis]}) * (cos(t) + 0.02 * (2 * pi)^2 * sin(t))"
    case = fluid_case(
        [1, 1],
        [40, 40],
        viscosity=0.02,
        fluid={"acceleration": acceleration, "collision": collision},
        time={"end": 2},
        boundary={"all": "periodic"},
        output=[output("line", samples=17, fields=["velocity"], to=[1, 1], **{"from": [0, 0]})],
    )
    rows = meanfree.run(case).last("line")
    assert rows[f"velocity_{'yx'[axis]}"] == pytest.approx(np.sin(2 * np.pi * rows["x"]) * np.sin(2), abs=0.006)


def test_slip_faces_leave_a_uniform_flow_alone(meanfree):
    case = fluid_case(
        [1, 0.5, 0.5],
        [20, 10, 10],
        viscosity=1e-3,
        time={"end": 3},
        initial={"velocity": [0, 0, -2]},
        boundary={"all": "slip", "z_max": inlet(0, 0, -2), "z_min": "outlet"},
        output=[output("totals")],
    )
    last = meanfree.run(case).table("totals")[-1]
    assert [last["max_speed"], last["mean_velocity_z"]] == pytest.approx([2, -2], rel=1e-4)


def test_forces_and_torques_balance_the_drive(meanfree):
    center, about = np.array([0.45, 0.52, 0.5]), np.array([0.1, -0.2, 0.3])
    acceleration = np.array([0.3, -0.1, 0.2])
    case = fluid_case(
        [1, 1, 1],
        [24, 24, 24],
        density=7,
        fluid={"acceleration": acceleration},
        time={"end": 2.5},
        boundary={"all": "periodic"},
        body=[{"name": "ball", "shape": "sphere", "center": center, "radius": 0.3}],
        output=[output("force", body="ball", about=about), output("totals")],
    )
    results = meanfree.run(case)
    load, totals = results.table("force")[-1], results.table("totals")[-1]
    force = np.array([load[f"force_{axis}"] for axis in "xyz"])
    assert force == pytest.approx(totals["mass"] * acceleration, rel=1e-3)
    assert [load[f"torque_{axis}"] for axis in "xyz"] == pytest.approx(np.cross(center - about, force), abs=0.004)

    # Sangani and Acrivos (1982): the drag of a simple cubic array of spheres that fill the share c of space.
    c = 4 / 3 * np.pi * 0.3**3
    drag_factor = 1 / (1 - 1.7601 * c ** (1 / 3) + c - 1.5593 * c**2 + 3.9799 * c ** (8 / 3) - 3.0734 * c ** (10 / 3))
    assert totals["mean_velocity_x"] == pytest.approx(0.3 / (6 * np.pi * 0.3 * drag_factor), rel=0.02)


def test_buoyancy_and_hydrostatic_pressure(meanfree):
    case = fluid_case(
        [1, 1],
        [128, 128],
        viscosity=0.02,
        density=1000,
        fluid={"acceleration": [0, -9.81]},
        time={"end": 4},
        boundary={"all": "wall"},
        body=[{"name": "disc", "shape": "sphere", "center": [0.5, 0.5], "radius": 0.2}],
        output=[output("force", body="disc"), output("points", at=[[0.1, 0], [0.1, 1]], fields=["pressure"])],
    )
    results = meanfree.run(case)
    assert results.table("force")["force_y"][-1] == pytest.approx(9810 * np.pi * 0.04, rel=0.01)
    assert -np.diff(results.last("points")["pressure"]) == pytest.approx(9810, rel=0.005)


def test_pressure_pushes_only_on_the_wetted_surface(meanfree):
    case = fluid_case(
        [1, 1],
        [20, 20],
        time={"steps": 10},
        boundary={"all": "wall", "y_max": {"kind": "outlet", "pressure": 50}},
        body=[{"name": "step", "shape": "box", "lower": [0.25, 0], "size": [0.5, 0.3]}],
        output=[output("force", body="step")],
    )
    last = meanfree.run(case).table("force")[-1]
    assert [last["force_x"], last["force_y"], last["torque_z"]] == pytest.approx([0, -25, -12.5], abs=1e-6)


def sound_left_after_a_pulse(meanfree, absorb):
    case = fluid_case(
        [8, 1],
        [256, 32],
        viscosity=1e-3,
        fluid={"speed": 1},
        time={"end": 12},
        initial={"pressure": "exp(-4 * (x - 4)^2)"},
        boundary={"y": "slip", "x_min": "wall", "x_max": {"kind": "outlet"} | absorb},
        output=[output("totals", interval=0.02)],
    )
    energy = meanfree.run(case).table("totals")["kinetic_energy"]
    return energy[-100:].max() / energy.max()


def test_outlet_lets_sound_leave(meanfree):
    assert sound_left_after_a_pulse(meanfree, {"absorb": False}) > 0.3
    assert sound_left_after_a_pulse(meanfree, {}) < 1e-4


def test_outlet_holds_its_pressure_under_a_pulsing_inflow(meanfree):
    case = fluid_case(
        [2, 0.5],
        [64, 16],
        viscosity=1e-2,
        time={"end": 20},
        boundary={"y": "slip", "x_min": inlet("sin(t / 2)^2", 0), "x_max": "outlet"},
        output=[output("points", at=[[0, 0.25], [2, 0.25]], fields=["pressure"], interval=0.25)],
    )
    rows = meanfree.run(case).table("points")[40:]
    assert rows["pressure"] == pytest.approx((2 - rows["x"]) * np.sin(rows["time"]) / 2, abs=0.1)


def test_smagorinsky_adds_the_eddy_viscosity(meanfree):
    # Between two lids the shear rate S is uniform, so the stress on a plate is (nu + (C dx)^2 S) S.
    case = fluid_case(
        [0.25, 1.25],
        [4, 20],
        viscosity=0.01,
        fluid={"turbulence": "smagorinsky", "smagorinsky_constant": 1},
        time={"end": 150},
        boundary={"x": "periodic", "y_min": "wall", "y_max": {"kind": "wall", "velocity": [1, 0]}},
        body=[{"name": "floor", "shape": "formula", "inside": "y - 0.25"}],
        output=[output("force", body="floor")],
    )
    for collision in ("bgk", "trt", "cumulant"):
        force = meanfree.run(case, f"fluid.collision={collision}").table("force")["force_x"][-1]
        assert force == pytest.approx(0.25 * (0.01 + 1 / 16**2), rel=0.005)


@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize("flow", ["cavity", "wake"])
def test_defaults_are_stable_at_re_100000(meanfree, dimensions, flow):
    n, rest = (96, []) if dimensions == 2 else (32, [0])
    if flow == "cavity":
        boundary = {"all": "wall", "y_max": {"kind": "wall", "velocity": [1, 0, *rest]}}
        case = fluid_case([1] * dimensions, [n] * dimensions, viscosity=1e-5, boundary=boundary)
    else:
        case = fluid_case(
            [2] + [1] * (dimensions - 1),
            [2 * n] + [n] * (dimensions - 1),
            viscosity=0.25e-5,
            boundary={"all": "wall", "x_min": inlet(1, 0, *rest), "x_max": "outlet"},
            body=[{"shape": "box", "lower": [1] + [0.36] * (dimensions - 1), "size": [0.25] * dimensions}],
        )
    totals = meanfree.run(case | {"time": {"end": 15}, "output": [output("totals", interval=0.1)]}).table("totals")
    assert 0.5 < totals["max_speed"].max() < 4.5
