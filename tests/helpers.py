import os
from unittest.mock import patch

import finetti
from finetti.studies.catalogue import CATALOGUE


def compute(view, cores=None, **chosen):
    """A view's own result, with the arrays that it draws. Settings that the view lacks are passed over."""
    names = {parameter.name for parameter in CATALOGUE[view].study.parameters}
    cores = cores or os.cpu_count()
    with patch("os.cpu_count", lambda: cores):
        return finetti.run(view, **{name: value for name, value in chosen.items() if name in names})._computed
