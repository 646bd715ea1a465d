"""The settings of the Pairs view."""

from dataclasses import replace
from typing import Any

import numpy as np

from finetti.core.parameters import Choice, Count
from finetti.core.settings import Parameter, Settings
from finetti.maths.exchangeability.pairs import JointGrid, Nature
from finetti.maths.law import Law
from finetti.studies import common
from finetti.studies.common import MIX, PRIOR, SEED, F, G, chance_of_f, pair_of
from finetti.studies.learning.draw_settings import DrawParameter, W
from finetti.studies.learning.ruler import mass_range
from finetti.studies.stories import STORY_PARAMETERS


def cells_for(f: Law, g: Law) -> JointGrid:
    return JointGrid.between(*mass_range(f, g), discrete=f.discrete)


def nature_of(settings: Settings) -> Nature:
    return Nature(pair_of(settings), chance_of_f(settings), once=settings[NATURE] == "once")


def _widest_gap(settings: Settings) -> float:
    """Where F and G differ most, which is where an indicator tells them apart best."""
    f, g = settings[F], settings[G]
    # Defaults are read before the two families are checked against each other.
    g = g if g.family == f.family else f
    cells = cells_for(f, g)
    below = cells.cdf(f)
    gaps = below * (1 - below) if f == g else abs(below - cells.cdf(g))
    edge = float(cells.edges[np.argmax(gaps)])
    return nearest_draw(edge - 0.5 if cells.discrete else edge, cells, settings)


def nearest_draw(w: float, cells: JointGrid, settings: Settings) -> float:
    """A plain value near w that w₀ or the cut may take."""
    return float(np.clip(cells.rounded(w), *W.span(settings)))


STORY = Choice(
    "story",
    "Story",
    default="joint",
    options={"joint": "Joint law", "covariance": "Covariance", "long-runs": "Long runs"},
    place="switch",
    help="Two draws together, their covariance, or where many draws lead.",
)
NATURE = replace(common.NATURE, default="once")
FIRST = replace(
    W,
    name="w0",
    label="w₀",
    group="First draw",
    shown_when=lambda settings: settings[STORY] == "joint",
    help="The value of the first draw, from which the second is forecast.",
)
CUT = DrawParameter(
    "cut",
    "c",
    default=_widest_gap,
    low=W.low,
    high=W.high,
    group="Threshold",
    shown_when=lambda settings: settings[STORY] != "joint",
    help="The indicator is 1 for a draw above this, and 0 otherwise.",
)
PAIRS = Count(
    "pairs",
    "Pairs",
    default=20_000,
    low=100,
    high=100_000_000,
    scale="log",
    slider=(100, 1_000_000),
    group=SEED.group,
    shown_when=lambda settings: settings[STORY] == "covariance",
    help="How many pairs of draws are simulated.",
)
PARAMETERS: tuple[Parameter[Any], ...] = (
    STORY,
    F,
    G,
    NATURE,
    MIX,
    replace(PRIOR, shown_when=lambda settings: settings[NATURE] == "once"),
    FIRST,
    CUT,
    PAIRS,
    replace(SEED, shown_when=CUT.shown_when),
    *STORY_PARAMETERS,
)
