import numpy as np
import pytest
from scipy import stats

import finetti
from finetti.studies.data.dataset import Companion, Dataset, Groups
from helpers import compute
from inference_cases import hospitals


def dataset(values, codes=None, **beside):
    values = np.array(values, dtype=float)
    groups = None if codes is None else Groups("g", np.array(codes), tuple(f"G{j}" for j in range(max(codes) + 1)))
    companions = {role: Companion(role, np.array(each, dtype=float)) for role, each in beside.items()}
    rows = np.arange(values.size) + 2
    return Dataset(source="test.csv", column="y", values=values, rows=rows, groups=groups, **companions)


@pytest.mark.parametrize(
    ("data", "number", "expected", "new_group"),
    [
        ("rat-tumours", 71, (0.2108568, 0.0865293, 0.2031596, 0.3784081), (0.0194350, 0.1286291, 0.3594751)),
        ("eight-schools", 1, (11.40026, -2.105016, 10.24072, 31.62342), (-12.41283, 7.839854, 28.86033)),
    ],
)
def test_the_classics_match_independent_quadrature(data, number, expected, new_group):
    result = finetti.run("groups", data=data)
    found = [result.table[name][number - 1] for name in ("mean", "lower", "median", "upper")]
    assert found == pytest.approx(expected, rel=1e-3)
    ends = [result.values[f"new_group_{end}"] for end in ("lower", "median", "upper")]
    assert ends == pytest.approx(new_group, rel=1e-3)
    assert result.values["warnings"] == []


def test_groups_are_numbered_as_they_first_appear_and_counts_repeat_rows():
    tallied = finetti.run("groups", data=dataset([1, 0, 1, 0, 0, 1], [2, 2, 0, 0, 1, 1], count=[3, 5, 6, 2, 4, 4]))
    summed = finetti.run("groups", data=dataset([3, 6, 4], trials=[8, 8, 8]))
    assert list(tallied.table["group"]) == ["G2", "G0", "G1"]
    assert list(tallied.table["raw"]) == [3 / 8, 6 / 8, 4 / 8]
    assert tallied.table["upper"] == pytest.approx(summed.table["upper"])


def test_the_answer_follows_the_units():
    random, codes = np.random.default_rng(1), np.arange(30) % 5
    values = random.normal(codes, 1)
    plain, moved = (finetti.run("groups", data=dataset(y, codes)).table for y in (values, 1e6 + values / 1000))
    assert 1000 * (np.array(moved["lower"]) - 1e6) == pytest.approx(plain["lower"], abs=2e-3)


def test_a_fixed_spread_gives_the_conditional_normal_law():
    result = finetti.run("groups", separation=0.5, above=10)
    y, se, tau = np.array(result.table["raw"]), np.array(result.table["se"]), result.values["fixed_spread"]
    weights = 1 / (se**2 + tau**2)
    pull = se**2 * weights
    law = stats.norm(y + pull * (np.average(y, weights=weights) - y), np.sqrt(pull * tau**2 + pull**2 / weights.sum()))
    assert tau == pytest.approx(11)
    assert result.table["upper"] == pytest.approx(law.ppf(0.975), rel=1e-3)
    assert result.table["p_above"] == pytest.approx(law.sf(10), abs=1e-4)


def test_the_fan_passes_through_the_estimates_at_a_fixed_spread():
    result = compute("groups", data="rat-tumours", separation=0.5)
    assert result.fan.means[:, 16] == pytest.approx(result.estimates.mean[result.fan.groups], rel=1e-3)


def test_arriving_data_give_the_answer_for_the_rows_so_far():
    k, n = [2, 9, 4, 11, 5, 7], [10, 20, 12, 30, 9, 40]
    result = compute("groups", data=dataset(k, trials=n), story="arrival")
    early = compute("groups", data=dataset(k[:4], trials=n[:4]))
    assert result.answer_at(4).estimates.upper[:4] == pytest.approx(early.estimates.upper, rel=1e-3)
    assert "still needs at least one group with both" in result.sentence(0)


