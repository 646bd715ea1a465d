import csv
import io
import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from finetti.core.errors import BadInput
from finetti.files.data import attach, reader
from finetti.files.data.options import Ambiguity, ImportOptions
from finetti.files.data.reader import read_dataset
from finetti.files.data.text import Text

QUICK = settings(max_examples=40, deadline=None, derandomize=True, database=None)
SCORES = [0.704, 0.918, 0.25, 0.792]
FIVE, FIVE_VALUES = "n,x\na,10.4\nb,9.1\nc,11.3\nd,10.8\ne,9.7\n", [10.4, 9.1, 11.3, 10.8, 9.7]
CLEAN = "trial,site,score\n1,Zürich,0.704\n2,Besançon,0.918\n3,Málaga,0.25\n4,Zürich,0.792\n"


def read(text, **options):
    return read_dataset(Text("test", text), ImportOptions(**options))


def read_file(folder, content, **options):
    path = folder / "table.csv"
    path.write_bytes(content)
    return attach({"file": path, **options})["data"]


def refusal(text, **options):
    with pytest.raises(BadInput) as caught:
        read(text, **options)
    return str(caught.value)


SPELLINGS = {
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", " | "),
    "aligned with spaces": CLEAN.replace(",", "    ").replace("\n", " \n  "),
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "title and empty rows": "Pilot run,,\n,,\n" + CLEAN.replace("\n3", "\n,,\n \n3") + ",,\n\n",
    "details above": "Exported,2024-01-05\nBy,A. N.\n\n" + CLEAN,
    "names above the names": "Setting,,Result\n" + CLEAN,
    "units below the names": CLEAN.replace("score\n", "score\n,,(share)\n"),
    "dashes for units": CLEAN.replace("score\n", "score\n,,-\n"),
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "code fence": f"```csv\n{CLEAN}```\n",
    "totals": CLEAN + "Total,,2.664\nAverage,,0.666\n",
    "letter case and spaces": CLEAN.replace("score", " SCORE ").replace(",0.", ", ."),
    "percentages": re.sub(r"0\.(\d\d)(\d?)", r"\1.\g<2>0 %", CLEAN),
    "quoted decimal commas": re.sub(r"0\.(\d+)", r'"0,\1"', CLEAN),
    "full-width digits": CLEAN.replace("0.918", "０．９１８"),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "R's row names": re.sub(r"(?m)^(\w+)", r'"\1"', CLEAN.replace("trial,", "")).replace(",", " "),
    "NumPy's comment mark": "# " + CLEAN.replace(",", " "),
    "Markdown": CLEAN.replace("score\n", "score\n---,:--,--:\n").replace(",", " | "),
    "statistics below": CLEAN + "\nMean,,0.666\nSD,,0.29\nMin,,0.25\nN,,4\n",
    "subtotals": CLEAN.replace("\n3", "\nA Total,,1.622\n3") + "B Total,,1.042\nGrand Total,,2.664\n",
    "line break in a cell": CLEAN.replace("Málaga", '"Má\nlaga"'),
}


@pytest.mark.parametrize("text", SPELLINGS.values(), ids=SPELLINGS)
@pytest.mark.parametrize("named", [True, False])
def test_files_as_people_save_them_give_the_clean_values(text, named):
    source = Text("test", text)
    layout = reader.find_layout(source, ImportOptions(column="score" if named else ""))
    dataset = reader.Reader(source, replace(layout, options=replace(layout.options, column="score"))).read()
    assert (dataset.values.tolist(), dataset.left_out) == (SCORES, 0)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["temp °C", "µg/m³", "€", "Größe", "ø", "“x”"])
def test_encodings(tmp_path, encoding, name):
    dataset = read_file(tmp_path, CLEAN.replace("score", name).encode(encoding), column=name, group="site")
    assert dataset.groups.names == ("Zürich", "Besançon", "Málaga")
    assert ("cp1252" in dataset.note) == (encoding == "cp1252")


@pytest.mark.parametrize("encoding", ["cp1251", "utf-16-le", "gb18030"])
def test_another_code_page_must_be_named_and_never_spoils_utf8(tmp_path, encoding):
    text = "вес,x\n1.5,a\n2.5,b\n"
    with pytest.raises(BadInput, match="cp1252"):
        read_file(tmp_path, text.encode(encoding), column="вес")
    for content in (text.encode(encoding), text.encode(encoding if "utf" in encoding else "utf-8")):
        assert read_file(tmp_path, content, column="вес", encoding=encoding).values.tolist() == [1.5, 2.5]


