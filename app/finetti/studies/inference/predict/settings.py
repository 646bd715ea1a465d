"""How far ahead to forecast."""

import math

from finetti.core.parameters import Real
from finetti.core.settings import Settings
from finetti.studies.inference.settings import LEVEL, MODEL, given_data, sample_of

_USUAL = 20.0
# At this many times the data, a forecast cannot be told from the posterior.
_FAR = 1000


class _Ahead(Real):
    """Trials, waits and measurements come whole. An exposure need not."""

    def fitted(self, value: float, earlier: Settings, *, validate: bool) -> float:
        if earlier[MODEL] == "poisson" or float(value).is_integer():
            return value
        if validate:
            raise self.refusal(f"a whole number from 1 up in the {earlier[MODEL]} model", self.text(value))
        return float(max(round(value), 1))

    def whole(self, earlier: Settings) -> bool:
        return not given_data(earlier).own_exposure

    def nearest(self, value: float, earlier: Settings) -> float:
        return super().nearest(max(value, 1) if self.whole(earlier) else value, earlier)

    def span(self, earlier: Settings) -> tuple[float, float]:
        """From one observation to a power of ten far beyond the data."""
        seen, usual = float(sample_of(earlier).amounts[-1]), _usual_ahead(earlier)
        far = 10.0 ** math.ceil(math.log10(_FAR * max(seen, usual)))
        near = 1.0 if self.whole(earlier) else 10.0 ** math.floor(math.log10(usual / 10))
        return max(near, self.low), min(far, self.high)


def _usual_ahead(settings: Settings) -> float:
    """An exposure has units of its own, so there it is about one row's."""
    exposure = given_data(settings).own_exposure
    typical = float(f"{exposure.values.mean():.0e}") if exposure else 0
    return min(max(typical, AHEAD.low), AHEAD.high) if typical else _USUAL


AHEAD: Real = _Ahead(
    "ahead",
    "Next m",
    default=_usual_ahead,
    low=1e-9,
    high=1e12,
    scale="log",
    slider=(1, 1e6),
    group=LEVEL.group,
    help="How many trials, units of exposure, waits or measurements to forecast.",
)
