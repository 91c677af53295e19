"""Lasers in vacuum, absorbing faces, and the moving window."""

import numpy as np
import pytest
from support.plasma import DENSITY, M_E, Q_E, SKIN, UM, C, electrons, field_energy, laser, line, plasma_case
from support.program import output

OMEGA = 2 * np.pi * C / UM
UNIT_FIELD = M_E * C * OMEGA / Q_E


def pulse_at_focus(meanfree, size, cells, pulse, across, **tables):
    """The peak a0 and the waist in µm from the fluence across the focus, the field there, and the totals."""
    reach = 3.0 * UM * np.asarray(across)
    focus = pulse["focus"]
    outputs = [line(focus - reach, focus + reach, 13, ["E"], every=1), output("totals", every=10)]
    case = plasma_case(np.multiply(size, UM), cells, boundary="absorbing", laser=[pulse], output=outputs, **tables)
    results = meanfree.run(case)
    rows = results.table("line").reshape(-1, 13)
    field = sum(rows[f"E_{axis}"] * part for axis, part in zip("xyz", pulse["polarization"], strict=True)) / UNIT_FIELD
    fluence = (field**2).sum(axis=0) * results.summary["time_step"]
    slope, height = np.polyfit(np.linspace(-3, 3, 13) ** 2, np.log(fluence), 1)
    a0 = np.sqrt(np.exp(height) / (0.5 * pulse["duration"] * np.sqrt(np.pi / 2)))
    return a0, np.sqrt(-2 / slope), (rows["time"][:, 6], field[:, 6]), results.table("totals")


@pytest.mark.parametrize(
    ("angle", "in_plane", "solver"),
    [(0, False, "yee"), (90, True, "ckc"), (180, True, "yee"), (35, False, "ckc"), (-120, True, "yee")],
)
def test_a_laser_in_any_direction_has_its_amplitude_and_waist_and_is_absorbed(meanfree, angle, in_plane, solver):
    direction = np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))]).round(12)
    across = np.array([-direction[1], direction[0]])
    focus = np.array([10, 10])
    # The plane's point need not lie on the beam's axis.
    pulse = laser(focus - 5 * direction + across, focus, direction, [*across, 0] if in_plane else [0, 0, 1])
    tables = {"time": {"end": 150e-15}, "plasma": {"field_solver": solver}}
    a0, waist, _, totals = pulse_at_focus(meanfree, [20, 20], [480, 480], pulse, across, **tables)
    assert (a0, waist) == (pytest.approx(1, rel=0.02), pytest.approx(2.5, rel=0.02))
    assert field_energy(totals)[-1] < 1e-6 * field_energy(totals).max()


def test_a_laser_in_three_dimensions(meanfree):
    pulse = laser([6, 0, 6], [6, 8, 6], [0, 1, 0], [1, 0, 0], waist=2 * UM, duration=5e-15, peak_time=15e-15)
    a0, waist, _, totals = pulse_at_focus(meanfree, [12, 9, 12], [60, 216, 60], pulse, [0, 0, 1], time={"end": 70e-15})
    assert (a0, waist) == (pytest.approx(1, rel=0.02), pytest.approx(2, rel=0.02))
    assert field_energy(totals)[-1] < 1e-5 * field_energy(totals).max()


@pytest.mark.parametrize("face", ["absorbing", "conductor", "periodic"])
def test_a_pulse_from_a_face_keeps_its_time_and_phase(meanfree, face):
    pulse = laser([0, 0.5], [4, 0.5], [1, 0], waist=1, duration=5e-15, peak_time=20e-15)
    case = plasma_case(
        [24 * UM, UM],
        [480, 2],
        boundary={"x": face, "y": "periodic"},
        plasma={"field_solver": "ckc", "courant": 1},
        time={"steps": 400},
        laser=[pulse],
        output=[output("points", at=[[4 * UM, 0]], fields=["E_z"], every=1)],
    )
    probe = meanfree.run(case).table("points")
    delay = probe["time"] - 20e-15 - 4 * UM / C
    assert probe["E_z"] / UNIT_FIELD == pytest.approx(np.cos(OMEGA * delay) * np.exp(-((delay / 5e-15) ** 2)), abs=1e-4)


def test_a_laser_goes_one_way(meanfree):
    outputs = [output("points", at=[[UM, 8 * UM], [9 * UM, 8 * UM]], fields=["E_z"], every=1)]
    pulse = laser([4, 8], [9, 8], [1, 0])
    case = plasma_case([12 * UM, 16 * UM], [240, 80], boundary="absorbing", time={"end": 70e-15}, laser=[pulse])
    behind, ahead = np.abs(meanfree.run(case | {"output": outputs}).table("points")["E_z"]).reshape(-1, 2).max(axis=0)
    assert behind < 3e-3 * ahead


