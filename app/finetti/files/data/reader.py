"""Reads the chosen columns of a table into a dataset, a block of rows at a time."""

from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from finetti.core.errors import BadInput
from finetti.core.wording import counted, either, quoted
from finetti.files.data.cells import Cells, is_blank, is_missing
from finetti.files.data.companions import broken_rules
from finetti.files.data.dates import read_dates
from finetti.files.data.labels import read_groups, read_outcomes
from finetti.files.data.layout import Column, Layout, find_layout
from finetti.files.data.numbers import read_numbers
from finetti.files.data.options import Options, Question, tidy
from finetti.files.data.sources import Source
from finetti.files.data.summaries import called_totals, cut_ending, subtotals, summary_note, unlabelled_total_note
from finetti.maths.arrays import Flags, Floats, Integers
from finetti.studies.data.dataset import COMPANIONS, Companion, Dataset, Groups, Order

# Hears the share of the work that is done, and may raise to cancel it.
Progress = Callable[[float], None]

_BLOCK_CELLS = 16_384
_SHARE_OF_GATHERING = 0.8


class _Gathered(NamedTuple):
    cells: dict[Column, Cells]
    empty_rows: int
    # The rows that were cut off as summaries, and those among the rest that are called totals.
    closing: list[int]
    totals: list[int]


def read_dataset(
    source: Source, options: Options, progress: Progress = lambda _: None, layout: Layout | None = None
) -> Dataset:
    """A `layout` that was previewed is the one that is read."""
    layout = layout or find_layout(source, options)
    options = replace(options, sheet=layout.sheet)
    column = layout.find(options.column, "column") if options.column else _only_column(layout)
    order = layout.find(options.order, "order") if options.order else None
    group = layout.find(options.group, "group") if options.group else None
    for option, other in (("order", order), ("group", group)):
        if other == column:
            raise BadInput(f"{option} must be another column than the observations, {quoted(column.name)}.", option)

    beside = {role: layout.find(getattr(options, role), role) for role in COMPANIONS if getattr(options, role)}
    chosen = [each for each in (column, order, group, *beside.values()) if each]
    cells, empty_rows, closing, totals = _gather(source, layout, options, chosen, progress)

    def numbers(each: Column) -> Floats:
        return read_numbers(cells[each], options.decimal, layout.decimal_marks(), source.separator(options))

    if column.kind == "date" and not options.success:
        raise BadInput(f"Column {quoted(column.name)} holds dates, which can only be the order.", "column")
    labelled = bool(options.success) or layout.holds_labels(column)
    values, labels = read_outcomes(cells[column], options) if labelled else (numbers(column), None)
    totals = subtotals(values, totals, layout.first_row)
    values[np.array(totals, dtype=int) - layout.first_row] = np.nan
    present = ~np.isnan(values)
    notes = [*layout.notes, summary_note(totals + closing), unlabelled_total_note(values, layout.first_row)]

    def require(each: Column, filled: Flags) -> None:
        if lacking := int((present & ~filled).sum()):
            notes.append(f"Left out for having no {quoted(each.name)}: {counted(lacking, 'observation')}.")
        present[~filled] = False

    if order:
        # Cells beside a missing observation are not needed, so they may hold anything.
        cells[order].blank_out(~present)
        times = read_dates(cells[order], options.dates) if order.kind in ("date", "text") else numbers(order)
        require(order, ~np.isnan(times))
    if group:
        codes, names = read_groups(cells[group])
        require(group, codes >= 0)
        notes += [f"{quoted(name)} is read as the name of a group." for name in names if is_missing(name)][:1]
    extras = {role: numbers(each) for role, each in beside.items()}
    for role, each in beside.items():
        require(each, ~np.isnan(extras[role]))
    for role, _, broken, fault in broken_rules(values, extras):
        if (broken & present).any():
            raise BadInput(f"Row {layout.first_row + (broken & present).argmax():,} has a number {fault}.", role)
    if "count" in extras:
        present &= extras["count"] > 0
    kept = np.flatnonzero(present)
    if not len(kept):
        names = [quoted(each.name) for each in chosen]
        raise BadInput(f"No row can be used: in every one, column {either(names)} is empty or NA.", "column")
    if order:
        kept = kept[np.argsort(times[kept], kind="stable")]
    companions: dict[str, Any] = {role: Companion(each.name, extras[role][kept]) for role, each in beside.items()}
    return Dataset(
        **companions,
        source=tidy(f"{source.name}, sheet {layout.sheet}" if len(source.sheets) > 1 else source.name),
        column=column.name,
        values=values[kept] + 0.0,
        rows=kept + layout.first_row,
        left_out=len(values) - len(kept) - empty_rows - len(totals),
        labels=labels,
        order=Order(order.name, times[kept], order.kind in ("date", "text")) if order else None,
        groups=_groups_in_use(group.name, codes[kept], names) if group else None,
        note=" ".join(filter(None, notes)),
    )


