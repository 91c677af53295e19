"""PICMI's diagnostics as snapshots. Those with one name share their files."""

import re
from pathlib import Path
from typing import Any

from meanfree._core import InputError
from meanfree.picmi import _classes as classes
from meanfree.picmi._arguments import unsupported
from meanfree.picmi._frame import Frame

OF_PARTICLES = ("position", "momentum", "weighting", "x", "y", "z", "ux", "uy", "uz")


def _fields(diagnostic: Any, frame: Frame) -> list[str]:
    axes = dict(zip("xyz", "xyz" if frame.dimensions == 3 else "xzy", strict=True))
    fields: list[str] = []
    for name in ["E", "B", "J"] if diagnostic.data_list is None else diagnostic.data_list:
        if not re.fullmatch("rho|[EBJ][xyz]?", name):
            raise unsupported(diagnostic, "data_list", name, "give E, B, J, their components or rho")
        fields += [name] if name == "rho" else [f"{name[0]}_{axes[axis]}" for axis in name[1:] or "xyz"]
    return fields


def outputs_of(diagnostics: list[Any], names: dict[Any, list[str]], frame: Frame) -> tuple[Path, list[dict[str, Any]]]:
    """The folder, and the `[[output]]` tables. `names` are those of each species that was added."""
    outputs: dict[Path, dict[str, Any]] = {}
    for number, diagnostic in enumerate(diagnostics, 1):
        if not isinstance(diagnostic, classes.FieldDiagnostic | classes.ParticleDiagnostic):
            raise unsupported(diagnostic, "diagnostic", type(diagnostic).__name__, "give a field or a particle one")
        diagnostic.check()
        name = diagnostic.foreign("warpx_file_prefix", diagnostic.name or f"diag{number}")
        path = Path(diagnostic.write_dir or "diags", name)
        every = {"every": diagnostic.period} if diagnostic.period > 0 else {}
        form = {"centered": True} | ({"plane": "xz"} if frame.dimensions == 2 else {})
        output = outputs.setdefault(path, {"name": path.name, "kind": "snapshot"} | every | form)
        if output.get("every") != every.get("every"):
            raise InputError(f"the diagnostics named {name!r} differ in their period; give them different names")
        if isinstance(diagnostic, classes.FieldDiagnostic):
            key, added = "fields", _fields(diagnostic, frame)
        else:
            if unknown := [entry for entry in diagnostic.data_list or [] if entry not in OF_PARTICLES]:
                raise unsupported(diagnostic, "data_list", unknown[0], f"give some of {', '.join(OF_PARTICLES)}")
            chosen = list(names) if diagnostic.species is None else diagnostic.species
            chosen = chosen if isinstance(chosen, list) else [chosen]
            if any(species not in names for species in chosen):
                raise InputError(f"the diagnostic {name!r} has a species that is not in the simulation; add that")
            key, added = "species", [name for species in chosen for name in names[species]]
        if added:
            output[key] = list(dict.fromkeys([*output.get(key, []), *added]))
    folders = {path.parent for path in outputs} or {Path("diags")}
    if len(folders) > 1:
        raise unsupported(diagnostics[-1], "write_dir", sorted(map(str, folders)), "give all diagnostics the same")
    return folders.pop(), [output for output in outputs.values() if "fields" in output or "species" in output]
