import math
from dataclasses import dataclass

import numpy as np

from finetti.core.wording import counted, exponential, number
from finetti.gui.plot import Axis, Figure, Plot
from finetti.gui.theme import Theme
from finetti.gui.views.coming import WORKING, blank_axis, hold_place, say_working
from finetti.gui.views.data.series import wrapped
from finetti.gui.views.decisions.waiting import (
    OUT_OF_REACH,
    STOPS_TITLE,
    draw_corridor,
    draw_runs,
    say,
    wait_axis,
)
from finetti.gui.views.fitted_text import write_within
from finetti.gui.views.view import Animation, View
from finetti.maths.arrays import Floats, floats
from finetti.studies.decisions.sprt import ALPHA, BETA, STUDY, TESTS, WaldTest, rate_text
from finetti.studies.decisions.waiting import Sampling, mean_text
from finetti.studies.simulated import Simulated

_TESTS = "Tests, each run until it stops"
_WIDEST_PITCH = 90
# So that the bars seldom have to shrink when the simulation and the fixed sample arrive.
_SPARE_ROOM = 1.15
# The heights of a row's parts.
_HEADING, _SMALL_LINE, _BAR = 17, 16, 14


@dataclass(frozen=True)
class _Bar:
    """One bar of a comparison."""

    heading: str
    remark: str
    colour: str
    exact: float
    simulated: Simulated | None = None
    most: float = math.inf
    intended: float = math.nan
    intended_text: str = ""

    @property
    def dot(self) -> Floats:
        """The simulated value, between the ends of its error bar. All are NaN if there is none."""
        if self.simulated is None:
            return np.full(3, np.nan)
        return floats(self.simulated.value + np.array([-2, 0, 2]) * self.simulated.error).clip(0, self.most)


def draw(figure: Figure, result: WaldTest) -> Animation | None:
    theme, runs, corridor = figure.theme, result.runs, result.corridor
    thresholds = f"choose g below {exponential(corridor.lower)}", f"choose f above {exponential(corridor.upper)}"
    if not result.steps and result.progress == 1:
        why = OUT_OF_REACH if result.stops else "With equal laws, no test ever stops."
        say(figure.layout("paths")[0], theme, _TESTS, f"{why}\n\nLikelihood ratio: {thresholds[0]}, {thresholds[1]}.")
        return None
    paths, errors, law, draws = figure.layout("paths errors", "law draws", widths=(1.45, 1), heights=(1.15, 1))
    errors.title, draws.title = "How often it errs", "How many draws it takes"
    margin = 0.25 * (corridor.upper - corridor.lower)
    ratios = Axis.log("likelihood ratio so far", corridor.lower - margin, corridor.upper + margin)
    along = wait_axis("draws", runs.waits) if runs else blank_axis("draws")
    paths.axes(_TESTS, along, ratios)
    draw_corridor(paths, theme, (corridor.lower, corridor.upper), thresholds)
    if runs is None:
        hold_place(law, theme, STOPS_TITLE, along, "chance")
        say_working(paths, theme)
        for plot in (errors, draws):
            say(plot, theme, plot.title, WORKING)
        return None
    animate = draw_runs(paths, law, theme, runs, np.asarray)
    _draw_rows(errors, theme, _error_rows(theme, result, runs), _tests_text(result))
    _draw_rows(draws, theme, _draw_count_rows(theme, result, runs), expected=result.rough_fixed_draws)
    return animate


def _error_rows(theme: Theme, result: WaldTest, runs: Sampling) -> list[_Bar]:
    rows = []
    for name, colour, exact, simulated, parameter in zip(
        ("under f, chooses g", "under g, chooses f"),
        (theme.f, theme.g),
        runs.errors,
        result.simulated_errors,
        (ALPHA, BETA),
        strict=True,
    ):
        intended = result.settings[parameter]
        remark = _simulated_text(simulated, as_percent=True)
        aim = f"{parameter.label} = {rate_text(intended, exact)}"
        rows.append(_Bar(f"{name}: {rate_text(exact, intended)}", remark, colour, exact, simulated, 1, intended, aim))
    return rows


