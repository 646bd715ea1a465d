"""Rows that sum up a table, and are no observations. Their values show it, and their labels settle it."""

import math
import re
from collections.abc import Iterator
from typing import Literal

import numpy as np

from finetti.core.typed_numbers import write_real
from finetti.core.wording import quoted
from finetti.files.data.cells import Cells, is_blank, is_missing, read_number
from finetti.files.data.gathering import Gathered
from finetti.files.data.header import Head, kind_of
from finetti.files.data.layout import Column, TableLayout
from finetti.files.data.ledger import SUMMARY, Ledger, skip_or_keep
from finetti.files.data.options import folded, tidy
from finetti.maths.arrays import Flags, Floats, Integers

# How a row's other cells compare with the rest of the table's: named as a summary; a word among numbers or dates;
# perhaps a summary's; a later cell of another kind; a name among names; nothing to go by; or just like the rest.
Label = Literal["summary", "odd", "perhaps", "unusual", "free", "none", "ordinary"]

_SUMS = ("total", "sum", "gesamt", "ergebnis", "totaal", "somme", "итого", "合计", "合計")
_MEANS = ("mean", "average", "avg", "mittel", "durchschnitt", "moyenne", "promedio", "gemiddeld", "среднее", "平均")
_STEMS = (*_SUMS, *_MEANS, "median")
_ENDING = "(s|e|me|wert|summe|ergebnis)?"
# What each statistic is called, among any other words.
_NAMES = {
    "sum": rf"(sub)?({'|'.join(_SUMS)}){_ENDING}|^[σ∑]$",
    "mean": rf"(geo)?({'|'.join(_MEANS)}){_ENDING}|overall|^[ø⌀]$",
    "median": "median",
    "sd": r"st(d|andard)?\.? ?dev\w*|^(s\.?d|std)\.?:?$",
    "se": r"st(d|andard)?\.? ?err\w*|^s\.?e\.?m\.?:?$",
    "var": "variance",
    "other": r"iqr|^%? ?(cv|rsd) ?\(?%?\)?$|skew(ness)?|kurtosis|balance|\w*saldo|solde|(brought|carried) forward",
}
# Whole labels that may also be a person, a place or a group.
_SHORT_NAMES = {"sum": "all|s[ou]m+a", "mean": "all|m|m[eé]dia", "median": "50%", "se": r"s\.?e", "var": "var"}
_SHORT_NAMES |= {
    "count": "n|count",
    "range": "range",
    "min": "min(imum)?",
    "max": "max(imum)?",
    "quartile": "[27]5%|q[13]",
}
_SUMMARY = re.compile(rf"(?<!\w)({'|'.join(_NAMES.values())})(?!\w)")
_PERHAPS = re.compile(rf"({'|'.join(_SHORT_NAMES.values())})\.? ?:?")
_UNLIKE_A_NAME = re.compile(r"[ :%(]|^[A-Z]+$")
_MARKED = {"summary", "odd", "perhaps"}
# Ordinary values seldom equal these.
_TELLING = {"sum", "mean", "sd", "se", "var"}
_MAX_AT_AN_END = 12
_MAX_CHAINED = 5000
# A match is asked about if an ordinary value would have had less than this chance of it.
_SUSPICIOUS = dict.fromkeys(_MARKED, 0.05) | {"unusual": 0.2, "free": 0.02, "none": 0.002}
_CERTAIN = 1e-4
# In standard deviations.
_FAR = 5
# Each further row is another try at a match.
_TRIES = 4


def names_a_summary(cell: str) -> bool:
    return bool(_SUMMARY.search(folded(cell)))


def rows_above_summary(layout: TableLayout) -> int:
    """How many of the sample's rows are left without a last one that is named like a total."""
    return max(len(layout.sample) - any(map(names_a_summary, layout.sample[max(layout.sample)])), 1)


