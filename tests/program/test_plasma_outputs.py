"""The plasma solver's outputs, and what outside readers make of them."""

import h5py
import numpy as np
import pytest
from openpmd_validator.check_h5 import check_file
from openpmd_viewer import OpenPMDTimeSeries
from support.plasma import DENSITY, M_E, Q_E, SKIN, C, electrons, line, plasma_case
from support.program import output


def shown_case(dimensions, outputs, steps=0):
    """Fields that are linear in the place, and particles whose momentum tells theirs."""
    z = " + 3 * z" if dimensions == 3 else ""
    return plasma_case(
        [4, 3, 2][:dimensions],
        [8, 12, 5][:dimensions],
        lower=[1, -2, 3][:dimensions],
        boundary={"all": "absorbing"},
        plasma={"background": True},
        time={"steps": steps},
        initial={"E": ["x - 2 * y" + z, "y", 7], "B": ["1e-9 * y", 0, "1e-9 * (x + y)"]},
        species=[
            electrons(density="1e9 * x", per_cell=[2] * dimensions, u=["0.1 * x", "0.01 * y", 0.5]),
            electrons(name="ions, cold", particle="proton", density=1e9, per_cell=3),
            electrons(name="probes", at=[[2.2, 0.3, 4][:dimensions], [5, 1, 5][:dimensions]], u=[1, 0, 0]),
        ],
        output=outputs,
    )


@pytest.mark.parametrize(("dimensions", "ranks"), [(2, None), (3, 3)])
def test_snapshots_are_valid_and_the_viewer_reads_their_values(meanfree, dimensions, ranks):
    fields = ["E", "B_z", "J", "rho", "density_electrons", "density_ions, cold"]
    outputs = [output("snapshot", fields=fields, species=["electrons", "ions, cold", "probes"])]
    outputs += [output("snapshot", name="bare 2", species="probes"), output("snapshot", name="grid", fields=["B"])]
    results = meanfree.run(shown_case(dimensions, outputs, steps=2), ranks=ranks)
    for path in results.folder.glob("*/*.h5"):
        assert check_file(str(path))[0] == 0
    series = OpenPMDTimeSeries(str(results.folder / "snapshot"), backend="h5py")
    assert (list(series.iterations), series.t[1]) == ([0, 2], results.summary["time"])

    field, axes = series.get_field("E", "x", iteration=0)
    places = np.meshgrid(*(getattr(axes, name) for name in axes.axes.values()), indexing="ij")
    at = dict(zip(axes.axes.values(), places, strict=True))
    assert field == pytest.approx(at["x"] - 2 * at["y"] + 3 * at.get("z", 0), abs=1e-5)
    density, axes = series.get_field("density_electrons", iteration=0)
    inner = density[(2,) * (dimensions - 1)]
    assert inner[2:-1] == pytest.approx(1e9 * axes.x[2:-1], rel=1e-5)

    names = ["x", "y", "ux", "uy", "uz", "w", "id", "charge", "mass"]
    x, y, ux, uy, uz, weight, ids, charge, mass = series.get_particle(names, species="electrons", iteration=0)
    assert (ux, uy, uz) == (pytest.approx(0.1 * x, abs=1e-6), pytest.approx(0.01 * y, abs=1e-6), pytest.approx(0.5))
    assert weight.sum() == pytest.approx(3e9 * 12 * (dimensions - 1), rel=1e-6)
    assert sorted(ids) == list(range(len(ids)))
    assert (set(charge), set(mass)) == ({-Q_E}, {M_E})


def test_a_snapshot_in_a_window_has_laboratory_places_even_with_no_particles(meanfree):
    case = plasma_case(
        [4 * SKIN, SKIN],
        [40, 4],
        boundary={"x": "absorbing", "y": "periodic"},
        plasma={"background": True},
        time={"steps": 130, "step": 0.05 * SKIN / C},
        window={"axis": "x", "speed": C},
        species=[electrons(density=f"{DENSITY} * (x > {8 * SKIN})", per_cell=[1, 1])],
        output=[output("snapshot", fields=["density_electrons"], species="electrons")],
    )
    results = meanfree.run(case)
    assert [check_file(str(path))[0] for path in results.files("snapshot")] == [0, 0]
    with h5py.File(results.files("snapshot")[1]) as file:
        density = file["data/130/meshes/density_electrons"]
        assert density.attrs["gridGlobalOffset"] / SKIN == pytest.approx([0, 6.5])
        assert density[0, 13:18] / DENSITY == pytest.approx([0, 0, 0.5, 1, 1], abs=1e-6)
        x = np.unique(file["data/130/particles/electrons/position/x"][:].round(12)) / SKIN
        assert x == pytest.approx(np.arange(8.05, 10.5, 0.1), abs=1e-5)


