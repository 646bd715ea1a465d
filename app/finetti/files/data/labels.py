"""Columns of words: successes and failures, and the names of groups."""

from difflib import get_close_matches

import numpy as np

from finetti.core.errors import BadInput
from finetti.core.typed_numbers import write_real
from finetti.core.wording import either, quoted
from finetti.files.data.cells import (
    OPPOSITES,
    PLAINLY_MISSING,
    Cells,
    is_missing,
    literal_answer,
    missing_answer,
    read_number,
)
from finetti.files.data.ledger import skip_answer
from finetti.files.data.options import Ambiguity, ImportOptions, OfferedReading, fixed_answers, folded, tidy
from finetti.maths.arrays import Flags, Floats, Integers
from finetti.studies.data.dataset import MAX_GROUPS

_MAX_OUTCOMES = 50
_LONGEST_LABEL = 200


def label_key(cell: str) -> str:
    """Equal for "Yes" and " yes", for 1 and 1.0, and for all dashes."""
    number = read_number(cell)
    key = folded(cell) if number is None else write_real(number)
    return "-" if key in ("–", "−") else key


def read_groups(cells: Cells, options: ImportOptions) -> tuple[Integers, list[str]]:
    """Each cell's code, −1 where it is empty, and the names. "NA" is asked about, as it may be North America."""
    codes, names = _code(cells, MAX_GROUPS, "groups")
    literal = set(map(folded, options.listed("literal")))
    for code, name in enumerate(names):
        if is_missing(name) and folded(name) not in {*literal, "none"}:
            raise _label_or_gap(cells, codes == code, name)
    return codes, names


def read_outcomes(cells: Cells, options: ImportOptions, used: Flags) -> tuple[Floats, tuple[str, str]]:
    """1 for a success, 0 for a failure and NaN for neither, with the labels of 0 and 1."""
    codes, names = _code(cells, _MAX_OUTCOMES, "labels")
    keys = list(map(label_key, names))
    success = label_key(options.success)
    literal = {success, *map(label_key, options.listed("literal")), "-" if "+" in keys else ""}
    gaps = [code for code, key in enumerate(keys) if is_missing(key) and key not in literal]
    # Each label's key, with the code of its first spelling.
    labels = {key: keys.index(key) for code, key in enumerate(keys) if code not in gaps}
    for code in gaps:
        paired = bool(_plain_success(set(labels)))
        word = keys[code] in ("none", "missing") and not paired
        if labels and (word or (len(labels) == 1 and not (keys[code] in PLAINLY_MISSING and paired))):
            raise _label_or_gap(cells, codes == code, names[code])
    success = success or _plain_success(set(labels))
    if labels and success not in labels and not _is_absent_rightly(success, set(labels), options):
        shown = [names[code] for code in labels.values()]
        missed = f", and no {quoted(options.success)}" if options.success else ""
        held = f"Column {quoted(cells.name)} holds {either([quoted(name) for name in shown[:6]], 'and')}{missed}."
        answers = [OfferedReading("success", name, quoted(name)) for name in shown]
        answers += fixed_answers("others", "failure") * (len(labels) == 1 and bool(success) and not options.others)
        raise Ambiguity(f"{held} Which label is a success?", answers)

    by_code = [float(key == success) if key in labels else np.nan for key in keys]
    outcomes = np.array([*by_code, np.nan])[codes]
    failures = [code for key, code in labels.items() if key != success]
    failures.sort(key=lambda code: -np.count_nonzero(codes == code))
    if len(failures) > 1 and options.others != "failure":
        if not options.others:
            row = int((codes == failures[-1]).argmax())
            answers = [*fixed_answers("others", "failure"), missing_answer(names[failures[-1]]), skip_answer([row])]
            raise cells.question(row, "a third label", *answers)
        outcomes[(outcomes == 0) & ~np.isin(codes, [c for c, key in enumerate(keys) if key == keys[failures[0]]])] = (
            np.nan
        )
        del failures[1:]
    if labels and not failures:
        outcomes[blanks_as_failures(cells, options, used)] = 0
    one = names[labels[success]] if success in labels else tidy(options.success) or success
    return outcomes, (names[failures[0]] if len(failures) == 1 else f"not {one}", one)


def blanks_as_failures(cells: Cells, options: ImportOptions, used: Flags) -> Flags:
    """In a column that holds nothing but ticks, a blank may mean no."""
    blank = cells.holding({""}) & used
    if blank.any() and not options.others:
        row = int(blank.argmax())
        question = f"Column {quoted(cells.name)} holds one label, and blanks as in row {row:,}. Is a blank a failure?"
        raise Ambiguity(question, fixed_answers("others"), row)
    return blank & (options.others == "failure")


def _label_or_gap(cells: Cells, holding: Flags, name: str) -> Ambiguity:
    fault = "which could be a label or a missing value"
    return cells.question(int(holding.argmax()), fault, literal_answer(name), missing_answer(name))


def _plain_success(keys: set[str]) -> str:
    fitting = [pair[0] for pair in OPPOSITES if set(pair) >= keys]
    return fitting[0] if len({success in keys for success in fitting}) == 1 and keys else ""


def _is_absent_rightly(success: str, keys: set[str], options: ImportOptions) -> bool:
    """Whether every row is a failure, and the success is not just mistyped."""
    if not success or len(keys) > 1:
        return False
    confirmed = options.others == "failure" and not get_close_matches(success, keys)
    return confirmed or {success, *keys} in map(set, OPPOSITES)


def _code(cells: Cells, most: int, noun: str) -> tuple[Integers, list[str]]:
    """Codes in order of first appearance, with −1 for an empty cell, and each code's first spelling."""
    by_key = {"": -1}
    by_cell: dict[str, int] = {}
    names: list[str] = []
    codes = []
    for _, block in cells:
        texts = block.split("\n")
        for text in dict.fromkeys(texts):
            if text not in by_cell:
                by_cell[text] = by_key.setdefault(folded(text), len(names))
                if by_cell[text] == len(names):
                    names.append(tidy(text)[:_LONGEST_LABEL])
        if len(names) > most:
            message = f"Column {quoted(cells.name)} holds more than {most:,} different {noun}, such as"
            raise BadInput(f"{message} {quoted(names[0])} and {quoted(names[1])}. Choose another.", "column")
        codes.append(np.fromiter(map(by_cell.__getitem__, texts), np.int64, len(texts)))
    return np.concatenate(codes), names
