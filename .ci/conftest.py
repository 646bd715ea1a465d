import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def command():
    """The installed `finetti`, or the executable, that these checks run."""
    return Path(os.environ["FINETTI_COMMAND"]).resolve()
