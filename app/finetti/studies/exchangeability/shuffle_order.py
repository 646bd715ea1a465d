"""An order of the tiles, as a setting: the date at which each tile was drawn, from left to right."""

from dataclasses import dataclass

from finetti.studies.parameters import BadInput, Count, Parameter
from finetti.studies.settings import Settings
from finetti.studies.typed_numbers import read_count

Order = tuple[int, ...]


@dataclass(frozen=True, eq=False, kw_only=True)
class OrderParameter(Parameter[Order]):
    length: Count

    def parse(self, text: str) -> Order:
        dates = tuple(read_count(item) for item in text.split(","))
        if set(dates) != set(range(len(dates))):
            raise self.refusal("the dates 0, 1, 2, … in any order, each once, with commas between", text)
        return tuple(date for date in dates if date is not None)

    def text(self, value: Order) -> str:
        return ",".join(map(str, value))

    def fitted(self, value: Order, earlier: Settings, *, insist: bool) -> Order:
        tiles = earlier[self.length]
        if insist and len(value) != tiles:
            raise BadInput(f"{self.name} lists {len(value)} dates, but there are {tiles} tiles.", self.name)
        return (*(date for date in value if date < tiles), *range(len(value), tiles))


def moved(order: Order, source: int, target: int) -> Order:
    """The tile at one place taken out, and put in at another."""
    rest = order[:source] + order[source + 1 :]
    return (*rest[:target], order[source], *rest[target:])
