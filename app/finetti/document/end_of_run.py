"""Which of a view's values belong to the transport's last step, whatever step the picture is paused at."""

import re

from finetti.core.plain_values import plain
from finetti.document.answer_keys import AnswerKey
from finetti.document.marking import answer_in
from finetti.studies.study import Result

_FINAL = "final_.+"
_OF_ALL_THE_DATA = "(?!(model|truth|a|b|success|left_out|note)$).+"
# By view, a pattern for their names. The other views' values hold at every step.
_END_VALUES = {
    "overview": f"crossings|{_FINAL}",
    "paths": _FINAL,
    "wrong-model": _FINAL,
    "urn": ".+",
    "urn-histogram": "(?!limit|exact_mean).+",
    "merging": ".+",
    **dict.fromkeys(("estimate", "predict", "compare", "change", "data"), _OF_ALL_THE_DATA),
}


def end_values(view: str, result: Result) -> set[str]:
    pattern = _END_VALUES.get(view, "") if result.steps else ""
    return {name for name in result.values() if re.fullmatch(pattern, name)}


def key_at_step(name: str, step: int, result: Result) -> str:
    """The key for this value at an earlier step, as an author would write it. Empty where the table has none."""
    table, column = result.table(), name.removeprefix("final_")
    if column not in table:
        return ""
    first = next(iter(table))
    # A table has a row for each step, which may or may not include step 0.
    first_step = result.steps + 1 - len(table[first])
    if first_step not in (0, 1) or step < first_step:
        return ""
    at = str(plain(table[first][step - first_step]))
    return "" if answer_in(result, AnswerKey(column, first, at)) is None else f"{column} where {first} = {at}"
