"""Whether values could have come from a given law: continuous, rounded or whole."""

import numpy as np

from finetti.maths.arrays import Floats
from finetti.maths.data.monte_carlo_tests import p_values
from finetti.maths.law import Law

SIMULATIONS = 1999
# Cells narrow toward the ends, where a misfit matters most to a likelihood ratio.
_LEVELS = np.sin(np.linspace(0, np.pi / 2, 33)[1:-1]) ** 2
_LEVELS = np.concatenate([[1e-4], _LEVELS, [1 - 1e-4]])
_LEAST_CHANCE = 1e-12
# A value so far out that this share of whole columns would hold one is a misfit by itself.
_FREAK = 5e-4
_FREAK_WEIGHT = 1e3


def fit_p_value(rising: Floats, law: Law, step: float, rng: np.random.Generator, origin: float = 0) -> float:
    """The Anderson–Darling test on cells, for sorted values that were rounded to `step` from `origin`, if at all.

    The counts in the cells are multinomial under the law whatever the ties, so the statistic's own law is simulated
    from that, at a cost that does not grow with the number of values.
    """
    n = len(rising)
    edges = _edges(rising, law, step, origin)
    if not len(edges):
        return 1.0
    below = np.maximum.accumulate(law.coordinate_cdf(law.to_coordinate(edges)).clip(_LEAST_CHANCE, 1 - _LEAST_CHANCE))
    chances = np.diff(below, prepend=0, append=1)
    weights = (chances[:-1] + chances[1:]) / (2 * n * below * (1 - below))
    # The test would barely notice one wild value, though it can decide a Bayes factor.
    weights[n * np.minimum(below, 1 - below) <= _FREAK] = _FREAK_WEIGHT
    simulated = rng.multinomial(n, chances, SIMULATIONS)[:, :-1].cumsum(axis=1)
    counts = np.vstack([np.searchsorted(rising, edges, side="right"), simulated])
    # In logs, so that a huge statistic does not make the others look tied.
    statistics = np.log1p(((counts - n * below) ** 2 * weights).sum(axis=1))
    return p_values(statistics[:1], statistics[None, 1:], (False,)).combined


def _edges(rising: Floats, law: Law, step: float, origin: float) -> Floats:
    """Near the law's quantiles, but never where rounding has carried values across."""
    low, high = law.support
    far = _FREAK / 5 / len(rising)
    edges = law.to_draw(law.coordinate_quantile(np.concatenate([[far], _LEVELS, [1 - far]])))
    if law.discrete:
        edges = np.append(edges, edges[0] - 1) + 0.5
    else:
        if step:
            cells = np.floor((edges - origin) / step) + 0.5
            edges = origin + np.concatenate([cells[:1] - 1, cells, cells[-1:] + 1]) * step
        # Ties on both sides show a coarser grid just here, as with three significant digits or marks out of seven.
        after = np.searchsorted(rising, edges, side="right")
        inside = (after >= 2) & (after <= len(rising) - 2)
        far_left, left, right, far_right = rising.take(after + np.arange(-2, 2)[:, None], mode="clip")
        edges = np.where(inside & (far_left == left) & (right == far_right), (left + right) / 2, edges)
    return np.unique(edges[(low < edges) & (edges < high)])