def leave_out_summaries(gathered: Gathered, column: Column, values: Floats, ledger: Ledger) -> None:
    def remaining() -> Integers:
        return np.flatnonzero(ledger.used & ~ledger.kept)

    cells = gathered.cells[column]
    labels = next((each for other, each in gathered.cells.items() if other != column), None)
    if labels and (named := _named_as_summaries(labels, len(values))).any():
        for direction in (1, -1):
            _named_subtotals(cells, labels, named, values, remaining()[::direction], ledger)
    for direction in (1, -1):
        if chain := _chain_of_sums(values, remaining()[::direction]):
            raise skip_or_keep(f"{cells.where(chain[0])}, one of {len(chain):,} sums of the rows beside them.", chain)
    for direction in (1, -1):
        _at_the_end(gathered, column, values, np.flatnonzero(ledger.used)[::direction], ledger)
    _ask_about_a_detached_end(gathered, column, remaining())


def _known_rows(gathered: Gathered, rows: Integers) -> Head:
    """Those of `rows` that are near either end, whose cells were all kept."""
    known = gathered.ending | gathered.layout.sample
    return {row: known[row] for row in rows[np.isin(rows, list(known))].tolist()}


def _ask_about_a_detached_end(gathered: Gathered, column: Column, rows: Integers) -> None:
    """A few rows after the table's only gap may be notes that hold a number."""
    gaps = [row for row in gathered.blank if len(rows) and rows[0] < row < rows[-1]]
    if not gaps or gaps[-1] - gaps[0] >= len(gaps) or len(gathered.layout.columns) == 1:
        return
    after, known = rows[rows > gaps[-1]].tolist(), _known_rows(gathered, rows)
    few = len(after) <= min(_MAX_AT_AN_END, len(rows) / 3)
    if few and after[0] in known and _label(after[0], known, gathered, column) != "ordinary":
        raise skip_or_keep(f"{gathered.cells[column].where(after[0])}, after a gap, and could be a note.", after)


def _named_as_summaries(labels: Cells, rows: int) -> Flags:
    named = np.zeros(rows, bool)
    for first, block in labels:
        lower = block.lower()
        if (lower != block.upper() or not block.isascii()) and any(stem in lower for stem in _STEMS):
            texts = lower.split("\n")
            hits = {text for text in set(texts) if _SUMMARY.search(text) or _PERHAPS.fullmatch(text.strip())}
            named[first : first + len(texts)] = [text in hits for text in texts]
    return named


def _named_subtotals(cells: Cells, labels: Cells, named: Flags, values: Floats, rows: Integers, ledger: Ledger) -> None:
    """Rows such as "North total", each of which holds the sum or the mean of those since the last."""
    places = np.flatnonzero(named[rows])
    starts = np.append(0, places[:-1] + 1)[: len(places)]
    starts, ends = starts[starts < places], places[starts < places]
    if len(ends) < 2:
        return
    running = np.append(0, values[rows].cumsum())
    sums, held = running[ends] - running[starts], values[rows[ends]]
    # The rows may have been rounded after they were added up.
    matches = np.isclose(held, sums, rtol=2e-3) | np.isclose(held, sums / (ends - starts), rtol=5e-3)
    if matches.all() and (ends - starts).max() > 1:
        ledger.leave_out(rows[places[places <= ends[-1]]], SUMMARY)
    elif matches[0] and ends[0] > starts[0] + 1:
        fault = f"beside {quoted(labels[rows[ends[0]]])}, and sums up the rows next to it"
        raise skip_or_keep(f"{cells.where(rows[ends[0]])} {fault}.", sorted(rows[places].tolist()))


def _chain_of_sums(values: Floats, rows: Integers) -> list[int]:
    """Subtotals under any label: rows that cut the whole column into stretches, each of which they add up."""
    numbers, chain, start, total, terms = values[rows[:_MAX_CHAINED]].tolist(), [], 0, 0.0, 0
    for place, value in enumerate(numbers):
        if terms > 1 and math.isclose(value, total):
            chain.append(int(rows[place]))
            start, total, terms = place + 1, 0, 0
        else:
            total, terms = total + value, terms + (value != 0)
    # A few closing rows may be left. Small counts add up by chance.
    covers = len(chain) > 1 and len(numbers) - start <= max(
        2, 2 * len(numbers) // len(chain) * (len(rows) > len(numbers))
    )
    return sorted(chain) if covers and any(abs(each) > 20 or each % 1 for each in numbers) else []


