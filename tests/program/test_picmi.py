"""PICMI scripts, against closed forms."""

import numpy as np
import pytest
from openpmd_viewer import OpenPMDTimeSeries
from support.plasma import EPS0, M_E, Q_E, C
from support.program import EXAMPLES

import meanfree as mf
from meanfree import picmi

SIDE = 20e-6


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def simulation(dimensions=2, faces="periodic", grid=None, solver=None, **keys):
    sides = {f"{side}_boundary_conditions": [faces] * dimensions for side in ("lower", "upper")}
    box = {
        "lower_bound": [-SIDE] * dimensions,
        "upper_bound": [SIDE] * dimensions,
        "number_of_cells": [32] * dimensions,
    }
    cells = (picmi.Cartesian2DGrid if dimensions == 2 else picmi.Cartesian3DGrid)(**box | sides | (grid or {}))
    return picmi.Simulation(solver=picmi.ElectromagneticSolver(grid=cells, **solver or {}), verbose=0, **keys)


def add(sim, distribution, layout=None, self_field=None, **keys):
    species = picmi.Species(**{"particle_type": "electron", "name": "e"} | keys, initial_distribution=distribution)
    sim.add_species(species, layout or picmi.PseudoRandomLayout(n_macroparticles_per_cell=2), self_field)


def test_the_langmuir_example_on_two_ranks_and_again(meanfree):
    for ranks in (None, 2):
        process = meanfree.script((EXAMPLES / "python" / "picmi_langmuir.py").read_text(), ranks=ranks)
        assert process.returncode == 0, process.stderr
    assert mf.open("diags").summary["state_hash"] == mf.open("diags.old.1").summary["state_hash"]
    series = OpenPMDTimeSeries("diags/diag1", backend="h5py")
    field, where = series.get_field("E", "x", iteration=20)
    omega = np.sqrt(2e24 * Q_E**2 / (EPS0 * M_E))
    exact = 0.01 * C * M_E * omega / Q_E * np.sin(2 * np.pi * where.x / 40e-6) * np.sin(omega * series.t[1])
    np.testing.assert_allclose(field[3, 5], exact, atol=0.03 * abs(exact).max())


def test_the_wakefield_example_keeps_the_axes_of_picmi(meanfree):
    text = (EXAMPLES / "python" / "picmi_wakefield.py").read_text()
    assert meanfree.script(text.replace("max_steps=2000", "max_steps=1000")).returncode == 0
    series = OpenPMDTimeSeries("diags/diag1", backend="h5py")
    (e_y, where), (b_x, _) = (series.get_field(*name, iteration=1000) for name in ("Ey", "Bx"))
    assert where.axes == {0: "z", 1: "x"}
    assert abs(e_y).max() == pytest.approx(2 * np.pi * M_E * C**2 / (Q_E * 0.8e-6), rel=0.05)
    assert np.linalg.norm(e_y + C * b_x) < 0.05 * np.linalg.norm(e_y)
    z, u_z, weight = series.get_particle(["z", "uz", "w"], iteration=1000)
    assert (z.mean(), u_z.mean(), weight.sum()) == pytest.approx((C * series.t[1] - 25e-6, 500, 1e10), rel=0.1)


@pytest.mark.parametrize("dimensions", [2, 3])
def test_applied_fields_turn_a_particle_the_right_way(dimensions):
    sim = simulation(dimensions, max_steps=40)
    add(sim, picmi.ParticleListDistribution(x=1e-6, y=0, z=2e-6, ux=0.01 * C, uy=0, uz=0, weight=1))
    sim.add_applied_field(picmi.ConstantAppliedField(By=30))
    sim.add_applied_field(picmi.AnalyticAppliedField(By_expression="b * heaviside(z + 1, 0)**2", b=20))
    sim.add_applied_field(picmi.ConstantAppliedField(Ey=1e7))
    sim.add_applied_field(picmi.ConstantAppliedField(Ex=1e12, lower_bound=[None, None, 15e-6]))
    sim.add_diagnostic(picmi.ParticleDiagnostic(period=40, name="d"))
    for _ in range(2):
        sim.step(20)
    last = mf.open("diags").snapshots("d")[-1]
    angle = Q_E * 50 / M_E * last.time
    expected = [0.01 * np.cos(angle), -Q_E * 1e7 * last.time / (M_E * C), -0.01 * np.sin(angle)]
    assert last.particles["e"]["u"][0] == pytest.approx(expected, rel=2e-3)


