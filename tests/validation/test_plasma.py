"""The plasma solver at full size, against theory and WarpX."""

from pathlib import Path

import numpy as np
import pytest
from support.plasma import OMEGA_P, SKIN, electrons, field_energy, line, plasma_case
from support.program import EXAMPLES, ROOT


def test_wakefield(meanfree):
    x, expected = np.loadtxt(Path(__file__).with_name("wakefield.csv"), delimiter=",").T
    axis = meanfree.run(EXAMPLES / "wakefield.toml").last("axis")
    error = np.linalg.norm(np.interp(x, axis["x"], axis["E_x"]) - expected) / np.linalg.norm(expected)
    print(f"\nwakefield: E_x on the axis is off by {error:.2%}")
    assert error < 0.05


def test_landau_damping(meanfree):
    """At k times the Debye length of 0.5, with two million particles."""
    spread = 0.02
    k = 0.5 / (spread * SKIN)
    case = plasma_case(
        [2 * np.pi / k, 2 * np.pi / k / 4],
        [32, 2],
        plasma={"background": True},
        time={"end": 14 / OMEGA_P},
        species=[electrons(per_cell=[4096, 8], u=[f"{0.08 * spread} * sin({k} * x)", 0, 0], u_spread=[spread, 0, 0])],
        output=[line([0, 0], [2 * np.pi / k * 31 / 32, 0], 32, ["E_x"], interval=0.05 / OMEGA_P)],
    )
    rows = meanfree.run(case).table("line").reshape(-1, 32)
    phase, mode = rows["time"][:, 0] * OMEGA_P, (rows["E_x"] * np.sin(k * rows["x"])).mean(axis=1)
    phase, mode = phase[phase > 2], mode[phase > 2]

    def misfit(omega):
        wave = np.exp(-1j * omega * phase)
        return np.linalg.lstsq(np.transpose([wave.real, wave.imag]), mode, rcond=None)[1][0]

    omega = min((re + 1j * im for re in np.arange(1.3, 1.5, 1e-3) for im in np.arange(-0.25, -0.05, 1e-3)), key=misfit)
    print(f"\nLandau damping: omega = {omega:.3f}")
    assert (omega.real, omega.imag) == (pytest.approx(1.4157, rel=0.02), pytest.approx(-0.1534, rel=0.1))


@pytest.mark.parametrize(("precision", "bound"), [("float32", 1e-4), ("float64", 1e-11)])
@pytest.mark.parametrize("shape", [1, 2, 3])
def test_thermal_plasma_for_1000_steps(meanfree, shape, precision, bound):
    settings = ["time.steps=1000", "output.0.every=100", f"plasma.shape={shape}", f"plasma.precision={precision}"]
    totals = meanfree.run(ROOT / "bench/thermal.toml", *settings).table("totals")
    energy = field_energy(totals) + totals["kinetic_energy"]
    change = np.abs(energy / energy[0] - 1).max()
    print(f"\nshape {shape}, {precision}: gauss_error {totals['gauss_error'].max():.1e}, energy off by {change:.1e}")
    assert (totals["gauss_error"].max() < bound, change < 0.005) == (True, True)
