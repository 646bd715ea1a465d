"""What Change says: at each date as the rows arrive, with hindsight, and in the report."""

import math

import numpy as np

from finetti.core.wording import counted, either, number, percent, probability, quoted
from finetti.models.change.shapes import readings
from finetti.studies.data.dataset import SECONDS_A_DAY
from finetti.studies.inference.change.summary import Summary
from finetti.studies.inference.words import interval_text, level_text, theta_name, to_width

# The sentence names this many changes, the latest ones. The report names more.
_NAMED, _REPORTED = 3, 30
_SURE = 0.95
_WORTH_SAYING = 0.4
_NEARLY_UNEVEN, _ENOUGH_TO_SHUFFLE = 0.1, 12
# With more outliers than this, they are not named, and the level of the rest is not called the mean.
_FEW_OUTLIERS = 2
# By their length in days.
_CYCLES = {1: ("daily", "day"), 7: ("weekly", "week"), 365: ("yearly", "year")}


def _sets_many_aside(summary: Summary) -> bool:
    return len(summary.outliers) > _FEW_OUTLIERS


def level_name(summary: Summary) -> str:
    if _sets_many_aside(summary):
        return "the typical wait" if summary.sample.model == "exponential" else "the typical level"
    return "the usual wait" if summary.sample.model == "exponential" else theta_name(summary.sample)


def chance_text(chance: float) -> str:
    return "over 0.99" if chance > 0.99 else "under 0.01" if chance < 0.01 else probability(chance, 2)


def stretch_level(summary: Summary, stretch: int) -> str:
    lower, mean, upper = (float(each[stretch]) for each in summary.band_as_seen(summary.stretches))
    return to_width(mean, upper - lower)


def stretch_spread(summary: Summary, stretch: int) -> str:
    first, stop = summary.analysis.bounds[stretch : stretch + 2]
    values, weights = readings(summary.analysis.rows[first:stop])
    return number(float(values[weights > 0].std(ddof=1)), 2)


def as_it_stood(summary: Summary, step: int) -> str:
    analysis = summary.analysis
    if not step:
        return "Before any data, the odds are even that the series changes somewhere."
    lower, mean, upper = (float(each[step - 1]) for each in summary.band_as_seen(summary.as_known))
    rung = [alarm for alarm in analysis.alarms if alarm <= step]
    alarm = "No alarm yet."
    if rung:
        alarm = "The alarm sounds now." if rung[-1] == step else f"The alarm sounded {_at(summary, rung[-1])}."
    if analysis.edges[step] - 1 in analysis.outliers:
        alarm += " The latest value is far off, and it is too early to tell why."
    return (
        f"Knowing only the data up to {summary.when(analysis.edges[step] - 1)}, the chance of a change so far is "
        f"{chance_text(1 - analysis.count_laws[step, 0])}, and {level_name(summary)} is about "
        f"{to_width(mean, upper - lower)}. {alarm}"
    )


def with_hindsight(summary: Summary) -> str:
    analysis = summary.analysis
    verdict, unsettled = analysis.reading.verdict, analysis.reading.unsettled
    answers = {"change": _changes, "trend": _trend, "wander": _wander, "unsure": _unsure, "steady": _steady}
    if unsettled and verdict == "unsure":
        answer = [_before_end(summary)]
    else:
        answer = [answers[verdict](summary), _with_outliers(summary), _alarms(summary)]
    parts = [_unsettled(summary), _groups(summary), _cycle(summary), _screening(summary), *answer, resolution(summary)]
    return " ".join(filter(None, parts))


def unsettled_values(summary: Summary) -> str:
    values = readings(summary.sample.rows[list(summary.analysis.reading.unsettled)])[0]
    width = float(np.abs(values - summary.as_seen(summary.stretches.mean[-1])).min())
    return either([to_width(value, width / 10) for value in values.tolist()], "and")


def _unsettled(summary: Summary) -> str:
    analysis, rows = summary.analysis, list(summary.analysis.reading.unsettled)
    if not rows:
        return ""
    block = max(int(np.searchsorted(analysis.edges, rows[0])) - 1, 0)
    level = float(summary.as_seen(summary.as_known.mean[block]))
    evened = readings((analysis.cycle.rows if analysis.cycle else summary.sample.rows)[rows])[0]
    side = "above" if evened.min() > level else "below" if evened.max() < level else "from"
    listed = unsettled_values(summary)
    latest = f"value ({listed}) is" if len(rows) == 1 else f"{len(rows)} values ({listed}) are"
    return (
        f"The latest {latest} far {side} the level before. It is too early to tell whether that is a change or "
        f"{'an outlier' if len(rows) == 1 else 'a blip'}."
    )


def cycle_words(summary: Summary) -> tuple[str, str]:
    """Such as: a weekly cycle; the week."""
    cycle, order = summary.analysis.cycle, summary.sample.dataset.order
    assert cycle
    for days, (adjective, noun) in _CYCLES.items():
        if order and order.dates and math.isclose(cycle.length, days * SECONDS_A_DAY, rel_tol=0.03):
            return f"a {adjective} cycle", f"the {noun}"
    return f"a cycle of {cycle.period} rows", "the cycle"


