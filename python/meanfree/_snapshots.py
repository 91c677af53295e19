"""Reads the three formats of snapshots into the arrays that a `Simulation` gives."""

import shlex
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Arrays = dict[str, NDArray[Any]]


@dataclass
class Content:
    time: float = 0.0
    axes: Arrays = field(default_factory=dict)
    fields: Arrays = field(default_factory=dict)
    particles: dict[str, Arrays] = field(default_factory=dict)

    def add_particles(self, name: str, arrays: Arrays) -> None:
        order = np.argsort(arrays["id"])
        self.particles[name] = {key: values[order] for key, values in arrays.items()}


def _open_hdf5(path: Path) -> Any:
    import h5py

    return h5py.File(path)


def _read_vtk(path: Path, content: Content) -> None:
    with _open_hdf5(path) as file:
        root = file["VTKHDF"]
        content.time = float(root["FieldData/TimeValue"][0])
        arrays = {name: values[...] for name, values in root["PointData"].items()}
        if "Points" in root:
            species = path.stem.removeprefix(path.parent.name).rpartition("_")[0].removeprefix("_")
            content.add_particles(species or "liquid", arrays | {"position": root["Points"][...]})
            return
        cells = root.attrs["WholeExtent"][1::2] + 1
        cells = cells[:2] if cells[2] == 1 else cells
        for axis, count, first, spacing in zip("xyz", cells, root.attrs["Origin"], root.attrs["Spacing"], strict=False):
            content.axes[axis] = first + spacing * np.arange(count)
    for name, values in arrays.items():
        by_component = np.moveaxis(values.reshape(*cells[::-1], -1).T, 0, -1)[..., : len(cells)]
        content.fields[name] = by_component[..., 0] if by_component.shape[-1] == 1 else by_component


def _read_openpmd(path: Path, content: Content) -> None:
    def vector(record: Any) -> NDArray[Any]:
        return np.stack([record[axis][...].T for axis in sorted(record)], axis=-1)

    with _open_hdf5(path) as file:
        (iteration,) = file["data"].values()
        content.time = float(iteration.attrs["time"])
        for name, mesh in iteration.get("meshes", {}).items():
            if hasattr(mesh, "shape"):
                content.fields[name] = mesh[...].T
            elif len(mesh) == 3:
                content.fields[name] = vector(mesh)
            else:
                content.fields |= {f"{name}_{axis}": part[...].T for axis, part in mesh.items()}
            shape = (mesh if hasattr(mesh, "shape") else next(iter(mesh.values()))).shape
            along = zip(
                *(mesh.attrs[key] for key in ("axisLabels", "gridGlobalOffset", "gridSpacing")), shape, strict=True
            )
            content.axes = {axis.decode(): lower + step * (np.arange(n) + 0.5) for axis, lower, step, n in along}
        for name, species in iteration.get("particles", {}).items():
            scalars = {"id": species["id"][...].astype(np.int64), "weight": species["weighting"][...]}
            content.add_particles(
                name, scalars | {"position": vector(species["position"]), "u": vector(species["momentum"])}
            )


def _read_xyz(path: Path, content: Content) -> None:
    _, header, *lines = path.read_text(encoding="utf-8").splitlines()
    keys = dict(word.split("=") for word in shlex.split(header))
    content.time = float(keys["time"])
    rows = np.loadtxt(lines, usecols=range(1, 13), ndmin=2) if lines else np.empty((0, 12))
    d = int(keys["dimensions"])
    labels = {"id": rows[:, 11].astype(np.int64), "type": rows[:, 10].astype(np.int64)}
    content.add_particles("atoms", labels | {"position": rows[:, :d], "velocity": rows[:, 3 : 3 + d]})


READERS = {".vtkhdf": _read_vtk, ".h5": _read_openpmd, ".xyz": _read_xyz}


def read(paths: list[Path]) -> Content:
    content = Content()
    for path in paths:
        READERS[path.suffix](path, content)
    return content
