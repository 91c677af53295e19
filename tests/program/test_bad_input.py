"""Bad cases are refused with the place and the mend, and untidy ones give the clean result."""

import pytest

CASE = """\
solver = "fluid"
[constants]
U = 1
[domain]
size = [2, 1]
cells = [40, 20]
[time]
steps = 30
[fluid]
viscosity = 0.01
density = 1
[boundary]
y = "wall"
x_min = { kind = "inlet", velocity = ["U", 0] }
x_max = "outlet"
[[body]]
name = "rod"
shape = "sphere"
center = [0.5, 0.5]
radius = 0.1
[[output]]
name = "probe"
kind = "points"
at = [[1, 0.5]]
fields = ["velocity"]
"""


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("viscosity", "viscocity", 10, "nearest is 'viscosity'"),
        ("[fluid]", "[fluids]", 9, "nearest is 'fluid'"),
        ("shape", "shap", 18, "nearest is 'shape'"),
        ("radius", "raduis", 20, "nearest is 'radius'"),
        ('"outlet"', '"outflow"', 15, "nearest is 'outlet'"),
        ('["velocity"]', '["velocty"]', 25, "nearest is 'velocity'"),
        ('"U"', '"u"', 14, "nearest is 'U'"),
        ("density = 1\n", "", 9, "'density' is missing"),
        ("0.01", "-0.01", 10, "above 0"),
        ("0.01", "nan", 10, "finite"),
        ("0.01", "0,01", 10, "TOML"),
        ("0.01", '"0,01"', 10, "1.5"),
        ("0.01", '"0.01 * x"', 10, "cannot vary with x"),
        ("U = 1", "c = 1", 3, "built in"),
        ("U = 1", 'U = "2 * U"', 3, "depends on itself"),
        ("[40, 20]", "[40, 21]", 6, "cubes"),
        ("[40, 20]", "[40.5, 20]", 6, "whole number"),
        ("[40, 20]", "[4000000, 2000000]", 6, "of memory, and there are"),
        ("steps = 30", "steps = 30\nend = 1", 8, "keep one"),
        ('y = "wall"', 'y_min = "wall"', 12, "y_max has no kind"),
        ('y = "wall"', 'y_min = "wall"\ny_max = "periodic"', 13, "both periodic"),
        ('x_max = "outlet"', 'x_max = "wall"', 14, "no way out"),
        ('"U"', '"sqrt(y - 0.5)"', 14, "not finite at (0, 0.025)"),
        ('["U", 0]', '["U", 0, 0]', 14, "give 2"),
        ("[0.5, 0.5]", "[500, 500]", 16, "touches no cell"),
        ("radius = 0.1", "radius = 100", 16, "leaves no fluid"),
        ("radius = 0.1", "radius = 0.52", 14, "no way from the inlet"),
        ("[[body]]", "[body]", 16, "[[body]]"),
        ("[[1, 0.5]]", "[[3, 0.5]]", 24, "outside the domain"),
        ('"probe"', '"../probe"', 22, "names a file"),
        ("density = 1", 'density = 1\nlattice = "D3Q19"', 12, "D2Q9"),
    ],
)
def test_errors_name_the_line_and_the_mend(meanfree, old, new, line, words):
    assert old in CASE
    message = meanfree.refuse(CASE.replace(old, new))
    assert f"case.toml:{line}:" in message
    assert words in message


@pytest.mark.parametrize(
    ("override", "words"),
    [
        ("constants.V=2", "nearest is 'U'"),
        ("fluid.viscosty=2", "nearest is 'viscosity'"),
        ("output.3.every=2", "list of 1"),
        ("domain.cells=[4,", "quotes"),
        ("fluid.density.x=1", "single value"),
        ("fluid", "KEY=VALUE"),
    ],
)
def test_bad_overrides_name_themselves(meanfree, override, words):
    message = meanfree.refuse(CASE, override)
    assert f"--set {override}" in message
    assert words in message


def test_missing_mesh_names_the_case_and_the_file(meanfree):
    message = meanfree.refuse(CASE, 'body.0={ shape = "stl", file = "wing.stl" }')
    assert "body.0.file" in message
    assert "wing.stl: cannot be read" in message


@pytest.mark.parametrize(
    "untidy",
    [
        b"\xef\xbb\xbf" + CASE.encode(),
        CASE.replace("\n", "\r\n"),
        CASE.replace(" = ", "\t=\t"),
        CASE.replace('"wall"', '"Wall"').replace('"fluid"', '"FLUID"'),
        CASE.replace("30", "3e1").replace("[40, 20]", '[40.0, "4 * 5"]'),
    ],
)
def test_untidy_files_give_the_same_result(meanfree, untidy):
    assert meanfree.run(untidy).summary["state_hash"] == meanfree.run(CASE).summary["state_hash"]


def test_overrides_equal_edits(meanfree):
    edited = CASE.replace("U = 1", "U = 2").replace("[40, 20]", "[60, 30]").replace("radius = 0.1", "radius = 0.2")
    edited = edited.replace("density = 1", 'density = 1\ncollision = "bgk"').replace(
        '"outlet"', '{ kind = "outlet", pressure = "y" }'
    )
    overrides = [
        "constants.U=2",
        "domain.cells=[60,30]",
        "body.0.radius = U / 10",
        "fluid.collision=bgk",
        "boundary.x_max.pressure=y",
    ]
    assert meanfree.run(CASE, *overrides).summary["state_hash"] == meanfree.run(edited).summary["state_hash"]
