"""Giving a lecture: the clicker, the scene's text and sliders, the pen, and what only the presenter sees."""

import json
from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QColor, QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QPushButton, QSlider

from driver import wait_until
from finetti.core.errors import BadInput
from finetti.document.scene import LAST_STEP, Lecture, Scene
from finetti.document.stops import read_stops, stops_of, usual_stops
from finetti.engine.workers import Workers
from finetti.files.scene_file import read_lecture, write_lecture
from finetti.gui.export.handout import handout_job
from finetti.gui.projector import screens
from finetti.gui.projector.ink import COLOUR
from finetti.gui.projector.scene_text import Place
from finetti.gui.text.text_block import TextBlock

SECRET = "Joke about the dean"
SMALL = {"paths": 20, "horizon": 12}
TALK = (
    Scene(title="Theorem", notes="One.\n$$x^2$$\nThree.", text_only=True, one_at_a_time=True, private_notes=SECRET),
    Scene("drift", title="Drift", notes="The prior is {prior}.", one_at_a_time=True, sliders=("prior", "g")),
    Scene("paths", SMALL, title="Paths", notes="Watch.\nHint: up.", stops=(1, 4, LAST_STEP), only_plot="paths"),
    Scene("ratio", title="End"),
)
LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def hall(lab, tmp_path):
    write_lecture(tmp_path / "talk.finetti", Lecture(TALK))
    lab.window.file_commands.open(tmp_path / "talk.finetti")
    lab.settle()
    lab.press("F5")
    lab.window.showNormal()
    lab.window.resize(1280, 720)
    lab.pane.clock.set_speed(5)
    lab.settle()
    return lab


def go_to(lab, index):
    lab.document.go_to(index)
    lab.settle()


def on_screen(lab):
    """The scene, and how many paragraphs, plots and draws it shows."""
    wait_until(lambda: not lab.pane.clock.moving)
    text = lab.window.projector.text
    paragraphs = text.screens[text.index].count if text.isVisible() else 0
    plots = len(lab.figure.shown_plots) if lab.pane.figure.isVisible() else 0
    return lab.document.lecture.current, paragraphs, plots, lab.pane.clock.step


def test_a_formula_in_a_title_is_typeset(lab, tmp_path):
    scenes = (Scene(title="On $x^2$", text_only=True), Scene("drift", title=r"Drift of $\log \ell_t$, $5 or $10"))
    write_lecture(tmp_path / "talk.finetti", Lecture(scenes))
    lab.window.file_commands.open(tmp_path / "talk.finetti")
    lab.press("F5")
    wait_until(lambda: any(lab.window.projector.text.substitutions.formulas.values()))
    go_to(lab, 1)
    heading = lab.pane.toolbar.heading
    wait_until(lambda: [span.text for span, formula in heading.formulas.items() if formula] == [r"\log \ell_t"])


def button(widget, text):
    return next(each for each in widget.findChildren(QPushButton) if each.text() == text and each.isVisible())


@pytest.mark.parametrize(("forward", "back"), [("PgDown", "PgUp"), ("Right", "Left")])
def test_a_clicker_steps_through_everything_and_back(hall, forward, back):
    course = [(0, 1, 0, 0), (0, 2, 0, 0), (0, 3, 0, 0), (1, 1, 1, 0), (1, 1, 2, 0)]
    course += [(2, 1, 1, 0), (2, 1, 1, 1), (2, 1, 1, 4), (2, 1, 1, 12), (2, 2, 1, 12), (3, 0, 1, 0)]
    for key, wanted in ((forward, course), (back, course[::-1])):
        seen = []
        for _ in course:
            seen.append(on_screen(hall))
            assert hall.pane.sentence.withheld == (seen[-1][:3] == (1, 1, 1))
            hall.press(key)
        assert seen == wanted
        assert on_screen(hall) == wanted[-1]
    assert not hall.document.modified


def test_a_click_while_playing_skips_to_the_stop_and_a_playing_scene_waits_for_its_plots(hall):
    hall.pane.clock.set_speed(0)
    go_to(hall, 2)
    for _ in range(3):
        hall.press("Right")
    assert (hall.pane.clock.step, hall.pane.clock.playing) == (4, False)
    hall.document.load(Lecture((Scene("paths", SMALL, one_at_a_time=True), TALK[3])))
    hall.settle()
    while hall.pane.figure.hidden_plots:
        assert not hall.pane.clock.playing
        hall.press("Right")
    assert hall.pane.clock.playing


