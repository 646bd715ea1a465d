"""Export as the window's actions run it."""

import json
import re
import threading

import pytest
from PIL import Image
from pypdf import PdfReader
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QProgressBar, QWidget

from finetti.core.errors import BadInput
from finetti.document.scene import Lecture, Scene
from finetti.engine.task import finish
from finetti.files.atomic import replacing
from finetti.files.data import attach
from finetti.gui.export.background import BackgroundExport
from finetti.gui.export.dialog import ExportDialog
from finetti.gui.export.drawing_process import apart
from finetti.gui.export.exporter import Exporter
from finetti.gui.export.formats import CSV, GIF, PNG, Options
from finetti.gui.export.handout import handout_job
from finetti.gui.export.jobs import view_job
from finetti.gui.pane.live_study import RunState
from helpers import compute

CHOSEN = {"paths": 30, "horizon": 6}
PATHS = Scene("paths", CHOSEN, title="Rates: how fast?")
PATIENCE = 20_000


@pytest.fixture
def window(qtbot):
    widget = QWidget()
    qtbot.addWidget(widget)
    widget.show()
    return widget


def gone(qtbot, window):
    qtbot.waitUntil(lambda: window.findChild(BackgroundExport) is None, timeout=PATIENCE)


def save_in(window, folder):
    dialog = window.findChild(QFileDialog)
    dialog.setDirectory(str(folder))
    dialog.accept()


def endless_job(path):
    def job(_):
        with replacing(path):
            while True:
                yield 0.25

    return job


def test_a_view_goes_from_the_dialog_to_a_file(qtbot, window, tmp_path):
    exporter = Exporter(window)
    exporter.export_view(PATHS, compute("paths", **CHOSEN))
    dialog = window.findChild(ExportDialog)
    dialog.size_box.setCurrentText("")
    qtbot.keyClicks(dialog.size_box, "640x480")
    assert dialog.preview.pixmap().width() / dialog.preview.pixmap().height() == pytest.approx(4 / 3, abs=0.01)
    qtbot.mouseClick(dialog.export_button, Qt.MouseButton.LeftButton)
    with qtbot.waitSignal(exporter.done, timeout=PATIENCE):
        save_in(window, tmp_path)
    with Image.open(tmp_path / "Rates how fast.png") as image:
        assert image.size == (640, 480)


def test_a_bad_size_says_what_is_allowed_and_each_format_has_its_own(window):
    dialog = ExportDialog(window, PATHS, compute("paths", **CHOSEN), PNG, Options())
    dialog.size_box.setCurrentText("90000 x 10")
    assert not dialog.export_button.isEnabled()
    assert "from 200 to 8,000" in dialog.note.text()
    dialog.format_box.setCurrentText(GIF.title)
    assert dialog.export_button.isEnabled()
    assert dialog.options.size == GIF.size
    dialog.format_box.setCurrentText(CSV.title)
    assert not dialog.size_box.isEnabled()
    assert "mean_belief" in dialog.preview.text()


def test_the_figure_reaches_the_clipboard_with_no_result_at_hand(qtbot, window):
    exporter = Exporter(window)
    with qtbot.waitSignal(exporter.done, timeout=PATIENCE):
        exporter.copy_figure(PATHS, None)
    assert QApplication.clipboard().image().width() == 1920
    QApplication.clipboard().clear()


def test_a_long_export_shows_progress_and_cancel_leaves_nothing(qtbot, window, tmp_path):
    finished = []
    export = BackgroundExport(window, "Writing", endless_job(tmp_path / "long.gif"), lambda: finished.append(True))
    qtbot.waitUntil(lambda: export.isVisible() and export.findChild(QProgressBar).value() == 25, timeout=PATIENCE)
    qtbot.keyClick(export, Qt.Key.Key_Escape)
    gone(qtbot, window)
    assert not finished
    assert not list(tmp_path.iterdir())


