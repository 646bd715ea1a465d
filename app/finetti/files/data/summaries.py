"""Rows that sum up a table, and are no observations. Their values show it, and their labels settle it."""

import math
import re
from collections.abc import Iterator
from typing import Literal

import numpy as np

from finetti.core.typed_numbers import write_real
from finetti.core.wording import quoted
from finetti.files.data.cells import Cells, is_blank, read_number
from finetti.files.data.gathering import Gathered
from finetti.files.data.header import Head, kind_of
from finetti.files.data.layout import Column
from finetti.files.data.ledger import SUMMARY, Ledger, skip_or_keep
from finetti.files.data.options import folded, tidy
from finetti.maths.arrays import Floats, Integers

# How a row's other cells compare with the rest of the table's: named as a summary, or perhaps so; a first cell, or a
# later one, of another kind; a name among names; nothing to go by; or just like the rest.
Label = Literal["summary", "perhaps", "odd", "unusual", "free", "none", "ordinary"]

_SUMS = ("total", "sum", "gesamt", "ergebnis", "totaal", "somme", "итого", "合计", "合計")
_MEANS = ("mean", "average", "avg", "mittel", "durchschnitt", "moyenne", "promedio", "gemiddeld", "среднее", "平均")
_STEMS = (*_SUMS, *_MEANS, "median")
_ENDING = "(s|e|me|wert|summe|ergebnis)?"
# What each statistic is called, among any other words.
_PLAIN_NAMES = {
    "sum": rf"(sub)?({'|'.join(_SUMS)}){_ENDING}",
    "mean": rf"({'|'.join(_MEANS)}){_ENDING}|overall",
    "median": "median",
    "sd": r"st(d|andard)?\.? ?dev\w*",
    "se": r"st(d|andard)?\.? ?err\w*",
}
# These may also be a person, a state or a group.
_SHORT_NAMES = {
    **{
        "sum": "all|s[ou]m+a",
        "mean": "all|m|m[eé]dia",
        "median": "50%",
        "sd": r"s\.?d|std",
        "se": r"s\.?e\.?m?",
        "var": "var(iance)?",
    },
    **{"count": "n|count", "range": "range", "min": "min(imum)?", "max": "max(imum)?", "quartile": "[27]5%|q[13]"},
}
_SUMMARY = re.compile(rf"\b({'|'.join(_PLAIN_NAMES.values())})\b")
_PERHAPS = re.compile(rf"({'|'.join(_SHORT_NAMES.values())})\.? ?:?")
# Ordinary values seldom equal these.
_TELLING = {"sum", "mean", "sd", "se", "var"}
_MAX_AT_AN_END = 12
_MAX_CHAINED = 5000
# A match is asked about if an ordinary value would have had less than this chance of it.
_SUSPICIOUS = {"summary": 1, "perhaps": 0.05, "odd": 0.5, "unusual": 0.2, "free": 0.02, "none": 0.002}
_CERTAIN = 1e-4
# In standard deviations.
_FAR = 6
# Each further row is another try at a match.
_TRIES = 4


def leave_out_summaries(gathered: Gathered, column: Column, values: Floats, ledger: Ledger) -> None:
    def remaining() -> Integers:
        return np.flatnonzero(ledger.used & ~ledger.kept)

    cells = gathered.cells[column]
    labels = next((each for other, each in gathered.cells.items() if other != column), None)
    for direction in (1, -1):
        if labels:
            _named_subtotals(cells, labels, values, remaining()[::direction], ledger)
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


