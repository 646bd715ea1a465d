import csv
import io

import numpy as np
import pytest

from finetti.files.tables import write_csv


def written(table):
    file = io.BytesIO()
    progress = list(write_csv(table, file))
    return list(csv.reader(io.StringIO(file.getvalue().decode(), newline=""))), progress


def test_numbers_read_back_exactly_across_blocks():
    numbers = np.random.default_rng(1).standard_cauchy(12_345)
    rows, progress = written({"t": np.arange(numbers.size) - 1, "x": numbers})
    assert rows[0] == ["t", "x"]
    assert [int(row[0]) for row in rows[1:]] == list(range(-1, numbers.size - 1))
    assert [float(row[1]) for row in rows[1:]] == numbers.tolist()
    assert len(progress) > 1
    assert progress[-1] == 1


def test_undefined_is_empty_and_infinity_is_a_number():
    rows, _ = written({"a": np.array([np.nan, -np.inf]), "b": [None, np.float64(0.5)]})
    assert rows[1:] == [["", ""], ["-inf", "0.5"]]


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-A1", "@SUM(A1)", "\t=1", " =1"])
def test_text_that_a_spreadsheet_would_run_stays_text(text):
    rows, _ = written({text: np.array([text]), "list": [text]})
    assert rows == [[f"'{text}", "list"], [f"'{text}", f"'{text}"]]


def test_ordinary_text_is_unchanged():
    text = 'Zoë said "π, twice"\nand left'
    assert written({"note": [text]})[0] == [["note"], [text]]
