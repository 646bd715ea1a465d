"""The Beta law that an urn's fraction of red tends to, and how far a law of counts is from it."""

import math

import numpy as np
from scipy import special

from finetti.maths.arrays import Floats

_PROFILE_POINTS = 320


def limit_cdf(shapes: tuple[float, float], draws: int) -> Floats:
    """The Beta limit's P(θ ≤ k/n), for k = 0 … n."""
    return np.asarray(special.betainc(*shapes, np.arange(draws + 1) / draws))


def ks_distance(law: Floats, limit: Floats) -> float:
    """The largest gap between a stepped distribution function and a continuous one: just before or after a step."""
    gap = np.cumsum(law) - limit
    return float(max(gap.max(), (law - gap).max()))


def ks_error(trials: int) -> float:
    """A simulated KS distance is within two of these of the exact one at least 19 times in 20, for any law.

    That is the Dvoretzky–Kiefer–Wolfowitz inequality.
    """
    return math.sqrt(math.log(2 / 0.05) / (2 * trials)) / 2 if trials else math.nan


def beta_profile(a: float, b: float) -> tuple[Floats, Floats]:
    """Points across a Beta law's bulk, and its mean density around each, which is finite even at an end."""
    mean, sd = a / (a + b), math.sqrt(a * b / (a + b + 1)) / (a + b)
    edges = np.linspace(max(0, mean - 8 * sd), min(1, mean + 8 * sd), _PROFILE_POINTS + 1)
    return (edges[:-1] + edges[1:]) / 2, np.diff(special.betainc(a, b, edges)) / np.diff(edges)