@pytest.mark.parametrize("model", ["bernoulli", "poisson", "exponential", "normal"])
def test_on_natures_groups_pooling_beats_raw_and_covers_the_truth(model):
    values = finetti.run("groups", source="nature", model=model, groups=1000).values
    assert values["pooled_error"] < 0.9 * values["raw_error"]
    assert values["covered"] == pytest.approx(950, abs=30)
    assert values["spread_median"] == pytest.approx(0.2, rel=0.15)


def test_a_hidden_truth_is_nowhere_in_the_answer():
    result = finetti.run("groups", source="nature", truth_shown="no")
    assert "truth" not in result.table
    assert "truth" not in result.sentence
    assert result.values["pooled_error"] is None


def test_the_league_turns_over_with_which_end_is_best():
    data = dataset([10, 50, 90], trials=[100] * 3)
    for best, ranks in (("highest", [3, 2, 1]), ("lowest", [1, 2, 3])):
        result = finetti.run("groups", data=data, story="ranks", rank_one=best)
        assert list(result.table["rank_lower"]) == list(result.table["rank_upper"]) == ranks
        assert result.table["p_first"][ranks.index(1)] == 1
        assert "over 99%" in result.sentence


RANDOM, CODES = np.random.default_rng(3), np.arange(240) % 8


@pytest.mark.parametrize(
    ("data", "model", "warning"),
    [
        (
            dataset([9, 12, 10, 8, 11, 10, 13, 60], range(8), trials=[100] * 8),
            "bernoulli",
            "The θ of group “G7” is too high",
        ),
        (dataset(RANDOM.normal(np.linspace(0, 2, 240)), CODES), "normal", "Order matters"),
        (dataset(RANDOM.normal(0, 1 + 3 * (CODES == 2)), CODES), "normal", "Some groups scatter"),
        (dataset(RANDOM.laplace(size=240) * RANDOM.uniform(0, 1, 240), CODES), "normal", "The tails are heavy"),
        (dataset(RANDOM.negative_binomial(2, 0.3, 240), CODES), "poisson", "The groups are overdispersed"),
        (dataset(RANDOM.normal(0, 2, 240), CODES, se=np.ones(240)), "normal", "Rows of one group differ"),
    ],
)
def test_the_sentence_warns_first(data, model, warning):
    assert finetti.run("groups", data=data, model=model).sentence.startswith(warning)


@pytest.mark.parametrize(
    ("chosen", "message"),
    [
        ({"data": [1.5, 2.5, 4]}, "have no groups"),
        ({"data": dataset([1, 2, 3, 5], [0, 0, 1, 1])}, "at least three groups"),
        ({"data": dataset([0, 0, 0], trials=[5, 0, 5])}, "both a success and a failure"),
        ({"data": dataset(np.ones(10_001), trials=np.full(10_001, 2))}, "the limit is 10,000"),
        ({"source": "none"}, "no data yet"),
    ],
)
def test_data_that_cannot_be_pooled_are_told_what_they_need(chosen, message):
    with pytest.raises(ValueError, match=message):
        finetti.run("groups", **chosen)


@pytest.mark.parametrize("above", [None, 0.1])
def test_the_sentence_and_the_report_name_the_groups_that_stand_out(above):
    result = compute("groups", data=hospitals(), above=above)
    sentence, report = result.sentence(result.steps), result.report_sections()["Groups that stand out"]
    assert [index for index, side in enumerate(result.table()["stands_out"]) if side != "no"] == [3, 20]
    for words in (sentence.removeprefix(" ".join(result.warnings[:1])), report):
        assert words.index("“H20”") < words.index("“H3”")
        assert "“H7”" not in words


def test_with_none_sure_to_be_above_the_likeliest_is_named():
    assert "The likeliest is group “A”" in finetti.run("groups", above=10).sentence


def test_ranks_read_as_places_and_neither_end_is_called_best():
    result = compute("groups", data=dataset([10, 50, 90], trials=[100] * 3), story="ranks", focus=2)
    assert result.sentence(result.steps).endswith("at least 95% sure to come 2nd of the 3.")
    assert "best" not in " ".join([*result.report_sections().values(), *result.table()])


def test_a_rank_interval_that_holds_every_place_is_not_quoted():
    result = compute("groups", story="ranks")
    assert result.sentence(result.steps).endswith("It could come anywhere from first to last.")
