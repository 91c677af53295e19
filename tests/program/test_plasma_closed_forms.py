"""Waves and orbits whose answers are known."""

import numpy as np
import pytest
from support.plasma import DENSITY, EPS0, M_E, OMEGA_P, Q_E, SKIN, C, electrons, field_energy, line, plasma_case
from support.program import EXAMPLES, output


def frequency_of(time, signal):
    """From the zero crossings."""
    before = np.flatnonzero(signal[1:-1] * signal[2:] < 0) + 1
    crossings = time[before] - signal[before] * np.diff(time)[before] / np.diff(signal)[before]
    return np.pi / np.polyfit(np.arange(len(crossings)), crossings, 1)[0]


@pytest.mark.parametrize("shape", [1, 2, 3])
@pytest.mark.parametrize(("dimensions", "axis"), [(2, 0), (2, 1), (3, 2)])
def test_langmuir_wave(meanfree, dimensions, axis, shape):
    along = np.eye(dimensions, dtype=int)[axis]
    u = [0, 0, 0]
    u[axis] = f"1e-3 * sin({'xyz'[axis]} / {SKIN})"
    case = plasma_case(
        2 * np.pi * SKIN * (along + (1 - along) / 32),
        64 * along + 2 * (1 - along),
        plasma={"background": True, "shape": shape},
        time={"end": 40 / OMEGA_P},
        species=[electrons(per_cell=1 + 3 * along, u=u)],
        output=[output("points", at=[along * np.pi / 2 * SKIN], fields=["E"], every=1)],
    )
    probe = meanfree.run(case).table("points")
    field = probe[f"E_{'xyz'[axis]}"]
    assert frequency_of(probe["time"], field) == pytest.approx(OMEGA_P, rel=0.005)
    assert field.max() == pytest.approx(1e-3 * M_E * C * OMEGA_P / Q_E, rel=0.01)


def test_light_in_plasma_has_the_cutoff(meanfree):
    case = plasma_case(
        [2 * np.pi * SKIN, 0.2 * SKIN],
        [96, 2],
        plasma={"background": True},
        time={"end": 40 / OMEGA_P},
        species=[electrons(per_cell=[2, 1])],
        initial={"B": [0, f"cos(x / {SKIN})", 0]},
        output=[output("points", at=[[np.pi / 2 * SKIN, 0]], fields=["E_z"], every=1)],
    )
    probe = meanfree.run(case).table("points")
    assert frequency_of(probe["time"], probe["E_z"]) == pytest.approx(np.sqrt(2) * OMEGA_P, rel=0.002)


def test_two_streams_grow_at_the_rate_of_theory(meanfree):
    totals = meanfree.run(EXAMPLES / "two_stream.toml", "time.end=26 / wp").table("totals")
    phase = totals["time"] * OMEGA_P
    linear = (phase >= 15) & (phase <= 25)
    rate = np.polyfit(phase[linear], np.log(totals["electric_energy"][linear]), 1)[0] / 2
    assert rate == pytest.approx((1 - 0.2**2) ** 0.75 / np.sqrt(8), rel=0.015)


