from functools import partial

from finetti.engine.task import finish
from finetti.studies.catalogue import CATALOGUE


def compute(view, cores=None, **chosen):
    """The final result of a view's study."""
    study = CATALOGUE[view].study
    return finish(partial(study.run, study.settings(chosen)), cores)
