"""Reads the chosen columns of a table into a dataset. A reading is used only if the table settles it."""

from collections import deque
from collections.abc import Callable, Iterator
from itertools import islice, pairwise
from typing import Any

import numpy as np

from finetti.core.errors import BadInput
from finetti.core.wording import either, quoted
from finetti.files.data.cells import Cells
from finetti.files.data.companions import broken_rules
from finetti.files.data.dates import are_dates_in_disguise, read_dates
from finetti.files.data.events import counted_by
from finetti.files.data.gathering import Gathered, ask_about_short_rows, ask_about_uncalculated, set_aside
from finetti.files.data.grid import Source, check_height
from finetti.files.data.labels import blanks_as_failures, read_groups, read_outcomes
from finetti.files.data.layout import Column, TableLayout, find_layout
from finetti.files.data.ledger import NO_VALUE, Ledger
from finetti.files.data.numbers import ask_about_codes, has_decimal_commas, read_numbers
from finetti.files.data.options import ROLES, Ambiguity, ImportOptions, OfferedReading, fixed_answers, tidy
from finetti.files.data.summaries import leave_out_summaries, names_a_summary, rows_above_summary
from finetti.files.data.time_order import backwards_note
from finetti.maths.arrays import Flags, Floats
from finetti.studies.data.dataset import COMPANIONS, Companion, Dataset, Groups, Order

_BLOCK_CELLS = 16_384


def read_dataset(source: Source, options: ImportOptions) -> Dataset:
    return Reader(source, find_layout(source, options)).read()


