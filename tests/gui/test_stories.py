"""The user's words, Details and the first launch, in the real window."""

import re

import pytest
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel

from driver import words_on_screen
from finetti.gui.shell.welcome import welcome_if_new
from finetti.gui.text.sentence import _with_names
from finetti.gui.theme import LIGHT
from finetti.studies.catalogue import CATALOGUE
from finetti.studies.stories import F_NAME, STORIES

NAMED_VIEWS = [name for name, entry in CATALOGUE.items() if F_NAME in entry.study.parameters]
BARE = re.compile(r"(?<![\w’.(])[fg](?![\w.]\w|\w)|\([fg]\b|(?<!Nature )(?<!then )(?<!to )\b[Dd]raws?\b|[\ufff9\ufffb]")
NAMES = {"f_name": "dry", "g_name": "wet", "subject": "the year", "draw_name": "reading", "unit": "mm"}
SMALL = {"paths": 20, "horizon": 6, "pairs": 100, "shuffles": 99, "details": "on", "process": "once", "nature": "once"}
GAME = "secret=7 beliefs=0.4,0.25,0.1 bayes truth"


def all_words(lab):
    """The figure, the sentence, and every label, button and option round them."""
    words = [words_on_screen(lab)]
    for part in (lab.panel, lab.pane):
        words += [
            each.text() for kind in (QLabel, QAbstractButton) for each in part.findChildren(kind) if each.isVisible()
        ]
        boxes = [box for box in part.findChildren(QComboBox) if box.isVisible() and box is not lab.panel.examples]
        words += [box.itemText(index) for box in boxes for index in range(box.count())]
    return "\n".join(words)


@pytest.mark.parametrize("view", NAMED_VIEWS)
def test_with_names_no_bare_f_or_g_is_left_on_screen(lab, view):
    story = next((each for each in CATALOGUE[view].study.parameters if each.name == "story"), None)
    for chosen in [{"story": option} for option in story.options] if story else [{}]:
        steps = lab.open(view, step=0, game=GAME, **NAMES, **SMALL, **chosen).steps
        for step in {0, steps}:
            lab.pane.clock.seek(step)
            words = all_words(lab)
            assert "dry" in words
            assert not [line for line in words.splitlines() if BARE.search(line)]


def test_a_story_survives_its_sliders_while_it_is_true(lab):
    lab.open("field")
    shape = lab.panel.controls["g"].rows[0].field
    assert lab.enter(shape, "5").words == STORIES["wages"].words
    assert lab.enter(shape, "0.5").words.f_name == ""
    assert lab.enter(shape, "2").words == STORIES["wages"].words


def test_typing_a_name_retells_the_picture_without_a_new_run(lab):
    before = lab.open("paths", step=3, paths=20, horizon=6)
    lab.panel.switches.names.click()
    after = lab.enter(lab.panel.switches.fields["f_name"].field, "<b>dry</b>")
    assert after.ensemble is before.ensemble
    assert "belief in “<b>dry</b>”" in lab.sentence
    assert "offer" not in all_words(lab)


def test_names_have_the_colours_of_f_and_g(lab):
    sentence = lab.open("ratio").sentence(0)
    colours = {words.text: words.colour for words in _with_names(sentence, 0, sentence.names, LIGHT) if words.colour}
    assert colours == {"poor": LIGHT.for_text(LIGHT.f), "good": LIGHT.for_text(LIGHT.g)}


def test_one_details_switch_serves_every_view(lab):
    checks = {"paths": "root scale", "convergence": "Jensen–Shannon", "urn-histogram": "χ²", "ratio": "Stretched by"}
    lab.open("overview", step=0, paths=20, urns=500)
    for on in (False, True):
        for view, check in checks.items():
            lab.document.open_view(view)
            lab.settle()
            assert (check in all_words(lab)) == on
        lab.panel.switches.details.click()


def test_the_overview_stands_under_its_question(lab):
    lab.open("overview", step=0, paths=20)
    assert lab.pane.toolbar.question.isVisible()
    assert lab.pane.toolbar.question.text() == "Is the job market poor or good?"
    lab.open("overview", step=0, paths=20, f_name="dry", g_name="wet")
    assert lab.pane.toolbar.question.text() == "Which is true, “dry” or “wet”?"


def test_playing_spends_its_time_where_belief_moves(lab):
    result, clock = lab.open("overview", step=0, paths=20), lab.pane.clock
    moving = max(step for step in range(1, 51) if abs(result.table()["belief"][step] - 1) > 0.01)
    clock.advance(0.5 * result.steps / clock.rate(clock.speed))
    assert clock.position < moving < 25
    clock.advance(0.501 * result.steps / clock.rate(clock.speed))
    assert clock.position == result.steps


def test_a_first_launch_offers_ways_on_until_one_is_taken(lab):
    lab.open("overview", paths=20)
    welcome = welcome_if_new(lab.window)
    lab.settle()
    assert welcome.isVisible()
    assert not welcome.geometry().intersects(lab.window.centralWidget().geometry())
    welcome.stories.actions()[2].trigger()
    assert lab.settle().words.f_name == "ill"
    assert lab.pane.clock.playing
    assert not lab.document.modified
    welcome.buttons["Close"].click()
    assert not welcome.isVisible()
    assert welcome_if_new(lab.window) is None


def test_a_returned_ball_is_shown_once(lab, monkeypatch):
    held = []
    monkeypatch.setattr("finetti.gui.views.urns.urn.draw_animation.draw_balls", lambda *given: held.append(given[-1]))
    lab.open("urn", step=3)
    # Only the small ones in the row of past draws are outside the jar.
    assert set(held) == {13}
