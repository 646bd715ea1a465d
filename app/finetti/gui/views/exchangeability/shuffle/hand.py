"""Moving tiles, by mouse and by key."""

from dataclasses import dataclass

from finetti.document.scene import Edit, Seek
from finetti.studies.exchangeability.shuffle.settings import ORDER, PICKED, Order, moved


@dataclass
class Hand:
    """The order on show, and any tile held by the mouse. A drag becomes a setting when it is let go."""

    order: Order
    source: int | None = None
    place: float = 0
    _grip: float = 0

    @property
    def held_order(self) -> Order:
        return self.order if self.source is None else moved(self.order, self.source, round(self.place))

    def press(self, place: float) -> Edit | None:
        self.source = round(place)
        self.place, self._grip = self.source, place - self.source
        return None

    def drag(self, place: float) -> Edit | None:
        self.place = min(max(place - self._grip, 0), len(self.order) - 1)
        return None

    def release(self) -> Edit:
        order, self.source = self.held_order, None
        return arranged(order, round(self.place))

    def pick(self, place: int) -> Edit:
        return arranged(self.order, place % len(self.order))

    def push(self, place: int, by: int) -> Edit:
        target = min(max(place + by, 0), len(self.order) - 1)
        return arranged(moved(self.order, place, target), target)


def arranged(order: Order, picked: int | None = None) -> Edit:
    return Seek(0, {ORDER.name: ORDER.text(order), PICKED.name: picked})
