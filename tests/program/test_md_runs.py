"""Files of atoms as people have them, bad cases, and runs that are repeated or resumed."""

import ase.build
import ase.io
import numpy as np
import pytest
from support.md import crystal, frames, lj, lj_energy, md_case, xyz_text
from support.program import output

DATA = """Two kinds of atoms

3 atoms
2 atom types
0 8 xlo xhi
-1 7 ylo yhi
0 9 zlo zhi
1.5 0 -1 xy xz yz

Masses

1 2.0
2 3.0

Atoms # atomic

7 1 1.0 1.0 1.0
3 2 2.2 1.0 1.0
9 2 5.0 5.0 5.0

Velocities

3 1 0 0
9 0 2 0
7 0 0 0
"""


def case_of(meanfree, text, **tables):
    (meanfree.folder / "atoms é.data").write_bytes(text if isinstance(text, bytes) else text.encode())
    return md_case({"file": "atoms é.data"}, 1, **({"output": [output("totals", every=1)]} | tables))


@pytest.mark.parametrize(
    "text",
    [
        DATA,
        "\ufeff" + DATA.replace("\n", "\r\n"),
        DATA.replace(" 1.0", "\t1.0e0").rstrip(),
        DATA.replace(" # atomic", "").replace(" 1.0\n", " 1.0 0 0 0\n").replace(" 5.0\n", " 5.0 0 0 0\n"),
        DATA.replace("atomic", "charge")
        .replace("7 1 1", "7 1 0 1")
        .replace("3 2 2", "3 2 0 2")
        .replace("9 2", "9 2 0"),
        DATA.replace("7 1 1.0", "7 1 9.0"),
    ],
    ids=["clean", "windows", "tabs", "images", "no charges", "outside"],
)
def test_lammps_data(meanfree, text):
    first = meanfree.run(case_of(meanfree, text)).table("totals")[0]
    assert first["potential_energy"] == pytest.approx(lj_energy(1.2), rel=1e-5)
    assert first["kinetic_energy"] == pytest.approx(7.5)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (DATA.replace("3 atoms", "3 atoms\n1 bonds"), "bonds, which would be ignored"),
        (DATA.replace("atomic", "charge").replace("7 1 1", "7 1 -0.8 1"), "has the charge -0.8"),
        (DATA.replace("3 atoms", "4000000000 atoms"), "too short"),
        (DATA[: DATA.index("9 2 5")], "cut off"),
        (DATA.replace("9 2 5.0", "9 2 nan"), "atom 9"),
        (DATA.replace("9 2 5", "9 4 5"), "atom 9"),
        ("2\n\nAr 0 0 0\nAr 1 1 1\n", "has no box"),
        (xyz_text(5 * np.eye(3), ["Ar"] * 3, np.eye(3))[:-15], "cut off"),
        ("ITEM: TIMESTEP\n0\n", "dump"),
    ],
)
def test_bad_files_are_refused(meanfree, text, words):
    message = meanfree.refuse(case_of(meanfree, text))
    assert words in message
    assert "atoms é.data" in message


def test_a_pair_of_types_needs_a_potential(meanfree):
    case = case_of(meanfree, DATA, pair=[lj(types=[1, 1]), lj(types=[2, 2])])
    assert "the types 1 and 2 have no potential" in meanfree.refuse(case)


def test_a_table_with_the_wrong_sign_or_a_damaged_row_is_refused(meanfree):
    r = np.linspace(0.8, 2.5, 100)
    np.savetxt(meanfree.folder / "table.txt", np.c_[r, r**-4, -4 * r**-5])
    case = md_case(crystal(2), 1, pair=[{"potential": "table", "file": "table.txt"}])
    assert "not minus the slope" in meanfree.refuse(case)
    (meanfree.folder / "table.txt").write_text("r,energy,force\nn/a,4,3\n1,1,2\n3,0,0\n")
    assert "table.txt:2" in meanfree.refuse(case)


@pytest.mark.parametrize("x", ["1.0", "1.05"])
@pytest.mark.parametrize("pair", [lj(), {"potential": "formula", "energy": "r^-12", "cutoff": 2}])
def test_overlapping_atoms_are_named(meanfree, x, pair):
    process, _ = meanfree.attempt(case_of(meanfree, DATA.replace("3 2 2.2", f"3 2 {x}"), pair=[pair]))
    assert process.returncode != 0
    assert "atoms 3 and 7 overlap" in process.stderr


