import numpy as np
import pytest

from finetti.core.errors import BadInput
from finetti.studies import prior_parameter as edits
from finetti.studies.exchangeability.mixing.settings import MIXING


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("0.5*point(0.5)+0.6*flat", "sum to 1.1"),
        ("point(1.5)", "from 0 to 1"),
        ("beta(0,1)", "from 0.01"),
        ("normal(0,1)", "weight*point"),
        ("", "weight*point"),
        ("+".join(["1/13*flat"] * 13), "at most 12"),
    ],
)
def test_an_impossible_prior_is_told_why(text, words):
    with pytest.raises(BadInput, match="mixing") as refusal:
        MIXING.parse(text)
    assert words in str(refusal.value)


def test_mu_is_read_as_people_write_it():
    mixing = MIXING.parse(" 1/4 * Point( 0.5 ) + 25% * flat+5e-1*beta(1e+1, 2)")
    assert MIXING.text(mixing) == "0.25*point(0.5)+0.25*beta(1,1)+0.5*beta(10,2)"


def test_any_run_of_edits_leaves_a_mu_that_reads_back():
    rng, mixing = np.random.default_rng(1), MIXING.parse("flat")
    for _ in range(600):
        index, edit = int(rng.integers(len(mixing.parts))), rng.integers(4)
        if edit == 0 and len(mixing.parts) < edits.MAX_PARTS:
            mixing = edits.with_part(mixing, rng.choice(["point", "beta"]))
        elif edit == 1 and len(mixing.parts) > 1:
            mixing = edits.without_part(mixing, index)
        else:
            mixing = edits.with_weight(mixing, index, float(rng.choice([0, 1, 1e-7, 1 - 1e-13, rng.random()])))
        assert MIXING.parse(MIXING.text(mixing)) == mixing
