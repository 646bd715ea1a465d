"""Answers the window's questions, as a user would."""

from PySide6.QtWidgets import QApplication, QFileDialog, QListView, QMessageBox

from driver import name_file, wait_until


def dialog(lab, kind):
    wait_until(lambda: isinstance(QApplication.activeModalWidget(), kind), seconds=10)
    return QApplication.activeModalWidget()


def answer(lab, text):
    next(button for button in dialog(lab, QMessageBox).buttons() if button.text().replace("&", "") == text).click()
    lab.settle()


def accept_file(chooser, path):
    # A file selected in the list would win over the name.
    chooser.findChild(QListView, "listView").clearSelection()
    name_file(chooser, path)
    chooser.accept()


def choose_file(lab, path):
    accept_file(dialog(lab, QFileDialog), path)
    lab.settle()


def question(lab):
    return dialog(lab, QMessageBox).text()
