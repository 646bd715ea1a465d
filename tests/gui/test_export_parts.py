"""One plot, a stretch of the animation, numbered frames, and slides."""

import os
from dataclasses import replace
from pathlib import Path

import pytest
from PIL import Image, ImageChops
from pypdf import PdfReader
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox

import finetti
from finetti.cli import main
from finetti.core.errors import BadInput
from finetti.document.scene import Lecture, Scene
from finetti.engine.workers import Workers
from finetti.files.atomic import replacing_set
from finetti.files.scene_file import write_lecture
from finetti.gui.export.dialog import ExportDialog
from finetti.gui.export.formats import Options
from finetti.gui.export.jobs import view_job
from finetti.gui.export.slides_dialog import SlidesDialog

CHOSEN = {"paths": 30, "horizon": 6}
PATHS = ["export", "paths", "--set", "paths=30", "--set", "horizon=6"]
PATIENCE = 60_000


@pytest.fixture(autouse=True)
def in_empty_folder(qapp, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def pages(path):
    return [" ".join(page.extract_text().split()) for page in PdfReader(path).pages]


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


def slides(*scenes, options=()):
    write_lecture(Path("talk.finetti").absolute(), Lecture(scenes))
    assert main(["slides", "talk.finetti", "--to", "talk.pdf", *options]) == 0
    return pages("talk.pdf")


def save_here(window, name):
    dialog = next(each for each in window.findChildren(QFileDialog) if each.isVisible())
    dialog.selectFile(str(Path(name).absolute()))
    dialog.accept()


def test_one_plot_stands_alone_and_states_its_settings():
    assert main(["export", "overview", "--to", "all.pdf"]) == 0
    assert main(["export", "overview", "--set=prior=0.37", "--plot=ratio", "--show-settings", "--to=one.pdf"]) == 0
    (whole,), (alone,) = pages("all.pdf"), pages("one.pdf")
    assert "Prior belief in “poor”: 0.37" in alone
    assert "Prior belief in" not in whole
    assert "likelihood ratio" in alone
    assert "density" in whole
    assert "density" not in alone


def test_frames_are_the_stills_of_their_steps(capsys):
    assert main([*PATHS, "--frames", "--steps=1-6", "--every=2", "--size=480x300", "--caption", "--to=walk.png"]) == 0
    assert sorted(files()) == [f"walk-{number}.png" for number in range(4)]
    assert "{walk-}{0}{3}" in capsys.readouterr().out
    for number, step in enumerate((1, 3, 5, 6)):
        assert main([*PATHS, f"--step={step}", "--size=480x300", "--caption", "--to=still.png"]) == 0
        with Image.open(f"walk-{number}.png") as frame, Image.open("still.png") as still:
            assert sum(ImageChops.difference(frame, still).convert("L").histogram()[96:]) < 20


def test_a_gif_runs_over_its_stretch_alone():
    assert main([*PATHS, "--steps=2-4", "--size=480x300", "--caption", "--to=part.gif"]) == 0
    with Image.open("part.gif") as gif:
        for frame, step in ((0, 2), (gif.n_frames - 1, 4)):
            gif.seek(frame)
            assert main([*PATHS, f"--step={step}", "--size=480x300", "--caption", "--to=still.png"]) == 0
            with Image.open("still.png") as still:
                assert sum(ImageChops.difference(gif.convert("RGB"), still).convert("L").histogram()[96:]) < 20


def test_older_frames_go_only_on_request_and_then_all_of_them():
    result = finetti.run("paths", **CHOSEN)
    for name in ("walk-0.pdf", "walk-5.pdf", "walk-notes.pdf", "walk.pdf"):
        Path(name).write_text("old")
    before = files()
    with pytest.raises(ValueError, match=r"2 files, walk-0\.pdf to walk-5\.pdf"):
        result.save("walk.pdf", frames=True, steps=(0, 1))
    assert files() == before
    result.save("walk.pdf", frames=True, steps=(0, 1), replace=True, show_settings=True)
    assert sorted(files()) == ["walk-0.pdf", "walk-1.pdf", "walk-notes.pdf", "walk.pdf"]
    assert "t = 0" in pages("walk-1.pdf")[0]


def test_frames_never_replace_an_input(capsys):
    Path("walk-1.svg").write_text("0.2\n0.7\n0.4\n")
    assert main(["export", "data", "--set=data=walk-1.svg", "--frames", "--replace", "--to=walk.svg"]) == 2
    assert "was read from" in capsys.readouterr().err
    assert list(files()) == ["walk-1.svg"]


def test_cancelled_frames_leave_nothing_and_a_newcomer_is_kept():
    job = view_job(Path("walk.pdf").absolute(), Scene("paths", CHOSEN), Options(frames=True, steps=(0, 2)))
    with Workers() as workers:
        run = job(workers)
        next(done for done in run if done > 0.5)
        run.close()
        assert not files()
        Path("walk-1.pdf").write_text("new here")
        with pytest.raises(BadInput, match="already has"):
            list(job(workers))
    assert files() == {"walk-1.pdf": b"new here"}


def test_a_set_that_fails_half_way_into_place_is_taken_back(monkeypatch):
    older = [Path("a-0"), Path("a-1")]
    for path in older:
        path.write_text("old")
    rename = Path.replace

    def failing(source, target):
        if source.name == "a-2":
            raise PermissionError(13, os.strerror(13))
        return rename(source, target)

    def write():
        with replacing_set(older[0], older) as add:
            for number in range(3):
                add(Path(f"a-{number}"), b"new")

    monkeypatch.setattr(Path, "replace", failing)
    with pytest.raises(BadInput, match="read-only"):
        write()
    assert files() == {"a-0": b"old", "a-1": b"old"}


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--plot=nope --to=a.png", "no plot “nope”. It has"),
        ("--steps=2-4 --to=a.png", "needs a .gif"),
        ("--steps=4-2 --to=a.gif", "before the last"),
        ("--steps=2-40 --to=a.gif", "ends at step 6"),
        ("--steps=soon --to=a.gif", "such as 5-20"),
        ("--frames --to=a.gif", "Frames are"),
        ("--frames --every=0 --to=a.pdf", "1 or more"),
        ("--frames --set=horizon=1000 --to=a.pdf", "every 3 steps"),
        ("--slide --to=a.png", "must end in .pdf"),
    ],
)
def test_a_bad_request_is_named_and_writes_nothing(words, cause, capsys):
    assert main([*PATHS, *words.split()]) == 2
    assert cause in capsys.readouterr().err
    assert not files()


