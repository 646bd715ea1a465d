"""The kinds of law that a prior may hold. A density need only be known up to a constant."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import betaln

from finetti.maths.arrays import Floats
from finetti.maths.law import scaled
from finetti.models.data import Events, Trials
from finetti.models.prior import Part, Range
from finetti.models.thetas import LINE, LOG, LOGIT, Coordinate, Thetas

# Past this, a power of θ and its partner cancel enough digits to matter.
_LARGE_SHAPE = 1e4
# Up to this, log Gammas cancel no digits that matter.
_MODEST_NUMBER = 1000


@dataclass(frozen=True)
class Kind:
    """Each function takes the law's numbers last."""

    coordinate: Coordinate
    log_density: Callable[..., Floats]
    # Roughly the law's centre and standard deviation.
    bell: Callable[..., tuple[float, float]]
    # The p for which P(0 < θ < x) shrinks like xᵖ.
    power_at_zero: Callable[..., float] = lambda *_: 1.0


def _log_beta(thetas: Thetas, a: float, b: float) -> Floats:
    if min(a, b) > _LARGE_SHAPE:
        return Trials(a - 1, a + b - 2).log_fit(thetas)
    return scaled(a - 1, thetas.log) + scaled(b - 1, thetas.log_rest)


def _beta_bell(a: float, b: float) -> tuple[float, float]:
    return a / (a + b), math.sqrt(a * b / (a + b + 1)) / (a + b)


def _log_gamma(thetas: Thetas, shape: float, rate: float) -> Floats:
    if shape > _LARGE_SHAPE:
        return Events(shape - 1, rate).log_fit(thetas)
    return scaled(shape - 1, thetas.log) - rate * thetas.values


def _log_lognormal(thetas: Thetas, mu: float, sigma: float) -> Floats:
    return -(((thetas.log - mu + sigma**2) / sigma) ** 2) / 2


def _log_flat(thetas: Thetas, *_: float) -> Floats:
    return np.zeros_like(thetas.values)


KINDS = {
    "beta": Kind(LOGIT, _log_beta, _beta_bell, lambda a, _: a),
    "gamma": Kind(LOG, _log_gamma, lambda shape, rate: (shape / rate, math.sqrt(shape) / rate), lambda shape, _: shape),
    "normal": Kind(LINE, lambda thetas, mean, sd: -(((thetas.values - mean) / sd) ** 2) / 2, lambda *both: both),
    "uniform": Kind(LINE, _log_flat, lambda low, high: ((low + high) / 2, high - low)),
    "lognormal": Kind(LOG, _log_lognormal, lambda mu, sigma: (math.exp(mu), sigma * math.exp(mu)), lambda *_: math.inf),
    "laplace": Kind(LINE, lambda thetas, centre, scale: -abs(thetas.values - centre) / scale, lambda *both: both),
    # The last two have no finite total, and need data. They are θᵖ⁻¹ for θ > 0, and a constant.
    "power": Kind(LOG, lambda thetas, p: scaled(p - 1, thetas.log), lambda _: (1, math.inf), lambda p: p),
    "constant": Kind(LINE, _log_flat, lambda: (0, math.inf)),
}


def plain_log_total(law: Part, support: Range) -> float | None:
    """Of the density as it is written, for a Beta or Gamma law that is not cut, and has modest numbers."""
    is_whole = range_of(law, support) == KINDS[law.kind].coordinate.support
    if law.kind not in ("beta", "gamma") or not is_whole or max(law.numbers) > _MODEST_NUMBER:
        return None
    shape, other = law.numbers
    return float(betaln(shape, other)) if law.kind == "beta" else math.lgamma(shape) - shape * math.log(other)


def range_of(part: Part, support: Range) -> Range:
    """The θ that a part allows, within θ's own range. It may be empty, with its ends out of order."""
    bounded = part.kind in ("point", "uniform")
    own = (part.numbers[0], part.numbers[-1]) if bounded else KINDS[part.kind].coordinate.support
    lows, highs = zip(own, part.cut, support, strict=True)
    return max(lows), min(highs)
