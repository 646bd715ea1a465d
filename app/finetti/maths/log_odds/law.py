"""The exact law of the log odds after any number of draws. NaN stands for an answer that missed its accuracy."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri

from finetti.maths.arrays import Floats, Integers, floats
from finetti.maths.log_odds.step import TIE, Atoms, continuous_step, whole_step
from finetti.maths.log_odds.sums import LEAST_ERROR, Checkpoint, StepSums, keep_going
from finetti.maths.pair import Pair

LEVELS = (0.05, 0.25, 0.5, 0.75, 0.95)
# Of a quantile, relative or absolute.
ACCURACY = 1e-3
_AIM = 5e-5
# An atom whose cumulative probability falls short of a level by this share has reached it.
_LEVEL_TIE = 1e-8
_MAX_STEPS = 80
_SIDES = np.array([-1, 1])
_DATES_AT_ONCE = 250
# Some seconds' work. Only a blend of two very narrow laws, over thousands of dates, asks for more.
_MAX_TERMS = 150_000_000


class LogOddsLaw:
    """start + Z₁ + … + Zₙ, when each draw comes from f with probability `mix` and otherwise from g."""

    def __init__(self, pair: Pair, mix: float, start: float, checkpoint: Checkpoint = keep_going) -> None:
        self._start = start
        self._still = pair.equal
        self._offset, self._spacing = 0.0, 1.0
        if self._still:
            return
        if pair.f.discrete:
            atoms = Atoms.of(pair)
            self._offset, self._spacing = atoms.offset, atoms.spacing
        self._step = (whole_step if pair.f.discrete else continuous_step)(pair, mix)
        self._sums = StepSums(self._step, checkpoint)

    def cdf(self, draws: ArrayLike, log_odds: ArrayLike, error: float = 1e-5) -> Floats:
        """P(log odds after `draws` draws ≤ `log_odds`), to about `error` or four digits. The two broadcast."""
        draws, log_odds = np.broadcast_arrays(floats(draws), floats(log_odds))
        chance = floats(log_odds >= self._start).copy()
        moved = (draws > 0) & np.isfinite(log_odds) & (not self._still)
        if moved.any():
            n = draws[moved]
            x = (log_odds[moved] - self._origin(n)) / self._spacing
            if self._step.whole:
                x = np.floor(x + TIE * (np.abs(x) + 1 / self._spacing)) + 0.5
            found = self._sums.at(n, x, error=error)
            allowed = np.maximum(10 * max(error, LEAST_ERROR), 2e-4 * np.minimum(found.cdf, 1 - found.cdf))
            chance[moved] = np.where(found.error <= allowed, found.cdf.clip(0, 1), np.nan)
        return chance

    def quantile(self, draws: ArrayLike, level: ArrayLike) -> Floats:
        """The least x with P(log odds after `draws` draws ≤ x) ≥ `level`. The two broadcast."""
        draws, level = np.broadcast_arrays(floats(draws), floats(level))
        quantiles = np.full(draws.shape, float(self._start))
        moved = (draws > 0) & (not self._still)
        if moved.any():
            quantiles[moved] = self._quantile(draws[moved], level[moved])
        return quantiles

    def bands(self, horizon: int, levels: Sequence[float] = LEVELS) -> Floats:
        """A row of quantiles for each level, and a column for each number of draws from 0 to `horizon`."""
        draws, level = np.arange(horizon + 1.0), np.array(levels)
        if self._still:
            return self.quantile(draws, level[:, None])
        bands = np.full((level.size, draws.size), np.nan)
        rows, columns = np.meshgrid(np.arange(level.size), self._anchors(horizon), indexing="ij")
        for first in range(0, columns.shape[1], _DATES_AT_ONCE):
            if self._sums.terms_summed < _MAX_TERMS:
                dates = columns[0, first : first + _DATES_AT_ONCE]
                bands[:, dates] = self.quantile(dates, level[:, None])
        self._fill_between(bands, level, rows[:, 1:].ravel(), columns[:, :-1].ravel(), columns[:, 1:].ravel())
        return bands

    def _anchors(self, horizon: int) -> list[int]:
        """Every early date, then ever sparser ones. Atoms cannot be interpolated."""
        if horizon <= 64 or self._step.whole:
            return list(range(horizon + 1))
        later = np.geomspace(32, horizon, 2 * (horizon // 32).bit_length())
        return [*range(32), *later.round().astype(int)]

    def _fill_between(self, bands: Floats, level: Floats, row: Integers, first: Integers, last: Integers) -> None:
        """Halve each gap until its middle is where interpolation expects it, then interpolate the rest.

        A comb's quantiles climb from tooth to tooth, which one middle can miss. So they must be as expected twice
        running, within a stretch of dates that holds no more than one such climb.
        """
        vouched = np.zeros(row.size, bool)
        while (wide := last - first > 1).any() and self._sums.terms_summed < _MAX_TERMS:
            row, first, last, vouched = row[wide], first[wide], last[wide], vouched[wide]
            middle = (first + last) // 2
            before, after = bands[row, first], bands[row, last]
            expected = self._between(first, before, last, after, middle)
            bands[row, middle] = found = self._quantile(floats(middle), level[row], expected)
            miss = np.abs(expected - found)
            teeth = self._spacing * self._step.tooth_gap * np.exp(first * self._step.tooth_decay)
            nearest = np.where(before * after > 0, np.minimum(np.abs(before), np.abs(after)), 0)
            nearest = np.minimum(nearest, self._width(floats(first)))
            allowed = 4 * _AIM * np.maximum(self._unit(floats(first)), nearest)
            smooth = miss + teeth * ~vouched <= allowed
            for low, high in ((first, middle), (middle, last)):
                self._interpolate(bands, row[smooth], low[smooth], high[smooth])
            halved = ~smooth & ~(np.isnan(before) & np.isnan(found) & np.isnan(after))
            vouched = np.tile(((miss <= allowed) & ((last - first) * self._step.tooth_rate <= 0.5))[halved], 2)
            row, first, middle, last = row[halved], first[halved], middle[halved], last[halved]
            row, first, last = np.tile(row, 2), np.append(first, middle), np.append(middle, last)

    def _interpolate(self, bands: Floats, row: Integers, first: Integers, last: Integers) -> None:
        lengths = last - first - 1
        row, first, last, earlier = np.repeat([row, first, last, lengths.cumsum() - lengths], lengths, axis=1)
        dates = first + 1 + np.arange(row.size) - earlier
        bands[row, dates] = self._between(first, bands[row, first], last, bands[row, last], dates)

    def _between(self, first: ArrayLike, before: Floats, last: ArrayLike, after: Floats, draws: ArrayLike) -> Floats:
        """By the Cornish–Fisher form: start + n·mean + a√n + b."""
        first, last, draws = floats(first), floats(last), floats(draws)
        share = (np.sqrt(draws) - np.sqrt(first)) / (np.sqrt(last) - np.sqrt(first))
        mean = self._step.mean
        return floats(before + share * (after - before) + mean * (draws - first - share * (last - first)))

    def _origin(self, draws: Floats) -> Floats:
        return self._start + draws * self._offset

    def _unit(self, draws: Floats) -> Floats:
        """The log odds below which accuracy is absolute: 1, or less where the whole law is narrower."""
        return np.minimum(1, self._spacing * self._step.sd * np.sqrt(draws))

    def _width(self, draws: Floats) -> Floats:
        """A narrow law far from even odds is drawn close up, so accuracy is relative to this at the most."""
        return 20 * self._step.sd * np.sqrt(draws) + 1e-2 * abs(self._step.mean) * draws

    def _quantile(self, draws: Floats, level: Floats, guess: Floats | float = np.nan) -> Floats:
        level = level * (1 - _LEVEL_TIE * self._step.whole)
        x, sure = self._search(draws, level, (guess - self._origin(draws)) / self._spacing)
        log_odds = self._origin(draws) + self._spacing * x
        reach = 0.7 * ACCURACY * np.maximum(1, np.abs(log_odds)) / self._spacing
        ends = x + _SIDES[:, None] * (np.floor(reach) + 0.5 if self._step.whole else reach)
        # The answer must lie between these ends. The search has often shown that already, on one side or both.
        side, point = np.nonzero(_SIDES[:, None] * (sure - ends) > 0)
        found = self._sums.at(draws[point], ends[side, point], level=level[point])
        log_odds[point[~(_SIDES[side] * (found.cdf - level[point]) > found.error)]] = np.nan
        return log_odds

    def _search(self, draws: Floats, level: Floats, guess: Floats) -> tuple[Floats, Floats]:
        """Newton's method within a bracket. Also gives the nearest points below and above that are beyond doubt."""
        step, zero = self._step, -self._origin(draws) / self._spacing
        unit = self._unit(draws) / self._spacing
        centre, spread = draws * step.mean, step.sd * np.sqrt(draws)
        # Twice Chebyshev's bound.
        reach = 2 * spread / np.sqrt(np.minimum(level, 1 - level)) + 1e-12 * np.abs(centre)
        low, high = centre - reach, centre + reach
        if step.whole:
            low, high = np.floor(low) - 0.5, np.ceil(high) + 0.5
        x = np.where((low < guess) & (guess < high), guess, centre + spread * ndtri(level))
        stride, proved = 2 * reach, np.full(x.size, step.whole)
        todo, sure = np.arange(x.size), np.outer(_SIDES, np.full(x.size, np.inf))
        for _ in range(_MAX_STEPS):
            if not todo.size:
                break
            here = np.clip(np.floor(x[todo]) + 0.5, low[todo] + 1, high[todo] - 1) if step.whole else x[todo]
            slack = _AIM * np.maximum(unit[todo], np.minimum(np.abs(here - zero[todo]), self._width(draws[todo])))
            found = self._sums.at(draws[todo], here, level=level[todo], shift=0 if step.whole else slack)
            excess = found.cdf - level[todo]
            clear = np.abs(excess) > found.error
            proved[todo] &= clear
            sure[(excess[clear] > 0).astype(int), todo[clear]] = here[clear]
            low[todo], high[todo] = np.where(excess < 0, (here, high[todo]), (low[todo], here))
            move = -excess / np.maximum(found.density, 1e-200)
            newton = (low[todo] <= here + move) & (here + move <= high[todo]) & (np.abs(move) < stride[todo] / 2)
            # Halving in asinh finds the order of magnitude first.
            ends = np.arcsinh((np.array([low[todo], high[todo]]) - zero[todo]) / unit[todo])
            x[todo] = np.where(newton, here + move, zero[todo] + unit[todo] * np.sinh(ends.mean(axis=0)))
            stride[todo] = np.abs(x[todo] - here) + 2 * step.whole
            if step.whole:
                todo = todo[(high[todo] - low[todo] > 1) & (proved[todo] | (high[todo] - low[todo] > slack))]
            else:
                # On a spike of density, a short stride alone proves nothing.
                near = (stride[todo] <= slack) & (np.abs(excess) < 0.01 * np.minimum(level[todo], 1 - level[todo]))
                # In a gap between teeth where the level is met to within rounding, no other point would do better.
                met = ~clear & (found.error < _LEVEL_TIE)
                x[todo[met]] = here[met]
                todo = todo[~near & ~met & (high[todo] - low[todo] > slack)]
        return (np.round((low + high) / 2) if step.whole else x), sure
