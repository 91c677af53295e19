"""From a case as a script has it to plain data. An array that stands for a file is written to one."""

import numbers
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from meanfree._core import InputError


def plain_case(case: Mapping[str, Any], scratch: Path) -> object:
    case = dict(case)
    atoms = case.get("atoms")
    # An array of positions has no box of its own.
    if isinstance(atoms, Mapping) and isinstance(atoms.get("file"), np.ndarray) and "size" in case.get("domain", {}):
        domain = case.pop("domain")
        listed = {"position": atoms["file"], "box": domain["size"], "origin": domain.get("lower", 0)}
        case["atoms"] = {**atoms, "file": listed}
    return _plain(case, [], scratch)


def _plain(value: Any, key: list[str], scratch: Path) -> object:
    if isinstance(value, Mapping):
        table = {str(name): entry for name, entry in value.items()}
        if "file" in table and key != ["constants"] and not isinstance(table["file"], str | os.PathLike):
            table = _with_file(table, ".".join([*key, "file"]), scratch)
        return {name: _plain(entry, [*key, name], scratch) for name, entry in table.items()}
    if isinstance(value, np.ndarray | np.generic):
        return _plain(value.tolist(), key, scratch)
    if isinstance(value, str | os.PathLike):
        return os.fspath(value)
    if isinstance(value, Sequence):
        return [_plain(entry, [*key, str(n)], scratch) for n, entry in enumerate(value)]
    if isinstance(value, numbers.Real):
        return value if isinstance(value, bool) else float(value)
    raise InputError(f"case: {'.'.join(key)}: is {value!r}; give a number, text, a list or a dict, or leave it out")


def _with_file(table: dict[str, Any], key: str, scratch: Path) -> dict[str, Any]:
    given, path = table["file"], scratch / key
    try:
        if key == "atoms.file":
            path = path.with_suffix(".xyz")
            _write_atoms(path, given)
        elif table.get("shape") == "stl":
            _write_triangles(path, np.asarray(given))
        elif key.startswith("pair."):
            np.savetxt(path, given)
        else:
            array = _particle_rows(given) if isinstance(given, Mapping) else np.asarray(given)
            with path.open("wb") as file:
                np.save(file, array, allow_pickle=False)
            if array.dtype == bool:
                table = {"solid": True} | table
    except KeyError as error:
        raise InputError(f"case: {key}: {error} is missing; add it") from None
    except (TypeError, ValueError) as error:
        raise InputError(f"case: {key}: {error}") from None
    return table | {"file": path}


def _write_triangles(path: Path, triangles: np.ndarray[Any, Any]) -> None:
    if triangles.shape[1:] != (3, 3):
        raise ValueError(f"has the shape {triangles.shape}; give an array indexed [triangle, corner, axis]")
    records = np.zeros(len(triangles), dtype=[("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
    records["corners"] = triangles
    path.write_bytes(bytes(80) + len(triangles).to_bytes(4, "little") + records.tobytes())


def _require_known(given: Mapping[str, Any], known: list[str]) -> None:
    if unknown := [name for name in given if name not in known]:
        raise ValueError(f"{unknown[0]!r} is unknown; give {', '.join(known)}")


def _particle_rows(given: Mapping[str, Any]) -> np.ndarray[Any, Any]:
    _require_known(given, ["position", "u", "weight", "id"])
    count = len(given["position"])
    u = np.broadcast_to(given.get("u", 0), (count, 3))
    return np.column_stack([given["position"], u, np.broadcast_to(given["weight"], count)])


def _write_atoms(path: Path, given: Any) -> None:
    if not isinstance(given, Mapping):
        raise ValueError("has no box; give a dict with 'position' and 'box', or the case a domain with a 'size'")
    _require_known(given, ["position", "box", "origin", "velocity", "type", "element", "id"])
    count, dimensions = np.shape(given["position"])

    def in_space(vectors: Any) -> np.ndarray[Any, Any]:
        return np.pad(np.broadcast_to(np.asarray(vectors, float), (count, dimensions)), [(0, 0), (0, 3 - dimensions)])

    edges = np.eye(3)
    edges[:dimensions, :dimensions] = given["box"] if np.ndim(given["box"]) == 2 else np.diag(given["box"])
    columns = {"pos:R:3": in_space(given["position"]), "velocity:R:3": in_space(given.get("velocity", 0))}
    labels = {"type": 1} if "element" not in given else {}
    for name, label in [("element", "species:S:1"), ("type", "type:I:1"), ("id", "id:I:1")]:
        if name in given or name in labels:
            columns[label] = np.broadcast_to(given.get(name, labels.get(name)), count)[:, None]
    lattice, origin = (" ".join(map(str, v.tolist())) for v in (edges.ravel(), in_space(given.get("origin", 0))[0]))
    keys = f'Lattice="{lattice}" Origin="{origin}" Properties={":".join(columns)} dimensions={dimensions}'
    rows = np.hstack([column.astype(object) for column in columns.values()])
    np.savetxt(path, rows, fmt="%s", header=f"{count}\n{keys}", comments="")