def wake(axis, sign, moves=True):
    """A pulse that runs into plasma, with y and x swapped for the second axis."""

    def turned(along, across):
        return [along, across] if axis == 0 else [across, along]

    length = 24 if moves else 48
    pulse = laser(
        turned(sign * 22, 0), turned(sign * 30, 0), turned(sign, 0), waist=4 * UM, duration=6e-15, peak_time=18e-15
    )
    ramp = f"1e25 * min(max(({sign} * {'xy'[axis]} - 24e-6) / 3e-6, 0), 1)"
    start, end = (sign * UM * (x if moves else x + 21.6) for x in [4, 23])
    case = plasma_case(
        turned(length * UM, 24 * UM),
        turned(20 * length, 24),
        lower=turned(0 if sign > 0 else -length * UM, -12 * UM),
        boundary={"xy"[axis]: "absorbing", "yx"[axis]: "periodic"},
        plasma={"background": True},
        time={"steps": 520, "step": 0.9 * UM / 20 / C},
        species=[electrons(density=ramp, per_cell=turned(1, 2))],
        laser=[pulse],
        output=[line(turned(start, 0), turned(end, 0), 200, ["E"]), output("totals")],
    )
    return case | ({"window": {"axis": "xy"[axis], "speed": sign * C, "start": 1.8 * UM / C}} if moves else {})


@pytest.mark.parametrize(("axis", "sign"), [(0, 1), (1, 1), (0, -1)])
def test_a_window_along_any_axis_sees_what_a_long_box_does(meanfree, axis, sign):
    results = meanfree.run(wake(axis, sign))
    moving, fixed = results.last("line"), meanfree.run(wake(0, 1, moves=False)).last("line")
    assert sign * moving["xy"[axis]] == pytest.approx(fixed["x"], rel=1e-12, abs=0)
    assert sign * moving[f"E_{'xy'[axis]}"] == pytest.approx(fixed["E_x"], abs=2e-3 * np.abs(fixed["E_x"]).max())
    assert results.last("totals")["gauss_error"][0] < 1e-4


@pytest.mark.parametrize("shape", [1, 2, 3])
def test_a_window_through_warm_plasma_stays_full_and_keeps_gauss_s_law(meanfree, shape):
    case = plasma_case(
        [4 * SKIN, SKIN],
        [40, 10],
        boundary={"x": "absorbing", "y": "periodic"},
        plasma={"shape": shape, "precision": "float64", "smoothing": shape - 1},
        time={"steps": 400},
        window={"axis": "x", "speed": C},
        species=[electrons(per_cell=8, u_spread=0.05), electrons(name="ions", particle="proton", per_cell=8)],
        output=[output("totals", every=20), output("points", at=[[2 * SKIN, 0]], fields=["density_ions"])],
    )
    results = meanfree.run(case)
    totals = results.table("totals")
    assert totals["particles"] == pytest.approx(6400, rel=0.01)
    # Cells enter through the front layer, which keeps the law only as far as no field has reached it.
    assert totals["gauss_error"].max() < 1e-6
    assert results.last("points")["density_ions"][0] == pytest.approx(DENSITY, rel=0.6)


def test_a_slow_window_absorbs_what_outruns_it_and_keeps_a_uniform_field(meanfree):
    case = plasma_case(
        [20 * UM, 16 * UM],
        [400, 64],
        boundary="absorbing",
        time={"end": 220e-15},
        window={"axis": "x", "speed": 0.3 * C},
        laser=[laser([18, 8], [22, 8], [1, 0]), laser([19, 8], [12, 8], [-1, 0])],
        output=[output("totals", every=20)],
    )
    energy = field_energy(meanfree.run(case).table("totals"))
    assert energy[-1] < 1e-4 * energy.max()
    totals = meanfree.run(case | {"laser": [], "initial": {"B": [1, 2, 3]}}, "time.steps=600").table("totals")
    assert totals["magnetic_energy"] == pytest.approx(totals["magnetic_energy"][0], rel=1e-6, abs=0)


@pytest.mark.parametrize(("u", "speed"), [(1, C), (-1, C), (0.3, -C), (-2, 0)])
def test_a_drifting_plasma_enters_a_window_with_its_density(meanfree, u, speed):
    species = [electrons(name=name, particle=name, per_cell=[4, 1], u=[u, 0, 0]) for name in ["electron", "positron"]]
    case = plasma_case(
        [3.2 * SKIN, 0.4 * SKIN],
        [32, 4],
        boundary={"x": "absorbing", "y": "periodic"},
        time={"steps": 300},
        window={"axis": "x", "speed": speed},
        species=species,
        output=[line([0.3 * SKIN, 0], [2.9 * SKIN, 0], 27, ["density_electron"])],
    )
    assert meanfree.run(case).last("line")["density_electron"] == pytest.approx(DENSITY, rel=0.01)


def test_a_beam_wraps_around_a_periodic_face(meanfree):
    def energy(y):
        faces = {"x": "absorbing", "y": "periodic"}
        case = plasma_case(
            [20 * UM, 12 * UM], [300, 24], boundary=faces, time={"end": 60e-15}, output=[output("totals")]
        )
        return field_energy(meanfree.run(case | {"laser": [laser([1, y], [5, y], [1, 0])]}).last("totals"))

    assert energy(0) == pytest.approx(energy(6), rel=1e-3)