def test_short_utf8_is_never_taken_for_a_code_page(tmp_path):
    dataset = read_file(tmp_path, CLEAN.replace("Málaga", "辨害担纲").encode(), column="score", group="site")
    assert dataset.groups.names[2] == "辨害担纲"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_an_accent_far_down_a_long_file(tmp_path, encoding):
    plain = "a long name with nothing special,1\n" * 40_000
    content = f"site,x\n{plain}Zürich,2\nBesançon,2\nMálaga,3\n{plain}".encode(encoding)
    assert read_file(tmp_path, content, column="x", group="site").groups.names[1:] == ("Zürich", "Besançon", "Málaga")


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("0.2, 0.5, 0.7", [0.2, 0.5, 0.7]),
        ("0.2,0.5,0.7", [0.2, 0.5, 0.7]),
        ("0,2 0,5 0,7", [0.2, 0.5, 0.7]),
        ("0,2; 0,5; 0,7", [0.2, 0.5, 0.7]),
        ("[0.2, 0.5,\n 0.7]", [0.2, 0.5, 0.7]),
        ("c(0.2,0.5,0.7)", [0.2, 0.5, 0.7]),
        ("01101", [0, 1, 1, 0, 1]),
        ("test\n+\n-\n-\nNA\n+", [1, 0, 0, 1]),
        ("# Run 3\n# in mm\n0.5\n0.7\n0.2", [0.5, 0.7, 0.2]),
        ("1,0,1,1", [1, 0, 1, 1]),
        ("120 135 410", [120, 135, 410]),
        ("1 2 3\n4 5\n6", [1, 2, 3, 4, 5, 6]),
        ("yes no No YES", [1, 0, 0, 1]),
        ("yes\nno\nno", [1, 0, 0]),
        ("result\npass\nfail\nfail", [1, 0, 0]),
        ("0,5", [0.5]),
        ("x\n$1,200.50\n($3.00)\n $ - ", [1200.5, -3, 0]),
        ("x\n1001\n999\n1003\n998\n1000", [1001, 999, 1003, 998, 1000]),
        ("sep=,\nx\n0.5\n0.75", [0.5, 0.75]),
        ("0,704\n0,918", [0.704, 0.918]),
        ("score\n1,5\n2,25", [1.5, 2.25]),
        ("flow rate\n1 234,5\n−987", [1234.5, -987]),
        ("x\n1,234.5\n2,000", [1234.5, 2000]),
        ("x\n1.234,5\n2.000", [1234.5, 2000]),
        ("x\n1.234.567\n2.000", [1234567, 2000]),
        ("x\n1'234.5\n12'000", [1234.5, 12000]),
        ("x\n1,234.5\n0,125\n12,50", [1234.5, 0.125, 12.5]),
        ("x\n1.234\n2.345", [1.234, 2.345]),
        ("x\n0,5\n0.7", [0.5, 0.7]),
        ("Pilot, run 2\n\nscore\n0.1\n0.3", [0.1, 0.3]),
    ],
)
def test_typed_and_pasted_values(text, values):
    assert read(text).values.tolist() == values


def test_empty_and_na_cells_are_counted_and_rows_keep_their_numbers():
    dataset = read("t,x\n1,0.5\n2,NA\n\n3,\n4,n/a\n5,NaN\n6\n7,0.25\n", column="x")
    assert (dataset.values.tolist(), dataset.rows.tolist(), dataset.left_out) == ([0.5, 0.25], [2, 9], 5)
    assert read("0.5\n\n0.25\n\n\n").left_out == 1


@pytest.mark.parametrize("cell", ["high", "inf", "1e999", "1e101", "12 kg", "1/2", "1_0", "10²", "<0.1", "5%"])
def test_a_bad_cell_is_named_with_its_row_and_column(cell):
    message = refusal(f"t,score\n1,0\n2,{cell}\n3,0\n4,0\n".replace("5%", "5%%"), column="score")
    assert all(part in message for part in ("Row 3", "“score”", cell))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("score\nhigh\n0.1\n0.2\n0.3", "Row 2"),
        ("0.1\nhigh\n0.2\n0.3", "Row 2"),
        ("0.1\n\nhigh\n0.2\n0.3", "Row 3"),
        ("0.5x\n0.1\n0.2\n0.3", "Row 1"),
        ("x\n70%\n70\n20%", "no % sign"),
        ("x\n$1.5\n€2.5\n$4", "other rows are in $"),
        ("x\n", "no rows"),
        ("", "no rows"),
        ("x\nNA\nNA", "empty or NA"),
        ('x\n1\n"2\n3\n', "quote"),
    ],
)
def test_nothing_is_dropped_in_silence(text, words):
    assert words in refusal(text)


