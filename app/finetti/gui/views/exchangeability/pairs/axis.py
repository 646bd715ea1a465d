"""The axis of draws, and the values that are dragged along it."""

from finetti.core.parameters import Real
from finetti.document.scene import Changes
from finetti.gui.plot import Axis
from finetti.gui.views.learning.one_draw import value_axis
from finetti.studies.exchangeability.pairs.joint import Pairs
from finetti.studies.exchangeability.pairs.settings import CUT, nearest_draw


def draw_axis(label: str, result: Pairs) -> Axis:
    return value_axis(label, result.cells.span, result.words, whole=result.cells.discrete)


def cut_line(result: Pairs) -> float:
    """Between whole numbers, the threshold is drawn where it divides them."""
    return result.settings[CUT] + result.cells.discrete / 2


def cut_label(result: Pairs) -> str:
    return "just above " * result.cells.discrete + f"c = {result.draw_text(result.settings[CUT])}"


def cut_at(result: Pairs, line: float) -> Changes:
    return moved_to(result, CUT, line - result.cells.discrete / 2)


def moved_to(result: Pairs, parameter: Real, w: float) -> Changes:
    return {parameter.name: nearest_draw(w, result.cells, result.settings)}
