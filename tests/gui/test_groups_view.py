import numpy as np
import pytest

from driver import words_on_screen
from finetti.studies.data.dataset import Companion, Dataset, Groups
from inference_cases import hospitals

END = 10**6


def test_dragging_along_the_spread_fans_the_estimates_out(lab):
    full = lab.open("groups", 0).estimates.mean
    assert np.ptp(lab.drag("spread", (0.5, 0.5), (0.005, 0.5)).estimates.mean) == 0
    assert lab.sentence.startswith("If the groups were all the same")
    result = lab.drag("fan", (0.5, 10), (0.995, 10))
    assert result.estimates.mean == pytest.approx(result.final.raw.estimates, abs=1e-3)
    assert lab.press("Shift+Left").separation == 0.95
    assert lab.press("A").estimates.mean == pytest.approx(full)


def test_a_group_is_picked_by_a_click_or_by_keys(lab):
    lab.open("groups", END, sort="name")
    lab.click("rows", 0, -2)
    assert "group “C” from −3 to 6" in lab.sentence
    lab.press("Down")
    assert "group “D”" in lab.sentence
    lab.click("rows", 0, -3)
    assert "group “A” most" in lab.sentence


def test_the_value_to_be_above_is_switched_on_and_dragged(lab):
    lab.open("groups", END)
    lab.panel.controls["above"].switch.click()
    before = lab.settle()
    after = lab.drag("rows", (before.question.above, -3), (-5, -3))
    assert after.question.above == pytest.approx(-5, abs=0.3)
    assert (after.estimates.p_above > before.estimates.p_above).all()


def test_long_names_leave_room_for_the_picture(lab):
    names = tuple(f"<b>{'Teaching Hospital ' * 20}{index}" for index in range(3))
    groups, trials = Groups("g", np.arange(3), names), Companion("n", np.full(3, 20.0))
    data = Dataset(
        source="s", column="k", values=np.array([3.0, 5, 9]), rows=np.arange(3), groups=groups, trials=trials
    )
    lab.open("groups", END, data=data)
    assert lab.plot("rows").rect.width() > 400
    assert words_on_screen(lab).count("<b>Teach") >= 3


def test_a_close_up_names_every_row_near_the_picked_one(lab):
    result = lab.open("groups", END, source="nature", groups=2000, focus=77, sort="name")
    lab.press("C")
    words = words_on_screen(lab)
    assert all(f"{name} " in words for name in result.groups.names[70:84])
    assert lab.plot("rows").rect.height() / np.ptp(lab.plot("rows").frame.y_range) > 13


def test_among_many_the_picture_names_those_that_stand_out_on_their_own_rows(lab):
    result = lab.open("groups", END, data=hospitals())
    plot = lab.plot("rows")
    named = {result.order[-int(y)]: text for y, text in plot.y.ticks(plot.y.low, plot.y.high, 10)}
    assert set(named) == {3, 20, result.order[0], result.order[-1]}
    assert named[20].startswith("H20 ")
    assert plot.x.high < 0.5
    assert "raw 1 →" in words_on_screen(lab)


def test_the_panel_and_the_sentence_give_the_same_spread(lab):
    lab.open("groups", END, data="rat-tumours", separation=0.847)
    field = lab.panel.controls["separation"].row.field
    assert f"spread between groups were {field.text()}," in lab.sentence
    assert lab.enter(field, "0.27").values()["fixed_spread"] == pytest.approx(0.27)
    assert lab.enter(field, "wide").values()["fixed_spread"] == pytest.approx(0.27)
    assert "from 0" in lab.panel.message.text()
    assert lab.enter(field, "inf").separation == 1


def test_data_with_no_groups_get_a_button_to_choose_them(lab, monkeypatch):
    lab.open("groups", END, data=Dataset(source="s", column="y", values=np.array([1.5, 2, 4]), rows=np.arange(3)))
    monkeypatch.setattr("finetti.gui.data_import.import_file", lambda *_: {"data": hospitals()})
    button = lab.panel.controls["data"].no_groups.choose_column
    assert button.isVisible()
    button.click()
    assert lab.settle().groups.size == 40
    assert not button.isVisible()