def test_losing_the_window_stops_the_export(qtbot, tmp_path):
    threads = threading.active_count()
    window = QWidget()
    BackgroundExport(window, "Writing", endless_job(tmp_path / "long.gif"), print)
    qtbot.waitUntil(lambda: window.findChild(QProgressBar).value() == 25)
    window.deleteLater()
    qtbot.waitUntil(lambda: threading.active_count() <= threads)
    assert not list(tmp_path.iterdir())


def test_a_file_that_cannot_be_written_is_reported_on_the_windows_thread(qtbot, window, tmp_path):
    with qtbot.captureExceptions() as caught:
        BackgroundExport(window, "Writing", endless_job(tmp_path / "absent" / "long.gif"), print)
        gone(qtbot, window)
    ((kind, error, _),) = caught
    assert kind is BadInput
    assert "long.gif: its folder does not exist" in str(error)


LONG_RUN = {"paths": 100_000_000, "horizon": 200}


def export_from(lab, qtbot, path):
    """As the file dialog would, once the user has agreed to replace the file."""
    lab.window.export_commands.export_view()
    lab.window.findChild(ExportDialog).accept()
    dialog = lab.window.findChild(QFileDialog)
    dialog.fileSelected.emit(str(path))
    dialog.reject()
    qtbot.waitUntil(lambda: not lab.window.export_commands.busy, timeout=PATIENCE)
    lab.settle()


def test_the_window_never_exports_over_its_data_file(lab, qtbot, tmp_path):
    source = tmp_path / "trial.csv"
    source.write_text("score\n0.2\n0.7\n")
    lab.open("data", **attach({"file": source}))
    with qtbot.captureExceptions() as caught:
        export_from(lab, qtbot, tmp_path / "." / "trial.csv")
    assert "read from" in str(caught[0][1])
    assert source.read_text() == "score\n0.2\n0.7\n"


def test_a_long_run_says_how_long_and_once_stopped_exports_as_partial(lab, qtbot, tmp_path):
    lab.document.load(Lecture((Scene("paths", LONG_RUN | {"horizon": 2000}),)))
    qtbot.waitUntil(lambda: "left" in lab.pane.toolbar.remark.text(), timeout=60_000)
    assert re.fullmatch(r"Working: [\d.]+% done, about \d+ (minutes|hours) left", lab.pane.toolbar.remark.text())
    lab.pane.toolbar.stop.click()
    assert lab.pane.live.state is RunState.STOPPED
    export_from(lab, qtbot, tmp_path / "stopped.json")
    assert json.loads((tmp_path / "stopped.json").read_text())["partial"] == lab.result.progress < 1
    export_from(lab, qtbot, tmp_path / "stopped.csv")
    assert (tmp_path / "stopped.csv").read_text(encoding="utf-8").splitlines()[0].endswith(",partial")
    export_from(lab, qtbot, tmp_path / "stopped.pdf")
    assert "Partial" in PdfReader(tmp_path / "stopped.pdf").pages[0].extract_text()
    with qtbot.waitSignal(lab.window.export_commands.done, timeout=PATIENCE):
        lab.window.export_commands.copy_figure()
    assert QApplication.clipboard().image().width() == 1920
    QApplication.clipboard().clear()


def test_cancelling_ends_the_process_that_exports(qtbot, window, tmp_path):
    job = view_job(tmp_path / "long.png", Scene("paths", LONG_RUN), Options())
    threads = threading.active_count()
    export = BackgroundExport(window, "Writing", apart(job), print)
    qtbot.waitUntil(lambda: "done" in export.remark.text(), timeout=PATIENCE)
    export.reject()
    gone(qtbot, window)
    assert threading.active_count() <= threads
    assert not list(tmp_path.iterdir())


def test_a_handout_shows_a_view_that_waits_for_the_user_as_the_window_does(qapp, tmp_path):
    finish(handout_job(tmp_path / "handout.pdf", [Scene("shuffle")], "Talk"))
    words = " ".join(PdfReader(tmp_path / "handout.pdf").pages[0].extract_text().split())
    assert f"Shuffle · {compute('shuffle').step_label(0)}" in words
