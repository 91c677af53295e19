"""SPH at full size, against an experiment and against rest."""

from pathlib import Path

import numpy as np
import pytest
from support import meshes
from support.program import EXAMPLES, output
from support.sph import sph_case


def test_the_front_of_a_dam_break(meanfree):
    time, front = np.loadtxt(Path(__file__).with_name("martin_moyce.csv"), delimiter=",").T
    totals = meanfree.run(EXAMPLES / "dam_break.toml").table("totals")
    ratios = np.interp(time / np.sqrt(2 * 9.81 / 0.05715), totals["time"], totals["extent_x"]) / 0.05715 / front
    print(f"the front is at {ratios.min():.3f} to {ratios.max():.3f} of the experiment's")
    assert ratios == pytest.approx(1.05, abs=0.15)


def test_a_tank_at_rest_with_a_mesh_in_it(meanfree):
    ball = 0.08 * meshes.sphere() + [0.153, 0.148, 0.134]
    depths = np.array([0.1, 0.2, 0.3])
    case = sph_case(
        [0.3, 0.3, 0.4],
        0.015,
        [0.3, 0.3, 0.3],
        10,
        body=[{"name": "ball", "shape": "stl", "file": meshes.write_stl(meanfree.folder / "ball.stl", ball)}],
        output=[
            output("points", at=[[0.05, 0.05, 0.3 - depth] for depth in depths], fields=["pressure"], interval=1),
            output("force", body="ball", interval=1),
        ],
    )
    results = meanfree.run(case)
    pressures = results.table("points")["pressure"].reshape(-1, 3)[1:] / (9810 * depths) - 1
    lifts = results.table("force")["force_z"][1:] / (9810 * 4 / 3 * np.pi * 0.08**3) - 1
    print(f"pressure is off by {np.abs(pressures).max():.2%} at most, and buoyancy by {np.abs(lifts).max():.2%}")
    assert np.abs(pressures).max() < 0.02
    assert np.abs(lifts).max() < 0.03


def test_waves_from_a_piston_end_on_a_beach(meanfree):
    depth, period, stroke = 0.4, 1.25, 0.04
    omega, k = 2 * np.pi / period, 3.0
    for _ in range(50):
        k = omega**2 / (9.81 * np.tanh(k * depth))
    expected = stroke * 2 * (np.cosh(2 * k * depth) - 1) / (np.sinh(2 * k * depth) + 2 * k * depth)
    piston = {"name": "piston", "shape": "box", "lower": [0, 0], "size": [0.1, 0.5]}
    way = f"{stroke / 2} * sin({omega} * t) * tanh(t / {period})"
    places = np.linspace(1, 3.2, 23)
    case = sph_case(
        [8, 0.5],
        0.0125,
        [8, depth],
        14 * period,
        sph={"damping": f"{omega} * max(0, x / 4 - 1)^2"},
        body=[piston | {"motion": {"translate": [way, 0]}}],
        output=[output("points", at=[[x, 0.2] for x in places], fields=["height"], interval=period / 20)],
    )
    rows = meanfree.run(case).table("points").reshape(-1, len(places))[-60:]
    swing = 2 * ((rows["height"] - rows["height"].mean(axis=0)) * np.exp(1j * omega * rows["time"])).mean(axis=0)
    slope, _ = np.polyfit(places, np.unwrap(np.angle(swing)), 1)
    decay, _ = np.polyfit(places, np.log(np.abs(swing)), 1)
    ways = np.exp(np.outer(places - places.mean(), [1j * slope + decay, -1j * slope - decay]))
    going, coming = np.abs(np.linalg.lstsq(ways, swing)[0])
    print(f"height {2 * going / expected:.3f} and length {k / slope:.3f} of theory; {coming / going:.1%} returns")
    assert 2 * going == pytest.approx(expected, rel=0.1)
    assert slope == pytest.approx(k, rel=0.03)
    assert coming < 0.1 * going
