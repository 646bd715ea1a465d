import numpy as np
import pytest

import finetti
from driver import words_on_screen
from finetti.gui.views.data.series import place_axis
from finetti.studies.common import DETAILS
from finetti.studies.data.dataset import DATA, Dataset, Groups
from finetti.studies.inference.change.settings import CHANGE_AT

END = 10**6


def buttons(lab):
    return {button.text(): button for button in lab.pane.toolbar.buttons if button.isVisible()}


def test_a_click_on_a_date_shows_what_was_known_then(lab):
    lab.open("change", step=END)
    lab.click("series", 30, 900)
    assert lab.sentence.startswith("Knowing only the data up to 1900")
    assert "after 1898" not in words_on_screen(lab)


def test_hovering_reads_a_gap_in_the_users_dates(lab):
    lab.open("change", step=END)
    assert lab.plot("gaps").readout(28.5, 0.3) == "a change between 1898 and 1899: 0.75"


def test_natures_change_can_be_dragged_unless_it_is_hidden(lab):
    lab.open("change", step=END, source="nature", model="normal", truth_after=5)
    lab.drag("series", (40.5, 3), (70.5, 3))
    assert lab.result.settings[CHANGE_AT] == pytest.approx(0.7, abs=0.005)
    assert lab.result.values()["change_after"] == [70]
    assert "truth" in words_on_screen(lab)
    lab.document.choose({"truth_shown": "no"})
    lab.settle()
    assert "truth" not in words_on_screen(lab)
    assert not lab.plot("series").handles


@pytest.mark.parametrize("view", ["estimate", "predict"])
def test_one_click_carries_the_latest_stretch_and_keeps_the_series(lab, view):
    lab.open("change", step=END)
    buttons(lab)[f"{view.title()} from 1899 on"].click()
    dataset = lab.settle().dataset
    assert (lab.document.scene.view, dataset.size, dataset.order.text(0)) == (view, 72, "1899")
    lab.document.open_view("change")
    assert lab.settle().dataset.size == 100


def test_a_key_carries_natures_own_draws(lab):
    drawn = lab.open("change", step=END, source="nature", model="poisson", truth_after=30).dataset.values
    carried = lab.press("E").sample
    assert (carried.model, carried.dataset.values.tolist()) == ("poisson", drawn[40:].tolist())


@pytest.mark.parametrize("details", [False, True])
def test_details_add_the_chances_at_face_value(lab, details):
    chosen = {DETAILS.name: next(each for each in DETAILS.options if (each != DETAILS.default) == details)}
    lab.open("change", step=END, source="nature", model="poisson", pattern="wild", **chosen)
    assert ("at face value" in words_on_screen(lab)) == details


def test_a_trend_has_no_latest_stretch(lab):
    lab.open("change", step=END, source="nature", model="normal", pattern="trend", truth_after=5)
    assert [button.isEnabled() for button in buttons(lab).values()][:2] == [False, False]


def test_orders_alarm_leads_to_change(lab):
    lab.open("data-order", data="nile", source="nature")
    assert "Change" in lab.sentence
    buttons(lab)["Open in Change"].click()
    assert lab.settle().values()["change_after"] == [28]


def test_orders_alarm_about_groups_leads_to_groups(lab):
    codes = np.arange(40) % 4
    values, groups = np.random.default_rng(0).normal(3.0 * codes), Groups("batch", codes, tuple("abcd"))
    data = Dataset(source="plant.csv", column="x", values=values, rows=np.arange(40) + 2, groups=groups)
    lab.open("data-order", data=data)
    assert list(buttons(lab)) == ["Open in Groups"]
    assert "Groups" in lab.sentence
    assert lab.press("G").settings[DATA] == data
    assert lab.document.scene.view == "groups"


def test_the_report_is_one_page(qapp, tmp_path):
    finetti.run("change", data="coal").save(tmp_path / "coal.pdf", report=True)
    written = (tmp_path / "coal.pdf").read_bytes()
    assert written.count(b"/Type /Page") - written.count(b"/Type /Pages") == 1


@pytest.mark.parametrize("key", ["E", "P"])
def test_carrying_natures_stretch_keeps_the_users_data(lab, key):
    own = Dataset(source="plant.csv", column="x", values=np.arange(9.0), rows=np.arange(9) + 2)
    lab.open("change", step=END, data=own, source="nature", model="normal", truth_after=9)
    assert lab.press(key).sample.size == 60
    first, carried = lab.document.lecture.scenes
    assert (first.view, first.chosen["data"]) == ("change", own)
    assert carried is lab.document.scene
    assert carried.title == "Your own data are in scene 1"
    assert lab.window.scenes.isVisible()


def test_carrying_a_stretch_of_the_users_data_keeps_every_row(lab):
    values = np.random.default_rng(0).normal(9.0 * (np.arange(50) >= 30))
    own = Dataset(source="plant.csv", column="x", values=values, rows=np.arange(50) + 2)
    lab.open("change", step=END, data=own)
    assert lab.press("E").sample.size == 20
    assert lab.document.scene.chosen["data"] == own
    assert lab.enter(lab.panel.controls["first_observation"].row.field, "1").sample.size == 50


@pytest.mark.parametrize("rows", [np.arange(2, 47), np.arange(45) * 7 + 3])
def test_the_axis_numbers_rows_as_the_sentence_does(qapp, rows):
    axis = place_axis(Dataset(source="faults.csv", column="faults", values=np.ones(45), rows=rows))
    ticks = axis.ticks(axis.low, axis.high, 10)
    assert len(ticks) > 3
    assert all(text == str(rows[place - 1]) for place, text in ticks)
    assert axis.read(25.2) == str(rows[24])
