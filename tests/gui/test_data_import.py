from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox

from driver import wait_until
from finetti.files.data import attach, pack, unpack
from finetti.gui.data_import.dialog import ImportDialog
from finetti.gui.pane.pane import Pane
from finetti.studies.data.dataset import Origin

TABLE = """Pilot run
trial,day,site,score,colour,tries
1,03/02/2024,a,7,red,10
2,02/03/2024,b,NA,black,12
3,01/04/2024,a,2,red,9
4,04/01/2024,b,9,black,11
Total,,,18,,42
"""


@pytest.fixture
def path(tmp_path):
    (tmp_path / "table.csv").write_text(TABLE)
    return tmp_path / "table.csv"


@pytest.fixture
def dialog(lab, path):
    lab.open("data", step=0)
    opened = ImportDialog(lab.window, Origin(path=path, opened_here=True))
    opened.show()
    read(opened)
    yield opened
    opened.reject()


def read(dialog):
    wait_until(lambda: not dialog.busy)


def pick(dialog, option, value):
    menu = dialog.form.menus[option]
    assert menu.isVisible()
    menu.activated.emit(menu.findData(value))
    read(dialog)


def fates(dialog):
    model = dialog.preview.model()
    return [model.index(row, 0).data() for row in range(model.rowCount())]


def click(dialog, row, column, box=False):
    preview = dialog.preview
    cell = preview.visualRect(preview.model().index(row - 1, column))
    place = QPoint(cell.left() + 10, cell.center().y()) if box else cell.center()
    QTest.mouseClick(preview.viewport(), Qt.MouseButton.LeftButton, pos=place)
    read(dialog)


def values(dialog):
    return dialog.dataset.values.tolist()


def test_every_row_is_accounted_for_and_a_click_or_a_key_overrules_it(dialog):
    assert fates(dialog) == ["above the table", "column names", "used", "no value", "used", "used", "summary"]
    assert values(dialog) == [7, 2, 9]
    click(dialog, 3, 0)
    assert (values(dialog), dialog.preview.row) == ([7, 2, 9], 3)
    click(dialog, 7, 0, box=True)
    assert values(dialog) == [7, 2, 9, 18]
    for key in (Qt.Key.Key_Up, Qt.Key.Key_Space):
        QTest.keyClick(dialog.preview, key)
    read(dialog)
    assert (values(dialog), fates(dialog)[5]) == ([7, 2, 18], "skipped")


def test_the_first_and_last_row_are_picked_and_the_command_reads_the_same(dialog, path):
    for row, button in ((6, "last"), (5, "first")):
        click(dialog, row, 2)
        dialog.row_buttons[button].click()
        read(dialog)
    assert values(dialog) == [2, 9]
    assert attach({"file": path, **dialog.dataset.origin.options})["data"] == dialog.dataset


def test_a_question_is_answered_with_a_button(dialog):
    pick(dialog, "order", "day")
    assert "day or the month" in dialog.problem.text()
    assert (fates(dialog)[2], dialog.use.isEnabled()) == ("in doubt", False)
    dialog.answers[0].click()
    read(dialog)
    pick(dialog, "group", "site")
    assert (values(dialog), dialog.dataset.groups.names) == ([9, 7, 2], ("a", "b"))


def test_trials_labels_and_events(dialog):
    pick(dialog, "trials", "tries")
    assert dialog.status.text().startswith("18 successes in 30 trials")
    pick(dialog, "trials", "")
    dialog.preview.horizontalHeader().sectionClicked.emit(5)
    read(dialog)
    pick(dialog, "success", "black")
    assert values(dialog) == [0, 1, 0, 1]
    pick(dialog, "column", "day")
    pick(dialog, "per", "month")
    pick(dialog, "dates", "month-first")
    assert values(dialog) == [1, 1, 1, 1]


def test_a_long_table_shows_its_ends_and_the_row_in_doubt(dialog):
    dialog.load(Origin(text="x\n" + "0.125\n0.75\n" * 5000 + "oops\n" + "0.125\n0.75\n" * 5000))
    read(dialog)
    assert (dialog.preview.row, fates(dialog).count("in doubt")) == (10_002, 1)
    dialog.answers[0].click()
    read(dialog)
    assert (dialog.dataset.size, fates(dialog).count("skipped")) == (20_000, 1)


