"""PICMI's grid, solver, lasers and applied fields as the tables of a case."""

from typing import Any

import numpy as np

from meanfree.picmi import _classes as classes
from meanfree.picmi import constants
from meanfree.picmi._arguments import unsupported
from meanfree.picmi._frame import Frame

# Each kind of face, with what its particles may be said to do there.
FACES = {
    "periodic": ("periodic", ["periodic"]),
    "open": ("absorbing", ["open", "absorbing"]),
    "dirichlet": ("conductor", ["dirichlet", "absorbing"]),
}


def grid_tables(grid: Any) -> dict[str, Any]:
    domain = {
        "lower": grid.lower_bound,
        "size": np.subtract(grid.upper_bound, grid.lower_bound).tolist(),
        "cells": grid.number_of_cells,
    }
    boundary = {}
    for side, end in [("lower", "min"), ("upper", "max")]:
        if (bound := getattr(grid, f"{side}_bound_particles")) not in (None, getattr(grid, f"{side}_bound")):
            raise unsupported(grid, f"{side}_bound_particles", bound)
        key = f"{side}_boundary_conditions"
        for axis, kind, of_particles in zip("xyz", getattr(grid, key), getattr(grid, f"{key}_particles"), strict=False):
            if kind not in FACES:
                raise unsupported(grid, key, kind, f"give one of {', '.join(FACES)}")
            if of_particles not in [None, *FACES[kind][1]]:
                raise unsupported(grid, f"{key}_particles", of_particles, f"give {FACES[kind][1][-1]!r} there")
            boundary[f"{axis}_{end}"] = FACES[kind][0]
    if any(cells != 10 for cells in grid.pml_cells or []):
        raise unsupported(grid, "pml_cells", grid.pml_cells, "give 10")
    tables = {"domain": domain, "boundary": boundary}
    velocity = grid.moving_window_velocity or []
    moving = [{"axis": axis, "speed": speed} for axis, speed in zip("xyz", velocity, strict=False) if speed != 0]
    if len(moving) > 1 or len(velocity) not in (0, len(grid.number_of_cells)):
        raise unsupported(
            grid, "moving_window_velocity", velocity, "give an entry for each axis, of which one is not 0"
        )
    return tables | ({"window": moving[0]} if moving else {})


def smoothing_passes(smoother: Any, by_default: bool) -> int:
    if smoother is None:
        return int(by_default)
    smoother.check()
    for name, value in [("stride", 1), ("alpha", 0.5)]:
        if any(given != value for given in getattr(smoother, name) or []):
            raise unsupported(smoother, name, getattr(smoother, name), f"give {value}")
    if len(set(smoother.n_pass or [1])) > 1:
        raise unsupported(smoother, "n_pass", smoother.n_pass, "give the same along each axis")
    return int((smoother.n_pass or [1])[0])


def laser_table(laser: Any, antenna: Any, frame: Frame) -> dict[str, Any]:
    if not isinstance(laser, classes.GaussianLaser) or not isinstance(antenna, classes.LaserAntenna):
        raise unsupported(laser, "injection_method", antenna, "give a GaussianLaser and a LaserAntenna")
    laser.check()
    direction = np.divide(laser.propagation_direction, np.linalg.norm(laser.propagation_direction))
    if antenna.normal_vector is not None and not np.allclose(np.cross(antenna.normal_vector, direction), 0):
        raise unsupported(antenna, "normal_vector", antenna.normal_vector, "give the laser's direction")
    if frame.dimensions == 2 and direction[1] != 0:
        raise unsupported(laser, "propagation_direction", laser.propagation_direction, "give one in the x-z plane")
    return {key: getattr(laser, key) for key in ("wavelength", "a0", "waist", "duration")} | {
        "peak_time": np.subtract(antenna.position, laser.centroid_position) @ direction / constants.c,
        "position": frame.place(antenna.position),
        "focus": frame.place(laser.focal_position),
        "direction": frame.place(direction.tolist()),
        "polarization": frame.vector(laser.polarization_direction),
    }


def external_table(fields: list[Any], frame: Frame) -> dict[str, Any]:
    terms: dict[str, list[str]] = {field + axis: ["0"] for field in "EB" for axis in "xyz"}
    for given in fields:
        if not isinstance(given, classes.ConstantAppliedField | classes.AnalyticAppliedField):
            raise unsupported(given, "applied_field", type(given).__name__, "give a constant or an analytic one")
        for name, own in terms.items():
            value = getattr(given, f"{name}_expression" if isinstance(given, classes.AnalyticAppliedField) else name)
            if value is not None:
                formula = frame.formula(value, getattr(given, "user_defined_kw", {}))
                own.append(frame.within(formula, given.lower_bound, given.upper_bound))
    return {field: frame.vector([" + ".join(terms[field + axis]) for axis in "xyz"]) for field in "EB"}
