"""1,000 random cases on all devices and on several ranks, and 100 runs that are killed."""

import collections
import itertools
import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.program import Program
from support.random_cases import GENERATORS
from support.trials import agree_everywhere, cases_to_kill, survive_kills


@pytest.mark.parametrize("solver", GENERATORS)
def test_ranks_and_devices_agree(tmp_path, solver):
    def attempt(seed):
        (folder := tmp_path / str(seed)).mkdir()
        devices = ["checked", "opencl"] if solver == "fluid" else ["checked"]
        try:
            status = agree_everywhere(Program(folder, itertools.count()), solver, seed, devices)
        except AssertionError as error:
            print(f"{solver}, seed {seed}: {error}")
            return "wrong"
        shutil.rmtree(folder)
        return ["finished", "failed", "refused"][status]

    with ThreadPoolExecutor(os.cpu_count() + 1) as pool:
        counts = collections.Counter(pool.map(attempt, range(250)))
    print(solver, dict(counts))
    assert (counts["wrong"], counts["finished"] > 200) == (0, True)


@pytest.mark.parametrize("solver", GENERATORS)
@pytest.mark.parametrize(("runs", "ranks"), [(20, None), (5, 2)])
def test_killed_runs_resume_to_the_same_end(meanfree, solver, runs, ranks):
    kills = survive_kills(meanfree, cases_to_kill()[solver], runs, ranks)
    print(f"{solver}: {runs} runs were killed {kills} times")
    assert kills >= runs
