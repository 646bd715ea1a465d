"""What Groups says."""

import numpy as np

from finetti.core.wording import counted, number
from finetti.studies.inference import words
from finetti.studies.inference.groups.answer import Answer, Estimates
from finetti.studies.inference.groups.result import GroupNumbers
from finetti.studies.inference.groups.settings import BEST
from finetti.studies.inference.words import interval_text, level_text, theta_name, to_width

SPREAD_NAMES = {
    "bernoulli": "spread, 1/√(α + β)",
    "poisson": "spread, as sd ÷ mean",
    "exponential": "spread, as sd ÷ mean",
    "normal": "spread, as sd between ÷ within",
}


def spread_name(result: GroupNumbers) -> str:
    return "spread, as the sd of θ" if result.dataset.se else SPREAD_NAMES[result.sample.model]


def chance_text(chance: float) -> str:
    """In whole percents, as some are simulated."""
    return words.chance_text(chance, least=0.01)


def sentence(result: GroupNumbers, step: int) -> str:
    if result.ranks:
        return result.warned(_league(result))
    answer = result.answer_at(step)
    if result.story == "pooling" and step == 0:
        return result.warned(_raw(result))
    if not answer.estimates:
        return f"After {counted(answer.rows, 'row')}, pooling still needs at least {answer.lacks}."
    text = _pooled(result, answer, answer.estimates)
    if answer is result.final:
        return result.warned(text)
    return f"After {counted(answer.rows, 'draw' if result.sample.is_simulated else 'row')}: {text[0].lower()}{text[1:]}"


def _raw(result: GroupNumbers) -> str:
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
        sure = int((estimates.p_above >= result.question.level).sum())
        groups = f"{f'{sure:,}' if sure else 'none'} of the {result.groups.size:,} groups {'are' if sure > 1 else 'is'}"
        new = f"A new group’s chance of that is {chance_text(estimates.new_p_above)}."
        return _started(f"{given}{groups} at least {level} sure to have θ above {number(above, 6)}. {new}")
    if score := result.score(answer):
        errors = f"by {number(score.pooled_error, 2)} typically, and raw ones by {number(score.raw_error, 2)}"
        closer = f"Pooling is closer in {score.pooled_closer:,} of {counted(score.groups, 'group')}"
        held = f"its {level} intervals hold {score.covered:,}"
        return _started(f"{given}pooled estimates miss the truth {errors}. {closer}, and {held}.")
    moved = result.featured(answer)
    if moved is None:
        return f"{given}each would keep its raw estimate, and none would say anything of a new group."
    move = f"pooling moves {result.groups.called(moved)} most, {_move(answer, estimates, moved)}"
    new = (
        f"In a new group, {theta_name(result.sample)} is {level} sure to be from {interval_text(*estimates.new[::2])}."
    )
    return _started(f"{given}{move}. {new}")


def _supposition(result: GroupNumbers, separation: float) -> str:
    spread = float(result.question.separations.spreads(separation))
    return "the groups were unrelated" if separation == 1 else f"the spread were {number(spread, 2)}"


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
    ranks, best, group = result.ranks, result.settings[BEST], result.featured(result.final)
    assert ranks
    assert group is not None
    name, chance = result.groups.called(group), chance_text(result.p_best.value[group])
    low, _, high = (f"{rank:,.0f}" for rank in ranks.quantiles[:, group])
    places = low if low == high else f"from {low} to {high}"
    rank = f"Its rank is {level_text(result.question.level)} sure to be {places}, of {result.groups.size:,}."
    if result.focus is not None:
        return f"The chance that {name} has the {best} θ is {chance}. {rank}"
    if result.p_best.value[group] < 0.01:
        return f"No group has as much as a 1% chance of having the {best} θ, so the league has no clear top."
    return f"The likeliest to have the {best} θ is {name}, with a chance of {chance}. {rank}"


def findings(result: GroupNumbers) -> str:
    low, middle, high = result.spread.quantiles
    level, pulls = level_text(result.question.level), result.question.separations.pulls([high, middle, low])
    least, usual, most = (f"{100 * pull:.0f}%" for pull in pulls)
    return (
        f"There are {result.groups.size:,} groups. Their {spread_name(result)}, is about {number(middle, 2)} "
        f"({level}: {interval_text(low, high)}). That pulls a group of middling size about {usual} of the way "
        f"to the rest ({least} to {most}). The prior is flat in the spread."
    )


def _started(text: str) -> str:
    return text[0].upper() + text[1:]