def _only_column(layout: Layout) -> Column:
    numeric = [column for column in layout.columns if column.kind == "number"]
    if len(layout.columns) == 1 or (len(numeric) == 1 and all(each.kind != "text" for each in layout.columns)):
        return (numeric or layout.columns)[0]
    answers = {column.name: quoted(column.name) for column in layout.columns}
    raise Question("Which column holds the observations?", "column", answers)


def _groups_in_use(column: str, codes: Integers, names: list[str]) -> Groups:
    used = np.bincount(codes, minlength=len(names)) > 0
    return Groups(column, (np.cumsum(used) - 1)[codes], tuple(names[code] for code in np.flatnonzero(used)))


def _gather(source: Source, layout: Layout, options: Options, chosen: list[Column], progress: Progress) -> _Gathered:
    cells = {each: Cells(each.name, layout.first_row, lambda: progress(_SHARE_OF_GATHERING)) for each in chosen}
    rows = islice(source.rows(options), layout.first_row - 1, None)
    height, size = source.height(options), max(_BLOCK_CELLS // layout.width, 64)
    row, empty_rows = layout.first_row, 0
    closing: list[int] = []
    totals: list[int] = []
    block = list(islice(rows, size))
    while block:
        progress(_SHARE_OF_GATHERING * min(row / height, 1))
        ahead = list(islice(rows, size))
        if len(ahead) < size:
            block, ahead = block + ahead, []
            closing = cut_ending(block, row, labelled=len(layout.columns) > 1)
        if block:
            _even_out(block, row, layout.width)
            if layout.columns[0] != chosen[0]:
                totals += called_totals(list(map(itemgetter(layout.columns[0].index), block)), row)
            for column, gathered in cells.items():
                texts = list(map(itemgetter(column.index), block))
                gathered.add(texts)
                # A gap in a lone column is an empty cell, and counts as left out.
                if column is chosen[0] and len(layout.columns) > 1 and not all(map(str.strip, texts)):
                    empty_rows += sum(map(is_blank, block))
        row, block = row + len(block), ahead
    if not cells[chosen[0]].blocks:
        raise BadInput(f"{quoted(source.name)} has no rows of data.", "file")
    return _Gathered(cells, empty_rows, closing, totals)


def _even_out(block: list[list[str]], first_row: int, width: int) -> None:
    """Pads short rows. A long one is refused, since its cells may have slipped sideways."""
    if set(map(len, block)) == {width}:
        return
    for index, cells in enumerate(block):
        if len(cells) < width:
            cells += [""] * (width - len(cells))
        elif len(cells) > width and not is_blank(cells[width:]):
            message = f"Row {first_row + index:,} has more cells than the table has columns"
            advice = "Put quotes round any cell that holds the separator, or choose another separator or header row"
            raise BadInput(f"{message}: {quoted(tidy(' | '.join(cells)))}. {advice}.", "file")
