from finetti.gui.plot import Changes, Figure
from finetti.gui.view import Animation, View
from finetti.gui.views.exchangeability.pairs_axis import moved_to
from finetti.gui.views.exchangeability.pairs_covariance import draw_covariance
from finetti.gui.views.exchangeability.pairs_joint import draw_joint
from finetti.gui.views.exchangeability.pairs_runs import draw_runs
from finetti.studies.common import MIX, PRIOR
from finetti.studies.exchangeability.pairs_covariance import SimulatedPairs
from finetti.studies.exchangeability.pairs_joint import Pairs
from finetti.studies.exchangeability.pairs_runs import LongRuns
from finetti.studies.exchangeability.pairs_settings import CUT, FIRST, NATURE


def draw(figure: Figure, result: Pairs) -> Animation | None:
    figure.button("Pick afresh instead" if result.nature.once else "Pick once instead", lambda: _switched(result), "M")
    handled = FIRST if result.settings.shows(FIRST) else CUT
    value, stride = result.settings[handled], result.cells.stride
    figure.keys |= {
        "Up": lambda: moved_to(result, handled, value + stride),
        "Down": lambda: moved_to(result, handled, value - stride),
    }
    figure.hint = f"Drag {'w₀' if handled is FIRST else 'the threshold c'} (↑, ↓)."
    if isinstance(result, LongRuns):
        return draw_runs(figure, result)
    if isinstance(result, SimulatedPairs):
        draw_covariance(figure, result)
    else:
        draw_joint(figure, result)
    return None


def _switched(result: Pairs) -> Changes:
    """The chance of f comes along, so that one draw keeps its law and only the dependence changes."""
    chance = result.nature.chance_of_f
    if result.nature.once:
        return {NATURE.name: "mix", MIX.name: chance}
    return {NATURE.name: "once", PRIOR.name: chance} if 0 < chance < 1 else {NATURE.name: "once"}


VIEW = View(draw, pace=3, unit="steps")
