"""Settings that name the colours of draws: R for red and B for black."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from finetti.core.errors import BadInput
from finetti.core.parameters import Count
from finetti.core.settings import Parameter, Settings
from finetti.core.wording import counted
from finetti.studies.urns.common import urn_of

COLOUR_NAMES = {"R": "red", "B": "black"}
# Each chosen draw's number, from 1, and its colour, in order.
Picks = tuple[tuple[int, str], ...]
_PICK = r"([1-9][0-9]{0,8})?([RB])[\s,]*"


@dataclass(frozen=True, eq=False, kw_only=True)
class ColourString(Parameter[str]):
    """One letter for each draw."""

    length: Count
    default: Callable[[Settings], str]

    def parse(self, text: str) -> str:
        letters = text.strip().upper()
        if not re.fullmatch("[RB]+", letters):
            raise self.refusal("a string of R for red and B for black, such as RBR", text)
        return letters

    def fitted(self, value: str, earlier: Settings, *, validate: bool) -> str:
        length = earlier[self.length]
        if validate and len(value) != length:
            raise self.refusal(f"{length} letters long, one for each draw, since {self.length.name} is {length}", value)
        return value[:length] + self.default(earlier)[len(value) :]


@dataclass(frozen=True, eq=False, kw_only=True)
class ChosenDraws(Parameter[Picks]):
    """Some of the draws: "RRB" is the first three, and "2R 10B" the second and the tenth."""

    draws: Count

    def parse(self, text: str) -> Picks:
        letters = text.strip().upper()
        if letters in ("", "NONE"):
            return ()
        picks, draw = [], 0
        for numeral, colour in re.findall(_PICK, letters):
            draw = int(numeral) if numeral else draw + 1
            picks.append((draw, colour))
        if re.sub(_PICK, "", letters) or len(dict(picks)) < len(picks):
            raise self.refusal("colours such as RRB, or numbered draws such as 2R 10B, each draw once, or none", text)
        return tuple(sorted(picks))

    def text(self, value: Picks) -> str:
        if value and value[-1][0] == len(value):
            return "".join(colour for _, colour in value)
        return " ".join(f"{draw}{colour}" for draw, colour in value) or "none"

    def fitted(self, value: Picks, earlier: Settings, *, validate: bool) -> Picks:
        urn, draws = urn_of(earlier), earlier[self.draws]
        stock = {"R": urn.red, "B": urn.black}
        taken = dict.fromkeys(stock, 0)
        for index, (draw, colour) in enumerate(value):
            taken[colour] += 1
            if draw > draws:
                reason = f"choose draw {draw:,}: {self.draws.name} is {draws:,}"
            elif urn.add < 0 and taken[colour] > stock[colour]:
                balls = counted(stock[colour], f"{COLOUR_NAMES[colour]} ball")
                reason = f"make draw {draw:,} {COLOUR_NAMES[colour]}: the urn holds {balls}, and none goes back"
            else:
                continue
            if validate:
                raise BadInput(f"{self.name} cannot {reason}.", self.name)
            return value[:index]
        return value
