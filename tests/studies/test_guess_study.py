import numpy as np
import pytest
from scipy import stats

from finetti.core.errors import BadInput
from finetti.files.report import strict
from finetti.studies.learning.guess.game import GAME, MAX_DRAWS, Game
from helpers import compute


def play(secret, beliefs, shown="bayes truth", **chosen):
    return compute("guess", game=f"secret={secret} beliefs={','.join(map(str, beliefs))} {shown}", **chosen)


@pytest.mark.parametrize(
    ("f", "g", "log_f", "log_g"),
    [
        ("beta(1,1)", "beta(3,1.2)", stats.beta(1, 1).logpdf, stats.beta(3, 1.2).logpdf),
        ("normal(0,1)", "normal(1,2)", stats.norm(0, 1).logpdf, stats.norm(1, 2).logpdf),
        ("poisson(3)", "poisson(4)", stats.poisson(3).logpmf, stats.poisson(4).logpmf),
    ],
)
def test_bayes_and_the_scores(f, g, log_f, log_g):
    beliefs = np.array([0.4, 0.7, 0, 1, 0.25])
    result = play(11, beliefs, f=f, g=g, prior=0.3)
    table, values = result.table(), result.values()
    odds = 3 / 7 * np.exp(np.cumsum(log_f(table["w"][1:]) - log_g(table["w"][1:])))
    bayes, outcome = odds / (1 + odds), values["truth"] == "f"
    assert table["bayes_belief"] == pytest.approx([0.3, *bayes])
    assert values["mean_gap"] == pytest.approx(abs(bayes - beliefs).mean())
    assert values["your_score"] == pytest.approx(((beliefs - outcome) ** 2).mean())
    assert values["bayes_score"] == pytest.approx(((bayes - outcome) ** 2).mean())


def test_nature_picks_by_the_prior_and_draws_from_its_pick():
    games = [play(secret, [0.5] * 5, prior=0.3) for secret in range(300)]
    assert stats.binomtest(sum(game.truth == "f" for game in games), 300, 0.3).pvalue > 0.001
    for truth, law in (("f", stats.beta(1, 1)), ("g", stats.beta(3, 1.2))):
        draws = np.concatenate([game.table()["w"][1:] for game in games if game.truth == truth])
        assert stats.kstest(draws, law.cdf).pvalue > 0.001


def test_a_further_draw_keeps_the_earlier_ones():
    short, long = play(5, [0.5] * 3), play(5, [0.1] * 40)
    assert (short.truth, list(short.draws)) == (long.truth, list(long.draws[:3]))


def test_only_what_is_revealed_is_exported():
    hidden, half = play(5, [0.5, 0.6], shown=""), play(5, [0.5, 0.6], shown="bayes")
    assert {name for name, value in hidden.values().items() if value is not None} == {"draws_seen", "your_belief"}
    assert strict(hidden.table()["bayes_belief"]) == [None] * 3
    assert len(hidden.table()["w"]) == 3
    assert [half.values()[name] for name in ("truth", "your_score", "bayes_score")] == [None] * 3


def test_each_game_has_a_secret_of_its_own():
    settings = compute("guess").settings
    assert len({Game().with_draw(settings).secret for _ in range(10)}) > 8


@pytest.mark.parametrize("change", [{"seed": 2}, {"f": "beta(1,1.01)"}, {"g": "beta(3,1)"}, {"prior": 0.51}])
def test_other_terms_start_a_new_game(change):
    game = f"{Game().with_draw(compute('guess').settings)} bayes truth"
    assert compute("guess", game=game).truth in ("f", "g")
    result = compute("guess", game=game, **change)
    assert (result.steps, result.truth) == (0, None)


@pytest.mark.parametrize(
    "text",
    ["", "secret=1", "secret=1 beliefs=1.5", "secret=1 beliefs=0.5,nan", "secret=1 beliefs=0" + ",0" * MAX_DRAWS],
    ids=lambda text: text[:30],
)
def test_a_bad_game_is_refused(text):
    with pytest.raises(BadInput, match="game must be"):
        GAME.parse(text)
