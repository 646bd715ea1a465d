import os
import shlex
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def command():
    """The installed `finetti`, or the executable, that these checks run."""
    (program,) = shlex.split(os.environ["FINETTI_COMMAND"])
    return Path(program).resolve()
