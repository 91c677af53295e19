"""Bunches that start with their own field, and outputs that select particles."""

import h5py
import numpy as np
import pytest
from support.plasma import DENSITY, EPS0, OMEGA_P, Q_E, SKIN, UM, C, electrons, line, plasma_case, random_case
from support.program import output


def bunch(peak, sizes, u, **keys):
    squares = " + ".join(f"({axis} / {size})^2" for axis, size in zip("xyz", sizes, strict=False) if size < np.inf)
    density = f"{peak} * exp(-({squares}) / 2) * ({squares} < 25)"
    return electrons(name="bunch", density=density, per_cell=[1] * len(sizes), u=u, self_field=True) | keys


@pytest.mark.parametrize(("axis", "way", "method"), [(0, 1, {}), (2, -1, {"shape": 3, "field_solver": "ckc"})])
def test_a_fast_bunch_brings_its_field_and_leaves_no_charge(meanfree, axis, way, method):
    def turned(vector):
        return np.roll(vector, axis)

    size = turned([60, 24, 24]) * UM
    across = line(turned([0, 0.5, 0]) * UM, turned([0, 11, 0]) * UM, 22, ["E", "B"])
    case = plasma_case(
        size,
        turned([90, 64, 64]),
        lower=-size / 2,
        boundary="absorbing",
        plasma={"pusher": "vay"} | method,
        time={"end": 100 * UM / C},
        window={"axis": "xyz"[axis], "speed": way * C},
        species=[bunch(1e22, turned([5, 2, 2]) * UM, turned([way * 1000, 0, 0]))],
        output=[across, output("totals", every=100)],
    )
    results = meanfree.run(case)
    rows = results.table("line")
    first, second = "xyz"[(axis + 1) % 3], "xyz"[(axis + 2) % 3]
    r = rows[first]
    exact = -Q_E * 1e22 * (2 * UM) ** 2 / (EPS0 * r) * (1 - np.exp(-((r / (2 * UM)) ** 2) / 2))
    for found in (rows[f"E_{first}"], way * C * rows[f"B_{second}"]):
        print(np.round(found / exact, 3))
        np.testing.assert_allclose(found[:22], exact[:22], rtol=0.03)
        np.testing.assert_allclose(found[22:33], exact[22:33], rtol=0.05)
    totals = results.table("totals")
    assert totals["gauss_error"].max() < 2e-5
    assert totals["lost"][-1] == 0


def test_a_slow_bunch_has_the_field_of_a_line_charge(meanfree):
    size = np.array([40, 30]) * UM
    beta = 0.6
    case = plasma_case(
        size,
        [160, 120],
        lower=-size / 2,
        boundary="absorbing",
        time={"steps": 0},
        species=[bunch(1e20, [0.6 * UM, 0.6 * UM], [0, 0.75, 0])],
        output=[line([-8 * UM, 3 * UM], [8 * UM, 6 * UM], 20, ["E", "B"])],
    )
    rows = meanfree.run(case).table("line")
    charge = -Q_E * 1e20 * 2 * np.pi * (0.6 * UM) ** 2
    factor = charge * 1.25 / (2 * np.pi * EPS0 * (rows["x"] ** 2 + (1.25 * rows["y"]) ** 2))
    scale = abs(factor * np.hypot(rows["x"], rows["y"]))
    assert np.all(np.hypot(rows["E_x"] - factor * rows["x"], rows["E_y"] - factor * rows["y"]) < 0.02 * scale)
    assert np.all(abs(C * rows["B_z"] + beta * factor * rows["x"]) < 0.02 * scale)


@pytest.mark.parametrize("seed", range(12))
def test_any_bunch_obeys_gauss_on_any_ranks(meanfree, seed):
    case = random_case(seed, steps=0)
    case.pop("initial", None)
    case["plasma"]["precision"] = "float64"
    size = case["domain"]["size"]
    u = np.roll([[0, 0.7, -40, 1e4][seed % 4], 0, 0], seed % 3)
    density = f"{DENSITY} * exp(-3 * (x / {size[0]})^2) * (1 + y / {size[1]})"
    case["species"] = [electrons(density=density, per_cell=2, u=u, self_field=True)]
    case["output"] = [output("totals")]
    expected = meanfree.run(case)
    # In a box that is periodic all round, an even charge of the other sign is implied.
    if set(case["boundary"].values()) != {"periodic"}:
        assert expected.table("totals")["gauss_error"][0] < 1e-10
    assert meanfree.run(case, ranks=3).summary["state_hash"] == expected.summary["state_hash"]


