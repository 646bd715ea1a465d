import numpy as np
import pytest
from pypdf import PdfReader
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from benchmarks.false_alarms import column
from driver import wait_until
from finetti.document.scene import Scene
from finetti.engine.task import finish
from finetti.gui.data_import.dialog import ImportDialog
from finetti.gui.export.evidence_report import report_job
from finetti.models.families import Beta
from finetti.studies.common import F
from finetti.studies.data.dataset import Dataset, Groups, Order

TABLE = """trial,day,site,score,colour
1,03/02/2024,a,0.7,red
2,02/03/2024,b,NA,black
3,01/04/2024,a,0.2,red
4,04/01/2024,b,0.9,black
"""


@pytest.fixture
def dialog(lab, tmp_path):
    path = tmp_path / "table.csv"
    path.write_text(TABLE)
    lab.open("data", step=0)
    opened = ImportDialog(lab.window, Beta(1, 1), path)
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


def test_the_preview_picks_the_likely_column_and_counts_what_is_left_out(dialog):
    assert dialog.changes()["data"].values.tolist() == [0.7, 0.2, 0.9]
    assert "1 row left out" in dialog.status.text()
    assert dialog.preview.model().index(1, 3).data() == "NA"


def test_ambiguous_dates_are_asked_about(dialog):
    pick(dialog, "order", "day")
    assert "day or the month" in dialog.problem.text()
    assert not dialog.use.isEnabled()
    pick(dialog, "dates", "day-first")
    pick(dialog, "group", "site")
    dataset = dialog.changes()["data"]
    assert (dataset.values.tolist(), dataset.groups.names) == ([0.9, 0.7, 0.2], ("a", "b"))


def test_clicking_a_column_of_labels_asks_for_the_success_and_brings_bernoulli_laws(dialog):
    preview = dialog.preview
    preview.scrollTo(preview.model().index(0, 4))
    place = preview.visualRect(preview.model().index(0, 4)).center()
    QTest.mouseClick(preview.viewport(), Qt.MouseButton.LeftButton, pos=place)
    read(dialog)
    assert "Which label" in dialog.problem.text()
    pick(dialog, "success", "black")
    changes = dialog.changes()
    assert changes["data"].values.tolist() == [0, 1, 0, 1]
    assert changes["f"].startswith("bernoulli")


def test_a_missing_file_is_explained(dialog, tmp_path):
    dialog.load(tmp_path / "gone.csv")
    read(dialog)
    assert "no file “gone.csv”" in dialog.problem.text()
    assert not dialog.use.isEnabled()


def through_the_panel(lab, button, act):
    QTimer.singleShot(0, lambda: act(QApplication.activeModalWidget()))
    lab.panel.controls["data"].buttons[button].click()
    return lab.settle()


def test_typed_values_reach_the_verdict_and_can_be_edited_again(lab):
    def type_in(text, dialog):
        QTest.keyClicks(dialog.editor, text)
        dialog.use.click()

    lab.open("data", step=0)
    result = through_the_panel(lab, "Type…", lambda dialog: type_in("0,2 0,5 0,9", dialog))
    assert result.dataset.values.tolist() == [0.2, 0.5, 0.9]
    assert lab.sentence.startswith("3 observations favour f")
    result = through_the_panel(lab, "Type…", lambda dialog: type_in("0.4", dialog))
    assert result.dataset.values.tolist() == [0.2, 0.5, 0.9, 0.4]


def test_pasted_cells_bring_laws_that_fit_and_cancelling_changes_nothing(lab):
    QGuiApplication.clipboard().setText("year\tflow\r\n1871\t1120\r\n1872\t1160\r\n1873\t456\r\n")
    before = lab.open("data", step=0)
    assert through_the_panel(lab, "Paste", lambda dialog: dialog.reject()).dataset == before.dataset
    result = through_the_panel(lab, "Paste", lambda dialog: dialog.use.click())
    assert (result.dataset.column, result.settings[F].family) == ("flow", "normal")
    QGuiApplication.clipboard().clear()


def test_a_click_goes_to_an_observation_and_hovering_names_its_row(lab):
    lab.open("data", step=0, data="nile", f="normal(1100,130)", g="normal(850,130)")
    lab.click("pushes", 43, 0)
    assert lab.pane.clock.step == 43
    assert lab.plot("pushes").readout(43, 0).startswith("row 44 (1913): 456")


@pytest.mark.parametrize("view", ["data", "data-order"])
@pytest.mark.parametrize(("size", "groups"), [(1, 1), (3, 3), (500, 9), (60_000, 1)])
def test_columns_of_any_shape_are_drawn(lab, view, size, groups):
    result = lab.open(view, step=1, data=column(np.random.default_rng(0).random(size), groups), shuffles=200)
    assert result.progress == 1
    assert max(len(series.x) for plot in lab.figure.plots for series in plot.back.series) < 2500


@pytest.mark.parametrize("name", ["<b>x</b> &amp;", "W" * 200])
def test_the_report_is_one_page_with_the_settings_and_text_stays_text(qapp, tmp_path, name):
    places = np.arange(40)
    dataset = Dataset(
        source=name,
        column=name,
        values=places // 20 * 1.0,
        rows=places + 9_000_000,
        left_out=7,
        labels=(name + "0", name + "1"),
        order=Order(name, places * 3601.5, dates=True),
        groups=Groups(name, places % 2, (name, "b")),
    )
    scene = Scene("data-order", {"data": dataset, "f": "bernoulli(0.1)", "g": "bernoulli(0.8)", "prior": 0.3})
    finish(report_job(tmp_path / "report.pdf", scene))
    (page,) = PdfReader(tmp_path / "report.pdf").pages
    text = " ".join(page.extract_text().split())
    assert all(part in text for part in ("bernoulli(0.1)", "prior belief in f 0.3", "7 rows left out", name[:14]))
