"""Mistakes in a case of any solver are named before the run starts, and untidy files do no harm."""

import random
import re
import shutil

import pytest
from support import meshes
from support.md import md_case, xyz_text
from support.plasma import SKIN, electrons, plasma_case
from support.program import EXAMPLES, fluid_case, inlet, output
from support.random_cases import GENERATORS
from support.sph import sph_case
from support.trials import odd_settings, result_of, take_or_refuse

import meanfree as mf

BALL = {"shape": "stl", "file": "ball é.stl", "scale": 0.03, "center": [0.1, 0.05, 0.05]}
STEPS = {"time": {"steps": 3}}
CASES = {
    "fluid": fluid_case([0.2, 0.1, 0.1], [20, 10, 10], viscosity=0.01, body=[BALL], **STEPS)
    | {"boundary": {"all": "wall", "x_min": inlet(1, 0, 0), "x_max": "outlet"}, "output": [output("totals")]},
    "plasma": plasma_case(
        [2 * SKIN] * 2, [10, 10], plasma={"background": True}, species=[electrons(per_cell=2)], **STEPS
    )
    | {"initial": {"E": [0, 1e9, 0]}, "output": [output("totals"), output("image", field="E_y")]},
    "md": md_case({"file": "atoms é.xyz", "temperature": 1}, 3),
    "sph": sph_case([0.2, 0.1, 0.1], 0.01, [0.1, 0.1, 0.05], 0, body=[BALL]) | STEPS,
}


@pytest.fixture(autouse=True)
def files(meanfree, monkeypatch):
    monkeypatch.chdir(meanfree.folder)
    meshes.write_stl(meanfree.folder / BALL["file"], meshes.sphere(8))
    text = xyz_text([[6, 0, 0], [0, 6, 0], [0, 0, 6]], ["Ar"] * 2, [[1, 1, 1], [2.2, 1, 1]])
    (meanfree.folder / "atoms é.xyz").write_text(text)


def probe(*at):
    return f"output.0={{name='a', kind='points', at=[{list(at)}], fields=['{'E' if len(at) == 2 else 'velocity'}']}}"


MISTAKES = [
    *[
        (solver, override, words)
        for solver in ("fluid", "sph")
        for override, words in [
            ("body.0={shape='stl', file='ball é.stl', scale=30, translate=[100, 50, 50]}", "(body1|bodies).*scale"),
            ("body.0.scale=30", "(body1|bodies).*scale"),
            ("body.0={shape='sphere', center=[5, 5, 5], radius=0.02}", "body1"),
            ("body.0={shape='formula', inside='1 + x'}", "body1"),
            ("body.0={shape='formula', inside='sqrt(x - 0.1) - 0.1'}", "body1.*not a number"),
            (probe(0.3, 0, 0), "output.0.at.0.*outside"),
        ]
    ],
    ("fluid", "body.0={shape='sphere', center=[0.1012, 0.0523, 0.0511], radius=1e-5}", "body1"),
    ("fluid", "boundary.x_max=wall", "x_min.*outlet"),
    ("fluid", "body.0={shape='box', lower=[0.1, -1, -1], size=[1e-4, 3, 3]}", "x_min.*outlet"),
    ("fluid", "boundary.x_min.velocity.0=sqrt(y - 0.05)", "x_min.*finite"),
    ("fluid", "boundary.x_max.pressure=log(y - 0.05)", "x_max.*finite"),
    ("fluid", "initial.velocity=['sqrt(x - 0.1)', 0, 0]", "initial.*finite"),
    ("fluid", "initial.pressure=sqrt(x - 0.1)", "initial.*finite"),
    ("fluid", "fluid.acceleration=['sqrt(x - 0.1)', 0, 0]", "acceleration.*finite"),
    ("fluid", "fluid.acceleration=['sqrt(1e-9 - t)', 0, 0]", "acceleration.*finite"),
    ("fluid", "body.0.surface_velocity=['sqrt(x - 0.1)', 0, 0]", "surface_velocity.*finite"),
    ("plasma", probe(1, 0), "output.0.at.0.*outside"),
    ("plasma", f"species.0.density=1e24 * sqrt(x - {SKIN})", "density.*finite"),
    ("plasma", f"species.0.u=['sqrt(x - {SKIN})', 0, 0]", r"species.0.*\.u.*finite"),
    ("plasma", f"species.0.u_spread=sqrt(x - {SKIN})", "u_spread.*finite"),
    ("plasma", f"initial.E.0=sqrt(x - {SKIN})", "initial.*finite"),
    ("plasma", f"external.B=['sqrt(x - {SKIN})', 0, 0]", "external.*finite"),
    ("plasma", "external.B=['sqrt(1e-18 - t)', 0, 0]", "external.*finite"),
    ("plasma", "species.0.density=1e24 * (x > 1)", "density"),
    ("md", "pair.0={potential='formula', energy='sqrt(2 - r)', cutoff=2.5}", "pair.0.*finite"),
    ("fluid", "fluid.acceleration=[0, 0, 1e300]", "acceleration.*units"),
    ("md", "atoms={lattice='sc', repeat=[2, 2, 2], density=1e-30}", "atoms.*too large"),
    ("md", "output.0={name='a', kind='track', ids=[7]}", "output.0.ids.*7"),
    ("sph", "liquid.0.lower=[1, 1, 1]", "liquid.0"),
    ("sph", "liquid.0.velocity=['sqrt(x - 0.05)', 0, 0]", "velocity.*finite"),
    ("sph", "sph.damping=sqrt(x - 0.05)", "damping.*finite"),
    ("sph", "sph.gravity=[0, 0, 'sqrt(1e-9 - t)']", "gravity.*finite"),
    ("sph", "body.0.motion={translate=['t * sqrt(1e-9 - t)', 0, 0]}", "motion.*finite"),
]


