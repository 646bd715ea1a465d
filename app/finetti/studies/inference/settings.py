"""The settings that the views of an unknown θ share, and the sample that they choose."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from finetti.core.errors import BadInput
from finetti.core.parameters import Choice, Count, Real, Unset
from finetti.core.settings import Parameter, Settings
from finetti.core.wording import either, quoted
from finetti.engine.cache import cached
from finetti.models.data import Sums
from finetti.models.defaults import MODELS
from finetti.models.prior import Range
from finetti.studies import common
from finetti.studies.data.dataset import DATA, MAX_ROWS, DataParameter, Dataset, example
from finetti.studies.data.examples import EXAMPLES
from finetti.studies.inference.sample import NO_DATA, Sample, default_model, model_obstacle, natures_draws
from finetti.studies.prior_parameter import DEFAULT, PriorParameter

_LARGEST = 1e15
# By model: nature's θ until it is set, the θ that its slider covers, and the θ that it can draw from.
_USUAL_TRUTHS = {"bernoulli": 0.7, "poisson": 3.0, "exponential": 0.5, "normal": 1.0}
_USUAL_SPANS = {"bernoulli": (0.0, 1.0), "poisson": (0.0, 10.0), "exponential": (0.0, 2.0), "normal": (-5.0, 5.0)}
_DRAWABLE = {"bernoulli": (0, 1), "poisson": (0, 1e9), "exponential": (1e-9, 1e9), "normal": (-1e9, 1e9)}
# A span reaches this many of the likelihood's widths each way.
_WIDTHS = 8


def source_of(settings: Settings) -> str:
    """A view with no `SOURCE` always shows data."""
    return settings[SOURCE] if SOURCE in settings else "data"  # noqa: SIM401


def is_simulated(settings: Settings) -> bool:
    return source_of(settings) == "nature"


def given_data(settings: Settings) -> Dataset:
    """The user's data or an example, if those are the source."""
    return settings[DATA] if source_of(settings) == "data" else NO_DATA


def model_of(settings: Settings) -> type[Sums]:
    return MODELS[settings[MODEL]]


def sample_of(settings: Settings) -> Sample:
    """A view that lacks nature's one θ draws its own sample, and here has none."""
    if is_simulated(settings) and TRUTH in settings:
        return _drawn(settings[MODEL], settings[TRUTH], settings[SIGMA], settings[OBSERVATIONS], settings[SEED])
    return _sample(given_data(settings), settings[MODEL], settings[FIRST] if FIRST in settings else 1)  # noqa: SIM401


@cached(2)
def _sample(dataset: Dataset, model: str, first: int) -> Sample:
    if first == 1 or not dataset.size:
        return Sample(dataset, model)
    return Sample(dataset, model, is_latest_part=True).part(np.arange(dataset.size) >= first - 1)


@cached(2)
def _drawn(model: str, truth: float, sigma: float, count: int, seed: int) -> Sample:
    return Sample(natures_draws(model, np.full(count, truth), sigma, seed), model)


def theta_span(settings: Settings) -> Range:
    """Round values of θ either side of what the data say. They depend on neither the prior nor the null."""
    sample = sample_of(settings)
    centre, width = map(float, sample.total.bell)
    if not 0 < width < math.inf:
        low, high = _USUAL_SPANS[sample.model]
        return (low + centre, high + centre) if sample.model == "normal" else (low, high)
    if sample.is_simulated and settings[TRUTH_SHOWN] == "no":
        # A span that closed in on the answer would give it away.
        low, high = _USUAL_SPANS[sample.model]
        scale = 10.0 ** math.ceil(math.log10(max((abs(centre) + 2 * width) / high, 1)))
        return (low, high) if sample.model == "bernoulli" else (low * scale, high * scale)
    # Data that drift would otherwise be out of sight for most of their path.
    centres, widths = sample.running[(sample.stops >= max(sample.size / 10, 8)) & sample.running.is_informative].bell
    low = (centres - widths).min(initial=centre - _WIDTHS * width)
    high = (centres + widths).max(initial=centre + _WIDTHS * width)
    low, high = rounded_out(float(low), float(high), sample.total.coordinate.support)
    return (0.0, 1.0) if sample.model == "bernoulli" and high - low > 0.4 else (low, high)


