"""Embedded-atom potentials, against LAMMPS with Debian's files, and against the formulas that a file was made from."""

import shutil
import subprocess
from pathlib import Path

import ase.build
import ase.io
import ase.neighborlist
import numpy as np
import pytest
from support.md import crystal, frames, md_case
from support.program import output

POTENTIALS = Path("/usr/share/lammps/potentials")
CUTOFF = 4.5


def metal_case(atoms, steps, file, *, md=None, **keys):
    pair = [{"potential": "eam", "file": str(file)} | keys]
    return md_case(atoms, steps, md={"units": "metal"} | (md or {}), pair=pair, output=[output("totals", every=10)])


def shaken(folder, elements):
    atoms = ase.build.bulk("Cu", a=3.7) * (4, 3, 5)
    atoms.symbols = np.resize(elements, len(atoms))
    atoms.rattle(0.12, seed=1)
    ase.io.write(folder / "atoms.data", atoms, format="lammps-data", specorder=elements)
    return ase.io.read(folder / "atoms.data", format="lammps-data")


def energy_and_forces(meanfree, file, elements, precision="mixed", **where):
    case = metal_case({"file": "atoms.data", "mass": 1}, 1, file, md={"precision": precision}, elements=elements)
    case |= {"time": {"step": 1e-9, "steps": 1}, "output": [output("totals"), output("snapshot")]}
    results = meanfree.run(case, **where)
    return results.table("totals")[0], frames(results)[-1].arrays["velocity"] * 1.0364269e-4 / 1e-9


@pytest.mark.skipif(not (shutil.which("lmp") and POTENTIALS.exists()), reason="needs Debian's lammps and lammps-data")
@pytest.mark.parametrize("precision", ["mixed", "float64"])
@pytest.mark.parametrize(
    ("name", "elements"),
    [
        ("Cu_mishin1.eam.alloy", ["Cu"]),
        ("CuNi.eam.alloy", ["Cu", "Ni"]),
        ("AlCu.eam.alloy", ["Cu"]),
        ("CuZr_mm.eam.fs", ["Zr", "Cu"]),
        ("NiAlH_jea.eam.fs", ["Al", "H", "Ni"]),
    ],
)
def test_energies_and_forces_are_those_of_lammps(meanfree, name, elements, precision):
    shaken(meanfree.folder, elements)
    script = f"""units metal
        box tilt large
        read_data atoms.data
        pair_style eam/{name.split(".")[-1]}
        pair_coeff * * {POTENTIALS / name} {" ".join(elements)}
        run 0
        print "$(pe:%.15g) $(press:%.15g)" file totals.txt
        write_dump all custom forces.txt fx fy fz modify sort id format float %.15g
        """
    subprocess.run(["lmp", "-screen", "none"], input=script, text=True, cwd=meanfree.folder, check=True)
    energy, pressure = np.loadtxt(meanfree.folder / "totals.txt")
    expected = np.loadtxt(meanfree.folder / "forces.txt", skiprows=9)
    totals, forces = energy_and_forces(meanfree, POTENTIALS / name, elements, precision)
    tolerance = 1e-5 if precision == "mixed" else 1e-9
    print(totals["potential_energy"] / energy - 1, np.abs(forces - expected).max() / np.abs(expected).max())
    assert totals["potential_energy"] == pytest.approx(energy, rel=tolerance)
    assert totals["pressure"] == pytest.approx(pressure, abs=tolerance * 1e6)
    assert forces == pytest.approx(expected, abs=tolerance * np.abs(expected).max())


def made_up(folder):
    """Two elements, whose densities depend on both. Returns the functions."""

    def embedding(a, rho):
        return (1 + a) * rho * (0.02 * rho - 0.5)

    def density(a, source, r):
        return (1 + 0.3 * a + 0.1 * source) * (CUTOFF - r) ** 3 / 20

    def pair(a, b, r):
        return (1 + 0.2 * (a + b)) * (CUTOFF - r) ** 4 * (2.9 - r) / 30

    rho, r = np.linspace(0, 30, 999), np.linspace(0, CUTOFF, 2001)
    lines = ["", "", "", "2 Cu Ni", f"999 {rho[1]} 2001 {r[1]} {CUTOFF}"]
    for a in range(2):
        lines += [f"{29 - a} {63 - 4 * a} 3.6 fcc", *embedding(a, rho), *density(0, a, r), *density(1, a, r)]
    lines += [value for a, b in [(0, 0), (1, 0), (1, 1)] for value in r * pair(a, b, r)]
    (folder / "made.eam").write_text("\n".join(map(str, lines)))
    return embedding, density, pair


@pytest.mark.parametrize("where", [{}, {"device": "checked"}, {"ranks": 3}], ids=str)
def test_a_file_gives_its_formulas(meanfree, where):
    embedding, density, pair = made_up(meanfree.folder)
    atoms = shaken(meanfree.folder, ["Cu", "Ni"])
    i, j, apart = ase.neighborlist.neighbor_list("ijD", atoms, CUTOFF)
    kinds = atoms.arrays["type"] - 1

    def energy(moved, step):
        r = np.sqrt(((apart + np.outer((j == moved) * 1 - (i == moved), step)) ** 2).sum(axis=1))
        rho = np.zeros(len(atoms), complex)
        np.add.at(rho, i, density(kinds[i], kinds[j], r))
        return embedding(kinds, rho).sum() + pair(kinds[i], kinds[j], r).sum() / 2

    expected = [[-energy(n, step).imag * 1e20 for step in 1e-20j * np.eye(3)] for n in range(len(atoms))]
    totals, forces = energy_and_forces(meanfree, "made.eam", ["Cu", "Ni"], **where)
    assert totals["potential_energy"] == pytest.approx(energy(0, np.zeros(3)).real, rel=1e-6)
    assert forces == pytest.approx(np.array(expected), abs=1e-5 * np.abs(expected).max())


@pytest.mark.parametrize("where", [{"threads": 2}, {"ranks": 2}], ids=str)
def test_a_metal_keeps_its_energy_and_resumes(meanfree, where):
    made_up(meanfree.folder)
    case = metal_case(crystal(5, 0.08, 3000), 200, "made.eam", elements="Ni") | {"checkpoint": {}}
    expected = meanfree.run(case, "time.step=0.002", **where)
    totals = expected.table("totals")
    assert np.ptp(totals["total_energy"]) < 0.005 * np.ptp(totals["kinetic_energy"])
    folder = meanfree.run(case, "time.step=0.002", "time.steps=77", **where).folder
    assert meanfree.run(case, "time.step=0.002", resume=folder, **where).tables() == expected.tables()


@pytest.mark.parametrize(
    ("override", "words"),
    [
        ("pair.0.elements=['Fe']", "no element 'Fe'"),
        ("pair.0.elements=['Cu', 'Ni']", "give one for each"),
        ("pair.0={potential='eam', file='made.eam'}", "give the 'elements'"),
        ("md.units=lj", "metal or real"),
        ("pair.0.file=cut.eam", "cut off"),
        ("pair.0.file=case.toml", "give a setfl file"),
    ],
)
def test_bad_cases_are_refused(meanfree, override, words):
    made_up(meanfree.folder)
    (meanfree.folder / "cut.eam").write_text((meanfree.folder / "made.eam").read_text()[:-2000])
    assert words in meanfree.refuse(metal_case(crystal(3, 0.08, 300), 1, "made.eam", elements="Cu"), override)
