"""The settings of Groups, and the groups that they choose."""

from dataclasses import replace

import numpy as np

from finetti.core.errors import BadInput
from finetti.core.parameters import Choice, Count, Real, Unset
from finetti.core.settings import Settings
from finetti.studies.data.dataset import DATA, MAX_GROUPS
from finetti.studies.inference import settings as shared
from finetti.studies.inference.groups.grouped import SIZE_RANGE, Grouped, grouped, grouping_obstacle, natures_groups
from finetti.studies.inference.settings import LEVEL, MODEL, SEED, SIGMA, TRUTH_SHOWN, is_simulated, rounded_out

_MOST_DRAWS = 500_000


def groups_of(settings: Settings) -> Grouped:
    if is_simulated(settings):
        law = settings[MODEL], settings[TRUTH], settings[TRUE_SPREAD], settings[SIGMA]
        return natures_groups(*law, count=settings[GROUPS], size=settings[GROUP_SIZE], seed=settings[SEED])
    sample = shared.sample_of(settings)
    if obstacle := grouping_obstacle(sample):
        raise BadInput(obstacle, DATA.name)
    return grouped(sample)


def above_span(settings: Settings) -> tuple[float, float]:
    """Round values of θ either side of the raw estimates."""
    try:
        hierarchy = groups_of(settings).hierarchy
    except BadInput:
        return 0, 1
    raw = hierarchy.raw[hierarchy.has_data] if hierarchy.has_data.any() else np.arange(2)
    return rounded_out(float(raw.min()), float(raw.max()), hierarchy.coordinate.support)


def _in_league(settings: Settings) -> bool:
    return settings[STORY] == "ranks"


STORY = Choice(
    "story",
    "Story",
    default="pooling",
    options={"pooling": "Raw and pooled", "arrival": "As data arrive", "ranks": "League table"},
    place="switch",
    help="How pooling moves each estimate, how the answer grows row by row, or how sure the ranks are.",
)
SOURCE = replace(shared.SOURCE, options={**shared.SOURCE.options, "nature": "Nature’s groups"})
TRUTH = replace(shared.TRUTH, label="Mean θ", help="The mean of the law that nature draws each group’s θ from.")
TRUE_SPREAD = Real(
    "true_spread",
    "Spread",
    default=0.2,
    low=0,
    high=3,
    slider=(0, 1),
    group=TRUTH.group,
    shown_when=TRUTH.shown_when,
    help="How much nature’s θs differ, in the units of the spread’s own plot. At 0 they are all the same.",
)
GROUPS = Count(
    "groups",
    "Groups",
    default=20,
    low=3,
    high=MAX_GROUPS,
    scale="log",
    group=TRUTH.group,
    shown_when=is_simulated,
    help="How many groups nature makes.",
)
GROUP_SIZE = Count(
    "group_size",
    "Size",
    default=12,
    low=2,
    high=100_000,
    scale="log",
    slider=(2, 1000),
    ceiling=lambda settings: (_MOST_DRAWS // settings[GROUPS], "more would be over a million draws in all"),
    group=TRUTH.group,
    shown_when=is_simulated,
    help=f"The draws in a group of middling size. Others have up to {SIZE_RANGE} times as many, or as few.",
)
_SEPARATION = Real(
    "separation",
    "Spread",
    default=0.5,
    low=0,
    high=1,
    help="Supposes one spread between the groups, from all the same to unrelated. Else the answer averages over it.",
)
SEPARATION = Unset(
    _SEPARATION.name,
    "Fix the spread",
    default=None,
    of=_SEPARATION,
    group=LEVEL.group,
    shown_when=lambda settings: settings[STORY] == "pooling",
    help=_SEPARATION.help,
)
_ABOVE = Real("above", "Above", default=0, low=-1e15, high=1e15, help="Gives each group’s chance of a θ above this.")
ABOVE = Unset(
    _ABOVE.name,
    "Chance of θ above a value",
    default=None,
    of=_ABOVE,
    group=LEVEL.group,
    shown_when=lambda settings: not _in_league(settings),
    help=_ABOVE.help,
)
RANK_ONE = Choice(
    "rank_one",
    "Rank 1",
    default="highest",
    options={"highest": "The highest θ", "lowest": "The lowest θ"},
    group=LEVEL.group,
    shown_when=_in_league,
    help="Which end of the league comes first. Neither is taken to be better.",
)
SORT = Choice(
    "sort",
    "Sort by",
    default="size",
    options={"size": "Size", "estimate": "Estimate", "name": "Name"},
    group=LEVEL.group,
    redraw_only=True,
    shown_when=lambda settings: not _in_league(settings),
    help="The order of the rows in the picture.",
)
FOCUS = Count(
    "focus",
    "Group",
    default=0,
    low=0,
    high=MAX_GROUPS,
    place="figure",
    redraw_only=True,
    help="The number of the group that the sentence is about, or 0 for all of them.",
)
ROWS_SHOWN = Choice(
    "rows_shown",
    "Rows",
    default="all",
    options={"all": "All rows", "near": "Close up"},
    place="figure",
    redraw_only=True,
    help="Whether the picture has every group, or only those near the one in focus.",
)
PARAMETERS = (
    STORY,
    SOURCE,
    shared.data_parameter("eight-schools", lambda data: data.groups is not None),
    MODEL,
    replace(TRUTH_SHOWN, options={"yes": "Show nature’s θs", "no": "Hide nature’s θs"}),
    *(TRUTH, TRUE_SPREAD, SIGMA, GROUPS, GROUP_SIZE, SEED),
    *(SORT, RANK_ONE, LEVEL, SEPARATION, ABOVE, FOCUS, ROWS_SHOWN),
)