def _named_subtotals(cells: Cells, labels: Cells, values: Floats, rows: Integers, ledger: Ledger) -> None:
    """Rows such as "North total", each of which holds the sum or the mean of those since the last."""
    named = np.zeros(len(values), bool)
    for first, block in labels:
        lower = block.lower()
        if lower.islower() and any(stem in lower for stem in _STEMS):
            texts = lower.split("\n")
            hits = {text for text in set(texts) if _SUMMARY.search(text) or _PERHAPS.fullmatch(text.strip())}
            named[first : first + len(texts)] = [text in hits for text in texts]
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
    """Finds the closing rows that are best explained as statistics of all the others."""
    known = _known_rows(gathered, rows)
    edge: list[int] = []
    labels: list[Label] = []
    for row in rows[:1:-1][:_MAX_AT_AN_END].tolist():
        if row not in known or ledger.kept[row] or (label := _label(row, known, gathered, column)) == "ordinary":
            break
        edge.append(row)
        labels.append(label)
    numbers = values[rows]
    best, size, settled = math.inf, 0, False
    for count in range(1, len(edge) + 1):
        block, held = labels[count - 1 :: -1], numbers[-count:]
        marked = set(block) <= {"summary", "perhaps", "odd"}
        labelled = marked or block[0] == "summary"
        if not labelled and (settled or len(set(held)) < count or (count > 2 and len(rows) > 100_000)):
            continue
        statistics, chances = zip(*_matches(numbers[:-count], held, marked=labelled), strict=True)
        chance = math.prod(chances) * _TRIES ** (count - 1)
        named = list(map(_is_named, (known[row] for row in edge[count - 1 :: -1]), statistics))
        # With nothing to mark them, summaries start with a sum, or with a mean under the table.
        opens = statistics[0] & ({"sum", "mean"} if rows[0] < rows[-1] or chance < _CERTAIN else {"sum"})
        suspicious = chance < min(best, _SUSPICIOUS[block[0]]) and all(statistics) and bool(opens)
        outlying = abs(held[0] - numbers[:-count].mean()) > _FAR * numbers[:-count].std() and len(rows) > 4
        if all(named) and ("summary" in block or count > 1):
            best, size, settled = 0, count, True
        elif suspicious or named[0] or (marked and block[0] == "odd" and (statistics[0] or outlying)):
            best, size, settled = chance, count, marked and all(statistics) and chance < _CERTAIN
    doubtful = max((count for count, label in enumerate(labels, 1) if label == "summary"), default=0)
    # Further in, among other names, Total is a company.
    if doubtful > size and not {"unusual", "free", "none"} & set(labels[size:doubtful]):
        size, settled = doubtful, False
    if settled:
        ledger.leave_out(edge[:size], SUMMARY)
    elif size:
        row = edge[size - 1]
        words = [cell for cell in map(tidy, known[row]) if kind_of(cell) == "text"][:1]
        held_there = " beside ".join([gathered.cells[column].where(row), *map(quoted, words)])
        raise skip_or_keep(f"{held_there}, which could be an observation or a summary.", sorted(edge[:size]))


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
        re.search(rf"\b({_PLAIN_NAMES.get(name, '(?!)')})\b|^({_SHORT_NAMES[name]})\.? ?:?$", folded(cell))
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
            label = _compare(cell, [texts[number] for number in sorted(texts, key=lambda each: abs(each - row))])
            # Past the first column, a gap or a remark says little.
            found.append("unusual" if found and label == "odd" else label)
    if not found or is_blank(known[row][: column.index] + known[row][column.index + 1 :]):
        return "odd" if "odd" in found or (row - 1 in gathered.blank and len(gathered.blank) < 4) else "none"
    ranking: tuple[Label, ...] = ("summary", "perhaps", "odd", "ordinary", "unusual", "free", "none")
    return min(found, key=ranking.index)


def _compare(cell: str, others: list[str]) -> Label:
    """`others` are the column's other cells, the nearest first."""
    if cell and others.count(cell) > 0:
        return "ordinary" if kind_of(cell) in ("text", "date") else "none"
    if not others or (not cell and 4 * others.count("") > len(others)):
        return "none"
    if _SUMMARY.search(folded(cell)) or _PERHAPS.fullmatch(folded(cell)):
        return "summary" if _SUMMARY.search(folded(cell)) else "perhaps"
    shapes = list(map(_shape, others))
    usual = max(set(shapes), key=shapes.count)
    if usual != _shape(cell):
        return "odd" if shapes.count(usual) > len(shapes) / 2 and (usual or not any(others)) else "free"
    if (number := read_number(cell)) is not None:
        numbers = [each for each in map(read_number, others) if each is not None] or [number]
        counts_on = number + 1 in numbers[:2] or number - 1 in numbers[:2]
        # A sum would lie beyond the rest, and a mean in their middle.
        astray = min(numbers) <= number <= max(numbers) and abs(number - np.mean(numbers)) > 0.3 * np.std(numbers)
        return "ordinary" if counts_on or astray else "none"
    if usual == "word":
        if all(len(each) == len(cell) for each in others) and len(others) > 4:
            return "ordinary"
        wordier = re.search("[ :]", cell) and not any(re.search("[ :]", each) for each in others[1:])
        return "odd" if wordier else "free"
    return "ordinary" if cell else "none"


def _shape(cell: str) -> str:
    if re.search(r"\d", cell):
        return "code" if kind_of(cell) == "text" else kind_of(cell)
    return "word" if cell else ""
