"""Seeded pairs from the whole range that the panel accepts, and textbook formulas for them in many digits."""

import math

import mpmath as mp
import numpy as np
import pytest

from finetti.maths.pair import Pair
from finetti.models.families import FAMILIES
from finetti.studies.common import F
from finetti.studies.law_parameter import FAMILY_SETTINGS

DIGITS = 90

HARD_PAIRS = [
    Pair(F.parse(f), F.parse(g))
    for f, g in (
        ("beta(1,1)", "beta(3,1.2)"),
        ("beta(1,1)", "beta(3,1.01)"),
        ("beta(0.01,0.01)", "beta(0.012,0.01)"),
        ("beta(0.01,0.01)", "beta(1e5,1e5)"),
        ("beta(0.01,1e5)", "beta(1e5,0.01)"),
        ("beta(1e5,0.01)", "beta(5e4,0.01)"),
        ("beta(3,1.2)", "beta(3.000000001,1.2)"),
        ("normal(0,1e-6)", "normal(0,1e9)"),
        ("normal(1e6,1e3)", "normal(0,1e-6)"),
        ("normal(1e7,1)", "normal(10000000.5,1.1)"),
        ("gamma(0.01,1e9)", "gamma(0.01,1e-9)"),
        ("gamma(1,100)", "gamma(1e5,1e5)"),
        ("bernoulli(1e-9)", "bernoulli(0.999999999)"),
        ("poisson(0.001)", "poisson(1e5)"),
        ("poisson(99999)", "poisson(1e5)"),
    )
]


def _number(rng, field):
    if rng.random() < 0.15:
        return rng.choice([field.low, field.high])
    if field.name == "mean":
        return rng.choice([-1, 1]) * 10 ** rng.uniform(-3, 9)
    if field.name == "p":
        return 1 / (1 + math.exp(rng.uniform(-20, 20) * rng.choice([0.2, 1])))
    if rng.random() < 0.4:
        return math.exp(rng.uniform(*np.log(field.slider)))
    return math.exp(rng.uniform(math.log(field.low), math.log(field.high)))


def _allowed(family, numbers):
    numbers = [
        np.clip(x, field.low, field.high) for x, field in zip(numbers, FAMILY_SETTINGS[family].fields, strict=True)
    ]
    if family == "normal":
        numbers[0] = np.clip(numbers[0], -1e7 * numbers[1], 1e7 * numbers[1])
    return FAMILIES[family](*numbers)


def random_pairs(count, seed):
    """`count` distinct pairs of each family: unrelated, nearly equal, or with a parameter in common."""
    rng = np.random.default_rng(seed)
    pairs = []
    for family, settings in FAMILY_SETTINGS.items():
        found = 0
        while found < count:
            f, other = (_allowed(family, [_number(rng, field) for field in settings.fields]) for _ in range(2))
            near = [x * math.exp(rng.normal() * 10 ** rng.uniform(-12, 0)) for x in f.parameters]
            numbers = list(other.parameters if rng.random() < 0.5 else near)
            if len(numbers) == 2 and rng.random() < 0.3:
                shared = rng.integers(2)
                numbers[shared] = f.parameters[shared]
            if (g := _allowed(family, numbers)) != f:
                pairs.append(Pair(f, g))
                found += 1
    return pairs


def name(case):
    return f"{case.f} {case.g}" if isinstance(case, Pair) else str(case)


def natural(law):
    x = [mp.mpf(each) for each in law.parameters]
    match law.family:
        case "normal":
            return mp.matrix([x[0] / x[1] ** 2, 1 / x[1] ** 2])
        case "bernoulli":
            return mp.matrix([mp.log(x[0] / (1 - x[0]))])
        case "poisson":
            return mp.matrix([mp.log(x[0])])
    return mp.matrix(x)


