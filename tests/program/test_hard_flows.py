"""Everyday flows on which plain boundary rules or a plain choice of the time step go wrong."""

import numpy as np
import pytest
from support.program import fluid_case, inlet, output

LID = {"all": "wall", "y_max": {"kind": "wall", "velocity": [1, 0]}}


def test_wake_sheds_between_open_sides(meanfree):
    case = fluid_case(
        [10, 6],
        [100, 60],
        viscosity=0.01,
        time={"end": 150},
        boundary={"all": "outlet", "x_min": inlet(1, 0)},
        body=[{"name": "rod", "shape": "sphere", "center": [3, 3.05], "radius": 0.5}],
        output=[output("force", body="rod", interval=0.2)],
    )
    force = meanfree.run(case).table("force")[-150:]
    assert 2 * force["force_x"].mean() == pytest.approx(1.4, rel=0.15)
    assert 2 * force["force_y"].std() == pytest.approx(0.23, rel=0.3)


@pytest.mark.parametrize("viscosity", [0.01, 0.002, 5e-4])
@pytest.mark.parametrize("speed", ["-min(t, 1)", "sin(t)"])
def test_inlet_may_draw_fluid_out(meanfree, viscosity, speed):
    case = fluid_case(
        [5, 1],
        [150, 30],
        viscosity=viscosity,
        time={"end": 11 * np.pi / 2},
        boundary={"y": "wall", "x_min": inlet(speed, 0), "x_max": "outlet"},
        output=[output("totals")],
    )
    last = meanfree.run(case).table("totals")[-1]
    assert last["mean_velocity_x"] == pytest.approx(-1, rel=0.02)
    assert last["max_speed"] < 2


def test_backflow_does_not_turn_a_jet_round(meanfree):
    case = fluid_case(
        [1, 1],
        [80, 80],
        viscosity=1e-5,
        time={"end": 40},
        boundary={"y": "wall", "x_min": {"kind": "outlet", "pressure": 1}, "x_max": "outlet"},
        body=[{"shape": "formula", "inside": "max(abs(x - 0.3) - 0.02, 0.05 - abs(y - 0.5))"}],
        output=[output("totals", interval=0.5)],
    )
    # Torricelli's speed, through 0.6 to 0.9 of the opening.
    discharge = meanfree.run(case).table("totals")["mean_velocity_x"][10:] / (0.1 * np.sqrt(2))
    assert 0.6 < discharge.mean() < 0.9
    assert discharge.min() > 0


def test_free_jet_keeps_its_energy_bounded(meanfree):
    case = fluid_case(
        [25, 15],
        [150, 90],
        viscosity=1 / 800,
        time={"end": 1000},
        boundary={"all": "outlet", "x_min": inlet("abs(y - 7.5) < 0.5", 0)},
        output=[output("totals", interval=10)],
    )
    # The inlet brings 500 J in all. Most of it must leave, and none enter through the outlets.
    assert meanfree.run(case).table("totals")["kinetic_energy"].max() < 50


def test_porous_medium_is_not_compressed(meanfree):
    case = fluid_case(
        [3, 0.5],
        [192, 32],
        time={"end": 0.25},
        boundary={"y": "slip", "x_min": inlet(1, 0), "x_max": "outlet"},
        body=[{"shape": "formula", "inside": "hypot(mod(x, 0.25) - 0.125, mod(y, 0.25) - 0.125) - 0.11"}],
        output=[output("totals")],
    )
    first, last = meanfree.run(case).table("totals")
    assert last["mean_velocity_x"] == pytest.approx(1, rel=0.05)
    assert last["mass"] == pytest.approx(first["mass"], rel=0.03)


@pytest.mark.parametrize("side", ["slip", "outlet"])
def test_outlets_hold_their_pressure_under_a_fast_pulse(meanfree, side):
    case = fluid_case(
        [2, 0.5],
        [64, 16],
        viscosity=1e-2,
        time={"end": 10},
        boundary={"y_min": "slip", "y_max": side, "x_min": inlet("sin(2 * t)^2", 0), "x_max": "outlet"},
        output=[output("points", at=[[0, 0.1], [2, 0.25]], fields=["pressure"], interval=0.05)],
    )
    at_inlet, at_outlet = np.abs(meanfree.run(case).table("points")["pressure"][200:].reshape(-1, 2)).max(axis=0)
    assert at_outlet < 0.06 * at_inlet


def plate_case(hole):
    return fluid_case(
        [5, 1],
        [200, 40],
        viscosity=1e-3,
        time={"end": 3},
        boundary={"y": "wall", "x_min": inlet(1, 0), "x_max": "outlet"},
        body=[{"shape": "formula", "inside": f"max(abs(x - 1.5) - 1e-3, {hole} - abs(y - 0.5))"}],
        output=[output("totals")],
    )


def test_thin_orifice_sets_the_speed_and_a_thin_plug_is_refused(meanfree):
    assert meanfree.run(plate_case(0.1)).table("totals")["max_speed"][-1] > 5
    assert "no way from the inlet x_min" in meanfree.refuse(plate_case(-1))


