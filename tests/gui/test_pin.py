"""A pinned picture beside the current one: in the window, in files and in exports."""

import json
import subprocess
import sys
from dataclasses import replace

import pytest
from PIL import Image, ImageChops
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QImage, QWheelEvent
from PySide6.QtWidgets import QApplication

from driver import wait_until, words_on_screen
from finetti.core.errors import BadInput
from finetti.core.parameters import Number
from finetti.document.scene import Lecture, Scene
from finetti.engine.workers import Workers
from finetti.files.scene_file import read_lecture, write_lecture
from finetti.gui.export.formats import Options
from finetti.gui.export.handout import handout_job
from finetti.gui.export.jobs import view_job
from finetti.gui.plot.axis import Axis, fixed_ticks
from finetti.gui.plot.shared_axes import SharedAxes
from finetti.gui.theme import LIGHT
from finetti.gui.views.view import Drawing
from finetti.studies.catalogue import CATALOGUE

SMALL = {"paths": 20, "horizon": 10}
PINNED = Scene("paths", SMALL | {"prior": 0.2}, pin=Scene("paths", SMALL | {"prior": 0.7}))


def halves(lab, name):
    return [plot for plot in lab.figure.plots if plot.name == name]


def finish(job):
    with Workers() as workers:
        list(job(workers))


@pytest.mark.parametrize("view", CATALOGUE)
def test_every_view_shows_both_pictures_and_names_the_difference(lab, view):
    lab.open(view, step=1)
    lab.press("Ctrl+P")
    settings = lab.document.scene.settings()
    seeds_last = sorted(settings, key=lambda each: each.name == "seed")
    number = next((each for each in seeds_last if isinstance(each, Number) and settings.shows(each)), None)
    if number:
        value = number.nearest(settings[number] * 0.8, settings)
        value = number.nearest(value + 1, settings) if value == settings[number] else value
        lab.document.choose({number.name: value})
    lab.settle()
    words = words_on_screen(lab)
    assert lab.pane.pictured.pinned.result.settings == settings
    assert len(lab.figure.plots) == 2 * len(lab.figure.plot_names)
    assert {"Pinned", "Now"} <= set(words.splitlines())
    assert not number or all(f" = {number.text(each)}" in words for each in (settings[number], value))
    for name in lab.figure.plot_names:
        pinned, now = halves(lab, name)
        assert not pinned.rect.intersects(now.rect)
        assert (pinned.click, pinned.handles) == (None, [])


def test_runs_of_two_lengths_share_their_axes_one_transport_and_the_zoom(lab):
    lab.open("paths", step=3, **SMALL)
    lab.pane.pin.click()
    lab.document.choose({"horizon": 4})
    lab.press("End")
    lab.press("End")
    pinned, now = halves(lab, "paths")
    assert (now.x.low, now.x.high) == (pinned.x.low, pinned.x.high)
    assert lab.pane.clock.step == 10
    assert pinned.reveal_to - now.reveal_to == 6
    assert lab.pane.pictured.pinned.result.sentence(10) in lab.sentence
    assert lab.result.sentence(4) in lab.sentence
    viewport, at = lab.pane.figure.viewport(), QPointF(lab.point("paths", 3, 0.5))
    rest = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False
    QApplication.sendEvent(viewport, QWheelEvent(at, viewport.mapToGlobal(at), QPoint(), QPoint(0, 240), *rest))
    lab.settle()
    pinned, now = halves(lab, "paths")
    assert pinned.frame.x_range == now.frame.x_range != (now.x.low, now.x.high)
    assert lab.pane.toolbar.zoomed.isVisible()
    lab.pane.toolbar.zoomed.click()
    assert (lab.document.scene.zoom, lab.pane.toolbar.zoomed.isVisible()) == ({}, False)


def test_plots_that_shared_an_axis_still_do_when_it_is_widened(lab):
    lab.document.load(Lecture((Scene("stopping", {"g": "beta(2,1.2)"}, 0, pin=Scene("stopping")),)))
    lab.settle()
    assert [paths.x is law.x for paths, law in zip(halves(lab, "paths"), halves(lab, "law"), strict=True)] == [True] * 2


