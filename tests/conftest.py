import itertools

import pytest
from support.program import Program


@pytest.fixture
def meanfree(tmp_path):
    return Program(tmp_path, itertools.count())
