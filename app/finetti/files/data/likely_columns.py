"""The columns that the preview picks at first. The user sees them before they are used, so a guess will do."""

import re
from collections.abc import Mapping
from itertools import chain, filterfalse, pairwise

import numpy as np

from finetti.files.data.companions import broken_rules
from finetti.files.data.layout import Column, TableLayout
from finetti.files.data.numbers import read_count
from finetti.files.data.options import ROLES
from finetti.files.data.summaries import rows_above_summary
from finetti.files.data.time_order import holds_times, likely_order
from finetti.studies.data.dataset import COMPANIONS

LIKELY_ROLES = ("column", "order", "group", "trials")
_IDENTIFIERS = re.compile("id|index|replicate|rep|samples")
_GROUPS = re.compile("variant|variation|group|arm|treatment|condition|version|campaign|labels")
_TRIALS = re.compile(
    "n|trials|attempts|tries|visitors|visits|users|sessions|impressions|sent|recipients|patients|participants|subjects"
)
# One person may make several, so people are the better trials.
_VISITS = re.compile("visits|sessions")
_SUCCESSES = re.compile(
    "successes|conversions|converted|clicks|opens|signups|purchases|orders|wins|hits|passed|deaths|responders|cured"
)
_OUTCOMES = re.compile("outcome|success|converted|conversion|clicked|purchased|bought")
_WORDS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W_]+")


def likely_columns(layout: TableLayout, chosen: Mapping[str, str]) -> dict[str, str]:
    """Import options to add to those `chosen`. There are none once the observations are chosen."""
    if "column" in chosen:
        return {}
    free = [column for column in layout.columns if column.name not in (chosen.get(role) for role in ROLES)]
    order = None if chosen.keys() & {"order", "per"} else likely_order(layout, free)
    is_plain = not chosen.keys() & {"trials", "exposure", "se", "success", "per"}
    likely = _successes_and_trials(layout, free) if is_plain else {}
    likely = likely or {"column": _observations(layout, [each for each in free if each != order], free)}
    # Dates that are the observations are events to count.
    if order and likely["column"] != order and likely["column"].kind != "date":
        likely["order"] = order
    groups = (each for each in free if each not in likely.values() and _could_be_groups(layout, each))
    if "group" not in chosen and (group := next(groups, None)):
        likely["group"] = group
    return {role: column.name for role, column in likely.items()}


def with_picks_kept(layout: TableLayout, chosen: dict[str, str], new_observations: str) -> dict[str, str]:
    """At the user's first choice, what was picked counts as chosen. Trials go only with their own successes."""
    picks = {} if "column" in chosen else {role: getattr(layout.options, role) for role in LIKELY_ROLES}
    if new_observations and not chosen.keys() & COMPANIONS:
        likely = likely_columns(layout, {})
        picks["trials"] = likely.get("trials", "") if likely["column"] == new_observations else ""
    return picks | chosen


def _observations(layout: TableLayout, untimed: list[Column], free: list[Column]) -> Column:
    """The first that could be observations, and does not just number or name the rows."""

    def rises(column: Column) -> bool:
        numbers = list(filterfalse(np.isnan, layout.numbers(column)))
        return len(numbers) > 1 and all(before < after for before, after in pairwise(numbers))

    def in_turn(columns: list[Column]) -> chain[Column]:
        numeric = [column for column in columns if column.kind == "number"]
        two_valued = (each for each in columns if each.kind == "text" and len(layout.labels(each)) <= 2)
        dated = (column for column in columns if column.kind == "date")
        return chain(filterfalse(rises, numeric), two_valued, reversed(numeric), dated)

    measured = [each for each in untimed if not _is_named(each, _IDENTIFIERS) and not _is_named(each, _GROUPS)]
    outcomes = [each for each in measured if _is_named(each, _OUTCOMES)]
    timeless = list(filterfalse(holds_times, measured))
    return next(chain(*map(in_turn, (outcomes, timeless, measured, free)), layout.columns))


def _successes_and_trials(layout: TableLayout, free: list[Column]) -> dict[str, Column]:
    """A few rows that do not fit are for the reader to ask about. If most do not, the successes are plain numbers."""
    numeric = sorted((each for each in free if each.kind == "number"), key=lambda each: _is_named(each, _VISITS))
    successes, trials = ([each for each in numeric if _is_named(each, names)] for names in (_SUCCESSES, _TRIALS))
    if not (successes and trials):
        return {}
    for column in successes:
        misfits = [_share_of_misfits(layout, column, each) for each in trials]
        if min(misfits) <= 0.5:
            return {"column": column, "trials": trials[misfits.index(min(misfits))]}
    return {"column": successes[0]}


def _share_of_misfits(layout: TableLayout, successes: Column, trials: Column) -> float:
    both = np.array([list(map(read_count, layout.cells(each))) for each in (successes, trials)], float)
    some, whole = both[:, ~np.isnan(both).any(axis=0)]
    broken = np.any([rows for _, _, rows, _ in broken_rules(some, {"trials": whole})], axis=0)
    return float(broken.mean()) if len(some) else 1


def _could_be_groups(layout: TableLayout, column: Column) -> bool:
    """A blank would leave its row out, which is the user's choice to make."""
    cells = layout.cells(column)[: rows_above_summary(layout)]
    return _is_named(column, _GROUPS) and column.kind != "date" and all(cells)


def _is_named(column: Column, names: re.Pattern[str]) -> bool:
    """By its last word, so "Unique clicks" and "Campaign name" count, and "Non-responders" does not."""
    words = [word for word in map(str.lower, _WORDS.findall(column.name)) if word != "name"]
    return bool(words and names.fullmatch(words[-1])) and words[-2:-1] not in (["non"], ["not"])
