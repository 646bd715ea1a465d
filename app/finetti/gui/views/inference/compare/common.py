"""What Compare's plots share: the groups' colours, the axis of a difference or ratio, and ranges that hold values."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from finetti.gui.plot import Axis
from finetti.gui.theme import Theme
from finetti.maths.arrays import Floats, holding
from finetti.studies.inference.compare.result import Compared
from finetti.studies.inference.compare.words import WEAK

# Draws one plot's moving marks at a step.
Mover = Callable[[int], None]
WEAK_BAND = "grey band: weak evidence"
_LEAST_FACTOR_SHOWN = math.log(30)
_LEAST_BAND_SHARE = 0.1


def colours(theme: Theme) -> tuple[str, str]:
    return theme.series(0), theme.series(1)


def evidence_title(result: Compared) -> str:
    if result.posteriors.prior.is_default:
        return "Evidence that they differ (Bayes factor)"
    return "Evidence that they differ (Bayes factor, without your prior)"


def factor_axis(logs: Floats) -> Axis:
    return Axis.log("", *holding(logs, [-_LEAST_FACTOR_SHOWN, _LEAST_FACTOR_SHOWN], margin=0.08))


def shows_weak_band(axis: Axis) -> bool:
    """Overwhelming evidence squeezes it to a line at the axis's end, where its label would cover others."""
    return bool(axis.fraction(WEAK) - axis.fraction(-WEAK) >= _LEAST_BAND_SHARE)


@dataclass(frozen=True)
class Contrast:
    """The difference, or the ratio. A ratio is plotted as its log, so that either way 0 stands for equal."""

    result: Compared
    is_ratio: bool

    @property
    def title(self) -> str:
        a, b = self.result.names
        return f"Ratio: {b} ÷ {a}" if self.is_ratio else f"Difference: {b} − {a}"

    @property
    def intervals(self) -> Floats:
        return self.result.answers.ratio if self.is_ratio else self.result.answers.difference

    @property
    def plotted(self) -> Floats:
        with np.errstate(divide="ignore"):
            return np.log(self.intervals) if self.is_ratio else self.intervals

    @property
    def truth(self) -> float:
        """NaN where it is hidden, or there is none."""
        a, b = self.result.truths or (math.nan, math.nan)
        if self.is_ratio:
            return math.log(b / a) if a > 0 and b > 0 else math.nan
        return b - a

    def axis(self, margin: float) -> Axis:
        in_view = self.result.contrasts_in_view(logs=self.is_ratio)
        low, high = holding(in_view, self.plotted[:, -1], 0, margin=margin)
        return Axis.log("", low, high) if self.is_ratio else Axis("", low, high)
