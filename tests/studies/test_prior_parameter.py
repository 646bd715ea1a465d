import numpy as np
import pytest

from finetti.core.errors import BadInput
from finetti.core.settings import Settings
from finetti.models.defaults import MODELS, default_prior
from finetti.models.learner import Learner
from finetti.studies import prior_edits as edits
from finetti.studies.exchangeability.mixing.settings import MIXING
from finetti.studies.prior_parameter import DEFAULT, MAX_PARTS, PriorParameter, name_of


def prior_for(model, text, validate=None):
    parameter = PriorParameter("prior", "", default=DEFAULT, help="", model=lambda _: MODELS[model])
    prior = Settings([parameter], {"prior": text}, validate)[parameter]
    return prior, parameter.text(prior)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("0.5*point(0.5)+0.6*flat", "sum to 1.1"),
        ("point(1.5)", "from 0 to 1"),
        ("beta(0,1)", "from 0.01"),
        ("cauchy(0,1)", "weight*point"),
        ("default", "weight*point"),
        ("point(0.5)[0,1]", "cannot be cut"),
        ("uniform(2,3)", "no θ is left"),
        ("beta(2,2)[0.6,0.4]", "must rise"),
        ("beta(2,2)[0.5,x]", "to must be a number"),
        ("normal(50,0.001)", "next to no weight from 0 to 1"),
        ("normal(0.5,1e-12)", "Write it as a point"),
        ("uniform(0.5,0.500000000001)", "Write it as a point"),
        ("90% sure between 0 and 0.5", "strictly inside"),
        ("100% sure between 0.2 and 0.5", "chance must be"),
        ("90% sure between 0.5 and 0.5000001", "a must be"),
        ("", "weight*point"),
        ("+".join(["1/13*flat"] * 13), "at most 12"),
    ],
)
def test_an_impossible_prior_is_told_why(text, words):
    with pytest.raises(BadInput, match="mixing") as refusal:
        Settings([MIXING], {"mixing": text})
    assert words in str(refusal.value)


def test_mu_is_read_as_people_write_it():
    mixing = MIXING.parse(" 1/4 * Point( 0.5 ) + 25% * flat+5e-1*beta(1e+1, 2)")
    assert MIXING.text(mixing) == "0.25*point(0.5)+0.25*beta(1,1)+0.5*beta(10,2)"


def test_any_run_of_edits_leaves_a_mu_that_reads_back():
    rng, mixing = np.random.default_rng(1), MIXING.parse("flat")
    for _ in range(600):
        index, edit = int(rng.integers(len(mixing.parts))), rng.integers(4)
        if edit == 0 and len(mixing.parts) < MAX_PARTS:
            mixing = edits.with_part(mixing, rng.choice(["point", "beta"]))
        elif edit == 1 and len(mixing.parts) > 1:
            mixing = edits.without_part(mixing, index)
        else:
            mixing = edits.with_weight(mixing, index, float(rng.choice([0, 1, 1e-7, 1 - 1e-13, rng.random()])))
        assert MIXING.parse(MIXING.text(mixing)) == mixing


@pytest.mark.parametrize(
    ("typed", "written", "name"),
    [
        ("Beta(2, 2) [1/2, 1]", "1*beta(2,2)[0.5,1]", "Beta(2, 2) on [0.5, 1]"),
        ("normal(+1,2)[+0,]", "1*normal(1,2)[0,inf]", "Normal(1, 2) on [0, ∞]"),
        ("laplace(−1,1e+1)[-∞,3]", "1*laplace(-1,10)[-inf,3]", "Laplace(−1, 10) on [−∞, 3]"),
        ("flat[0,0.5]", "1*beta(1,1)[0,0.5]", "flat on [0, 0.5]"),
        ("0.5*lognormal(0,1)+0.5*point(-7)", "0.5*lognormal(0,1)+0.5*point(-7)", "Lognormal(0, 1)"),
        (" Default ", "default", "default"),
    ],
)
def test_every_kind_of_part_reads_back(typed, written, name):
    prior, text = prior_for("normal", typed)
    assert (text, name_of(prior.parts[0])) == (written, name)
    assert prior_for("normal", text)[0] == prior


def test_a_prior_left_over_from_another_model_gives_way():
    assert prior_for("poisson", "0.5*point(-1)+0.5*gamma(2,1)", validate=())[1] == "1*gamma(2,1)"
    assert prior_for("poisson", "uniform(-2,-1)", validate=())[0] == default_prior(MODELS["poisson"])


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    ("low", "high", "chance"), [(0.2, 0.5, 0.9), (1e-6, 2e-6, 0.95), (0.01, 0.999, 0.5), (0.4999, 0.5001, 0.9)]
)
def test_a_statement_gives_the_prior_that_it_describes(model, low, high, chance):
    prior, _ = prior_for(model, f"{chance:.0%} sure between {low} and {high}")
    tails = Learner(prior, MODELS[model]()).cdf([low, high])
    assert tails == pytest.approx([(1 - chance) / 2, (1 + chance) / 2], abs=5e-4)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("span", [(0, 1), (0.001, 0.003)])
def test_new_parts_suit_the_model_and_fall_in_the_span(model, span):
    prior, data = default_prior(MODELS[model]), MODELS[model]
    for kind in (edits.usual_kind(data), "point", edits.usual_kind(data)):
        prior = edits.with_part(prior, kind, data, span)
    assert prior_for(model, MIXING.text(prior))[0] == prior
    means = Learner(prior, data()).part_means[-3:]
    assert np.all((span[0] < means) & (means < span[1]))
    assert len(set(means.round(6))) == 3


def test_the_end_of_a_cut_is_edited_like_any_number():
    prior = MIXING.parse("beta(2,3)[,0.5]")
    assert [field.name for field in edits.fields_of(prior.parts[0])] == ["a", "b", "to"]
    assert MIXING.text(edits.with_number(prior, 0, 2, 0.7)) == "1*beta(2,3)[-inf,0.7]"
