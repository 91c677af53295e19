"""The devices, as the command line shows them, and whole runs on each against the CPU."""

import os
import re
import shutil
import subprocess

import numpy as np
import pytest
from support.cases import vessel_case
from support.program import BINARY, Results, fluid_case, inlet, output
from support.snapshots import Snapshot

TUNNEL = fluid_case(
    [2.5, 1, 0.5],
    [40, 16, 8],
    viscosity=0.02,
    fluid={"acceleration": ["0.1 * sin(3 * x * y + t)", -9.81, 0]},
    time={"steps": 101},
    initial={"velocity": ["0.5 + 0.2 * sin(6 * y)", 0, 0]},
    boundary={"y": "wall", "z": "periodic", "x_min": inlet("0.5 + y * min(4 * t, 1)", 0, 0), "x_max": "outlet"},
    body=[{"name": "ball", "shape": "sphere", "center": [0.8, 0.4, 0.25], "radius": 0.2}],
    output=[
        output("force", body="ball", about=[0.8, 0, 0], every=3),
        output("totals", every=10),
        output("points", at=[[1.2, 0.5, 0], [0.8, 0.4, 0.25], [0.8, 0.6, 0.25]], fields=["pressure"], every=7),
        output("line", samples=300, fields=["velocity", "vorticity"], to=[2.5, 1, 0.5], **{"from": [0, 0, 0]}),
        output("image", field="vorticity", plane={"x": 1.3}),
        output("snapshot", fields=["velocity", "pressure", "vorticity"]),
    ],
)


@pytest.fixture(scope="module")
def listing():
    return subprocess.run([BINARY, "devices"], capture_output=True, text=True, check=True).stdout


def need(listing, device):
    if absent := re.search(rf"^{device} .*not available: (.*)", listing, re.MULTILINE):
        pytest.skip(f"{device}: {absent[1]}")
    return device


@pytest.fixture(params=["checked", "opencl", "cuda"])
def device(request, listing):
    return need(listing, request.param)


def test_devices_lists_each_kind_with_its_memory_or_why_it_is_absent(listing):
    for kind in ("cpu", "cuda", "opencl", "checked"):
        assert re.search(rf"^{kind} +([\d.]+ [KMGT]iB  \w|-  not available: \w)", listing, re.MULTILINE), listing


def test_every_output_is_that_of_the_cpu(meanfree, device):
    expected = meanfree.run(TUNNEL, device="cpu")
    found = meanfree.run(TUNNEL, device=device)
    assert found.summary["device"] == device
    for name in ("force", "totals", "points", "line"):
        ours, theirs = (np.array(results.table(name).tolist())[:, 2:] for results in (found, expected))
        np.testing.assert_allclose(ours, theirs, rtol=1e-5, atol=1e-6 * np.nanmax(abs(theirs)), err_msg=name)
    assert len(found.files("image")) == 2


@pytest.mark.parametrize(("dimensions", "precision"), [(2, "float16"), (3, "float32")])
def test_openings_sliding_surfaces_and_means_are_those_of_the_cpu(meanfree, device, dimensions, precision):
    case = vessel_case(dimensions, precision) | {"checkpoint": {}}
    expected = meanfree.run(case, device="cpu")
    stopped = meanfree.run(case, "time.steps=131", device=device, ranks=2)
    found = meanfree.run(case, device=device, resume=stopped.folder)
    for name in ("force", "flux", "mean_flux", "line"):
        ours, theirs = (np.array(results.table(name).tolist())[:, 2:] for results in (found, expected))
        np.testing.assert_allclose(ours, theirs, rtol=1e-5, atol=1e-5 * np.nanmax(abs(theirs)), err_msg=name)


def test_a_snapshot_is_that_of_the_cpu(meanfree, device):
    ours, theirs = (Snapshot(meanfree.run(TUNNEL, device=name).files("snapshot")[-1]) for name in (device, "cpu"))
    for field in ("velocity", "pressure", "vorticity"):
        np.testing.assert_allclose(ours[field], theirs[field], atol=1e-5 * abs(theirs[field]).max())


def test_outputs_change_no_bit(meanfree, device):
    plain = meanfree.run(TUNNEL, "output=[]", device=device).summary["state_hash"]
    assert meanfree.run(TUNNEL, device=device).summary["state_hash"] == plain


def test_a_failing_flow_is_diagnosed_as_on_the_cpu(meanfree, device):
    case = fluid_case(
        [1, 1],
        [20, 20],
        viscosity=1e-3,
        fluid={"speed": 0.1, "acceleration": [50, 0]},
        time={"steps": 500},
        boundary={"x": "periodic", "y": "wall"},
    )
    (expected, _), (found, out) = (meanfree.attempt(case, device=name) for name in ("cpu", device))
    assert (found.returncode, found.stderr) == (1, expected.stderr)
    assert Results(out).summary["status"] == "failed"


def test_totals_of_a_diverged_flow_are_not_numbers(meanfree, device):
    for name in ("cpu", device):
        overrides = [
            "fluid={viscosity=1e-6, density=1, speed=0.01, collision='bgk', turbulence='none'}",
            "output=[{name='t', kind='totals', every=1}]",
        ]
        row = Results(meanfree.attempt(TUNNEL, *overrides, device=name)[1]).table("t")[-1]
        assert np.isnan([row["mass"], row["max_speed"]]).all()


