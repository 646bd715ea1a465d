"""Groups whose θs follow a conjugate law with a centre and a spread. Both are summed over, on a fitted grid."""

from abc import abstractmethod
from itertools import pairwise
from typing import Self

import numpy as np
from scipy.special import softmax

from finetti.maths.arrays import Floats, Integers, floats
from finetti.models.data import Sums
from finetti.models.groups.curves import Curves, Grids
from finetti.models.groups.hierarchy import NEGLIGIBLE, Hierarchy, Mixture, normalised

_MOST_NEWTON_STEPS = 30
_WIDEST_BELL, _WIDEST_STEP = 1.5, 0.5
# The centres at one spread are evenly spaced for about this many widths, and then ever wider apart.
_EVEN_WIDTHS = 5
_AROUND_PEAK = np.linspace(-3.9, 3.9, 7)
# Of groups times nodes, so that memory stays small.
_TERMS_AT_ONCE = 1_000_000
_GRIDS_AT_ONCE, _TERMS_IN_CACHE = 12, 100_000
_LEAST_LOG = -300.0


class ConjugateGroups(Hierarchy):
    """A centre is the law's mean, in θ's coordinate. Methods take nodes as two flat arrays, and give a row for each."""

    data: Sums

    @abstractmethod
    def __init__(self, data: Sums) -> None: ...

    def only(self, groups: Integers) -> Self:
        return type(self)(self.data[groups])

    @abstractmethod
    def log_posterior(self, centres: Floats, spreads: Floats) -> Floats: ...

    @abstractmethod
    def log_evidences(self, centres: Floats, spreads: Floats) -> Floats:
        """Of each group's data, up to a constant for each group."""

    @abstractmethod
    def log_population(self, centres: Floats, spreads: Floats, u: Floats) -> Floats:
        """The log density in u of the law that the θs are drawn from."""

    @abstractmethod
    def bells(self, centres: Floats, spreads: Floats, data: Sums) -> tuple[Floats, Floats, Floats]:
        """In u, roughly: each posterior's centre, its width, and the scale of its slower exponential tail."""

    @abstractmethod
    def draw_given(self, random: np.random.Generator, centres: Floats, spreads: Floats) -> Floats: ...

    @abstractmethod
    def means_at(self, centres: Floats, spreads: Floats, data: Sums) -> Floats: ...

    @abstractmethod
    def rough_centres(self, spreads: Floats) -> Floats: ...

    def centre_tail(self, spreads: Floats) -> Floats:
        """The scale of a tail of the centre's posterior, where that is far longer than its peak is wide."""
        return np.zeros(spreads.size)

    @property
    def no_data(self) -> Sums:
        return type(self.data)([0], [0])

    def log_evidence(self, spreads: Floats) -> Floats:
        _, widths, heights = self.peaks(spreads)
        return floats(heights + np.log(widths + self.centre_tail(spreads)))

    def mixture(self, spreads: Floats, log_widths: Floats) -> Mixture:
        return _ConjugateMixture(self, spreads, log_widths)

    def means_given(self, spreads: Floats, groups: Integers) -> Floats:
        peaks, widths, _ = self.peaks(spreads)
        centres, tiled = (peaks + widths * _AROUND_PEAK[:, None]).ravel(), np.tile(spreads, _AROUND_PEAK.size)
        weights = softmax(self.log_posterior(centres, tiled).reshape(-1, spreads.size), axis=0)
        means = self.means_at(centres, tiled, self.data[groups]).reshape(*weights.shape, -1)
        return floats((weights[..., None] * means).sum(axis=0))

    def population_widths(self, centres: Floats, spreads: Floats) -> Floats:
        return self.bells(centres, spreads, self.no_data)[1][:, 0]

    def peaks(self, spreads: Floats) -> tuple[Floats, Floats, Floats]:
        """At each spread, the likeliest centre, the width of its peak and the log height, by Newton's method."""
        centres, heights = self.rough_centres(spreads), np.empty(spreads.size)
        at_least = np.full(spreads.size, self.least_spread)
        widths = self.population_widths(centres, np.hypot(at_least, spreads / np.sqrt(self.size)))
        moving = np.arange(spreads.size)
        for _ in range(_MOST_NEWTON_STEPS):
            step = widths[moving] / 2
            around = centres[moving] + step * np.array([[-1], [0], [1]])
            left, middle, right = self.log_posterior(around.ravel(), np.tile(spreads[moving], 3)).reshape(3, -1)
            slope = (right - left) / (2 * step)
            bend = np.maximum((2 * middle - left - right) / step**2, _WIDEST_BELL**-2)
            move = np.clip(slope / bend, -_WIDEST_BELL, _WIDEST_BELL)
            centres[moving] += move
            widths[moving], heights[moving] = bend**-0.5, middle + slope * move / 2
            could_matter = heights[moving] + 4 * slope * move > heights.max() - 3 * NEGLIGIBLE
            moving = moving[(np.abs(move) > widths[moving] / 2) & could_matter]
            if not moving.size:
                break
        return centres, widths, heights

    def surprises(self, spread: float) -> Floats:
        """The signed root of the deviance of each group's likeliest θ, from its data and from the law together."""
        spreads = np.array([spread])
        centre = self.peaks(spreads)[0]
        pooled = self.bells(centre, spreads, self.data)[0]
        population = self.log_population(centre, spreads, np.append(pooled, centre))[0]
        loss = population[-1] - population[:-1] - self.data.log_fit(self.coordinate.to_thetas(pooled[0]))
        side = np.sign(self.raw - self.coordinate.to_thetas(centre).values)
        return floats(np.where(self.has_data, side * np.sqrt(2 * np.maximum(loss, 0)), 0))

    def shared_theta(self, centre: float, spread: float) -> Curves:
        """The posterior of one θ behind all the data, under the law with this centre and spread."""
        total, centres, spreads = self.data.total().ravel(), np.array([centre]), np.array([spread])
        middle, width, tail = self.bells(centres, spreads, total)
        grids = Grids.covering(np.ones(1), middle, width, _reach(width, tail))
        return Curves(self.coordinate, grids, self.densities_of(total, grids, centres, spreads, np.zeros(1)))

    def densities_of(self, data: Sums, grids: Grids, centres: Floats, spreads: Floats, log_weights: Floats) -> Floats:
        """Of groups with these data, from the nodes and their weights once those data are seen."""
        size = data.shape[0]
        order = np.concatenate(grids.sharing())
        densities = np.empty((size, grids.t.size))
        for groups in np.array_split(order, min(size, 1 + size * centres.size // _TERMS_AT_ONCE)):
            some = type(self)(data[groups])
            before = log_weights[:, None] - some.log_evidences(centres, spreads)
            densities[groups] = some._densities(grids.of(groups), centres, spreads, before)
        return densities

    def _densities(self, grids: Grids, centres: Floats, spreads: Floats, log_weights: Floats) -> Floats:
        """Each is its likelihood times a sum of populations, so groups on one grid share one matrix product.

        `log_weights` has a row for each node, and a column for each group, whose own data it leaves out.
        The groups come in the order of `Grids.sharing`.
        """
        u = grids.u
        fits = np.maximum(self.data[:, None].log_fit(self.coordinate.to_thetas(u)), -1e300)
        fits -= fits[:, [grids.t.size // 2]]
        lengths = [len(groups) for groups in grids.sharing()]
        bounds, grid_of = np.cumsum([0, *lengths]), np.arange(len(lengths)).repeat(lengths)
        # Taking out the greatest likelihood and each node's greatest term keeps the product from underflowing.
        greatest, sums = np.maximum.reduceat(fits, bounds[:-1]), np.zeros(u.shape)
        for first in range(0, len(lengths), _GRIDS_AT_ONCE):
            stop = min(first + _GRIDS_AT_ONCE, len(lengths))
            groups, points = slice(bounds[first], bounds[stop]), u[bounds[first:stop]].ravel()
            at_once, log_unit = _TERMS_IN_CACHE // points.size + 1, np.full(groups.stop - groups.start, -np.inf)
            for nodes in (slice(node, node + at_once) for node in range(0, centres.size, at_once)):
                terms = self.log_population(centres[nodes], spreads[nodes], points)
                terms = terms.reshape(-1, stop - first, grids.t.size)
                terms += greatest[first:stop]
                tops = terms.max(axis=2)
                terms -= tops[..., None]
                weights = log_weights[nodes, groups] + tops[:, grid_of[groups] - first]
                # Each group's sum is kept in units of its heaviest node so far.
                old_unit, log_unit = log_unit, np.maximum(log_unit, weights.max(axis=0))
                sums[groups] *= np.exp(old_unit - log_unit)[:, None]
                populations, weights = _exp(terms), _exp(weights - log_unit).T
                for grid, (start, end) in enumerate(pairwise(bounds[first : stop + 1] - groups.start)):
                    sums[groups][start:end] += weights[start:end] @ populations[:, grid]
        return floats(sums * np.exp(fits - greatest[grid_of]))


class _ConjugateMixture(Mixture):
    def __init__(self, model: ConjugateGroups, spreads: Floats, log_widths: Floats) -> None:
        self._model, self._row_spreads = model, spreads
        self._peaks, self._widths, _ = model.peaks(spreads)
        rows, centres, logs = self._nodes(log_widths)
        self.log_masses = np.log(np.bincount(rows, np.exp(logs - logs.max()), spreads.size) + 1e-300)
        kept = logs > logs.max() - NEGLIGIBLE
        self._centres, self._spreads, self._log_weights = centres[kept], spreads[rows[kept]], logs[kept]
        self._rows = np.unique(rows[kept])

    def _nodes(self, log_widths: Floats) -> tuple[Integers, Floats, Floats]:
        """Each node's row, centre and log weight. A row grows outward from its peak until its ends are negligible."""
        model, spreads, widths = self._model, self._row_spreads, self._widths
        # Closer than the population is wide, too, or the sum of populations would be a comb.
        population = model.population_widths(self._peaks, spreads)
        scales = _EVEN_WIDTHS * widths
        steps = np.minimum(widths * population / np.hypot(widths, population), _WIDEST_STEP) / scales
        # Each row has two arms, one to either side.
        arms, sides = np.tile(np.arange(spreads.size), 2), np.repeat([-1, 1], spreads.size)
        done, lengths = np.zeros(arms.size, dtype=np.int64), np.ceil(0.8 / steps[arms]).astype(np.int64)
        found, greatest = [], -np.inf
        while arms.size:
            ends = np.cumsum(lengths)
            rows = arms.repeat(lengths)
            places = np.arange(ends[-1]) + (done + lengths - ends).repeat(lengths) + 0.5
            t = sides.repeat(lengths) * places * steps[rows]
            centres = self._peaks[rows] + scales[rows] * np.sinh(t)
            stretches = (scales * steps)[rows] * np.cosh(t)
            pieces = np.array_split(np.arange(rows.size), 1 + rows.size * model.size // _TERMS_AT_ONCE)
            logs = np.concatenate([model.log_posterior(centres[piece], spreads[rows[piece]]) for piece in pieces])
            logs += np.log(stretches) + log_widths[rows]
            found.append((rows, centres, logs))
            greatest = max(greatest, logs.max())
            rising = logs[ends - 1] > logs[ends - 2]
            growing = (logs[ends - 1] > greatest - NEGLIGIBLE) | rising
            arms, sides, done = arms[growing], sides[growing], (done + lengths)[growing]
            lengths = np.maximum(done // 2, 2)
        rows, centres, logs = map(np.concatenate, zip(*found, strict=True))
        return rows, centres, logs

    def groups(self) -> Curves:
        return self._curves(self._model.data)

    def new_group(self) -> Curves:
        return self._curves(self._model.no_data)

    def _curves(self, data: Sums) -> Curves:
        # Groups with the same data have the same law.
        _, firsts, laws = np.unique(data.sums[0] + 1j * data.sums[1], return_index=True, return_inverse=True)
        model, rows, data = self._model, self._rows, data[firsts]
        peaks, spreads, doubts = self._peaks[rows], self._row_spreads[rows], self._widths[rows]
        centres, widths, tails = model.bells(peaks, spreads, data)
        # Doubt about the centre widens a group's law by as much as it moves it.
        moved = np.abs(model.bells(peaks + doubts, spreads, data)[0] - centres)
        widths = np.hypot(widths, moved)
        grids = Grids.covering(normalised(self.log_masses[rows]), centres, widths, _reach(widths, tails + moved**2))
        densities = model.densities_of(data, grids, self._centres, self._spreads, self._log_weights)
        return Curves(model.coordinate, grids, densities, laws)

    def draw(self, random: np.random.Generator, draws: int) -> Floats:
        nodes = random.choice(self._centres.size, draws, p=normalised(self._log_weights))
        return self._model.draw_given(random, self._centres[nodes], self._spreads[nodes])


def _reach(widths: Floats, tails: Floats) -> Floats:
    """How far from its centre a bell with an exponential tail still matters."""
    return 7 * widths + NEGLIGIBLE * tails


def _exp(logs: Floats) -> Floats:
    """In place, and with a floor, since products that underflow are many times slower."""
    return floats(np.exp(np.maximum(logs, _LEAST_LOG, out=logs), out=logs))
