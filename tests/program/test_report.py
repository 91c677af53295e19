"""The report in a browser, and the picture of `check`."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright
from support.cases import busy_case, vessel_case, with_tracers
from support.md import crystal, md_case
from support.plasma import random_case
from support.program import EXAMPLES, fluid_case, output
from support.sph import sph_case


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("chromium is not installed")
    with sync_playwright() as playwright:
        # It cannot start with a sanitizer's library.
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), env=os.environ | {"LD_PRELOAD": ""})


@pytest.fixture
def view(browser, tmp_path):
    """Opens a copy of a report, far from its folder. It must ask for nothing else, and raise no error."""
    page = browser.new_page(offline=True)
    problems = []
    page.on("pageerror", problems.append)
    page.on("console", problems.append)
    page.on("dialog", problems.append)
    page.on("request", lambda request: request.url.endswith("alone.html") or problems.append(request))

    def show(folder):
        page.goto(shutil.copy(folder / "report.html", tmp_path / "alone.html").as_uri())
        return page

    yield show
    page.close()
    assert problems == []


def section(page, name):
    return page.locator("section").filter(has=page.locator("h2", has_text=name)).first


def test_a_flow_has_plots_with_units_sliders_and_its_bodies(meanfree, view):
    case = with_tracers(vessel_case(3))
    probes = output("points", at=[[0.4, 0.4, 0.3], [0, 0, 0]], fields=["pressure"], every=50)
    case["output"] += [output("image", field="velocity_x", every=50), probes]
    page = view(meanfree.run(case, ranks=2).folder)
    for name, labels in [("force", ["force (N)", "torque (N m)", "time (s)"]), ("flux", ["flow_rate (m³/s)"])]:
        assert all(label in section(page, name).text_content() for label in labels)
    assert "pressure (Pa)" in section(page, "points").text_content()
    assert section(page, "Bodies").locator("img").evaluate("image => image.naturalWidth") > 500
    assert "steps" in section(page, "Where the time went").inner_text()
    assert section(page, "The case").locator("pre").text_content() == (meanfree.folder / "case.toml").read_text()
    for name, shown in [("image", "img"), ("line", ".plots")]:
        before = section(page, name).locator(shown).evaluate("node => node.outerHTML")
        section(page, name).locator("input").fill("0")
        assert section(page, name).locator(shown).evaluate("node => node.outerHTML") != before
    assert (
        section(page, "image")
        .locator("img")
        .evaluate("image => image.decode().then(() => image.alt)")
        .endswith("0.png")
    )


@pytest.mark.parametrize(
    ("case", "label"),
    [
        (random_case(3), "electric_energy (J"),
        (md_case(crystal([3] * 3), 9, output=[output("totals"), output("rdf", range=2, bins=9)]), "r (σ)"),
        (sph_case([0.2, 0.15], 0.01, [0.1, 0.1], 0.01), "mass (kg/m)"),
    ],
    ids=["plasma", "md", "sph"],
)
def test_each_solver_has_its_units(meanfree, view, case, label):
    assert label in view(meanfree.run(case).folder).locator("body").text_content()


def test_a_failed_run_has_one_and_names_stay_text(meanfree, view):
    hostile = "</script><script>alert(1)</script><img src=x> @DATA@ <!--"
    case = busy_case(2, "slip", "float32")
    case["body"][1]["name"] = hostile
    path = meanfree.write(case).rename(meanfree.folder / "<script>.toml")
    process, folder = meanfree.attempt(path, "fluid.acceleration=['1e3 * y', 0]", "fluid.speed=1")
    page = view(folder)
    assert (process.returncode, page.title(), page.locator("h1").inner_text()) == (1, "<script>", "<script>")
    assert process.stderr.removeprefix("meanfree: ").strip() in page.locator("body").text_content()
    assert hostile in section(page, "What was run").text_content()


def test_a_long_table_is_thinned_and_keeps_its_end(meanfree, view):
    case = fluid_case([1, 1], [2, 2], time={"steps": 50001, "step": 0.01}, boundary={"all": "periodic"})
    results = meanfree.run(
        case | {"fluid": case["fluid"] | {"acceleration": [1e-5, 0]}, "output": [output("totals", every=1)]}
    )
    text = section(view(results.folder), "totals").text_content()
    assert "one in 4 of its steps" in text
    assert f"mean_velocity_x: {results.last('totals')['mean_velocity_x'][0]:.6g}" in text


@pytest.mark.parametrize("name", ["pyramid", "cylinder", "dam_break"])
def test_check_draws_the_geometry(meanfree, name):
    assert meanfree.call("check", EXAMPLES / f"{name}.toml", "--picture").returncode == 0
    plain = (meanfree.folder / f"{name}-geometry.png").read_bytes()
    ball = "body=[{shape='formula', inside='abs(x - 0.05) + abs(y - 0.05) - 0.03'}]"
    options = ["--set", ball, "--set", "output=[]", "--picture", "other.png"]
    assert meanfree.call("check", EXAMPLES / f"{name}.toml", *options).returncode == 0
    assert plain.startswith(b"\x89PNG")
    assert plain != (meanfree.folder / "other.png").read_bytes()


def test_check_writes_over_no_case(meanfree):
    process = meanfree.call("check", EXAMPLES / "cylinder.toml", "--picture", "case.toml")
    assert (process.returncode, list(meanfree.folder.iterdir())) == (2, [])