@pytest.mark.parametrize("key", ["B", "."])
def test_the_screen_blanks_even_where_the_view_uses_the_key(hall, key):
    hall.document.load(Lecture((Scene("urn", {"urns": 50}), TALK[3])))
    before = hall.settle().settings
    hall.press(key)
    image = hall.window.grab().toImage()
    assert {image.pixelColor(x, y).name() for x in range(0, 1280, 31) for y in range(0, 720, 31)} == {"#000000"}
    assert not hall.pane.clock.playing
    hall.press("PgDown")
    assert hall.window.projector.blank.isHidden()
    assert (hall.document.lecture.current, hall.pane.clock.playing, hall.result.settings) == (0, True, before)


def test_a_picked_slider_moves_the_picture_and_the_words_but_not_the_lecture(hall, tmp_path):
    go_to(hall, 1)
    projector, prepared = hall.window.projector, (tmp_path / "talk.finetti").read_bytes()
    sliders = projector.sliders.findChildren(QSlider)
    assert [each.accessibleName() for each in sliders][:2] == ["a of g", "b of g"]
    QTest.mouseClick(sliders[2], LEFT, pos=sliders[2].rect().center() + QPoint(40, 0))
    prior = hall.settle().settings.to_json()["prior"]
    assert prior > 0.5
    assert float(projector.text.substitutions.live["prior"]) == prior
    assert hall.window.focusWidget() is hall.pane.figure
    for key in ("+", "Ctrl+M", "Ctrl+Shift+Down", "Ctrl+Tab", "Ctrl+Shift+Tab", "Ctrl+P", "Ctrl+S"):
        hall.press(key)
    assert hall.document.scene.pin
    assert (tmp_path / "talk.finetti").read_bytes() == prepared
    hall.press("Esc")
    assert (hall.result.settings.to_json()["prior"], hall.document.scene.pin, hall.document.modified) == (
        0.5,
        None,
        False,
    )
    assert "scene 2." in hall.window.scratch_bar.words.text()
    button(hall.window.scratch_bar, "Keep the changes").click()
    kept = hall.document.lecture.scenes[1]
    assert (kept.view, kept.settings().to_json()["prior"], kept.zoom, kept.pin.view) == ("drift", prior, {}, "drift")
    assert hall.window.scratch_bar.isHidden()
    hall.press("Ctrl+Z")
    assert not hall.document.modified


def test_undo_in_a_talk_undoes_only_the_talk_and_a_new_talk_starts_as_prepared(hall):
    go_to(hall, 1)
    for prior in (0.2, 0.3):
        hall.document.choose({"prior": prior})
    seen = [hall.press(key).settings.to_json()["prior"] for key in ("Ctrl+Z", "Ctrl+Z", "Ctrl+Z", "Ctrl+Y")]
    assert seen == [0.2, 0.5, 0.5, 0.2]
    hall.press("Esc")
    go_to(hall, 0)
    hall.press("F5")
    go_to(hall, 1)
    assert hall.result.settings.to_json()["prior"] == 0.5
    hall.press("Esc")
    assert hall.document.improvised_scenes == [2]
    button(hall.window.scratch_bar, "Drop the changes").click()
    assert (hall.document.improvised_scenes, hall.document.modified) == ([], False)


def test_the_pen_and_pointer_show_and_a_slip_of_escape_loses_nothing(hall):
    def inked(point):
        return hall.window.grab().toImage().pixelColor(sheet.mapTo(hall.window, point)) == QColor(COLOUR)

    sheet, middle = hall.window.projector.ink, QPoint(300, 40)
    go_to(hall, 2)
    hall.press("Right")
    hall.document.choose({"prior": 0.2})
    hall.press("I")
    assert hall.window.childAt(sheet.mapTo(hall.window, middle)) is sheet
    QTest.mousePress(sheet, LEFT, pos=QPoint(200, 40))
    QTest.mouseMove(sheet, QPoint(400, 40))
    QTest.mouseRelease(sheet, LEFT, pos=QPoint(400, 40))
    assert inked(middle)
    hall.press("Esc")
    assert (sheet.tool, hall.pane.presenting) == (None, True)
    assert hall.window.childAt(sheet.mapTo(hall.window, middle)) is not sheet
    hall.press("Esc")
    assert sheet.isHidden()
    hall.press("F5")
    assert (len(sheet.strokes), hall.pane.clock.step, hall.result.settings.to_json()["prior"]) == (1, 1, 0.2)
    go_to(hall, 3)
    assert not sheet.strokes
    go_to(hall, 2)
    hall.press("X")
    assert not sheet.strokes
    hall.press("L")
    QTest.mouseMove(sheet, middle)
    assert inked(middle)


