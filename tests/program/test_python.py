"""The Python package, against the command line."""

import os
import signal
import subprocess
import sys
import threading
import time

import numpy as np
import pytest
from support import meshes
from support.cases import busy_case, vessel_case, with_tracers
from support.md import crystal, lj, md_case
from support.plasma import DENSITY, OMEGA_P, SKIN, C, electrons, plasma_case, random_case
from support.program import DEVICE, EXAMPLES, PACKAGE, fluid_case, output
from support.sph import sph_case

import meanfree as mf

CASES = {
    "fluid": with_tracers(vessel_case(3)),
    "plasma": random_case(3, steps=30),
    "md": md_case(crystal([4, 4, 4]), 60),
    "sph": sph_case([0.2, 0.15], 0.005, [0.1, 0.1], 0.02),
}
SPECIES = {"fluid": "dye", "plasma": "electrons", "md": "atoms", "sph": "liquid"}
VORTICES = fluid_case(
    [2 * np.pi] * 2,
    [48, 48],
    viscosity=0.05,
    fluid={"speed": 1},
    time={"end": 2},
    boundary={"all": "periodic"},
    output=[output("totals", every=20), output("snapshot", fields=["velocity", "pressure"])],
)


def simulate(case, **options):
    return mf.Simulation(case, device=DEVICE, quiet=True, **options)


@pytest.mark.parametrize("solver", CASES)
def test_a_dict_a_file_and_the_command_line_give_the_same(meanfree, solver):
    expected = meanfree.run(CASES[solver])
    whole = simulate(meanfree.write(CASES[solver])).run()
    assert whole.summary["state_hash"] == expected.summary["state_hash"]
    with simulate(CASES[solver], out=meanfree.folder / "stepped") as sim:
        for count in [0, 1, 7, expected.summary["steps"] - 8]:
            sim.totals(), sim.particles(SPECIES[solver])
            sim.step(count)
        assert (sim.state_hash, sim.time) == (expected.summary["state_hash"], expected.summary["time"])
        totals = sim.totals()
    assert {path.name: path.read_text() for path in sim.out.glob("*.csv")} == expected.tables()
    assert mf.open(sim.out).summary["status"] == "finished"
    assert list(totals) == list(expected.table("totals").dtype.names[2:])
    if solver != "fluid":
        assert list(totals.values()) == pytest.approx(expected.last("totals")[0].tolist()[2:], rel=1e-13)


@pytest.mark.parametrize("solver", CASES)
def test_writing_back_what_was_read_changes_next_to_nothing(solver):
    plain, edited = simulate(CASES[solver]), simulate(CASES[solver])
    for sim in (plain, edited):
        sim.step(5)
    edited.set_particles(SPECIES[solver], edited.particles(SPECIES[solver]))
    for name in {"fluid": ["velocity", "pressure"], "plasma": ["E", "B"]}.get(solver, []):
        edited.set_field(name, edited.field(name))
    for sim in (plain, edited):
        sim.step(300 if solver == "fluid" else 20)
    for key, expected in plain.particles(SPECIES[solver]).items():
        found = edited.particles(SPECIES[solver])[key]
        np.testing.assert_allclose(found, expected, atol=2e-4 * abs(expected).max(), err_msg=key)
    assert edited.totals() == pytest.approx(plain.totals(), rel=1e-3, abs=1e-4)


def test_a_written_flow_decays_as_it_should(tmp_path):
    sim = simulate(VORTICES, out=tmp_path)
    x, y = np.meshgrid(*[(np.arange(48) + 0.5) * np.pi / 24] * 2, indexing="ij")
    velocity = np.stack([np.sin(x) * np.cos(y), -np.cos(x) * np.sin(y)], axis=-1)
    sim.set_field("velocity", velocity)
    sim.set_field("pressure", (np.cos(2 * x) + np.cos(2 * y)) / 4)
    np.testing.assert_allclose(sim.field("velocity"), velocity, atol=1e-6)
    results = sim.run()
    np.testing.assert_allclose(sim.field("velocity"), velocity * np.exp(-0.2), atol=5e-3)
    np.testing.assert_allclose(sim.field("vorticity"), 2 * np.sin(x) * np.sin(y) * np.exp(-0.2), atol=0.02)
    assert results.table("totals")["kinetic_energy"][0] == pytest.approx(np.pi**2, rel=1e-5)
    last = results.snapshots("snapshot")[-1]
    assert (last.step, last.time, sorted(last)) == (sim.steps, sim.time, ["pressure", "velocity"])
    np.testing.assert_allclose(last["velocity"], sim.field("velocity"), atol=1e-6)
    np.testing.assert_allclose(last.axes["x"], x[:, 0])


