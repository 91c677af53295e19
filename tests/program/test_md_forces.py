"""Energies and forces against brute force, and what the motion keeps or reaches."""

import itertools

import numpy as np
import pytest
from support.md import brute_force, crystal, frames, jittered, lj, lj_energy, md_case, xyz_text
from support.program import output

NAMES = ["Ar", "Kr", "Ne", "Xe", "He", "Cu", "Au"]


def potential(folder, kind, name, epsilon, sigma, cutoff):
    if kind == "lj":
        return lj(cutoff, epsilon=epsilon, sigma=sigma)
    if kind == "formula":
        return {"potential": kind, "energy": f"4 * {epsilon} * (({sigma} / r)^12 - ({sigma} / r)^6)", "cutoff": cutoff}
    r = np.linspace(0.5, cutoff, 4000)
    values = lj_energy(r + 1e-30j, epsilon, sigma)
    np.savetxt(folder / name, np.c_[r, values.real, -values.imag * 1e30], header="r energy force")
    return {"potential": kind, "file": name}


@pytest.mark.parametrize("seed", range(24))
def test_any_box_types_and_potential(meanfree, seed):
    random = np.random.default_rng(seed)
    counts = random.integers(1, [8, 7, 5])
    edges = 1.3 * counts[:, None] * (np.eye(3) + np.tril(random.uniform(-0.4, 0.4, (3, 3)), -1) * (seed % 4 > 0))
    edges = edges @ np.linalg.qr(random.normal(size=(3, 3)))[0] if seed % 4 == 3 else edges
    positions = jittered(random, edges, counts)
    kinds = min([1, 2, 3, 7][seed // 3 % 4], len(positions))
    types = np.arange(len(positions)) % kinds
    numbers = random.uniform([0.5, 0.8, 1.5], [1.5, 1.1, 3], (kinds, kinds, 3))
    numbers = (numbers + numbers.transpose(1, 0, 2)) / 2
    (meanfree.folder / "atoms.xyz").write_text(xyz_text(edges, np.take(NAMES, types), positions))
    pairs = [
        potential(meanfree.folder, ["lj", "formula", "table"][seed % 3], f"{a}{b}.txt", *numbers[a, b].tolist())
        | {"types": [NAMES[a], NAMES[b]]}
        for a, b in itertools.combinations_with_replacement(range(kinds), 2)
    ]
    is_double = seed % 2 == 1
    case = md_case(
        {"file": "atoms.xyz", "mass": 1},
        1,
        md={"precision": "float64" if is_double else "mixed"},
        time={"step": 1e-9, "steps": 1},
        pair=pairs,
        output=[output("totals", every=1), output("snapshot")],
    )
    where = [{}, {"device": "checked"}, {"ranks": 2 + seed % 3}, {"threads": 3}, {}][seed % 5]
    results = meanfree.run(case, **where)

    energy, virial, forces = brute_force(
        edges,
        positions,
        lambda i, j: numbers[types[i], types[j], 2],
        lambda r, i, j: lj_energy(r, *numbers[types[i], types[j], :2].T),
    )
    tolerance = 1e-9 if is_double else 1e-5
    first = results.table("totals")[0]
    assert first["potential_energy"] == pytest.approx(energy, abs=tolerance * (abs(energy) + len(positions)))
    found = first["pressure"] * 3 * abs(np.linalg.det(edges))
    assert found == pytest.approx(virial, abs=tolerance * (abs(virial) + 10 * len(positions)))
    velocities = frames(results)[-1].arrays["velocity"]
    assert velocities / 1e-9 == pytest.approx(forces, abs=10 * tolerance * (1 + np.abs(forces).max()))


def test_the_energy_of_a_crystal(meanfree):
    first = meanfree.run(md_case(crystal(20), 1, output=[output("totals", every=1)])).table("totals")[0]
    assert first["potential_energy"] / 32000 == pytest.approx(-6.77336805, rel=1e-6)
    assert first["pressure"] == pytest.approx(-5.01970726, rel=1e-6)
    assert first["temperature"] == pytest.approx(1.44, rel=1e-12)


@pytest.mark.parametrize(("temperature", "density", "step"), [(1.44, 0.8442, 0.005), (60, 0.1, 0.001)])
def test_no_pair_is_missed(meanfree, temperature, density, step):
    """With no shift, a missed pair would change the energy by 0.016 or more."""
    case = md_case(
        crystal(5, density, temperature),
        0,
        md={"precision": "float64"},
        time={"step": step, "steps": 200},
        output=[output("totals", every=7), output("snapshot", every=7)],
    )
    results = meanfree.run(case, threads=2)
    for row, frame in zip(results.table("totals"), frames(results), strict=True):
        energy = brute_force(frame.cell.array, frame.positions, lambda i, j: 2.5, lambda r, i, j: lj_energy(r))[0]
        assert row["potential_energy"] == pytest.approx(energy, abs=1e-8)


@pytest.mark.parametrize("atoms", [crystal(10), crystal([60, 40], 0.7, 1, "hex")], ids=["3D", "2D"])
def test_the_energy_does_not_drift(meanfree, atoms):
    case = md_case(atoms, 6000, pair=[lj(shift=True)], output=[output("totals", every=20)])
    totals = meanfree.run(case).table("totals")[25:]
    assert abs(np.polyfit(totals["time"], totals["total_energy"] / totals["particles"], 1)[0]) < 1e-5


@pytest.mark.parametrize("kind", ["langevin", "nose-hoover"])
def test_a_liquid_has_the_energy_that_nist_gives(meanfree, kind):
    case = md_case(
        crystal(5, 0.86, 2.5),
        36000,
        pair=[lj(3)],
        thermostat={"kind": kind, "temperature": 0.85, "damping": 0.5},
        output=[output("totals", every=20)],
    )
    totals = meanfree.run(case).table("totals")[300:]
    tail = 8 / 3 * np.pi * 0.86 * (3.0**-9 / 3 - 3.0**-3)
    print(kind, totals["potential_energy"].mean() / 500 + tail)
    assert totals["potential_energy"].mean() / 500 + tail == pytest.approx(-6.0305, rel=0.003)
    assert totals["temperature"].mean() == pytest.approx(0.85, rel=0.01)
    assert totals["temperature"].std() == pytest.approx(0.85 * np.sqrt(2 / 1500), rel=0.1)


def test_an_ideal_gas_diffuses_as_einstein_says(meanfree):
    case = md_case(
        crystal(10, 0.5, 2) | {"mass": 4},
        2000,
        pair=[lj(1, epsilon=0)],
        thermostat={"kind": "langevin", "temperature": 2, "damping": 0.5},
        output=[output("msd", every=400), output("rdf", range=[0.5, 3], bins=5)],
    )
    results = meanfree.run(case)
    msd = results.table("msd")[1:]
    expected = 6 * (2 * 0.5 / 4) * (msd["time"] - 0.5 * (1 - np.exp(-msd["time"] / 0.5)))
    assert msd["msd"] == pytest.approx(expected, rel=0.05)
    assert results.last("rdf")["g"] == pytest.approx(1, abs=0.05)


def test_faces_reflect_and_tracks_follow(meanfree):
    case = md_case(
        crystal(2, 0.1, 3),
        1500,
        pair=[lj(1, epsilon=0)],
        boundary={"all": "reflect"},
        output=[output("track", ids=[5], every=50)],
    )
    track = meanfree.run(case).table("track")
    side = (32 / 0.1) ** (1 / 3)
    for axis in "xyz":
        free = track[axis][0] + track[f"velocity_{axis}"][0] * track["time"]
        assert track[axis] == pytest.approx(side - np.abs(free % (2 * side) - side), abs=1e-9)


@pytest.mark.parametrize("where", [{}, {"device": "checked"}, {"ranks": 3}], ids=["cpu", "checked", "ranks"])
def test_the_radial_distribution_counts_the_shells_of_a_crystal(meanfree, where):
    case = md_case(crystal(3, 4 / 1.5**3, 0), 1, output=[output("rdf", range=2.2, bins=22)])
    rdf = meanfree.run(case, **where).last("rdf")
    counts = rdf["g"] * 107 / 4.5**3 * 4 / 3 * np.pi * ((rdf["r"] + 0.05) ** 3 - (rdf["r"] - 0.05) ** 3)
    assert np.add.reduceat(counts, [0, 12, 17, 20]) == pytest.approx([12, 6, 24, 12])
