from finetti.document.scene import Changes
from finetti.gui.plot import Figure
from finetti.gui.views.exchangeability.pairs.axis import moved_to
from finetti.gui.views.exchangeability.pairs.covariance import draw_covariance
from finetti.gui.views.exchangeability.pairs.joint import draw_joint
from finetti.gui.views.exchangeability.pairs.runs import draw_runs
from finetti.gui.views.view import Animation, View
from finetti.studies.common import MIX, PRIOR
from finetti.studies.exchangeability.pairs import STUDY
from finetti.studies.exchangeability.pairs.covariance import SimulatedPairs
from finetti.studies.exchangeability.pairs.joint import JointPairs, Pairs
from finetti.studies.exchangeability.pairs.runs import LongRuns
from finetti.studies.exchangeability.pairs.settings import CUT, FIRST, NATURE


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
    elif isinstance(result, JointPairs):
        draw_joint(figure, result)
    return None


def _switched(result: Pairs) -> Changes:
    """The chance of f comes along, so that one draw keeps its law and only the dependence changes."""
    chance = result.nature.chance_of_f
    if result.nature.once:
        return {NATURE.name: "mix", MIX.name: chance}
    return {NATURE.name: "once", PRIOR.name: chance} if 0 < chance < 1 else {NATURE.name: "once"}


VIEW = View(STUDY, draw, pace=3, unit="steps")
