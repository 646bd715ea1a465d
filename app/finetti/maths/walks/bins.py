"""Bins of the log odds at each date, fitted to a pilot run."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.special import logit

from finetti.maths.arrays import Flags, Floats, Integers
from finetti.maths.log_odds.sums import Checkpoint, keep_going
from finetti.maths.walks.moments import SURE_OF_F, to_beliefs
from finetti.maths.walks.steps import Steps

_PILOT_PATHS = 128
_FEWEST_BINS, _MAX_BINS, _MAX_COUNTS = 127, 1023, 2**21
# In log odds, for a bin that holds even odds.
_WIDEST_AT_EVENS = 1.0
# A bin's middle stands in for its paths only this many scales from the centre, where it is an eighth of a scale wide.
_FINE_REACH = 7.0


@dataclass(frozen=True, eq=False)
class Bins:
    """Equal in y = d / (|d| + scale), where d is the log odds less the centre.

    So they cover the whole line, and are finest at the centre, where each is 2 · scale / count wide.
    """

    centre: Floats
    scale: Floats
    count: int
    # Whether a bin's paths are taken to sit at its middle, as atoms do, and not spread evenly through it.
    atomic: bool
    # From this date on, the law has no clusters as tight as a bin.
    smooth_from: float
    # By date, the edges that replace those bins where the law has clusters too tight for them.
    uneven: dict[int, Floats] = field(default_factory=dict)

    @classmethod
    def fitted(
        cls, steps: Steps, rng: np.random.Generator, start: float, horizon: int, checkpoint: Checkpoint = keep_going
    ) -> Bins:
        """Centred on the median of a pilot run, with the range of its middle 80% as the scale."""
        # An odd count puts an atom at the centre in the middle of a bin.
        count = min(max(_MAX_COUNTS // horizon, _FEWEST_BINS), _MAX_BINS) | 1
        bins = cls(np.empty(horizon), np.empty(horizon), count, steps.atomic, steps.draws_to_smooth - 1)
        tenth = _PILOT_PATHS // 10
        for dates, block in steps.walk(rng, _PILOT_PATHS, horizon, start):
            checkpoint()
            block.sort(axis=1)
            bins.centre[dates] = centre = block[:, _PILOT_PATHS // 2]
            scale = block[:, -1 - tenth] - block[:, tenth]
            # One atom can hold the whole of the middle, and rounding alone must not pass for a spread.
            bins.scale[dates] = np.where(scale > 1e-12 * np.abs(centre), scale, max(steps.span, 1e-12))
            for row in np.flatnonzero(bins._too_coarse(block, dates)).tolist():
                bins.uneven[dates.start + row] = bins._uneven_edges(block[row], dates.start + row)
        return bins

    @property
    def stretch(self) -> float:
        """Bins to a unit of y. It is just short of count / 2, so that y = ±1 falls inside the end bins."""
        return self.count / 2 - 0.01

    def log_odds(self, positions: Floats, dates: Integers) -> Floats:
        """At positions counted in bins, a row for each date."""
        log_odds = self._even_log_odds(positions, dates)
        for row, date in enumerate(dates.tolist()):
            if date in self.uneven:
                log_odds[row] = np.interp(positions[row], np.arange(self.count + 1), self.uneven[date])
        return log_odds

    def position(self, log_odds: Floats, date: int) -> Floats:
        if date in self.uneven:
            return np.asarray(np.interp(log_odds, self.uneven[date], np.arange(self.count + 1)))
        return np.asarray(self._even_positions(log_odds, slice(date, date + 1))[0])

    def snapped(self, cuts: Floats, date: int) -> Floats:
        """Rising cuts, moved onto the edges of bins, where a count is exact. A continuous law's move little or not."""
        position = self.position(cuts, date).round()
        edges = self.log_odds(position[None], np.array([date]))[0]
        inner, gaps = (position > 0) & (position < self.count), np.diff(cuts)
        room = np.minimum(np.append(gaps, np.inf), np.append(np.inf, gaps))
        return np.where(inner & (self.atomic | (np.abs(edges - cuts) < room / 20)), edges, cuts)

    def stand_in_for(self, counts: NDArray[np.int32], dates: slice) -> Flags:
        """At each date, whether the paths in these counts may be given the beliefs of their bins' middles."""
        if self.count < _MAX_BINS:
            return np.zeros(len(counts), bool)
        return np.asarray(~np.logical_and(counts, self._too_wide[dates]).any(axis=1))

    @cached_property
    def beliefs(self) -> tuple[Floats, Floats]:
        """At each date, the belief at the centre, and how far from it is that at the middle of each bin."""
        beliefs = to_beliefs(self._even_log_odds(np.arange(0.5, self.count, dtype=float), slice(None)))
        at_centre = beliefs[:, self.count // 2].copy()
        beliefs -= at_centre[:, None]
        return at_centre, beliefs

    @cached_property
    def _too_wide(self) -> Flags:
        """For each date and bin, whether belief changes too much within it."""
        # At d from the centre, a bin is (d + scale)² / (scale · stretch) wide.
        narrow = np.sqrt(_WIDEST_AT_EVENS * self.stretch * self.scale) - self.scale
        # Wider bins will do where belief is 1, and where its distance from 0 or 1 is nothing beside the centre's.
        settled = np.where(narrow > SURE_OF_F, np.inf, narrow)
        below = np.where(self.centre < 0, settled, np.maximum(narrow, self.centre - SURE_OF_F))
        above = np.where(self.centre < 0, narrow, np.where(self.centre > SURE_OF_F, np.inf, settled))
        below, above = np.minimum([below, above], _FINE_REACH * self.scale)
        low, high = self._even_positions(self.centre[:, None] + np.column_stack([-below, above]), slice(None)).T
        edges = np.arange(self.count)
        too_wide: Flags = (edges < low[:, None]) | (edges + 1 > high[:, None])
        too_wide[list(self.uneven)] = too_wide[np.arange(len(too_wide)) < self.smooth_from] = True
        return too_wide

    def _even_log_odds(self, positions: Floats, dates: slice | Integers) -> Floats:
        y = (np.clip(positions, 0.5, self.count - 0.5) - self.count / 2) / self.stretch
        log_odds: Floats = self.scale[dates, None] * (y / (1 - np.abs(y)))
        log_odds += self.centre[dates, None]
        return log_odds

    def _even_positions(self, log_odds: Floats, dates: slice) -> Floats:
        offset = np.clip(log_odds - self.centre[dates, None], -1e300, 1e300)
        return np.asarray(self.count / 2 + self.stretch * offset / (np.abs(offset) + self.scale[dates, None]))

    def _too_coarse(self, pilot: Floats, dates: slice) -> Flags:
        """For each sorted row, whether its paths crowd into one bin, or sit near even odds in a wide one."""
        cells, evens = (np.floor(self._even_positions(each, dates)) for each in (pilot, np.zeros(1)))
        width = np.diff(self._even_log_odds(evens + np.arange(2), dates))
        crowd = 4 + 12 * _PILOT_PATHS // self.count
        crowded = cells[:, crowd:] == cells[:, :-crowd]
        if self.atomic:
            crowded &= (cells[:, crowd:] == evens) & (width > _WIDEST_AT_EVENS)
        hidden = (np.abs(pilot) < width / 20) & (width > _WIDEST_AT_EVENS)
        return np.asarray(crowded.any(axis=1) | hidden.any(axis=1))

    def _uneven_edges(self, pilot: Floats, date: int) -> Floats:
        """A third are even in belief, a third follow the pilot's quantiles, and the rest are spread as before."""
        third = self.count // 3
        edges = [logit(np.arange(1, third + 1) / (third + 1))]
        if not self.atomic:
            edges.append(np.interp(np.linspace(0, len(pilot) - 1, third), np.arange(len(pilot)), pilot))
        rest = np.linspace(0, self.count, self.count + 1 - third * len(edges))
        return np.sort(np.concatenate([*edges, self._even_log_odds(rest, slice(date, date + 1))[0]]))
