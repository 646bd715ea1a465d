"""First passage for a discrete pair, atom by atom: after n draws the log odds are spacing × (n·creep + an integer)."""

import math
from fractions import Fraction
from typing import Self

import numpy as np

from finetti.maths.arrays import Floats, floats
from finetti.maths.log_odds.exits import LEFT_OVER, FirstPassage
from finetti.maths.log_odds.leaps import Jumps, Leaper
from finetti.maths.log_odds.step import Atoms, sources
from finetti.maths.log_odds.sums import Checkpoint
from finetti.maths.pair import Pair

_MOVES_A_CHECK = 32
_MAX_MOVES = 4_000_000
_LONGEST_DIRECT = 400
# Where jumps are rare, the same whole numbers stay between the thresholds for long runs of draws, taken in one leap.
_SHORTEST_LEAP, _MAX_LEAPING_STATES, _MAX_COORDINATES = 16, 20_000, 600
# The law is noted, and leaps end, at least this often as the draws double.
_DATES_A_DOUBLING = 256
_FINEST_SPLIT = 64
_NOTABLE = 1e-5


class _Record:
    """The law of the wait, as it builds up."""

    def __init__(self) -> None:
        self.draws, self.left = 0, 1.0
        self._lower = self._upper = self._mean = 0.0
        self._law = [(0, 0.0, 0.0)]

    @property
    def over(self) -> bool:
        return self.left <= LEFT_OVER

    def add(self, draws: int, down: float, up: float, waited: float, left: float) -> None:
        self.draws, self.left = self.draws + draws, float(left)
        self._lower, self._upper, self._mean = self._lower + down, self._upper + up, self._mean + waited
        due = self.draws >= self._law[-1][0] + self.draws // (8 * _DATES_A_DOUBLING)
        if self.over or due or down + up > _NOTABLE:
            self._law.append((self.draws, self._lower, self._upper))

    def passage(self) -> FirstPassage:
        dates, lower, upper = np.maximum.accumulate(self._law).T
        p_lower, p_upper = np.clip([self._lower, self._upper], 0, 1).tolist()
        return FirstPassage(dates, lower, upper, p_lower, p_upper, float(self._mean), self.left < 1e-5)


