"""A share of the trials that `tests/validation/test_any_case.py` makes in full."""

import pytest
from support.random_cases import GENERATORS
from support.trials import agree_everywhere, cases_to_kill, survive_kills


@pytest.mark.parametrize("solver", ["fluid", "md", "sph"])
@pytest.mark.parametrize("seed", [0, 1, 3, 4, 116])
def test_ranks_and_devices_agree(meanfree, solver, seed):
    devices = ["checked", "opencl"] if (solver, seed) == ("fluid", 0) else ["checked"]
    assert agree_everywhere(meanfree, solver, seed, devices) == 0


@pytest.mark.parametrize("solver", GENERATORS)
def test_a_killed_run_resumes_to_the_same_end(meanfree, solver):
    survive_kills(meanfree, cases_to_kill()[solver], 1)
