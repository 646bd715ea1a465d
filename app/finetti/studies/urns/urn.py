"""One urn, draw by draw, among others that settle elsewhere."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from finetti.core.parameters import Choice, Count
from finetti.core.settings import Settings
from finetti.core.wording import counted, probability
from finetti.engine.workers import Workers
from finetti.maths.arrays import Floats, Integers
from finetti.maths.seeds import generator
from finetti.maths.shares import ratio
from finetti.maths.urns.limit import beta_profile
from finetti.maths.urns.urn import Urn
from finetti.studies.common import SEED
from finetti.studies.study import Result, Study, Table, Values
from finetti.studies.urns import common
from finetti.studies.urns.colours import COLOUR_NAMES, ChosenDraws, Picks
from finetti.studies.urns.common import ADD, URN_EXAMPLES, URN_PARAMETERS, share_text, urn_of

DRAWS = replace(common.DRAWS, default=100)
TRACE = Choice(
    "trace",
    "Trace",
    default=lambda settings: "balls" if settings[ADD] > 0 else "draws",
    options={"balls": "Red in the urn", "draws": "Red among the draws"},
    place="switch",
    redraw_only=True,
    help="Which fraction of red is traced.",
)
FOLLOWED = Count(
    "followed_urn", "Urn", default=1, low=1, high=24, place="figure", help="Which of the traced urns is shown."
)
PICKS = ChosenDraws(
    "picks",
    "Chosen draws",
    default=(),
    draws=DRAWS,
    place="figure",
    help="The draws that you choose. Chance decides the rest.",
)
# A draw whose uniform is at one end takes that colour, if the urn has any of it.
_UNIFORM_FOR = {"R": 0.0, "B": np.nextafter(1.0, 0.0)}


@dataclass(frozen=True, kw_only=True, eq=False)
class UrnHistory(Result):
    urn: Urn
    # The reds drawn after 0, 1, … draws, for each urn by its number. The followed urn is always there.
    histories: dict[int, Integers]

    @property
    def steps(self) -> int:
        return self.settings[DRAWS]

    @property
    def reds(self) -> Integers:
        return self.histories[self.settings[FOLLOWED]]

    @cached_property
    def chosen(self) -> dict[int, str]:
        return dict(self.settings[PICKS])

    def colour(self, draw: int) -> str:
        return "R" if self.reds[draw] > self.reds[draw - 1] else "B"

    def after(self, step: int) -> Urn:
        return self.urn.after(step, int(self.reds[step]))

    def fractions(self, trace: str) -> Floats:
        """The followed urn's fraction of red after 0, 1, … draws."""
        return self._fractions(trace, np.arange(self.steps + 1), self.reds)

    def all_fractions(self, trace: str, draws: Integers) -> Floats:
        """A row for each urn."""
        return self._fractions(trace, draws, np.array([reds[draws] for reds in self.histories.values()]))

    def _fractions(self, trace: str, draws: Integers, reds: Integers) -> Floats:
        return self.urn.next_red(draws, reds) if trace == "balls" else ratio(reds, draws)

    def limit(self, step: int) -> tuple[Floats, Floats]:
        """Where balls are added: the density of where the followed urn will settle, given its draws so far."""
        now = self.after(step)
        return beta_profile(now.red / now.add, now.black / now.add)

    def picks_with(self, step: int, colour: str) -> Picks:
        """The choices up to `step`, and then this colour."""
        return (*(pick for pick in self.settings[PICKS] if pick[0] <= step), (step + 1, colour))

    def values(self) -> Values:
        last, reds = self.after(self.steps), int(self.reds[-1])
        return {
            "reds": reds,
            "fraction": reds / self.steps,
            "red_balls": last.red,
            "black_balls": last.black,
            "next_red": float(self.urn.next_red(self.steps, reds)),
            "other_fractions": [each[-1] / self.steps for each in self.histories.values() if each is not self.reds],
        }

    def table(self) -> Table:
        draws = np.arange(self.steps + 1)
        return {
            "draw": draws,
            "colour": [None, *np.where(np.diff(self.reds), "red", "black").tolist()],
            "reds": self.reds,
            "fraction": self.fractions("draws"),
            "red_balls": self.urn.red + self.urn.add * self.reds,
            "black_balls": self.urn.black + self.urn.add * (draws - self.reds),
            "next_red": self.fractions("balls"),
        }

    def sentence(self, step: int) -> str:
        now = self.after(step)
        if step == 0:
            balls = f"{now.red:,} red and {counted(now.black, 'black ball')}"
            return f"The urn holds {balls}, so the chance that the first draw is red is {_chance(now)}."
        before, colour = self.after(step - 1), self.colour(step)
        name = COLOUR_NAMES[colour]
        if step not in self.chosen:
            drawn = f"Draw {step:,} is {name}."
        elif self.chosen[step] == colour:
            drawn = f"You chose {name} for draw {step:,}."
        else:
            drawn = f"No {COLOUR_NAMES[self.chosen[step]]} ball was left to choose, so draw {step:,} is {name}."
        if now.balls == 0:
            return f"{drawn} The urn is empty: in whatever order, it had to give {counted(self.urn.red, 'red')}."
        if now.add == 0:
            return f"{drawn} It goes back alone, so the chance of red stays {_chance(now)}: the draws are independent."
        fate = "It stays out" if now.add < 0 else f"It goes back with {now.add:,} more"
        if now.red * before.balls == before.red * now.balls:
            return f"{drawn} {fate}, and only {name} balls are left."
        move = "rises" if now.red * before.balls > before.red * now.balls else "falls"
        return f"{drawn} {fate}, so the chance of red {move} {_from_to(before, now)}."


def _from_to(before: Urn, now: Urn) -> str:
    """With enough digits to show the change, or as bare fractions where decimals would hide it."""
    for digits in range(3, 7):
        if _decimal(before, digits) != _decimal(now, digits):
            return f"from {_chance(before, digits)} to {_chance(now, digits)}"
    return f"from {share_text(before.red, before.balls)} to {share_text(now.red, now.balls)}"


def _decimal(urn: Urn, digits: int) -> str:
    return probability(urn.red / urn.balls, digits)


def _chance(urn: Urn, digits: int = 3) -> str:
    return f"{share_text(urn.red, urn.balls)} = {_decimal(urn, digits)}"


def run(settings: Settings, workers: Workers) -> Iterator[UrnHistory]:
    urn, followed = urn_of(settings), settings[FOLLOWED]
    histories: dict[int, Integers] = {}
    for index in sorted(range(1, FOLLOWED.high + 1), key=lambda index: index != followed):
        workers.checkpoint()
        uniforms = generator(settings[SEED], index).random(settings[DRAWS])
        for draw, colour in settings[PICKS] if index == followed else ():
            uniforms[draw - 1] = _UNIFORM_FOR[colour]
        histories = {**histories, index: np.concatenate(([0], np.cumsum(urn.draw(uniforms))))}
        progress = len(histories) / FOLLOWED.high
        if progress == 1 or workers.due():
            yield UrnHistory(settings=settings, progress=progress, urn=urn, histories=histories)


STUDY = Study(
    parameters=(*URN_PARAMETERS, DRAWS, SEED, TRACE, FOLLOWED, PICKS),
    run=run,
    examples=URN_EXAMPLES,
)
