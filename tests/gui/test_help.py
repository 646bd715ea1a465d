import re

from PySide6.QtWidgets import QDialog, QLabel, QListWidget, QPlainTextEdit, QTextBrowser

from finetti import __version__
from finetti.core.resources import resource
from finetti.document.scene import Scene
from finetti.gui.shell.help import show_about, show_keys, show_view_help
from finetti.studies.catalogue import CATALOGUE


def words(dialog):
    return " ".join(dialog.findChild(QTextBrowser).toPlainText().split())


def test_each_view_is_explained_in_one_window_that_frees_itself(lab):
    for name, entry in CATALOGUE.items():
        dialog = show_view_help(lab.window, Scene(name))
        assert " ".join(re.sub(r"\\|\*\*|`", "", entry.help).split()) in words(dialog)
        assert all(each.help in words(dialog) for each in entry.study.parameters if each.place != "figure")
    lab.settle()
    assert lab.window.findChildren(QDialog) == [dialog]
    assert not dialog.isModal()
    dialog.close()
    lab.settle()
    assert lab.window.findChildren(QDialog) == []


def test_keys_are_listed_as_text(lab):
    assert words(show_keys(lab.window, [("<", "Back & <b>forth</b>")])) == "< Back & <b>forth</b>"


def test_about_has_the_credits_and_every_licence(lab):
    dialog = show_about(lab.window)
    assert all(name in words(dialog) for name in ("Sargent", "Stachurski", "Briggs", "Cobb"))
    assert any(__version__ in child.text() for child in dialog.findChildren(QLabel))
    names, text = dialog.findChild(QListWidget), dialog.findChild(QPlainTextEdit)
    shown = set()
    for row in range(names.count()):
        names.setCurrentRow(row)
        shown.add(tuple(text.toPlainText().split()))
    files = [*resource("licences").glob("*.txt"), resource("fonts/OFL.txt")]
    assert shown == {tuple(path.read_text(encoding="utf-8").split()) for path in files}
