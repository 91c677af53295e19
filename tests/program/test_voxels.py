"""Bodies from arrays and pictures."""

import struct
import zlib

import numpy as np
import pytest
from support.program import fluid_case, output
from support.snapshots import Snapshot
from support.sph import sph_case


def scan_case(file, cells, *, voxel=5e-6, solid=1, viscosity=1e-6, force=1, **tables):
    rest = [0] * (len(cells) - 1)
    return fluid_case(
        [n * voxel for n in cells],
        cells,
        viscosity=viscosity,
        density=1000,
        fluid={"acceleration": [force, *rest]},
        **{
            "time": {"until_steady": 1e-5},
            "boundary": {"all": "periodic"},
            "body": [{"shape": "voxels", "file": str(file), "solid": solid}],
            "output": [output("totals")],
        }
        | tables,
    )


def permeability(meanfree, file, cells, viscosity=1e-6, force=1, **options):
    results = meanfree.run(scan_case(file, cells, viscosity=viscosity, force=force), **options)
    assert results.summary["steady"]
    return results.last("totals")["mean_velocity_x"][0] * viscosity / force


def test_an_array_of_spheres_has_the_drag_of_zick_and_homsy(meanfree, tmp_path):
    # J. Fluid Mech. 115, 13 (1982): 15.4 times Stokes's drag, for a simple cubic array with 34.3% of solid.
    side, share = 48, 0.343
    radius = side * (3 * share / (4 * np.pi)) ** (1 / 3)
    squares = sum((axis - (side - 1) / 2) ** 2 for axis in np.indices([side] * 3))
    np.save(tmp_path / "spheres.npy", squares < radius**2)
    exact = side**3 / (6 * np.pi * radius * 15.4) * 5e-6**2
    found = permeability(meanfree, tmp_path / "spheres.npy", [side] * 3)
    print(found / exact)
    assert found == pytest.approx(exact, rel=0.03)


def grains(shape, seed=1):
    noise = np.random.default_rng(seed).normal(size=shape)
    for axis in [*range(len(shape))] * 3:
        noise = noise + np.roll(noise, 1, axis) + np.roll(noise, -1, axis)
    return (noise > np.quantile(noise, 0.4 if len(shape) == 3 else 0.7)).astype(np.uint8)


def test_permeability_depends_on_neither_viscosity_nor_force_nor_where_the_scan_is_cut(meanfree, tmp_path):
    cells = [24, 20, 22]
    np.save(tmp_path / "rock.npy", grains(cells))
    np.save(tmp_path / "moved.npy", np.roll(grains(cells), [7, 11, 5], [0, 1, 2]))
    expected = permeability(meanfree, tmp_path / "rock.npy", cells)
    changes = [{"viscosity": 1e-4}, {"viscosity": 1e-8, "force": 1e-2}, {"force": 100}, {"force": 1e-6}]
    for change in changes:
        assert permeability(meanfree, tmp_path / "rock.npy", cells, **change) == pytest.approx(expected, rel=1e-3)
    assert permeability(meanfree, tmp_path / "moved.npy", cells, ranks=3) == pytest.approx(expected, rel=1e-4)


def test_voxels_that_touch_in_an_edge_let_nothing_through(meanfree, tmp_path):
    np.save(tmp_path / "wall.npy", np.eye(16)[::-1])
    case = scan_case(tmp_path / "wall.npy", [16, 16], time={"steps": 4000})
    along = meanfree.run(case, "fluid.acceleration=[1, -1]").last("totals")["max_speed"]
    assert meanfree.run(case, "fluid.acceleration=[1, 1]").last("totals")["max_speed"] < 0.01 * along


def write_png(path, greys, depth=8):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    lines = [np.packbits(line) if depth == 1 else line.astype(f">u{depth // 8}") for line in greys.T[::-1]]
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", *greys.shape, depth, 0, 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress(b"".join(b"\0" + line.tobytes() for line in lines)))
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + header + pixels + chunk(b"IEND", b""))


