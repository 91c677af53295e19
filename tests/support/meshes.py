"""Meshes as arrays indexed [triangle, corner, axis]."""

import numpy as np


def surface(points):
    """The triangles of a grid of points, indexed [i, j, axis]."""
    a, b, c, d = points[:-1, :-1], points[1:, :-1], points[1:, 1:], points[:-1, 1:]
    return np.concatenate([np.stack([a, b, c], axis=2), np.stack([a, c, d], axis=2)]).reshape(-1, 3, 3)


def sphere(bands=48):
    polar, azimuth = np.meshgrid(
        np.linspace(0, np.pi, bands + 1), np.linspace(0, 2 * np.pi, 2 * bands + 1), indexing="ij"
    )
    return surface(np.stack([np.sin(polar) * np.cos(azimuth), np.sin(polar) * np.sin(azimuth), np.cos(polar)], axis=2))


def tube(radius, begin, end, sides=96):
    """Along x, with open ends."""
    angle, x = np.meshgrid(np.linspace(0, 2 * np.pi, sides + 1), [begin, end], indexing="ij")
    return surface(np.stack([x, radius * np.cos(angle), radius * np.sin(angle)], axis=2))


def square(half_edge):
    """In the plane x = 0."""
    y, z = np.meshgrid([-half_edge, half_edge], [-half_edge, half_edge], indexing="ij")
    return surface(np.stack([0 * y, y, z], axis=2))


def write_stl(path, triangles):
    records = np.zeros(len(triangles), dtype=[("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
    records["corners"] = triangles
    path.write_bytes(bytes(80) + len(triangles).to_bytes(4, "little") + records.tobytes())
    return str(path)
