"""The plots of how each answer moves as the data arrive."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from finetti.core.wording import percent
from finetti.document.scene import Seek
from finetti.gui.plot import Axis, Plot, fixed_ticks
from finetti.gui.theme import Theme
from finetti.gui.views.coming import say_working
from finetti.gui.views.inference.compare.common import (
    WEAK_BAND,
    Contrast,
    Mover,
    colours,
    evidence_title,
    factor_axis,
    shows_weak_band,
)
from finetti.maths.arrays import Floats
from finetti.studies.inference.compare.result import Compared
from finetti.studies.inference.compare.words import WEAK, ends_text, factor_text, loss_text, median_text
from finetti.studies.inference.words import amount_name, chance_text

# As shares of the axis, best first.
_BAND_SPOTS = np.array([0.8, 0.6, 0.4, 0.2])


class Paths:
    """Plots over one axis of how much has been seen."""

    def __init__(self, result: Compared, theme: Theme) -> None:
        self._result, self._theme, self._x = result, theme, result.groups.amounts
        label = (
            f"{amount_name(result.sample)}, {'from each group in turn' if result.groups.is_dealt else 'both groups'}"
        )
        axis = Axis if result.dataset.exposure else Axis.whole
        self._axis = axis(label, 0, float(self._x[-1]) or 1)
        self._is_coming = not result.answers.has_paths

    def chance(self, plot: Plot) -> Mover:
        result, theme = self._result, self._theme
        (a, b), (of_a, of_b), (for_a, equal, for_b) = result.names, colours(theme), result.answers.chances
        ticks = fixed_ticks({value: percent(value, 3) for value in (0, 0.25, 0.5, 0.75, 1)})
        title = "Probability of each answer" if (equal > 0).any() else f"Probability that {b} is higher"
        plot.axes(title, self._axis, Axis("", 0, 1, ticks, percent))
        if self._is_coming:
            return self._working(plot)
        lines = [(for_b, theme.ink)]
        if (equal > 0).any():
            lines = [(for_b, of_b), (for_a, of_a), (equal, theme.ink)]
            for (chances, colour), name in zip(lines, (f"{b} is higher", f"{a} is higher", "equal"), strict=True):
                plot.revealed.line(self._x, chances, colour, label=name)
        else:
            plot.back.hline(0.5, theme.muted)
            plot.revealed.band(self._x, 0.5, np.maximum(for_b, 0.5), of_b, alpha=0.2)
            plot.revealed.band(self._x, np.minimum(for_b, 0.5), 0.5, of_a, alpha=0.2)
            plot.revealed.line(self._x, for_b, theme.ink)
        return self._follower(plot, lines, lambda step: chance_text(for_b[step]))

    def evidence(self, plot: Plot) -> Mover:
        theme, logs = self._theme, self._result.answers.log_bayes_factor
        y_axis = factor_axis(logs)
        plot.axes(evidence_title(self._result), self._axis, y_axis)
        if self._is_coming:
            return self._working(plot)
        plot.back.boxes(-math.inf, -WEAK, math.inf, WEAK, theme.muted, alpha=0.13)
        plot.back.hline(0, theme.muted)
        if shows_weak_band(y_axis):
            plot.back.label(self._axis.high * _BAND_SPOTS, 0, WEAK_BAND, theme.muted, size=12)
        plot.back.label(-math.inf, math.inf, "↑ they differ", theme.muted, side="below right", size=12, fixed=True)
        plot.back.label(-math.inf, -math.inf, "↓ no difference", theme.muted, side="above right", size=12, fixed=True)
        plot.revealed.line(self._x, logs, theme.violet)

        follow = self._follower(plot, [(logs, theme.violet)], lambda step: factor_text(logs[step]))
        # The reading goes in the corner that is further from where the path ends.
        y, side = (-math.inf, "above left") if y_axis.fraction(logs[-1]) > 0.5 else (math.inf, "below left")

        def move(step: int) -> None:
            follow(step)
            if step and not math.isnan(logs[step]):
                plot.front.label(math.inf, y, factor_text(logs[step]), theme.violet, side=side, bold=True, fixed=True)

        return move

    def interval(self, plot: Plot, contrast: Contrast) -> Mover:
        theme, (low, median, high) = self._theme, contrast.plotted
        plot.axes("As the data arrive", self._axis, contrast.axis(margin=0.3))
        if self._is_coming:
            return self._working(plot)
        plot.back.hline(0, theme.muted, dash="solid", label="equal")
        if not math.isnan(contrast.truth):
            plot.back.hline(contrast.truth, theme.green, width=1.5, label="true")
        plot.revealed.band(self._x, low, high, theme.violet, alpha=0.22)
        plot.revealed.line(self._x, median, theme.violet)

        def reading(step: int) -> str:
            return f"{median_text(contrast.intervals[:, step])} ({ends_text(contrast.intervals[:, step])})"

        return self._follower(plot, [(median, theme.violet)], reading)

    def losses(self, plot: Plot, highest: float) -> Mover:
        result = self._result
        plot.axes("Expected loss of choosing each, as the data arrive", self._axis, Axis("", 0, highest))
        if self._is_coming:
            return self._working(plot)
        lines = list(zip(result.losses, colours(self._theme), strict=True))
        for (losses, colour), name in zip(lines, result.names, strict=True):
            plot.revealed.line(self._x, losses, colour, label=f"choose {name}", label_at=0.85)

        def reading(step: int) -> str:
            (a, b), (of_a, of_b) = result.names, result.losses[:, step]
            return f"{a} {loss_text(of_a, of_b)}, {b} {loss_text(of_b, of_a)}"

        return self._follower(plot, lines, reading)

    def _working(self, plot: Plot) -> Mover:
        say_working(plot, self._theme)
        return lambda _: None

    def _follower(self, plot: Plot, lines: Sequence[tuple[Floats, str]], reading: Callable[[int], str]) -> Mover:
        """Marks the lines at the step on show. Hovering reads off any step, and a click goes to it."""
        heights = lines[0][0]

        def nearest(x: float) -> int:
            return int(np.abs(self._x - x).argmin())

        def readout(x: float, _: float) -> str | None:
            step = nearest(x)
            return None if math.isnan(heights[step]) else f"{self._result.step_label(step)}: {reading(step)}"

        def move(step: int) -> None:
            plot.reveal_to = x = self._x[step]
            for values, colour in lines:
                plot.front.dots(x, values[step], colour, size=9, outline=self._theme.paper)

        plot.readout, plot.click = readout, lambda x, _: Seek(nearest(x))
        return move
