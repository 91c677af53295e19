"""Writes the meshes and the scan that the examples use."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
EXAMPLES = Path(__file__).resolve().parents[1] / "examples"


def loft(rings: Array) -> Array:
    """The triangles between closed rings of points, indexed [ring, point, axis]."""
    onward = np.roll(rings, -1, axis=1)
    a, b, c, d = rings[:-1], onward[:-1], onward[1:], rings[1:]
    return np.concatenate([np.stack([a, b, c], axis=2), np.stack([a, c, d], axis=2)]).reshape(-1, 3, 3)


def write_stl(name: str, triangles: Array) -> None:
    records = np.zeros(len(triangles), dtype=[("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
    records["corners"] = triangles
    (EXAMPLES / name).write_bytes(bytes(80) + len(triangles).to_bytes(4, "little") + records.tobytes())


def car() -> Array:
    """A fastback without wheels, 1 long, from sections that are rounded rectangles."""
    # Each has its x, its floor, its roof and half its width.
    sections = np.array(
        [
            [0.000, 0.090, 0.130, 0.120],
            [0.012, 0.065, 0.155, 0.160],
            [0.050, 0.050, 0.180, 0.185],
            [0.130, 0.045, 0.200, 0.200],
            [0.280, 0.045, 0.220, 0.200],
            [0.420, 0.045, 0.305, 0.200],
            [0.500, 0.045, 0.320, 0.200],
            [0.650, 0.045, 0.315, 0.200],
            [0.850, 0.050, 0.255, 0.195],
            [1.000, 0.085, 0.215, 0.175],
        ]
    )
    x, floor, roof, half_width = sections.T[:, :, None]
    angle = np.linspace(0, 2 * np.pi, 32, endpoint=False)
    across, up = (np.sign(wave) * abs(wave) ** 0.4 for wave in (np.cos(angle), np.sin(angle)))
    rings = np.stack(np.broadcast_arrays(x, half_width * across, (floor + roof + (roof - floor) * up) / 2), axis=2)
    front, back = (np.broadcast_to(ring.mean(axis=0), (1, *ring.shape)) for ring in (rings[0], rings[-1]))
    return loft(np.concatenate([front, rings, back]))


def capsule() -> Array:
    """In millimetres: a blunt cone on a rounded shield, 100 wide."""
    x, radius = np.array([[0, 0], [1, 14], [5, 32], [11, 47], [15, 50], [20, 49], [68, 18], [70, 0]]).T[:, :, None]
    angle = np.linspace(0, 2 * np.pi, 32, endpoint=False)
    return loft(np.stack(np.broadcast_arrays(x, radius * np.cos(angle), radius * np.sin(angle)), axis=2))


def artery() -> Array:
    """In millimetres: a tube that forks at the origin, with three open ends."""
    # Each has its angle from x in degrees, its length and its radius.
    branches = [(180, 16, 3.0), (25, 24, 2.4), (-35, 20, 1.8)]
    angle = np.linspace(0, np.pi, 20, endpoint=False)

    def arc(heading: float, reach: float, height: float, way: int) -> Array:
        flat = reach * np.sin(angle)
        return np.stack([flat * np.cos(heading), flat * np.sin(heading), way * height * np.cos(angle)], axis=1)

    # Two neighbours share a half ellipse, from the top of the fork to its bottom.
    seams = [(np.radians(102), 3.0), (np.radians(-9), 4.2), (np.radians(-108), 2.8)]
    tubes = []
    for n, (degrees, length, radius) in enumerate(branches):
        heading = np.radians(degrees)
        start = np.concatenate([arc(*seams[n], 2.9, 1), arc(*seams[n - 1], 2.9, -1)])
        circle = np.concatenate([arc(heading - way * np.pi / 2, radius, radius, way) for way in (1, -1)])
        axis = np.array([np.cos(heading), np.sin(heading), 0])
        tubes.append(loft(np.stack([start, circle + 8 * axis, circle + length * axis])))
    return np.concatenate(tubes)


def rock() -> NDArray[np.uint8]:
    """Round grains that overlap, until 25% is left as pores. It is periodic."""
    shape = np.array([64, 48, 48])
    voxels = np.moveaxis(np.indices(tuple(shape)), 0, -1)
    dice = np.random.default_rng(7)
    solid = np.zeros(tuple(shape), dtype=bool)
    while solid.mean() < 0.75:
        apart = (voxels - dice.uniform(0, shape) + shape / 2) % shape - shape / 2
        solid |= np.linalg.norm(apart, axis=-1) < dice.uniform(6, 9)
    return solid.astype(np.uint8)


if __name__ == "__main__":
    write_stl("car.stl", car())
    write_stl("tunnel.stl", capsule())
    write_stl("artery.stl", artery())
    np.save(EXAMPLES / "rock.npy", rock())