class CountWalk:
    """A walk from 0, between `lower` and `upper`. The spacing is that of the atoms, divided by `split`."""

    def __init__(self, pair: Pair, mix: float, lower: float, upper: float, split: int = 1) -> None:
        atoms = Atoms.of(pair)
        self._spacing = atoms.spacing / split
        self._lower, self._upper = lower / self._spacing, upper / self._spacing
        whole = round(atoms.offset / atoms.spacing)
        creep = float(pair.log_ratio(-atoms.sign * whole)) / self._spacing
        self._creep = creep - round(creep)

        parts = [(*law.atoms(1e-40), chance) for law, chance in sources(pair, mix)]
        steps = whole + np.concatenate([atoms.sign * values for values, _, _ in parts]).astype(np.int64)
        steps = split * steps + round(creep)
        masses = np.concatenate([chance * mass for _, mass, chance in parts])
        self._jumps = jumps = Jumps(int(steps.min()), floats(np.bincount(steps - steps.min(), masses)), split)
        self._leapers: dict[int, Leaper] = {}

        z, states = self._creep + jumps.moves, self._upper - self._lower
        self._drift, self._spread = abs(float(jumps.masses @ z)), float(jumps.masses @ np.minimum(z**2, states**2))
        # The wait of a diffusion, or of a steady drift if that is shorter.
        self._rough_draws = states / max(4 * self._spread / states, 2 * self._drift)
        coordinates = jumps.coordinates(states)
        few = states < _MAX_LEAPING_STATES and coordinates < _MAX_COORDINATES
        self._leaps = few and abs(self._creep) < 1 / _SHORTEST_LEAP
        moves = self._rough_draws * (min(1, _SHORTEST_LEAP * abs(self._creep)) if self._leaps else 1)
        # In units of one draw among a few states.
        self.rough_work = moves * (1 + (states + z.size) * min(states, z.size, _LONGEST_DIRECT) / 2e4)
        if self._leaps:
            packing = states * (coordinates + z.size) / 500 if coordinates < states else 0
            self.rough_work += min(self._rough_draws, (coordinates / 20) ** 3) + packing

    @classmethod
    def quickest(cls, pair: Pair, mix: float, lower: float, upper: float) -> Self:
        """A creep near a simple fraction, as for two nearly fair coins, is a tiny creep on a finer spacing."""
        plain = cls(pair, mix, lower, upper)
        split = plain._fraction.denominator
        if split * (plain._upper - plain._lower) >= _MAX_LEAPING_STATES:
            return plain
        return min(plain, cls(pair, mix, lower, upper, split), key=lambda walk: walk.rough_work)

    @property
    def _fraction(self) -> Fraction:
        return Fraction(self._creep).limit_denominator(_FINEST_SPLIT)

    @property
    def lattice(self) -> float:
        """The spacing whose multiples the log odds keep to, but for rounding, or 0 if there is none."""
        slip = abs(self._creep - self._fraction) * self._fraction.denominator
        return self._spacing / self._fraction.denominator if slip * self._rough_draws < 1e-4 else 0.0

    @property
    def grain(self) -> float:
        """How far the atoms in effect move a threshold, against a walk that fills the line.

        Each lattice that the walk slips along counts for its spacing, times |E[exp(2πi·slip·T)]| for a diffusion's T.
        """
        splits = np.arange(1, _FINEST_SPLIT + 1)
        slips = splits * self._creep - np.round(splits * self._creep)
        speeds = np.sqrt(self._drift**2 + 4j * np.pi * slips * self._spread).real - self._drift
        blur = min(-self._lower, self._upper) * speeds / self._spread
        return float(np.max(self._spacing / splits * np.exp(-blur)))

    def passage(self, checkpoint: Checkpoint) -> FirstPassage:
        waiting, first, record = np.ones(1), 0, _Record()
        for move in range(_MAX_MOVES):
            if move % _MOVES_A_CHECK == 0:
                checkpoint()
            if record.over:
                break
            if self._leap_length(record.draws):
                waiting = self._leap_on(waiting, record, checkpoint)
                continue
            landed, first = _convolve(waiting, self._jumps.masses), first + self._jumps.least
            low, high = (bound - first for bound in self._window(record.draws + 1))
            waiting = landed[max(low, 0) : max(high, 0)]
            if self._leaps and waiting.size < high - low:
                waiting = np.concatenate([np.zeros(max(-low, 0)), waiting, np.zeros(high - low)])[: high - low]
            first += low if self._leaps else max(low, 0)
            record.add(1, landed[: max(low, 0)].sum(), landed[max(high, 0) :].sum(), record.left, waiting.sum())
        return record.passage()

    def _window(self, draws: int) -> tuple[int, int]:
        """The range of whole numbers that lie between the thresholds after `draws`."""
        return math.floor(self._lower - draws * self._creep) + 1, math.ceil(self._upper - draws * self._creep)

    def _leap_length(self, draws: int) -> int:
        # A power of two takes one product.
        leap = 1 << (draws // _DATES_A_DOUBLING).bit_length() >> 1
        if not self._leaps or leap < 2:
            return 0
        window = self._window(draws)
        if self._creep:
            gaps = (self._lower - draws * self._creep) % 1, (self._upper - draws * self._creep) % 1
            leap = min(leap, math.floor((min(gaps) if self._creep > 0 else 1 - max(gaps)) / abs(self._creep)))
        return leap if leap > 1 and self._window(draws + leap) == window else 0

    def _leap_on(self, waiting: Floats, record: _Record, checkpoint: Checkpoint) -> Floats:
        """Leap for as long as the same whole numbers lie between the thresholds."""
        if waiting.size not in self._leapers:
            self._leapers[waiting.size] = Leaper(self._jumps, waiting.size)
        leaper = self._leapers[waiting.size]
        packed = leaper.pack(waiting)
        while not record.over and (leap := self._leap_length(record.draws)):
            packed, (down, up, waited) = leaper.leap(packed, leap, checkpoint)
            record.add(leap, down, up, waited, leaper.total(packed))
        return leaper.unpack(packed)


def _convolve(first: Floats, second: Floats) -> Floats:
    # Weights unpacked after a leap can be negative, and must not be clipped.
    if min(first.size, second.size) <= _LONGEST_DIRECT or first.min() < 0:
        return np.convolve(first, second)
    size = first.size + second.size - 1
    padded = 1 << size.bit_length()
    return np.fft.irfft(np.fft.rfft(first, padded) * np.fft.rfft(second, padded))[:size].clip(0)
