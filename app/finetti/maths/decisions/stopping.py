"""When to stop sampling: J(π) = min{(1 − π) loss_f, π loss_g, cost + E[J(π′)]}."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import logit

from finetti.maths.arrays import Floats, floats
from finetti.maths.log_odds.operator import MESH_SIZES, Mesh, OneMoreDraw, settled
from finetti.maths.log_odds.outcomes import Cutter, Outcomes
from finetti.maths.log_odds.sums import Checkpoint, keep_going
from finetti.maths.pair import Pair

# Relative, of a loss. A cutoff is held to twice this in log odds, which is at most half of it in belief.
ACCURACY = 1e-3
_CELLS_A_NODE = 3
_BETWEEN_NODES = np.linspace(0, 1, 33)


@dataclass(frozen=True)
class Stakes:
    cost: float
    # Of choosing f when g holds, and of choosing g when f holds.
    loss_f: float
    loss_g: float

    @property
    def indifference(self) -> float:
        """The log odds at which the two choices are equally bad."""
        return math.log(self.loss_f / self.loss_g)

    def stopping_loss(self, log_odds: ArrayLike) -> Floats:
        x = floats(log_odds)
        # The beliefs, before they are scaled to sum to 1. `expit` takes several times as long.
        in_f, in_g = np.exp(np.minimum(x, 0)), np.exp(np.minimum(-x, 0))
        return floats(np.minimum(self.loss_g * in_f, self.loss_f * in_g) / (in_f + in_g))

    @property
    def worst_loss(self) -> float:
        """Of stopping, whatever the belief."""
        return float(self.stopping_loss(self.indifference))

    def dearest_draw(self, pair: Pair) -> float:
        """The cost from which no belief makes a draw worthwhile: the worst stopping loss × the total variation."""
        return self.worst_loss * max(pair.p_down(pair.g) - pair.p_down(pair.f), 0)


@dataclass(frozen=True, eq=False)
class Rule:
    """Draw while the log odds are strictly between `lower` and `upper`. They are equal if no draw is worth its cost."""

    stakes: Stakes
    lower: float
    upper: float
    # The mesh, the cells of a draw, and on the mesh the loss from drawing once more and then acting best.
    drawing: tuple[Mesh, Outcomes, Floats] | None = None
    accurate: bool = True

    def loss(self, log_odds: ArrayLike) -> Floats:
        """J, for a flat array of log odds."""
        x = floats(log_odds)
        loss = self.stakes.stopping_loss(x)
        inside = (self.lower < x) & (x < self.upper)
        if self.drawing and inside.any():
            mesh, cells, values = self.drawing
            draw = OneMoreDraw(mesh, cells, x[inside])
            after = np.minimum(draw.after(values), self.stakes.stopping_loss(draw.landings))
            loss[inside] = np.minimum(loss[inside], self.stakes.cost + (draw.forecast * after).sum(axis=1))
        return loss


def finer_rules(pair: Pair, stakes: Stakes, start: float, checkpoint: Checkpoint = keep_going) -> Iterator[Rule]:
    """The best rule on ever finer meshes, until one is accurate or the finest is not."""
    middle = stakes.indifference
    # Beyond these, stopping loses less than a draw costs.
    low, high = float(logit(stakes.cost / stakes.loss_g)), -float(logit(stakes.cost / stakes.loss_f))
    cutter = Cutter(pair, high - low)
    if not _ever_worth_a_draw(cutter, stakes):
        yield Rule(stakes, middle, middle)
        return
    rule, margin, answers = Rule(stakes, middle, middle), math.inf, []
    for size in MESH_SIZES:
        width = cutter.step_size / 2
        mesh = Mesh.graded(
            max(low, rule.lower - margin),
            min(high, rule.upper + margin),
            size,
            [(rule.lower, width), (rule.upper, width)],
        )
        draw = OneMoreDraw(mesh, cutter.cells(_CELLS_A_NODE * size), checkpoint=checkpoint)
        guess = rule.drawing[0].spline(rule.drawing[2], mesh.nodes) if rule.drawing else np.full(size + 1, stakes.cost)
        stopping_gain = -stakes.stopping_loss(draw.landings)
        gains, solved = draw.best(draw.forecast, -stakes.cost, stopping_gain, -guess, 1e-4 * stakes.cost)
        lower, upper = _cutoffs(mesh, -gains, stakes, cutter.step_size)
        # The next mesh spends little on beliefs at which stopping is plainly best.
        moved = max(abs(lower - rule.lower), abs(upper - rule.upper))
        margin = moved + min(0.1, upper - lower + width)
        rule = Rule(stakes, lower, upper, (mesh, draw.cells, -gains), accurate=False)
        losses = rule.loss([start, middle])
        answers.append(np.array([rule.lower / 2, rule.upper / 2, *np.log(np.maximum(losses, 1e-300))]))
        # The length of a search turns on the cutoffs' distance apart, however near they are.
        near = min(1, 2 * (upper - lower) + 10 * cutter.step_size)
        if solved and settled(answers, ACCURACY * np.array([near, near, 1, 1])):
            yield replace(rule, accurate=True)
            return
        yield rule


def _ever_worth_a_draw(cutter: Cutter, stakes: Stakes) -> bool:
    """A draw is worth at least as much as learning its cell, which mostly settles it without finding where f = g."""
    if stakes.cost >= stakes.worst_loss:
        return False
    cells = cutter.rough_cells
    # Half of that worth, to stay well clear of rounding.
    surely_worth = stakes.worst_loss * float(np.abs(cells.under_f - cells.under_g).sum()) / 4
    return stakes.cost < surely_worth or stakes.cost < stakes.dearest_draw(cutter.pair)


def _cutoffs(mesh: Mesh, drawing_loss: Floats, stakes: Stakes, step: float) -> tuple[float, float]:
    """Going out from indifference each way, where drawing first loses more than stopping."""
    nodes, middle = mesh.nodes, stakes.indifference
    # Where the mesh is coarser than a step, an error in the spline's slope passes for a slight gain from drawing.
    gaps = np.gradient(nodes)
    noise = step * np.clip(gaps - 2 * step, 0, 1)
    cutoffs = []
    for x in (np.append(middle, nodes[nodes < middle][::-1]), np.append(middle, nodes[nodes > middle])):
        for _ in range(2):
            excess = mesh.spline(drawing_loss, x) - stakes.stopping_loss(x) * (1 - np.interp(x, nodes, noise))
            past = max(1, int(np.argmax(np.append(excess[:-1], 0) >= 0)))
            ends = x[past - 1 : past + 1]
            x = ends[0] + _BETWEEN_NODES * (ends[1] - ends[0])
        cutoffs.append(float(np.interp(0, excess[past - 1 : past + 1], ends)) if excess[0] < 0 else float(ends[0]))
    return cutoffs[0], cutoffs[1]
