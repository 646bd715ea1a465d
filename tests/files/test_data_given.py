"""Data as the command and Python programs give them, and rows that hold more than one number."""

import io
import json
import sys
from datetime import date, timedelta
from decimal import Decimal
from types import SimpleNamespace

import numpy as np
import pandas as pd
import polars as pl
import pytest

from finetti.core.errors import BadInput
from finetti.files.data import attach, pack, unpack


def read(data, **options):
    return attach({"data": data, **options})["data"]


@pytest.mark.parametrize(
    ("data", "options", "values"),
    [
        ([1.234, None, float("nan"), 987], {}, [1.234, 987]),
        ((0.1 + 0.2, 1e-300), {}, [0.1 + 0.2, 1e-300]),
        (np.array([0.1, 2.5], np.float32), {}, [0.1, 2.5]),
        (np.ma.array([1.5, 7, 2.5], mask=[0, 1, 0]), {}, [1.5, 2.5]),
        ([Decimal("1.234"), Decimal(500)], {}, [1.234, 500]),
        ([timedelta(minutes=1), timedelta(seconds=1.5)], {}, [60, 1.5]),
        ([True, False, True], {}, [1, 0, 1]),
        ([True, False, True], {"success": False}, [0, 1, 0]),
        ([4.5, -999, 5.5, -888], {"missing": [-999, -888]}, [4.5, 5.5]),
        ([5, 7, 6], {"order": np.array(["2024-03", "2024-01", "2024-02"], "datetime64[ns]")}, [7, 6, 5]),
        ({"x": [5, 7], "day": [date(2024, 2, 1), date(2024, 1, 2)]}, {"column": "x", "order": "day"}, [7, 5]),
        ("HTTH", {}, [1, 0, 0, 1]),
        ("0.2, 0.5", {}, [0.2, 0.5]),
    ],
)
def test_python_values_and_typed_text(data, options, values):
    assert read(data, **options).values.tolist() == values


@pytest.mark.parametrize(
    ("data", "options", "words"),
    [
        ([1.5, "high", 2.5], {}, "“high”, which is not a number"),
        ([1.5, float("inf"), 2.5], {}, "“inf”"),
        ([4.5, -999, 5.5], {}, "missing=-999"),
        ({"a": [1, 2], "b": [1]}, {}, "one length"),
        (np.ones((2, 2)), {}, "flat array"),
        ([], {}, "no rows"),
        ("nlie", {}, "nile"),
        ("gone.csv", {}, "no file “gone.csv”"),
        ("130 of 120", {}, "more than the row’s trials"),
        ([1.5, 2], {"trials": [3, 4]}, "whole number"),
        ([1, 2], {"exposure": [0, 4]}, "exposure above 0"),
        ([1, 2], {"se": [1, 0]}, "above 0"),
        ([1, 2], {"count": [1, -1]}, "whole number"),
        ([1, 2], {"trials": [3, 4], "se": [1, 1]}, "not both"),
        ([1, 2], {"skip": "two"}, "must list rows"),
    ],
)
def test_they_are_held_to_the_rules_of_files(data, options, words):
    with pytest.raises(BadInput, match=words):
        read(data, **options)


@pytest.mark.parametrize("text", ["37 of 1200", "37 out of 1,200", "37 heads in 1200 flips", "30 of 200, 7 of 1000"])
def test_successes_out_of_trials_can_be_typed(text):
    dataset = read(text)
    assert dataset.tally == "37 successes in 1,200 trials"
    assert (dataset.one_by_one.size, dataset.one_by_one.values.sum()) == (1200, 37)


@pytest.mark.parametrize("library", [pd, pl])
def test_frames_and_series_count_their_rows_from_1(library):
    days = [date(2024, 1, day) for day in (1, 9, 5, 7)]
    frame = library.DataFrame({"y": [None, 1.234, 987.0, 2.5], "day": days, "ok": [True, False, None, True]})
    dataset = read(frame, column="y", order="day", group=list("abab"))
    assert (dataset.values.tolist(), dataset.rows.tolist()) == ([987, 2.5, 1.234], [3, 4, 2])
    assert (dataset.note, dataset.groups.names) == ("Left out: row 1 (no value).", ("b", "a"))
    assert (read(frame["y"]).column, read(frame["y"]).left_out) == ("y", 1)
    assert read(frame["ok"]).values.tolist() == [1, 0, 1]
    waits = read(library.Series([timedelta(minutes=2), timedelta(seconds=5)]))
    assert (waits.values.tolist(), waits.note) == ([120, 5], "Durations are in seconds.")
    with pytest.raises(BadInput, match=r"Row 2 .*“high”"):
        read(library.Series(["1.5", "high", "2.5"]))


def test_a_pandas_index_of_dates_is_the_order_and_its_own_types_are_read():
    series = pd.Series([3, pd.NA, 1], pd.to_datetime(["2024-03-01", "2024-02-01", "2024-01-01"]), dtype="Int64")
    assert read(series).values.tolist() == [1, 3]
    assert read(pd.Series(["no", "yes"], dtype="category")).values.tolist() == [0, 1]


def test_typed_tallies_can_name_their_groups():
    assert read("old: 41 of 1010\nnew: 60 of 1003").groups.names == ("old", "new")


def test_a_count_repeats_its_row():
    dataset = read({"x": [1.5, 2.5, 3.5], "n": [2, 0, 1]}, count="n")
    assert (dataset.one_by_one.values.tolist(), dataset.one_by_one.rows.tolist()) == ([1.5, 1.5, 3.5], [1, 1, 3])
    with pytest.raises(BadInput, match="10,000,000"):
        _ = read("1 of 500000000").one_by_one


def test_events_are_counted_on_their_own_day_in_each_group_with_the_empty_days():
    when = ["2024-02-28 23:30 -05:00", "2024-03-01 00:10 +01:00", "2024-02-28 01:00 -05:00"]
    dataset = read(when, per="day", group=["a", "b", "a"])
    assert dataset.values.reshape(3, 2).tolist() == [[2, 0], [0, 0], [0, 1]]
    assert (dataset.place(2), dataset.tally) == ("2024-02-29", "3 events in 3 days")
    assert read([1851, 1853, 1851], per="year").values.tolist() == [2, 0, 1]


@pytest.mark.parametrize("role", ["trials", "exposure", "se", "count"])
def test_the_extra_columns_and_the_origin_are_saved_and_checked(tmp_path, role):
    path = tmp_path / "table.csv"
    path.write_text("k,n\n1,4\n3,5\n")
    dataset = read(path, **{role: "n"})
    stored = json.loads(json.dumps(pack(dataset)))
    opened = unpack(stored)
    assert (opened, getattr(opened, role).values.tolist(), opened.origin.options) == (dataset, [4, 5], {role: "n"})
    assert (dataset.origin.opened_here, opened.origin.opened_here) == (True, False)
    assert all(each.origin.is_at(tmp_path / "." / "table.csv") for each in (dataset, opened))
    assert not dataset.origin.is_at(tmp_path / "other.csv")
    with pytest.raises(BadInput, match="damaged"):
        unpack(stored | {role: {"column": "n", "values": [4, -5]}})


def test_standard_input_is_read_as_a_file_is(monkeypatch):
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(buffer=io.BytesIO("t;°C\n1;2,5\n2;4,5".encode("cp1252"))))
    assert attach({"file": "-", "column": "°C"})["data"].values.tolist() == [2.5, 4.5]