def materials(meanfree, file, cells, solid):
    case = scan_case(file, cells, solid=solid, time={"steps": 0}, output=[output("snapshot", fields=["material"])])
    return Snapshot(meanfree.run(case).files("snapshot")[0])["material"].reshape(cells[::-1]).T


def test_each_way_to_save_an_array_gives_its_voxels(meanfree, tmp_path):
    scan = grains([9, 7, 5])
    forms = [(scan > 0, True), (scan * 255, 255), (np.asfortranarray(scan), 1), ((3 - 5 * scan.astype(int)), -2)]
    forms += [((scan * np.uint16(300)).astype(">u2"), 300), (scan * np.float32(0.1), 0.1), (1.0 - scan, 0)]
    for array, solid in forms:
        np.save(tmp_path / "scan.npy", array)
        np.testing.assert_array_equal(materials(meanfree, tmp_path / "scan.npy", [9, 7, 5], solid), scan)
    finer = materials(meanfree, tmp_path / "scan.npy", [18, 14, 10], 0)
    np.testing.assert_array_equal(finer, np.kron(scan, np.ones([2, 2, 2])))


@pytest.mark.parametrize(("depth", "stored", "solid"), [(8, 77, 77), (16, 40000, 40000), (1, 1, 255)])
def test_a_picture_is_seen_upright(meanfree, tmp_path, depth, stored, solid):
    scan = grains([21, 13]).astype(int)
    write_png(tmp_path / "scan.png", stored * scan, depth)
    np.testing.assert_array_equal(materials(meanfree, tmp_path / "scan.png", [21, 13], solid), scan)


def test_tracers_and_probes_stay_out_of_voxels(meanfree, tmp_path):
    scan = grains([30, 24])
    np.save(tmp_path / "scan.npy", scan)
    dye = {"name": "dye", "count": 300, "shape": "box", "lower": [0, 0], "size": [1, 1]}
    inside = (np.argwhere(scan)[0] + 0.4) * 5e-6
    outputs = [output("track", species="dye", every=100), output("points", at=[inside], fields=["pressure"])]
    case = scan_case(tmp_path / "scan.npy", [30, 24], force=2e3, time={"steps": 3000}, tracer=[dye], output=outputs)
    results = meanfree.run(case)
    track = results.table("track")
    assert not scan[(track["x"] // 5e-6).astype(int) % 30, (track["y"] // 5e-6).astype(int) % 24].any()
    assert np.isnan(results.last("points")["pressure"][0])


def test_a_liquid_rests_on_voxels(meanfree, tmp_path):
    np.save(tmp_path / "step.npy", [[1, 0, 0, 0], [0, 0, 0, 0]])
    step = {"name": "step", "shape": "voxels", "file": "step.npy", "solid": 1}
    case = sph_case([0.2, 0.2], 0.005, [0.2, 0.15], 0.3, body=[step], output=[output("force", body="step")])
    assert meanfree.run(case).last("force")["force_y"][0] == pytest.approx(-9810 * 0.1 * 0.1, rel=0.05)


def test_bad_files_are_named(meanfree, tmp_path):
    np.save(tmp_path / "good.npy", grains([9, 7]))
    write_png(tmp_path / "good.png", grains([9, 7]))
    array, picture = (tmp_path / "good.npy").read_bytes(), (tmp_path / "good.png").read_bytes()
    for content, cells, solid, message in [
        (array[:-1], [9, 7], 1, "its shape needs 63"),
        (array[:40], [9, 7], 1, "cut short"),
        (array.replace(b"(9, 7), }" + b" " * 18, b"(4000000000, 4000000000), }"), [9, 7], 1, "its shape needs"),
        (array.replace(b"|u1", b"<c8"), [9, 7], 1, "save it as uint8"),
        (array, [9, 7, 3], 1, "has the shape (9, 7)"),
        (array, [9, 7], 255, "one that it holds: 0, 1"),
        (picture[:-30], [9, 7], 1, "damaged"),
        (picture, [9, 7, 3], 1, "is a picture"),
        (b"0 1 0", [9, 7], 1, "neither"),
    ]:
        (tmp_path / "scan").write_bytes(content)
        assert message in meanfree.refuse(scan_case(tmp_path / "scan", cells, solid=solid))