def null_span(settings: Settings) -> Range:
    """`theta_span`, less any end of θ's own range."""
    (low, high), support = theta_span(settings), model_of(settings).coordinate.support
    margin = (high - low) / 100
    return float(f"{low + margin * (low in support):.15g}"), float(f"{high - margin * (high in support):.15g}")


def usual_null(settings: Settings) -> float:
    """A value to start testing from: an even chance or a mean of 0 if that is in view, or else a round one."""
    low, high = theta_span(settings)
    natural = {"bernoulli": 0.5, "normal": 0.0}.get(settings[MODEL], math.nan)
    if low < natural < high:
        return natural
    return round(low + 0.4 * (high - low), -math.floor(math.log10((high - low) / 4)))


def rounded_out(low: float, high: float, support: Range) -> Range:
    """To the nearest round numbers outside, within θ's range."""
    margin = max(1e-12 * abs(low) - (high - low), 0) or float(low == high)
    low, high = low - margin, high + margin
    step = 10.0 ** math.floor(math.log10((high - low) / 2))
    low, high = (float(f"{step * count:.15g}") for count in (math.floor(low / step), math.ceil(high / step)))
    return max(low, support[0]), min(high, support[1])


@dataclass(frozen=True, eq=False, kw_only=True)
class _ViewData(DataParameter):
    opening: str
    suits: Callable[[Dataset], bool]

    def fitted(self, value: Dataset, earlier: Settings, *, validate: bool) -> Dataset:
        if not value.example or self.suits(value):
            return value
        if validate:
            suited = either([name for name in EXAMPLES if self.suits(example(name))])
            raise BadInput(f"The example {value.example} does not suit this view. Choose {suited}.", self.name)
        return example(self.opening)


def data_parameter(opening: str, suits: Callable[[Dataset], bool] = lambda data: not data.se) -> Parameter[Dataset]:
    """`DATA`, for a view that opens on the example named. Another view's example gives way unless it `suits`."""
    own = _ViewData(**vars(DATA), opening=opening, suits=suits)
    return replace(own, default=lambda _: example(opening), shown_when=lambda settings: source_of(settings) == "data")


def preset(name: str) -> dict[str, object]:
    """The settings that show a bundled example afresh."""
    afresh = dict.fromkeys(each.name for each in (FIRST, MODEL, THETA_PRIOR, NULL))
    return {SOURCE.name: "data", DATA.name: name, **afresh}


def refuse_standard_errors(settings: Settings) -> None:
    """For a view that gives all rows one σ."""
    if se := given_data(settings).se:
        held = f"Each row is an estimate with its own standard error ({quoted(se.column)})."
        raise BadInput(f"{held} Pool such rows in Groups, or read the data without that column.", DATA.name)


class _Model(Choice):
    def fitted(self, value: str, earlier: Settings, *, validate: bool) -> str:
        obstacle = model_obstacle(given_data(earlier), value)
        if obstacle and validate:
            raise BadInput(obstacle, self.name)
        return default_model(given_data(earlier)) if obstacle else value


class Truth(Real):
    """A θ that nature can draw from, under the model."""

    def fitted(self, value: float, earlier: Settings, *, validate: bool) -> float:
        model = earlier[MODEL]
        low, high = _DRAWABLE[model]
        if validate and not low <= value <= high:
            raise self.refusal(f"from {self.text(low)} to {self.text(high)} in the {model} model", self.text(value))
        return value if low <= value <= high else _USUAL_TRUTHS[model]

    def span(self, earlier: Settings) -> Range:
        low, high = _USUAL_SPANS[earlier[MODEL]]
        return (high / 100 if earlier[MODEL] == "exponential" else low), high


class _Null(Unset[float]):
    def fitted(self, value: float | None, earlier: Settings, *, validate: bool) -> float | None:
        low, high = model_of(earlier).coordinate.support
        if value is None or low < value < high:
            return value
        if validate:
            raise self.refusal("a chance strictly between 0 and 1" if high == 1 else "a rate above 0", self.text(value))
        return None

    @property
    def allowed(self) -> str:
        return "a number inside θ’s range, or none"


