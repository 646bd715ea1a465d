"""What the figures of an unknown θ share."""

from collections.abc import Callable, Sequence

from finetti.gui.plot import Figure
from finetti.gui.views.view import Animation
from finetti.studies.inference.result import InferenceResult
from finetti.studies.inference.settings import TRUTH_SHOWN


def offer_reveal(figure: Figure, result: InferenceResult, truth: str = "θ") -> None:
    if result.sample.is_simulated:
        verb, shown = ("Hide", "no") if result.shows_truth else ("Reveal", "yes")
        figure.button(f"{verb} {truth}", lambda: {TRUTH_SHOWN.name: shown}, "R")


def step_by_step(movers: Sequence[Callable[[int], None]]) -> Animation:
    """Each of `movers` draws one plot's moving marks at a whole step."""

    def animate(position: float) -> None:
        for mover in movers:
            mover(int(position))

    return animate
