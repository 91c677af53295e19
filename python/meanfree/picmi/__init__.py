"""The PICMI standard, on the plasma solver. See docs/picmi.md."""

from typing import NoReturn

import picmistandard

from meanfree.picmi import constants
from meanfree.picmi._classes import (
    AnalyticAppliedField,
    AnalyticDistribution,
    BinomialSmoother,
    Cartesian2DGrid,
    Cartesian3DGrid,
    ConstantAppliedField,
    ElectromagneticSolver,
    FieldDiagnostic,
    GaussianBunchDistribution,
    GaussianLaser,
    GriddedLayout,
    LaserAntenna,
    MultiSpecies,
    ParticleDiagnostic,
    ParticleListDistribution,
    PseudoRandomLayout,
    Species,
    UniformDistribution,
)
from meanfree.picmi._simulation import Simulation

codename = "meanfree"
picmistandard.register_codename(codename, case_insensitive_options=True)
picmistandard.register_constants(constants)

__all__ = [
    "AnalyticAppliedField",
    "AnalyticDistribution",
    "BinomialSmoother",
    "Cartesian2DGrid",
    "Cartesian3DGrid",
    "ConstantAppliedField",
    "ElectromagneticSolver",
    "FieldDiagnostic",
    "GaussianBunchDistribution",
    "GaussianLaser",
    "GriddedLayout",
    "LaserAntenna",
    "MultiSpecies",
    "ParticleDiagnostic",
    "ParticleListDistribution",
    "PseudoRandomLayout",
    "Simulation",
    "Species",
    "UniformDistribution",
    "codename",
    "constants",
]


def __getattr__(name: str) -> NoReturn:
    raise AttributeError(f"meanfree does not support picmi.{name}; it has {', '.join(__all__)}")
