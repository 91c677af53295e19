"""What a run writes."""

import numpy as np
import pytest
from support.program import fluid_case, output
from support.snapshots import Snapshot
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOImage import vtkPNGReader


def known_fields(cells, *outputs, **tables):
    """Step 0 of quadratic fields, with a ball in the lower corner."""
    d = len(cells)
    lower = [-1, 2, 0.5][:d]
    case = fluid_case(
        [0.1 * n for n in cells],
        cells,
        lower=lower,
        time={"steps": 0},
        boundary={"all": "wall"},
        initial={"velocity": ["y^2", "3 * x", "x * y"][:d], "pressure": "5 + x^2 - y" + (" + 2 * z" if d == 3 else "")},
        body=[{"shape": "sphere", "center": lower, "radius": 0.37}],
        output=list(outputs),
    )
    return case | tables


@pytest.mark.parametrize("cells", [[13, 9], [13, 9, 7], [70, 60, 45], [13, 9, 1], [13, 1, 7], [1, 9, 7], [1, 9]])
@pytest.mark.parametrize("precision", ["float32", "float64"])
def test_vtk_reads_the_right_values_in_the_right_places(meanfree, cells, precision):
    case = known_fields(cells, output("snapshot", fields=["velocity", "pressure", "vorticity", "material"]))
    [file] = meanfree.run(case, f"fluid.precision={precision}").files("snapshot")
    snapshot = Snapshot(file)
    positions = snapshot.positions()
    x, y, z = positions.T
    is_3d = len(cells) == 3
    assert len(x) == np.prod(cells)
    assert positions.min(axis=0) == pytest.approx([-0.95, 2.05, 0.55 * is_3d])

    solid = np.linalg.norm(positions - [-1, 2, 0.5 * is_3d], axis=1) < 0.37
    assert (snapshot["material"] == solid).all()
    assert snapshot["pressure"].dtype == precision
    tolerance = 1e-4 if precision == "float32" else 1e-9
    assert np.abs(snapshot["velocity"] - np.c_[y**2, 3 * x, x * y * is_3d] * ~solid[:, None]).max() < tolerance
    assert np.abs(snapshot["pressure"] - (5 + x**2 - y + 2 * z) * ~solid).max() < 100 * tolerance
    if min(cells) > 1:
        curl = np.c_[x, -y, 3 - 2 * y] if is_3d else 3 - 2 * y
        assert np.abs(snapshot["vorticity"] - curl)[~solid].max() < 10 * tolerance


def test_snapshot_knows_its_time(meanfree):
    results = meanfree.run(known_fields([13, 9], output("snapshot", fields=["pressure"])), "time.steps=3")
    assert [Snapshot(file).time() for file in results.files("snapshot")] == [0, results.summary["time"]]


def test_points_in_the_fluid_on_walls_and_in_solids(meanfree):
    on_ball = [-1 + 0.37 * 0.6, 2 + 0.37 * 0.8]
    at = [[0.012, 2.53], [0.3, 2.9], [-1, 2.77], on_ball, [-0.9, 2.1], [-1 + 0.35 * 0.6, 2 + 0.35 * 0.8]]
    results = meanfree.run(
        known_fields([13, 9], output("points", at=at, fields=["velocity", "pressure", "vorticity", "material"]))
    )
    rows = results.table("points")
    assert rows.dtype.names == (
        "step",
        "time",
        "x",
        "y",
        "velocity_x",
        "velocity_y",
        "pressure",
        "vorticity_z",
        "material",
    )
    wet = rows[:4]
    assert wet["velocity_x"] == pytest.approx(wet["y"] ** 2, abs=0.003)
    assert wet["pressure"] == pytest.approx(5 + wet["x"] ** 2 - wet["y"], abs=0.003)
    assert wet["vorticity_z"] == pytest.approx(3 - 2 * wet["y"], abs=0.003)
    assert np.isnan(rows["pressure"][4:]).all()
    assert list(rows["material"]) == [0, 0, 0, 0, 1, 1]


def test_line_includes_both_ends(meanfree):
    line = output("line", samples=5, fields=["velocity_y"], to=[0.3, 2.9, 1.2], **{"from": [-0.5, 2.5, 0.8]})
    rows = meanfree.run(known_fields([13, 9, 7], line)).table("line")
    assert rows["x"] == pytest.approx(np.linspace(-0.5, 0.3, 5))
    assert rows["velocity_y"] == pytest.approx(3 * rows["x"], abs=1e-3)


def test_totals_count_solids_as_at_rest(meanfree):
    case = fluid_case(
        [2, 1],
        [20, 10],
        density=3,
        time={"steps": 0},
        initial={"velocity": [3, -4]},
        boundary={"all": "periodic"},
        body=[{"shape": "box", "lower": [0, 0], "size": [0.5, 1]}],
        output=[output("totals")],
    )
    [row] = meanfree.run(case).table("totals")
    assert row.dtype.names[2:] == ("mass", "kinetic_energy", "max_speed", "mean_velocity_x", "mean_velocity_y")
    assert list(row)[2:] == pytest.approx([4.5, 4.5 * 12.5, 5, 2.25, -3], rel=1e-6)


@pytest.mark.parametrize(
    ("schedule", "steps"),
    [
        ({}, [0, 10]),
        ({"every": 4}, [0, 4, 8, 10]),
        ({"interval": 0.25}, [0, 3, 5, 8, 10]),
        ({"interval": 0.3}, [0, 3, 6, 9, 10]),
        ({"interval": 1e-9}, range(11)),
    ],
)
def test_schedules(meanfree, schedule, steps):
    case = fluid_case(
        [8, 8], [8, 8], time={"end": 1, "step": 0.1}, boundary={"all": "wall"}, output=[output("totals", **schedule)]
    )
    rows = meanfree.run(case).table("totals")
    assert list(rows["step"]) == list(steps)
    assert rows["time"] == pytest.approx(0.1 * rows["step"])


def read_png(path):
    reader = vtkPNGReader()
    reader.SetFileName(str(path))
    reader.Update()
    width, height, _ = reader.GetOutput().GetDimensions()
    return vtk_to_numpy(reader.GetOutput().GetPointData().GetScalars()).reshape(height, width, -1).astype(int)


def test_image_shows_the_plane_upright_with_solids_in_grey(meanfree):
    case = fluid_case(
        [2, 1, 1],
        [40, 20, 20],
        time={"steps": 0},
        initial={"velocity": ["z - 0.5", 0, 0]},
        boundary={"all": "wall"},
        body=[{"shape": "box", "lower": [0, 0, 0.4], "size": [0.4, 0.5, 0.2]}],
        output=[output("image", field="velocity_x", plane={"y": 0.25})],
    )
    [file] = meanfree.run(case).files("image")
    pixels = read_png(file)
    redness = pixels[..., 0] - pixels[..., 2]
    rows, columns = np.indices(redness.shape)
    assert rows[redness > 50].mean() > rows[redness < -50].mean()
    grey = (pixels[..., :3] == 128).all(axis=2)
    assert grey.sum() == pytest.approx(0.04 * 1200 * 600, rel=0.01)
    assert np.median(columns[grey]) < pixels.shape[1] / 4
