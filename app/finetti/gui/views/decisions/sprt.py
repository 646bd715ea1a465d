import math
from dataclasses import dataclass

import numpy as np

from finetti.gui.plot import Axis, Figure, Plot
from finetti.gui.theme import Theme
from finetti.gui.view import Animation, View
from finetti.gui.views.decisions.waiting import draw_runs, say, wait_axis
from finetti.studies.decisions.sprt import ALPHA, BETA, WaldTest, rate_text
from finetti.studies.decisions.waiting import Runs
from finetti.studies.wording import counted, estimate, exponential, number, percent

_TESTS = "Tests, each run until it stops"


@dataclass(frozen=True)
class _Row:
    """One bar of a comparison."""

    name: str
    colour: str
    exact: float
    exact_text: str
    # The simulated value and its standard error.
    simulated: tuple[float, float] = (math.nan, math.nan)
    simulated_text: str = ""
    intended: float = math.nan
    intended_text: str = ""


def draw(figure: Figure, result: WaldTest) -> Animation | None:
    theme, runs, corridor = figure.theme, result.runs, result.corridor
    thresholds = f"choose g below {exponential(corridor.lower)}", f"choose f above {exponential(corridor.upper)}"
    if runs is None or not result.steps:
        why = "Working…" if runs is None else "The method cannot reach its accuracy here."
        why = why if result.stops else "With f equal to g, no test ever stops."
        say(figure.layout("paths")[0], theme, _TESTS, f"{why}\n\nLikelihood ratio: {thresholds[0]}, {thresholds[1]}.")
        return None
    paths, errors, law, draws = figure.layout("paths errors", "law draws", widths=(1.45, 1), heights=(1.15, 1))
    margin = 0.25 * (corridor.upper - corridor.lower)
    ratios = Axis.log("likelihood ratio so far", corridor.lower - margin, corridor.upper + margin)
    paths.axes(_TESTS, wait_axis("draws", runs.waits), ratios)
    animate = draw_runs(paths, law, theme, runs, np.asarray, thresholds)
    errors.title, draws.title = "How often it errs", "How many draws it takes"
    _draw_rows(errors, theme, _error_rows(theme, result, runs), _tests_text(result))
    _draw_rows(draws, theme, _draw_count_rows(theme, result, runs))
    return animate


def _error_rows(theme: Theme, result: WaldTest, runs: Runs) -> list[_Row]:
    rows = []
    for name, colour, exact, (share, error), parameter in zip(
        ("under f, chooses g", "under g, chooses f"),
        (theme.f, theme.g),
        runs.errors,
        result.simulated_errors,
        (ALPHA, BETA),
        strict=True,
    ):
        intended = result.settings[parameter]
        simulated = f"({estimate(100 * share, 100 * error)})%" if error > 0 else percent(share, 3)
        aim = f"{parameter.label} = {percent(intended, 3)}"
        rows.append(_Row(name, colour, exact, rate_text(exact), (share, error), simulated, intended, aim))
    return rows


def _draw_count_rows(theme: Theme, result: WaldTest, runs: Runs) -> list[_Row]:
    rows = []
    for truth, colour, exact, stops in zip("fg", (theme.f, theme.g), runs.waits.means, result.simulated, strict=True):
        mean, error = stops.mean_draws
        simulated = estimate(mean, error) if error > 0 else number(mean)
        rows.append(_Row(f"mean under {truth}", colour, exact, number(exact), (mean, error), simulated))
    size = "out of reach" if math.isnan(result.fixed_draws) else number(result.fixed_draws, 7)
    return [*rows, _Row("a fixed sample that errs as little", theme.violet, result.fixed_draws, size)]


def _tests_text(result: WaldTest) -> str:
    if tests := result.simulated[1].paths:
        return f"bars: exact   dots: {counted(tests, 'simulated test')} each"
    return "simulating…" if result.progress < 1 else "These tests are too long to simulate."


def _draw_rows(plot: Plot, theme: Theme, rows: list[_Row], footnote: str = "") -> None:
    width, height = plot.canvas(plot.title)
    left, right, layer = 22, width - 6, plot.back
    lengths = [(row.exact, row.intended, row.simulated[0] + np.nan_to_num(row.simulated[1])) for row in rows]
    scale = (right - left) / np.nanmax(lengths)
    pitch = (height - 20 * bool(footnote)) / len(rows)
    for index, row in enumerate(rows):
        middle = (index + 0.5) * pitch + (0 if footnote else 8)
        layer.label(left - 6, middle - 20, f"{row.name}: {row.exact_text}", row.colour, side="right", fixed=True)
        layer.boxes(left, middle - 7, right, middle + 7, theme.muted, alpha=0.1)
        if not math.isnan(row.exact):
            layer.boxes(left, middle - 7, left + scale * row.exact, middle + 7, row.colour, alpha=0.75)
        if not math.isnan(row.intended):
            x = left + scale * row.intended
            layer.segments(x, middle - 9, x, middle + 11, theme.ink)
            layer.label(x, middle + 10, row.intended_text, theme.ink, side="below", size=12)
        if not math.isnan(row.simulated[0]):
            x, reach = left + scale * row.simulated[0], scale * np.nan_to_num(row.simulated[1])
            layer.segments(x - reach, middle, x + reach, middle, theme.ink)
            layer.dots(x, middle, theme.ink, size=7, outline=theme.paper)
            text = f"simulated {row.simulated_text}"
            layer.label(right + 6, middle - 20, text, theme.muted, side="left", size=12)
    if footnote:
        layer.label((left + right) / 2, height - 8, footnote, theme.muted, size=12, fixed=True)


VIEW = View(draw, glides=True, pace=3, unit="steps")