def test_written_fields_and_particles_make_the_waves_of_a_plasma():
    case = plasma_case([4 * SKIN, SKIN], [64, 2], time={"steps": 0})
    light = simulate(case)
    nodes = np.arange(64)[:, None] * [1, 1] * 2 * np.pi / 64
    light.set_field("E_y", 1e9 * np.sin(nodes))
    light.set_field("B_z", 1e9 / C * np.sin(nodes + np.pi / 64))
    light.step(40)
    np.testing.assert_allclose(
        light.field("E")[..., 1], 1e9 * np.sin(nodes - light.time * OMEGA_P * np.pi / 2), atol=3e6
    )

    cold = simulate(case | {"plasma": {"background": True}, "species": [electrons(per_cell=[4, 1])]})
    given = cold.particles("electrons")
    given["u"][:, 0] = 1e-3 * np.sin(given["position"][:, 0] / SKIN * np.pi / 2)
    cold.set_particles("electrons", given)
    cold.step(round(np.pi / OMEGA_P / cold.time_step))
    np.testing.assert_allclose(cold.particles("electrons")["u"], -given["u"], atol=1e-5)
    cold.set_particles("electrons", {key: given[key][::2] for key in ("position", "u", "weight")})
    cold.step(3)
    totals = cold.totals()
    assert (totals["particles"], totals["lost"], totals["gauss_error"] < 1e-5) == (256, 0, True)
    assert cold.field("density_electrons").mean() == pytest.approx(DENSITY / 2, rel=1e-5)


def test_atoms_whose_velocities_are_turned_go_back():
    sim = simulate(md_case(crystal([4, 4, 4]), 0, md={"precision": "float64"}))
    start = sim.particles("atoms")
    energy = sim.totals()["potential_energy"]
    sim.step(100)
    sim.set_particles("atoms", {"velocity": -sim.particles("atoms")["velocity"]})
    sim.step(100)
    np.testing.assert_allclose(sim.particles("atoms")["velocity"], -start["velocity"], atol=1e-8)
    sim.step(50)
    sim.set_particles("atoms", {"position": start["position"][::-1]})
    assert sim.totals()["potential_energy"] == pytest.approx(energy, rel=1e-12)


@pytest.mark.parametrize("solver", CASES)
def test_snapshots_read_as_the_state_does(solver):
    name = SPECIES[solver]
    fields = {"fluid": {"fields": ["velocity", "material"]}, "plasma": {"fields": ["E", "rho"]}}.get(solver, {})
    sim = simulate(CASES[solver] | {"output": [output("snapshot", species=name, **fields)]})
    last = sim.run().snapshots("snapshot")[-1]
    for key, expected in sim.particles(name).items():
        found = last.particles[name][key]
        found = found[:, : expected.shape[1]] if expected.ndim == 2 else found
        np.testing.assert_allclose(found, expected, rtol=1e-6, atol=1e-7 * abs(expected).max(), err_msg=key)
    for key in fields.get("fields", []):
        np.testing.assert_allclose(last[key], sim.field(key), rtol=1e-6)


def test_arrays_stand_for_files():
    mask = np.zeros((12, 10, 8), bool)
    mask[3:6, 2:4, 1:7] = True
    box = fluid_case([1.2, 1, 0.8], [12, 10, 8], time={"steps": 0}, boundary={"all": "wall"})
    ball = {"shape": "stl", "file": 0.2 * meshes.sphere() + [0.9, 0.7, 0.4]}
    materials = simulate(box | {"body": [{"shape": "voxels", "file": mask}, ball]}).field("material")
    np.testing.assert_array_equal(materials == 1, mask)
    assert (materials == 2).sum() == 32

    positions = np.array([[1, 1, 1], [2.5, 1, 1.0]])
    r = np.linspace(0.8, 3, 400)
    table = {"potential": "table", "file": np.c_[r, 4 * (r**-12 - r**-6), 48 * r**-13 - 24 * r**-7], "cutoff": 2.5}
    for case in [
        md_case({"file": positions}, 0, domain={"size": [9, 9, 9]}, pair=[table]),
        md_case({"file": {"position": positions[:, :2], "box": [9, 9], "type": [1, 2]}}, 0, pair=[lj()]),
    ]:
        assert simulate(case).totals()["potential_energy"] == pytest.approx(4 * (1.5**-12 - 1.5**-6), rel=1e-5)

    listed = {"position": np.array([[0.1, 0.2], [0.7, 0.5]]) * SKIN, "u": [[1, 2, 3], [0, 0, 1]], "weight": 5}
    beam = {"name": "beam", "particle": "proton", "file": listed}
    case = plasma_case([SKIN] * 2, [8, 8], time={"steps": 0}, species=[beam])
    with pytest.raises(mf.InputError, match="background"):
        simulate(case)
    for key, found in simulate(case | {"plasma": {"background": True}}).particles("beam").items():
        np.testing.assert_allclose(found, listed.get(key, [0, 1]), rtol=1e-6)


