"""A run that a script drives."""

import json
import operator
import os
import signal
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from meanfree import _core, _process
from meanfree._case import plain_case
from meanfree._core import InputError, RunError
from meanfree._results import Results

WHOLE_NUMBERS = ("id", "type")


class _Ending:
    """What is left to do for a run once its `Simulation` is gone."""

    def __init__(self, run: _core.Run, scratch: tempfile.TemporaryDirectory[str], keeps_results: bool) -> None:
        self.run, self.scratch, self.keeps_results = run, scratch, keeps_results
        self.summary: dict[str, Any] | None = None
        _process.closers.append(self)

    def finish(self) -> dict[str, Any]:
        if self.summary is None:
            self.summary = json.loads(self.run.finish())
        return self.summary

    def __call__(self) -> None:
        if self not in _process.closers or _process.is_failing():
            return
        _process.closers.remove(self)
        was_open = self.summary is None and self.keeps_results
        summary = self.finish() if was_open else {}
        self.run.close()
        self.scratch.cleanup()
        if "error" in summary:
            raise RunError(summary["error"])


class Simulation:
    """A case, from a TOML file or a dict of the same shape, at its first step.

    Results go to the folder `out`, or else to a temporary one that lasts as long as this does. The other arguments are
    the options of `meanfree run`, with `overrides` as after `--set`. Under `mpirun`, all ranks make each call.
    """

    def __init__(
        self,
        case: str | os.PathLike[str] | Mapping[str, Any],
        out: str | os.PathLike[str] | None = None,
        *,
        device: str | None = None,
        threads: int | None = None,
        overrides: Sequence[str] = (),
        overwrite: bool = False,
        resume: bool = False,
        quiet: bool = False,
    ) -> None:
        if threads is not None and not 1 <= threads <= 4096:
            raise InputError(f"threads: is {threads}; give 1 to 4096")
        if resume and (overwrite or out is None):
            raise InputError("resume: goes on in a folder; give `out`, and not `overwrite`")
        scratch = tempfile.TemporaryDirectory(prefix="meanfree-")
        self.out = Path(_core.from_first(scratch.name), "results") if out is None else Path(out).absolute()
        self.rank, self.ranks = _core.rank()
        signals: list[int] = []
        self._signals = signals
        self._run = _core.Run(
            plain_case(case, Path(scratch.name)) if isinstance(case, Mapping) else os.fspath(case),
            [overrides] if isinstance(overrides, str) else list(overrides),
            str(self.out),
            device,
            threads or 0,
            overwrite,
            resume,
            None if quiet else _process.write,
            _process.columns(),
            lambda: bool(signals),
        )
        self._ending = _Ending(self._run, scratch, out is not None)
        self._clock = self._run.clock()

    @property
    def steps(self) -> int:
        """Taken so far."""
        return self._clock[0][0]

    @property
    def time(self) -> float:
        return self._clock[1][0]

    @property
    def time_step(self) -> float:
        return self._clock[1][1]

    @property
    def state_hash(self) -> str:
        return f"{self._run.state_hash():016x}"

    def facts(self) -> list[tuple[str, str]]:
        """What was chosen, as `meanfree check` prints it."""
        return self._run.facts()

    def step(self, count: int = 1) -> None:
        """Takes so many steps, also past the case's end."""
        if operator.index(count) < 0:
            raise InputError(f"step: is {count}; give 0 or more")
        steps, last = self._clock[0]
        self._advance(count)
        if steps < self.steps == self._clock[0][1] <= last:
            self._finish()

    def run(self) -> Results:
        """Goes to the case's end, and returns what is in the folder."""
        self._advance(None)
        return self.results()

    def results(self) -> Results:
        """Writes the outputs, the summary and the report for the present step, and returns what is in the folder."""
        self._finish()
        return Results(self.out, self)

    def totals(self) -> dict[str, float]:
        return dict(self._run.totals())

    def field(self, name: str) -> NDArray[Any]:
        """A copy in SI units, indexed [x, y, z, component]. 2D has no z, and a scalar no component."""
        values = self._run.field(name)
        return values.astype(np.int32) if name == "material" else values

    def set_field(self, name: str, values: ArrayLike) -> None:
        self._run.set_field(name, np.ascontiguousarray(values, np.float64))
        self._ending.summary = None

    def particles(self, name: str) -> dict[str, NDArray[Any]]:
        """Copies, in order of id."""
        arrays = self._run.particles(name)
        return {key: values.astype(np.int64) if key in WHOLE_NUMBERS else values for key, values in arrays.items()}

    def set_particles(self, name: str, arrays: Mapping[str, ArrayLike]) -> None:
        """Takes some or all of the arrays that `particles` gives."""
        self._run.set_particles(name, {key: np.ascontiguousarray(v, np.float64) for key, v in arrays.items()})
        self._ending.summary = None
        self._clock = self._run.clock()

    def close(self) -> None:
        """Finishes the folder, and frees the memory. That also happens when this is dropped, or the script ends."""
        if hasattr(self, "_ending"):
            self._ending()

    __del__ = close

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        if error is None or self.ranks == 1:
            self.close()

    def _finish(self) -> None:
        summary = self._ending.finish()
        if "error" in summary:
            raise RunError(summary["error"])

    def _advance(self, count: int | None) -> None:
        if count is not None or self.steps < self._clock[0][1]:
            self._ending.summary = None
        self._signals.clear()
        with _process.noting_signals(self._signals):
            has_arrived = self._run.advance(count)
            self._clock = self._run.clock()
            if not has_arrived:
                self._finish()
        if self._signals:
            signal.raise_signal(self._signals[0])
        elif not has_arrived:
            raise KeyboardInterrupt
