"""Answers the window's questions, as a user would."""

from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from driver import name_file, wait_until


def dialog(lab, kind):
    wait_until(lambda: isinstance(QApplication.activeModalWidget(), kind))
    return QApplication.activeModalWidget()


def answer(lab, text):
    next(button for button in dialog(lab, QMessageBox).buttons() if button.text().replace("&", "") == text).click()
    lab.settle()


def choose_file(lab, path):
    chooser = dialog(lab, QFileDialog)
    name_file(chooser, path)
    chooser.accept()
    lab.settle()


def question(lab):
    return dialog(lab, QMessageBox).text()
