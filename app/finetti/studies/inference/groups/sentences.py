"""What Groups says."""

import numpy as np

from finetti.core.wording import counted, either, number
from finetti.maths.arrays import Integers
from finetti.studies.inference import words
from finetti.studies.inference.groups.answer import Answer, Estimates
from finetti.studies.inference.groups.result import GroupNumbers
from finetti.studies.inference.groups.settings import RANK_ONE
from finetti.studies.inference.words import interval_text, level_text, theta_name, to_width

# On each side, the sentence names so many of the groups that stand out, and the report so many.
_NAMED, _REPORTED = 3, 10


def spread_name(result: GroupNumbers) -> str:
    """For chances, 1/√(α + β) is just that ratio: the sd of θ over that of one trial about its θ."""
    if result.dataset.se:
        return "spread (sd between groups)"
    is_rate = result.sample.model in ("poisson", "exponential")
    return "spread (sd between groups ÷ mean)" if is_rate else "spread (sd between groups ÷ within)"


def chance_text(chance: float) -> str:
    """In whole percents, as some are simulated."""
    return words.chance_text(chance, least=0.01)


def sentence(result: GroupNumbers, step: int) -> str:
    if result.ranks:
        return result.warned(_league(result))
    answer = result.answer_at(step)
    if result.story == "pooling" and step == 0:
        return result.warned(of_raw(result))
    if not answer.estimates:
        return f"After {counted(answer.rows, 'row')}, pooling still needs at least {answer.lacks}."
    text = _pooled(result, answer, answer.estimates)
    if answer is result.final:
        return result.warned(text)
    return f"After {counted(answer.rows, 'draw' if result.sample.is_simulated else 'row')}: {text[0].lower()}{text[1:]}"


def of_raw(result: GroupNumbers) -> str:
    raw = result.final.raw.estimates
    ends = interval_text(np.nanmin(raw), np.nanmax(raw))
    return f"Taken one group at a time, {theta_name(result.sample)} runs from {ends}. Some of that range is luck."


def _pooled(result: GroupNumbers, answer: Answer, estimates: Estimates) -> str:
    level, above, separation = level_text(result.question.level), result.question.above, result.separation
    if separation == 0:
        shared = f"{to_width(estimates.shown[0], np.ptp(estimates.new))} ({level}: {_interval(estimates, 0)})"
        return f"If the groups were all the same, {theta_name(result.sample)} would be {shared} in every one."
    given = "" if separation is None else f"If {_supposition(result, separation)}, "
    if result.focus is not None:
        return _started(given + _one_group(result, answer, estimates, result.focus))
    if above is not None:
        return _started(given + _above(result, answer, estimates, above))
    if score := result.score(answer):
        errors = f"by {number(score.pooled_error, 2)} typically, and raw ones by {number(score.raw_error, 2)}"
        closer = f"Pooling is closer in {score.pooled_closer:,} of {counted(score.groups, 'group')}"
        held = f"its {level} intervals hold {score.covered:,}"
        return _started(f"{given}pooled estimates miss the truth {errors}. {closer}, and {held}.")
    if result.standouts(answer).in_turn.size:
        return _standing_out(result, answer, estimates)
    moved = result.featured(answer)
    if moved is None:
        return f"{given}each would keep its raw estimate, and none would say anything of a new group."
    move = f"pooling moves {result.groups.called(moved)} most, {_move(answer, estimates, moved)}"
    new = (
        f"In a new group, {theta_name(result.sample)} is {level} sure to be from {interval_text(*estimates.new[::2])}."
    )
    return _started(f"{given}{move}. {new}") if given else f"No group clearly stands out. {_started(move)}. {new}"


def _named(result: GroupNumbers, estimates: Estimates, groups: Integers) -> str:
    """Each with its pooled estimate."""
    shown, widths = estimates.shown, estimates.upper - estimates.lower
    return either([f"{result.groups.called(each)} ({to_width(shown[each], widths[each])})" for each in groups], "and")


def _typical(estimates: Estimates) -> str:
    return to_width(estimates.typical, float(np.median(estimates.upper - estimates.lower)))


def _standing_out(result: GroupNumbers, answer: Answer, estimates: Estimates) -> str:
    standouts, sides = result.standouts(answer), []
    most = _NAMED - bool(standouts.high.size and standouts.low.size)
    for groups, side in zip(standouts, ("higher", "lower"), strict=True):
        named = _named(result, estimates, groups[:most])
        if groups.size:
            sides.append(f"{side} in {f'{groups.size:,}, led by ' * (groups.size > most)}{named}")
    typical = f"In a typical group of the {result.groups.size:,}, {theta_name(result.sample)} is {_typical(estimates)}."
    return f"{typical} It is clearly {', and '.join(sides)}."