def test_distributions_have_their_moments():
    sim = simulation(3, max_steps=0)
    warm = picmi.UniformDistribution(
        density=1e20, upper_bound=[None, 0, None], rms_velocity=[1e5, 2e5, 0], directed_velocity=[0, 0, 3e6]
    )
    pair = picmi.MultiSpecies(
        particle_types=["electron", "He"], names=["a", "b"], proportions=[1, 0.5], initial_distribution=warm
    )
    sim.add_species(pair, picmi.GriddedLayout(n_macroparticles_per_cell=[1, 2, 1]))
    bunch = picmi.GaussianBunchDistribution(
        n_physical_particles=1e6, rms_bunch_size=[2e-6, 3e-6, 4e-6], centroid_velocity=[0, 0, 100 * C]
    )
    add(sim, bunch, picmi.PseudoRandomLayout(n_macroparticles=20000, seed=4), self_field=True, method="Boris")
    a, b, e = (sim.extension.particles(name) for name in "abe")
    assert (a["weight"].sum(), b["weight"].sum(), e["weight"].sum()) == pytest.approx((3.2e6, 1.6e6, 1e6), rel=1e-4)
    np.testing.assert_allclose(a["u"].std(axis=0) * C, [1e5, 2e5, 0], atol=3e3)
    np.testing.assert_allclose(b["u"].mean(axis=0) * C, [0, 0, 3e6], atol=5e3)
    np.testing.assert_allclose(e["position"].std(axis=0), [2e-6, 3e-6, 4e-6], rtol=0.03)
    assert sim.extension.field("rho").sum() * (SIDE / 16) ** 3 == pytest.approx(-1e6 * Q_E, rel=1e-3)


@pytest.mark.parametrize("fills", [None, True])
def test_a_window_brings_plasma_only_with_fill_in(meanfree, fills):
    sim = simulation(faces="open", grid={"moving_window_velocity": [0, C]}, max_time=SIDE / C)
    add(sim, picmi.UniformDistribution(density=1e20, fill_in=fills))
    sim.write_input_file("case.toml")
    sim.run()
    assert sim.extension.totals()["particles"] == (2048 if fills else 1024)
    assert meanfree.run(meanfree.folder / "case.toml").summary["state_hash"] == sim.extension.state_hash


def started(sim, *parts):
    for call, *arguments in parts:
        add(sim, *arguments) if call == "species" else getattr(sim, call)(*arguments)
    sim.step(1)


LASER = {"wavelength": 4e-6, "waist": 8e-6, "duration": 1e-14, "a0": 1, "focal_position": [0] * 3}
LASER |= {"centroid_position": [0] * 3, "propagation_direction": [0, 0, 1], "polarization_direction": [1, 0, 0]}


@pytest.mark.parametrize(
    ("name", "attempt"),
    [
        ("gamma_boost", lambda: simulation(gamma_boost=10)),
        ("warpx_collisions", lambda: simulation(warpx_collisions=[1])),
        ("warpx_current_deposition_algo", lambda: simulation(warpx_current_deposition_algo="direct")),
        ("method", lambda: simulation(solver={"method": "PSATD"})),
        ("divE_cleaning", lambda: simulation(solver={"divE_cleaning": True})),
        ("compensation", lambda: picmi.BinomialSmoother(compensation=[True, True])),
        ("n_pass", lambda: started(simulation(solver={"source_smoother": picmi.BinomialSmoother(n_pass=[1, 2])}))),
        ("phi2", lambda: picmi.GaussianLaser(phi2=1e-28, **LASER)),
        ("injection_method", lambda: started(simulation(), ("add_laser", picmi.GaussianLaser(**LASER), None))),
        ("neumann", lambda: started(simulation(faces="neumann"))),
        (
            "reflect",
            lambda: started(simulation(2, "dirichlet", {"lower_boundary_conditions_particles": ["reflect"] * 2})),
        ),
        ("NGP", lambda: started(simulation(particle_shape="NGP"), ("species", picmi.UniformDistribution(density=1)))),
        ("n0", lambda: started(simulation(), ("species", picmi.AnalyticDistribution(density_expression="n0")))),
        ("step_min", lambda: picmi.ParticleDiagnostic(period=1, step_min=5)),
        ("plotfile", lambda: picmi.ParticleDiagnostic(period=1, warpx_format="plotfile")),
        ("CylindricalGrid", lambda: picmi.CylindricalGrid),
        ("densty", lambda: picmi.UniformDistribution(density=1, densty=2)),
    ],
)
def test_what_is_not_supported_is_named(name, attempt):
    with pytest.raises((NotImplementedError, AttributeError, ValueError), match=name):
        attempt()


def test_tuning_for_warpx_gets_a_warning():
    with pytest.warns(UserWarning, match="warpx_max_grid_size has no effect"):
        simulation(grid={"warpx_max_grid_size": 32})
