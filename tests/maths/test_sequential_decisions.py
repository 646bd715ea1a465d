import math
from collections import deque

import numpy as np
import pytest
from scipy import stats
from scipy.special import expit, logit

from finetti.maths.decisions.fixed_sample import best_fixed_sample, matching_size
from finetti.maths.decisions.job_search import finer_searches, known_wage
from finetti.maths.decisions.stopping import Stakes, finer_rules
from finetti.maths.log_odds.passage import first_passages
from finetti.maths.pair import Pair
from finetti.models.families import Bernoulli, Beta, Normal
from maths.law_cases import name, random_pairs

DEFAULT = Pair(Beta(1, 1), Beta(3, 1.2))


def last(solutions):
    return deque(solutions, maxlen=1).pop()


def stopping_cases(count, seed):
    rng = np.random.default_rng(seed)
    for pair in random_pairs(count, seed):
        if pair.chernoff > 1e-4:
            losses = 10 ** rng.uniform(-1, 4, 2)
            cost = max(1e-6, Stakes(1, *losses).dearest_draw(pair) * 10 ** rng.uniform(-3, 0))
            yield pair, Stakes(cost, *losses)


def search_cases(count, seed):
    rng = np.random.default_rng(seed)
    for _ in range(count):
        f, g = (Beta(*10 ** rng.uniform(-0.7, 1.5, 2)) for _ in range(2))
        yield Pair(f, g), float(expit(rng.uniform(0, 7))), rng.uniform() * min(f.mean, g.mean)


@pytest.mark.parametrize(("pair", "stakes"), list(stopping_cases(5, 41)), ids=name)
def test_the_loss_is_what_following_the_rule_costs_and_no_nearby_rule_does_better(pair, stakes):
    start = stakes.indifference
    rule = last(finer_rules(pair, stakes, start))

    def cost_of(lower, upper):
        under_f, under_g = first_passages(pair, (1, 0), start, lower, upper)
        assert under_f.accurate
        assert under_g.accurate
        if_f = stakes.cost * under_f.mean + stakes.loss_g * under_f.p_lower
        return expit(start) * if_f + expit(-start) * (stakes.cost * under_g.mean + stakes.loss_f * under_g.p_upper)

    assert rule.accurate
    loss = rule.loss([start])[0]
    assert loss == pytest.approx(cost_of(rule.lower, rule.upper), rel=1e-3)
    assert loss <= best_fixed_sample(pair, stakes, start).loss * (1 + 1e-3)
    for stretch in (0.8, 1.2):
        assert loss <= cost_of(start + stretch * (rule.lower - start), start + stretch * (rule.upper - start)) * 1.001


@pytest.mark.parametrize(
    ("p", "q", "stakes"),
    [(0.5, 0.65, Stakes(0.3, 100, 60)), (0.75, 0.25, Stakes(0.01, 100, 100)), (0.02, 0.1, Stakes(0.05, 40, 100))],
)
def test_coins_against_backward_induction(p, q, stakes):
    rule = last(finer_rules(Pair(Bernoulli(p), Bernoulli(q)), stakes, 0))
    probes = np.array([0, rule.lower - 3e-3, rule.lower + 3e-3, rule.upper - 3e-3, rule.upper + 3e-3])[:, None]
    loss = np.zeros((5, 902))
    for n in range(900, -1, -1):
        ones = np.arange(n + 1)
        belief = expit(probes + ones * math.log(p / q) + (n - ones) * math.log((1 - p) / (1 - q)))
        one, stop = belief * p + (1 - belief) * q, np.minimum(belief * stakes.loss_g, (1 - belief) * stakes.loss_f)
        loss = np.minimum(stop, stakes.cost + one * loss[:, 1:] + (1 - one) * loss[:, :-1])
    assert rule.loss([0.0])[0] == pytest.approx(loss[0, 0], rel=1e-3)
    assert (loss < stop)[1:, 0].tolist() == [False, True, True, False]


@pytest.mark.parametrize(("gap", "loss"), [(2e-3, 10), (1e-3, 1e3), (1e-4, 1e3)])
def test_nearly_equal_laws_meet_the_diffusion_limit(gap, loss):
    """For a Brownian signal the upper cutoff x solves x + sinh x = loss·gap² / (4·cost), less the mean overshoot."""
    stakes = Stakes(1e-6, loss, loss)
    rule = last(finer_rules(Pair(Normal(0, 1), Normal(gap, 1)), stakes, 0))
    x = np.linspace(0, 10, 100_001)
    cutoff = np.interp(loss * gap**2 / (4 * stakes.cost), x + np.sinh(x), x) - 0.5826 * gap
    assert rule.accurate
    assert [-rule.lower, rule.upper] == pytest.approx([cutoff] * 2, abs=2e-3)


def test_draws_are_worthwhile_just_below_the_dearest_cost():
    dearest = Stakes(1, 25, 25).dearest_draw(DEFAULT)
    cheaper, dearer = (last(finer_rules(DEFAULT, Stakes(share * dearest, 25, 25), 0)) for share in (0.999, 1.001))
    assert cheaper.lower < 0 < cheaper.upper
    assert (dearer.lower, dearer.upper, dearer.loss([0.0])[0]) == (0, 0, 12.5)


def test_only_the_last_rule_is_called_accurate():
    assert [rule.accurate for rule in finer_rules(DEFAULT, Stakes(1.25, 100, 100), 0)] == [False, False, True]


