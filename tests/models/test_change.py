"""The posterior over cuts, against every partition taken in turn with mpmath; and the verdicts, on simulated series."""

import itertools

import mpmath as mp
import numpy as np
import pytest
from scipy import stats

from benchmarks.change_verdicts import CHANGING, IID, false_alarm_rate, verdict_of, verdict_shares
from finetti.models.change.bands import LevelDraws
from finetti.models.change.likely import alarms, likely_changes
from finetti.models.change.posterior import EXACT_ROWS, Cuts, find_cuts
from finetti.models.change.screening import screen
from finetti.models.change.stretches import stretch_prior
from finetti.models.data import Events, Measurements, Trials, Waits

SIZE = 8


def trials(random, most):
    sizes = random.integers(1, most + 1, SIZE)
    return Trials(random.binomial(sizes, 0.3 + (np.arange(SIZE) > 3) / np.sqrt(4 * most)), sizes)


def events(random, scale):
    exposure = scale * random.uniform(0.2, 3, SIZE) * (np.arange(SIZE) != 2)
    return Events(random.poisson(exposure * (2 + 3 * (np.arange(SIZE) > 4) / np.sqrt(scale))), exposure)


SERIES = {
    "flips": lambda random: trials(random, 1),
    "batches": lambda random: trials(random, 40),
    "a billion trials a row": lambda random: trials(random, 10**9),
    "counts": lambda random: events(random, 1),
    "huge counts": lambda random: events(random, 1e8),
    "waits": lambda random: Waits.of_rows(random.exponential(1e-6 * (1 + 4 * (np.arange(SIZE) > 3)))),
    "measurements": lambda random: Measurements.of_rows(random.normal(3 * (np.arange(SIZE) > 2))),
    "measurements far from 0": lambda random: Measurements.of_rows(1e9 + random.normal(size=SIZE)),
}


def exact_stretch(rows, first, stop):
    """The marginal likelihood and the mean of θ, from the textbook's formulas."""
    whole = [[mp.mpf(value) for value in each.tolist()] for each in rows.sums]
    amount, size = sum(whole[0][first:stop]), sum(whole[1][first:stop])
    if isinstance(rows, Trials):
        return mp.beta(1 + amount, 1 + size - amount), (1 + amount) / (2 + size)
    if isinstance(rows, Events):
        prior = sum(whole[1]) / sum(whole[0])
        return prior * mp.gamma(1 + amount) / (prior + size) ** (1 + amount), (1 + amount) / (prior + size)
    values, count = whole[1], stop - first
    centre, mean = sum(values) / SIZE, size / count
    noise = sum((b - a) ** 2 for a, b in itertools.pairwise(values)) / (2 * (SIZE - 1))
    worth = noise * (SIZE - 1) / sum((value - centre) ** 2 for value in values)
    scatter = sum((value - mean) ** 2 for value in values[first:stop])
    scale, shape = noise + (scatter + worth * count / (worth + count) * (mean - centre) ** 2) / 2, 1 + mp.mpf(count) / 2
    marginal = mp.sqrt(worth / (worth + count)) * noise * mp.gamma(shape) / scale**shape
    return marginal, (worth * centre + size) / (worth + count)


def every_partition(rows, seen):
    """The chance of a cut at each gap, the law of their number, and the level, given the first rows."""
    with mp.workdps(50):
        odds = 2 ** (mp.mpf(1) / (SIZE - 1)) - 1
        stretches = {ends: exact_stretch(rows, *ends) for ends in itertools.combinations(range(seen + 1), 2)}
        chances, counts, level = (np.zeros(size, dtype=object) for size in (seen + 1, SIZE, seen))
        for cut in itertools.product([False, True], repeat=seen - 1):
            bounds = [0, *itertools.compress(range(1, seen), cut), seen]
            weight = odds ** sum(cut) * mp.fprod(stretches[ends][0] for ends in itertools.pairwise(bounds))
            chances[bounds] += weight
            counts[sum(cut)] += weight
            for first, stop in itertools.pairwise(bounds):
                level[first:stop] += weight * stretches[first, stop][1]
        return [(each / chances[0]).astype(float) for each in (chances, counts, level)]


def cuts_of(rows):
    return find_cuts(stretch_prior(rows), rows)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", SERIES)
def test_the_sums_match_every_partition_taken_in_turn(kind, seed):
    rows = SERIES[kind](np.random.default_rng(seed))
    cuts = cuts_of(rows)
    laws = np.pad(cuts.count_laws(), [(0, 0), (0, SIZE)])[:, :SIZE]
    for seen in (5, SIZE):
        chances, counts, level = every_partition(rows, seen)
        assert cuts.chances_by(np.array([seen]))[0, : seen + 1] == pytest.approx(chances, abs=1e-6)
        assert laws[seen] == pytest.approx(counts, abs=1e-6)
        assert abs(cuts.running_level[seen] - level[-1]) < 1e-6 * np.abs(level).max()
    assert cuts.p_no_change == pytest.approx(counts[0], rel=1e-6)
    assert cuts.mean_changes == pytest.approx(counts @ np.arange(SIZE), rel=1e-6)
    assert cuts.level == pytest.approx(level, abs=min(1e-6, 1e-6 * level.max()) + 1e-15 * level.max())


def test_the_law_of_many_changes_has_the_mean_of_their_chances():
    cuts = cuts_of(Measurements.of_rows(np.random.default_rng(0).normal(np.linspace(0, 200, 400))))
    law = cuts.count_laws()[-1]
    assert cuts.mean_changes > 30
    assert (law.sum(), law @ np.arange(len(law))) == pytest.approx((1, cuts.mean_changes), abs=1e-7)


