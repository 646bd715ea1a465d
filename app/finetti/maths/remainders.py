"""What is left of exp, log and log Γ once their leading terms are taken away, without cancellation.

Divergences between close laws are made of these. All take complex arguments too.
"""

import math
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import special

# Real or complex.
Numbers = NDArray[Any]

# Within this radius, a remainder comes from its power series.
_NEAR = 0.1
_POWERS = np.arange(2, 19)
_SIGNS = (-1.0) ** _POWERS
_EXP_SERIES = 1 / special.factorial(_POWERS)
_LOG_SERIES = _SIGNS / _POWERS
_DEVIANCE_SERIES = _LOG_SERIES / (_POWERS - 1)
# For fewer numbers, a call for each power costs more than a table of powers.
_HORNER_FROM = 200

_STIRLING_FROM = 12
_STIRLING_ORDERS = np.arange(1, 16, 2)
_STIRLING_SERIES = special.bernoulli(16)[2::2] / (_STIRLING_ORDERS * (_STIRLING_ORDERS + 1))


def exp_remainder(x: Numbers) -> Numbers:
    """eˣ − 1 − x."""
    return _mended(np.exp(x) - 1 - x, x, _EXP_SERIES)


def log_remainder(change: Numbers, ratio: Numbers) -> Numbers:
    """r − log(1 + r), given both r and 1 + r."""
    return _mended(change - np.log(ratio), change, _LOG_SERIES)


def deviance(value: Numbers, mean: Numbers, excess: Numbers) -> Numbers:
    """x log(x/m) − (x − m), given x, m and x − m."""
    ratio = value / mean
    return np.asarray(mean * _mended(ratio * np.log(ratio) - (ratio - 1), excess / mean, _DEVIANCE_SERIES))


def stirling_rest(x: Numbers | float) -> Numbers:
    """H(x) = log Γ(x) − x log x + x, which grows only like −½ log x."""
    x = np.asarray(x)
    log = np.log(x)
    rest = np.asarray(special.loggamma(x) - x * log + x)
    large = np.abs(x) >= _STIRLING_FROM
    if large.any():
        inverse = 1 / x[large]
        rest[large] = (math.log(2 * math.pi) - log[large]) / 2 + inverse * _polynomial(inverse**2, _STIRLING_SERIES)
    return rest


def stirling_remainder(start: float, step: Numbers, end: Numbers) -> Numbers:
    """H(end) − H(start) − step · H′(start), where end = start + step."""
    rest, slope, series = _stirling_expansion(start)
    return _mended(stirling_rest(end) - rest - step * slope, step / start, series)


def digamma_rest(x: float) -> float:
    """H′(x) = ψ(x) − log x."""
    return _stirling_expansion(x)[1]


def log_quotient(top: float, bottom: float) -> float:
    """log(top / bottom), to full precision even where they are close."""
    return math.log1p((top - bottom) / bottom) if top > bottom / 2 else math.log(top / bottom)


@lru_cache(maxsize=256)
def _stirling_expansion(x: float) -> tuple[float, float, Numbers]:
    """H(x), H′(x), and the coefficients of r², r³, … in H(x + rx)."""
    if x < 3 * _STIRLING_FROM:
        slope = special.digamma(x) - math.log(x)
        series = _LOG_SERIES * (1 + x**_POWERS * special.zeta(_POWERS, x + 1) - x / (_POWERS - 1))
    else:
        terms = _STIRLING_SERIES / x ** _STIRLING_ORDERS.astype(float)
        slope = -(0.5 + terms @ _STIRLING_ORDERS) / x
        ways = special.binom(_POWERS[:, None] + _STIRLING_ORDERS - 1, _POWERS[:, None])
        series = _LOG_SERIES / 2 + _SIGNS * (ways @ terms)
    return float(stirling_rest(x)), float(slope), series


def _mended(direct: Numbers, x: Numbers, series: Numbers) -> Numbers:
    """`direct`, but Σ series[k] x^(k+2) where x is small."""
    direct, x = np.asarray(direct), np.asarray(x)
    near = np.abs(x) < _NEAR
    if near.any():
        small = x[near]
        direct[near] = small**2 * _polynomial(small, series)
    return direct


def _polynomial(x: Numbers, coefficients: Numbers) -> Numbers:
    if x.size < _HORNER_FROM:
        return np.asarray(np.einsum("ij,j", np.vander(x, coefficients.size, increasing=True), coefficients))
    return np.asarray(np.polyval(coefficients[::-1], x))
