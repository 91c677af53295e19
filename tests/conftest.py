import itertools
import sys

import pytest
from support.program import PACKAGE, Program

sys.path.insert(0, str(PACKAGE))


@pytest.fixture
def meanfree(tmp_path):
    return Program(tmp_path, itertools.count())
