"""A frozen `scipy.stats` law, as the text that Finetti reads. `scipy.stats` itself is never imported."""

import math
from typing import Any

from finetti.core.errors import BadInput
from finetti.core.wording import either
from finetti.studies.law_parameter import spell

_KNOWN = ("beta", "uniform", "norm", "gamma", "expon", "bernoulli", "poisson")


def law_text(setting: str, frozen: Any) -> str:
    name = frozen.dist.name
    if name not in _KNOWN:
        raise BadInput(f"{setting} cannot be scipy.stats.{name}. Finetti takes {either(_KNOWN)}.", setting)
    names = [*(frozen.dist.shapes or "").replace(",", " ").split(), "loc", "scale"]
    given = {"loc": 0, "scale": 1} | dict(zip(names, frozen.args, strict=False)) | frozen.kwds
    try:
        *shapes, loc, scale = (float(given[each]) for each in names)
    except TypeError:
        raise BadInput(f"{setting} must be one law, not an array of them.", setting) from None
    if name == "norm":
        return spell("normal", (loc, scale))
    if name in ("gamma", "expon") and loc == 0:
        return spell("gamma", (*(shapes or [1]), 1 / scale if scale else math.inf))
    if (loc, scale) == (0, 1):
        return spell("beta", (1, 1)) if name == "uniform" else spell(name, tuple(shapes))
    raise BadInput(f"{setting} cannot be a shifted or stretched scipy.stats.{name}.", setting)
