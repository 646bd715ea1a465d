"""Outliers and overdispersion pass for changes. Both show among neighbours, which a real change leaves alike."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.special import ndtri, pdtrc, stdtr, stdtrit

from finetti.maths.arrays import Floats, Integers, floats
from finetti.models.change.cycles import Cycle, find_cycle
from finetti.models.data import Measurements, Sums, Trials, Waits
from finetti.models.thetas import Thetas

# A run of up to this many rows that leaves the level is taken for outliers. A longer one can be a stretch.
LONGEST_OUTLIER = 2
_FALSE_OUTLIER = 0.01
_SLOPE_STEPS = 5
_FORECAST_FROM, _FALSE_END = 30, 0.0005
# Tails are heavy if too many rows lie past the first of these standard deviations. All past the second then go.
_TAIL, _HEAVY_REACH = 3.0, 2.25
# Of normal rows, about this share seem to lie that far out, and more in a short series, whose noise is less sure.
_TAIL_SHARE = 0.007
# The noise is judged from this quantile of neighbours' differences, in blocks of so many.
_NOISE_QUANTILE, _NOISE_BLOCK = 0.6, 25
# A block has a noise of its own only if that is so many times the whole series'. Heavy tails ask for more.
_NOISIER, _NOISIER_IF_HEAVY = 1.7, 3.5
# Dispersion is allowed for once it is this large, and so many standard errors above 1.
_LEAST_DISPERSION, _DISPERSION_ERRORS = 1.15, 2.5


@dataclass(frozen=True, eq=False)
class Screening:
    cycle: Cycle | None
    # With any cycle taken out, outliers emptied, and counts divided by their dispersion.
    rows: Sums
    outliers: Integers
    has_heavy_tails: bool
    # How many times the model's variance the rows have. 1 unless it is clearly more.
    dispersion: float

    @property
    def is_clean(self) -> bool:
        return self.dispersion == 1 and not (len(self.outliers) or self.cycle)


def screen(rows: Sums, times: Floats | None = None) -> Screening:
    cycle = find_cycle(rows, times)
    rows = cycle.rows if cycle else rows
    used = np.flatnonzero(rows.is_informative if not isinstance(rows, Measurements) else rows.count > 0)
    settled = len(used) - (_far_off_end(rows.mean[used]) if isinstance(rows, Measurements) else 0)
    far, heavy = _outlying(rows[used[:settled]])
    outliers = np.append(used[far], used[settled:])
    weights = np.ones(rows.shape)
    weights[outliers] = 0
    if isinstance(rows, Measurements):
        return Screening(cycle, Measurements(rows.count * weights, rows.mean), outliers, heavy, 1.0)
    dispersion = _dispersion(rows[used[weights[used] > 0]])
    weighted = type(rows)(*(each * weights / dispersion for each in rows.sums))
    return Screening(cycle, weighted, outliers, heavy, dispersion)


def _far_off_end(values: Floats) -> int:
    """How many of the last values the rows before them would not have forecast. They have no later neighbours."""
    for run in range(LONGEST_OUTLIER, 0, -1):
        before = values[:-run][-_FORECAST_FROM:]
        if len(before) <= 2 * LONGEST_OUTLIER + 1:
            continue
        noise = before.std(ddof=1) * np.sqrt(1 + 1 / len(before))
        previous, *latest = np.abs(values[-run - 1 :] - before.mean())
        if previous <= _TAIL * noise and min(latest) > -stdtrit(len(before) - 1, _FALSE_END / 2) * noise:
            return run
    return 0


def _outlying(rows: Sums) -> tuple[Integers, bool]:
    """The rows to set aside, and whether they are so many as to be heavy tails."""
    size = rows.shape[0]
    if size <= 2 * LONGEST_OUTLIER + 1:
        return np.arange(0), False
    if isinstance(rows, Measurements):
        distances, least = np.abs(rows.mean - _running_median(rows.mean)), 0
        local, overall = _noise(np.abs(np.diff(rows.mean)) / np.sqrt(2))
    else:
        distances, least = _deviance_distances(rows), 1
        misses, variances = _neighbours(rows)
        local, overall = _noise(np.sqrt(misses / np.where(variances, variances, 1)))

    def beyond(reach: float, noisier: float) -> Integers:
        noise = np.maximum(np.where(local > noisier * overall, local, overall), least)
        return np.flatnonzero(distances > reach * noise)

    in_tails = len(beyond(_TAIL, _NOISIER))
    expected = size * max(_TAIL_SHARE, 2 * float(stdtr(size / 4, -_TAIL)))
    if in_tails > 2 and pdtrc(in_tails - 1, expected) < _FALSE_OUTLIER:
        return beyond(_HEAVY_REACH, _NOISIER_IF_HEAVY), True
    # The noise is itself estimated, about as well as by half the rows.
    return beyond(-float(stdtrit(size / 2, _FALSE_OUTLIER / (2 * size))), _NOISIER), False


def _running_median(values: Floats) -> Floats:
    """It follows a step, and ignores outliers."""
    windows = sliding_window_view(values, 2 * LONGEST_OUTLIER + 1)
    medians = np.pad(np.sort(windows)[:, LONGEST_OUTLIER], LONGEST_OUTLIER, mode="edge")
    # At each end it may also carry on its slope, after Tukey's end-point rule. Far-off values there shift the last
    # medians, so the slope is itself a median.
    for inward, data in ((medians, values), (medians[::-1], values[::-1])):
        slope = -np.median(np.diff(inward[LONGEST_OUTLIER:-LONGEST_OUTLIER][: _SLOPE_STEPS + 1]))
        end = inward[:LONGEST_OUTLIER]
        end[:] = np.median([data[:LONGEST_OUTLIER], end, end + (LONGEST_OUTLIER + 1) * slope], axis=0)
    return medians


def _deviance_distances(rows: Sums) -> Floats:
    """From the rate around each row, in the model's standard deviations."""
    events, sizes = rows.sums
    whole = (events.sum() + 0.5) / (sizes.sum() + isinstance(rows, Trials))
    # One more event, at the whole series' rate, keeps a run of zeros from making any event an outlier.
    extra = 1 / (min(whole, 1 - whole) if isinstance(rows, Trials) else whole)
    around = _running_median((events + extra * whole / 2) / (sizes + extra / 2))
    distances = np.sqrt(np.maximum(-2 * rows.log_fit(Thetas(around)), 0))
    # A short wait cannot make a stretch look different.
    return floats(np.where(events > around * sizes, 0, distances) if isinstance(rows, Waits) else distances)


