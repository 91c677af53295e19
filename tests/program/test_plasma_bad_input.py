"""What the plasma solver refuses, and what `check` tells."""

import re

import pytest
from support.plasma import electrons, plasma_case
from support.program import EXAMPLES, output

WAKE = EXAMPLES / "wakefield.toml"


@pytest.mark.parametrize(
    ("overrides", "words"),
    [
        (["time.step=2e-16"], ["time.step", "unstable", "light"]),
        (["plasma.courant=1.01"], ["plasma.courant", "unstable"]),
        (["time.step=1e-16", "species.0.density=1e30"], ["time.step", "unstable", "wp dt"]),
        (["species.0.u_spread=-0.1"], ["species.0.u_spread", "from 0"]),
        (["species.0.u=[1e20, 0, 0]"], ["species.0.u", "γv/c"]),
        (["window.speed=0", "laser.0.peak_time=45"], ["laser.0.peak_time", "nothing"]),
        (["plasma.shape=4"], ["plasma.shape", "3"]),
        (["plasma.background=false"], ["species.0", "do not cancel", "plasma.background"]),
        (["species.0.density=1e24 * x / um"], ["species.0.density", "from 0 on"]),
        (["species.0.density=sqrt(x)"], ["species.0.density", "finite"]),
        (["species.0.u=[0, 0, '1 / (x > 20 * um)']"], ["species.0.u", "finite"]),
        (["species.0.mass=1"], ["species.0.mass", "'particle' is given too"]),
        (["species.0.at=[[0, 0]]"], ["species.0.density", "test particles"]),
        (["species.0.per_cell=[1, 1, 1]"], ["species.0.per_cell", "2"]),
        (["species.0.per_cell=1e6"], ["memory"]),
        (["initial.E=['log(x)', 0, 0]"], ["initial.E", "finite"]),
        (["boundary.x=periodic"], ["window.axis", "periodic"]),
        (["boundary.y_min=conductor"], ["y_max is periodic"]),
        (["window.speed=2 * c"], ["window.speed", "limit"]),
        (["window.axis=z"], ["window.axis"]),
        (["laser.0.a0=0"], ["laser.0.a0", "nothing"]),
        (["laser.0.position=[-90e-6, 0]"], ["laser.0.position", "nothing"]),
        (["laser.0.focus=[0, 1e-3]"], ["laser.0.focus", "nothing"]),
        (["laser.0.peak_time=-1e-13"], ["laser.0.peak_time", "nothing"]),
        (["window.speed=0", "laser.0.position=[0, 0]"], ["laser.0.direction", "nothing"]),
        (["laser.0.position=[-40e-6, 0]"], ["laser.0.position", "short", "window.start"]),
        (["laser.0.position=[12e-6, 0]"], ["laser.0.position", "short"]),
        (["laser.0.polarization=[1, 0, 1]"], ["laser.0.polarization", "right angles"]),
        (["laser.0.wavelength=0.8e-7"], ["laser.0.wavelength", "cells"]),
        (["body=[{ shape = 'sphere' }]"], ["body", "no bodies"]),
        (["output=[{ name = 'a', kind = 'image', field = 'density_ions' }]"], ["density_electrons"]),
        (
            ["output=[{ name = 'a', kind = 'histogram', species = 'electrons', of = 'z', range = [0, 1], bins = 2 }]"],
            ["'z'"],
        ),
    ],
)
def test_bad_cases_are_refused_with_the_key_and_the_mend(meanfree, overrides, words):
    message = meanfree.refuse(WAKE, *overrides)
    assert all(word in message for word in words), message


def test_a_species_with_no_particles_is_refused(meanfree):
    case = plasma_case([1, 1], [4, 4], time={"steps": 1}, species=[electrons(density="x > 2", per_cell=1)])
    assert "would be no 'electrons'" in meanfree.refuse(case, "plasma.background=true")


def test_check_gives_the_scales_and_the_counts(meanfree):
    facts = dict(
        re.split(r"\s\s+|(?<=plasma frequency) ", row, maxsplit=1) for row in meanfree.check(WAKE).splitlines()
    )
    assert facts["laser"].startswith("20 cells per wavelength")
    assert "59.41 by 4.753 cells" in facts["skin depth"]
    assert "wp dt = 0.01599" in facts["plasma frequency"]
    assert (facts["particles"], "MiB at its largest" in facts["memory"]) == ("0 at the start, and up to 163840", True)
    assert "or 1 cells" in meanfree.check(EXAMPLES.parent / "bench/thermal.toml", "constants.N=8")


def test_a_chosen_step_follows_a_plasma_that_is_too_dense_for_that_of_light(meanfree):
    case = plasma_case(
        [1e-3, 1e-3], [4, 4], time={"steps": 200}, plasma={"background": True}, output=[output("totals")]
    )
    case["species"] = [electrons(per_cell=[2, 2], u=[1e-3, 0, 0])]
    assert "wp dt = 0.2\n" in meanfree.check(case)
    totals = meanfree.run(case).table("totals")
    energy = totals["kinetic_energy"] + totals["electric_energy"]
    assert energy[-1] == pytest.approx(energy[0], rel=0.02, abs=0)


def test_a_field_that_is_not_finite_where_a_particle_goes_fails_the_run(meanfree):
    species = [electrons(at=[[0.4, 0.5]], u=[1, 0, 0])]
    # No sample before the run lies on this line.
    external = {"E": ["sqrt(0.5 - x + 1e4 * abs(y - 0.5))", 0, 0]}
    case = plasma_case([1, 1], [8, 8], time={"steps": 9}, species=species, external=external)
    process, _ = meanfree.attempt(case)
    assert (process.returncode, "'electrons'" in process.stderr, "[external]" in process.stderr) == (1, True, True)


def test_a_foil_thinner_than_a_cell_counts_for_the_time_step(meanfree):
    species = [electrons(density="1e27 * (abs(x - 8e-6) < 0.4e-6)", per_cell=[10, 1])]
    case = plasma_case([16e-6] * 2, [16, 16], time={"steps": 1}, plasma={"background": True}, species=species)
    assert "wp dt = 0.2\n" in meanfree.check(case)