def test_an_overrule_follows_its_row_as_text_is_typed(dialog):
    dialog.load(Origin(text="0.25\n0.9\n0.5\n0.375"))
    read(dialog)
    click(dialog, 2, 0, box=True)
    for text in ("0.125\n0.25\n0.9\n0.5\n0.375", "0.125\n0.25\n0.8\n0.5\n0.375") * 2:
        dialog.editor.setPlainText(text)
        read(dialog)
        if "0.9" in text:
            assert values(dialog) == [0.125, 0.25, 0.5, 0.375]
        else:
            assert "row 3, which was left out" in dialog.problem.text()
    dialog.answers[0].click()
    read(dialog)
    assert values(dialog) == [0.125, 0.25, 0.8, 0.5, 0.375]


def test_a_missing_file_is_explained(dialog, tmp_path):
    dialog.load(Origin(path=tmp_path / "gone.csv"))
    read(dialog)
    assert "no file “gone.csv”" in dialog.problem.text()
    assert not dialog.use.isEnabled()


def through_the_dialog(lab, command, keys=""):
    def act():
        dialog = QApplication.activeModalWidget()
        QTest.keyClicks(dialog.editor, keys)
        dialog.use.click()

    QTimer.singleShot(0, act)
    command()
    lab.settle()
    return data(lab)


def data(lab):
    return lab.document.scene.chosen["data"]


def test_typed_and_pasted_data_can_be_added_to_and_keep_their_laws(lab):
    commands = lab.window.data_commands
    assert through_the_dialog(lab, commands.type_values, "0,2 0,5 0,9").values.tolist() == [0.2, 0.5, 0.9]
    assert lab.document.scene.chosen["laws"] == "unconfirmed"
    lab.document.choose({"laws": "confirmed"})
    lab.settle()
    assert lab.window.findChild(Pane).clock.step == 3
    assert through_the_dialog(lab, commands.type_values, "0,4").values.tolist() == [0.2, 0.5, 0.9, 0.4]
    assert lab.document.scene.chosen["laws"] == "confirmed"
    QGuiApplication.clipboard().setText("year,flow\r\n1871,1120\r\n1872,456\r\n")
    through_the_dialog(lab, commands.paste)
    QGuiApplication.clipboard().clear()
    assert through_the_dialog(lab, commands.type_values, "1873,800").values.tolist() == [1120, 456, 800]


def test_a_file_that_grows_or_is_replaced_is_followed_in_one_step_of_undo(lab, path, tmp_path):
    commands = lab.window.data_commands
    path.write_text("x\n0.25\n0.5\n")
    through_the_dialog(lab, lambda: commands.open(path))
    commands.toggle_following()
    with path.open("a") as file:
        file.write("0.125\n0.6")
    wait_until(lambda: data(lab).size > 2)
    assert (data(lab).size, data(lab).note) == (3, "The last line is left out until it ends.")
    (tmp_path / "new").write_text("x\n0.25\n0.5\n0.125\n0.625\n")
    (tmp_path / "new").replace(path)
    wait_until(lambda: data(lab).size == 4)
    lab.document.undo()
    assert data(lab).size == 2
    lab.open("data", step=0)
    assert not commands.is_following()
    commands.close()


def test_a_path_from_a_scene_file_is_read_only_once_the_user_has_seen_it(lab, path):
    commands = lab.window.data_commands
    path.write_text("x\n0.25\n0.5\n")
    saved = unpack(pack(attach({"file": path})["data"]))
    path.write_text("x\n0.25\n0.5\n0.125\n")
    lab.open("data", step=0, data=saved)
    commands.reload()
    box = lab.window.findChild(QMessageBox)
    assert (str(path) in box.text(), commands.tasks.busy) == (True, False)
    box.defaultButton().click()
    wait_until(lambda: data(lab).size == 3)
    assert data(lab).origin == replace(saved.origin, opened_here=True)
    commands.close()