def orbit(meanfree, u, external, duration, steps, dimensions=2, start=0.0, **method):
    """Of an electron in a box that is far larger than its path, with few cells."""
    side = 4 * C * duration
    case = plasma_case(
        [side] * dimensions,
        [4] * dimensions,
        lower=[-side / 2] * dimensions,
        plasma=method,
        time={"steps": steps, "step": duration / steps},
        external=external,
        species=[electrons(at=[[start] + [0] * (dimensions - 1)], u=u)],
        output=[output("track", species="electrons", every=steps // 20)],
    )
    return meanfree.run(case).table("track")


@pytest.mark.parametrize("pusher", ["boris", "vay"])
@pytest.mark.parametrize("dimensions", [2, 3])
def test_gyration_at_a_gamma_of_10(meanfree, pusher, dimensions):
    u = np.sqrt(99)
    omega = Q_E * 2 / (10 * M_E)
    radius = u * M_E * C / (Q_E * 2)
    track = orbit(meanfree, [u, 0, 0], {"B": [0, 0, 2]}, 2 * np.pi / omega, 400, dimensions, pusher=pusher)
    turn = np.exp(1j * omega * track["time"])
    assert track["u_x"] + 1j * track["u_y"] == pytest.approx(u * turn, abs=1e-3 * u)
    assert track["x"] + 1j * track["y"] == pytest.approx(1j * radius * (1 - turn), abs=1e-3 * radius)


@pytest.mark.parametrize("pusher", ["boris", "vay"])
def test_drift_across_both_fields(meanfree, pusher):
    drift = 0.3 * C
    gamma = 1 / np.sqrt(1 - 0.3**2)
    # It starts at rest, and is at rest again after each turn in the drifting frame.
    period = 2 * np.pi * gamma**3 * M_E / Q_E
    track = orbit(meanfree, [0, 0, 0], {"E": [0, drift, 0], "B": [0, 0, 1]}, 3 * period, 1200, pusher=pusher)
    assert track["x"][-1] == pytest.approx(drift * 3 * period, rel=1e-3)
    assert abs(track["y"][-1]) < 1e-3 * np.abs(track["y"]).max()


def test_vay_keeps_a_particle_with_no_force_on_it_straight(meanfree):
    u = np.sqrt(100**2 - 1)
    speed = C * u / 100
    duration = 2000 * 100 * M_E / Q_E * 0.02
    external = {"E": [0, speed, 0], "B": [0, 0, 1]}
    vay, boris = (orbit(meanfree, [u, 0, 0], external, duration, 2000, pusher=name) for name in ["vay", "boris"])
    assert vay["x"][1:] == pytest.approx(speed * vay["time"][1:], rel=1e-5)
    assert vay["u_x"] == pytest.approx(u, rel=1e-3)
    assert np.abs(vay["u_y"]).max() < min(1e-3 * u, 0.1 * np.abs(boris["u_y"]).max())


def test_rounding_does_not_hold_a_slow_particle_back(meanfree):
    """Each step is a fifth of what float32 can add to a place in a cell."""
    track = orbit(meanfree, [1e-4, -1e-4, 0], {}, 1e-9, 4000)
    assert (track["x"][-1], track["y"][-1]) == pytest.approx((1e-13 * C, -1e-13 * C), rel=3e-3)


def test_external_fields_are_taken_at_the_particle_and_the_time(meanfree):
    """A driven oscillator, far smaller than a cell."""
    omega = 1e9
    spring = M_E * omega**2 / Q_E
    external = {"E": [f"{spring} * (x - 1e-4 * cos({2 * omega} * t))", 0, 0]}
    track = orbit(meanfree, [0, 0, 0], external, 10 / omega, 2000, start=1e-4, precision="float64")
    phase = omega * track["time"]
    assert track["x"] == pytest.approx(1e-4 * (4 * np.cos(phase) - np.cos(2 * phase)) / 3, abs=1e-7)


@pytest.mark.parametrize("solver", ["yee", "ckc"])
def test_a_cavity_rings_at_its_frequency_with_an_error_of_second_order(meanfree, solver):
    def error(n):
        case = plasma_case(
            [1, 0.8, 0.6],
            [n, n, n],
            boundary="conductor",
            plasma={"field_solver": solver, "precision": "float64"},
            time={"end": 12 / C},
            initial={"E": [0, 0, "sin(pi * x) * sin(2 * pi * y / 0.8)"]},
            output=[output("points", at=[[0.5, 0.2, 0]], fields=["E_z"], every=1)],
        )
        probe = meanfree.run(case).table("points")
        return frequency_of(probe["time"], probe["E_z"]) / (np.pi * C * np.hypot(1, 2 / 0.8)) - 1

    coarse, fine = error(12), error(24)
    assert abs(fine) < 0.003
    assert np.log2(coarse / fine) == pytest.approx(2, abs=0.15)


def test_ckc_carries_a_pulse_along_the_finest_axis_unchanged(meanfree):
    shape = "exp(-((x - {}) / 3)^2)"
    case = plasma_case(
        [64, 6, 8],
        [64, 3, 2],
        plasma={"field_solver": "ckc", "courant": 1, "precision": "float64"},
        time={"steps": 640},
        initial={"E": [0, shape.format(30), 0]},
        output=[line([0, 0, 0], [63, 0, 0], 64, ["E_y"])],
    )
    rows = meanfree.run(case).table("line")["E_y"].reshape(2, -1)
    assert rows[1] == pytest.approx(rows[0], abs=1e-10)


@pytest.mark.parametrize(("precision", "bound"), [("float32", 1e-5), ("float64", 1e-13)])
@pytest.mark.parametrize("shape", [1, 2, 3])
def test_a_warm_plasma_keeps_its_charge_and_energy(meanfree, shape, precision, bound):
    settings = ["constants.N=10", "time.steps=300", f"plasma.shape={shape}", f"plasma.precision={precision}"]
    totals = meanfree.run(EXAMPLES.parent / "bench/thermal.toml", *settings).table("totals")
    energy = field_energy(totals) + totals["kinetic_energy"]
    assert totals["gauss_error"].max() < bound
    assert energy[-1] == pytest.approx(energy[0], rel=5e-4, abs=0)


@pytest.mark.parametrize("face", ["absorbing", "conductor"])
@pytest.mark.parametrize(("shape", "smoothing"), [(1, 0), (2, 0), (3, 2)])
def test_particles_that_leave_take_their_charge_with_them(meanfree, face, shape, smoothing):
    case = plasma_case(
        [3 * SKIN, 2 * SKIN],
        [30, 20],
        boundary=face,
        plasma={"background": True, "shape": shape, "smoothing": smoothing, "precision": "float64"},
        time={"steps": 150},
        species=[electrons(per_cell=4, u_spread=1)],
        output=[output("totals", every=5)],
    )
    totals = meanfree.run(case).table("totals")
    assert set(totals["particles"] + totals["lost"]) == {2400}
    assert (totals["lost"][0], np.diff(totals["lost"]).min() >= 0, totals["lost"][-1] > 500) == (0, True, True)
    assert totals["gauss_error"].max() < 1e-13


def test_a_spike_of_density_overflows_nothing(meanfree):
    """All particles of a thin plasma meet in one cell."""
    case = plasma_case(
        [2, 2],
        [128, 128],
        lower=[-1, -1],
        plasma={"background": True},
        time={"end": 1e3 / C * 0.004},
        species=[
            electrons(
                density=1,
                per_cell=4,
                u=["-0.25 * x / sqrt(1 - (x^2 + y^2) / 16)", "-0.25 * y / sqrt(1 - (x^2 + y^2) / 16)", 0],
            )
        ],
        output=[output("totals"), output("histogram", species="electrons", of="x", range=[-1e-3, 1e-3], bins=1)],
    )
    results = meanfree.run(case)
    assert results.last("histogram")["weight"][0] == pytest.approx(4, rel=1e-6)
    assert results.summary["particles"] == 4 * 128**2


@pytest.mark.parametrize("scale", [1e-12, 1e12])
def test_the_same_plasma_at_any_scale(meanfree, scale):
    """From 1e48 per cubic metre to 1, in float32."""

    def run(factor):
        case = plasma_case(
            [SKIN * factor] * 3,
            [6] * 3,
            plasma={"background": True},
            time={"steps": 20},
            species=[electrons(density=DENSITY / factor**2, per_cell=3, u_spread=0.1)],
            output=[output("totals")],
        )
        last = meanfree.run(case).last("totals")
        return np.array([last[name][0] for name in ["electric_energy", "magnetic_energy", "kinetic_energy"]]) / factor

    assert run(scale) == pytest.approx(run(1), rel=1e-4, abs=0)


def test_a_beam_makes_the_current_and_the_field_of_its_drift(meanfree):
    u = np.array([0.1, -0.2, 0.3])
    case = plasma_case(
        [SKIN, 2 * SKIN],
        [8, 8],
        plasma={"background": True},
        time={"steps": 1, "step": 1e-3 / OMEGA_P},
        species=[electrons(per_cell=[2, 2], u=u)],
        output=[output("points", at=[[0.3 * SKIN, 0]], fields=["J", "E", "rho", "density_electrons"])],
    )
    row = meanfree.run(case).last("points")[0]
    current = -Q_E * DENSITY * C * u / np.sqrt(1 + u @ u)
    assert [row[f"J_{axis}"] for axis in "xyz"] == pytest.approx(current, rel=1e-3)
    assert [row[f"E_{axis}"] for axis in "xyz"] == pytest.approx(-current * row["time"] / EPS0, rel=1e-3)
    assert (row["density_electrons"], row["rho"]) == (
        pytest.approx(DENSITY),
        pytest.approx(0, abs=1e-5 * Q_E * DENSITY),
    )
