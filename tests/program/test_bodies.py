"""Shapes and meshes, as bodies in a flow."""

import re

import numpy as np
import pytest
from support import meshes
from support.program import ROOT, fluid_case, inlet, output

REAL_FILES = ROOT.parent / "shared" / "inputs" / "stl"


def solid_volume(meanfree, body, lower, edge, n=96):
    case = fluid_case(
        [edge] * 3,
        [n] * 3,
        lower=lower,
        time={"steps": 0},
        boundary={"all": "wall"},
        body=[body],
        output=[output("totals")],
    )
    return edge**3 - meanfree.run(case).table("totals")["mass"][0]


@pytest.mark.parametrize(
    ("body", "volume"),
    [
        ({"shape": "sphere", "center": [0.1, 0, 0], "radius": 0.8}, 4 / 3 * np.pi * 0.8**3),
        ({"shape": "sphere", "center": [0.1, 0, 0], "radius": 0.8, "invert": True}, 8 - 4 / 3 * np.pi * 0.8**3),
        ({"shape": "box", "lower": [-0.5, 0, 0.25], "size": [1, 0.75, 5]}, 0.75**2),
        ({"shape": "cylinder", "center": [0, 0, 0], "radius": 0.5, "axis": "y"}, np.pi / 2),
        (
            {"shape": "cylinder", "center": [0, 0, 0], "radius": 0.4, "axis": [1, 2, -3], "length": 1.2},
            np.pi * 0.16 * 1.2,
        ),
        ({"shape": "formula", "inside": "(hypot(x, y) - 0.6)^2 + z^2 - 0.09"}, 2 * np.pi**2 * 0.6 * 0.09),
    ],
)
def test_shapes_have_their_volumes(meanfree, body, volume):
    assert solid_volume(meanfree, body, [-1] * 3, 2) == pytest.approx(volume, rel=0.01)


@pytest.mark.parametrize("place", [{"translate": [-5, -3, 3]}, {"center": [1, 1, 1]}])
def test_mesh_is_scaled_then_rotated_about_x_y_z_then_placed(meanfree, tmp_path, place):
    file = meshes.write_stl(tmp_path / "ball.stl", 0.5 * meshes.sphere(12) + [1, 2, 3])
    body = {"shape": "stl", "file": file, "scale": 2, "rotate": [90, 90, 90]} | place
    case = fluid_case([4] * 3, [16] * 3, lower=[-1] * 3, time={"steps": 0}, boundary={"all": "wall"}, body=[body])
    case["output"] = [output("points", at=[[1, 1, 1], [1.9, 1, 1], [2.1, 1, 1]], fields=["material"])]
    assert list(meanfree.run(case).table("points")["material"]) == [1, 1, 0]


def damage(kind):
    ball, random = meshes.sphere(), np.random.default_rng(1)
    if kind == "holes":
        return ball[(random.random(len(ball)) > 0.02) & (ball[:, :, 0].min(axis=1) < 0.96)]
    if kind == "flipped":
        return np.where(random.random(len(ball))[:, None, None] < 0.5, ball, ball[:, ::-1])
    if kind == "cracked":
        return ball + 1e-4 * random.standard_normal(ball.shape)
    return np.concatenate([ball, ball]) if kind == "doubled" else ball[:, ::-1]


@pytest.mark.parametrize("kind", ["holes", "flipped", "cracked", "doubled", "inside out"])
def test_damaged_meshes_keep_their_inside(meanfree, tmp_path, kind):
    body = {"shape": "stl", "file": meshes.write_stl(tmp_path / "ball.stl", damage(kind))}
    assert solid_volume(meanfree, body, [-1.1] * 3, 2.2, 48) == pytest.approx(4 / 3 * np.pi, rel=0.01)


