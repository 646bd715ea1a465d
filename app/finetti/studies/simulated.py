"""A simulated figure, with an error that covers the truth, or else withheld with the reason.

The truth is within three errors at least 99 times in 100. A sample's own standard error cannot promise that, since it
knows nothing of the rare outcomes that the sample missed. So each way to make one asks for something that
does: the exact spread of one trial, or its bounds.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from finetti.core.wording import estimate
from finetti.maths.arrays import Floats, floats

NO_TRIALS = "nothing was simulated"
UNKNOWN_SPREAD = "its error cannot be worked out"
TOO_FEW = "too few were simulated to judge its error"
TOO_RARE = "outcomes too rare to simulate decide it"


@dataclass(frozen=True, eq=False)
class Simulated:
    """One figure, or an array of them. Where one is withheld, its value and error are NaN."""

    value: Floats
    error: Floats
    # Why each is withheld, or None.
    reason: NDArray[np.object_]
    # The number of trials behind a share, and 0 for anything else.
    share_of: Floats

    @classmethod
    def of(
        cls, value: ArrayLike, error: ArrayLike, trials: ArrayLike, *, if_unknown: str = UNKNOWN_SPREAD
    ) -> Simulated:
        """From an error that is already known to cover the truth, or else is NaN."""
        value, error, trials = np.broadcast_arrays(floats(value), floats(error), floats(trials))
        stated = cls(value, error, np.full(value.shape, None), np.zeros(value.shape))
        return stated.withheld_where(trials == 0, NO_TRIALS).withheld_where(~np.isfinite(value + error), if_unknown)

    @classmethod
    def mean(cls, value: ArrayLike, sample_error: ArrayLike, trials: ArrayLike, *, exact_sd: ArrayLike) -> Simulated:
        """`exact_sd` is the standard deviation of one trial, or any bound above it.

        The exact error covers rare outcomes that were missed, and the sample's covers any that were met by luck.
        """
        exact_error = floats(exact_sd) / np.sqrt(np.maximum(trials, 1))
        return cls.of(value, np.maximum(np.nan_to_num(floats(sample_error)), exact_error), trials)

    @classmethod
    def bounded_mean(
        cls, value: ArrayLike, sample_error: ArrayLike, trials: ArrayLike, *, low: float = 0, high: float = 1
    ) -> Simulated:
        """Of trials between `low` and `high`. As in Wilson's interval, it allows for a few unseen at the far bound."""
        reach = np.maximum(floats(value) - low, high - floats(value))
        one_trial = reach / np.maximum(trials, 1)
        error = one_trial + np.hypot(np.nan_to_num(floats(sample_error)), one_trial)
        return cls.of(value, np.minimum(error, reach / 2), trials)

    @classmethod
    def share(cls, count: ArrayLike, trials: ArrayLike) -> Simulated:
        """`count` of `trials`. None of n has the error 2/n."""
        whole = np.maximum(floats(trials), 1)
        share = floats(count) / whole
        mean = cls.bounded_mean(share, np.sqrt(share * (1 - share) / whole), trials)
        return replace(mean, share_of=np.broadcast_to(floats(trials), mean.value.shape))

    def withheld_where(self, condition: ArrayLike, reason: str) -> Simulated:
        """One that is already withheld keeps its first reason."""
        fresh = np.asarray(condition, dtype=bool) & ~self.reason.astype(bool)
        return replace(
            self,
            value=np.where(fresh, np.nan, self.value),
            error=np.where(fresh, np.nan, self.error),
            reason=np.where(fresh, np.array(reason, dtype=object), self.reason),
        )

    def __getitem__(self, index: Any) -> Simulated:
        reason = np.asarray(self.reason[index], dtype=object)
        return Simulated(floats(self.value[index]), floats(self.error[index]), reason, floats(self.share_of[index]))

    @property
    def withheld(self) -> bool:
        """Of one figure."""
        return self.reason.item() is not None

    def text(self, *, as_percent: bool = False) -> str:
        """One figure, to follow “simulated” or “is”: 0.31 ± 0.02, 0 of 20,000, or withheld, as …."""
        if self.withheld:
            return f"withheld, as {self.reason.item()}"
        value, error, trials = float(self.value), float(self.error), int(self.share_of)
        if trials and value in (0, 1):
            return f"{round(value * trials):,} of {trials:,}"
        if as_percent:
            return estimate(100 * value, 100 * error).replace(" ±", "% ±") + "%"
        return estimate(value, error)

    def exported(self, name: str, error_name: str = "") -> dict[str, Any]:
        """Values from one figure, or columns from a row of them: `name`, its error, and `name_withheld`."""
        return {
            name: self.value[()],
            error_name or f"{name}_standard_error": self.error[()],
            f"{name}_withheld": self.reason.tolist(),
        }
