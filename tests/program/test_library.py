"""The installed library, and its examples built in a project of their own."""

import re
import shutil
import subprocess

import numpy as np
import pytest
from support.program import BINARY, DEVICE, launcher
from support.snapshots import Snapshot


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    if not (BINARY.parent / "cmake_install.cmake").exists():
        pytest.skip("the program is not in its build folder")
    folder = tmp_path_factory.mktemp("my project")
    subprocess.run(["cmake", "--install", BINARY.parent, "--prefix", folder / "first"], check=True)
    prefix = (folder / "first").rename(folder / "moved")
    shutil.copytree(prefix / "share/meanfree/examples", folder / "source")
    subprocess.run(["cmake", "-S", "source", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}"], cwd=folder, check=True)
    subprocess.run(["cmake", "--build", "build", "--parallel", "2"], cwd=folder, check=True)
    return folder / "build"


def call(program, out, *options, device=DEVICE, ranks=None, **settings):
    command = [*launcher(ranks), program, "--out", out, "--device", device, *options]
    command += [word for name, value in settings.items() for word in ("--set", f"{name}={value}")]
    return subprocess.run(command, capture_output=True, text=True, timeout=600, check=False)


def run(program, out, **options):
    process = call(program, out, **options)
    assert process.returncode == 0, process.stderr
    return process.stdout, [Snapshot(path) for path in sorted(out.iterdir())]


@pytest.mark.parametrize(("device", "ranks"), [(DEVICE, None), (DEVICE, 3), ("checked", 2)])
def test_gray_scott_is_what_numpy_gives(built, tmp_path, device, ranks):
    _, (first, last) = run(built / "gray_scott", tmp_path, device=device, ranks=ranks, cells=27, steps=100)
    u, v = (first[name].reshape(27, 27).astype(float) for name in "uv")
    assert v.max() > 0.25
    for _ in range(100):
        lap_u, lap_v = (sum(np.roll(f, way, axis) - f for way in (-1, 1) for axis in (0, 1)) for f in (u, v))
        reaction, spread = u * v * v, 1e-5 / (2.5 / 256) ** 2
        u, v = u + 2 * spread * lap_u - reaction + 0.035 * (1 - u), v + spread * lap_v + reaction - 0.1 * v
    assert last["u"] == pytest.approx(u.ravel(), abs=1e-5)
    assert last["v"] == pytest.approx(v.ravel(), abs=1e-5)
    assert last.positions()[28] == pytest.approx([1.5 * 2.5 / 256, 1.5 * 2.5 / 256, 0])


def by_id(snapshot, values):
    return values[np.argsort(snapshot["id"])]


def test_lennard_jones_starts_from_the_lattice_sum_and_keeps_its_energy(built, tmp_path):
    report, snapshots = run(built / "lennard_jones", tmp_path, cells=8, steps=1000, every=200)
    first = snapshots[0]
    assert first["energy"] - (first["velocity"] ** 2).sum(axis=1) / 2 == pytest.approx(-6.77336805, abs=2e-5)
    energies = [float(number) for number in re.findall(r"per atom (\S+)", report)]
    assert energies == pytest.approx([snapshot["energy"].mean() for snapshot in snapshots], abs=1e-5)
    # The potential is cut without a shift, so the first melting changes the sum.
    assert np.ptp(energies[1:]) < 5e-3


@pytest.mark.parametrize(("device", "ranks"), [(DEVICE, 4), ("checked", None), ("checked", 3)])
def test_lennard_jones_is_the_same_on_any_device_and_ranks(built, tmp_path, device, ranks):
    expected = run(built / "lennard_jones", tmp_path / "a", device="cpu", cells=3, steps=60)[1][-1]
    found = run(built / "lennard_jones", tmp_path / "b", device=device, ranks=ranks, cells=3, steps=60)[1][-1]
    assert sorted(found["id"]) == list(range(108))
    assert by_id(found, found["velocity"]) == pytest.approx(by_id(expected, expected["velocity"]), abs=2e-3)


@pytest.mark.parametrize(
    ("settings", "status", "text"),
    [
        ({"stesp": 5}, 2, "no such setting"),
        ({"steps": 1.5}, 2, "whole number"),
        ({"cells": 0}, 2, "size above 0"),
        ({"cells": 3, "step": 1e30}, 1, "not finite"),
    ],
)
def test_an_error_is_told_once(built, tmp_path, settings, status, text):
    process = call(built / "lennard_jones", tmp_path, ranks=2, **settings)
    assert process.returncode == status
    assert process.stderr.count("lennard_jones: ") == 1
    assert text in process.stderr


@pytest.mark.parametrize(("device", "ranks"), [(DEVICE, None), ("checked", 2)])
def test_soft_spheres_feel_their_law_and_relax(built, tmp_path, device, ranks):
    _, (first, last) = run(built / "soft_spheres", tmp_path, device=device, ranks=ranks, count=192, steps=40)
    apart = (first.positions()[:, None] - first.positions() + 2) % 4 - 2
    r = np.linalg.norm(apart, axis=2, keepdims=True) + np.eye(192)[..., None]
    assert first["force"] == pytest.approx((25 * np.maximum(1 / r - 1, 0) * apart).sum(axis=1), abs=1e-3)
    assert last["force"].std() < 0.2 * first["force"].std()


def test_results_are_kept_unless_overwriting_is_asked_for(built, tmp_path):
    run(built / "gray_scott", tmp_path, steps=0)
    assert "--overwrite" in call(built / "gray_scott", tmp_path, steps=0).stderr
    assert call(built / "gray_scott", tmp_path, "--overwrite", steps=0).returncode == 0
