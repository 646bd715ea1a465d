"""What packaging can break: modules imported by name, data files, and Qt's plugins. See conftest.py for the command."""

import json
import os
import re
import subprocess
import sys
from itertools import groupby, islice
from pathlib import Path

import pytest
from PIL import Image
from pypdf import PdfReader

from files.test_data_workbooks import grid, save
from finetti.document.scene import Scene
from finetti.engine.task import finish
from finetti.gui.export import drawing_process
from finetti.gui.export.formats import Options
from finetti.gui.export.jobs import view_job
from finetti.studies.catalogue import CATALOGUE
from screen import pictures, started

TOP = Path(__file__).parents[1]
LESSONS = sorted((TOP / "resources/lessons").glob("*.finetti"))


@pytest.fixture
def environment(tmp_path):
    """A new user's, with nothing that points into the checkout or at the offscreen platform."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("QT_", "PYTHON", "XDG_"))}
    return kept | {"HOME": str(tmp_path)}


@pytest.fixture
def finetti(command, environment, tmp_path):
    def run(*arguments):
        no_display = {name: value for name, value in environment.items() if not name.endswith("DISPLAY")}
        return subprocess.run(
            [command, *arguments], cwd=tmp_path, env=no_display, capture_output=True, encoding="utf-8"
        )

    return run


def succeeded(done):
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("view", CATALOGUE)
def test_every_view_draws(finetti, tmp_path, view):
    succeeded(finetti("export", view, "--to", "view.png", "--size", "880x550"))
    with Image.open(tmp_path / "view.png") as image:
        assert len(image.getcolors(880 * 550)) > 50


@pytest.mark.parametrize(
    ("suffix", "start"),
    [
        (".png", b"\x89PNG"),
        (".svg", b"<?xml"),
        (".pdf", b"%PDF"),
        (".gif", b"GIF89a"),
        (".csv", b"t,"),
        (".json", b"{"),
    ],
)
def test_each_format_is_written(finetti, tmp_path, suffix, start):
    succeeded(finetti("export", "paths", "--set", "horizon=3", "--to", f"π{suffix}"))
    assert (tmp_path / f"π{suffix}").read_bytes().startswith(start)


def test_the_process_that_draws_the_windows_exports_answers(command, environment, tmp_path, monkeypatch):
    def start(argument, stdout):
        return subprocess.Popen([command, argument], stdin=subprocess.PIPE, stdout=stdout, env=environment)

    monkeypatch.setattr(drawing_process, "start_finetti", start)
    finish(drawing_process.apart(view_job(tmp_path / "urn.svg", Scene("urn"), Options())))
    assert (tmp_path / "urn.svg").read_bytes().startswith(b"<?xml")


def test_a_workbook_and_a_file_in_an_old_encoding_are_read(finetti, tmp_path):
    book = save(tmp_path, {"Scores": grid([["größe"], [0.25], [0.5], [0.75]])})
    text = tmp_path / "old.csv"
    text.write_text("größe\n0.25\n0.5\n0.75\n", encoding="cp1252")
    for path in (book, text):
        assert json.loads(succeeded(finetti("export", "data", "--set", f"file={path}")))["values"]["n"] == 3


def test_the_lessons_make_handouts(finetti, tmp_path):
    assert LESSONS
    for lesson in LESSONS:
        succeeded(finetti("handout", lesson, "--to", "handout.pdf"))
        scenes = json.loads(lesson.read_text(encoding="utf-8"))["scenes"]
        text = "\n".join(page.extract_text() for page in PdfReader(tmp_path / "handout.pdf").pages)
        assert {str(number + 1) for number in range(len(scenes))} <= set(re.findall(r"^(\d+)\.\s", text, re.MULTILINE))


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_no_display_gets_a_message_and_not_an_abort(finetti):
    done = finetti()
    assert done.returncode == 2
    assert "There is no display" in done.stderr


def test_the_real_window_opens_and_animates(command, environment, tmp_path):
    with started(command, cwd=tmp_path, env=environment, stderr=subprocess.PIPE, text=True) as window:
        frames = (frame for frame, _ in groupby(picture.tobytes() for picture in pictures(window)))
        different = len(list(islice(frames, 5)))
        window.kill()
        complaints = window.stderr.read()
    assert different == 5, complaints
    assert "Traceback" not in complaints
