"""The manual names each key that the program takes, and no other."""

import itertools
import re
import tomllib
from concurrent.futures import ThreadPoolExecutor

from support.program import EXAMPLES, ROOT

COMMON = ["case", "outputs", "bodies", "checkpoints"]
PAGES = {"fluid": ["fluid", "tracers"], "plasma": ["plasma"], "md": ["md"], "sph": ["sph"]}
EXAMPLE_OF = {"fluid": "cavity", "plasma": "two_stream", "md": "melt", "sph": "dam_break"}

# The tables that a case may have, but for those that come in kinds.
TABLES = {
    "fluid": ["domain", "fluid", "initial", "opening.0"],
    "plasma": ["domain", "plasma", "species.0", "initial", "external", "laser.0", "window"],
    "md": ["md", "atoms", "thermostat"],
    "sph": ["domain", "sph"],
}

# With no kind given, a table lists the keys of all kinds.
OF_KINDS = {
    "fluid": ["output.0", "body.0", "tracer.0", "boundary.x_min"],
    "plasma": ["output.0"],
    "md": ["output.0", "pair.0"],
    "sph": ["output.0", "body.0", "liquid.0"],
}


def keys_taken(meanfree, solver):
    """From the message for an unknown key."""

    def ask(change):
        message = meanfree.refuse(EXAMPLES / f"{EXAMPLE_OF[solver]}.toml", change)
        return re.search(r"here there are (.*)\)", message)[1].split(", ")

    changes = [f"{table}.unknown=1" for table in [*TABLES[solver], "time", "checkpoint", "boundary"]]
    changes += [f"{table}={{unknown=1}}" for table in OF_KINDS[solver]] + ["unknown=1"]
    with ThreadPoolExecutor(2) as pool:
        return {key for keys in pool.map(ask, changes) for key in keys}


def text_of(pages):
    return "\n".join((ROOT / "docs" / f"{page}.md").read_text() for page in pages)


def test_the_manual_has_the_keys_of_the_program(meanfree):
    taken = {solver: keys_taken(meanfree, solver) for solver in PAGES}
    for solver, pages in PAGES.items():
        named = set(re.findall(r"\w+", " ".join(re.findall(r"`+([^`]+)`+", text_of(COMMON + pages)))))
        assert {key for key in taken[solver] if not re.fullmatch("[xyz](_min|_max)?", key)} <= named, solver

    # The first column of each table of keys.
    tables = re.findall(
        r"^\| (?:key|`\[)[^\n]*\n\| -.*\n((?:\|.*\n)+)", text_of(itertools.chain(COMMON, *PAGES.values())), re.M
    )
    listed = {
        key for rows in tables for row in rows.splitlines() for key in re.findall(r"`\[*(\w+)", row.split("|")[1])
    }
    assert len(listed) > 60
    assert listed <= set().union(*taken.values())


def test_the_cases_in_the_manual_are_toml():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for block in re.findall(r"```toml\n(.*?)```", page.read_text(), re.S):
            assert tomllib.loads(block), page