def test_long_notes_go_on_to_further_screens_and_no_line_is_lost(hall):
    notes = "\n".join(["word " * 400, *(f"Line {number}." for number in range(30))])
    for scene, place in (
        (Scene("ratio", notes=notes), Place.BESIDE),
        (Scene(notes=notes, text_only=True), Place.ALONE),
    ):
        hall.document.load(Lecture((scene,)))
        hall.settle()
        text = hall.window.projector.text
        placed = [each for screen in text.screens for each in screen.page[: screen.count]]
        assert (text.place, hall.window.height()) == (place, 720)
        assert max(each.bottom for each in placed) * 1.25 < text.height()
        blocks = {each.block for each in placed}
        assert len(blocks) == 31
        assert sum(each.bottom - each.top for each in placed) == pytest.approx(sum(each.height for each in blocks))


def test_private_notes_show_only_in_the_presenters_window_and_only_when_asked(hall, tmp_path, monkeypatch):
    projector = hall.window.projector
    assert not projector.has_presenter
    audience = hall.window.grab().toImage()
    hall.press("Ctrl+Shift+P")
    presenter = projector.presenter
    assert (presenter.isVisible(), presenter.notes.toPlainText()) == (True, "")
    presenter.uncover.click()
    assert presenter.notes.toPlainText() == SECRET
    assert presenter.coming.text() == "Next click: more of the text\nNext scene: Drift"
    above_the_tools = QRect(0, 0, 1280, 660)
    assert hall.window.grab().toImage().copy(above_the_tools) == audience.copy(above_the_tools)
    QTest.keyClick(presenter, Qt.Key.Key_Right)
    assert projector.text.index == 1
    QGuiApplication.instance().screenRemoved.emit(hall.window.screen())
    assert (presenter.isVisible(), presenter.notes.toPlainText()) == (False, "")
    printed, lay_out = [], TextBlock.__init__
    monkeypatch.setattr(
        TextBlock, "__init__", lambda *given, **more: (printed.append(given), lay_out(*given, **more))[1]
    )
    with Workers() as workers:
        list(handout_job(tmp_path / "handout.pdf", TALK[:1], "Talk")(workers))
    assert "Three." in repr(printed)
    assert SECRET not in repr(printed)


def test_many_sliders_take_two_rows_and_stay_long_enough_to_use(hall):
    hall.document.load(Lecture((Scene("stopping", step=0, sliders=("f", "g", "prior", "seed")),)))
    hall.settle()
    hall.settle()
    row = hall.window.projector.sliders
    sliders = [each for each in row.findChildren(QSlider) if each.isVisible()]
    assert (len(sliders), len({each.mapTo(row, QPoint()).y() for each in sliders})) == (6, 2)
    assert min(each.width() for each in sliders) > 110
    assert "Seed" in [label.text() for label in row.findChildren(QLabel) if label.isVisible()]


def test_large_type_does_not_keep_the_window_from_going_to_a_small_screen(hall):
    hall.window.resize(1920, 1080)
    go_to(hall, 2)
    assert hall.pane.figure.width() / hall.figure.width == 1.75
    assert hall.window.minimumWidth() < 800
    assert hall.window.minimumHeight() < 600


def test_mirrored_screens_count_as_one(monkeypatch):
    class Screen:
        def __init__(self, left):
            self.geometry = lambda: QRect(left, 0, 1280, 720)
            self.screen = lambda: self

    laptop, mirror, projector = Screen(0), Screen(0), Screen(1280)

    def chosen(own, *attached):
        monkeypatch.setattr(screens, "QGuiApplication", Screen(0))
        screens.QGuiApplication.primaryScreen, screens.QGuiApplication.screens = lambda: laptop, lambda: attached
        return screens.two_screens(own)

    assert chosen(laptop, laptop) is chosen(laptop, laptop, mirror) is None
    assert chosen(laptop, laptop, projector) == chosen(projector, laptop, projector) == (projector, laptop)


