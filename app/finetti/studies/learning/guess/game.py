"""The state of a game of Guess the truth. It is one setting, so that undo and scenes cover it."""

import re
import secrets
import zlib
from dataclasses import dataclass, replace

from finetti.core.settings import Parameter, Settings
from finetti.core.typed_numbers import read_real, write_real
from finetti.studies.common import PRIOR, SEED, F, G

MAX_DRAWS = 200
_SPELLING = re.compile(
    r"secret=(?P<secret>\d{1,10})(?: for=(?P<terms>[0-9a-f]{8}))? beliefs=(?P<beliefs>[^ ]+)"
    r"(?P<bayes> bayes)?(?P<truth> truth)?",
    re.ASCII,
)


def terms_of(settings: Settings) -> str:
    """A checksum of the settings that nature plays by."""
    terms = f"{settings[F]} {settings[G]} {settings[PRIOR]} {settings[SEED]}"
    return f"{zlib.crc32(terms.encode()):08x}"


@dataclass(frozen=True)
class Game:
    # Nature's pick and all its draws follow from this. It is chosen at the first draw, so no one can know it sooner.
    secret: int = 0
    # What `terms_of` gave at the first draw. Empty, the game holds for any settings.
    terms: str = ""
    # The players' belief in f after each draw so far.
    beliefs: tuple[float, ...] = ()
    shows_bayes: bool = False
    shows_truth: bool = False

    @property
    def draws(self) -> int:
        return len(self.beliefs)

    @property
    def open(self) -> bool:
        """Whether draws and beliefs can still be added."""
        return not (self.shows_bayes or self.shows_truth)

    def with_draw(self, settings: Settings) -> "Game":
        """Belief stays where it was until the players move it."""
        if not self.draws:
            return Game(secrets.randbits(32), terms_of(settings), (settings[PRIOR],))
        return replace(self, beliefs=(*self.beliefs, self.beliefs[-1]))

    def with_belief(self, draw: int, belief: float) -> "Game":
        """`draw` counts from 1."""
        return replace(self, beliefs=(*self.beliefs[: draw - 1], min(max(belief, 0), 1), *self.beliefs[draw:]))

    def __str__(self) -> str:
        if not self.draws:
            return "new"
        terms = f" for={self.terms}" if self.terms else ""
        shown = " bayes" * self.shows_bayes + " truth" * self.shows_truth
        return f"secret={self.secret}{terms} beliefs={','.join(map(write_real, self.beliefs))}{shown}"


class GameParameter(Parameter[Game]):
    def parse(self, text: str) -> Game:
        if text.strip() == "new":
            return Game()
        if spelled := _SPELLING.fullmatch(text.strip()):
            read = [read_real(each) for each in spelled["beliefs"].split(",", MAX_DRAWS)]
            beliefs = tuple(belief for belief in read if belief is not None and 0 <= belief <= 1)
            if len(beliefs) == len(read) <= MAX_DRAWS:
                shown = bool(spelled["bayes"]), bool(spelled["truth"])
                return Game(int(spelled["secret"]), spelled["terms"] or "", beliefs, *shown)
        example = "“secret=7 beliefs=0.4,0.25 bayes truth”"
        raise self.refusal(f"“new”, or like {example} with up to {MAX_DRAWS} beliefs from 0 to 1", text)

    def fitted(self, value: Game, earlier: Settings, *, validate: bool) -> Game:
        """Other terms start a new game. Otherwise dragging f would move the draws only when f is the truth."""
        return value if value.terms in ("", terms_of(earlier)) else Game()


GAME = GameParameter(
    "game",
    "Game",
    default=Game(),
    place="figure",
    help="The draws so far, the beliefs entered, and what has been revealed.",
)