def _cycle(summary: Summary) -> str:
    if not summary.analysis.cycle:
        return ""
    cycle, turn = cycle_words(summary)
    return f"There is {cycle}, so levels are averages over {turn}."


def _with_outliers(summary: Summary) -> str:
    """What Estimate would say of the stretches that were named."""
    if not _sets_many_aside(summary) or summary.analysis.reading.verdict not in ("change", "steady"):
        return ""
    lower, _, upper = summary.band_as_seen(summary.stretches)
    means = list(map(to_width, summary.plain_means.tolist(), (upper - lower).tolist()))[-_NAMED - 1 :]
    return f"With the outliers, the {'mean is' if len(means) == 1 else 'means are'} {either(means, 'and')}."


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]


def _at(summary: Summary, edge: int) -> str:
    when = summary.when(summary.analysis.edges[edge] - 1)
    if summary.sample.dataset.per in ("month", "year") or when.isdigit():
        return f"in {when}"
    return f"at {when}" if " " in when else f"on {when}"


def _groups(summary: Summary) -> str:
    groups = summary.sample.dataset.groups
    return f"The groups in {quoted(groups.column)} are taken as one series." if groups else ""


def _screening(summary: Summary) -> str:
    analysis, parts = summary.analysis, []
    if analysis.dispersion > 1:
        rows = "waits" if summary.sample.model == "exponential" else "counts"
        times = number(analysis.dispersion, 2)
        parts.append(f"the {rows} are overdispersed ({times} times the variance), which is allowed for")
    outliers = summary.outliers.tolist()
    named = either([summary.when(index) for index in outliers[:_FEW_OUTLIERS]], "and")
    if _sets_many_aside(summary):
        parts.append(f"the tails are heavy, so {counted(len(outliers), 'outlier')} are set aside")
    elif outliers:
        is_one = len(outliers) == 1
        verb = "is an outlier, not a change, and is" if is_one else "are outliers, not changes, and are"
        # What came before the first row is not known, so it may have been a change.
        if outliers[0] == 0:
            verb = "is far off, and is" if is_one else "are far off, and are"
        parts.append(f"{named} {verb} set aside")
    return _capital("; ".join(parts)) + "." if parts else ""


def _move(summary: Summary, index: int, *, first: bool) -> str:
    """Such as: fell from 1,100 to 850 after 1898 (95% interval 1896 to 1899)."""
    change = summary.changes[index]
    if change.of_spread:
        what = f"kept its level while the sd went from {stretch_spread(summary, index)} to "
        what += stretch_spread(summary, index + 1)
    else:
        before, after = summary.as_seen(summary.stretches.mean[index : index + 2])
        start = f" from {stretch_level(summary, index)}" * first
        what = f"{'rose' if after > before else 'fell'}{start} to {stretch_level(summary, index + 1)}"
    doubt = f"; chance {chance_text(change.chance)}" * (change.chance < _SURE)
    level, (likeliest, between) = level_text(summary.level), summary.dates_of(change)
    if change.earliest < change.latest:
        date = f"after {likeliest} ({f'{level} interval ' * first}{between}{doubt})"
    else:
        date = f"just after {likeliest}" + f" (at least {level} sure of the date{doubt})" * (first or bool(doubt))
    return f"{'probably ' * bool(doubt)}{what} {date}"


def _moves(summary: Summary, most: int) -> str:
    count = len(summary.changes)
    named = range(max(count - most, 0), count)
    moves = either([_move(summary, index, first=index == named[0]) for index in named], "and")
    lead = f"changed {count:,} times. Most recently it " * (count > most)
    return f"{_capital(level_name(summary))} {lead}{moves}."


def _changes(summary: Summary) -> str:
    analysis, moves = summary.analysis, _moves(summary, _NAMED)
    if analysis.reading.may_be_trend:
        return f"{moves} A gradual trend fits about as well."
    if analysis.reading.is_step_on_trend and (shapes := analysis.reading.shapes):
        return f"A trend, with one step after {summary.briefly(shapes.main_step - 1)}, fits better than steps. {moves}"
    more = float(analysis.count_laws[-1, len(summary.changes) + 1 :].sum())
    # Heavy tails would inflate that chance.
    if more < _WORTH_SAYING or len(summary.changes) >= _NAMED or analysis.has_heavy_tails:
        return moves
    places, elsewhere = analysis.edges[1:], analysis.screened.chances.copy()
    for change in summary.changes:
        elsewhere[(places >= change.earliest) & (places <= change.latest)] = 0
    likeliest = summary.briefly(places[elsewhere.argmax()] - 1)
    return f"{moves} There may be another change (chance {chance_text(more)}), perhaps after {likeliest}."


