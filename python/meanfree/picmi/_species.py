"""PICMI's species as `[[species]]` tables."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from meanfree._core import InputError
from meanfree.picmi import _classes as classes
from meanfree.picmi import constants
from meanfree.picmi._arguments import unsupported
from meanfree.picmi._frame import Frame

DALTON = 1.66053906892e-27

# The charge in elementary ones, and the mass.
PARTICLES = {
    "electron": (-1, constants.m_e),
    "positron": (1, constants.m_e),
    "proton": (1, constants.m_p),
    "anti-proton": (-1, constants.m_p),
    "muon": (-1, 1.883531627e-28),
    "alpha": (2, 6.644657345e-27),
}

# The number and the standard atomic weight.
ELEMENTS = {
    **{"H": (1, 1.008), "He": (2, 4.002602), "Li": (3, 6.94), "C": (6, 12.011), "N": (7, 14.007), "O": (8, 15.999)},
    **{"Ne": (10, 20.1797), "Al": (13, 26.981538), "Ar": (18, 39.95), "Cu": (29, 63.546), "Xe": (54, 131.293)},
    "Au": (79, 196.96657),
}


def charge_and_mass(species: Any) -> dict[str, float]:
    charge, mass = PARTICLES.get(species.particle_type, (None, None))
    if species.particle_type in ELEMENTS:
        charge, mass = ELEMENTS[species.particle_type][0], DALTON * ELEMENTS[species.particle_type][1]
    if species.charge_state is not None:
        charge = species.charge_state
    found = {"charge": None if charge is None else charge * constants.q_e, "mass": mass}
    found |= {key: value for key in found if (value := getattr(species, key)) is not None}
    if None in found.values():
        raise unsupported(species, "particle_type", species.particle_type, "give its charge and mass")
    return {key: value or 0.0 for key, value in found.items()}


def _per_cell(layout: Any, frame: Frame) -> int | list[int]:
    if isinstance(layout, classes.GriddedLayout):
        counts = list(layout.n_macroparticles_per_cell)
        # As in WarpX, the plane has the first two.
        if len(counts) == 3 and frame.dimensions == 2 and counts.pop() != 1:
            raise unsupported(layout, "n_macroparticles_per_cell", layout.n_macroparticles_per_cell, "give two")
        return counts * frame.dimensions if len(counts) == 1 else counts
    if not isinstance(layout, classes.PseudoRandomLayout) or layout.n_macroparticles_per_cell is None:
        raise unsupported(layout, "n_macroparticles", getattr(layout, "n_macroparticles", None), "give them per cell")
    return int(layout.n_macroparticles_per_cell)


def _from_formulas(distribution: Any, scale: float, frame: Frame, domain: dict[str, Any]) -> dict[str, Any]:
    named = getattr(distribution, "user_defined_kw", {})

    def momenta(key: str, numbers: list[float]) -> list[str]:
        given = getattr(distribution, key, [None] * 3)
        return [f"{frame.formula(n if e is None else e, named)} / c" for e, n in zip(given, numbers, strict=True)]

    density = frame.formula(getattr(distribution, "density_expression", None) or distribution.density, named)
    density = frame.within(f"{scale!r} * {density}", distribution.lower_bound, distribution.upper_bound)
    if not distribution.fill_in and "window" in domain:
        axis = domain["window"]
        lower, size = (domain[key]["xyz".index(axis)] for key in ("lower", "size"))
        density = f"({axis} >= {lower!r} && {axis} < {lower + size!r} ? {density} : 0)"
    x, y, z = momenta("momentum_spread_expressions", distribution.rms_velocity)
    return {
        "density": density,
        "u": frame.vector(momenta("momentum_expressions", distribution.directed_velocity)),
        "u_spread": [x, y, z] if frame.dimensions == 3 else [x, z, y],
    }


def _bunch(bunch: Any, layout: Any, seed: list[int], frame: Frame) -> tuple[NDArray[Any], NDArray[Any], Any]:
    count = getattr(layout, "n_macroparticles", None)
    if count is None:
        raise unsupported(bunch, "layout", type(layout).__name__, "give a PseudoRandomLayout with n_macroparticles")
    dice = np.random.default_rng(seed)
    apart = dice.normal(0, bunch.rms_bunch_size, (count, 3))
    momenta = dice.normal(bunch.centroid_velocity, bunch.rms_velocity, (count, 3)) + bunch.velocity_divergence * apart
    # In 2D a weight is per metre of depth. As in WarpX, the bunch is one rms size deep.
    depth = 1 if frame.dimensions == 3 else bunch.rms_bunch_size[1]
    return (bunch.centroid_position + apart).T, momenta.T, bunch.n_physical_particles / (count * depth)


def _listed(positions: Any, momenta: Any, weights: Any, frame: Frame, domain: dict[str, Any]) -> NDArray[Any]:
    """Those outside the domain are dropped."""
    u = [np.divide(part, constants.c) for part in momenta]
    rows: NDArray[Any] = np.column_stack(np.broadcast_arrays(*frame.place(positions), *frame.vector(u), weights))
    shares = (rows[:, : frame.dimensions] - domain["lower"]) / domain["size"]
    return rows.compress(np.all((shares >= 0) & (shares <= 1), axis=1), axis=0)


def species_table(species: Any, layout: Any, seed: list[int], frame: Frame, domain: dict[str, Any]) -> dict[str, Any]:
    distribution = species.initial_distribution
    if isinstance(distribution, list) and len(distribution) == 1:
        distribution, layout = distribution[0], layout[0] if isinstance(layout, list) else layout
    scale = 1.0 if species.density_scale is None else species.density_scale
    if not math.isfinite(scale) or scale <= 0:
        raise InputError(f"Species: density_scale is {scale}; give a number above 0")
    table: dict[str, Any] = charge_and_mass(species)
    if isinstance(distribution, classes.UniformDistribution | classes.AnalyticDistribution):
        table |= _from_formulas(distribution, scale, frame, domain) | {"per_cell": _per_cell(layout, frame)}
    elif isinstance(distribution, classes.GaussianBunchDistribution):
        positions, momenta, weight = _bunch(distribution, layout, seed, frame)
        table["file"] = _listed(positions, momenta, scale * weight, frame, domain)
    elif isinstance(distribution, classes.ParticleListDistribution):
        d = distribution
        table["file"] = _listed([d.x, d.y, d.z], [d.ux, d.uy, d.uz], np.multiply(scale, d.weight), frame, domain)
    else:
        raise unsupported(species, "initial_distribution", type(distribution).__name__, "give one of meanfree.picmi")
    distribution.check()
    return table
