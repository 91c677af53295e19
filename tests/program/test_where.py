"""Snapshots of some of the atoms, liquid particles or tracers."""

import ase.io
import h5py
import numpy as np
from support.cases import busy_case, with_tracers
from support.md import crystal, md_case
from support.program import output
from support.sph import sph_case


def both(condition, **keys):
    return [output("snapshot", name="all", **keys), output("snapshot", name="some", where=condition, **keys)]


def test_atoms(meanfree):
    results = meanfree.run(
        md_case(crystal([4, 4, 4]), 20, output=both("velocity_y > t && z < 3 && type == 1")), ranks=2
    )
    every, some = (ase.io.read(results.files(name)[-1]).arrays for name in ("all", "some"))
    meets = (every["velocity"][:, 1] > 0.1) & (every["positions"][:, 2] < 3)
    assert 20 < meets.sum() < 100
    np.testing.assert_array_equal(some["id"], every["id"][meets])


def points_in(path):
    with h5py.File(path) as file:
        return {name: values[:] for name, values in file["VTKHDF/PointData"].items()}


def test_liquid(meanfree):
    case = sph_case([0.2, 0.15], 0.005, [0.1, 0.1], 0.05, output=both("pressure > 200 && velocity_x > 0.05"))
    every, some = (points_in(meanfree.run(case).files(name)[-1]) for name in ("all", "some"))
    meets = (every["pressure"] > 200) & (every["velocity"][:, 0] > 0.05)
    assert 10 < meets.sum() < 300
    assert sorted(some["id"]) == sorted(every["id"][meets])


def test_tracers_and_none_at_all(meanfree):
    case = with_tracers(busy_case(2, "slip", "float32")) | {"output": both("t > 0 && id < 40", species="dye")}
    results = meanfree.run(case)
    assert len(points_in(results.files("some")[0])["id"]) == 0
    every, some = (points_in(results.files(name)[-1])["id"] for name in ("all", "some"))
    assert sorted(some) == sorted(every[every < 40])
