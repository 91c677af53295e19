"""No argument is ignored in silence: a class says which it reads, and any other must be at its default."""

import warnings
from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
import picmistandard
from pydantic import PrivateAttr

# How WarpX divides and stores its work. They do not change what a script computes.
TUNING = (
    "warpx_max_grid_size",
    "warpx_blocking_factor",
    "warpx_numprocs",
    "warpx_load_balance_",
    "warpx_do_dynamic_scheduling",
    "warpx_sort_",
    "warpx_serialize_initial_conditions",
    "warpx_file_min_digits",
    "guard_cells",
    "parallelio",
    "load_balancing",
)


def unsupported(owner: object, name: str, value: object, mend: str = "remove it") -> NotImplementedError:
    return NotImplementedError(f"{type(owner).__name__}: meanfree does not support {name}={value!r}; {mend}")


class Checked(picmistandard.PICMI_Extension):
    __picmi_doc_not_inherited__ = True

    # The arguments that are refused, and those of WarpX that are read.
    lacks: ClassVar[tuple[str, ...]] = ()
    takes: ClassVar[tuple[str, ...]] = ()

    # Arguments that may only have these values, which are what meanfree does anyway.
    only: ClassVar[Mapping[str, tuple[object, ...]]] = {}

    _foreign: dict[str, Any] = PrivateAttr(default_factory=dict)

    def __init__(self, **given: Any) -> None:
        # The standard would drop the arguments of other codes.
        foreign = {
            name: given.pop(name) for name in list(given) if name.split("_")[0] in picmistandard.base.supported_codes
        }
        super().__init__(**given)
        self._foreign = {name: value for name, value in foreign.items() if value is not None}
        for name in [*self._foreign, *given]:
            if name.startswith(TUNING) and (name in self._foreign or given[name] is not None):
                warnings.warn(f"{type(self).__name__}: {name} has no effect on meanfree", stacklevel=2)
        self.check()

    def foreign(self, name: str, default: Any = None) -> Any:
        return self._foreign.get(name, default)

    def check(self) -> None:
        """It is called again before a run, for what has been assigned since."""
        standard = {name: getattr(self, name) for name in [*self.lacks, *self.only] if name in type(self).model_fields}
        for name, value in (standard | self._foreign).items():
            if name in self.takes or name.startswith(TUNING) or value is None:
                continue
            if name in self.only:
                if (value.lower() if isinstance(value, str) else value) not in self.only[name]:
                    raise unsupported(self, name, value, f"give {' or '.join(map(repr, self.only[name]))}")
            elif name in self._foreign or isinstance(value, str) or any(np.asarray(value, object).flat):
                raise unsupported(self, name, value)
