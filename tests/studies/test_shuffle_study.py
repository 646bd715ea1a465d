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
        ({"add": 0}, "Independent, and so exchangeable"),
        ({"add": -1}, "no mixture of IID"),
        ({"process": "markov", "stay": 0.5}, "Independent, and so exchangeable"),
        ({"process": "markov", "stay": 0.001, "tiles": 2}, "takes a third"),
        ({"process": "once", "g": "beta(1,1)"}, "Independent, and so exchangeable"),
        ({"process": "iid", "chance": 0.999}, "Every tile is alike"),
    ],
)
def test_shuffle_reads_special_cases_rightly(chosen, words):
    assert words in compute("shuffle", **chosen).sentence(0)
