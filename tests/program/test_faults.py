"""What may befall a run of any solver on a shared machine. Its last good checkpoint and its outputs must survive."""

import os
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest
from support.program import BINARY, DEVICE, Results, launcher, output
from support.trials import cases_to_kill, result_of

import meanfree as mf

CASES = cases_to_kill()


@pytest.fixture(params=CASES)
def case(request):
    return CASES[request.param] | {"time": CASES[request.param]["time"] | {"steps": 150}}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def stopped(meanfree, case, **options):
    return meanfree.run(case, "time.steps=80", threads=1, **options).folder


def assert_resumes(meanfree, case, folder, first_step, **options):
    found = meanfree.run(case, resume=folder, threads=1, **options)
    assert found.summary["first_step"] == first_step
    assert result_of(found) == result_of(meanfree.run(case, threads=1, **options))


@pytest.mark.parametrize(("number", "ranks"), [(signal.SIGTERM, None), (signal.SIGUSR1, 2)])
def test_a_signal_stops_it_and_meanwhile_no_other_run_gets_its_folder(meanfree, case, number, ranks):
    out = meanfree.folder / "out"
    command = [BINARY, "run", meanfree.write(case), "--out", out, "--resume", "--threads", "1", "--device", DEVICE]
    endless = [*launcher(ranks), *command, "--set", "time.steps=1e9"]
    with subprocess.Popen(endless, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        while process.poll() is None and not (out / "checkpoint.h5").exists():
            time.sleep(0.002)
        try:
            second = meanfree.call(*command[1:], "--set", "time.steps=1e9")
            with pytest.raises(mf.InputError, match="another run"):
                mf.Simulation(case, out, overwrite=True)
        finally:
            # One rank is enough.
            subprocess.run(["pkill", f"-{number:d}", "-n", "-f", "--", f"^{BINARY} .* {out} "], check=True)
        assert b"--resume" in process.communicate(timeout=60)[1]
    assert (process.returncode, second.returncode, "another run" in second.stderr) == (1, 2, True)
    steps = Results(out).summary["steps"]
    assert_resumes(meanfree, case | {"time": case["time"] | {"steps": steps + 30}}, out, steps, ranks=ranks)


@pytest.mark.parametrize("ranks", [None, 2])
@pytest.mark.parametrize("name", ["checkpoint.h5.new", "frames"])
def test_a_disk_that_fills_up(meanfree, case, name, ranks):
    folder = stopped(meanfree, case, ranks=ranks)
    good = (folder / "checkpoint.h5").read_bytes()
    frame = Results(folder).files("frames")[-1]
    full = folder / name if name != "frames" else frame.with_name(frame.name.replace("080", "100"))
    full.symlink_to("/dev/full")
    process, _ = meanfree.attempt(case, resume=folder, threads=1, ranks=ranks)
    assert (process.returncode, full.name in process.stderr) == (1, True), process.stderr
    assert "No space left" in Results(folder).summary["error"]
    assert (folder / "checkpoint.h5").read_bytes() == good
    full.unlink(missing_ok=True)
    assert_resumes(meanfree, case, folder, 80, ranks=ranks)


@pytest.mark.parametrize("share", [0.02, 0.3, 0.9])
def test_a_file_that_breaks_off_in_the_middle(meanfree, case, share):
    folder = stopped(meanfree, case)
    limit = int(share * (folder / "checkpoint.h5").stat().st_size)
    options = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))}
    process = meanfree.call("run", "case.toml", "--out", folder, "--resume", "--threads", 1, **options)
    assert (process.returncode, "File too large" in process.stderr) == (1, True), process.stderr
    assert_resumes(meanfree, case, folder, 80)


def test_a_folder_that_is_read_only(meanfree, case):
    folder = stopped(meanfree, case)
    before = contents(folder)
    for path in [folder, *folder.rglob("*")]:
        path.chmod(path.stat().st_mode & 0o555)
    # Root may write anywhere, unless it gives that up.
    as_user = ["setpriv", "--bounding-set", "-dac_override"] if os.geteuid() == 0 else []
    for out, flag in [(folder, "--resume"), (folder, "--overwrite"), (folder / "within", "--quiet")]:
        command = [*as_user, BINARY, "run", meanfree.write(case), "--out", out, flag]
        process = subprocess.run(command, capture_output=True, text=True, check=False)
        assert (process.returncode, "Permission denied" in process.stderr) == (2, True), process.stderr
    assert contents(folder) == before


def test_a_damaged_checkpoint_is_refused_or_harmless(meanfree, case):
    folder = meanfree.run(case, threads=1).folder
    expected, path = Results(folder).summary["state_hash"], folder / "checkpoint.h5"
    good = path.read_bytes()
    flipped = [good[:n] + bytes([good[n] ^ 1 << n % 8]) + good[n + 1 :] for n in range(9, len(good), len(good) // 25)]
    refusals = []
    for bad in [b"", good[:100], good[:-1], *flipped]:
        path.write_bytes(bad)
        try:
            with mf.Simulation(meanfree.folder / "case.toml", folder, resume=True, threads=1, quiet=True) as sim:
                assert sim.state_hash == expected
        except mf.InputError as error:
            refusals.append(str(error))
    assert len(refusals) > 15
    assert all("checkpoint.h5" in message for message in refusals)
    assert meanfree.attempt(case, resume=folder, ranks=2)[0].returncode == 2


@pytest.mark.parametrize("flag", ["--overwrite", "--resume"])
def test_files_of_the_users_are_never_replaced(meanfree, case, flag):
    (folder := meanfree.folder / "out").mkdir()
    for name in ["often.csv", "report.html"]:
        (folder / name).write_text("measured")
        process = meanfree.call("run", meanfree.write(case), "--out", folder, flag)
        assert (process.returncode, name in process.stderr) == (2, True)
        assert contents(folder) == {folder / name: b"measured"}
        (folder / name).unlink()


@pytest.mark.parametrize("name", ["../up", "/tmp/there", "..", "a/b", "a\\b", "summary.json", "checkpoint.h5", ""])
def test_no_name_leads_out_of_the_folder_or_to_its_own_files(meanfree, case, name):
    assert "output.0.name" in meanfree.refuse(case | {"output": [output("image", name=name, field="velocity")]})
    assert list(Path(meanfree.folder).iterdir()) == [meanfree.folder / "case.toml"]