def test_axes_that_measure_different_things_are_left_apart():
    def covering(axis, other):
        widened = SharedAxes({("plot", "x"): other}).covering(("plot", "x"), axis)
        return widened.low, widened.high

    assert covering(Axis("reds in 5", 0, 5), Axis("reds in 20", -1, 20)) == (-1, 20)
    assert covering(Axis("rank", 5, 0), Axis("rank", 9, 1)) == (9, 0)
    assert covering(Axis("belief", 0, 1), Axis("log odds", -9, 9)) == (0, 1)
    assert covering(Axis("w", 0, 1, fixed_ticks({0: "0", 1: "5"})), Axis("w", 0, 2, fixed_ticks({0: "0", 1: "7"}))) == (
        0,
        1,
    )


def test_a_pin_is_work_that_undoes_and_saves_and_new_draws_move_both(lab, tmp_path):
    lab.open("paths", **SMALL)
    lab.press("Ctrl+P")
    assert lab.document.modified
    lab.document.choose({"prior": 0.2})
    lab.press("N")
    scene = lab.document.scene
    assert scene.pin.settings().agree_with({"seed": 2, "prior": 0.5})
    assert scene.settings().agree_with({"seed": 2, "prior": 0.2})
    write_lecture(tmp_path / "talk.finetti", lab.document.lecture)
    assert read_lecture(tmp_path / "talk.finetti").scene.pin.settings() == scene.pin.settings()
    lab.press("Ctrl+P")
    assert len(halves(lab, "paths")) == 1
    lab.press("Ctrl+Z")
    assert (lab.document.scene.pin, len(halves(lab, "paths"))) == (scene.pin, 2)


def test_pinned_settings_that_have_no_picture_say_so(lab, tmp_path):
    scene = Scene("ratio", pin=Scene("ratio", {"g": "normal(0,1)"}))
    lab.document.load(Lecture((scene,)))
    lab.settle()
    assert len(lab.figure.plots) == 1
    assert lab.pane.toolbar.remark.text().startswith("The pinned picture cannot be drawn")
    with pytest.raises(BadInput, match="pinned picture"):
        finish(view_job(tmp_path / "figure.png", scene, Options()))


@pytest.mark.parametrize("suffix", [".png", ".gif", ".svg", ".pdf"])
def test_each_picture_format_holds_the_pinned_half(qapp, tmp_path, suffix):
    def exported(name, scene):
        finish(view_job(path := tmp_path / f"{name}{suffix}", scene, Options(size=(440, 275), caption=True)))
        return path

    path = exported("one", PINNED)
    if suffix == ".svg":
        assert all(words in path.read_text(encoding="utf-8") for words in ('aria-label="Pinned"', "= 0.7", "= 0.2"))
    elif suffix == ".pdf":
        assert path.stat().st_size > 1.2 * exported("alone", replace(PINNED, pin=None)).stat().st_size
    else:
        other = exported("other", replace(PINNED, pin=PINNED.pin.with_choices({"prior": 0.4})))
        first, second = (Image.open(each).convert("L").crop((0, 0, 440, 200)) for each in (path, other))
        changed = ImageChops.difference(first, second).point(lambda level: 255 * (level > 60)).getbbox()
        assert changed[2] <= 220


def test_the_clipboard_the_handout_and_the_command_draw_the_pair(lab, tmp_path, monkeypatch):
    lab.document.load(Lecture((replace(PINNED, step=5),)))
    lab.settle()
    QApplication.clipboard().clear()
    lab.press("Ctrl+C")
    wait_until(lambda: not QApplication.clipboard().image().isNull())
    write_lecture(talk := tmp_path / "talk.finetti", lab.document.lecture)
    command = [sys.executable, "-m", "finetti", "export", "paths", talk]
    subprocess.run([*command, "--size", "1920x1200", "--to", tmp_path / "figure.png"], check=True)
    copied = QApplication.clipboard().image()
    assert QImage(str(tmp_path / "figure.png")).convertToFormat(copied.format()) == copied
    assert json.loads(subprocess.run(command, check=True, capture_output=True).stdout)["settings"]["prior"] == 0.2
    drawn = []
    monkeypatch.setattr("finetti.gui.views.view.paint_heading", lambda _, **heading: drawn.append(heading["detail"]))
    finish(handout_job(tmp_path / "handout.pdf", [PINNED], "Talk"))
    assert [detail[-5:] for detail in drawn] == ["= 0.7", "= 0.2"]


def test_one_plot_alone_has_all_the_room(lab):
    figure = Drawing("paths", lab.open("paths", details="on", **SMALL), LIGHT, (900, 600), {}, only="law").figure
    (law,) = figure.shown_plots
    assert law.name == "law"
    assert law.rect.width() > 750
