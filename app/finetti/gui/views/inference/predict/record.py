"""Each row against the forecast made just before it, and where such rows fell in their forecasts."""

import numpy as np

from finetti.document.scene import Seek
from finetti.gui.plot import Axis, Plot, fixed_ticks
from finetti.gui.theme import Theme
from finetti.gui.views.coming import WORKING, hold_place
from finetti.gui.views.view import Animation
from finetti.maths.arrays import Floats, floats, holding
from finetti.studies.inference.predict import words
from finetti.studies.inference.predict.record import Record, Score, scored_rows
from finetti.studies.inference.predict.study import Prediction

_TITLE = "Past forecasts, each made one row ahead"
_SCORE_ROOM = 0.36


def draw_record(plot: Plot, theme: Theme, result: Prediction) -> Animation:
    sample, record, rows = result.sample, result.record, scored_rows(result.sample)
    x = Axis.whole("observation", 0.5, sample.size + 0.5)
    # Counts are shown per trial or unit of exposure, so that rows of any size compare.
    sizes = np.where(sample.sizes[rows] > 0, sample.sizes[rows], np.nan)
    places, seen, yes_or_no = floats(rows + 1), sample.dataset.values[rows] / sizes, words.is_yes_or_no(sample)
    title = _TITLE + f" ({len(rows)} of the rows)" * (len(rows) < sample.size)
    plot.axes(
        title, x, _heights(result, seen, None if record is None else np.array([record.lower, record.upper]) / sizes)
    )
    missed = np.zeros(len(rows), dtype=bool) if record is None or yes_or_no else record.missed
    if record:
        _draw_forecasts(plot, theme, record, places, sizes, yes_or_no=yes_or_no)
    else:
        plot.back.note([(WORKING, theme.muted)], "top right", size=12)
    size = 5 if len(rows) <= 100 else 4
    plot.revealed.dots(places[~missed], seen[~missed], theme.ink, size=size, alpha=0.75)
    plot.revealed.dots(places[missed], seen[missed], theme.alert, size=size + 4, outline=theme.paper)

    def nearest(at: float) -> int:
        return int(np.abs(places - at).argmin())

    plot.click = lambda at, _: Seek(nearest(at) + 1)
    plot.readout = lambda at, _: _reading(result, nearest(at), int(rows[nearest(at)]))

    def animate(position: float) -> None:
        step = int(position)
        plot.reveal_to = np.inf if step == result.steps else sample.stops[step] + 0.5
        if record and record.made[:step].any():
            plot.front.note([(_score_text(result, record.score(step)), theme.ink)], "top right", size=12)

    return animate


def _draw_forecasts(
    plot: Plot, theme: Theme, record: Record, places: Floats, sizes: Floats, *, yes_or_no: bool
) -> None:
    """Each is level across its own row."""
    bounds = np.concatenate([[0.5], (places[:-1] + places[1:]) / 2, [places[-1] + 0.5]])
    across = bounds.repeat(2)[1:-1]
    if not yes_or_no:
        plot.revealed.boxes(
            bounds[:-1], record.lower / sizes, bounds[1:], record.upper / sizes, theme.f, alpha=0.2 + 0.15 * theme.dark
        )
    centres = record.means if yes_or_no else record.median
    plot.revealed.line(across, (centres / sizes).repeat(2), theme.for_text(theme.f), width=1.5)


def _heights(result: Prediction, seen: Floats, intervals: Floats | None) -> Axis:
    """It holds every row and the later intervals, as the first ones can be vast, and leaves room for the score."""
    if words.is_yes_or_no(result.sample):
        no, yes = result.dataset.labels or ("0", "1")
        return Axis("", -0.12, 1.5, fixed_ticks({0: no[:8], 0.5: "0.5", 1: yes[:8]}))
    values = seen if intervals is None else np.append(seen, intervals[:, max(len(seen) // 4, 3) :])
    low, high = holding(values, margin=0.08)
    label = "share" if result.dataset.trials else "rate" if result.dataset.exposure else ""
    return Axis(label, low, high + _SCORE_ROOM * (high - low))


def _score_text(result: Prediction, score: Score) -> str:
    if words.is_yes_or_no(result.sample):
        return f"{words.counted_name(result.sample)}: {score.expected_total:.1f} expected, {score.total:.0f} came"
    held = f"{score.inside} of {score.forecasts} in their interval"
    return f"{held} ({score.expected_inside:.1f} expected; plug-in {score.plug_in_inside})"


def _reading(result: Prediction, index: int, row: int) -> str:
    record, seen = result.record, result.observation(row)
    if record is None or not record.made[index]:
        return seen
    return f"{seen}\nforecast: {words.past_forecast_text(result.sample, record, index)}"


def draw_ranks(plot: Plot, theme: Theme, result: Prediction) -> Animation:
    record = result.record
    title = "Where each row fell"
    ranks = Axis("rank in its forecast", 0, 1, fixed_ticks({0: "low", 0.5: "middle", 1: "high"}))
    if record is None:
        hold_place(plot, theme, title, ranks, "rows")
        return lambda _: None
    counts = record.score(result.steps).rank_counts
    plot.axes(title, ranks, Axis.whole("rows", 0, 1.4 * max(*counts, 1)))
    edges = np.linspace(0, 1, len(counts) + 1)

    def animate(position: float) -> None:
        score = record.score(int(position))
        if score.forecasts:
            plot.front.boxes(
                edges[:-1], 0, edges[1:], score.rank_counts, theme.f, alpha=0.45 + 0.25 * theme.dark, gap=2
            )
            plot.front.hline(score.forecasts / len(counts), theme.ink)
            plot.front.note([("about level if the model holds", theme.muted)], "top right", size=12)

    return animate