def test_an_unquoted_decimal_comma_does_not_shift_cells():
    assert "Row 3" in refusal("t,x\n1,0.5\n2,0,7\n3,0.1\n4,0.2", column="x")


@pytest.mark.parametrize(
    ("text", "given", "size", "words"),
    [
        ("t,x\n,mm\n1,5\n2,6", {"column": "x"}, 2, "row 2 (units or headings)"),
        ("g,x\na,1\n,2\nb,9", {"column": "x", "group": "g", "blanks": "missing"}, 2, "row 3 (no “g”)"),
        ("x\n1\n2\n3\n4", {"first": 3, "last": 4}, 2, "rows 2 and 5 (outside the chosen rows)"),
        ("x\n1\n2\n3\n4", {"skip": "2-3,5"}, 1, "rows 2–3 and 5 (skipped)"),
        ("t,x\n1,5\n# moved\n2,6\nt,x\n3,4", {"column": "x"}, 3, "row 3 (comment)"),
    ],
)
def test_what_is_left_out_is_told(text, given, size, words):
    dataset = read(text, **given)
    assert dataset.size == size
    assert words in dataset.note


@pytest.mark.parametrize("rows", ["Max,7", "SD,7\nMax,2\nAnn,2", "Total,7\nAnn,2", "Max,7\nTotal,17"])
def test_a_name_that_reads_like_a_summary_stays(rows):
    assert 7 in read(f"who,x\na,1\nb,4\nc,5\n{rows}", column="x").values


@pytest.mark.parametrize("text", ["x\n−1.5\n−2\n3\n", "x\n1\u00a0234,5\n-2\n", "x\n+\n-\n+\n-\n+\n"])
def test_utf8_that_looks_like_noise_is_read_as_typed(tmp_path, text):
    assert read_file(tmp_path, text.encode()).values.tolist() == read(text).values.tolist()


def test_a_label_that_reads_like_a_total_stays():
    dataset = read("kind,x\naverage,1\ngood,2\npoor,3\naverage,4", column="x")
    assert (dataset.size, dataset.note) == (4, "")
    assert "row 6" in read(CLEAN + "Total,,2.664", column="score").note


@pytest.mark.parametrize(
    ("text", "given", "option", "answer", "values"),
    [
        ("x\n1,234\n2,345", {}, "decimal", "point", [1234, 2345]),
        ("x\n1,234\n2,345", {}, "decimal", "comma", [1.234, 2.345]),
        ("t;x\n1;1.234\n2;2.345", {"column": "x"}, "decimal", "comma", [1234, 2345]),
        ("x\n987\n1.234", {}, "decimal", "comma", [987, 1234]),
        ("1,5\n2,7\n3,4", {}, "separator", "none", [1.5, 2.7, 3.4]),
        ("t x\n1 234\n2 345", {"column": "x"}, "separator", "space", [234, 345]),
        ("x\n1.5\n2\n4\n7.5", {}, "skip", "5", [1.5, 2, 4]),
        ("0\n0.51234\n0.71234", {}, "header", 1, [0.51234, 0.71234]),
        ("about 7.1\n0.5\n0.7", {}, "header", 1, [0.5, 0.7]),
        ("land,2019,2020\nA,1.5,2.5\nB,3.5,4.5", {"column": "C"}, "header", 1, [2.5, 4.5]),
        ("g,x\na,1\nNA,2\nb,9", {"column": "x", "group": "g"}, "literal", "NA", [1, 2, 9]),
        ("a;b\n0,5;1.234\n0,7;2.000", {"column": "b"}, "decimal", "comma", [1234, 2000]),
        ("id,x\n1,5.5,7\n2,6.5,8", {"column": "x"}, "unnamed", "last", [5.5, 6.5]),
        ("d,x\nMar-24,2\nJan-24,1", {"order": "d"}, "dates", "month-year", [1, 2]),
        ("d,x\n01.02.2024,1\n02.01.2024,2", {"order": "d"}, "dates", "month-first", [1, 2]),
        ("d\n2024-01-31\n2024-03-01\n2024-01-02", {}, "per", "month", [2, 0, 1]),
        (f"{FIVE}\nn excluded,2", {"column": "x"}, "last", 6, FIVE_VALUES),
        (f"{FIVE}\nsite,depth\nq,100", {"column": "x"}, "last", 6, FIVE_VALUES),
        (f"{FIVE}Source: the lab, 2024", {"column": "x"}, "skip", "7", FIVE_VALUES),
        (f"{FIVE}N,5", {"column": "x"}, "skip", "7", FIVE_VALUES),
        (f"{FIVE}Class average,10.26\nSpread,0.87\nSkew,-0.3", {"column": "x"}, "skip", "7-9", FIVE_VALUES),
        ("x\n1\n0\n9\n1\n9", {}, "missing", "9", [1, 0, 1]),
        ("x\nok\nnull\nok", {"success": "ok"}, "literal", "null", [1, 0, 1]),
        ("x\nred\nblack\nred", {}, "success", "RED", [1, 0, 1]),
        ("x\nyes\nno\nyse\nno", {"success": "yes"}, "others", "failure", [1, 0, 0, 0]),
        ("a,b\n1,2\n3,4", {}, "column", "b", [2, 4]),
        ("d,x\n01/02/2024,1\n02/01/2024,2", {"order": "d"}, "dates", "day-first", [2, 1]),
        ("d,x\n01/02/2024,1\n02/01/2024,2", {"order": "d"}, "dates", "month-first", [1, 2]),
        ("d,x\n24-02-15,2\n24-01-30,1", {"order": "d"}, "dates", "year-first", [1, 2]),
    ],
)
def test_what_is_ambiguous_is_asked(text, given, option, answer, values):
    with pytest.raises(Ambiguity) as caught:
        read(text, **given)
    assert caught.value.setting == option
    assert f"{option}=" in str(caught.value)
    assert read(text, **given, **{option: answer}).values.tolist() == values


