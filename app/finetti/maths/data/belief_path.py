"""What a path of log odds over real observations says."""

from typing import NamedTuple

import numpy as np

from finetti.maths.arrays import Floats, Integers


class Crossings(NamedTuple):
    """Counted in observations seen, so that 0 is the prior."""

    # The first step at which the path comes to or past ±threshold, from anywhere else.
    first: int | None
    # The step from which it stays on the side where it ends, if it ends past the threshold.
    lasting: int | None


def crossings(log_odds: Floats, threshold: float) -> Crossings:
    reach = threshold * (1 - 1e-12)
    sides = (log_odds >= reach).view(np.int8) - (log_odds <= -reach).view(np.int8)
    entries = np.flatnonzero((sides[1:] != sides[:-1]) & (sides[1:] != 0)) + 1
    last = int(entries[-1]) if len(entries) else 0
    return Crossings(int(entries[0]) if len(entries) else None, last if sides[-1] else None)


def most_influential(log_ratios: Floats, count: int) -> Integers:
    """The indices of the largest |log ℓ|, largest first, and the earliest among equals."""
    sizes = np.abs(log_ratios)
    least = np.partition(sizes, -count)[-count] if len(sizes) > count else 0
    chosen: Integers = np.concatenate([np.flatnonzero(sizes > least), np.flatnonzero(sizes == least)[:count]])[:count]
    chosen = chosen[sizes[chosen] > 0]
    return chosen[np.argsort(-sizes[chosen], kind="stable")]
