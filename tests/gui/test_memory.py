"""However long the window stays open, it keeps nothing that it has done with. These count objects, not bytes."""

import gc
import platform
import subprocess
import sys
from collections import Counter

import pytest
from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QApplication, QDialog, QMenu
from shiboken6 import isValid

from dialogs import answer, choose_file
from driver import Lab
from finetti.engine.cache import clear_cache
from finetti.gui.data_import.dialog import ImportDialog
from finetti.studies.study import Result

THREADS_AT_ONCE = """
import ctypes, threading
from finetti.gui.platform.application import application

application(offscreen=True)
all_started = threading.Barrier(4)
for _ in range(3):
    threading.Thread(target=all_started.wait).start()
all_started.wait()
ctypes.CDLL(None).malloc_stats()
"""


def is_a_single_shot(made):
    """`QTimer.singleShot` makes a timer that frees itself when it fires."""
    return isinstance(made, QTimer) and isValid(made) and made.parent() is None and made.isActive()


@pytest.fixture
def alive():
    """Counts by type the objects of a kind that were made during the test."""
    gc.freeze()
    yield lambda kind: Counter(
        type(each).__name__ for each in gc.get_objects() if issubclass(type(each), kind) and not is_a_single_shot(each)
    )
    gc.unfreeze()


def read_the_help(lab, _):
    for show in (lab.window.explain_view, lab.window.list_keys, lab.window.tell_about):
        show()
    for page in lab.window.findChildren(QDialog):
        page.close()


def open_the_menus(lab, _):
    for menu in lab.window.menuBar().findChildren(QMenu):
        menu.aboutToShow.emit()


def open_the_insert_menu(lab, _):
    lab.window.scenes.question_tools.menu.aboutToShow.emit()


def write_a_question(lab, _):
    lab.window.rename_scene()
    for notes in ("Hint: Think.\n\nQuestion: How likely?\nAnswer: prior", ""):
        lab.document.set_notes(notes)
        lab.settle()


def save_and_open(lab, folder):
    path = folder / "talk.finetti"
    path.unlink(missing_ok=True)
    lab.window.file_commands.save_as()
    choose_file(lab, path)
    lab.document.set_title("Unsaved")
    lab.window.file_commands.open(path)
    answer(lab, "Don’t save")
    lab.open("ratio", 0)


def give_up_an_import(lab, _):
    QTimer.singleShot(0, lambda: lab.window.findChild(ImportDialog).reject())
    lab.window.data_commands.type_values()


def give_up_exports(lab, _):
    exports = lab.window.export_commands
    for begin in (exports.export_view, exports.export_slides, exports.export_handout):
        begin()
        QApplication.activeModalWidget().reject()


def give_a_talk(lab, _):
    lab.window.toggle_projector()
    lab.window.projector.toggle_presenter()
    lab.settle()
    lab.window.toggle_projector()


def visit_another_view(lab, _):
    for view in ("urn-tree", "ratio"):
        lab.open(view, 0)
        lab.window.laid_out.timeout.emit()


def open_a_second_window(_, __):
    Lab().close()


@pytest.mark.parametrize(
    "errand",
    [
        read_the_help, open_the_menus, open_the_insert_menu, write_a_question, save_and_open, give_up_an_import,
        give_up_exports, give_a_talk, visit_another_view, open_a_second_window,
    ],
)  # fmt: skip
def test_doing_it_again_leaves_no_more_qt_objects(alive, lab, tmp_path, errand):
    def left_after(times):
        for _ in range(times):
            errand(lab, tmp_path)
            lab.settle()
        lab.window.laid_out.timeout.emit()
        gc.collect()
        widgets = len(QApplication.allWidgets())
        return alive(QObject) + Counter(widgets=widgets)

    lab.open("ratio", 0)
    before = left_after(2)
    added = left_after(2) - before
    assert not added


@pytest.mark.parametrize("view", ["overview", "urn", "compare", "change", "data-order"])
def test_a_view_that_is_left_lets_go_of_its_results_without_the_collector(alive, lab, view):
    """Results can be large, and minutes pass before the collector looks at what has lived for a second."""
    lab.open(view, 0)
    lab.open("ratio", 0)
    clear_cache()
    assert alive(Result) == {type(lab.result).__name__: 1}


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc keeps a heap for each thread")
def test_threads_share_one_heap():
    ended = subprocess.run([sys.executable, "-c", THREADS_AT_ONCE], capture_output=True, text=True, check=True)
    assert ended.stderr.count("Arena ") == 1