def _at_the_end(gathered: Gathered, column: Column, values: Floats, rows: Integers, ledger: Ledger) -> None:
    """Closing rows are left out if label and value agree that they sum up the rest. If only one says so, ask."""
    known, numbers = _known_rows(gathered, rows), values[rows]
    labels: list[Label] = []
    settled = doubtful = 0
    edge = rows[:1:-1][:_MAX_AT_AN_END].tolist()
    for count, row in enumerate(edge, 1):
        if row not in known or ledger.kept[row] or (label := _label(row, known, gathered, column)) == "ordinary":
            break
        labels.append(label)
        others, held, marked = numbers[:-count], numbers[-count:], set(labels) <= _MARKED
        labelled = marked or label == "summary"
        if not labelled and (settled or len(set(held)) < count or (count > 2 and len(rows) > 100_000)):
            continue
        statistics, chances = zip(*_matches(others, held, marked=labelled), strict=True)
        chance = math.prod(chances) * _TRIES ** (count - 1) if all(statistics) else 1
        named = list(map(_is_named, (known[each] for each in edge[count - 1 :: -1]), statistics))
        under = rows[0] < rows[-1]
        if (marked or all(named)) and ((named[0] and (label == "summary" or sum(named) > 1)) or chance < _CERTAIN):
            settled = count
        elif (labelled and named[0]) or (marked and (label == "summary" or (label == "odd" and under))):
            doubtful = count
        elif marked and not settled:
            # A value that is also among the rest equals their median or an extreme too easily.
            telling = "mean" in statistics[0] or (statistics[0] and held[0] not in others)
            matches = chance < _SUSPICIOUS[label] or telling
            doubtful = count if matches or _is_far(held[0], others) else doubtful
        elif not (settled or doubtful) and chance < _SUSPICIOUS[label]:
            # With nothing to mark them, summaries start with a sum or a mean.
            doubtful = count * bool(statistics[0] & {"sum", "mean"})
    if doubtful > settled:
        row = edge[doubtful - 1]
        words = sorted((cell for cell in map(tidy, known[row]) if kind_of(cell) == "text"), key=names_a_summary)[-1:]
        held_there = " beside ".join([gathered.cells[column].where(row), *map(quoted, words)])
        raise skip_or_keep(f"{held_there}, which could be an observation or a summary.", sorted(edge[:doubtful]))
    ledger.leave_out(edge[:settled], SUMMARY)


def _is_far(value: float, others: Floats) -> bool:
    """The row at the other end may be as far out, as an opening balance is, so it does not count."""
    return len(others) > 3 and bool(abs(value - others[1:].mean()) > _FAR * others[1:].std(ddof=1))


def _matches(others: Floats, held: Floats, *, marked: bool) -> Iterator[tuple[set[str], float]]:
    """For each value, the statistics of the others that it equals, and the chance that it only happens to."""
    size, mean, spread = len(others), float(others.mean()), float(others.std(ddof=1))
    narrow = spread * math.sqrt(1 - 1 / size)
    table = [("sum", mean * size), ("mean", mean), ("sd", spread), ("sd", narrow), ("se", spread / math.sqrt(size))]
    table += [("var", spread**2), ("var", narrow**2), ("count", size)]
    if marked or size < 10_000:
        ranked = np.percentile(others, [0, 25, 50, 75, 100]).tolist()
        table += [*zip(("min", "quartile", "median", "quartile", "max"), ranked, strict=True)]
        table.append(("range", ranked[-1] - ranked[0]))
    decimals = max(map(_decimals, others[-100:].tolist()))
    for value in held.tolist():
        tolerance = 0.5001 * 10.0 ** -max(decimals, _decimals(value)) + 1e-12 * abs(value)
        statistics = {name for name, each in table if abs(value - each) <= tolerance}
        scale = max(spread, tolerance)
        distance = min(abs(value - mean) / scale, 1e9)
        # The density of ordinary values, with heavy tails. One with more decimals than the rest is less ordinary.
        chance = 0.8 * tolerance / scale / (1 + distance**2) ** 2 * (0.01 if _decimals(value) > decimals else 1)
        coarse = tolerance > 0.1 * spread and distance < _FAR and not marked
        yield statistics, chance if statistics & _TELLING and size > 2 and not coarse else 1


