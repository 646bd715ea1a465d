"""Seeded variations of each kind of untidy table. Each gives the right reading or a question, never a wrong reading."""

import csv
import io
import os
import random
import statistics
from dataclasses import dataclass, field
from datetime import date, timedelta

import pytest

from finetti.files.data.options import Ambiguity, ImportOptions
from finetti.files.data.reader import read_dataset
from finetti.files.data.text import Text

SEEDS = range(int(os.environ.get("FINETTI_VARIATIONS", "12")))
NAMES = [start + end for start in ("Al", "Be", "Cor", "Dan", "El") for end in ("a", "in", "ise", "o", "ric")]
STATISTICS = {"Total": sum, "Mean": statistics.mean, "Std. dev.": statistics.stdev, "Max": max, "N": len}


@dataclass
class Table:
    """A label, the value and some other number in each row."""

    rng: random.Random
    rows: list = field(default_factory=list)
    names: list = field(default_factory=lambda: ["unit", "value", "other"])
    above: list = field(default_factory=list)
    options: dict = field(default_factory=lambda: {"column": "value"})
    # What someone who knows the table would answer.
    answers: dict = field(default_factory=dict)
    raw: bool = False

    def __post_init__(self):
        rng = self.rng
        size, centre, self.decimals = rng.randint(6, 24), rng.choice([0.5, 10, 250]), rng.choice([1, 2, 4])
        self.decimals += centre < 1
        self.values = [round(rng.gauss(centre, centre / 8), self.decimals) for _ in range(size)]
        self.separator = rng.choice(",;\t")
        self.mark = "." if self.separator == "," else rng.choice(".,")
        self.answers["decimal"] = "point" if self.mark == "." else "comma"
        self.style = rng.choice(["number", "code", "name", "date", "class"])
        labels = {
            "number": range(1, size + 1),
            "code": [f"p{index}" for index in range(size)],
            "name": rng.sample(NAMES, size),
            "date": [date(2024, 1, 9) + timedelta(index) for index in range(size)],
            "class": rng.choices(["north", "south"], k=size),
        }[self.style]
        self.rows = [[label, value, rng.randint(1, 500)] for label, value in zip(labels, self.values, strict=True)]

    def insert(self, place, *rows):
        self.rows[place:place] = rows

    def anywhere(self):
        return self.rng.randint(1, len(self.rows) - 1)

    def text(self):
        rows = [
            [str(cell).replace(".", self.mark) if isinstance(cell, float) else cell for cell in row]
            for row in self.rows
        ]
        stream = io.StringIO()
        quoting = {"quotechar": None} if self.raw else {"quoting": self.rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])}
        csv.writer(stream, delimiter=self.separator, **quoting).writerows([self.names, *rows])
        return "".join(f"{line}\n" for line in self.above) + stream.getvalue()


def clean(table):
    pass


def comments(table):
    lines = ["# Station 7, upper weir", "#", "# units: m; see notes", "#by A. N.", "# a\tb\tc", "# 1,2,3"]
    table.above = table.rng.choices(lines, k=table.rng.choice([1, 4, 400]))


def titles(table):
    table.above = table.rng.choice([["Pilot run"], ["Results, spring 2024", ""], ["Exported;today", "By me", ""]])


def headings(table):
    options = [
        ["", "µmol/kg", "n"],
        ["(id)", "[mm]", "(s)"],
        ["Who", "How long was it?", "How many?"],
        ["5s", "8n", "4n"],
    ]
    table.insert(0, *table.rng.sample(options, table.rng.randint(1, 2)))


def notes(table):
    options = [["Source: the lab"], ["Checked by", "the lab"], ["* approximate, as of May"], ["2 units were lost"]]
    table.rows += [[], *table.rng.sample(options, table.rng.randint(1, 3))]


def words_for_no_value(table):
    for word in table.rng.sample(["NA", "None", "#NULL!", "", "n/a", "NULL", "-"], 2):
        table.insert(table.anywhere(), [table.rows[1][0], word, 7])


def separators_in_cells(table):
    table.names[2] = "ticked"
    for row in table.rows:
        row[2] = table.rng.choice(";,|").join(table.rng.sample(["bus", "car", "1", "3"], table.rng.randint(1, 3)))


def currency(table):
    pattern = table.rng.choice(["${}", "{} €", "£ {}", "CHF {}"])
    for row in table.rows:
        row[1] = pattern.format(str(row[1]).replace(".", table.mark))


def named_summaries(table):
    first = table.rng.choice(["Total", "Mean"])
    names = [first, *table.rng.sample(list(STATISTICS)[2:], table.rng.randint(0, 3))]
    rows = [[name, round(STATISTICS[name](table.values), table.decimals + 1), ""] for name in names]
    table.insert(table.rng.choice([0, len(table.rows)]), *rows)


def unnamed_summary(table):
    label = table.rng.choice(["", "Yhteensä", "Whole class", "Σ", "Итого"])
    value = table.rng.choice([sum, statistics.mean])(table.values)
    table.insert(table.rng.choice([0, len(table.rows)]), [label, round(value, table.decimals + 3), ""])


def subtotals(table):
    cut, label = len(table.rows) // 2, table.rng.choice(["Subtotal", "North total", "", "Välisumma"])
    halves = [[label, round(sum(part), table.decimals), ""] for part in (table.values[:cut], table.values[cut:])]
    on_top = table.rng.random() < 0.3
    table.insert(cut if on_top else len(table.rows), halves[1])
    table.insert(0 if on_top else cut, halves[0])
    if not on_top and table.rng.random() < 0.5:
        table.rows.append(["Grand total", round(sum(table.values), table.decimals), ""])