def test_slides_have_a_page_for_each_click_and_nothing_secret():
    notes = (
        "Prior {prior}.\nQuestion: How much?\nAnswer: 0.7319\nReply to 1: Secret\nDerivation: Secret\n\nAnswer: Secret"
    )
    text, more, question, *built, pinned = slides(
        Scene(title="Opening", notes="First\nSecond", text_only=True, one_at_a_time=True, private_notes="Secret"),
        Scene("drift", {"prior": 0.3}, notes=notes, answers={"How much?": "Secret"}),
        Scene("overview", step=2, stops=(), one_at_a_time=True),
        replace(Scene("drift", {"prior": 0.3}), pin=Scene("drift")),
        options=["--show-settings"],
    )
    assert "Opening First" in text
    assert "Second" not in text
    assert "Second" in more
    assert "Prior 0.3." in question
    assert "How much?" in question
    assert not any(secret in page for page in (text, more, question) for secret in ("Secret", "7319"))
    assert len(built) > 2
    assert [len(page) for page in built] == sorted({len(page) for page in built})
    assert "Pinned" in pinned
    assert "pinned:" in pinned
    box = PdfReader("talk.pdf").pages[0].mediabox
    assert box.width / box.height == pytest.approx(16 / 9)


def test_slides_stop_where_the_scene_does_and_lose_no_text():
    long = "\n".join(f"Point number {number} is made." for number in range(40))
    shown = slides(Scene("paths", CHOSEN, stops=(2, 4), notes=long), options=["--show-settings"])
    assert all(f"t = {date}" in page for page, date in zip(shown, ("−1", "1", "3"), strict=False))
    assert all(f"number {number} is" in " ".join(shown) for number in range(40))


def test_a_paused_scene_has_a_slide_for_each_of_the_projector_s_clicks():
    shown = slides(Scene("paths", CHOSEN, step=0), Scene("shuffle"), options=["--show-settings"])
    assert len(shown) == 6
    assert all(f"t = {date}" in page for page, date in zip(shown, ("−1", 0, 1, 2, 5), strict=False))
    assert main([*PATHS, "--step=1", "--slide", "--to=one.pdf"]) == 0
    assert len(pages("one.pdf")) == 1


def test_titles_are_typeset_and_two_short_scenes_share_a_page_of_the_handout():
    named = {"f_name": "spam", "g_name": "ham", "f": "bernoulli(0.8)", "g": "bernoulli(0.04)"}
    shown = slides(Scene("drift", named, title=r"Drift of $\log \ell_t$"), Scene("drift", title="$5 or $10"))
    assert main(["handout", "talk.finetti", "--to=handout.pdf"]) == 0
    (printed,) = pages("handout.pdf")
    for text in (" ".join(shown), printed):
        assert "Drift of" in text
        assert "ell_t" not in text
        assert "$5 or $10" in text
    assert "If spam: bernoulli(0.8)" in printed


def test_a_slide_hides_what_its_question_hides():
    sentence = finetti.run("drift").sentence[:20]
    shown, hidden = slides(Scene("drift"), Scene("drift", notes="Question: Why?\nAnswer: 1\nHide: figure"))
    assert sentence in shown
    assert sentence not in hidden


def test_the_window_exports_frames_and_asks_before_replacing(lab, qtbot):
    lab.open("overview")
    commands = lab.window.export_commands
    Path("walk-7.png").write_text("old")
    for answer, left in (("Cancel", ["walk-7.png"]), ("&Replace", ["walk-0.png", "walk-1.png"])):
        commands.export_view()
        dialog = next(each for each in lab.window.findChildren(ExportDialog) if each.isVisible())
        dialog.frames_box.setChecked(True)
        dialog.size_box.setCurrentText("480x300")
        dialog.plot_box.setCurrentIndex(1)
        dialog.first_box.setValue(4)
        dialog.last_box.setValue(3)
        assert not dialog.export_button.isEnabled()
        dialog.last_box.setValue(5)
        assert "{0}{1}" in dialog.note.text()
        qtbot.mouseClick(dialog.export_button, Qt.MouseButton.LeftButton)
        save_here(lab.window, "walk.png")
        box = next(each for each in lab.window.findChildren(QMessageBox) if each.isVisible())
        assert "walk-7.png" in box.text()
        next(button for button in box.buttons() if button.text() == answer).click()
        qtbot.waitUntil(lambda: not commands.busy, timeout=PATIENCE)
        assert sorted(files()) == left


def test_the_window_exports_slides(lab, qtbot):
    lab.open("drift")
    commands = lab.window.export_commands
    commands.export_slides()
    dialog = lab.window.findChild(SlidesDialog)
    dialog.settings_box.setChecked(True)
    dialog.accept()
    with qtbot.waitSignal(commands.done, timeout=PATIENCE):
        save_here(lab.window, "talk.pdf")
    assert "Prior belief in “poor”: 0.5" in pages("talk.pdf")[0]
