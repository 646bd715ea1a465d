"""Reorder a sequence. If it is exchangeable, the path of belief changes, but not its end or the joint probability."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from finetti.core.settings import Settings
from finetti.core.wording import belief, counted, date_label, exponential, number, probability, rounded_belief
from finetti.engine.workers import Workers
from finetti.maths.arrays import Floats, Integers
from finetti.maths.seeds import generator
from finetti.models.processes import Coin, FromUrn, PickedOnce, Process, Reading, StickyChain, Trend
from finetti.studies.common import PRIOR, SEED, check_pair, pair_of
from finetti.studies.exchangeability.shuffle.settings import CHANCE, ORDER, PARAMETERS, PROCESS, STAY, TILES, Order
from finetti.studies.stories import retold
from finetti.studies.study import Result, Study, Table, Values
from finetti.studies.urns.common import urn_of

__all__ = ["SHUFFLES", "STUDY", "Reading", "Shuffle"]

SHUFFLES = 24
# Random streams. On this one the default sequences have a good mix of colours.
_DRAWS, _SHUFFLES, _NEXT_SHUFFLE = 4, 5, 6


_PROCESSES: dict[str, Callable[[Settings], Process]] = {
    "iid": lambda settings: Coin(settings[CHANCE]),
    "once": lambda settings: PickedOnce(pair_of(settings), settings[PRIOR]),
    "urn": lambda settings: FromUrn(urn_of(settings)),
    "markov": lambda settings: StickyChain(settings[STAY]),
    "trend": lambda _: Trend(),
}


@dataclass(frozen=True, kw_only=True, eq=False)
class Shuffle(Result):
    process: Process
    # In the order drawn.
    draws: Floats
    # Random orders, a row each: the transport steps through them.
    shuffles: Integers
    shuffled: Reading
    as_drawn: Reading

    @property
    def coloured(self) -> bool:
        return not isinstance(self.process, PickedOnce | Trend)

    @property
    def numbers(self) -> Floats:
        return self.process.pair.f.to_draw(self.draws) if isinstance(self.process, PickedOnce) else self.draws

    @property
    def measure(self) -> str:
        discrete = self.process.pair.f.discrete if isinstance(self.process, PickedOnce) else self.coloured
        return "probability" if discrete else "density"

    @property
    def exchangeable(self) -> bool:
        if isinstance(self.process, StickyChain):
            return self.process.stay == 0.5 or len(self.draws) == 2
        return not isinstance(self.process, Trend)

    @property
    def belief_name(self) -> str:
        if isinstance(self.process, PickedOnce):
            return "belief in f"
        return "chance that red is next" if self.coloured else "estimate of θ"

    @property
    def tile_texts(self) -> list[str]:
        """With the digits that tell the draws apart."""
        if self.coloured:
            return ["red" if draw else "black" for draw in self.draws]
        numbers = self.numbers
        if self.measure == "probability":
            return [self.words.tick(number(value, 9)) for value in numbers]
        decimals = min(1 - math.floor(math.log10(np.ptp(numbers) / 2 or 1)), 15)
        return [
            number(round(value, decimals) or value, 15 if round(value, decimals) else 1) for value in numbers.tolist()
        ]

    @property
    def log_joint_range(self) -> tuple[float, float]:
        logs = np.concatenate([reading.log_joint.ravel() for reading in self._landmarks])
        return float(logs.min()), float(logs.max())

    @property
    def leanings(self) -> Floats:
        """From −1 to 1: how far each number favours f, or else its size."""
        if isinstance(self.process, PickedOnce):
            return np.tanh(self.process.pair.log_ratio(self.draws))
        return np.asarray(self.draws / abs(self.draws).max())

    @property
    def belief_range(self) -> tuple[float, float]:
        if not isinstance(self.process, Trend):
            return -0.03, 1.03
        beliefs = np.concatenate([reading.beliefs.ravel() for reading in self._landmarks])
        margin = np.ptp(beliefs) / 25
        return float(beliefs.min() - margin), float(beliefs.max() + margin)

    @property
    def _landmarks(self) -> list[Reading]:
        """The orders on show, and the two sorted ones, between which most others fall."""
        rising = self.sorted_order()
        return [self.shuffled, self.as_drawn, *map(self.reading, (self.settings[ORDER], rising, rising[::-1]))]

    @property
    def steps(self) -> int:
        return SHUFFLES

    def step_label(self, step: int) -> str:
        return f"shuffle {step}" if step else "your order"

    def order_at(self, step: int) -> Order:
        return tuple(self.shuffles[step - 1].tolist()) if step else self.settings[ORDER]

    def reading(self, order: Order) -> Reading:
        return self.process.read(self.draws[list(order)])

    def beliefs(self, reading: Reading) -> Floats:
        return np.asarray(expit(reading.beliefs)) if isinstance(self.process, PickedOnce) else reading.beliefs

    def belief_text(self, reading: Reading, seen: int = -1) -> str:
        value = float(reading.beliefs[seen])
        if isinstance(self.process, PickedOnce):
            return belief(value, 3)
        return probability(value) if self.coloured else number(value)

    def ending(self, reading: Reading) -> str:
        picked = isinstance(self.process, PickedOnce)
        return rounded_belief(float(reading.beliefs[-1]), 3) if picked else self.belief_text(reading)

    def about_tile(self, order: Order, place: int) -> str:
        reading, date = self.reading(order), order[place]
        return (
            f"{self.tile_texts[date]}, drawn at {date_label(date + 1)}\n"
            f"{self.measure} given the tiles before: {exponential(reading.log_factors[place], 4)}\n"
            f"{self.belief_name} after it: {self.belief_text(reading, place + 1)}"
        )

    def next_shuffle(self, order: Order) -> Order:
        """A random order other than this one, which it and the seed decide."""
        rng = generator(self.settings[SEED], _NEXT_SHUFFLE, *order)
        while (shuffled := tuple(rng.permutation(len(order)).tolist())) == order:
            continue
        return shuffled

    def sorted_order(self) -> Order:
        return tuple(np.argsort(self.draws, kind="stable").tolist())

    def values(self) -> Values:
        reading = self.reading(self.settings[ORDER])
        return {
            "exchangeable": self.exchangeable,
            "log_joint": float(reading.log_joint),
            "log_joint_as_drawn": float(self.as_drawn.log_joint),
            "log_joint_shuffled": self.shuffled.log_joint,
            "final_belief": self.beliefs(reading)[-1],
            "final_belief_as_drawn": self.beliefs(self.as_drawn)[-1],
        }

    def table(self) -> Table:
        order = list(self.settings[ORDER])
        reading = self.reading(self.settings[ORDER])
        return {
            "t": np.arange(len(order)),
            "drawn_at": order,
            "draw": self.numbers[order],
            "log_factor": reading.log_factors,
            "belief": self.beliefs(reading)[1:],
        }

    @retold
    def sentence(self, step: int) -> str:
        order = self.order_at(step)
        reading = self.reading(order)
        joint, end = f"joint {self.measure} {exponential(float(reading.log_joint))}", self.ending(reading)
        if not np.ptp(self.draws):
            return f"Every tile is alike, so there is only one order, with {joint}. Try new draws."
        if not np.ptp(reading.beliefs) and self.exchangeable:
            iid = "Independent with one law (IID), and so exchangeable"
            return f"{iid}: belief never moves from {end}, and every order has {joint}."
        if isinstance(self.process, StickyChain) and self.exchangeable:
            return f"Both orders of two tiles have {joint}. It takes a third to show that a chain is not exchangeable."
        if self.exchangeable:
            ending = "" if math.isnan(reading.beliefs[-1]) else f"ends at {end} and "
            return f"Exchangeable, not independent: belief moves, but every order {ending}has {joint}. {self._given}"
        change = float(reading.log_joint - self.as_drawn.log_joint)
        if abs(change) > 1e-9:
            # Enough digits that the factor never reads as 1.
            factor = exponential(abs(change), max(3, 2 - math.floor(math.log10(abs(change)))))
            first, second = ("this order", "the order drawn") if change > 0 else ("the order drawn", "this one")
            likelier = f"the same tiles are {factor} times as likely in {first} as in {second}"
            return f"Not exchangeable: {likelier}. This order has {joint}."
        if isinstance(self.process, StickyChain):
            changes = counted(abs(np.diff(self.draws[list(order)])).sum(), "change")
            return f"Not exchangeable: this order has {joint}, but only orders with {changes} of colour share it."
        return f"Independent given θ, yet not exchangeable, since each date has its own law. This order has {joint}."

    @property
    def _given(self) -> str:
        if not isinstance(self.process, FromUrn):
            return "The draws are IID conditional on nature’s pick."
        if self.process.urn.add < 0:
            return "With no balls going back, this is no mixture of IID draws."
        return "The draws are IID conditional on the urn’s limiting share of red."


def run(settings: Settings, workers: Workers) -> Iterator[Shuffle]:
    process, tiles = _PROCESSES[settings[PROCESS]](settings), settings[TILES]
    draws = process.draw(generator(settings[SEED], _DRAWS), tiles)
    shuffles = generator(settings[SEED], _SHUFFLES).random((SHUFFLES, tiles)).argsort(axis=1)
    yield Shuffle(
        settings=settings,
        process=process,
        draws=draws,
        shuffles=shuffles,
        shuffled=process.read(draws[shuffles]),
        as_drawn=process.read(draws),
    )


def _check(settings: Settings) -> None:
    if settings[PROCESS] == "once":
        check_pair(settings)


STUDY = Study(
    parameters=PARAMETERS,
    run=run,
    check=_check,
)
