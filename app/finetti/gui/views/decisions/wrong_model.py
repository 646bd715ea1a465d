import math

import numpy as np

from finetti.core.wording import number
from finetti.document.scene import Changes
from finetti.gui.plot import Axis, Figure, Plot
from finetti.gui.theme import Theme
from finetti.gui.views.learning.ensemble import belief_axis, date_axis, draw_ensemble, let_user_follow
from finetti.gui.views.view import Animation, View
from finetti.studies.decisions.wrong_model import BLEND, STUDY, WrongModel
from finetti.studies.learning.ensemble import FOLLOW


def draw(figure: Figure, result: WrongModel) -> Animation:
    theme, ensemble, posterior = figure.theme, result.ensemble, result.posterior
    drift, paths, now, history = figure.layout("drift paths", "now history", widths=(1, 1.5))
    blends, dates = Axis("blend, P(f)", 0, 1), date_axis(ensemble.horizon)
    figure.hint = "Drag the blend across its tipping point. Click a path, or press ↑ or ↓, to follow it."

    _draw_drift(drift, theme, result, blends)
    paths.axes("Learners who allow only f or g", dates, belief_axis(ensemble))
    grow = draw_ensemble(paths, theme, ensemble)
    paths.revealed.line(ensemble.dates, result.followed_beliefs, theme.ink, width=1.8)
    let_user_follow(figure, paths, ensemble, result.settings[FOLLOW])

    now.axes("A flat-prior learner, at this date", blends, Axis("density", 0, 1.2 * posterior.peak))
    now.back.vline(result.mix, theme.violet, width=2, dash="solid", label="true blend")
    history.axes("The flat-prior learner, on the bold path’s draws", dates, Axis(blends.label, 0, 1))
    history.revealed.band(ensemble.dates, posterior.low, posterior.high, theme.green, alpha=0.2)
    history.revealed.line(ensemble.dates, posterior.mean, theme.green)
    history.back.hline(result.mix, theme.violet, width=2, dash="solid", label="true blend")
    history.back.note([("posterior mean and 90% interval", theme.green)])
    for plot in (drift, now):
        plot.draggable(_set_blend, x=result.mix)
        plot.click = _set_blend
    history.draggable(lambda x, y: _set_blend(y, x), y=result.mix)

    def animate(position: float) -> None:
        grow(position)
        history.reveal_to = position - 1
        history.front.vline(position - 1, theme.muted, dash="solid")
        density = posterior.density(math.ceil(position))
        now.front.band(posterior.blends, 0, density, theme.green, alpha=0.2)
        now.front.line(posterior.blends, density, theme.green)

    return animate


def _set_blend(value: float, _: float) -> Changes:
    return {BLEND.name: value}


def _draw_drift(plot: Plot, theme: Theme, result: WrongModel, blends: Axis) -> None:
    pair, tipping = result.ensemble.pair, result.tipping_mix
    margin = 0.12 * (pair.kl_fg + pair.kl_gf)
    plot.axes("Which way belief drifts", blends, Axis("log odds per draw", -pair.kl_gf - margin, pair.kl_fg + margin))
    if not math.isnan(tipping):
        for low, high, name, colour in ((0, tipping, "g", theme.g), (tipping, 1, "f", theme.f)):
            plot.back.boxes(low, -np.inf, high, np.inf, colour, alpha=0.08)
            if high - low > 0.15:
                edge, side = (np.inf, "below") if name == "g" else (-np.inf, "above")
                plot.back.label((low + high) / 2, edge, f"sure of {name}", colour, side=side)
    plot.back.hline(0, theme.muted)
    plot.back.line([0, 1], [-pair.kl_gf, pair.kl_fg], theme.ink)
    plot.back.vline(result.mix, theme.violet, width=2, dash="solid")
    plot.back.dots(result.mix, result.drift, theme.violet, size=12, outline=theme.paper, name="true blend")
    drift = f"drift {number(result.drift)}"
    plot.back.label(result.mix, result.drift, drift, theme.violet, side="above left", bold=True)
    if not math.isnan(tipping):
        plot.back.dots(tipping, 0, theme.paper, outline=theme.ink, name="tipping point")
        plot.back.label(tipping, 0, f"tips at {result.tipping_text}", theme.ink, side="below right")


VIEW = View(STUDY, draw, glides=True, pace=20)