def _above(result: GroupNumbers, answer: Answer, estimates: Estimates, above: float) -> str:
    sure, likeliest = result.standouts(answer).high, int(estimates.p_above.argmax())
    groups = f"{f'{sure.size:,}' if sure.size else 'none'} of the {result.groups.size:,} groups"
    claim = f"at least {level_text(result.question.level)} sure to have θ above {number(above, 6)}"
    if sure.size:
        names = f"{', led by' if sure.size > _NAMED else ':'} {_named(result, estimates, sure[:_NAMED])}"
    else:
        names = f". The likeliest is {result.groups.called(likeliest)}, at {chance_text(estimates.p_above[likeliest])}"
    new = f"A new group’s chance of that is {chance_text(estimates.new_p_above)}."
    return f"{groups} {'are' if sure.size > 1 else 'is'} {claim}{names}. {new}"


def standouts_in_full(result: GroupNumbers) -> str:
    """For the report."""
    estimates, raw, above = result.estimates, result.final.raw.estimates, result.question.above
    level, lines = level_text(result.question.level), []

    def described(group: int) -> str:
        width = estimates.upper[group] - estimates.lower[group]
        pooled = f"{to_width(estimates.shown[group], width)} ({_interval(estimates, group)})"
        own = f"raw {to_width(raw[group], width)}, {result.groups.size_text(group)}"
        return f"{result.groups.called(group)}: {pooled}; {own}"

    for groups, side in zip(result.standouts(result.final), ("above", "below"), strict=True):
        if not groups.size:
            continue
        if above is None:
            lines.append(f"The pooled {level} interval is wholly {side} a typical group’s {_typical(estimates)} for:")
        else:
            lines.append(f"At least {level} sure to be above {number(above, 6)}, with pooled estimates and intervals:")
        lines += [f"• {described(group)}" for group in groups[:_REPORTED].tolist()]
        if groups.size > _REPORTED:
            lines.append(f"• and {groups.size - _REPORTED:,} more, which the exported table marks.")
    return "\n".join(lines)


def _supposition(result: GroupNumbers, separation: float) -> str:
    spread = result.question.separations.rounded_spread(separation)
    return "the groups were unrelated" if separation == 1 else f"the spread between groups were {number(spread)}"


def _one_group(result: GroupNumbers, answer: Answer, estimates: Estimates, group: int) -> str:
    name, above = result.groups.called(group), result.question.above
    sure = f"{level_text(result.question.level)} sure to be from {_interval(estimates, group)}"
    if np.isnan(answer.raw.estimates[group]):
        text = f"with no data of its own, the θ of {name} is {sure}."
    else:
        text = f"pooling moves {name} {_move(answer, estimates, group)}, and its θ is {sure}."
    if above is not None:
        text += f" Its chance of being above {number(above, 6)} is {chance_text(estimates.p_above[group])}."
    if result.truths is not None:
        text += f" The truth is {to_width(result.truths[group], estimates.upper[group] - estimates.lower[group])}."
    return text


def _move(answer: Answer, estimates: Estimates, group: int) -> str:
    width = estimates.upper[group] - estimates.lower[group]
    raw, pooled = to_width(answer.raw.estimates[group], width), to_width(estimates.shown[group], width)
    return f"hardly at all from {raw}" if raw == pooled else f"from {raw} to {pooled}"


def _interval(estimates: Estimates, group: int) -> str:
    return interval_text(estimates.lower[group], estimates.upper[group])


def _league(result: GroupNumbers) -> str:
    ranks, end, group = result.ranks, result.settings[RANK_ONE], result.featured(result.final)
    assert ranks
    assert group is not None
    name, chance = result.groups.called(group), chance_text(result.p_first.value[group])
    low, _, high = (round(rank) for rank in ranks.quantiles[:, group])
    ends = [_ordinal(place) for place in sorted({low, high})]
    place = either(ends) if high - low < 2 else f"between {either(ends, 'and')}"
    rank = f"It is at least {level_text(result.question.level)} sure to come {place} of the {result.groups.size:,}."
    if (low, high) == (1, result.groups.size):
        rank = "It could come anywhere from first to last."
    if result.focus is not None:
        return f"The chance that {name} has the {end} θ is {chance}. {rank}"
    if result.p_first.value[group] < 0.01:
        return f"No group has as much as a 1% chance of having the {end} θ, so the league has no clear top."
    return f"The likeliest to have the {end} θ is {name}, with a chance of {chance}." + (
        f" {rank}" if low < high else ""
    )


def _ordinal(place: int) -> str:
    suffix = "th" if place % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(place % 10, "th")
    return f"{place:,}{suffix}"


def findings(result: GroupNumbers) -> str:
    low, middle, high = result.spread.quantiles
    level, pulls = level_text(result.question.level), result.question.separations.pulls([high, middle, low])
    least, usual, most = (f"{100 * pull:.0f}%" for pull in pulls)
    return (
        f"There are {result.groups.size:,} groups. Their {spread_name(result)} is about {number(middle, 2)} "
        f"({level}: {interval_text(low, high)}). That pulls a group of middling size about {usual} of the way "
        f"to the rest ({least} to {most}). The prior is flat in the spread."
    )


def _started(text: str) -> str:
    return text[0].upper() + text[1:]