@pytest.mark.parametrize("width", [np.inf, 0.8])
def test_a_weak_bunch_drives_the_linear_wake(meanfree, width):
    length = 1.0
    plasma = electrons(density=f"{DENSITY} * (x > {5 * SKIN})", per_cell=[2, 2])
    size = np.array([25, 1 if width == np.inf else 14]) * SKIN
    case = plasma_case(
        size,
        [375, 2 if width == np.inf else 112],
        lower=[-19 * SKIN, -size[1] / 2],
        boundary={"x": "absorbing", "y": "periodic"},
        plasma={"background": True},
        time={"end": 40 / OMEGA_P},
        window={"axis": "x", "speed": C},
        species=[plasma, bunch(0.01 * DENSITY, np.array([length, width]) * SKIN, [1e4, 0, 0])],
        output=[line([-17 * SKIN, 0], [5 * SKIN, 0], 200, ["E_x"])],
    )
    rows = meanfree.run(case).last("line")
    ahead = np.linspace(-6, 6, 2401)
    behind = ahead - (rows["x"] - C * rows["time"])[:, None] / SKIN
    along = np.trapezoid(np.exp(-((ahead / length) ** 2) / 2) * np.cos(behind) * (behind > 0), ahead)
    y = np.linspace(0, 30, 6001)
    across = np.trapezoid(np.exp(-y - (y / width) ** 2 / 2), y)
    exact = Q_E * 0.01 * DENSITY * SKIN / EPS0 * along * across
    print(np.linalg.norm(rows["E_x"] - exact) / np.linalg.norm(exact))
    assert np.linalg.norm(rows["E_x"] - exact) < 0.05 * np.linalg.norm(exact)


def test_mistakes_with_a_bunch_are_named(meanfree):
    case = plasma_case([8 * UM] * 2, [8, 8], time={"steps": 0}, species=[bunch(1e20, [UM, UM], [9, 9, 0])])
    assert "nearly along an axis" in meanfree.refuse(case)
    assert "self_field = true" in meanfree.refuse(case, "species.0.self_field=false")


def test_where_selects_for_histograms_and_snapshots(meanfree):
    condition = {"species": "electrons", "where": f"gamma > 1.2 && x < {2 * SKIN} && u_y > -limit && mod(id, 2) == 0"}
    bins = {"of": "u_x", "range": [-4, 4], "bins": 16}
    case = plasma_case(
        [3 * SKIN, 2 * SKIN],
        [24, 16],
        constants={"limit": 0.3},
        plasma={"background": True},
        time={"steps": 9},
        species=[electrons(per_cell=9, u_spread=0.5)],
        output=[
            output("histogram", **bins, **condition),
            output("snapshot", **condition),
            output("snapshot", name="all", species="electrons"),
        ],
    )
    results = meanfree.run(case, ranks=2)

    def read(name, *records):
        with h5py.File(results.files(name)[-1]) as file:
            return [file[f"data/9/particles/electrons/{record}"][:] for record in records]

    ids, x, weights, *u = read("all", "id", "position/x", "weighting", "momentum/x", "momentum/y", "momentum/z")
    meets = (1 + np.square(u).sum(axis=0) > 1.2**2) & (x < 2 * SKIN) & (u[1] > -0.3) & (ids % 2 == 0)
    assert 100 < meets.sum() < len(ids) / 4
    assert sorted(read("snapshot", "id")[0]) == sorted(ids[meets])
    expected = np.histogram(u[0][meets], 16, (-4, 4), weights=weights[meets])[0]
    np.testing.assert_allclose(results.last("histogram")["weight"], expected, rtol=1e-6)
    assert "u_x, u_y" in meanfree.refuse(case, "output.0.where='ux > 0'")
    assert "'species'" in meanfree.refuse(case, "output.1={name='a', kind='snapshot', fields=['E'], where='x > 0'}")