@pytest.mark.parametrize(("solver", "override", "words"), MISTAKES)
def test_a_mistake_is_named_before_the_run(meanfree, solver, override, words):
    message = meanfree.refuse(CASES[solver], override)
    assert re.search(words, message.replace(override, "")), message
    with pytest.raises(mf.InputError) as caught:
        mf.Simulation(meanfree.folder / "case.toml", overrides=[override])
    assert message == f"meanfree: {caught.value}\n"


@pytest.mark.parametrize(
    ("example", "override"),
    [
        ("cavity", "domain.cells=[1e6, 1e6]"),
        ("car", "domain.cells=[25600, 9600, 6400]"),
        ("two_stream", "domain.cells=[1e6, 1e5]"),
        ("bubble", "species.0.per_cell=1e6"),
        ("melt", "constants.N=2000"),
        ("dam_break", "sph.spacing=3e-6"),
        ("wave_tank", "sph.spacing=1e-4"),
    ],
)
def test_a_case_too_large_for_the_memory_is_refused_with_both_numbers(meanfree, example, override):
    message = meanfree.refuse(EXAMPLES / f"{example}.toml", override)
    assert re.search(r"needs.* [\d.]+ [GTPE]iB.* [\d.]+ [MGT]iB", message), message


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a" + ".a" * 200_000 + " = 1", "limit"),
        ("a = " + "[" * 1000 + "]" * 1000, "nested|limit"),
        ("[constants]\n" + "".join(f"a{n} = 1\n" for n in range(100_000)), "limit"),
        ("[constants]\na = '" + "(" * 5000 + "1" + ")" * 5000 + "'", "limit"),
        ("#" * 17_000_000, "limit"),
    ],
    ids=["keys", "lists", "constants", "formula", "file"],
)
def test_input_past_a_limit_is_refused(meanfree, text, words):
    assert re.search(words, meanfree.refuse(text))


UNTIDY = {
    "windows": lambda text: "\ufeff" + text.replace("\n", " \r\n"),
    "tabs": lambda text: text.replace(" = ", "\t=\t"),
    "upper words": lambda text: re.sub(r'(?<!file = )(?<!name = )"\w+"', lambda word: word[0].upper(), text),
    "upper keys": lambda text: re.sub(r"\w+ =", lambda key: key[0].title(), text),
    "lower case": str.lower,
    "floats": lambda text: re.sub(r"(?<=[ \[])(\d+)(?=[,\] \n])", r"\1.0e0", text),
}


@pytest.mark.parametrize("solver", CASES)
def test_an_untidy_case_in_an_untidy_folder_gives_the_same(meanfree, solver):
    expected = result_of(meanfree.run(CASES[solver]))
    folder = shutil.copytree(meanfree.folder, meanfree.folder / "mes données (2)")
    text = (folder / "case.toml").read_text()
    for name, untidy in UNTIDY.items():
        (path := folder / f"{name} ü.toml").write_bytes(untidy(text).encode())
        assert result_of(meanfree.run(path, "time.steps=3")) == expected, name


def test_a_flow_that_diverges_while_means_are_taken_is_explained(meanfree):
    means = [output("totals", average_from=0), output("force", body="body1", average_from=0, every=1)]
    process, _ = meanfree.attempt(CASES["fluid"] | {"output": means}, "fluid.speed=1", "boundary.x_min.velocity.0=1e30")
    assert (process.returncode, "diverged" in process.stderr) == (1, True), process.stderr


def test_an_energy_that_overflows_fails_the_run(meanfree):
    process, _ = meanfree.attempt(CASES["md"], "pair.0={potential='formula', energy=-1e30, cutoff=2.5}")
    assert (process.returncode, "potential_energy has overflowed" in process.stderr) == (1, True), process.stderr


def test_a_key_in_two_letter_cases_is_refused(meanfree):
    assert "twice" in meanfree.refuse(CASES["md"] | {"MD": {"units": "real"}})


@pytest.mark.parametrize("solver", GENERATORS)
def test_odd_values_are_taken_or_refused(meanfree, solver):
    case = GENERATORS[solver](1, meanfree.folder)
    for setting in random.Random(1).sample(odd_settings(case), 40):
        take_or_refuse(meanfree, meanfree.write(case), setting)
