"""The folder of a run."""

import csv
import json
import os
import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from meanfree import _snapshots
from meanfree._core import InputError

Arrays = dict[str, NDArray[Any]]


class Snapshot(Mapping[str, NDArray[Any]]):
    """One frame of a snapshot output. It maps the names of its fields to arrays, which it reads when first asked."""

    def __init__(self, step: int, paths: list[Path]) -> None:
        self.step, self.paths = step, paths

    @cached_property
    def _content(self) -> _snapshots.Content:
        return _snapshots.read(self.paths)

    @property
    def time(self) -> float:
        return self._content.time

    @property
    def axes(self) -> Arrays:
        """The coordinates of the cells' centres along each axis."""
        return self._content.axes

    @property
    def particles(self) -> dict[str, Arrays]:
        """By species, as `Simulation.particles` gives them."""
        return self._content.particles

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self._content.fields[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._content.fields)

    def __len__(self) -> int:
        return len(self._content.fields)


class Results:
    def __init__(self, folder: Path, owner: object = None) -> None:
        """`owner` is kept alive, since a temporary folder goes with it."""
        self.folder, self._owner = folder, owner
        listing = folder / ".meanfree-files"
        if not listing.is_file() and not (folder / "summary.json").is_file():
            raise InputError(f"{folder}: holds no results; give the folder of a run")

    @property
    def summary(self) -> dict[str, Any]:
        summary: dict[str, Any] = json.loads((self.folder / "summary.json").read_text(encoding="utf-8"))
        return summary

    @property
    def report(self) -> Path:
        return self.folder / "report.html"

    @property
    def table_names(self) -> list[str]:
        return sorted(path.stem for path in self.folder.glob("*.csv"))

    @property
    def snapshot_names(self) -> list[str]:
        return sorted({path.parent.name for path in self.folder.glob("*/*") if path.suffix in _snapshots.READERS})

    def table(self, name: str) -> Arrays:
        """Its columns by their names."""
        self._require(name, self.table_names, "table")
        with (self.folder / f"{name}.csv").open(encoding="utf-8") as file:
            names = next(csv.reader([file.readline()]))
            lines = file.readlines()
        rows = np.loadtxt(lines, delimiter=",", ndmin=2) if lines else np.empty((0, len(names)))
        is_whole = ("step", "id", "species")
        return {key: rows[:, n].astype(np.int64) if key in is_whole else rows[:, n] for n, key in enumerate(names)}

    def snapshots(self, name: str) -> list[Snapshot]:
        """Its frames, by rising step."""
        self._require(name, self.snapshot_names, "snapshot")
        frames: dict[int, list[Path]] = {}
        for path in sorted((self.folder / name).iterdir()):
            if path.suffix in _snapshots.READERS and (step := re.search(r"_(\d+)$", path.stem)):
                frames.setdefault(int(step[1]), []).append(path)
        return [Snapshot(step, paths) for step, paths in sorted(frames.items())]

    def _require(self, name: str, known: list[str], kind: str) -> None:
        if name not in known:
            raise InputError(f"{self.folder}: has no {kind} {name!r}; it has {', '.join(known) or 'none'}")

    def __repr__(self) -> str:
        return f"<results in {self.folder}: tables {self.table_names}, snapshots {self.snapshot_names}>"


def open(folder: str | os.PathLike[str]) -> Results:
    """The tables and snapshots of a run."""
    return Results(Path(folder))
