"""A frozen `scipy.stats` law, as the text that Finetti reads. `scipy.stats` itself is never imported."""

import math
from typing import Any

from finetti.core.errors import BadInput
from finetti.core.wording import either
from finetti.studies.law_parameter import spell

_KNOWN = ("beta", "uniform", "norm", "gamma", "expon", "bernoulli", "poisson")
_PRIOR_SETTINGS = ("theta_prior", "mixing")
_KNOWN_PRIORS = ("beta", "uniform", "norm", "truncnorm", "gamma", "expon", "lognorm", "laplace")


def is_scipy_law(given: object) -> bool:
    return type(given).__module__.startswith("scipy.stats.")


def law_text(setting: str, frozen: Any) -> str:
    name, given = _name_and_numbers(setting, frozen)
    known = _KNOWN_PRIORS if setting in _PRIOR_SETTINGS else _KNOWN
    if name not in known:
        raise BadInput(f"{setting} cannot be scipy.stats.{name}. Finetti takes {either(known)}.", setting)
    try:
        *shapes, loc, scale = map(float, given)
    except TypeError:
        raise BadInput(f"{setting} must be one law, not an array of them.", setting) from None
    if name in ("norm", "laplace"):
        return spell("normal" if name == "norm" else name, (loc, scale))
    if name == "truncnorm":
        return f"{spell('normal', (loc, scale))}[{loc + scale * shapes[0]},{loc + scale * shapes[1]}]"
    if name == "lognorm" and loc == 0 and scale > 0:
        return spell("lognormal", (math.log(scale), *shapes))
    if name == "uniform" and setting in _PRIOR_SETTINGS:
        return spell(name, (loc, loc + scale))
    if name in ("gamma", "expon") and loc == 0:
        return spell("gamma", (*(shapes or [1]), 1 / scale if scale else math.inf))
    if (loc, scale) == (0, 1):
        return spell("beta", (1, 1)) if name == "uniform" else spell(name, tuple(shapes))
    read = f"SciPy reads this one as loc={loc:g} and scale={scale:g}"
    raise BadInput(f"{setting} cannot be a shifted or stretched scipy.stats.{name}: {read}.", setting)


def _name_and_numbers(setting: str, law: Any) -> tuple[str, list[Any]]:
    """Any shapes, and then loc and scale."""
    if hasattr(law, "dist"):
        names = [*(law.dist.shapes or "").replace(",", " ").split(), "loc", "scale"]
        given = {"loc": 0, "scale": 1} | dict(zip(names, law.args, strict=False)) | law.kwds
        return law.dist.name, [given[each] for each in names]
    if type(law).__name__ in ("Normal", "StandardNormal"):
        return "norm", [law.mu, law.sigma]
    if type(law).__name__ == "Uniform":
        return "uniform", [law.a, law.b - law.a]
    raise BadInput(f"{setting} must be a frozen law, such as scipy.stats.beta(2, 3), with its numbers given.", setting)
