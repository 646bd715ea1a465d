import numpy as np
import pytest

from helpers import compute


@pytest.mark.parametrize("process", ["iid", "once", "urn", "markov", "trend"])
def test_only_an_exchangeable_process_keeps_its_joint_probability(process):
    drawn = compute("shuffle", process=process)
    result = compute("shuffle", process=process, order="11,0,10,1,9,2,8,3,7,4,6,5")
    values, exchangeable = result.values(), process in ("iid", "once", "urn")
    assert values["exchangeable"] == exchangeable
    assert (np.ptp(values["log_joint_shuffled"]) < 1e-12) == exchangeable
    assert (values["log_joint"] == pytest.approx(values["log_joint_as_drawn"])) == exchangeable
    assert result.sentence(0).startswith("Not exchangeable") != exchangeable
    if exchangeable:
        assert values["final_belief"] == pytest.approx(drawn.values()["final_belief"])
        assert np.allclose(result.table()["belief"], drawn.table()["belief"]) == (process == "iid")


@pytest.mark.parametrize(
    ("chosen", "words"),
    [
        ({"add": 0}, "Independent with one law (IID), and so exchangeable"),
        ({"add": -1}, "no mixture of IID"),
        ({"process": "markov", "stay": 0.5}, "Independent with one law (IID), and so exchangeable"),
        ({"process": "markov", "stay": 0.001, "tiles": 2}, "takes a third"),
        ({"process": "once", "g": "beta(1,1)"}, "Independent with one law (IID), and so exchangeable"),
        ({"process": "iid", "chance": 0.999}, "Every tile is alike"),
    ],
)
def test_shuffle_reads_special_cases_rightly(chosen, words):
    assert words in compute("shuffle", **chosen).sentence(0)


@pytest.mark.parametrize(
    ("stay", "words"),
    [
        (0.8, "4 times as likely in the order drawn as in this one"),
        (0.2, "4 times as likely in this order as in the order drawn"),
        (0.5001, "1.0004 times as likely in the order drawn"),
    ],
)
def test_one_more_change_of_colour_costs_the_odds_of_staying(stay, words):
    results = (compute("shuffle", process="markov", stay=stay, tiles=3, seed=seed, order="0,2,1") for seed in range(99))
    result = next(each for each in results if each.draws[0] == each.draws[1] != each.draws[2])
    assert words in result.sentence(0)