def test_two_columns_that_look_like_one_number_follow_their_names():
    assert read("t,x\n1,234.5\n2,345.5", column="x").values.tolist() == [234.5, 345.5]
    assert read("t,x\n1871,\n1872,", column="t").values.tolist() == [1871, 1872]


def test_a_success_that_is_not_there_is_refused():
    assert "“yse”" in refusal("x\nyes\nno\nno", success="yse")
    assert read("x\n1\n2\n2.0", success="2").values.tolist() == [0, 1, 1]


def test_repeated_names_are_told_apart():
    assert "“x (B)”" in refusal("x,x\n1,2\n3,4", column="x")


@pytest.mark.parametrize(
    "pattern",
    ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%Y/%m/%d", "%d %b %Y", '"%B %d, %Y"', "%d-%b-%y", "%a %d %B %Y"],
)
@pytest.mark.parametrize("time", ["", " %H:%M", " %I:%M:%S %p"])
def test_date_spellings(pattern, time):
    moments = [datetime(2024, 1, 31, 12, 5), datetime(2023, 12, 2, 0, 30), datetime(2024, 2, 1, 23, 59)]
    pattern = pattern[:-1] + time + '"' if pattern.endswith('"') else pattern + time
    dataset = read(
        "d,x\n" + "".join(f"{each:{pattern}},{i}\n" for i, each in enumerate(moments)), column="x", order="d"
    )
    assert dataset.values.tolist() == [1, 0, 2]
    wanted = [each if time else each.replace(hour=0, minute=0) for each in sorted(moments)]
    assert dataset.order.values.tolist() == [each.replace(tzinfo=UTC).timestamp() for each in wanted]


@pytest.mark.parametrize(
    ("later", "earlier"),
    [
        ("2024-01-01T10:00:00Z", "2024-01-01T11:00:00+02:00"),
        ("Feb 2024", "Jan 2024"),
        ("2024-10", "2024-9"),
        ("2024 Q1", "Q4 2023"),
        ("10:05", "9:30"),
        ("1 juillet 2024", "2 juin 2024"),
        ("3. März 2024", "20. Februar 2024"),
        ("10", "9"),
        ("01.2022", "12.2021"),
        ("2021.10", "2021.9"),
        ("01022024", "31012024"),
        ("2024-10-27 02:10 CET", "2024-10-27 02:50 CEST"),
        ("2024-01-01 9:00 AM GMT-5", "2024-01-01 1:00 PM GMT+1"),
    ],
)
def test_other_orders(later, earlier):
    assert read(f"d,x\n{later},2\n{earlier},1\n", column="x", order="d").values.tolist() == [1, 2]


@pytest.mark.parametrize(
    ("dates", "words"),
    [
        (("13/01/2024", "01/14/2024"), "no date when"),
        (("2024-02-28", "2024-02-30"), "not a date"),
        (("2024-04-07 02:10 NZST", "2024-04-07 02:50 NZDT"), "time zones"),
        (("28.01", "01.02"), "not a date"),
        (("31.12.68", "31.12.69"), "centuries"),
    ],
)
def test_bad_dates_are_named(dates, words):
    assert words in refusal("d,x\n{},1\n{},2".format(*dates), column="x", order="d")


