"""A pinned picture beside the current one: their results as one, and how their settings differ."""

from dataclasses import dataclass
from typing import Any

from finetti.core.parameters import Choice
from finetti.core.settings import Parameter, Settings
from finetti.core.vocabulary import Retold
from finetti.studies.stories import vocabulary
from finetti.studies.study import Result, Table, Values

# Between the two sentences of a pair, which are set as columns.
NEXT_COLUMN = "\N{PARAGRAPH SEPARATOR}"
_LONGEST_VALUE = 48
# A label as short as this leans on the heading over it.
_LONGEST_SYMBOL = 3


@dataclass(frozen=True, kw_only=True, eq=False)
class PinnedPair(Result):
    """It runs on one transport. Its settings, values and table are those of `now`."""

    pinned: Result
    now: Result

    def values(self) -> Values:
        return self.now.values()

    def table(self) -> Table:
        return self.now.table()

    def sentence(self, step: int) -> str:
        pinned, now = (each.sentence(min(step, each.steps)) for each in (self.pinned, self.now))
        return Retold.joined("Pinned: ", pinned, NEXT_COLUMN, "Now: ", now)

    @property
    def steps(self) -> int:
        return max(self.pinned.steps, self.now.steps)

    def step_label(self, step: int) -> str:
        return (self.now if self.now.steps == self.steps else self.pinned).step_label(step)


def paired(pinned: Result, now: Result) -> PinnedPair:
    return PinnedPair(settings=now.settings, progress=min(pinned.progress, now.progress), pinned=pinned, now=now)


def named_differences(pinned: Settings, now: Settings) -> tuple[list[str], list[str]]:
    """Each side's value of the settings that differ. A default that only follows another setting is left out."""
    differing = [each for each in now if pinned[each] != now[each]]
    in_use = [each for each in differing if pinned.shows(each) and now.shows(each)]
    chosen = [each for each in in_use if not (pinned.at_default(each) and now.at_default(each))]
    named = chosen or in_use or differing
    return [stated(each, pinned) for each in named], [stated(each, now) for each in named]


def stated(parameter: Parameter[Any], settings: Settings, between: str = " = ", longest: int = _LONGEST_VALUE) -> str:
    value = settings[parameter]
    retell = vocabulary(settings).label
    words = retell(parameter.options[value]) if isinstance(parameter, Choice) else parameter.text(value) or "none"
    if len(words) > longest:
        words = f"{words[: longest // 2]}…{words[-longest // 2 :]}"
    return f"{full_label(parameter, settings)}{between}{words}"


def full_label(parameter: Parameter[Any], settings: Settings) -> str:
    """What a setting is called away from its place in the panel, in the story's words."""
    return vocabulary(settings).label(_plain_label(parameter, settings))


def _plain_label(parameter: Parameter[Any], settings: Settings) -> str:
    alone = not any(each is not parameter and each.group == parameter.group for each in settings)
    if parameter.group and alone and (len(parameter.label) <= _LONGEST_SYMBOL or parameter.name == "prior"):
        return parameter.group
    label = parameter.label or parameter.group or parameter.name
    shared = sum(each.label == label for each in settings) > 1
    return f"{parameter.group} {label}".strip() if shared else label
