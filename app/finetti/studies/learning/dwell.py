"""Shares out an animation's time, so that most of it goes where belief is moving."""

import numpy as np

from finetti.maths.arrays import Floats

# Belief that moves this far in a step gets the most time, and belief that stands still gets this share of that.
_PLAIN_TO_SEE, _WHEN_STILL = 0.03, 0.08
_LONGEST = 5


def dwell_on_movement(movement: Floats) -> Floats:
    """From how far belief moves at each step. The whole takes no longer than at an even pace."""
    # Where no step is plain to see, the largest sets the scale.
    full = min(_PLAIN_TO_SEE, movement.max(initial=0)) or 1
    shares = np.clip(movement / full, _WHEN_STILL, 1)
    return np.asarray(np.minimum(shares / shares.mean(), _LONGEST))