def _is_named(row: list[str], statistics: set[str]) -> bool:
    """Whether some cell calls the row one of these."""
    return any(
        re.search(rf"\b({_NAMES.get(name, '(?!)')})(?!\w)|^({_SHORT_NAMES.get(name, '(?!)')})\.? ?:?$", folded(cell))
        for cell in row[:4]
        for name in statistics
    )


def _decimals(value: float) -> int:
    digits, _, power = write_real(float(f"{value:.12g}")).partition("e")
    return max(len(digits.partition(".")[2]) - int(power or 0), 0)


def _label(row: int, known: Head, gathered: Gathered, column: Column) -> Label:
    found: list[Label] = []
    for other in gathered.layout.columns[:4]:
        if other != column:
            texts = {number: tidy("".join(cells[other.index : other.index + 1])) for number, cells in known.items()}
            cell = texts.pop(row)
            nearest = sorted(texts, key=lambda each: abs(each - row))
            numbers_the_rows = cell.isdecimal() and any(
                texts[each] == str(int(cell[:18]) + each - row) for each in nearest[:1]
            )
            label = "ordinary" if numbers_the_rows else _compare(cell, [texts[number] for number in nearest])
            # Past the first column, a gap or a remark says little.
            found.append(
                "unusual" if found and label in ("odd", "perhaps") and not _PERHAPS.fullmatch(folded(cell)) else label
            )
    if not found or is_blank(known[row][: column.index] + known[row][column.index + 1 :]):
        return "perhaps" if "perhaps" in found or (row - 1 in gathered.blank and len(gathered.blank) < 4) else "none"
    ranking: tuple[Label, ...] = ("summary", "odd", "perhaps", "ordinary", "unusual", "free", "none")
    return min(found, key=ranking.index)


def _compare(cell: str, others: list[str]) -> Label:
    """`others` are the column's other cells, the nearest first."""
    if cell and others.count(cell) > 0:
        return "ordinary" if kind_of(cell) in ("text", "date") else "none"
    if not others or (not cell and 4 * others.count("") > len(others)):
        return "none"
    alike = len(others) > 4 and all(len(each) == len(cell) for each in others)
    if names_a_summary(cell) or _PERHAPS.fullmatch(folded(cell)):
        return "summary" if names_a_summary(cell) and not (alike and len(cell) < 4) else "perhaps"
    shapes = list(map(_shape, others))
    usual = max(set(shapes), key=shapes.count)
    if usual != _shape(cell):
        mixed_names = {usual, _shape(cell)} == {"word", "code"} and _shape(cell) in shapes[3:]
        if mixed_names or shapes.count(usual) <= len(shapes) / 2 or (not usual and any(others)):
            return "free"
        words_among_numbers = usual in ("number", "date") and _shape(cell) == "word" and not is_missing(cell)
        return "odd" if words_among_numbers else "perhaps"
    if (number := read_number(cell)) is not None:
        numbers = [each for each in map(read_number, others) if each is not None] or [number]
        counts_on = number + 1 in numbers[:2] or number - 1 in numbers[:2]
        # A sum would lie beyond the rest, and a mean in their middle.
        astray = min(numbers) <= number <= max(numbers) and abs(number - np.mean(numbers)) > 0.3 * np.std(numbers)
        return "ordinary" if counts_on or astray else "none"
    if usual == "word":
        unlike = _UNLIKE_A_NAME.search(cell) and not any(map(_UNLIKE_A_NAME.search, others[1:]))
        return "ordinary" if alike else "perhaps" if unlike else "free"
    return "ordinary" if cell else "none"


def _shape(cell: str) -> str:
    if re.search(r"\d", cell):
        return "code" if kind_of(cell) == "text" else kind_of(cell)
    return "word" if cell else ""