def _noise(differences: Floats) -> tuple[Floats, float]:
    """The standard deviation in the noisiest block at or beside each row, and in a middling block."""
    size = len(differences)
    width = min(_NOISE_BLOCK, size)
    blocks = np.pad(differences, (0, -(size + 1) % width + 1), mode="reflect").reshape(-1, width)
    local = np.sort(blocks)[:, int(_NOISE_QUANTILE * width)]
    nearby = sliding_window_view(np.pad(local, 1, mode="edge"), 3).max(axis=1)
    # Values that are mostly equal show their noise only where they differ.
    overall = np.median(local) or (np.median(differences[differences > 0]) if differences.any() else 1)
    deviations = ndtri((1 + _NOISE_QUANTILE) / 2)
    return floats(nearby.repeat(width)[: size + 1] / deviations), float(overall / deviations)


def _neighbours(rows: Sums) -> tuple[Floats, Floats]:
    """How each pair of rows shares out its total: the squared miss, and its mean if they have one θ."""
    events, sizes = rows.sums
    if isinstance(rows, Waits):
        share, pair = events[:-1] / (events[:-1] + events[1:]), events[:-1] + events[1:]
        return (sizes[:-1] / (sizes[:-1] + sizes[1:]) - share) ** 2, share * (1 - share) / (pair + 1)
    total, pair = events[:-1] + events[1:], sizes[:-1] + sizes[1:]
    share = sizes[:-1] / pair
    variances = total * share * (1 - share)
    if isinstance(rows, Trials):
        variances *= (pair - total) / (pair - 1)
    return (events[:-1] - total * share) ** 2, variances


def _dispersion(rows: Sums) -> float:
    misses, variances = _neighbours(rows)
    misses, variances = misses[variances > 0], variances[variances > 0]
    if len(misses) < 4:
        return 1.0
    # The pair that lies across a change would count as dispersion, so no pair counts for more than three deviations.
    ratios = misses / variances
    ceiling = 9 * max(1.0, float(np.median(ratios)) / ndtri(0.75) ** 2)
    weights = np.where(np.arange(len(ratios)) == ratios.argmax(), 0, variances)
    ratio = float(np.average(np.minimum(ratios, ceiling), weights=weights))
    pairs = weights.sum() ** 2 / (weights**2).sum()
    # Neighbouring pairs share a row, and the shares of two waits are bounded.
    error = np.sqrt((1 if isinstance(rows, Waits) else 3) / pairs)
    if ratio < max(_LEAST_DISPERSION, 1 + _DISPERSION_ERRORS * error):
        return 1.0
    # Gamma waits of shape 1/φ give the ratio 3φ/(2 + φ).
    return 2 * ratio / max(3 - ratio, 0.1) if isinstance(rows, Waits) else ratio
