"""Fluids, plasmas and particles: run a case, step it, and read or write its state as NumPy arrays."""

import importlib
from typing import TYPE_CHECKING

from meanfree._libraries import name_missing_library

with name_missing_library():
    from meanfree._core import InputError, RunError
    from meanfree._core import version as __version__

if TYPE_CHECKING:
    from meanfree._results import Results, Snapshot, open
    from meanfree._simulation import Simulation

__all__ = ["InputError", "Results", "RunError", "Simulation", "Snapshot", "__version__", "open"]

# These come when first used, so that the command starts without NumPy.
_HOMES = {"Simulation": "_simulation", "Results": "_results", "Snapshot": "_results", "open": "_results"}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'meanfree' has no attribute {name!r}")
    return getattr(importlib.import_module(f"meanfree.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
