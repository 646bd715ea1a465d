"""The exact mean error, the law of one log ratio, and the studies built on them."""

from scipy.special import logit

from benchmarks.baselines import tilted_log_error
from benchmarks.measure import best_time, duration, speed_up
from finetti.maths.mean_error import exact_errors
from finetti.maths.pair import Pair
from finetti.models.families import Beta
from helpers import compute

F, G, PRIOR = (1, 1), (3, 1.2), 0.3


def _pair():
    """A new one each time, since a pair keeps what it has worked out."""
    return Pair(Beta(*F), Beta(*G))


def rows():
    s = _pair().chernoff_s
    yield speed_up(
        "Exact log mean error, 200 dates, against importance sampling on 100,000 paths",
        lambda: exact_errors(_pair(), logit(PRIOR), 200),
        lambda: tilted_log_error(F, G, s, PRIOR, 100_000, 200),
        50,
    )
    longest = best_time(lambda: exact_errors(_pair(), logit(PRIOR), 20_000))
    yield duration("Exact log mean error, 20,000 dates", longest, 50)
    for view, target, stories in (
        ("convergence", 50, ("errors", "typical", "rare")),
        ("merging", 100, ("merge", "cut-off", "point")),
    ):
        for story in stories:
            seconds = best_time(lambda view=view, story=story: compute(view, story=story))
            yield duration(f"The {view} study, story {story}, at the defaults", seconds, target)
