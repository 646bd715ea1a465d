"""The settings of the Shuffle view."""

from collections.abc import Callable
from dataclasses import replace

from finetti.core.errors import BadInput
from finetti.core.parameters import Choice, Count, Real
from finetti.core.settings import Parameter, Settings
from finetti.core.typed_numbers import read_count
from finetti.studies.common import PRIOR, SEED, F, G
from finetti.studies.stories import STORY_PARAMETERS
from finetti.studies.urns.common import URN_PARAMETERS, until_empty

# The date at which each tile was drawn, from left to right.
Order = tuple[int, ...]


class OrderParameter(Parameter[Order]):
    def parse(self, text: str) -> Order:
        dates = tuple(read_count(item) for item in text.split(","))
        if set(dates) != set(range(len(dates))):
            raise self.refusal("the dates 0, 1, 2, … in any order, each once, with commas between", text)
        return tuple(date for date in dates if date is not None)

    def text(self, value: Order) -> str:
        return ",".join(map(str, value))

    def fitted(self, value: Order, earlier: Settings, *, validate: bool) -> Order:
        tiles = earlier[TILES]
        if validate and len(value) != tiles:
            raise BadInput(f"{self.name} lists {len(value)} dates, but there are {tiles} tiles.", self.name)
        return (*(date for date in value if date < tiles), *range(len(value), tiles))


def moved(order: Order, source: int, target: int) -> Order:
    """The tile at one place taken out, and put in at another."""
    rest = order[:source] + order[source + 1 :]
    return (*rest[:target], order[source], *rest[target:])


def _only(process: str) -> Callable[[Settings], bool]:
    return lambda settings: settings[PROCESS] == process


PROCESS = Choice(
    "process",
    "Process",
    default="urn",
    options={"iid": "IID", "once": "Picked once", "urn": "Urn", "markov": "Sticky chain", "trend": "Trend"},
    place="switch",
    help="The first three are exchangeable. The trend is not, nor is the chain unless P(same) is 0.5.",
)


def _chance(name: str, label: str, default: float, group: str, process: str, help: str) -> Real:
    return Real(
        name,
        label,
        default=default,
        low=0.001,
        high=0.999,
        slider=(0.01, 0.99),
        group=group,
        shown_when=_only(process),
        help=help,
    )


CHANCE = _chance("chance", "P(red)", 0.6, "Each draw", "iid", "The known chance that any draw is red.")
STAY = _chance("stay", "P(same)", 0.8, "The next draw", "markov", "The chance that a draw repeats the one before.")
TILES = Count(
    "tiles",
    "Tiles",
    default=12,
    low=2,
    high=60,
    slider=(2, 24),
    ceiling=lambda settings: until_empty(settings) if settings[PROCESS] == "urn" else None,
    group="The sequence",
    help="How many draws the sequence has.",
)
ORDER = OrderParameter(
    "order",
    "Order",
    default=lambda settings: tuple(range(settings[TILES])),
    place="figure",
    redraw_only=True,
    help="The date at which each tile was drawn, from left to right.",
)
PICKED = Count(
    "picked_tile",
    "Tile",
    default=0,
    low=0,
    high=TILES.high - 1,
    ceiling=lambda settings: (settings[TILES] - 1, "the tiles’ places are counted from 0"),
    place="figure",
    redraw_only=True,
    help="The place of the tile that the keys move.",
)
PARAMETERS = (
    PROCESS,
    CHANCE,
    *(replace(parameter, shown_when=_only("once")) for parameter in (F, G, PRIOR)),
    *(replace(parameter, shown_when=_only("urn")) for parameter in URN_PARAMETERS),
    STAY,
    TILES,
    replace(SEED, group=TILES.group),
    ORDER,
    PICKED,
    *STORY_PARAMETERS,
)
