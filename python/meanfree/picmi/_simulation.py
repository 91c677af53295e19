"""PICMI's Simulation: it makes a case of its parts, and runs that."""

import itertools
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any, ClassVar

import picmistandard
from pydantic import PrivateAttr

from meanfree import _core, _simulation
from meanfree._case import plain_case
from meanfree._core import InputError
from meanfree.picmi import _classes as classes
from meanfree.picmi._arguments import Checked, unsupported
from meanfree.picmi._diagnostics import outputs_of
from meanfree.picmi._fields import external_table, grid_tables, laser_table, smoothing_passes
from meanfree.picmi._frame import Frame
from meanfree.picmi._species import species_table

SHAPES = {"linear": 1, "quadratic": 2, "cubic": 3, 1: 1, 2: 2, 3: 3}


def _set_aside(folder: Path) -> None:
    """A script is often run again. Its earlier results get another name."""
    if (
        _core.rank()[0] == 0
        and (folder / ".meanfree-files").exists()
        and not Path.cwd().is_relative_to(folder.resolve())
    ):
        names = (Path(f"{folder}.old.{n}") for n in itertools.count(1))
        folder.rename(next(name for name in names if not name.exists()))


def _delay_lasers(case: dict[str, Any]) -> None:
    """WarpX's antennas are half a step late. With the same delay, the light's phase agrees too."""
    if case["laser"]:
        with tempfile.TemporaryDirectory() as scratch:
            step = _core.time_step(plain_case(case, Path(scratch)))
        for laser in case["laser"]:
            laser["peak_time"] += step / 2