def log_partition(family, eta):
    match family:
        case "beta":
            return mp.loggamma(eta[0]) + mp.loggamma(eta[1]) - mp.loggamma(eta[0] + eta[1])
        case "normal":
            return eta[0] ** 2 / (2 * eta[1]) - mp.log(eta[1]) / 2
        case "gamma":
            return mp.loggamma(eta[0]) - eta[0] * mp.log(eta[1])
        case "bernoulli":
            return mp.log(1 + mp.exp(eta[0]))
    return mp.exp(eta[0])


def log_affinity(pair, s):
    s, f, g, family = mp.mpmathify(s), natural(pair.f), natural(pair.g), pair.f.family
    ends = s * log_partition(family, f) + (1 - s) * log_partition(family, g)
    return log_partition(family, s * f + (1 - s) * g) - ends


def log_affinity_slope(pair, s):
    """E[Z] under the law tilted by s."""
    return mp.diff(lambda s: log_affinity(pair, s), mp.mpf(s))


def log_density(law, u):
    u, x = mp.mpf(float(u)), [mp.mpf(each) for each in law.parameters]
    match law.family:
        case "beta":
            powers = -(x[0] - 1) * mp.log1p(mp.exp(-u)) - (x[1] - 1) * mp.log1p(mp.exp(u))
            return powers - log_partition("beta", x)
        case "normal":
            return -(((u - x[0]) / x[1]) ** 2) / 2 - mp.log(x[1] * mp.sqrt(2 * mp.pi))
        case "gamma":
            return (x[0] - 1) * u - x[1] * mp.exp(u) - log_partition("gamma", x)
        case "bernoulli":
            return mp.log(x[0] if u else 1 - x[0])
    return u * mp.log(x[0]) - x[0] - mp.loggamma(u + 1)


def log_ratio(pair, u):
    return log_density(pair.f, u) - log_density(pair.g, u)


def tails(law, u):
    """P(U ≤ u) and P(U > u)."""
    u, x = mp.mpf(float(u)), [mp.mpf(each) for each in law.parameters]
    match law.family:
        case "beta":
            left = 1 / (1 + mp.exp(-u)) < (x[0] + 1) / (x[0] + x[1] + 2)
            tail = _beta_tail(*x, u) if left else _beta_tail(*x[::-1], -u)
            return (tail, 1 - tail) if left else (1 - tail, tail)
        case "normal":
            return mp.ncdf(u, *x), 1 - mp.ncdf(u, *x)
        case "gamma":
            return _gamma_tails(x[0], x[1] * mp.exp(u))
        case "bernoulli":
            return (mp.mpf(1), mp.mpf(0)) if u else (1 - x[0], x[0])
    return _gamma_tails(u + 1, x[0])[::-1]


def _series(ratio):
    total, term, k = mp.mpf(0), mp.mpf(1), 0
    while term > total * mp.eps:
        total, term, k = total + term, term * ratio(k), k + 1
    return total


def _beta_tail(a, b, u):
    """By the continued fraction of Abramowitz and Stegun, 26.5.8."""
    w = 1 / (1 + mp.exp(-u))
    fraction = mp.mpf(1)
    for m in range(600, -1, -1):
        even = (m + 1) * (b - m - 1) * w / ((a + 2 * m + 1) * (a + 2 * m + 2))
        fraction = 1 - (a + m) * (a + b + m) * w / ((a + 2 * m) * (a + 2 * m + 1)) / (1 + even / fraction)
    return mp.exp(a * mp.log(w) - b * mp.log1p(mp.exp(u)) - log_partition("beta", [a, b])) / a / fraction


def _gamma_tails(shape, x):
    below = mp.exp(shape * mp.log(x) - x - mp.loggamma(shape + 1)) * _series(lambda k: x / (shape + k + 1))
    return below, 1 - below


def close(expected, relative, floor=0.0):
    """Equal to what is within `relative` of `expected`, or of `floor` if that is larger."""
    return pytest.approx(float(expected), rel=relative, abs=relative * floor)


def step_tails(pair, z, law):
    """P(Z ≤ z) and P(Z > z) for one draw from `law`."""
    return pair.tails_at(pair.level_set(z), law)
