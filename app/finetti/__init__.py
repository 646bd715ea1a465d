"""Bayesian learning and exchangeability, live.

`run` computes a view, and `show` opens it in the window. Views and settings have the names that the command gives them.

>>> import finetti
>>> result = finetti.run("field", f="bernoulli(0.75)", g="bernoulli(0.25)", w=1)
>>> round(result.values["belief_after"], 6)
0.75
"""

import typing as _typing

if _typing.TYPE_CHECKING:
    from finetti.interface.functions import run, save_slides, show
    from finetti.interface.result import Result

__all__ = ["Result", "run", "save_slides", "show"]
__version__ = "2.2.0"

if not _typing.TYPE_CHECKING:
    # On first use, so that the command can set NumPy's threads before NumPy loads.
    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module 'finetti' has no attribute {name!r}")
        from finetti import start_up

        with start_up.collector_paused():
            start_up.import_numerics()
            from finetti.interface import functions
        return getattr(functions, name)

    def __dir__():
        return [*__all__, "__version__"]