@pytest.mark.parametrize(
    ("gap", "stakes", "prior"),
    [(0.5, Stakes(1.25, 100, 100), 0.5), (0.02, Stakes(1e-3, 30, 200), 0.2), (1, Stakes(1e-6, 1e6, 1e6), 1e-9)],
)
def test_the_best_fixed_sample_of_normals(gap, stakes, prior):
    n = np.arange(1, 200_000)
    cut, sd = stakes.indifference - logit(prior), gap * np.sqrt(n)
    losses = stakes.cost * n + prior * stakes.loss_g * stats.norm.cdf(cut, sd**2 / 2, sd)
    losses += (1 - prior) * stakes.loss_f * stats.norm.sf(cut, -(sd**2) / 2, sd)
    fixed = best_fixed_sample(Pair(Normal(0, 1), Normal(gap, 1)), stakes, logit(prior))
    assert fixed.loss == pytest.approx(losses.min(), rel=1e-4)
    assert fixed.draws == pytest.approx(n[losses.argmin()], rel=1e-3)


@pytest.mark.parametrize(
    ("gap", "errors"),
    [(0.1, (0.05, 0.1)), (0.5, (1e-6, 0.2)), (0.7, (6e-10, 5e-10)), (3, (0.3, 0.3)), (1e-3, (0.2, 0.01))],
)
def test_the_matching_sample_of_normals(gap, errors):
    size = matching_size(Pair(Normal(0, 1), Normal(gap, 1)), *errors)
    assert size == pytest.approx(math.ceil((stats.norm.isf(errors).sum() / gap) ** 2), rel=1e-4)


@pytest.mark.parametrize(("error_f", "error_g"), [(0.05, 0.1), (0.2, 0.003)])
def test_the_matching_sample_of_coins(error_f, error_g):
    n = np.arange(1, 400)
    under_f, under_g = stats.binom(n, 0.5), stats.binom(n, 0.65)
    cut = under_f.isf(error_f)
    toss = (error_f - under_f.sf(cut)) / under_f.pmf(cut)
    enough = under_g.cdf(cut) - toss * under_g.pmf(cut) <= error_g
    assert matching_size(Pair(Bernoulli(0.5), Bernoulli(0.65)), error_f, error_g) == n[enough][0]


def test_a_test_that_is_a_fixed_sample_in_disguise_matches_itself():
    """Choose f at the first 1, and g after 88 zeros."""
    assert matching_size(Pair(Bernoulli(0.075), Bernoulli(1e-6)), 0.925**88, 1 - (1 - 1e-6) ** 88) == 88


def test_a_uniform_market_has_a_wage_in_closed_form():
    """R = (1 − δ)c + δ(1 + R²)/2."""
    assert known_wage(Beta(1, 1), 0.999, 0.3) == pytest.approx((1 - math.sqrt(1 - 0.999 * 0.9996)) / 0.999, rel=1e-10)


@pytest.mark.parametrize(("pair", "discount", "benefit"), list(search_cases(8, 42)), ids=name)
def test_wages_solve_their_equation_and_spells_match_simulation(pair, discount, benefit):
    search = last(finer_searches(pair, 0.4, discount, benefit))
    assert search.accurate
    known = [known_wage(law, discount, benefit) for law in (pair.f, pair.g)]
    assert search.wage([np.inf, -np.inf]) == pytest.approx(known, rel=1e-4)

    x = np.array([-3, 0.4, 2])
    edges = np.concatenate([[-np.inf], np.sinh(np.linspace(-6, 6, 40_001)), [np.inf]])
    u = np.concatenate([[edges[1]], (edges[1:-2] + edges[2:-1]) / 2, [edges[-2]]])
    chances = sum(
        np.outer(expit(sign * x), np.diff(law.coordinate_cdf(edges))) for sign, law in ((1, pair.f), (-1, pair.g))
    )
    later = search.wage(x[:, None] + pair.log_ratio(u))
    residual = (
        (1 - discount) * benefit + discount * (chances * np.maximum(expit(u), later)).sum(axis=1) - search.wage(x)
    )
    # An error in R shows in the equation only to the extent that search ends or is discounted.
    ending = 1 - discount * (chances * (expit(u) < later)).sum(axis=1)
    assert np.all(np.abs(residual) <= 1e-4 * search.wage(x) * ending)

    rng = np.random.default_rng(3)
    for law, spell in zip((pair.f, pair.g), search.spells, strict=True):
        assert spell.accurate
        log_odds, still = np.full(20_000, 0.4), []
        for _ in range(30):
            draws = law.sample_coordinates(rng, log_odds.size)
            log_odds = log_odds + pair.log_ratio(draws)
            log_odds = log_odds[expit(draws) < search.wage(log_odds)]
            still.append(log_odds.size / 20_000)
        assert 1 - spell.stopped_by(np.arange(1, 31)) == pytest.approx(still, abs=0.015)


def test_spells_are_geometric_when_there_is_nothing_to_learn():
    law = Beta(3, 1.2)
    accept = stats.beta.sf(known_wage(law, 0.99, 0.3), 3, 1.2)
    spell = last(finer_searches(Pair(law, law), 0, 0.99, 0.3)).spells[0]
    assert spell.mean == pytest.approx(1 / accept, rel=1e-3)
    assert spell.stopped_by([1, 5, 20]) == pytest.approx(stats.geom.cdf([1, 5, 20], accept), rel=1e-3)
