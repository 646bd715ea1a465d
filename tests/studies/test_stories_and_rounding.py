"""How sentences read in the user's words, when a story holds, and how beliefs round."""

import json
import re
from pathlib import Path

import pytest

import finetti
from finetti.core.vocabulary import PLAIN, Vocabulary
from finetti.document.scene import Scene
from finetti.files.scene_file import read_lecture
from finetti.studies.common import shows_details
from finetti.studies.learning.draw_settings import W_SCALE
from finetti.studies.stories import STORIES, story_examples, vocabulary
from helpers import compute

COIN = STORIES["coin"].words


@pytest.mark.parametrize(
    ("written", "said", "labelled"),
    [
        ("Under f, a draw lowers belief in g.", "If fair, a flip lowers belief that the coin is loaded.", None),
        ("if f is true, and if g is true", "if the coin is fair, and if loaded", "if fair, and if loaded"),
        ("belief in f is 0.9", "belief in “fair” is 0.9", "belief in “fair” is 0.9"),
        ("KL(f,g) after 3 draws", "KL(fair, loaded) after 3 flips", None),
        ("Nature draws from g", "Nature draws from “loaded”", None),
        ("column “f of a draw”, e.g. half", "column “f of a draw”, e.g. half", None),
    ],
)
def test_text_is_retold_grammatically(written, said, labelled):
    assert COIN.sentence(written) == said
    assert labelled in (None, COIN.label(written))
    assert PLAIN.sentence(written) == written


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("egg", "An egg, 2 eggs"),
        ("batch", "A batch, 2 batches"),
        ("delivery", "A delivery, 2 deliveries"),
        ("unit", "A unit, 2 units"),
        ("child/children", "A child, 2 children"),
        ("検査", "A 検査, 2 検査"),
    ],
)
def test_a_draw_takes_its_article_and_its_plural(name, said):
    assert Vocabulary(draw_name=name).sentence("A draw, 2 draws") == said


def test_the_users_words_are_never_retold_themselves():
    names = {"f_name": "g", "g_name": "a draw {0} \\1", "unit": "g", "draw_name": "bag"}
    sentence = compute("ratio", f="normal(5,1)", g="normal(7,1)", w=5, **names).sentence(0)
    assert sentence.startswith("A bag of 5 g is 7.4 times as likely if g as if a draw {0} \\1.")


def test_long_names_are_whole_in_a_sentence_and_distinct_in_a_label():
    words = Vocabulary("made on the morning shift by team A", "made on the morning shift by team B")
    assert words.f_name in words.sentence("under f")
    assert words.label("f") != words.label("g")
    assert len(words.label("f")) <= 16


def test_the_medical_test_reads_as_a_doctor_would_say_it():
    result = finetti.run("field", f="bernoulli(0.8)", g="bernoulli(0.04)", prior=0.02, w=1, words="medical")
    assert result.sentence == (
        "A positive test is 20 times as likely if ill as if healthy, "
        "so belief that the patient is ill rises from 0.02 to 0.29."
    )
    assert result.values.keys() == finetti.run("field").values.keys()


@pytest.mark.parametrize(("story", "example"), list(zip(STORIES, story_examples().values(), strict=True)))
def test_a_story_lapses_for_laws_that_make_it_false(story, example):
    scene = Scene().with_choices(example)
    assert vocabulary(scene.settings()) == STORIES[story].words
    for f, g in (("poisson(3)", "poisson(4)"), (example["f"], example["f"])):
        assert vocabulary(scene.with_choices({"f": f, "g": g}).settings()) == PLAIN
    assert vocabulary(scene.in_view("data").settings()) == PLAIN


def test_a_command_with_its_own_laws_reads_as_f_and_g():
    assert "under f" in finetti.run("ratio", f="beta(1,1)", g="beta(3,1.2)").sentence
    with pytest.raises(ValueError, match="coin need Bernoulli laws"):
        finetti.run("ratio", words="coin")


@pytest.mark.parametrize("name", ["x" * 41, "a\x00b", "\ud800"])
def test_a_name_that_cannot_be_shown_is_refused(name):
    with pytest.raises(ValueError, match="f_name must be plain text of at most 40"):
        finetti.run("ratio", f_name=name)


def test_format_1_keeps_f_and_g_and_every_check():
    path = Path(__file__).parents[1] / "files/saved/format-1.finetti"
    assert json.loads(path.read_text("utf-8"))["version"] == 1
    for scene in read_lecture(path).scenes:
        settings = scene.in_view("paths").with_choices({"f": None, "g": None}).settings()
        assert vocabulary(settings) == PLAIN
        assert shows_details(settings)


@pytest.mark.parametrize(("nature", "name"), [("f", "poor"), ("g", "good")])
def test_near_certainty_is_said_in_words_and_exported_in_digits(nature, name):
    result = compute("overview", nature=nature, paths=5, horizon=100)
    assert not any("1 − " in re.split(", so|, but", result.sentence(step))[-1] for step in range(1, 101))
    agreeing = {(result.update(step).log_ratio > 0) == (nature == "f"): step for step in range(81, 101)}
    ending = f"the learner stays practically certain that the market is {name}."
    assert result.sentence(agreeing[True]).endswith(f", so {ending}")
    assert result.sentence(agreeing[False]).endswith(f", but {ending}")
    assert 20 < abs(result.table()["log_odds"][-1]) < 1000


@pytest.mark.parametrize(
    ("chosen", "offered"),
    [({}, False), ({"f": "beta(0.2,2)"}, True), ({"g": "beta(400,400)"}, True), ({"w_scale": "mass"}, True)],
)
def test_stretching_is_offered_where_a_spike_needs_it(chosen, offered):
    assert Scene("densities", chosen).settings().shows(W_SCALE) == offered