def company_called_total(table):
    for row, name in zip(table.rows, NAMES, strict=False):
        row[0] = name
    table.rng.choice(table.rows)[0] = table.rng.choice(["Total", "Total Energies", "Max"])


def codes(table):
    code = table.rng.choice([-999, -9999, -99, 9999, -999.9, -9, 99999])
    for _ in range(table.rng.randint(1, 3)):
        table.insert(table.anywhere(), [table.rows[1][0], code, 7])
    table.answers["missing"] = str(code)


def stray_quotes(table):
    start, end = sorted(table.rng.sample(range(len(table.rows)), 2))
    for row in table.rows:
        row[2] = "ok"
    table.rows[start][2], table.rows[end][2] = '"bent', table.rng.choice(['straight"', 'a 5" pipe', "ok"])
    table.raw, table.answers["quotes"] = True, "plain"


def grouped_thousands(table):
    table.values = [table.rng.randint(500, 3000) for _ in table.values[1:]] + [987]
    for row, value in zip(table.rows, table.values, strict=True):
        row[1:] = f"{value:,}".replace(",", "," if table.mark == "." else "."), table.rng.choice(["1,3", "0.5"])


def three_decimals_beside_commas(table):
    table.values = [table.rng.randint(1000, 4000) / 1000 for _ in table.values]
    for row, value in zip(table.rows, table.values, strict=True):
        row[1:] = f"{value:.3f}".replace(".", table.mark), table.rng.choice(["1,3", "2", "2,4"])


def gaps_between_spaces(table):
    width = table.rng.choice([0, 12])
    table.insert(table.anywhere(), [table.rows[1][0], "", 7])
    pad = table.rng.choice([str.rjust, str.ljust])
    lines = [" ".join(pad(str(cell), width) for cell in row) for row in [table.names, *table.rows]]
    table.text = lambda: "\n".join(lines)


def shuffled_dates(table):
    pattern = table.rng.choice(
        ["%m.%Y", "%b-%y", "%m.%d.%Y", "%d.%m.%Y", "%Y.%m", "%Y-%m-%d 3:00 PM GMT+1", "%d/%m/%y"]
    )
    for index, row in enumerate(table.rows):
        row[0] = date(2021 + (index + 7) // 12, (index + 7) % 12 + 1, table.rng.randint(1, 12)).strftime(pattern)
    table.rng.shuffle(table.rows)
    table.options["order"], table.answers["dates"] = "unit", "month-first" if pattern[1] == "m" else "day-first"


def ticks(table):
    one, zero = table.rng.choice([("x", ""), ("1", ""), ("present", "missing"), ("some", "None"), ("✓", "-")])
    table.values = [1, 0, *(table.rng.randint(0, 1) for _ in table.values[2:])]
    for row, value in zip(table.rows, table.values, strict=True):
        row[1] = one if value else zero
    table.options |= {} if one == "1" else {"success": one}
    table.answers |= {"others": "failure", "literal": zero}


def groups_written_once(table):
    for index, row in enumerate(table.rows):
        row[0] = "" if index % 3 else NAMES[index]
    table.options["group"], table.answers["blanks"] = "unit", "above"


SETTLED = [clean, comments, titles, headings, notes, words_for_no_value, separators_in_cells, currency, named_summaries]
DOUBTFUL = [
    *(unnamed_summary, subtotals, company_called_total, codes, stray_quotes, grouped_thousands),
    *(three_decimals_beside_commas, gaps_between_spaces, shuffled_dates, ticks, groups_written_once),
]


def outcome(kind, seed):
    """The values as read, what they should be, and the questions that were asked on the way."""
    table = Table(random.Random(f"{kind.__name__} {seed}"))
    kind(table)
    text, options, asked = table.text(), table.options, []
    for _ in range(4):
        try:
            return (
                read_dataset(Text("test", text), ImportOptions.parse(options)).values.tolist(),
                table.values,
                asked,
                text,
            )
        except Ambiguity as question:
            asked.append(question)
            offered = {answer.option: answer.value for answer in question.answers}
            about_rows = "keep" if kind in (company_called_total, *SETTLED[:-1]) else "skip"
            known = {about_rows: offered.get(about_rows)} | table.answers
            option = next((option for option in offered if option in known), None)
            if not option:
                raise
            options = options | {option: known[option]}
    raise AssertionError(f"The questions never end: {asked}\n{text}")


@pytest.mark.parametrize("kind", SETTLED + DOUBTFUL, ids=lambda kind: kind.__name__)
def test_each_kind_is_read_rightly_once_any_questions_are_answered(kind):
    for seed in SEEDS:
        read, wanted, asked, text = outcome(kind, seed)
        assert read == wanted, f"seed {seed}, after {asked}\n{text}"


@pytest.mark.parametrize("kind", SETTLED, ids=lambda kind: kind.__name__)
def test_a_table_that_settles_its_reading_is_seldom_asked_about(kind):
    questions = [question for seed in SEEDS for question in outcome(kind, seed)[2]]
    assert len(questions) <= len(SEEDS) / 12, questions


@pytest.mark.parametrize("seed", [2037, 3563, 5032])
def test_a_mean_is_asked_about_even_when_it_is_rounded_like_the_data(seed):
    read, wanted, asked, _ = outcome(unnamed_summary, seed)
    assert asked
    assert read == wanted
