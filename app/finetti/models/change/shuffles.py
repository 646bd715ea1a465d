"""Whether order matters at all. The series is set against its own shuffles, so IID data of any law pass alike."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri

from finetti.engine.cache import cached
from finetti.maths.arrays import Floats, Integers, floats
from finetti.maths.seeds import generator
from finetti.models.change.screening import LONGEST_OUTLIER
from finetti.models.data import Measurements, Sums, Trials, Waits

_FEW = 40
_BLOCKS = 200
_MOST_SHUFFLES, _FEWEST_SHUFFLES = 1999, 399
_SHUFFLED_ROWS = 40_000
# A longer series is shuffled a few times only, and its shuffles' blocks are then drawn in any order.
_SHUFFLED_WHOLE = 600
_POOL_ROWS, _FEWEST_POOLED = 100_000, 4
_FALSE_SPELL = 0.001
_TILTS = np.array([0.2, 0.6, 2, 6])
# Single precision is three times as fast. Figures that differ by less than this share may be equal, and count as so.
_TIE, _GREATEST_LOG = 1e-4, 80


class ShuffleTest(NamedTuple):
    """The share of shuffles that look at least as much like stretches with different levels, and different spreads."""

    level: float
    spread: float


def shuffle_test(rows: Sums) -> ShuffleTest:
    scores = _scores(rows)
    series = [scores, np.abs(scores)] if isinstance(rows, Measurements) else [scores]
    shares = [_share_as_uneven(each) for each in series]
    return ShuffleTest(shares[0], shares[1] if len(shares) > 1 else 1.0)


def _scores(rows: Sums) -> Floats:
    if isinstance(rows, Measurements):
        return _tamed(rows.mean[rows.count > 0])
    events, sizes = rows[rows.sums[0] > 0 if isinstance(rows, Waits) else rows.is_informative].sums
    if isinstance(rows, Waits):
        return _tamed(sizes / events)
    if sizes.min() == sizes.max():
        return _tamed(events)
    # Ranks would follow the rows' sizes. Residuals have the mean 0 at any size, and are brought to one variance.
    rate = events.sum() / sizes.sum()
    misses = events - rate * sizes
    variances = sizes * rate * (1 - rate if isinstance(rows, Trials) else 1)
    between = max(float(((misses**2 - variances) / sizes).sum() / sizes.sum()), 0)
    return floats(misses / np.sqrt(variances + between * sizes**2)) if variances.any() else misses


def _tamed(values: Floats) -> Floats:
    """Normal scores of the ranks. A few ranks say too little, so few values only have their extremes pulled in."""
    if len(values) <= _FEW:
        rising, pulled = np.sort(values), min(LONGEST_OUTLIER, (len(values) - 1) // 4)
        kept = np.clip(values, rising[pulled], rising[-1 - pulled])
        return floats((kept - np.median(kept)) / (np.ptp(kept) or 1))
    _, which, ties = np.unique(values, return_inverse=True, return_counts=True)
    return floats(ndtri((np.cumsum(ties) - ties / 2) / len(values))[which])


def _share_as_uneven(scores: Floats) -> float:
    size = len(scores)
    if np.ptp(scores) < 1e-9:
        return 1.0
    scores = (scores - scores.mean()) / scores.std(ddof=1)
    firsts = _edges(size)[:-1]
    random = generator(0)

    def shuffled_blocks(count: int) -> Floats:
        orders = np.tile(scores, (count, 1))
        return floats(np.add.reduceat(random.permuted(orders, axis=1, out=orders), firsts, axis=1))

    shuffles = min(max(_SHUFFLED_ROWS // size, _FEWEST_SHUFFLES), _MOST_SHUFFLES)
    if size <= _SHUFFLED_WHOLE:
        drawn = shuffled_blocks(shuffles)
    else:
        pool = [shuffled_blocks(1) for _ in range(max(_POOL_ROWS // size, _FEWEST_POOLED))]
        drawn = random.choice(np.ravel(pool), (shuffles, len(firsts)))
    blocks = np.vstack([np.add.reduceat(scores, firsts), drawn])
    unevenness = _unevenness(blocks, size)
    if size > _SHUFFLED_WHOLE and _has_short_spell(scores):
        return 1 / len(blocks)
    return float(np.mean(unevenness >= unevenness[0] * (1 - _TIE)))


def _has_short_spell(scores: Floats) -> bool:
    """One that blocks would dilute. Chernoff's bound holds for shuffles too (Hoeffding, 1963)."""
    size, running = len(scores), np.append(0, np.cumsum(scores))
    lengths = np.unique(np.geomspace(3, 2 * size / _BLOCKS, 8).astype(int))
    sums = (running[length:] - running[:-length] for length in lengths)
    extremes = np.array([(each.min(), each.max()) for each in sums])
    least, most = scores.min(), scores.max()
    log_bound = 0.0
    for tilt in (*_TILTS, *-_TILTS):
        top = tilt * (most if tilt > 0 else least)
        log_mean = top + np.log(np.exp(tilt * scores - top).mean())
        log_bound = min(log_bound, float((lengths[:, None] * log_mean - tilt * extremes).min()))
    return log_bound + math.log(2 * size * len(lengths)) < math.log(_FALSE_SPELL)


def _unevenness(blocks: Floats, size: int) -> Floats:
    """For each line of block sums, the weighted mean of e^(z²/2), where z sets a stretch against the rest."""
    contrasts, weights = _contrasts(size)
    halves = np.square(blocks.astype(np.float32) @ contrasts)
    return floats(np.exp(np.minimum(halves, _GREATEST_LOG, out=halves), out=halves) @ weights)


@cached(2)
def _contrasts(size: int) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """By block and stretch, what takes block sums to z/√2; and each stretch's weight."""
    shares, count = _edges(size) / size, min(size, _BLOCKS)
    # One change has most of the weight, and more of it near the ends, where ranks say least.
    nearness = (shares[1:-1] * (1 - shares[1:-1])) ** -0.5
    kinds = [(np.zeros(count - 1, dtype=int), np.arange(1, count), 2 * nearness / nearness.sum())]
    lengths = np.unique(np.geomspace(1, max(count // 2, 1), 10).round().astype(int))
    for length in lengths:
        firsts = np.arange(0, count + 1 - length, max(length // 4, 1))
        kinds.append((firsts, firsts + length, np.full(len(firsts), 1 / (len(firsts) * len(lengths)))))
    starts, ends, weights = map(np.concatenate, zip(*kinds, strict=True))
    blocks, share = np.arange(count)[:, None], shares[ends] - shares[starts]
    contrasts = (((starts <= blocks) & (blocks < ends)) - share) / np.sqrt(2 * size * share * (1 - share))
    return contrasts.astype(np.float32), weights.astype(np.float32)


def _edges(size: int) -> Integers:
    return np.linspace(0, size, min(size, _BLOCKS) + 1).round().astype(np.int64)
