"""Where the data are so few that the default prior decides the answer."""

from finetti.models.data import Sums
from finetti.models.prior import Prior
from finetti.studies.data.examples import COIN_LABELS
from finetti.studies.inference.sample import Sample
from finetti.studies.inference.words import amount_text, tally

# Seeing none says something about a group only where this many would be expected at the overall rate.
_FEWEST_EXPECTED = 2


def prior_caution(sample: Sample, prior: Prior, seen: Sums) -> str:
    """With none of one outcome, the data bound θ on one side only."""
    if unseen := _unseen(sample, prior, seen):
        return f"With no {unseen} yet, the default prior decides much of this: wait for some, or state your own."
    return ""


def too_little_to_compare(sample: Sample, prior: Prior, name: str, seen: Sums, other: Sums) -> str:
    """A vague prior lifts a small group with no events far above a large group's rare ones."""
    if not (_unseen(sample, prior, seen) and other.is_informative):
        return ""
    events, amount = map(float, (seen + other).sums)
    rate = (amount - events if seen.sums[0] else events) / amount
    if rate * seen.sums[1] >= _FEWEST_EXPECTED:
        return ""
    needed = f"some {_unseen(sample, prior, seen)}"
    if rate:
        needed = f"about {amount_text(sample, float(f'{_FEWEST_EXPECTED / rate + 0.5:.2g}') // 1 or 1)}"
    return (
        f"Too little data to say: {name} has {tally(sample, seen)}, so the default prior decides this picture. "
        f"It needs {needed}, or a prior of your own."
    )


def _unseen(sample: Sample, prior: Prior, seen: Sums) -> str:
    """The outcome that has never come, if the default prior is left to speak for it."""
    if not (prior.is_default and sample.model in ("bernoulli", "poisson") and seen.is_informative):
        return ""
    events, amount = seen.sums
    if sample.model == "poisson":
        return "" if events else "events"
    failures, successes = ("tails", "heads") if sample.dataset.labels == COIN_LABELS else ("failures", "successes")
    return successes if not events else failures if events == amount else ""
