"""Bodies that move, and damping."""

import numpy as np
import pytest
from support.program import output
from support.snapshots import Snapshot
from support.sph import sph_case


def test_a_piston_raises_the_level_and_bears_its_pressure(meanfree):
    piston = {"name": "piston", "shape": "box", "lower": [0, 0], "size": [0.1, 0.6]}
    case = sph_case(
        [0.6, 0.6],
        0.0125,
        [0.6, 0.3],
        4,
        sph={"damping": 5},
        body=[piston | {"motion": {"translate": ["0.05 * (1 - cos(pi * min(t / 2, 1)))", 0]}}],
        output=[
            output("force", body="piston"),
            output("points", at=[[0.5, 0.1], [0.15, 0.1]], fields=["height", "pressure"]),
        ],
    )
    results = meanfree.run(case)
    assert results.last("points")["height"][0] == pytest.approx(0.375, abs=0.004)
    assert np.isnan(results.last("points")["pressure"][1])
    assert results.last("force")["force_x"] == pytest.approx(-9810 * 0.375**2 / 2, rel=0.05)


def test_a_turning_cylinder_feels_the_torque_of_couette_flow(meanfree):
    turning = {"rotate": "t * 180 / pi", "about": [0.5, 0.5]}
    case = sph_case(
        [1, 1],
        0.0125,
        [1, 1],
        1,
        sph={"viscosity": 0.05, "gravity": [0, 0]},
        boundary={"all": "wall"},
        body=[
            {"name": "rotor", "shape": "sphere", "center": [0.5, 0.5], "radius": 0.2, "motion": turning},
            {"name": "casing", "shape": "sphere", "center": [0.5, 0.5], "radius": 0.45, "invert": True},
        ],
        output=[output("force", body="rotor", about=[0.5, 0.5])],
    )
    expected = -4 * np.pi * 50 / (0.2**-2 - 0.45**-2)
    assert meanfree.run(case).last("force")["torque_z"] == pytest.approx(expected, rel=0.05)


def stirred():
    motion = {"translate": ["0.8 * t", "-0.2 * t"], "rotate": "200 * t", "about": [0.5, 0.25]}
    return sph_case(
        [0.7, 0.7],
        0.02,
        [0.7, 0.3],
        0.6,
        sph={"damping": "10 * max(0, 0.2 - x)", "sound_speed": 30},
        boundary={"x": "periodic", "y": "wall"},
        body=[{"name": "oar", "shape": "box", "lower": [0.46, 0.16], "size": [0.08, 0.18], "motion": motion}],
        output=[output("force", body="oar", every=50), output("totals", every=50)],
        checkpoint={},
    )


def test_no_liquid_enters_a_body_that_turns_and_crosses_a_face(meanfree):
    for path in meanfree.run(stirred() | {"output": [output("snapshot", interval=0.02)]}).files("snapshot"):
        snapshot = Snapshot(path)
        x, y, _ = snapshot.positions().T
        t = snapshot.time()
        own = ((x - 0.5 - 0.8 * t + 0.35) % 0.7 - 0.35 + 1j * (y - 0.25 + 0.2 * t)) * np.exp(-1j * np.radians(200 * t))
        assert np.maximum(np.abs(own.real) - 0.04, np.abs(own.imag) - 0.09).min() > -0.01


@pytest.mark.parametrize("where", [{"threads": 2}, {"ranks": 2}], ids=str)
def test_a_resumed_run_is_the_same(meanfree, where):
    case = stirred() | {"time": {"steps": 400}}
    expected = meanfree.run(case, **where)
    found = meanfree.run(case, resume=meanfree.run(case, "time.steps=233", **where).folder, **where)
    assert (found.summary["state_hash"], found.tables()) == (expected.summary["state_hash"], expected.tables())


@pytest.mark.parametrize("where", [{"device": "checked"}, {"ranks": 4}], ids=str)
def test_other_ranks_and_devices_give_the_same_force(meanfree, where):
    case = stirred() | {"time": {"steps": 60}}
    expected = meanfree.run(case).table("force")["force_x"]
    assert meanfree.run(case, **where).table("force")["force_x"] == pytest.approx(expected, abs=0.2)


@pytest.mark.parametrize(
    ("override", "words"),
    [
        ("body.0.motion.rotate='cos(t)'", "is not 0 at t = 0"),
        ("body.0.motion.rotate=['t', 0, 0]", "leaves the plane"),
        ("body.0.motion={rotate='t'}", "about"),
        ("sph.damping=x - 0.3", "give 0 or more"),
    ],
)
def test_bad_cases_are_refused(meanfree, override, words):
    assert words in meanfree.refuse(stirred(), override)