def _draw_count_rows(theme: Theme, result: WaldTest, runs: Sampling) -> list[_Bar]:
    rows = []
    for truth, colour, exact, simulated in zip(
        "fg", (theme.f, theme.g), runs.waits.means, result.simulated_draws, strict=True
    ):
        heading = f"mean under {truth}: {mean_text(exact)}"
        rows.append(_Bar(heading, _simulated_text(simulated), colour, exact, simulated))
    missing = "out of reach" if result.sized else "…"
    size = missing if math.isnan(result.fixed_draws) else number(result.fixed_draws, 7)
    return [
        *rows,
        _Bar(f"fixed sample: {size}", "the least that errs as little", theme.violet, result.fixed_draws),
    ]


def _simulated_text(simulated: Simulated, *, as_percent: bool = False) -> str:
    """The footnote says why one is withheld."""
    return "" if simulated.withheld else f"simulated {simulated.text(as_percent=as_percent)}"


def _tests_text(result: WaldTest) -> str:
    if tests := result.simulated[1].paths:
        cut_short = result.progress == 1 and tests < result.settings[TESTS]
        amount = "only " * cut_short + counted(tests, "test")
        return f"Dots: {amount} each, ± 2 errors"
    return "Simulating…" if result.progress < 1 else "Too long to simulate"


def _draw_rows(plot: Plot, theme: Theme, rows: list[_Bar], footnote: str = "", expected: float = 0) -> None:
    """`expected` is about the length of a bar that may be yet to come."""
    width, height = plot.canvas(plot.title)
    left, right, layer = 14, width - 6, plot.back
    dots = np.array([row.dot for row in rows])
    longest = np.nanmax([*dots[:, 1], *(row.exact for row in rows), *(row.intended for row in rows)])
    # The error bar of a rate too rare to simulate runs to the end, or it would dwarf the rate.
    needed = min(np.nanmax([longest, *dots[:, -1]]), 2 * longest)
    room = _SPARE_ROOM * np.nanmax([expected, *(row.intended for row in rows), *(row.exact for row in rows[:2])])
    scale = (right - left) / max(needed, room)
    notes = wrapped(footnote, width - left, 12, 2) if footnote else []
    aim_height = _SMALL_LINE * any(row.intended_text for row in rows)
    # A short plot drops the simulation, then the intended rates, then the bars.
    simulated = len(rows) * (_HEADING + _SMALL_LINE + _BAR + aim_height) + _SMALL_LINE * len(notes) <= height
    notes = notes if simulated else []
    pitch = min((height - _SMALL_LINE * len(notes)) / len(rows), _WIDEST_PITCH)
    tops = pitch * np.arange(len(rows))
    bars = tops + _HEADING + _SMALL_LINE * simulated + _BAR / 2
    for row, top in zip(rows, tops.tolist(), strict=True):
        write_within(layer, left - 6, top + 8, row.heading, row.colour, right - left, side="right")
        if simulated and row.remark:
            write_within(layer, left - 6, top + 24, row.remark, theme.muted, right - left, side="right", size=12)
    if pitch < _HEADING + _BAR - 2:
        return
    layer.boxes(left, bars - 5, right, bars + 5, theme.muted, alpha=0.1)
    for row, bar in zip(rows, bars.tolist(), strict=True):
        layer.boxes(left, bar - 5, left + scale * row.exact, bar + 5, row.colour, alpha=0.75)
    if aim_height and pitch >= _HEADING + _BAR + aim_height:
        aims = left + scale * np.array([row.intended for row in rows])
        layer.segments(aims, bars - 7, aims, bars + 8, theme.ink)
        for row, x, bar in zip(rows, aims, bars, strict=True):
            layer.label(x, bar + 6, row.intended_text, theme.ink, side="below", size=12)
    if simulated and not np.isnan(dots).all():
        low, middle, high = np.minimum(left + scale * dots.T, right)
        layer.segments(low, bars, high, bars, theme.ink)
        layer.dots(middle, bars, theme.ink, size=7, outline=theme.paper)
    for index, line in enumerate(notes):
        y = len(rows) * pitch + _SMALL_LINE * (index + 0.5)
        layer.label(left - 6, y, line, theme.muted, side="right", size=12, fixed=True)


VIEW = View(STUDY, draw, glides=True, pace=3, unit="steps")