class Reader:
    def __init__(self, source: Source, layout: TableLayout, checkpoint: Callable[[], None] = lambda: None) -> None:
        """`checkpoint` is called now and then, and may raise to cancel the work."""
        self._source, self._layout, self._options = source, layout, layout.options
        self._columns = self._chosen_columns()
        # A summary's label is in the first column besides the observations.
        labels = [each for each in layout.columns if each != self._columns["column"]][:1]
        cells = {each: Cells(each.name, checkpoint) for each in (*labels, *self._columns.values())}
        self._cells = {role: cells[each] for role, each in self._columns.items()}
        self._gathered = Gathered(layout, cells)
        rows, size = layout.grid.rows(), max(_BLOCK_CELLS // layout.width, 64)
        self._blocks = (
            layout.grid.blocks(layout.width) if layout.grid.blocks else iter(lambda: list(islice(rows, size)), [])
        )
        # As far as the reading got, which after a question is not the end.
        self.ledger = Ledger(0, "")

    def scan(self) -> Iterator[float]:
        """The slow part of `read`, for a caller that shows the share of it that is done."""
        for block in self._blocks:
            self._gathered.take(block)
            check_height(self._source.name, self._gathered.height)
            yield min(self._gathered.height / self._layout.grid.height, 1)

    def read(self) -> Dataset:
        try:
            deque(self.scan(), 0)
            return self._read()
        except Ambiguity as question:
            raise self._with_an_end(question).after(self._options) from None

    def _with_an_end(self, question: Ambiguity) -> Ambiguity:
        """Trouble that starts just after a gap may be a second table."""
        last = question.row - 1
        blank = set(self._gathered.blank)
        while last in blank:
            last -= 1
        if question.setting != "skip" or last in (question.row - 1, self._layout.header):
            return question
        end = OfferedReading("last", str(last), f"End the table at row {last:,}")
        return Ambiguity(question.question, [end, *question.answers], question.row)

    def _read(self) -> Dataset:
        source, layout, options, gathered = self._source, self._layout, self._options, self._gathered
        columns, column = self._columns, self._columns["column"]
        ledger = self.ledger = Ledger(gathered.height, options.keep)
        set_aside(gathered, ledger)
        for each in columns.values():
            ask_about_uncalculated(gathered, each, ledger)
        for role in columns.keys() & {"order", "group"}:
            self._fill_blanks(role)
        if "count" in columns and names_a_summary(
            self._cells["column"][ledger.height - int(ledger.used[::-1].argmax())]
        ):
            # A frequency table's Total stands among the observations, and it is the counts that show it.
            counts = self._numbers("count")
            self._require("count", ~np.isnan(counts))
            leave_out_summaries(gathered, columns["count"], counts, ledger)

        labels = None
        if options.per:
            values = read_dates(self._in_use("column"), options.dates, local=True)
        elif options.success or layout.holds_labels(column):
            values, labels = read_outcomes(self._in_use("column"), options, ledger.used)
        else:
            values = self._numbers("column")
            if not columns.keys() & COMPANIONS and (values[~np.isnan(values)] == 1).all() and (values == 1).any():
                values[blanks_as_failures(self._cells["column"], options, ledger.used)] = 0
        ledger.leave_out(np.flatnonzero(np.isnan(values)), NO_VALUE)
        if not (labels or options.per):
            self._leave_out_summaries_and_codes(values)
        ask_about_short_rows(gathered, self._cells["column"], ledger)

        beside = {role: self._numbers(role) for role in COMPANIONS if role in columns}
        dated = "order" in columns and self._is_dated()
        if "order" in columns:
            beside["order"] = read_dates(self._in_use("order"), options.dates) if dated else self._numbers("order")
        for role, numbers in beside.items():
            self._require(role, ~np.isnan(numbers))
        if "group" in columns:
            codes, names = read_groups(self._in_use("group"), options)
            self._require("group", codes >= 0)
        for _, role, broken, fault in broken_rules(values, beside):
            if (broken := broken & ledger.used).any():
                raise self._cells[role].question(int(broken.argmax()), fault)
        if "count" in beside:
            ledger.leave_out(np.flatnonzero(beside["count"] == 0), "a count of 0")

        rows = np.flatnonzero(ledger.used)
        if not len(rows):
            needed = either([quoted(each.name) for each in columns.values()])
            raise BadInput(f"No row can be used: each is left out, or its {needed} is empty or NA.", "column")
        order = None
        if (times := beside.pop("order", None)) is not None:
            rows = rows[np.argsort(times[rows], kind="stable")]
            order = Order(columns["order"].name, times[rows], dated)
        companions: dict[str, Any] = {role: Companion(columns[role].name, each[rows]) for role, each in beside.items()}
        timed = any(each.index in layout.grid.durations for each in columns.values())
        notes = [ledger.note(), "Durations are in seconds." * timed, layout.grid.note]
        notes.append("" if order or options.per else backwards_note(layout, column))
        dataset = Dataset(
            source=tidy(f"{source.name}, sheet {options.sheet}" if len(source.sheets) > 1 else source.name),
            column=column.name,
            values=values[rows] + 0.0,
            rows=rows,
            left_out=ledger.observations_left_out(),
            labels=labels,
            order=order,
            groups=Groups.in_use(columns["group"].name, codes[rows], names) if "group" in columns else None,
            note=" ".join(filter(None, notes)),
            **companions,
        )
        return counted_by(options.per, dataset) if options.per else dataset

    def _leave_out_summaries_and_codes(self, values: Floats) -> None:
        """A total may look like a code, and a code may keep a total from adding up."""
        ledger, cells = self.ledger, self._cells["column"]
        try:
            leave_out_summaries(self._gathered, self._columns["column"], values, ledger)
        except Ambiguity as question:
            ask_about_codes(cells, values, ledger.used & (np.arange(len(values)) != question.row), self._options)
            raise
        ask_about_codes(cells, values, ledger.used, self._options)

    def _chosen_columns(self) -> dict[str, Column]:
        layout, options = self._layout, self._options
        columns = {role: layout.find(getattr(options, role), role) for role in ROLES if getattr(options, role)}
        if "column" not in columns:
            free = [each for each in layout.columns if each not in columns.values()] or list(layout.columns)
            likely = [each for each in free if (each.kind == "date") == bool(options.per)] or free
            if len(likely) > 1:
                answers = [OfferedReading("column", each.name, quoted(each.name)) for each in free]
                raise Ambiguity("Which column holds the observations?", answers)
            columns = {"column": likely[0]} | columns
        column = columns["column"]
        for role, each in columns.items():
            if (other := next(one for one in columns if columns[one] == each)) != role:
                raise BadInput(f"{role} and {other} must be two columns, not both {quoted(each.name)}.", role)
        clashing = ("order", "trials", "exposure", "se", "success") if options.per else ("trials", "exposure", "se")
        if len(given := [name for name in ("per", *clashing) if getattr(options, name)]) > 1:
            raise BadInput(f"Set {given[0]} or {given[1]}, not both.", given[1])
        if column.kind == "date" and not (options.per or options.success):
            raise Ambiguity(
                f"Column {quoted(column.name)} holds dates. Are they events to count?", fixed_answers("per")
            )
        return columns

    def _in_use(self, role: str) -> Cells:
        """With no text in the rows that are left out, which may hold anything, or where the user says there is none."""
        cells, unwanted = self._cells[role], ~self.ledger.used
        if missing := {cell.lower() for cell in self._options.listed("missing")}:
            marked = cells.holding(missing)
            self.ledger.leave_out(np.flatnonzero(marked), NO_VALUE if role == "column" else self._lack(role))
            unwanted |= marked
        cells.blank_out(unwanted)
        return cells

    def _numbers(self, role: str) -> Floats:
        layout = self._layout
        # Other columns never settle the decimal mark, but they can put it in doubt.
        nearby = ["\n".join(layout.cells(each)) for each in layout.columns if each.kind == "number"]
        doubted = layout.grid.separator == ";" or (layout.grid.separator != "," and has_decimal_commas(nearby))
        return read_numbers(self._in_use(role), self._options, points_doubted=doubted)

    def _is_dated(self) -> bool:
        return self._columns["order"].kind in ("date", "text") or are_dates_in_disguise(self._in_use("order"))

    def _lack(self, role: str) -> str:
        return f"no {quoted(self._columns[role].name)}"

    def _require(self, role: str, filled: Flags) -> None:
        self.ledger.leave_out(np.flatnonzero(~filled), self._lack(role))

    def _fill_blanks(self, role: str) -> None:
        """Merged cells repeat the one above. So may blanks, where each name or date is written only once."""
        column, cells = self._columns[role], self._cells[role]
        fill = np.zeros(self.ledger.height + 1, bool)
        fill[[row for row in self._layout.grid.merged.get(column.index, ()) if row < len(fill)]] = True
        sample = self._layout.cells(column)[: rows_above_summary(self._layout)]
        in_runs = any(cell and cell == below for cell, below in pairwise(sample))
        blanks = sample.count("")
        written_once = blanks and len(set(sample)) == len(sample) - blanks + 1 and role == "group"
        if self._options.blanks == "above":
            fill = cells.holding({""}) & self.ledger.used
            fill[: int((self.ledger.used & ~fill).argmax())] = False
        elif not self._options.blanks and sample[0] and not in_runs and (written_once or 4 * blanks >= len(sample)):
            blank = np.flatnonzero(cells.holding({""}) & self.ledger.used & ~fill)
            if len(blank):
                question = f"Row {blank[0]:,} of column {quoted(column.name)} is blank. Does it repeat the one above?"
                raise Ambiguity(question, fixed_answers("blanks"), int(blank[0]))
        if fill.any():
            cells.fill_down(fill)
