"""The settings of the Pairs view."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from finetti.maths.exchangeability.pairs import Cells, Nature, cells_of
from finetti.maths.pair import Pair
from finetti.studies import common
from finetti.studies.common import MIX, PRIOR, SEED, F, G, pair_of
from finetti.studies.parameters import BadInput, Choice, Count, Real
from finetti.studies.settings import Settings
from finetti.studies.typed_numbers import write_real

_cells_of = lru_cache(maxsize=4)(cells_of)


def cells_for(settings: Settings) -> Cells:
    """Defaults need these before the two families are checked, so until they match f stands for both."""
    f, g = settings[F], settings[G]
    return _cells_of(Pair(f, g if f.family == g.family else f))


def nature_of(settings: Settings) -> Nature:
    chances = {"f": 1.0, "g": 0.0, "once": settings[PRIOR], "mix": settings[MIX]}
    return Nature(pair_of(settings), chances[settings[NATURE]], once=settings[NATURE] == "once")


class Draw(Real):
    """A value that f and g can take. One left over from another family gives way to the default."""

    def span(self, earlier: Settings) -> tuple[float, float]:
        cells = cells_for(earlier)
        return cells.rounded(cells.span[0]), cells.rounded(cells.span[1])

    def fitted(self, value: float, earlier: Settings, *, insist: bool) -> float:
        law = earlier[F]
        low, high = law.support
        if (low <= value <= high and float(value).is_integer()) if law.discrete else low < value < high:
            return value
        if insist:
            allowed = {"beta": "above 0 and below 1", "gamma": "above 0", "bernoulli": "0 or 1"}
            message = f"{self.name} must be {allowed.get(law.family, 'a whole number from 0 up')}"
            raise BadInput(f"{message} for a {law.family.title()} pair, not {write_real(value)}.", self.name)
        return self.default(earlier) if callable(self.default) else self.default


def _lower_quartile(settings: Settings) -> float:
    f = settings[F]
    return cells_for(settings).rounded(float(f.to_draw(f.quantile(0.25))))


def _widest_gap(settings: Settings) -> float:
    """Where F and G differ most, which is where an indicator tells them apart best."""
    cells, f, g = cells_for(settings), settings[F], settings[G]
    below = cells.cdf(f)
    gaps = abs(below - cells.cdf(g)) if f != g and f.family == g.family else below * (1 - below)
    edge = float(cells.edges[np.argmax(gaps)])
    return cells.rounded(edge - 0.5 if cells.discrete else edge)


STORY = Choice(
    "story",
    "Story",
    default="joint",
    options={"joint": "Joint law", "covariance": "Covariance", "long-runs": "Long runs"},
    place="switch",
    help="Two draws together, their covariance, or where many draws lead.",
)
NATURE = replace(common.NATURE, default="once")
FIRST = Draw(
    "w0",
    "w₀",
    default=_lower_quartile,
    low=-1e16,
    high=1e16,
    group="First draw",
    redraw_only=True,
    shown_when=lambda settings: settings[STORY] == "joint",
    help="The value of the first draw, from which the second is forecast.",
)
CUT = Draw(
    "cut",
    "c",
    default=_widest_gap,
    low=FIRST.low,
    high=FIRST.high,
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
PARAMETERS = (
    STORY,
    F,
    G,
    NATURE,
    replace(PRIOR, label="P(f)", group=NATURE.group, shown_when=lambda settings: settings[NATURE] == "once"),
    MIX,
    FIRST,
    CUT,
    PAIRS,
    replace(SEED, shown_when=CUT.shown_when),
)
