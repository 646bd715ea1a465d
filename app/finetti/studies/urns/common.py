"""The parameters and words that every view of an urn shares."""

from fractions import Fraction

from finetti.core.parameters import Count
from finetti.core.settings import Settings
from finetti.core.wording import counted, number, probability
from finetti.maths.urns.urn import Urn

_MAX_BALLS = 1_000_000


def urn_of(settings: Settings) -> Urn:
    return Urn(settings[RED], settings[BLACK], settings[ADD])


def until_empty(settings: Settings) -> tuple[int, str] | None:
    """The `ceiling` of any number of draws."""
    urn = urn_of(settings)
    return (urn.balls, f"the urn holds {counted(urn.balls, 'ball')}, and none goes back") if urn.add < 0 else None


def _colour(name: str, default: int) -> Count:
    return Count(
        name,
        name.title(),
        default=default,
        low=1,
        high=_MAX_BALLS,
        scale="log",
        slider=(1, 1000),
        group="Balls in the urn",
        help=f"How many {name} balls the urn starts with.",
    )


RED = _colour("red", 2)
BLACK = _colour("black", 3)
ADD = Count(
    "add",
    "Add",
    default=1,
    low=-1,
    high=_MAX_BALLS,
    slider=(-1, 10),
    group="Balls added after each draw",
    help="How many more balls of the drawn colour go back with it. 0 just returns the ball, and −1 keeps it out.",
)
URN_PARAMETERS = (RED, BLACK, ADD)
DRAWS = Count(
    "draws",
    "Draws",
    default=2000,
    low=1,
    high=100_000,
    scale="log",
    slider=(1, 10_000),
    ceiling=until_empty,
    group="Simulation",
    help="How many balls are drawn from each urn.",
)
URNS = Count(
    "urns",
    "Urns",
    default=20_000,
    low=1,
    high=100_000_000,
    scale="log",
    slider=(1, 1_000_000),
    group="Simulation",
    help="How many urns are simulated.",
)

URN_EXAMPLES = {
    title: {"red": red, "black": black, "add": add}
    for title, red, black, add in (
        ("Pólya’s urn", 2, 3, 1),
        ("One of each: a flat limit", 1, 1, 1),
        ("The first draw all but decides", 1, 1, 5),
        ("A full urn: slow to sway", 20, 30, 1),
        ("With replacement: independent", 2, 3, 0),
        ("Without replacement", 20, 30, -1),
    )
}


def limit_name(urn: Urn) -> str:
    """Beta(r/c, b/c), for an urn that gains balls. Its only comma is the one between the shapes."""
    a, b = (number(balls / urn.add, 4).replace(",", "") for balls in (urn.red, urn.black))
    return f"Beta({a}, {b})"


def fraction_text(value: Fraction, longest: int = 10**6) -> str:
    """In lowest terms, unless the denominator is too long to read."""
    return str(value) if value.denominator < longest else f"≈{probability(float(value), 4)}"


def share_text(part: int, whole: int) -> str:
    """Balls as they are counted, not in lowest terms: 6/15."""
    return f"{part:,}/{whole:,}"
