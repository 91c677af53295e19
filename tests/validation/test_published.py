"""The examples on their default settings, against published results. Each prints its figures."""

from pathlib import Path

import numpy as np
import pytest
from support import meshes
from support.program import EXAMPLES


def compare(name, value, reference, tolerance):
    print(f"{name}: {value:.6g}, {value / reference - 1:+.2%} from {reference:.6g}")
    assert value == pytest.approx(reference, rel=tolerance)


def spread(name, values):
    share = np.ptp(values) / values[-1]
    print(f"{name} varies by {share:.4%}")
    return share


@pytest.mark.parametrize("reynolds", [100, 1000])
@pytest.mark.parametrize("precision", ["float32", "float16"])
def test_cavity(meanfree, reynolds, precision):
    ghia = np.genfromtxt(Path(__file__).with_name("ghia1982.csv"), delimiter=",", skip_header=1, names=True)
    results = meanfree.run(EXAMPLES / "cavity.toml", f"constants.Re={reynolds}", f"fluid.precision={precision}")
    vertical, horizontal = results.last("vertical"), results.last("horizontal")
    u_error = np.interp(ghia["y"], vertical["y"], vertical["velocity_x"]) - ghia[f"u_{reynolds}"]
    v_error = np.interp(ghia["x"], horizontal["x"], horizontal["velocity_y"]) - ghia[f"v_{reynolds}"]
    largest = np.abs([u_error, v_error]).max()
    print(f"cavity at Re {reynolds} in {precision}: within {largest:.4f}")
    assert largest < 0.02


# Schäfer and Turek (1996), Notes Numer. Fluid Mech. 52, 547, with the converged values of FeatFlow.
# A coefficient is 2 F / (rho U^2 D), where U is the mean inflow.


def test_steady_cylinder(meanfree):
    results = meanfree.run(EXAMPLES / "cylinder.toml")
    force = results.table("force")
    compare("drag", 500 * force["force_x"][-1], 5.57954, 0.005)
    compare("lift", 500 * force["force_y"][-1], 0.010619, 0.04)
    compare("pressure difference", -np.diff(results.last("taps")["pressure"])[0], 0.117520, 0.02)
    assert spread("drag from t = 17", force["force_x"][force["time"] >= 17]) < 0.001


def test_shedding_cylinder(meanfree):
    force = meanfree.run(EXAMPLES / "cylinder.toml", "constants.Um=1.5").table("force")
    force = force[force["time"] > 15]
    lift = force["force_y"]
    rising = force["time"][1:][(lift[:-1] < 0) & (lift[1:] >= 0)]
    compare("Strouhal number", 0.1 / np.diff(rising).mean(), 0.3, 0.005 / 0.3)
    compare("largest drag", 20 * force["force_x"].max(), 3.22739, 0.03)
    compare("largest lift", 20 * lift.max(), 0.98657, 0.06)


def test_sphere(meanfree, tmp_path):
    def drag(*overrides):
        force = meanfree.run(EXAMPLES / "sphere.toml", *overrides).table("force")
        assert spread("drag over the last fifth", force["force_x"][force["time"] >= 20]) < 0.03
        return force["force_x"][-1] / (0.5 * 1000 * 0.01**2 * np.pi * 0.005**2)

    file = meshes.write_stl(tmp_path / "ball.stl", meshes.sphere(20))
    of_mesh = drag(f'body.0={{ name = "ball", shape = "stl", file = "{file}", scale = "D / 2" }}')
    compare("drag of the mesh", of_mesh, 1.087, 0.1)
    compare("against the exact shape", of_mesh, drag(), 0.02)


def test_taylor_green(meanfree):
    # The spectral solution on 512^3 points of the High-Order CFD Workshop, case C3.5.
    totals = meanfree.run(EXAMPLES / "taylor_green.toml").table("totals")
    dissipation = -np.gradient(totals["kinetic_energy"], totals["time"]) / (2 * np.pi) ** 3
    compare("peak dissipation", dissipation.max(), 0.0128575, 0.1)