def test_check_names_the_device_and_its_memory(meanfree, device):
    process = meanfree.call("check", meanfree.write(TUNNEL), "--device", device)
    assert re.search(rf"device +{device} \(.*memory +[\d.]+ .iB of .*run time +about", process.stdout, re.DOTALL)


def test_a_case_too_large_for_the_device_is_refused_at_once(meanfree, device):
    process, out = meanfree.attempt(TUNNEL, "domain.cells=[40000,16000,8000]", device=device)
    assert (process.returncode, out.exists()) == (2, False)
    assert re.search(f"domain.*needs at least .* on {device}; use fewer cells", process.stderr), process.stderr


def test_selftest(meanfree, device):
    process = meanfree.call("selftest", "--device", device)
    assert process.returncode == 0, process.stdout + process.stderr
    assert process.stdout.count("passed") >= 7


def test_selftest_fails_if_it_cannot_run_its_cases(listing):
    need(listing, "opencl")
    if not shutil.which("oclgrind"):
        pytest.skip("oclgrind is not installed")
    command = ["oclgrind", "--global-mem-size", "1000", BINARY, "selftest", "--device", "opencl"]
    process = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (process.returncode, process.stdout.count("FAILED")) == (1, 8)


def test_opencl_with_small_work_groups(meanfree, listing):
    need(listing, "opencl")
    limited = os.environ | {"POCL_MAX_WORK_GROUP_SIZE": "48"}
    process = meanfree.call("run", meanfree.write(TUNNEL), "--device", "opencl", env=limited)
    assert process.returncode == 0, process.stderr
    found = Results(meanfree.folder / "case-results").table("totals")["kinetic_energy"]
    assert found == pytest.approx(meanfree.run(TUNNEL, device="cpu").table("totals")["kinetic_energy"], rel=1e-5)


def test_oclgrind_finds_no_race_and_no_bad_access(tmp_path, listing):
    need(listing, "opencl")
    if not shutil.which("oclgrind"):
        pytest.skip("oclgrind is not installed")
    log = tmp_path / "log"
    checks = ["--data-races", "--uniform-writes", "--check-api", "--log", log]
    process = subprocess.run(
        ["oclgrind", *checks, BINARY, "selftest", "--device", "opencl"], capture_output=True, text=True, check=False
    )
    assert process.returncode == 0, process.stdout + process.stderr
    assert "Oclgrind" in process.stdout
    assert (log.read_text(), process.stderr) == ("", "")


def test_a_cpu_behind_opencl_is_never_the_default(meanfree, listing):
    if any("never the default" not in line and "not available" not in line for line in listing.splitlines()[2:]):
        pytest.skip("there is a GPU")
    for steps in (10, 10**9):
        assert re.match(r"device +cpu \(", meanfree.check(TUNNEL, "domain.cells=[200,80,40]", f"time.steps={steps}"))


def test_the_default_is_a_gpu_only_where_it_gains(meanfree, listing):
    need(listing, "cuda")
    assert re.match(r"device +cpu \(.*too small", meanfree.check(TUNNEL))
    assert re.match(r"device +cuda \(", meanfree.check(TUNNEL, "domain.cells=[200,80,40]", "time.steps=100000"))


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("gpu", "use cpu, checked, cuda or opencl"),
        ("", "use cpu, checked"),
        ("cpu:1", "no such device; use cpu"),
        ("checked:", "no such device"),
        ("cuda", "driver|built without"),
        ("opencl", "driver|built without"),
    ],
)
def test_a_missing_device_is_bad_input(meanfree, tmp_path, name, cause):
    hidden = os.environ | {"CUDA_VISIBLE_DEVICES": "", "OCL_ICD_VENDORS": str(tmp_path / "none")}
    process = meanfree.call("run", meanfree.write(TUNNEL), "--device", name, env=hidden)
    assert (process.returncode, os.listdir(tmp_path)) == (2, ["case.toml"])
    assert re.search(f"device {name}: .*({cause})", process.stderr), process.stderr


@pytest.mark.parametrize("name", ["cpu", "checked"])
def test_profile_accounts_for_the_time_by_label(meanfree, name):
    process = meanfree.call("run", meanfree.write(TUNNEL), "--device", name, "--profile", "--quiet")
    rows = {row[4]: row for row in (line.split(maxsplit=4) for line in process.stdout.splitlines()[1:])}
    assert {"start", "collide and stream", "output totals", "output snapshot"} <= rows.keys()
    assert rows["output totals"][2] == "12"
    assert sum(float(row[1].rstrip("%")) for row in rows.values()) == pytest.approx(100, abs=1)


def test_dump_kernels_writes_source_with_the_sizes_as_constants(meanfree, tmp_path, listing):
    need(listing, "opencl")
    case = meanfree.write(TUNNEL)
    assert meanfree.call("run", case, "--device", "cpu", "--dump-kernels").returncode == 2
    assert meanfree.call("run", case, "--dump-kernels").returncode == 0
    source = (tmp_path / "case-results" / "kernels.cl").read_text()
    kernels = re.findall(r"__kernel void run_(\w+)", source)
    assert {"initialise", "initialise_boundaries", "collide_and_stream", "moments"} <= set(kernels)
    assert "// Collide." in source
    assert "* 40L" in source
    assert max(map(len, source.splitlines())) <= 120