@pytest.mark.parametrize("ranks", [None, 3])
def test_a_step_that_is_too_long_names_an_atom(meanfree, ranks):
    process, _ = meanfree.attempt(md_case(crystal(4), 500), "time.step=0.04", ranks=ranks)
    assert process.returncode != 0
    assert process.stderr.count("the step is too long") == 1
    assert "from atom" in process.stderr


def test_ase_writes_the_atoms_and_reads_the_trajectory(meanfree):
    salt = ase.build.bulk("NaCl", "rocksalt", a=5.6) * (2, 3, 2)
    ase.io.write(meanfree.folder / "salt.xyz", salt)
    case = md_case(
        {"file": "salt.xyz", "temperature": 300},
        10,
        md={"units": "metal"},
        pair=[lj(6, epsilon=0.05, sigma=2.6)],
        output=[output("snapshot", every=10), output("totals", every=10)],
    )
    results = meanfree.run(case)
    first, last = frames(results)
    assert first.get_chemical_symbols() == salt.get_chemical_symbols()
    assert first.cell.array == pytest.approx(salt.cell.array)
    assert first.get_all_distances(mic=True) == pytest.approx(salt.get_all_distances(mic=True))
    assert last.get_kinetic_energy() == pytest.approx(results.last("totals")["kinetic_energy"][0], rel=1e-4)


@pytest.mark.parametrize("lattice", ["fcc", "hex"])
def test_a_snapshot_starts_another_run_in_the_same_units(meanfree, lattice):
    results = meanfree.run(md_case(crystal(4, lattice=lattice), 20, output=[output("snapshot"), output("totals")]))
    case = md_case({"file": str(results.files("snapshot")[-1])}, 0)
    assert meanfree.run(case).last("totals")["total_energy"] == pytest.approx(results.last("totals")["total_energy"])
    assert "was written in lj units" in meanfree.refuse(case, "md.units=metal")


def test_nose_hoover_needs_some_motion(meanfree):
    case = md_case(crystal(3, temperature=0), 9, thermostat={"kind": "nose-hoover", "temperature": 1, "damping": 1})
    assert "give atoms.temperature" in meanfree.refuse(case)


@pytest.mark.parametrize(
    ("kind", "where"),
    [("langevin", {"threads": 2}), ("nose-hoover", {"threads": 3}), ("langevin", {"ranks": 3}), (None, {"ranks": 2})],
)
def test_a_run_is_the_same_when_resumed_or_without_outputs(meanfree, kind, where):
    case = md_case(crystal([9, 5, 6]), 150, checkpoint={}, output=[output("totals", every=7), output("msd", every=50)])
    case |= {"thermostat": {"kind": kind, "temperature": 2, "damping": 0.3}} if kind else {}
    expected = meanfree.run(case, **where)
    found = meanfree.run(case, resume=meanfree.run(case, "time.steps=61", **where).folder, **where)
    assert found.tables() == expected.tables()
    assert found.summary["state_hash"] == expected.summary["state_hash"]
    assert meanfree.run(case | {"output": []}, **where).summary["state_hash"] == expected.summary["state_hash"]


@pytest.mark.parametrize("where", [{"ranks": 2}, {"ranks": 3}, {"ranks": 4}, {"device": "checked"}], ids=str)
def test_other_ranks_and_devices_go_on_with_the_same_motion(meanfree, where):
    case = md_case(
        crystal([5, 3, 4], temperature=3),
        50,
        checkpoint={},
        boundary={"all": "periodic", "y": "reflect"},
        thermostat={"kind": "langevin", "temperature": 2, "damping": 0.3},
        output=[output("snapshot")],
    )
    expected = frames(meanfree.run(case))[-1]
    found = frames(meanfree.run(case, resume=meanfree.run(case, "time.steps=9").folder, **where))[-1]
    assert list(found.arrays["id"]) == list(range(240))
    assert found.arrays["velocity"] == pytest.approx(expected.arrays["velocity"], abs=2e-3)
