"""The columns that the import dialog picks before the user has chosen any."""

import pytest

from driver import wait_until
from finetti.gui.data_import.dialog import ImportDialog
from finetti.studies.data.dataset import Origin

TOTALS = "Variant,Unique visitors,Conversions,Revenue\nA,1010,41,512.5\nB,1003,60,498.25\n"


@pytest.fixture(params=["file", "paste"])
def preview(lab, tmp_path, request):
    dialogs = []

    def opened(table):
        (path := tmp_path / "table.csv").write_text(table)
        origin = Origin(path=path, opened_here=True) if request.param == "file" else Origin(text=table)
        dialogs.append(dialog := ImportDialog(lab.window, origin))
        dialog.show()
        wait_until(lambda: not dialog.busy)
        return dialog

    yield opened
    for dialog in dialogs:
        dialog.reject()


def picked(dialog):
    data = dialog.dataset
    return data.column, data.trials and data.trials.column, data.groups and data.groups.column


def pick(dialog, option, value):
    menu = dialog.form.menus[option]
    menu.activated.emit(menu.findData(value))
    wait_until(lambda: not dialog.busy)


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        (TOTALS, ("Conversions", "Unique visitors", "Variant")),
        ("user_id,variant,converted\n83,A,0\n17,B,1\n52,A,1\n", ("converted", None, "variant")),
        ("userID,testGroup,bought\n83,old,yes\n17,new,no\n52,old,no\n", ("bought", None, "testGroup")),
        ("arm,weight\n1,70.5\n0,68.2\n1,81.0\n", ("weight", None, "arm")),
        ("paid,humid\n5,60\n3,70\n4,65\n", ("paid", None, None)),
        ("users,clicks\n10,31\n8,5\n12,9\n", ("users", None, None)),
        ("visits,conversions\n10,0.5\n8,0.25\n12,0.75\n", ("visits", None, None)),
        ("group,score\na,3\n,1\na,2\nb,5\nb,4\n", ("score", None, None)),
        ("id\n5\n3\n4\n", ("id", None, None)),
    ],
)
def test_columns_are_picked_by_their_names_where_their_cells_agree(preview, table, expected):
    assert picked(preview(table)) == expected


def test_a_pick_can_be_taken_back_and_the_others_stay(preview):
    dialog = preview(TOTALS)
    pick(dialog, "group", "")
    assert picked(dialog) == ("Conversions", "Unique visitors", None)
    pick(dialog, "trials", "")
    assert picked(dialog) == ("Conversions", None, None)


@pytest.mark.parametrize("column", ["Revenue", "Unique visitors"])
def test_other_observations_keep_the_groups_but_not_the_trials(preview, column):
    dialog = preview(TOTALS)
    pick(dialog, "column", column)
    assert picked(dialog) == (column, None, "Variant")
