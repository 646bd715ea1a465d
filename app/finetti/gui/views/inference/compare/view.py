"""Compare: what is believed now, above how it came to be."""

from finetti.gui.plot import Figure, Plot
from finetti.gui.views.inference.common import offer_reveal, step_by_step
from finetti.gui.views.inference.compare import laws
from finetti.gui.views.inference.compare.common import Contrast, Mover
from finetti.gui.views.inference.compare.control import GroupControl
from finetti.gui.views.inference.compare.paths import Paths
from finetti.gui.views.inference.controls import CONTROLS
from finetti.gui.views.view import Animation, View
from finetti.maths.arrays import holding
from finetti.studies.inference.compare import STUDY
from finetti.studies.inference.compare.result import Compared
from finetti.studies.inference.compare.settings import STORY, A, B

_HEIGHTS = (1.25, 1)


def draw(figure: Figure, result: Compared) -> Animation:
    story = {"higher": _which_is_higher, "size": _by_how_much, "choice": _which_to_choose}[result.settings[STORY]]
    movers = story(figure, result, Paths(result, figure.theme) if result.has_history else None)
    _offer_commands(figure, result)
    return step_by_step(movers)


def _which_is_higher(figure: Figure, result: Compared, paths: Paths | None) -> list[Mover]:
    if paths:
        groups, difference, chance, evidence = figure.layout("groups difference", "chance evidence", heights=_HEIGHTS)
        below = [paths.chance(chance), paths.evidence(evidence)]
    else:
        groups, difference, scale = figure.layout("groups difference", "scale scale", heights=(4, 1))
        below = [laws.evidence_scale(scale, result, figure.theme)]
    return [laws.posteriors(groups, result, figure), laws.sides(difference, result, figure), *below]


def _by_how_much(figure: Figure, result: Compared, paths: Paths | None) -> list[Mover]:
    contrasts = [Contrast(result, is_ratio=False)]
    if result.posteriors.has_ratio:
        left, right, *below = _layout(figure, "difference ratio", "differences ratios", paths)
        contrasts.append(Contrast(result, is_ratio=True))
        above = [laws.size(left, contrasts[0], figure), laws.size(right, contrasts[1], figure)]
    else:
        left, right, *below = _layout(figure, "groups difference", "differences differences", paths)
        above = [laws.posteriors(left, result, figure), laws.size(right, contrasts[0], figure)]
    return [*above, *map(paths.interval, below, contrasts)] if paths else above


def _which_to_choose(figure: Figure, result: Compared, paths: Paths | None) -> list[Mover]:
    groups, bars, *below = _layout(figure, "groups loss", "losses losses", paths)
    _, highest = holding(result.losses[:, result.both_settled], 0, margin=0.4)
    above = [laws.posteriors(groups, result, figure), laws.loss_bars(bars, result, figure.theme, highest)]
    return [*above, paths.losses(below[0], highest)] if paths else above


def _layout(figure: Figure, above: str, below: str, paths: Paths | None) -> list[Plot]:
    return figure.layout(above, below, heights=_HEIGHTS) if paths else figure.layout(above)


def _offer_commands(figure: Figure, result: Compared) -> None:
    offer_reveal(figure, result, "the θs")
    if result.sample.size and not result.sample.is_simulated:
        figure.button("Swap A and B", lambda: {A.name: result.groups.b.name, B.name: result.groups.a.name}, "S")
    figure.hint = "Click a path to go there" if result.has_history else ""


VIEW = View(STUDY, draw, pace=8, unit="rows", controls=CONTROLS | {A.name: GroupControl, B.name: GroupControl})