@pytest.mark.parametrize("dimensions", [2, 3])
def test_points_lines_and_images(meanfree, dimensions):
    start, end = [1.3, -1.8, 3.3][:dimensions], [4.7, 0.8, 4.7][:dimensions]
    plane = {"plane": {"y": 0.1}} if dimensions == 3 else {}
    outputs = [line(start, end, 7, ["E", "B_z", "density_ions, cold"]), output("image", field="E", **plane)]
    results = meanfree.run(shown_case(dimensions, outputs))
    header, *rows = (results.folder / "line.csv").read_text().splitlines()
    assert header.endswith(',E_x,E_y,E_z,B_z,"density_ions, cold"')
    table = np.loadtxt(rows, delimiter=",")[:, 2:]
    x, y, z = table[:, 0], table[:, 1], table[:, 2] * (dimensions - 2)
    expected = np.transpose([x - 2 * y + 3 * z, y, 7 + 0 * x, x + y])
    assert table[:, dimensions:-1] * [1, 1, 1, 1e9] == pytest.approx(expected, abs=1e-5)
    assert results.files("image")[0].read_bytes().startswith(b"\x89PNG")


def test_histograms_and_totals_count_physical_particles(meanfree):
    rest = M_E * C**2
    outputs = [
        output("histogram", species=["electrons", "ions, cold"], of=["x", "u_z"], range=[[1, 5], [-0.1, 0.9]], bins=2),
        output("histogram", name="spectrum", species="electrons", of=["energy"], range=[[0, rest]], bins=[4000]),
        output("histogram", name="gamma", species="probes", of="gamma", range=[1, 2], bins=5),
        output("totals"),
    ]
    results = meanfree.run(shown_case(2, outputs))
    table, spectrum, totals = results.table("histogram"), results.table("spectrum"), results.table("totals")[0]
    assert (list(table["x"]), list(table["u_z"])) == ([2, 2, 4, 4], [0.15, 0.65, 0.15, 0.65])
    assert table["weight"] == pytest.approx([6e9, 12e9, 6e9, 24e9], rel=1e-6)
    assert (spectrum["energy"] * spectrum["weight"]).sum() == pytest.approx(totals["kinetic_energy"], rel=1e-3)
    assert list(results.table("gamma")["weight"]) == [0, 0, 2, 0, 0]
    assert (totals["particles"], results.summary["particles"]) == (96 * 7 + 2, 96 * 7 + 2)
    assert [len(results.files(name)) for name in ["histogram", "spectrum"]] == [1, 1]


def test_tracks_follow_ids_until_they_leave(meanfree):
    outputs = [
        output("track", ids=[1, 0], every=2),
        output("track", name="both", species=["probes", "electrons"], ids=[0]),
    ]
    results = meanfree.run(shown_case(2, outputs, steps=4))
    track = results.table("track")
    assert track.dtype.names == ("step", "time", "id", "x", "y", "u_x", "u_y", "u_z")
    assert [(row["step"], row["id"]) for row in track] == [(0, 0), (0, 1), (2, 0), (4, 0)]
    assert track["x"][2:] == pytest.approx(2.2 + C / np.sqrt(2) * track["time"][2:], rel=1e-4)
    both = results.table("both")[:2]
    assert (list(both["species"]), list(both["x"])) == ([0, 1], pytest.approx([2.2, 1.125]))


def test_momenta_have_their_mean_and_spread_and_follow_the_seed(meanfree):
    species = [electrons(per_cell=100, u=[1, 0, 0], u_spread=[0.1, 0.2, 0])]
    case = plasma_case([SKIN] * 2, [16, 16], plasma={"background": True}, time={"steps": 0}, species=species)
    case["output"] = [output("track", species="electrons")]
    track, other = meanfree.run(case).table("track"), meanfree.run(case, "seed=1").table("track")
    columns = [track["x"] / SKIN * 16 % 1, track["y"] / SKIN * 16 % 1, track["u_x"], track["u_y"]]
    assert np.mean(columns, axis=1) == pytest.approx([0.5, 0.5, 1, 0], abs=0.006)
    assert np.std(columns, axis=1) == pytest.approx([12**-0.5, 12**-0.5, 0.1, 0.2], rel=0.02)
    assert np.abs(np.corrcoef([*columns, other["u_x"]]) - np.eye(5)).max() < 0.03