def test_sideways_gap_sets_the_speed(meanfree):
    baffles = [
        {"shape": "box", "lower": [1, 0], "size": [0.1, 0.8]},
        {"shape": "box", "lower": [1.2, 0.2], "size": [0.1, 0.8]},
    ]
    assert "speed            10 m/s" in meanfree.check(plate_case(0) | {"body": baffles})


def test_inlet_does_not_fill_a_closed_pocket(meanfree):
    case = fluid_case(
        [2, 1],
        [40, 20],
        time={"end": 1},
        boundary={"y": "wall", "x_min": inlet(1, 0), "x_max": "outlet"},
        body=[{"shape": "formula", "inside": "abs(hypot(x, y - 0.5) - 0.2) - 0.06"}],
        output=[output("points", at=[[0.05, 0.5]], fields=["pressure"])],
    )
    assert meanfree.run(case).last("points")["pressure"] == 0


def test_short_pulse_sets_the_speed(meanfree):
    case = plate_case(0.4) | {"time": {"end": 100}}
    assert "speed            1.2" in meanfree.check(case, 'boundary.x_min.velocity=["0.01 + (t > 2 && t < 2.02)", 0]')


def test_formulas_need_only_hold_until_the_last_step(meanfree):
    results = meanfree.run(
        plate_case(0.4),
        "time.steps=500",
        "fluid.viscosity=1e-6",
        'boundary.x_min.velocity=["sqrt(t * (100 - t)) / 50", 0]',
    )
    assert 0.5 < results.summary["time"] < 100


@pytest.mark.parametrize("inside", ["x - 0.215", "hypot(x - 0.6, y - 0.6) - 0.15", "abs(x + 0.2 * y - 0.7) - 0.001"])
def test_closed_domain_keeps_its_mass(meanfree, inside):
    case = fluid_case(
        [1, 1],
        [48, 48],
        viscosity=0.01,
        time={"end": 60},
        boundary=LID,
        body=[{"shape": "formula", "inside": inside}],
        output=[output("totals"), output("points", at=[[0.3, 0.1], [0.9, 0.1]], fields=["pressure"])],
    )
    results = meanfree.run(case)
    first, last = results.table("totals")
    assert last["mass"] == pytest.approx(first["mass"], rel=2e-4)
    assert np.abs(results.last("points")["pressure"]).max() < 0.1


@pytest.mark.parametrize(
    "boundary",
    [
        LID,
        {"y": "wall", "x_min": inlet(1, 0), "x_max": "outlet"},
        {"all": "wall", "y_min": inlet(0, 1), "y_max": "outlet"},
    ],
)
def test_gravity_only_adds_its_pressure(meanfree, boundary):
    case = fluid_case(
        [1, 1],
        [40, 40],
        viscosity=0.01,
        density=1000,
        time={"end": 2},
        boundary=boundary,
        body=[{"name": "disc", "shape": "sphere", "center": [0.5, 0.4], "radius": 0.2}],
        output=[
            output("force", body="disc"),
            output("points", at=[[0.1, 0.1], [0.9, 1]], fields=["pressure", "velocity"]),
        ],
    )
    level, weighted = meanfree.run(case), meanfree.run(case, "fluid.acceleration=[0, -9.81]")
    assert weighted.last("points")["velocity_x"] == pytest.approx(level.last("points")["velocity_x"], abs=1e-5)
    added = weighted.last("points")["pressure"] - level.last("points")["pressure"]
    zero_height = 1 if boundary.get("y_max") == "outlet" else 0.5
    assert added == pytest.approx(9810 * (zero_height - np.array([0.1, 1])), abs=1)
    buoyancy = weighted.table("force")["force_y"][-1] - level.table("force")["force_y"][-1]
    assert buoyancy == pytest.approx(9810 * np.pi * 0.04, rel=0.005)


def test_formula_may_be_undefined_inside_a_body(meanfree):
    case = fluid_case(
        [1, 1, 0.1],
        [30, 30, 3],
        lower=[-0.5, -0.5, 0],
        viscosity=0.01,
        time={"steps": 200},
        boundary={"all": "periodic"},
        initial={"velocity": [0, 0, "(1 - abs(x) / 0.4)^(1 / 7) * (1 - abs(y) / 0.4)^(1 / 7)"]},
        body=[{"shape": "box", "lower": [-0.4, -0.4, -1], "size": [0.8, 0.8, 2], "invert": True}],
        output=[output("totals")],
    )
    assert 0.5 < meanfree.run(case).table("totals")["max_speed"][-1] < 1


def test_sheet_on_a_periodic_face_blocks(meanfree):
    case = fluid_case(
        [1, 1],
        [20, 20],
        fluid={"acceleration": [1, 0]},
        time={"end": 2},
        boundary={"x": "periodic", "y": "wall"},
        body=[{"shape": "box", "lower": [-1e-6, -1], "size": [2e-6, 3]}],
        output=[output("totals")],
    )
    assert meanfree.run(case).table("totals")["mean_velocity_x"][-1] == pytest.approx(0, abs=1e-5)
