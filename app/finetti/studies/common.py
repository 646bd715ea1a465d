"""The parameters that several sections share."""

from finetti.core.errors import BadInput
from finetti.core.parameters import Choice, Count, Real
from finetti.core.settings import Settings
from finetti.engine.cache import cached
from finetti.maths.law import Law
from finetti.maths.pair import Pair
from finetti.studies.law_parameter import FAMILY_SETTINGS, LawParameter


def _default_f(_: Settings) -> Law:
    return F.parse(FAMILY_SETTINGS["beta"].pair[0])


def _default_g(settings: Settings) -> Law:
    return G.parse(FAMILY_SETTINGS[settings[F].family].pair[1])


F = LawParameter("f", "f", default=_default_f, group="Hypothesis f", help="The first law that draws might follow.")
G = LawParameter("g", "g", default=_default_g, group="Hypothesis g", help="The second law that draws might follow.")
PRIOR = Real(
    "prior",
    "At first",
    default=0.5,
    low=1e-12,
    high=1 - 1e-12,
    slider=(0.01, 0.99),
    group="Prior belief in f",
    help="The probability that the learner gives to f before any draw.",
)
NATURE = Choice(
    "nature",
    "",
    default="f",
    options={"f": "f, always", "g": "g, always", "once": "f or g, picked once", "mix": "f or g, afresh each draw"},
    group="Nature draws from",
    help="Where the draws really come from. Picked once, f has the prior's probability.",
)
MIX = Real(
    "mix",
    "P(f)",
    default=0.5,
    low=0,
    high=1,
    group=NATURE.group,
    shown_when=lambda settings: NATURE not in settings or settings[NATURE] == "mix",
    help="The chance that each draw comes from f.",
)
PATHS = Count(
    "paths",
    "Paths",
    default=1000,
    low=1,
    high=100_000_000,
    scale="log",
    slider=(1, 1_000_000),
    group="Simulation",
    help="How many learners are simulated.",
)
HORIZON = Count(
    "horizon",
    "Draws",
    default=50,
    low=1,
    high=20_000,
    scale="log",
    slider=(1, 2000),
    group="Simulation",
    help="How many draws each learner sees.",
)
SEED = Count(
    "seed",
    "Seed",
    default=1,
    low=0,
    high=2**32 - 1,
    slider=(0, 100),
    group="Simulation",
    help="The same seed gives the same draws.",
)
DETAILS = Choice(
    "details",
    "Details",
    default="off",
    options={"off": "Off", "on": "On"},
    place="figure",
    redraw_only=True,
    help="Also show the checks and the rarer measures. Exported values and tables always have them.",
)


def shows_details(settings: Settings) -> bool:
    return DETAILS in settings and settings[DETAILS] == "on"


def check_pair(settings: Settings) -> None:
    f, g = settings[F], settings[G]
    if f.family != g.family:
        message = f"f and g must be of one family, but f is {f.family.title()} and g is {g.family.title()}."
        raise BadInput(message, G.name)


def pair_of(settings: Settings) -> Pair:
    return _kept_pair(settings[F], settings[G])


@cached(2)
def _kept_pair(f: Law, g: Law) -> Pair:
    """What a pair has worked out about itself outlasts a change to any other setting."""
    return Pair(f, g)


def chance_of_f(settings: Settings) -> float:
    """The chance that any one draw comes from f. A study without `NATURE` draws from the blend."""
    nature = settings[NATURE] if NATURE in settings else "mix"  # noqa: SIM401
    return {"f": 1.0, "g": 0.0, "once": settings[PRIOR], "mix": settings[MIX]}[nature]
