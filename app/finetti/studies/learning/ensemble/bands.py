"""A crowd's exact bands. They outlast a new seed or number of paths."""

from finetti.engine.cache import cached, holds
from finetti.maths.arrays import Floats
from finetti.maths.log_odds.law import LogOddsLaw
from finetti.maths.log_odds.sums import Checkpoint, keep_going
from finetti.maths.pair import Pair
from finetti.studies.learning.ensemble.result import Crowd, Ensemble


def exact_bands(ensemble: Ensemble, crowd: Crowd, checkpoint: Checkpoint) -> Floats:
    return _bands(ensemble.pair, crowd.chance_of_f, ensemble.start, ensemble.horizon, checkpoint=checkpoint)


def kept_bands(ensemble: Ensemble, crowd: Crowd) -> Floats | None:
    """None unless they are in hand."""
    key = ensemble.pair, crowd.chance_of_f, ensemble.start, ensemble.horizon
    return _bands(*key) if holds(_bands, *key) else None


# Enough for f, g and a blend.
@cached(3)
def _bands(pair: Pair, chance_of_f: float, start: float, horizon: int, checkpoint: Checkpoint = keep_going) -> Floats:
    return LogOddsLaw(pair, chance_of_f, start, checkpoint).bands(horizon)
