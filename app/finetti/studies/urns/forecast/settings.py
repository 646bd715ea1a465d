"""What has been seen and what is to come, kept within what the urn allows."""

from collections.abc import Callable
from dataclasses import replace

from finetti.core.errors import BadInput
from finetti.core.parameters import Choice, Count
from finetti.core.settings import Settings
from finetti.core.wording import counted
from finetti.studies.urns.common import DRAWS, urn_of


def _before_the_last_ball(settings: Settings) -> tuple[int, str] | None:
    urn = urn_of(settings)
    reason = f"the urn holds {urn.balls:,} balls, none goes back, and one must be left to forecast"
    return (urn.balls - 1, reason) if urn.add < 0 else None


def _balls_left(settings: Settings) -> tuple[int, str] | None:
    urn, seen = urn_of(settings), settings[SEEN]
    reason = f"the urn holds {urn.balls:,} balls, {seen:,} of them already drawn, and none goes back"
    return (urn.balls - seen, reason) if urn.add < 0 else None


def _part_of(usual: int, most: Callable[[Settings], tuple[int, str] | None]) -> Callable[[Settings], int]:
    """A default that takes at most half of an urn that runs out, since drawing it all leaves nothing to chance."""
    return lambda settings: min(usual, (ceiling[0] + 1) // 2) if (ceiling := most(settings)) else usual


def _most_reds(settings: Settings) -> tuple[int, str]:
    urn, seen = urn_of(settings), settings[SEEN]
    most = urn.possible_reds(seen)[-1]
    return most, f"seen is {seen:,}" if most == seen else f"the urn holds {counted(most, 'red ball')}"


class RedsSeen(Count):
    """Once the black balls run out, the rest of the draws must be red."""

    def fitted(self, value: int, earlier: Settings, *, validate: bool) -> int:
        urn = urn_of(earlier)
        least = urn.possible_reds(earlier[SEEN])[0]
        if validate and value < least:
            reason = f"the urn holds {counted(urn.black, 'black ball')}"
            raise BadInput(f"{self.name} must be at least {least:,} here, not {value:,}: {reason}.", self.name)
        return super().fitted(max(value, least), earlier, validate=validate)


def _rather_many_reds(settings: Settings) -> int:
    """One standard deviation above the mean: common enough to simulate, and unusual enough to move the forecast."""
    urn, seen = urn_of(settings), settings[SEEN]
    return round(seen * (urn.red / urn.balls + float(urn.fraction_sd(max(seen, 1)))))


def _expected_next_reds(settings: Settings) -> int:
    return round(settings[AHEAD] * float(urn_of(settings).next_red(settings[SEEN], settings[REDS])))


STORY = Choice(
    "story",
    "Story",
    default="next",
    options={"next": "The next draw", "ahead": "Predictions only"},
    place="switch",
    redraw_only=True,
    help="Three forecasts of the next draw, or the law of several draws with no parameter.",
)
SEEN = Count(
    "seen",
    "Draws",
    default=_part_of(10, _before_the_last_ball),
    low=0,
    high=DRAWS.high,
    slider=(0, 100),
    ceiling=_before_the_last_ball,
    group="Seen so far",
    help="How many draws have been seen.",
)
REDS = RedsSeen(
    "reds",
    "Reds",
    default=_rather_many_reds,
    low=0,
    high=SEEN.high,
    ceiling=_most_reds,
    group=SEEN.group,
    help="How many of the draws seen were red.",
)
AHEAD = Count(
    "ahead",
    "Draws",
    default=_part_of(10, _balls_left),
    low=1,
    high=DRAWS.high,
    slider=(1, 100),
    ceiling=_balls_left,
    group="To come",
    shown_when=lambda settings: settings[STORY] == "ahead",
    help="How many of the coming draws to forecast.",
)
NEXT_REDS = replace(
    AHEAD,
    name="next_reds",
    label="Reds",
    default=_expected_next_reds,
    low=0,
    slider=None,
    ceiling=lambda settings: (settings[AHEAD], f"ahead is {settings[AHEAD]:,}"),
    redraw_only=True,
    help="The number of reds to come whose chance is worked out.",
)
