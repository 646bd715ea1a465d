import sys
from functools import partial

from finetti.engine.workers import finish
from finetti.studies.catalogue import CATALOGUE
from finetti.studies.data import order_check
from finetti.studies.learning import ensemble


def compute(view, cores=None, **chosen):
    """The final result of a view's study."""
    study = CATALOGUE[view].study
    return finish(partial(study.run, study.settings(chosen)), cores)


def forget_cached_results():
    """Studies keep their last costly parts. A test or benchmark that repeats one must start cold."""
    for name, module in list(sys.modules.items()):
        if name.startswith(("finetti.maths", "finetti.studies")):
            for value in list(vars(module).values()):
                if hasattr(value, "cache_clear"):
                    value.cache_clear()
    ensemble.finished.clear()
    order_check.finished.clear()