def test_ties_in_the_order_keep_the_rows_order_and_groups_follow():
    dataset = read(
        "t,g,x\n2,b,1\n1,NA,2\n2,B ,3\n4b,c,\n1,,5\n", column="x", order="t", group="g", literal="NA", blanks="missing"
    )
    assert (dataset.values.tolist(), dataset.rows.tolist(), dataset.left_out) == ([2, 1, 3], [3, 2, 4], 2)
    assert [dataset.groups.names[code] for code in dataset.groups.codes] == ["NA", "b", "b"]


def test_a_file_past_the_limit_is_refused_before_it_is_parsed(tmp_path, monkeypatch):
    monkeypatch.setattr(csv, "reader", None)
    with pytest.raises(BadInput, match="10,000,000"):
        read_file(tmp_path, b"x\n" + b"1\n" * 10_000_000)


@pytest.mark.parametrize("content", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), b"1" * 3_000_000], ids=len)
def test_files_that_are_no_table_are_refused(tmp_path, content):
    with pytest.raises(BadInput, match="is not a"):
        read_file(tmp_path, content)


@pytest.mark.parametrize(
    ("chosen", "words"),
    [
        ({"column": "x"}, "set file"),
        ({"file": "nowhere.csv"}, "no file"),
        ({"file": "x", "data": "nile"}, "not both"),
        ({"file": "x", "decimal": "dot"}, "point or comma"),
    ],
)
def test_the_commands_options_are_checked(chosen, words):
    with pytest.raises(BadInput, match=words):
        attach(chosen)


@QUICK
@given(
    values=st.lists(st.none() | st.floats(-1e12, 1e12), min_size=3, max_size=200).filter(lambda each: any(each)),
    notes=st.lists(st.text(st.characters(categories=["L", "P", "Zs"]), max_size=8), min_size=1, max_size=5),
    separator=st.sampled_from(",;\t"),
    comma=st.booleans(),
    title=st.sampled_from(["", "A title\n", "A title\n\n"]),
    line_end=st.sampled_from(["\n", "\r\n"]),
    block=st.sampled_from([1, 16_384]),
)
def test_any_table_that_is_written_reads_back(values, notes, separator, comma, title, line_end, block):
    stream = io.StringIO()
    writer = csv.writer(stream, delimiter=separator, lineterminator=line_end)
    writer.writerow(["trial", "note", "value"])
    for index, value in enumerate(values):
        cell = "NA" if value is None else repr(value).replace(".", "," if comma else ".")
        writer.writerow([index, notes[index % len(notes)], cell])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reader, "_BLOCK_CELLS", block)
        try:
            dataset = read(title + stream.getvalue(), column="value")
        except Ambiguity:
            dataset = read(title + stream.getvalue(), column="value", decimal="comma" if comma else "point")
    kept = [index for index, value in enumerate(values) if value is not None]
    assert dataset.values.tolist() == [values[index] for index in kept]
    assert dataset.rows.tolist() == [index + 2 + title.count("\n") for index in kept]
    assert dataset.left_out == len(values) - len(kept)


@QUICK
@given(st.lists(st.integers(0, 20_000), min_size=1, max_size=20), st.booleans())
def test_dates_are_right_or_asked_about(days, day_first):
    dates = [datetime(1970, 1, 1) + timedelta(each) for each in days]
    text = "d,x\n" + "".join(f"{each:{'%d/%m/%Y' if day_first else '%m/%d/%Y'}},1\n" for each in dates)
    if all(each.day <= 12 for each in dates) and any(each.day != each.month for each in dates):
        assert "dates=" in refusal(text, column="x", order="d")
    else:
        assert read(text, column="x", order="d").order.values.tolist() == [86_400 * each for each in sorted(days)]


@settings(QUICK, max_examples=200)
@given(
    st.lists(
        st.sampled_from([*'0159,.;\t\n\n\n "%-/:ex\0é²', "NA", "yes", "no", "Total", "2024-01-02", "Jan"]), max_size=40
    ),
    st.sampled_from([{}, {"column": "A"}, {"column": "B", "order": "A"}, {"column": "x", "group": "e"}, {"header": 2}]),
)
def test_any_text_gives_finite_values_or_a_refusal(pieces, options):
    try:
        dataset = read("".join(pieces), **options)
    except BadInput:
        return
    assert dataset.size == len(dataset.rows) > 0
    assert np.isfinite(dataset.values).all()
