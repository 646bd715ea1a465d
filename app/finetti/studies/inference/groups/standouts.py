"""The groups that really stand out, which a raw table would not show: those whose pooled θ is sure to."""

from typing import NamedTuple

import numpy as np

from finetti.maths.arrays import Flags, Floats, Integers
from finetti.studies.inference.groups.answer import Estimates, Question


class Standouts(NamedTuple):
    """Each side starts with the group whose interval is furthest out."""

    high: Integers
    low: Integers

    @property
    def in_turn(self) -> Integers:
        """From each side by turns."""
        places = np.concatenate([np.arange(self.high.size), np.arange(self.low.size)])
        return np.concatenate(self)[np.argsort(places, kind="stable")]


NO_STANDOUTS = Standouts(np.arange(0), np.arange(0))


def find_standouts(estimates: Estimates, question: Question) -> Standouts:
    """Sure to be above the value asked about; or with none, whose interval is clear of a typical group's θ."""
    if question.above is not None:
        return NO_STANDOUTS._replace(high=_rising(estimates.p_above >= question.level, -estimates.lower))
    high, low = estimates.lower > estimates.typical, estimates.upper < estimates.typical
    return Standouts(_rising(high, -estimates.lower), _rising(low, estimates.upper))


def _rising(chosen: Flags, keys: Floats) -> Integers:
    return np.flatnonzero(chosen)[np.argsort(keys[chosen], kind="stable")]