def test_errors_are_exceptions_with_the_messages_of_the_command_line(meanfree):
    with pytest.raises(mf.InputError) as caught:
        simulate(meanfree.write(VORTICES | {"fluid": {"viscosty": 1}}))
    assert meanfree.refuse(meanfree.folder / "case.toml") == f"meanfree: {caught.value}\n"
    fluid, atoms = simulate(VORTICES), simulate(CASES["md"])
    before = fluid.state_hash, atoms.state_hash
    for call, message in [
        (lambda: simulate(VORTICES | {"seed": None}), "seed: is None"),
        (lambda: simulate(VORTICES, out=fluid.out), "already holds results"),
        (lambda: fluid.field("velocty"), "nearest is 'velocity'"),
        (lambda: fluid.set_field("velocity", np.zeros((48, 48))), r"give \(48, 48, 2\)"),
        (lambda: fluid.set_field("pressure", np.diag([np.nan] * 48, 1)[:48, :48]), r"nan at \[0, 1\]"),
        (lambda: fluid.set_field("velocity", np.full((48, 48, 2), 50)), "fluid.speed"),
        (lambda: fluid.particles("dye"), "tracer"),
        (lambda: fluid.step(-1), "0 or more"),
        (lambda: atoms.field("velocity"), "no grid"),
        (lambda: atoms.set_particles("atoms", {"id": np.arange(256)[::-1]}), "cannot change"),
        (lambda: mf.open(meanfree.folder), "holds no results"),
    ]:
        with pytest.raises(mf.InputError, match=message):
            call()
    assert (fluid.state_hash, atoms.state_hash) == before

    failing = simulate(VORTICES, overrides=["fluid.acceleration=[50, 0]"])
    for _ in range(2):
        with pytest.raises(mf.RunError, match=r"fluid\.speed"):
            failing.run()
    assert mf.open(failing.out).report.exists()
    failing.close()
    with pytest.raises(mf.InputError, match="closed"):
        failing.step()


def test_other_threads_run_meanwhile_and_may_step():
    sim = simulate(busy_case(3, "slip", "float32"), threads=1)
    worker = threading.Thread(target=sim.step, args=[600])
    worker.start()
    wakings = 0
    while worker.is_alive():
        time.sleep(0.001)
        wakings += 1
    assert (sim.steps, wakings > 10) == (600, True)


LONG_RUN = f"""
import meanfree
sim = meanfree.Simulation({str(EXAMPLES / "cavity.toml")!r}, "out", overrides=["time.end=1e6"], resume=True)
try:
    sim.run()
except KeyboardInterrupt:
    sim.step(3)
    print("went on to", sim.steps)
"""


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_a_script_with_a_checkpoint(tmp_path, number):
    environment = os.environ | {"PYTHONPATH": str(PACKAGE)}
    with subprocess.Popen(
        [sys.executable, "-c", LONG_RUN],
        cwd=tmp_path,
        env=environment,
        stdout=subprocess.PIPE,
        # A job in the background inherits a signal that is ignored.
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    ) as run:
        while not (tmp_path / "out" / ".meanfree-files").exists() and run.poll() is None:
            time.sleep(0.05)
        time.sleep(0.5)
        run.send_signal(number)
        text = run.communicate(timeout=60)[0].decode()
    summary = mf.open(tmp_path / "out").summary
    assert (summary["status"], (tmp_path / "out" / "checkpoint.h5").exists()) == ("stopped", True)
    assert (run.returncode, f"went on to {summary['steps']}" in text) == (
        (0, True) if number == signal.SIGINT else (-number, False)
    )


ON_RANKS = """
import sys, meanfree
sim = meanfree.Simulation("case.toml", device="cpu", quiet=True)
sim.step(9)
name, field = sys.argv[1:]
sim.set_field(field, sim.field(field)[::-1] / 2)
particles = sim.particles(name)
sim.set_particles(name, particles | {"position": particles["position"][::-1]})
sim.step(9)
if sim.rank == sim.ranks - 1:
    print(sim.ranks, file=sys.stderr)
line = sim.state_hash, sim.field(field).sum(), sim.particles(name)["position"].sum(), sim.totals()
if sim.rank == sim.ranks - 1:
    print(line)
"""


@pytest.mark.parametrize(("solver", "field"), [("fluid", "velocity"), ("plasma", "E")])
def test_a_script_gives_the_same_on_any_ranks(meanfree, solver, field):
    meanfree.write(CASES[solver])
    alone, shared = (meanfree.script(ON_RANKS, SPECIES[solver], field, ranks=ranks) for ranks in (None, 3))
    assert (alone.returncode, shared.returncode, shared.stderr) == (0, 0, "3\n"), alone.stderr
    assert shared.stdout == alone.stdout


def test_an_exception_on_one_rank_ends_all(meanfree):
    meanfree.write(CASES["md"])
    text = "import meanfree\nsim = meanfree.Simulation('case.toml', 'out')\nassert sim.rank == 0\nsim.run()"
    process = meanfree.script(text, ranks=2)
    assert (process.returncode != 0, "AssertionError" in process.stderr) == (True, True)


def test_the_package_has_the_command_and_names_a_missing_library(meanfree):
    text = "import sys, meanfree.__main__ as command\nstatus = command.main()\n"
    text += "assert 'numpy' not in sys.modules\nsys.exit(status)"
    assert meanfree.script(text, "examples").stdout == meanfree.call("examples").stdout
    assert meanfree.script(text, "run", "none.toml").returncode == 2
    with pytest.raises(ImportError, match="apt-get install libhwy-dev"), mf._libraries.name_missing_library():
        raise ImportError("libhwy.so.1: cannot open shared object file")
