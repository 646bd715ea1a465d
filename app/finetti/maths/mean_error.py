"""The learner's exact mean error at every date, by a contour integral.

After n draws from log odds x, E_g[π] = (1/2π) ∫ π/sin(πs) · e^(sx) · A(s)ⁿ dy along any line s = c + iy with
0 < c < 1, and E_f[1 − π] is e^(−x) times that. Each date takes a line near its saddle, where little cancels.
"""

import math

import numpy as np
from scipy.special import erfc, expit, log_expit, logit

from finetti.maths.arrays import Floats
from finetti.maths.log_odds.sums import Checkpoint, keep_going
from finetti.maths.pair import Pair

# A log error is within this, times its size if that is above 1, or it is NaN.
ACCURACY = 1e-8

_ROUNDING = np.finfo(float).eps
# Whatever is e to the minus this of the integral is left out.
_NEGLIGIBLE = 40.0
# Beyond this y, 1/sin(πs) is negligible.
_REACH = _NEGLIGIBLE / math.pi
_SHARES = np.geomspace(1e-18, 1, 121)
_MAX_NODES = 6000
# A line serves every date for which its integrand is within e to this power of the least possible.
_SLACK = 4.0
# Later dates need closer nodes and earlier ones farther nodes, so one set serves dates within this factor.
_SPAN = 8
_BLOCK = 64


def log_mean_errors(
    pair: Pair, start: float, horizon: int, checkpoint: Checkpoint = keep_going
) -> tuple[Floats, Floats]:
    """log E_f[1 − π] and log E_g[π] after 0, 1, …, `horizon` draws, from the log odds `start`."""
    under_g = np.full(horizon + 1, log_expit(start))
    if not pair.equal:
        for line, first, last in _lines(pair, start, horizon):
            logs, doubts = _along(pair, start, line, range(first, last + 1), checkpoint)
            allowed = ACCURACY * np.maximum(1, np.minimum(np.abs(logs), np.abs(logs - start)))
            under_g[first : last + 1] = np.where(doubts <= allowed, np.minimum(logs, under_g[0]), np.nan)
    under_f = np.minimum(under_g - start, log_expit(-start))
    under_f[0] = log_expit(-start)
    return under_f, under_g


def _lines(pair: Pair, start: float, horizon: int) -> list[tuple[float, int, int]]:
    """Each line's c, with the first and last number of draws that it serves."""
    saddle = pair.chernoff_s
    choices = np.append(saddle, expit(np.add.outer([0.0, logit(saddle)], np.arange(-4, 4.1, 0.25))))
    choices = choices[choices < 1]
    log_affinities = pair.log_affinity(choices)
    fixed, growing = choices * start - np.log(choices * (1 - choices)), log_affinities - log_affinities.min()
    lines, last = [], horizon
    while last:
        best = int(np.argmin(fixed + last * growing))
        # Line j does better by the slack once (fixed − fixed[j] − slack) + n (growing − growing[j]) > 0.
        steeper = growing > growing[best]
        overtaken = (fixed[best] - fixed[steeper] - _SLACK) / (growing[steeper] - growing[best])
        first = min(last, math.floor(overtaken.max(initial=last / _SPAN)) + 1)
        lines.append((float(choices[best]), first, last))
        last = first - 1
    return lines


def _along(pair: Pair, start: float, line: float, draws: range, checkpoint: Checkpoint) -> tuple[Floats, Floats]:
    """log E_g[π] after each number of draws, by the trapezoid rule on one line, and a bound on its error."""
    spacing = 2 * math.pi / _spread(pair, start, line, draws)
    heights, tapers = _nodes(pair, line, draws[0], spacing)
    log_affinities = pair.log_affinity(line + 1j * heights)
    level = log_affinities[0].real
    decay = np.minimum(log_affinities.real - level, 0.0) + 1j * log_affinities.imag
    # sin(πs) = sin(π(1 − s)), which keeps its digits near 1.
    sine = np.sin(math.pi * (line + 1j * heights if line < 0.5 else 1 - line - 1j * heights))
    weights = spacing * np.exp(1j * heights * start) / sine
    weights[0] /= 2
    tapered = weights * tapers

    within = np.exp(np.outer(np.arange(min(_BLOCK, len(draws))), decay))
    blocks = []
    for first in draws[::_BLOCK]:
        checkpoint()
        alive = first * decay.real > -_NEGLIGIBLE
        blocks.append(np.einsum("tj,nj->tn", tapered[:, alive] * np.exp(first * decay[alive]), within[:, alive]).real)
    fine, coarse = np.concatenate(blocks, axis=1)[:, : len(draws)]

    exponents = np.array(draws) * level
    noise = 8 * _ROUNDING * (1 + np.abs(exponents)) * np.abs(weights).sum()
    size = np.maximum(fine, 1e-300)
    return exponents + line * start + np.log(size), np.log(size + noise + np.abs(fine - coarse)) - np.log(size)


def _spread(pair: Pair, start: float, line: float, draws: range) -> float:
    """How far the tilted log odds stray from 0, by Chernoff's bound. The trapezoid rule folds back what lies beyond."""
    shifts = np.outer([-line, 1 - line], _SHARES[_SHARES > 1e-10])
    rise = pair.log_affinity(line + shifts) - pair.log_affinity(line)
    exponents = np.maximum(np.maximum(draws[0] * rise, draws[-1] * rise) + shifts * start, 0.0)
    return float(((_NEGLIGIBLE + exponents) / np.abs(shifts)).min(axis=1).max())


def _nodes(pair: Pair, line: float, draws: int, spacing: float) -> tuple[Floats, Floats]:
    """The multiples of `spacing` at which |A|ⁿ still counts, and two rows of factors for their weights."""
    # For a discrete pair |A| is periodic, with a peak at each multiple of the period.
    period = 2 * math.pi / abs(pair.f.step(pair.g, pair.f)[0]) if pair.f.discrete else math.inf
    probes = min(_REACH, period / 2) * _SHARES
    logs = pair.log_affinity(line + 1j * np.append(0.0, probes)).real
    counting = draws * (logs[1:] - logs[0]) - math.pi * probes > -_NEGLIGIBLE
    width = math.ceil(probes[min(np.flatnonzero(counting).max(initial=0) + 1, probes.size - 1)] / spacing) + 1
    if pair.f.discrete:
        peaks = np.round(np.arange(0, _REACH + period / 2, period) / spacing)
        steps = np.unique(np.add.outer(peaks, np.arange(-width, width + 1)))
        return spacing * steps[steps >= 0], np.ones((2, 1))
    if width <= _MAX_NODES:
        return spacing * np.arange(width, dtype=float), np.ones((2, 1))
    # A saddle beside a pole: the log odds are then spread so widely that a smooth cut-off, which blurs them, is
    # harmless. The gap between two such cut-offs measures the error.
    steps = np.arange(_MAX_NODES, dtype=float)
    return spacing * steps, erfc(12 * (np.outer([1, 1.4], steps / _MAX_NODES) - 0.5)) / 2
