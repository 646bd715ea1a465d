"""Compare's own settings: the two groups, nature's second θ, and the question."""

from dataclasses import dataclass, replace
from itertools import compress

from finetti.core.errors import BadInput
from finetti.core.parameters import Choice
from finetti.core.settings import Parameter, Settings
from finetti.core.wording import either, quoted
from finetti.studies.data.dataset import DATA
from finetti.studies.inference import settings as shared
from finetti.studies.inference.settings import MODEL, Truth, given_data, refuse_standard_errors, source_of

_USUAL_TRUTHS_OF_B = {"bernoulli": 0.8, "poisson": 4.0, "exponential": 0.7, "normal": 1.4}
# Groups that others are usually measured against.
_BASELINES = ("a", "control", "placebo", "baseline", "old", "before", "original", "current")
_MOST_NAMES_LISTED = 8
_SEVERAL_ROWS = 3


def group_names(settings: Settings) -> tuple[str, ...]:
    groups = given_data(settings).groups
    return groups.names if groups else ()


def _names_without_strays(settings: Settings) -> tuple[str, ...]:
    """A group of one row, beside two that have several, is most likely a misspelling."""
    groups = given_data(settings).groups
    assert groups
    rows = groups.row_counts
    return tuple(compress(groups.names, rows > 1)) if (rows >= _SEVERAL_ROWS).sum() > 1 else groups.names


@dataclass(frozen=True, eq=False, kw_only=True)
class _Group(Parameter[str]):
    """A group's name. With none, or one that the data lack, it is the likeliest that is still free."""

    # The setting whose group this one cannot take.
    rival: Parameter[str] | None = None

    @property
    def allowed(self) -> str:
        return "a name in the group column"

    def parse(self, text: str) -> str:
        return text.strip()

    def fitted(self, value: str, earlier: Settings, *, validate: bool) -> str:
        names, taken = group_names(earlier), earlier[self.rival] if self.rival else None
        if len(names) < 2:
            return ""
        named = value if value in names else next((name for name in names if name.lower() == value.lower()), None)
        if named is not None and named != taken:
            return named
        if validate and named is not None:
            raise BadInput(f"a and b are both {quoted(named)}. Set each to a different group.", self.name)
        if validate and value:
            listed = [quoted(name) for name in names[:_MOST_NAMES_LISTED]]
            others = [f"one of {len(names) - len(listed):,} more"] * (len(names) > len(listed))
            raise self.refusal(f"one of the groups ({either(listed + others)})", value)
        free = [name for name in _names_without_strays(earlier) if name != taken]
        return free[0] if self.rival else next((name for name in free if name.lower() in _BASELINES), free[0])


def check_groups(settings: Settings) -> None:
    refuse_standard_errors(settings)
    dataset = given_data(settings)
    if source_of(settings) != "data" or len(group_names(settings)) > 1:
        return
    found = f"there are none in {dataset.title}"
    if groups := dataset.groups:
        found = f"every row of {quoted(groups.column)} is {quoted(groups.names[0])}"
    ways = "Choose the column that names each row’s group, or type a line for each, such as “old: 41 of 1010”."
    raise BadInput(f"Compare needs two groups, and {found}. {ways}", "group")


A = _Group(
    "a",
    "A",
    default="",
    group=DATA.group,
    shown_when=lambda settings: source_of(settings) == "data",
    help="The group to measure against. By default it is one with a name such as control or old, or else the first.",
)
B = replace(
    A,
    name="b",
    label="B",
    rival=A,
    shown_when=lambda settings: len(group_names(settings)) > 1,
    help="The group to compare with A. By default it is the first other one, passing over a stray row.",
)
TRUTH_A = replace(shared.TRUTH, label="θ of A", help="The θ that nature draws group A from.")
TRUTH_B = Truth(
    "truth_b",
    "θ of B",
    default=lambda settings: _USUAL_TRUTHS_OF_B[settings[MODEL]],
    low=TRUTH_A.low,
    high=TRUTH_A.high,
    group=TRUTH_A.group,
    shown_when=TRUTH_A.shown_when,
    help="The θ that nature draws group B from.",
)
OBSERVATIONS = replace(shared.OBSERVATIONS, help="How many draws nature makes for each group.")
THETA_PRIOR = replace(shared.THETA_PRIOR, group="Prior for each θ")
STORY = Choice(
    "story",
    "Question",
    default="higher",
    options={"higher": "Which is higher?", "size": "By how much?", "choice": "Which to choose?"},
    place="switch",
    help="The chance that B is above A and the evidence that they differ; the difference and ratio; or the losses.",
)
BETTER = Choice(
    "better",
    "",
    default="higher",
    options={"higher": "A higher θ is better", "lower": "A lower θ is better"},
    group=shared.LEVEL.group,
    redraw_only=True,
    shown_when=lambda settings: settings[STORY] == "choice",
    help="Which way θ is good. It decides what is lost by choosing each group.",
)
