"""The settings of the Mixing view."""

import math
from dataclasses import replace

from finetti.core.errors import BadInput
from finetti.core.parameters import Choice, Count
from finetti.core.settings import Settings
from finetti.core.wording import counted
from finetti.models.data import Trials
from finetti.models.learner import Learner
from finetti.models.prior import Prior, beta, point
from finetti.studies.common import SEED
from finetti.studies.prior_parameter import PriorParameter

_MAX_SEEN = 1_000_000_000


class Reds(Count):
    """Gives way, too, where μ rules the count out."""

    def fitted(self, value: int, earlier: Settings, *, validate: bool) -> int:
        reds, seen, mixing = super().fitted(value, earlier, validate=validate), earlier[SEEN], earlier[MIXING]
        if _allows(mixing, seen, reds):
            return reds
        if validate:
            reason = "all its weight is at θ = 0 or 1, so every draw has one colour"
            raise BadInput(f"reds cannot be {reds:,} in {counted(seen, 'draw')} with this mixing: {reason}.", self.name)
        return min((end for end in (0, seen) if _allows(mixing, seen, end)), key=lambda end: abs(end - reds))


def _allows(mixing: Prior, seen: int, reds: int) -> bool:
    some_law = any(weight and not part.is_point for weight, part in zip(mixing.weights, mixing.parts, strict=True))
    return some_law or bool(Learner(mixing, Trials(reds, seen)).log_evidence > -math.inf)


def _limits_shown(settings: Settings) -> bool:
    return settings[STORY] == "limits"


STORY = Choice(
    "story",
    "Story",
    default="limits",
    options={"limits": "Frequencies rebuild μ", "posterior": "Learning from k reds in n draws"},
    place="switch",
    help="Many sequences at once, or what one sequence teaches.",
)
MIXING = PriorParameter(
    "mixing",
    "",
    default=Prior((0.3, 0.7), (point(0.8), beta(4, 7))),
    group="Mixing law μ",
    help="The law of θ, a sequence’s own chance of red, as a weighted sum of point masses and laws.",
)
SEEN = Count(
    "seen",
    "Draws",
    default=10,
    low=0,
    high=_MAX_SEEN,
    scale="log",
    slider=(1, 1_000_000),
    group="Seen so far",
    shown_when=lambda settings: not _limits_shown(settings),
    help="n, the number of draws seen.",
)
REDS = Reds(
    "reds",
    "Reds",
    default=lambda settings: round(0.7 * settings[SEEN]),
    low=0,
    high=_MAX_SEEN,
    ceiling=lambda settings: (settings[SEEN], f"seen is {counted(settings[SEEN], 'draw')}"),
    group=SEEN.group,
    shown_when=SEEN.shown_when,
    help="k, how many of those draws were red. Their order does not matter.",
)
SEQUENCES = Count(
    "sequences",
    "Sequences",
    default=5000,
    low=10,
    high=100_000_000,
    scale="log",
    slider=(10, 1_000_000),
    group=SEED.group,
    shown_when=_limits_shown,
    help="How many sequences are simulated, each with its own θ.",
)


PARAMETERS = (STORY, MIXING, SEEN, REDS, SEQUENCES, replace(SEED, shown_when=_limits_shown))
