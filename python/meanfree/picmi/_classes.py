"""The standard's classes that meanfree supports, each with what it lacks of them."""

from collections.abc import Mapping
from typing import ClassVar

import picmistandard as standard

from meanfree.picmi._arguments import Checked

Only = Mapping[str, tuple[object, ...]]


class Cartesian2DGrid(Checked, standard.PICMI_Cartesian2DGrid):
    lacks = ("refined_regions",)


class Cartesian3DGrid(Checked, standard.PICMI_Cartesian3DGrid):
    lacks = ("refined_regions",)


class BinomialSmoother(Checked, standard.PICMI_BinomialSmoother):
    lacks = ("compensation",)


class ElectromagneticSolver(Checked, standard.PICMI_ElectromagneticSolver):
    lacks = (
        *("field_smoother", "subcycling", "galilean_velocity"),
        *("divE_cleaning", "divB_cleaning", "pml_divE_cleaning", "pml_divB_cleaning"),
    )
    only: ClassVar[Only] = {"method": ("yee", "ckc"), "stencil_order": ([2, 2], [2, 2, 2]), "warpx_pml_ncell": (10,)}


class Species(Checked, standard.PICMI_Species):
    lacks = ("interactions",)
    only: ClassVar[Only] = {"method": ("boris", "vay")}


class MultiSpecies(Checked, standard.PICMI_MultiSpecies):
    pass


standard.PICMI_MultiSpecies.Species_class = Species


class UniformDistribution(Checked, standard.PICMI_UniformDistribution):
    pass


class AnalyticDistribution(Checked, standard.PICMI_AnalyticDistribution):
    pass


class GaussianBunchDistribution(Checked, standard.PICMI_GaussianBunchDistribution):
    pass


class ParticleListDistribution(Checked, standard.PICMI_ParticleListDistribution):
    pass


class GriddedLayout(Checked, standard.PICMI_GriddedLayout):
    pass


class PseudoRandomLayout(Checked, standard.PICMI_PseudoRandomLayout):
    pass


class GaussianLaser(Checked, standard.PICMI_GaussianLaser):
    lacks = ("phi0", "zeta", "beta", "phi2")


class LaserAntenna(Checked, standard.PICMI_LaserAntenna):
    pass


class ConstantAppliedField(Checked, standard.PICMI_ConstantAppliedField):
    pass


class AnalyticAppliedField(Checked, standard.PICMI_AnalyticAppliedField):
    pass


IN_OPENPMD = {"warpx_format": ("openpmd",), "warpx_openpmd_backend": ("h5",), "warpx_openpmd_encoding": ("f",)}


class FieldDiagnostic(Checked, standard.PICMI_FieldDiagnostic):
    lacks = ("step_min", "number_of_cells", "lower_bound", "upper_bound")
    takes = ("warpx_file_prefix",)
    only: ClassVar[Only] = IN_OPENPMD | {"step_max": (None,)}


class ParticleDiagnostic(Checked, standard.PICMI_ParticleDiagnostic):
    lacks = ("step_min",)
    takes = ("warpx_file_prefix",)
    only: ClassVar[Only] = IN_OPENPMD | {"step_max": (None,)}