def test_the_band_holds_its_share_of_the_exact_mixture():
    counts = np.random.default_rng(1).poisson(np.repeat([3, 9, 40, 5], 10))
    cuts = cuts_of(Events.of_rows(counts))
    draws, totals = LevelDraws(cuts, np.array([13, 40])), np.append(0, counts.cumsum())

    def below(theta, starts, ends, weights):
        rate = 1 / counts.mean() + ends - starts
        return weights @ stats.gamma.cdf(theta, 1 + totals[ends] - totals[starts], scale=1 / rate)

    for level in (0.025, 0.975):
        for row, theta in enumerate(draws.quantile(level)):
            starts, ends = (each.ravel() for each in np.meshgrid(np.arange(row + 1), np.arange(row + 1, 41)))
            weights = cuts.chances[ends] * cuts.starts[ends, starts]
            assert below(theta, starts, ends, weights) == pytest.approx(level, abs=0.004)
        for end, theta in zip((13, 40), draws.latest_quantile(level), strict=True):
            assert below(theta, np.arange(end), end, cuts.starts[end, :end]) == pytest.approx(level, abs=0.02)


def test_blocks_find_what_every_gap_would():
    size = EXACT_ROWS + 1
    rows = Measurements.of_rows(np.random.default_rng(2).normal(1.5 * (np.arange(size) >= 1234)))
    blocks, exact = cuts_of(rows), Cuts(stretch_prior(rows), rows, np.arange(size + 1))
    (rough,), (sharp,) = likely_changes(blocks, rows), likely_changes(exact, rows)
    assert len(blocks.edges) < size / 2
    assert blocks.edges[rough.edge] == sharp.edge
    assert rough.between(blocks.edges, 0.95) == sharp.between(exact.edges, 0.95)
    assert blocks.mean_changes == pytest.approx(exact.mean_changes, abs=0.02)


def test_a_long_series_is_cut_at_the_very_row():
    rows = Events.of_rows(np.random.default_rng(3).poisson(np.where(np.arange(100_000) < 41_377, 5, 50)))
    cuts = cuts_of(rows)
    assert [change.between(cuts.edges, 0.95) for change in likely_changes(cuts, rows)] == [(41_377, 41_377)]


@pytest.mark.parametrize("first", [30_000, 49_988])
def test_a_short_spell_in_a_long_series_is_a_change(first):
    values = np.random.default_rng(3).normal(size=50_000)
    values[first : first + 12] += 10
    assert verdict_of(Measurements.of_rows(values)) == "change"


@pytest.mark.parametrize(("shape", "verdict"), [(np.sign, "change"), (np.positive, "trend")])
def test_slight_memory_does_not_hide_the_shape_of_a_long_series(shape, verdict):
    noise = np.random.default_rng(3).standard_t(4, 100_001)
    values = noise[1:] + 0.1 * noise[:-1] + 0.1 * shape(np.linspace(-1, 1.5, 100_000))
    assert verdict_of(Measurements.of_rows(values)) == verdict


def test_a_date_interval_covers_the_true_date():
    random, covered = np.random.default_rng(4), []
    for place in random.integers(20, 60, 200):
        rows = Measurements.of_rows(random.normal(1.5 * (np.arange(80) >= place)))
        cuts = cuts_of(rows)
        ends = [change.between(cuts.edges, 0.9) for change in likely_changes(cuts, rows)]
        covered.append(any(first <= place <= last for first, last in ends))
    assert 0.85 < np.mean(covered) < 0.99


def test_the_alarm_waits_for_a_third_row():
    rows = Measurements.of_rows(np.random.default_rng(5).normal(30.0 * (np.arange(60) >= 40)))
    assert alarms(cuts_of(rows), rows) == [43]


@pytest.mark.parametrize(
    ("run", "outliers", "verdict"), [(1, [50], "steady"), (2, [50, 51], "steady"), (8, [], "change")]
)
def test_a_short_run_is_outliers_and_a_longer_one_is_a_stretch(run, outliers, verdict):
    values = np.random.default_rng(6).normal(size=100)
    values[50 : 50 + run] += 10
    rows = Measurements.of_rows(values)
    assert (screen(rows).outliers.tolist(), verdict_of(rows)) == (outliers, verdict)


def test_dispersion_is_measured_between_neighbours():
    random, rates = np.random.default_rng(7), np.repeat([20, 200], 500)
    assert screen(Events.of_rows(random.poisson(rates))).dispersion == 1
    assert screen(Events.of_rows(4 * random.poisson(rates))).dispersion == pytest.approx(4, rel=0.15)
    assert screen(Waits.of_rows(random.gamma(0.5, rates))).dispersion == pytest.approx(2, rel=0.25)


def test_overdispersed_batches_get_the_same_chances_from_the_tables():
    random = np.random.default_rng(8)
    rows = Trials(random.binomial(50, random.beta(np.repeat([3, 6], 40), 9)) / 3.7, 50 / 3.7)
    priors = stretch_prior(rows, 3.7), stretch_prior(rows)
    assert [prior.trials for prior in priors] == [4000, np.inf]
    looked_up, worked_out = (find_cuts(prior, rows).chances for prior in priors)
    assert looked_up == pytest.approx(worked_out, abs=1e-8)


def test_iid_series_seldom_get_a_change():
    assert np.mean([false_alarm_rate(draw, 40, trials=25, seed=1) for draw in IID.values()]) <= 0.05


@pytest.mark.parametrize("case", CHANGING)
def test_it_names_what_is_there(case):
    verdict, draw = CHANGING[case]
    assert verdict_shares(draw, 150, trials=10, seed=1)[verdict] >= 0.7