@pytest.mark.parametrize(
    "mesh",
    [
        meshes.tube(0.5, -0.9, 0.9),
        meshes.tube(0.1, -0.9, 0.9),
        meshes.sphere(24)[meshes.sphere(24)[:, :, 2].max(axis=1) < 0.01],
    ],
)
def test_ducts_and_bowls_stay_hollow(meanfree, tmp_path, mesh):
    body = {"shape": "stl", "file": meshes.write_stl(tmp_path / "hollow.stl", mesh)}
    assert solid_volume(meanfree, body, [-1.1] * 3, 2.2, 32) == pytest.approx(0, abs=1e-9)


def test_flat_mesh_cannot_be_a_container(meanfree, tmp_path):
    body = {"shape": "stl", "file": meshes.write_stl(tmp_path / "flat.stl", meshes.square(1)), "invert": True}
    case = fluid_case([1] * 3, [8] * 3, time={"steps": 0}, boundary={"all": "wall"}, body=[body])
    assert "no inside (4 open edges)" in meanfree.refuse(case)


def sheet(kind, normal, folder):
    normal = np.array(normal) / np.linalg.norm(normal)
    if kind == "disc":
        return {"shape": "cylinder", "center": [0, 0, 0], "radius": 9, "axis": normal, "length": 1e-4}
    if kind == "formula":
        return {"shape": "formula", "inside": "abs({} * x + {} * y + {} * z) - 1e-4".format(*normal)}
    angles = [0, -np.degrees(np.arcsin(normal[2])), np.degrees(np.arctan2(normal[1], normal[0]))]
    return {"shape": "stl", "file": meshes.write_stl(folder / "sheet.stl", meshes.square(9)), "rotate": angles}


@pytest.mark.parametrize("kind", ["disc", "formula", "stl"])
@pytest.mark.parametrize("normal", [[1, 0, 0], [1, 1, 0], [1, 1, 1], [1, 0.37, -0.59]])
@pytest.mark.parametrize("cells", [12, 13])
def test_thin_sheet_seals_at_any_rotation(meanfree, tmp_path, kind, normal, cells):
    # One side is stirred, and not a bit of the other may move. With 13 cells, centres lie on the sheet.
    case = fluid_case(
        [3, 1, 1],
        [3 * cells, cells, cells],
        lower=[-1.5, -0.5, -0.5],
        viscosity=0.05,
        fluid={"lattice": "D3Q27"},
        time={"steps": 200},
        boundary={"all": "wall", "z": "slip", "x_min": {"kind": "wall", "velocity": [0, 1, 0]}},
        body=[sheet(kind, normal, tmp_path)],
        output=[output("points", at=[[-0.1, 0, 0], [0.02, 0, 0], [1.2, 0.1, 0.2]], fields=["pressure"])],
    )
    pressure = meanfree.run(case).last("points")["pressure"]
    assert pressure[0] != 0
    assert list(pressure[1:]) == [0, 0]


@pytest.mark.parametrize("side", ["slip", "periodic", "wall"])
@pytest.mark.parametrize("position", [0, 0.03])
def test_sheet_that_just_spans_the_domain_seals(meanfree, tmp_path, side, position):
    case = fluid_case(
        [2, 1, 1],
        [16, 8, 8],
        lower=[-1, -0.5, -0.5],
        time={"steps": 100},
        initial={"pressure": f"x < {position} ? 1 + y : 0"},
        boundary={"all": side, "x": "wall"},
        body=[
            {
                "shape": "stl",
                "file": meshes.write_stl(tmp_path / "a.stl", meshes.square(0.5)),
                "translate": [position, 0, 0],
            }
        ],
        output=[output("points", at=[[0.5, 0, 0]], fields=["pressure"])],
    )
    assert meanfree.run(case).last("points")["pressure"] == pytest.approx(0, abs=1e-5)


