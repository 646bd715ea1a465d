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
        ("variant,is_returning,converted\nA,1,0\nB,0,1\nA,0,1\n", ("converted", None, "variant")),
        ("Variant,Visitors,Bounces,Orders\nNew,1000,400,130\nOld,1000,450,100\n", ("Orders", "Visitors", "Variant")),
        ("arm,weight\n1,70.5\n0,68.2\n1,81.0\n", ("weight", None, "arm")),
        ("score,passed\n0.7,yes\n0.2,no\n0.9,yes\n", ("score", None, None)),
        ("paid,humid\n5,60\n3,70\n4,65\n", ("paid", None, None)),
        ("users,clicks\n10,31\n8,25\n12,9\n", ("clicks", None, None)),
        ("visits,conversions\n10,0.5\n8,0.250\n12,0.750\n", ("conversions", None, None)),
        ("variant,sessions,visitors,orders\nA,150,100,4\nB,160,110,7\n", ("orders", "visitors", "variant")),
        ("variant,users,sessions,clicks\nA,100,150,120\nB,110,160,90\n", ("clicks", "sessions", "variant")),
        ("Campaign,Impressions,Clicks\nBrand,4821,284\nGeneric,15230,322\n", ("Clicks", "Impressions", "Campaign")),
        ("shop,variant,users,orders\nx,A,100,4\nx,B,110,7\ny,A,90,2\nTotal,,300,13\n", ("orders", "users", "variant")),
        ("Day,variant,spend\n20240302,A,5\n20240301,B,8\n20240302,B,6\n20240301,A,7\n", ("spend", None, "variant")),
        ("Arm,Patients,Non-responders,Responders\nP,150,105,45\nD,298,167,131\n", ("Responders", "Patients", "Arm")),
        ("Campaign Name,Recipients,Opens\nA,125,28\nB,62,15\n", ("Opens", "Recipients", "Campaign Name")),
        ("Row Labels,Sum of Users,Sum of Orders\nA,182,5\nB,91,7\n", ("Sum of Orders", "Sum of Users", "Row Labels")),
        ("Treatment,Replicate,Glucose\nV,1,112.1\nV,2,114.9\nD,1,103.0\n", ("Glucose", None, "Treatment")),
        ("Week,Samples,Mean pH\n1,29,7.16\n2,32,7.00\n3,30,7.23\n", ("Mean pH", None, None)),
        ("group,score\na,3\n,1\na,2\nb,5\nb,4\n", ("score", None, None)),
        ("id\n5\n3\n4\n", ("id", None, None)),
    ],
)
def test_columns_are_picked_by_their_names_where_their_cells_agree(preview, table, expected):
    assert picked(preview(table)) == expected


def answer(dialog, words):
    next(button for button in dialog.answers if button.text() == words).click()
    wait_until(lambda: not dialog.busy)


@pytest.mark.parametrize(("separator", "mark"), [(",", ","), ("\t", ","), (";", ".")])
def test_grouped_thousands_do_not_change_the_picks(preview, separator, mark):
    rows = ["Day|Variant|Total users|Purchases", '20240301|A|"1_770"|62', "20240301|B|375|22"]
    rows += ['20240302|A|"21_797"|83', '20240302|B|"2_400"|91']
    dialog = preview("\n".join(rows).replace("|", separator).replace("_", mark))
    assert {button.text() for button in dialog.answers if button.isVisible()} == {"It means 1770", "It means 1.770"}
    answer(dialog, "It means 1770")
    assert picked(dialog) == ("Purchases", "Total users", "Variant")
    assert dialog.dataset.trials.values.tolist() == [1770, 375, 21797, 2400]
    assert dialog.dataset.order.column == "Day"


def test_a_row_with_more_successes_than_trials_is_asked_about_and_the_picks_stay(preview):
    dialog = preview("variant,visitors,conversions\nA,1004,56\nB,481,48\nA,9,46\nB,502,37\n")
    assert "more than the row’s trials" in dialog.problem.text()
    answer(dialog, "Leave out row 4")
    assert picked(dialog) == ("conversions", "visitors", "variant")
    assert dialog.dataset.values.tolist() == [56, 48, 37]


def test_the_groups_are_named_so_that_a_misspelt_one_shows(preview):
    dialog = preview("arm,weight\nold,70.5\nnwe,68.2\nold,81.0\nnew,77.4\n")
    assert "3 groups: “old”, “nwe” and “new”." in dialog.status.text()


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
    pick(dialog, "column", "Conversions")
    assert picked(dialog) == ("Conversions", "Unique visitors", "Variant")


@pytest.mark.parametrize(
    ("table", "order", "values"),
    [
        ("date,tickets\n2024-03-03,18\n2024-03-02,11\n2024-03-01,12\n", "date", [12, 11, 18]),
        ("Closed on,tickets\n15/03/2024,18\n14/03/2024,11\n13/03/2024,12\nTotal,41\n", "Closed on", [12, 11, 18]),
        ("Date,Tickets\n2024-03-01,12\n2024-03-02,11\n2024-03-03,18\nTotal,41\n", "Date", [12, 11, 18]),
        ("Year,deaths\n2024,18\n2023,11\n2022,12\n", "Year", [12, 11, 18]),
        ("date,tickets\n45354,18\n45353,11\n45352,12\n", "date", [12, 11, 18]),
        ("date,tickets\n2024-03-02,11\n2024-03-03,18\n2024-03-01,12\n", "date", [12, 11, 18]),
        ("date,tickets\n2024-03-01,12\n,11\n2024-03-03,18\n2024-03-04,9\n2024-03-05,9\n", None, [12, 11, 18, 9, 9]),
        ("date,tickets\n01/03/2024,12\n02/03/2024,11\n03/03/2024,18\n", None, [12, 11, 18]),
        ("born,height\n1990-03-02,171\n1995-03-03,158\n1980-03-01,162\n", None, [171, 158, 162]),
        ("time\n9\n7\n4\n", None, [9, 7, 4]),
        ("year\n1990\n1984\n1971\n", None, [1990, 1984, 1971]),
    ],
)
def test_rows_are_put_in_the_order_of_time_unless_that_would_cost_a_row_or_a_question(preview, table, order, values):
    data = preview(table).dataset
    assert (data.order and data.order.column, data.values.tolist()) == (order, values)
    assert "newest" not in data.note


def test_dates_that_run_backwards_are_worth_a_question(preview):
    dialog = preview("date,tickets\n03/03/2024,18\n02/03/2024,11\n01/03/2024,12\n")
    assert "whether the day or the month is first" in dialog.problem.text()


def test_rows_that_are_left_running_backwards_say_so(preview):
    dialog = preview("date,tickets\n2024-03-03,18\n2024-03-02,11\n2024-03-01,12\n")
    pick(dialog, "order", "")
    assert dialog.dataset.values.tolist() == [18, 11, 12]
    assert "newest to oldest" in dialog.status.text()