def _trend(summary: Summary) -> str:
    shapes = summary.analysis.reading.shapes
    assert shapes
    curve = summary.as_seen(shapes.curve[np.isfinite(shapes.curve)])
    reach = float(np.ptp(curve))
    decimals = 1 - math.floor(math.log10(reach or 1))
    first, last, least, most = (
        to_width(round(float(each), decimals), reach) for each in (*curve[[0, -1]], curve.min(), curve.max())
    )
    if abs(curve[-1] - curve[0]) < reach / 2:
        course = f"moves gradually between about {least} and {most}"
    else:
        course = f"{'rises' if curve[-1] > curve[0] else 'falls'} gradually, from about {first} to {last}"
    return f"This is a trend, not a step: {level_name(summary)} {course}. Any steps drawn only follow that curve."


def _wander(summary: Summary) -> str:
    shapes = summary.analysis.reading.shapes
    assert shapes
    return (
        f"The series wanders, with no clear step: each value leans toward those before it (correlation "
        f"{number(shapes.correlation, 2)}). Any steps drawn only follow that."
    )


def _unsure(summary: Summary) -> str:
    reading, chance = summary.analysis.reading, chance_text(1 - summary.analysis.screened.p_no_change)
    if reading.shapes:
        return f"Order seems to matter, but no change can be dated. The chance of one is {chance}."
    too_soon = reading.shuffles.level < _NEARLY_UNEVEN or summary.sample.size < _ENOUGH_TO_SHUFFLE
    lead = "It is too soon to say" if too_soon else "No change stands out"
    return (
        f"{lead}. The model gives a change the chance {chance}, but shuffles of the same values "
        f"look as uneven {percent(reading.shuffles.level)} of the time."
    )


def _before_end(summary: Summary) -> str:
    """Nothing, unless the far-off end is set aside from the one stretch."""
    if not summary.end_is_set_aside:
        return ""
    if summary.analysis.reading.shapes and summary.analysis.screened.p_no_change < 0.5:
        return "Before that, no change can be dated."
    return f"Until then, {level_name(summary)} was about {stretch_level(summary, 0)}, with no clear change."


def _steady(summary: Summary) -> str:
    lower, _, upper = (float(each[0]) for each in summary.band_as_seen(summary.stretches))
    return (
        f"No change stands out: the chance of none is {chance_text(summary.analysis.screened.p_no_change)}. "
        f"If there is none, {level_name(summary)} is {stretch_level(summary, 0)} "
        f"({level_text(summary.level)} interval {interval_text(lower, upper)})."
    )


def _alarms(summary: Summary) -> str:
    alarms, changes = summary.analysis.alarms, summary.changes
    if summary.analysis.reading.verdict in ("steady", "unsure"):
        return f"An alarm {_at(summary, alarms[0])} was not borne out." if alarms else ""
    if len(changes) != 1:
        return ""
    later = [alarm for alarm in alarms if summary.analysis.edges[alarm] > changes[0].earliest]
    return f"The alarm would have come {_at(summary, later[0])}." if later else ""


def resolution(summary: Summary) -> str:
    rows = summary.analysis.resolution
    return f"Resolution: {rows:,} rows, and finer near changes." * (rows > 1)


def findings(summary: Summary) -> str:
    analysis, level = summary.analysis, level_text(summary.level)
    lower, _, upper = summary.band_as_seen(summary.stretches)
    stretches = [
        f"{summary.when(first)} to {summary.when(stop - 1, bare=True)}: {stretch_level(summary, index)} "
        f"({interval_text(lower[index], upper[index])})"
        for index, (first, stop) in enumerate(zip(analysis.bounds, analysis.bounds[1:], strict=False))
    ]
    law = analysis.count_laws[-1]
    counts = [f"{chance_text(law[count])} for {count or 'none'}" for count in np.sort(np.argsort(-law)[:4])]
    alarms = [_at(summary, alarm) for alarm in analysis.alarms[-_REPORTED:]]
    lines = [_moves(summary, _REPORTED)] if len(summary.changes) > _NAMED else []
    if summary.changes:
        lines.append(f"Levels, with {level} intervals, given those changes: {'; '.join(stretches[-_REPORTED:])}.")
    lines.append(f"The chance of each number of changes is {either(counts, 'and')}.")
    lines.append(f"An alarm would have come {either(alarms, 'and')}." if alarms else "No alarm would have come.")
    return "\n".join(lines)


def checks(summary: Summary) -> str:
    analysis, is_measured = summary.analysis, summary.sample.model == "normal"
    reading, plain = analysis.reading, analysis.plain
    screened = " ".join(filter(None, [_unsettled(summary), _cycle(summary), _screening(summary)]))
    parts = [screened or ("No outliers." if is_measured else "No outliers, and no overdispersion.")]
    if plain is not analysis.screened:
        parts.append(f"With the rows taken at face value, the chance of no change is {chance_text(plain.p_no_change)}.")
    in_spread = f", and in spread {percent(reading.shuffles.spread)}" * is_measured
    parts.append(
        f"Shuffled, the values look as uneven in level {percent(reading.shuffles.level)} of the time{in_spread}."
    )
    if reading.verdict == "change" and not (reading.may_be_trend or reading.is_step_on_trend):
        parts.append("Steps fit better than a trend.")
    return " ".join(parts)