def test_the_scenes_panel_sets_it_all_up_and_each_step_undoes(lab, tmp_path):
    lab.open("paths", **SMALL)
    lab.press("Ctrl+L")
    lab.window.scenes.set_up.click()
    lab.settle()
    setup = lab.window.scenes.setup
    setup.one_at_a_time.click()
    setup.stepping.click()
    assert setup.stops.text() == "1, 2, 3, end"
    setup.stops.selectAll()
    QTest.keyClicks(setup.stops, "2-4, 9 x")
    assert "“x” is not a step" in setup.message.text()
    for row in range(5):
        item = setup.sliders.item(row)
        setup.sliders.scrollToItem(item)
        on_box_or_words = QPoint(12 if row % 2 else 90, setup.sliders.visualItemRect(item).center().y())
        QTest.mouseClick(setup.sliders.viewport(), LEFT, pos=on_box_or_words)
    QTest.keyClicks(setup.private_notes, SECRET)
    write_lecture(tmp_path / "talk.finetti", lab.document.lecture)
    saved = read_lecture(tmp_path / "talk.finetti").scene
    assert (saved.one_at_a_time, saved.stops, len(saved.sliders), saved.private_notes) == (
        True,
        (2, 3, 4, 9),
        4,
        SECRET,
    )
    setup.text_only.click()
    assert (lab.pane.figure.isVisible(), lab.window.projector.text.isVisible()) == (False, True)
    lab.press("F5")
    lab.press("Esc")
    assert not setup.isVisible()
    while lab.document.can_undo:
        lab.press("Ctrl+Z")
    assert lab.document.scene == Scene("paths", SMALL)
    assert lab.pane.figure.isVisible()


@pytest.mark.parametrize("start", [0, LAST_STEP - 2, LAST_STEP])
def test_the_usual_stops_reopen_as_they_were_saved(tmp_path, start):
    stops = usual_stops(start)
    write_lecture(tmp_path / "talk.finetti", Lecture((Scene(step=start, stops=stops),)))
    assert read_lecture(tmp_path / "talk.finetti").scene.stops == stops


def test_a_file_with_stops_past_the_end_opens(tmp_path):
    scene = {"view": "paths", "step": 2147483647, "stops": [2147483648, 2147483649, 2147483650, "end"]}
    (tmp_path / "talk.finetti").write_text(json.dumps({"format": "finetti", "version": 2, "scenes": [scene]}))
    assert read_lecture(tmp_path / "talk.finetti").scene.stops == (LAST_STEP,)


def test_a_stop_far_past_the_end_is_refused(tmp_path):
    scene = {"view": "paths", "stops": [2147483651]}
    (tmp_path / "talk.finetti").write_text(json.dumps({"format": "finetti", "version": 2, "scenes": [scene]}))
    with pytest.raises(BadInput, match="stops must be"):
        read_lecture(tmp_path / "talk.finetti")


def test_stops():
    paused = Scene(step=7)
    assert stops_of(paused, 50) == [8, 9, 10, 50]
    assert stops_of(paused, 8) == [8]
    assert stops_of(paused, 7) == stops_of(Scene(), 50) == stops_of(replace(paused, stops=()), 50) == []
    assert read_stops("End 10,1-3") == (1, 2, 3, 10, LAST_STEP)
    for text in ("3-1", "-1", "1.5", "1-999999999"):
        with pytest.raises(BadInput):
            read_stops(text)


@pytest.mark.parametrize(
    "entry", [{"stops": [True]}, {"stops": 3}, {"sliders": ["red"]}, {"text_only": 1}, {"pin": {"view": "urn"}}]
)
def test_a_file_with_a_bad_set_up_is_refused_by_name(tmp_path, entry):
    content = {"format": "finetti", "version": 2, "scenes": [{"view": "paths", **entry}]}
    (path := tmp_path / "talk.finetti").write_text(json.dumps(content))
    with pytest.raises(BadInput, match=r"stops|red|text_only|view"):
        read_lecture(path)