def _natural_null(settings: Settings) -> float | None:
    """A fair coin, or what an example is known for testing."""
    dataset = given_data(settings)
    if dataset.example:
        return EXAMPLES[dataset.example].null
    return 0.5 if {label.lower() for label in dataset.labels or ()} in ({"h", "t"}, {"heads", "tails"}) else None


SOURCE = Choice(
    "source",
    "",
    default="data",
    options={"data": "Your data, or an example", "nature": "Nature’s draws, from a θ you set", "none": "No data yet"},
    group=DATA.group,
    help="Where the observations come from.",
)
FIRST: Count = Count(
    "first_observation",
    "From",
    default=1,
    low=1,
    high=MAX_ROWS,
    ceiling=lambda settings: (settings[DATA].size, "the data have no more"),
    group=DATA.group,
    shown_when=lambda settings: source_of(settings) == "data" and settings[FIRST] > 1,
    help="Earlier observations are set aside, as after a change. They are counted from 1, in the order of analysis.",
)
MODEL = _Model(
    "model",
    "Model",
    default=lambda settings: default_model(given_data(settings)),
    options={
        "bernoulli": "Yes or no (Bernoulli)",
        "poisson": "Counts (Poisson)",
        "exponential": "Waits (exponential)",
        "normal": "Measurements (Normal)",
    },
    group=DATA.group,
    help="What each row is. θ is then a chance, a rate of events, a rate of waits ending, or a mean.",
)
TRUTH_SHOWN = Choice(
    "truth_shown",
    "",
    default="yes",
    options={"yes": "Show nature’s θ", "no": "Hide nature’s θ"},
    group="Nature",
    shown_when=is_simulated,
    help="Hide θ to let a class guess it from the draws.",
)
TRUTH = Truth(
    "truth",
    "True θ",
    default=lambda settings: _USUAL_TRUTHS[settings[MODEL]],
    low=-1e9,
    high=1e9,
    group=TRUTH_SHOWN.group,
    shown_when=lambda settings: is_simulated(settings) and settings[TRUTH_SHOWN] == "yes",
    help="The θ that nature draws from.",
)
SIGMA = Real(
    "sigma",
    "σ",
    default=1.0,
    low=1e-6,
    high=1e9,
    scale="log",
    slider=(0.1, 10),
    group=TRUTH_SHOWN.group,
    shown_when=lambda settings: is_simulated(settings) and settings[MODEL] == "normal",
    help="The standard deviation of nature’s measurements. The learner does not know it.",
)
OBSERVATIONS = Count(
    "observations",
    "Draws",
    default=100,
    low=1,
    high=1_000_000,
    scale="log",
    slider=(1, 10_000),
    group=TRUTH_SHOWN.group,
    shown_when=is_simulated,
    help="How many draws nature makes.",
)
SEED = replace(common.SEED, group=TRUTH_SHOWN.group, shown_when=is_simulated)
NATURE_PARAMETERS = (TRUTH_SHOWN, TRUTH, SIGMA, OBSERVATIONS, SEED)
THETA_PRIOR = PriorParameter(
    "theta_prior",
    "",
    default=DEFAULT,
    model=model_of,
    span=theta_span,
    group="Prior for θ",
    help="What is believed before the data: points and laws, or a statement such as 90% sure between 0.2 and 0.5.",
)
LEVEL = Real(
    "level",
    "Level",
    default=0.95,
    low=0.5,
    high=0.9999,
    scale="logit",
    slider=(0.5, 0.999),
    group="Question",
    help="The probability that each interval holds.",
)
NULL = _Null(
    "null",
    "Test a value of θ",
    default=_natural_null,
    of=Real("null", "Null", default=0, low=-_LARGEST, high=_LARGEST, help="The value of θ to test."),
    group=LEVEL.group,
    help="A value of θ to test: the chance that θ is above it, and the Bayes factor against it.",
)