def test_open_tube_is_a_container_up_to_its_ends(meanfree, tmp_path):
    case = fluid_case(
        [3, 1.2, 1.2],
        [60, 24, 24],
        lower=[0, -0.6, -0.6],
        time={"end": 0.6},
        boundary={"all": "wall", "x_min": inlet("1 - 4 * (y^2 + z^2)", 0, 0), "x_max": "outlet"},
        body=[
            {"shape": "stl", "file": meshes.write_stl(tmp_path / "tube.stl", meshes.tube(0.5, 0, 3)), "invert": True}
        ],
        output=[output("points", at=[[1, 0, 0], [2, 0, 0]], fields=["pressure", "velocity"])],
    )
    rows = meanfree.run(case).last("points")
    assert rows["velocity_x"] == pytest.approx([1, 1], rel=0.02)
    assert rows["pressure"] == pytest.approx([32, 16], rel=0.02)


def test_mesh_and_shape_feel_the_same_force(meanfree, tmp_path):
    def force(body):
        case = fluid_case(
            [8, 5, 5],
            [40, 25, 25],
            lower=[-3, -2.5, -2.5],
            viscosity=0.1,
            time={"end": 10},
            boundary={"all": "slip", "x_min": inlet(1, 0, 0), "x_max": "outlet"},
            body=[body | {"name": "ball"}],
            output=[output("force", body="ball")],
        )
        return meanfree.run(case).table("force")[-1]

    exact = force({"shape": "sphere", "center": [0, 0, 0], "radius": 1.03})
    faceted = force({"shape": "stl", "file": meshes.write_stl(tmp_path / "ball.stl", meshes.sphere()), "scale": 1.03})
    assert faceted["force_x"] == pytest.approx(exact["force_x"], rel=0.005)
    assert abs(faceted["force_y"]) < 1e-4 * faceted["force_x"]


def test_2d_case_takes_the_section_of_a_mesh(meanfree, tmp_path):
    body = {"shape": "stl", "file": meshes.write_stl(tmp_path / "ball.stl", meshes.sphere()), "translate": [0, 0, 0.6]}
    case = fluid_case([2, 2], [100, 100], lower=[-1, -1], time={"steps": 1}, boundary={"all": "wall"}, body=[body])
    assert float(re.search(r"solid in (\S+) m", meanfree.check(case))[1]) == pytest.approx(np.pi * 0.64, rel=0.01)


@pytest.mark.skipif(not REAL_FILES.is_dir(), reason="the collection of real STL files is not beside the checkout")
@pytest.mark.parametrize(
    ("name", "volume"),
    [
        ("unit_sphere.STL", 4.15274),
        ("plate_holes.STL", 767362),
        ("angle_block.STL", 1.14552),
        ("multibody.stl", None),
        ("sphereWithHole.stl", None),
    ],
)
def test_real_files_work_as_bodies(meanfree, name, volume):
    from vtkmodules.vtkIOGeometry import vtkSTLReader

    reader = vtkSTLReader()
    reader.SetFileName(str(REAL_FILES / name))
    reader.Update()
    lower, upper = np.reshape(reader.GetOutput().GetBounds(), (3, 2)).T
    body = {"name": "part", "shape": "stl", "file": str(REAL_FILES / name)}

    def around(spacing, margin):
        cells = np.round((upper - lower) / spacing) + 2 * margin
        return fluid_case(cells * spacing, cells, lower=lower - margin * spacing, body=[body], time={"steps": 300})

    fine = around((upper - lower).min() / np.ceil((upper - lower).min() * (2e6 / np.prod(upper - lower)) ** (1 / 3)), 2)
    solid = float(re.search(r"solid in (\S+) m", meanfree.check(fine | {"boundary": {"all": "wall"}}))[1])
    print(f"{name}: {solid:g} of {volume}")
    assert solid == pytest.approx(volume, rel=0.02) if volume else solid > 0

    coarse = around((upper - lower).max() / 32, 8)
    coarse["boundary"] = {"all": "slip", "x_min": inlet(1, 0, 0), "x_max": "outlet"}
    coarse["output"] = [output("force", body="part")]
    assert (
        meanfree.run(coarse, f"fluid.viscosity={(upper - lower).max() / 20}", "time.steps=1500").table("force")[
            "force_x"
        ][-1]
        > 0
    )