class Simulation(Checked, picmistandard.PICMI_Simulation):
    """Its `meanfree_device`, `meanfree_threads` and `meanfree_precision` are as on the command line or in a case."""

    lacks = ("interactions", "injection_plane_positions")
    takes = ("warpx_use_filter", "warpx_particle_pusher_algo", "warpx_random_seed")
    only: ClassVar[classes.Only] = {
        "gamma_boost": (1,),
        "warpx_current_deposition_algo": ("esirkepov",),
        "warpx_charge_deposition_algo": ("standard",),
        "warpx_field_gathering_algo": ("energy-conserving",),
        "warpx_grid_type": ("staggered",),
    }

    meanfree_device: str | None = None
    meanfree_threads: int | None = None
    meanfree_precision: str = "float32"

    _running: _simulation.Simulation | None = PrivateAttr(None)
    _parts: int = PrivateAttr(0)

    def _one_of(self, name: str, values: Iterable[Any], default: Any) -> Any:
        found = {value for value in values if value is not None}
        if len(found) > 1:
            raise unsupported(self, name, sorted(map(str, found)), "give all species the same")
        return found.pop() if found else default

    def _case(self, steps: int | None) -> tuple[dict[str, Any], Path]:
        solver = self.solver
        if not isinstance(solver, classes.ElectromagneticSolver):
            raise unsupported(self, "solver", type(solver).__name__, "give an ElectromagneticSolver")
        if not isinstance(solver.grid, classes.Cartesian2DGrid | classes.Cartesian3DGrid):
            raise unsupported(solver, "grid", type(solver.grid).__name__, "give a Cartesian one in 2D or 3D")
        for part in (self, solver, solver.grid):
            part.check()
        frame = Frame(solver.grid.number_of_dimensions)
        case = {"solver": "plasma"} | grid_tables(solver.grid)
        seeds = [getattr(layout, "seed", None) for layout in self.layouts]
        case["seed"] = self._one_of("seed", seeds, self.foreign("warpx_random_seed", 0))
        case["species"], names, each = self._species(case, frame)

        shapes = [self.particle_shape if one.particle_shape is None else one.particle_shape for one in each]
        if unknown := [shape for shape in shapes if shape not in SHAPES and shape is not None]:
            raise unsupported(self, "particle_shape", unknown[0], "give linear, quadratic or cubic")
        pusher = self.foreign("warpx_particle_pusher_algo", "boris")
        filters = bool(self.foreign("warpx_use_filter", True))
        case["plasma"] = {
            "shape": self._one_of("particle_shape", map(SHAPES.get, shapes), 1),
            "pusher": self._one_of("method", [(one.method or pusher).lower() for one in each], pusher),
            "field_solver": solver.method or "yee",
            "courant": solver.cfl or 0.999,
            "smoothing": smoothing_passes(solver.source_smoother, True) if filters else 0,
            "precision": self.meanfree_precision,
            "background": True,
        }
        case["time"] = self._time(steps)
        lasers = zip(self.lasers, self.laser_injection_methods, strict=True)
        case["laser"] = [laser_table(laser, antenna, frame) for laser, antenna in lasers]
        _delay_lasers(case)
        case["external"] = external_table(self.applied_fields, frame)
        folder, case["output"] = outputs_of(self.diagnostics, names, frame)
        return case, folder

    def _species(self, case: dict[str, Any], frame: Frame) -> tuple[list[Any], dict[Any, list[str]], list[Any]]:
        domain = case["domain"] | ({"window": case["window"]["axis"]} if "window" in case else {})
        tables: list[dict[str, Any]] = []
        names: dict[Any, list[str]] = {}
        each: list[Any] = []
        for added, layout, has_field in zip(self.species, self.layouts, self.initialize_self_fields, strict=True):
            if getattr(layout, "grid", None) not in (None, self.solver.grid):
                raise unsupported(layout, "grid", "another", "give the solver's")
            members = added.species_instances_list if isinstance(added, classes.MultiSpecies) else [added]
            for one in members:
                one.check()
                names[one] = [one.name or one.particle_type or f"species{len(tables)}"]
                table = species_table(one, layout, [case["seed"], len(tables)], frame, domain)
                tables.append({"name": names[one][0], "self_field": bool(has_field)} | table)
            names[added] = [names[one][0] for one in members]
            each += members
        return tables, names, each

    def _time(self, steps: int | None) -> dict[str, Any]:
        if self.max_steps is not None and self.max_time is not None:
            raise unsupported(self, "max_time", self.max_time, "give that or max_steps")
        if self.max_steps is None and self.max_time is None and steps is None:
            raise InputError("Simulation: has no end; give max_steps or max_time, or step() a number")
        end = (
            {"end": self.max_time}
            if self.max_time is not None
            else {"steps": steps if self.max_steps is None else self.max_steps}
        )
        return end | ({} if self.time_step_size is None else {"step": self.time_step_size})

    def _start(self, steps: int | None) -> _simulation.Simulation:
        parts = sum(map(len, [self.species, self.lasers, self.applied_fields, self.diagnostics, self.interactions]))
        if self._running is None:
            case, folder = self._case(steps)
            _set_aside(folder)
            options: dict[str, Any] = {"device": self.meanfree_device, "threads": self.meanfree_threads}
            self._running = _simulation.Simulation(case, folder, quiet=self.verbose == 0, **options)
            self._parts = parts
        if parts != self._parts:
            raise InputError("Simulation: has begun, and takes no more parts; add them before the first step")
        return self._running

    @property
    def extension(self) -> _simulation.Simulation:
        """The `meanfree.Simulation` behind it, with its arrays."""
        return self._start(None)

    def step(self, nsteps: int | None = None) -> None:
        """With no number, it goes to the end."""
        running = self._start(nsteps)
        running.run() if nsteps is None else running.step(nsteps)

    def run(self) -> None:
        self.step()

    def initialize_inputs(self) -> None:
        """WarpX's scripts call these two. The first checks the parts. The second starts a run that has an end."""
        self._case(0)

    def initialize_warpx(self) -> None:
        if self.max_steps is not None or self.max_time is not None:
            self._start(None)

    def write_input_file(self, file_name: str = "case.toml") -> None:
        """A case for `meanfree run`. Listed particles go into files beside it."""
        path = Path(file_name).absolute()
        if _core.rank()[0] == 0:
            path.write_text(_core.to_toml(plain_case(self._case(0)[0], path.parent)) + "\n", encoding="utf-8")
