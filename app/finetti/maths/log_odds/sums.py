"""The distribution function of a sum of n IID steps, from the cumulant function K(t) = log E[exp(t·step)].

P(S ≤ x) = (1/W) Σ_k exp(n K(−s_k) + s_k x) / s_k over the lattice of frequencies s_k = θ + 2πik/W. That is the n-fold
convolution on a circle of length W, where the damping θ keeps what wraps round negligible. Each point takes the
shortest circle that its tails allow, so steps of any scale, or of several scales at once, cost about the same.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy.special import erfc

from finetti.maths.arrays import Flags, Floats, Integers
from finetti.maths.log_odds.teeth import Teeth

Complexes = NDArray[np.complex128]
Checkpoint = Callable[[], None]
# P(S ≤ x), from the numbers of draws and x.
SumCdf = Callable[[Floats, Floats], Floats]

# θW. With Chernoff's bound B(θ) = exp(n K(−θ) + θx), what wraps round is at most (1 + B(2θ)) exp(−θW). Each point keeps
# B(2θ) within exp(_MAX_GROWTH) of min(B(θ), 1), so that even a far tail has digits.
_DAMPING = 36.0
_MAX_GROWTH = 14.0
_WRAPPED = float(np.exp(_MAX_GROWTH - _DAMPING))
LEAST_ERROR = 1e-15
# Of a closed form, as a share of the smaller tail.
_CLOSED_FORM_ERROR = 1e-10
# Waves that are e to this power smaller than the first add up to far less than what wraps round.
_NEGLIGIBLE = 30.0
# Beyond this θx, rounding would show in the phases.
_MAX_PHASE = 1e6
_TERM_COUNTS = (64, 128, 512, 2048, 8192, 32768)
_TERMS_AT_ONCE = 1 << 14


def keep_going() -> None:
    """The checkpoint of work that is never cancelled."""


@dataclass(frozen=True)
class StepLaw:
    cumulant: Callable[[Complexes], Complexes]
    mean: float
    sd: float
    # Whether every step is a whole number.
    whole: bool = False
    # The sum of a blend of two narrow laws is a comb. These are the gap between its teeth, and a bound on
    # log |E[exp(2πi·step/gap)]|, the rate at which the teeth blur.
    tooth_gap: float = 0.0
    tooth_decay: float = -np.inf
    # About how many teeth pass a quantile with each draw: the chance of the rarer law.
    tooth_rate: float = 1.0
    # A closed form, which is many times quicker than the series. Where it gives NaN, the series serves.
    sum_cdf: SumCdf | None = None
    # The same for a comb, where it is accurate enough.
    teeth: Teeth | None = None

    def hides_teeth(self, length: Floats, terms: int) -> Flags:
        """Whether so many terms, on circles of this length, are too few to show the comb."""
        return 4 * length > terms * self.tooth_gap

    def tooth_height(self, draws: Floats) -> Floats:
        """About how far the comb moves the distribution function from a smooth one."""
        return np.exp(draws * self.tooth_decay) * np.minimum(1, self.tooth_gap / (self.sd * np.sqrt(draws)))


@dataclass(frozen=True)
class SeriesValues:
    cdf: Floats
    density: Floats
    error: Floats


class StepSums:
    def __init__(self, step: StepLaw, checkpoint: Checkpoint) -> None:
        self.step = step
        self.terms_summed = 0
        self._checkpoint = checkpoint
        shortest = 2.0 if step.whole else _DAMPING * min(1, step.sd) / _MAX_PHASE
        longest = 1e10 * max(step.sd + abs(step.mean), shortest)
        self._circles = 2.0 ** np.arange(np.ceil(np.log2(longest)), np.floor(np.log2(shortest)) - 1, -1)
        self._rates = _DAMPING / self._circles
        with np.errstate(over="ignore", invalid="ignore", divide="ignore"):
            growth = step.cumulant(
                np.outer([-1, 1], np.append(self._rates, 2 * self._rates[-1])).astype(np.complex128)
            ).real
        self._growth = np.where(np.isfinite(growth), growth, np.inf)
        self._spectra: dict[tuple[int, int], tuple[Integers, Complexes]] = {}

    def at(
        self, draws: Floats, x: Floats, *, error: float = 0, shift: Floats | float = 0, level: Floats | float = np.nan
    ) -> SeriesValues:
        """P(S ≤ x) for flat arrays, with x midway between whole numbers if the steps are whole.

        Terms are added until the error is below `error`, or is worth less than a `shift` of x, or leaves no doubt about
        which side of `level` the answer is on.
        """
        shift, level = np.broadcast_to(shift, x.shape), np.broadcast_to(level, x.shape)
        found = self._closed_form(draws, x)

        def unsettled(points: Integers) -> Flags:
            cdf, density, doubt, floor = found[:, points]
            allowed = np.fmax(np.abs(cdf - level[points]) / 4, np.maximum(error, density * shift[points]))
            return np.asarray(doubt > np.maximum(allowed, floor))

        open_points = np.flatnonzero(np.isnan(found[0]) | unsettled(np.arange(x.size)))
        if not open_points.size:
            return SeriesValues(found[0], found[1], found[2] + found[3])
        circle, from_above = np.zeros(x.size, np.int64), np.zeros(x.size, bool)
        circle[open_points], from_above[open_points] = self._circles_for(draws[open_points], x[open_points])
        usual_density = 1 / (np.sqrt(2 * np.pi * draws) * self.step.sd)
        toothed = self.step.tooth_height(draws) > np.maximum(error, usual_density * shift)
        for terms in _TERM_COUNTS:
            if not open_points.size:
                break
            length = self._circles[circle[open_points]]
            blurred = 16 * length / terms > shift[open_points]
            # Teeth that matter would send these on to more terms in any case.
            futile = toothed[open_points] & blurred & self.step.hides_teeth(length, terms) & (terms < _TERM_COUNTS[-1])
            if (tried := open_points[~futile]).size:
                found[:, tried] = self._series(draws[tried], x[tried], circle[tried], from_above[tried], terms)
            open_points = open_points[futile | (unsettled(open_points) & blurred)]
        return SeriesValues(found[0], found[1], found[2] + found[3])

    def _closed_form(self, draws: Floats, x: Floats) -> Floats:
        """The rows of `_series`, or NaN. The density only steers a search, so a Normal one will do."""
        step = self.step
        self._checkpoint()
        if step.teeth:
            cdf, density, doubt = step.teeth.at(draws, x)
            return np.array([cdf, density, doubt, LEAST_ERROR + _CLOSED_FORM_ERROR * np.abs(cdf)])
        if step.sum_cdf is None:
            return np.full((4, x.size), np.nan)
        cdf, spread = step.sum_cdf(draws, x), step.sd * np.sqrt(draws)
        density = np.exp(-(((x - draws * step.mean) / spread) ** 2) / 2) / (np.sqrt(2 * np.pi) * spread)
        return np.array([cdf, density, np.zeros(x.size), LEAST_ERROR + _CLOSED_FORM_ERROR * np.minimum(cdf, 1 - cdf)])

    def _circles_for(self, draws: Floats, x: Floats) -> tuple[Integers, Flags]:
        """Each point's circle, and whether it is the upper tail that is summed."""
        below, above = self._shortest_circles(draws, np.array([x, -x]))
        from_above = (above > below) | ((above == below) & (x > draws * self.step.mean))
        return np.where(from_above, above, below), from_above

    def _shortest_circles(self, draws: Floats, x: Floats) -> Integers:
        """For the lower and the upper tail, the last circle that fits, by bisection.

        log B is convex in θ and starts from 0, so those that fit are a run from the longest on.
        """
        last, growth = self._circles.size - 1, self._growth.ravel()
        circle, rows = np.zeros(x.shape, np.int64), np.array([[0], [self._growth.shape[1]]])
        for power in reversed(range(last.bit_length())):
            trial = np.minimum(circle + 2**power, last)
            pull, cell = x * self._rates[trial], rows + trial
            fits = draws * growth[cell + 1] + 2 * pull <= _MAX_GROWTH + np.minimum(draws * growth[cell] + pull, 0)
            circle = np.where(fits & (np.abs(pull) < _MAX_PHASE), trial, circle)
        return circle

    def _series(self, draws: Floats, x: Floats, circle: Integers, from_above: Flags, terms: int) -> Floats:
        """The distribution function, the density, the error that more terms would mend, and the rest of it."""
        self.terms_summed += terms * x.size
        keys, row = np.unique(np.where(from_above, -1 - circle, circle), return_inverse=True)
        length = self._circles[np.where(keys < 0, -1 - keys, keys), None]
        order, logs = self._spectrum(keys, length, terms)
        # After n draws, a wave is e to the n times this below the first, or more. Few are felt unless n is small.
        fall = np.fmin.reduce(logs.real[:, :1] - logs.real)
        widths = np.searchsorted(fall, _NEGLIGIBLE / draws).clip(1)
        order, logs = order[:, : widths.max()], logs[:, : widths.max()]
        s = np.asarray((_DAMPING + 2j * np.pi * order) / length, complex)
        factors = self._factors(order, s, length, terms)
        signed_x = np.where(from_above, -x, x)
        sums, first_wave = np.empty((x.size, 3), complex), np.empty(x.size)
        waiting = np.argsort(-widths)
        while waiting.size:
            self._checkpoint()
            width = widths[waiting[0]]
            part, waiting = np.split(waiting, [1 + _TERMS_AT_ONCE // width])
            waves = logs[row[part], :width] * draws[part, None]
            waves += s[row[part], :width] * signed_x[part, None]
            # Most waves are far below the first one's rounding, and subnormal numbers are slow.
            felt = waves.real > np.maximum(waves.real[:, :1] - _NEGLIGIBLE, -200)
            waves = np.exp(waves, out=np.zeros_like(waves), where=felt)
            sums[part] = np.matvec(factors[row[part], :, :width], waves)
            first_wave[part] = waves[:, 0].real

        tail, density, doubt = sums.T
        unseen_teeth = self.step.hides_teeth(length[row, 0], terms)
        doubt = np.abs(doubt) + np.where(unseen_teeth, self.step.tooth_height(draws), 0)
        floor = LEAST_ERROR + _WRAPPED * np.minimum(first_wave, 1)
        return np.array([np.where(from_above, 1 - tail.real, tail.real), density.real, doubt, floor])

    def _factors(self, order: Integers, s: Complexes, length: Floats, terms: int) -> Complexes:
        """For each circle, what the waves are weighted by in the tail, the density and the doubt."""
        kept, doubted = (taper[order] for taper in _tapers(terms))
        if self.step.whole:
            # Whole steps have only W frequencies, and with all of them the sum is exact.
            complete = length / 2 < terms
            kept = np.where(complete, np.clip(length / 2 + 0.5 - order, 0, 1), kept)
            doubted = np.where(complete, 0, doubted)
        weight = 2 / length * np.where(order, 1, 0.5)
        integral = weight / (2 * np.sinh(s / 2) if self.step.whole else s)
        return np.stack([integral * kept, weight * kept, integral * doubted], axis=1)

    def _spectrum(self, keys: Integers, length: Floats, terms: int) -> tuple[Integers, Complexes]:
        """For each circle, the frequencies' numbers k from the largest wave down, and the cumulant at each."""
        names = [(key, terms) for key in keys.tolist()]
        if missing := [index for index, name in enumerate(names) if name not in self._spectra]:
            self._checkpoint()
            s = np.asarray((_DAMPING + 2j * np.pi * np.arange(terms)) / length[missing], complex)
            fresh = self.step.cumulant(s * np.where(keys[missing] < 0, 1, -1)[:, None])
            for index, logs in zip(missing, fresh, strict=True):
                # Rounding must not put another wave before the first.
                order = np.argsort(np.maximum(logs.real[0] - logs.real, 0), kind="stable")
                self._spectra[names[index]] = order, logs[order]
        orders, spectra = zip(*(self._spectra[name] for name in names), strict=True)
        return np.array(orders), np.array(spectra)


@cache
def _tapers(terms: int) -> tuple[Floats, Floats]:
    """Smooth weights that end the series without ringing, and their excess over ones that end it sooner."""
    share = np.arange(terms) / terms
    late, early = erfc(14 * (share - 0.72)) / 2, erfc(14 * (share - 0.45)) / 2
    return late, late - early
