"""The few paths that are drawn as lines, with the draws behind them."""

from dataclasses import dataclass

import numpy as np
from scipy.special import logit

from finetti.maths.arrays import Flags, Floats
from finetti.maths.pair import Pair
from finetti.maths.seeds import generator
from finetti.maths.walks.quantiles import draw_at

# Apart from the streams (seed, chunk index) of the other paths. On this one the default first path is a typical one.
_STREAM = (2**31, 3)
MAX_SAMPLE_PATHS = 48


@dataclass(frozen=True, eq=False)
class SamplePaths:
    """A row for each path."""

    # The coordinate u of draw t, and whether f made it.
    draws: Floats
    from_f: Flags
    # Column s is the log odds after s draws, so column 0 is the prior.
    log_odds: Floats


def sample_paths(
    pair: Pair, prior: float, chance_of_f: float, *, once: bool, seed: int, paths: int, horizon: int
) -> SamplePaths:
    """The first `MAX_SAMPLE_PATHS` paths. f draws with `chance_of_f`, picked `once` a path or afresh each draw.

    Each draw is the quantile at a uniform that the seed, the path and the date alone decide. So it survives a change
    in the number of paths or draws, and moves smoothly with the laws.
    """
    uniforms = generator(seed, *_STREAM).random((horizon, 2, MAX_SAMPLE_PATHS))[..., :paths]
    positions, picks = uniforms[:, 0].T, uniforms[:, 1].T
    from_f = np.broadcast_to(picks[:, :1] if once else picks, picks.shape) < chance_of_f
    draws = np.empty(positions.shape)
    for law, own in ((pair.f, from_f), (pair.g, ~from_f)):
        if own.any():
            draws[own] = draw_at(law, positions[own])
    log_odds = np.insert(pair.log_ratio(draws), 0, logit(prior), axis=1).cumsum(axis=1)
    return SamplePaths(draws, from_f, log_odds)
