"""A worker's reservation wage: R(π) = (1 − δ)·benefit + δ·E[max{offer, R(π′)}]. Offers are Beta draws, up to 1."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, logit

from finetti.engine.cache import cached
from finetti.maths.arrays import Floats, floats
from finetti.maths.law import Law
from finetti.maths.log_odds.exits import Chain, FirstPassage
from finetti.maths.log_odds.operator import ANSWERS_TO_SETTLE, MESH_SIZES, Mesh, OneMoreDraw, settled
from finetti.maths.log_odds.outcomes import Cutter, Outcomes, masses
from finetti.maths.log_odds.sums import Checkpoint, keep_going
from finetti.maths.pair import Pair

# Both are relative.
WAGE_ACCURACY, SPELL_ACCURACY = 1e-4, 1e-3
# With offers accepted more rarely than this, a spell is too long to compute.
RAREST_ACCEPTANCE = 1e-9
_SETTLED_WAGE = 1e-12
_CERTAIN = 45.0
_CELLS_A_NODE = 6
# With so many cells, the finest mesh would be slow to cancel.
SEARCH_MESHES = MESH_SIZES[:-1]
_CHECKED = np.linspace(-7, 7, 29)


@dataclass(frozen=True, eq=False)
class Search:
    mesh: Mesh
    wages: Floats
    accurate: bool
    # The number of offers up to the one accepted, under f and under g. Only the last search has them.
    spells: tuple[FirstPassage, ...] = ()

    def wage(self, log_odds: ArrayLike) -> Floats:
        return self.mesh.spline(self.wages, floats(log_odds))


@dataclass(frozen=True, eq=False)
class _Offers:
    cells: Outcomes
    # In each cell, under f and under g.
    mean_f: Floats
    mean_g: Floats

    @classmethod
    def of(cls, pair: Pair, cells: Outcomes) -> "_Offers":
        return cls(cells, _mean_offers(pair.f, cells, cells.under_f), _mean_offers(pair.g, cells, cells.under_g))


@cached(4)
def known_wage(law: Law, discount: float, benefit: float) -> float:
    """The reservation wage of a worker who knows the law of offers."""
    if benefit >= 1:
        return benefit
    weighted, wage = _weighted_by_offer(law), benefit
    # The worth of holding out for a wage is a better wage to hold out for, until it is the best (Newton's method).
    while True:
        u = logit(wage)
        earned = (1 - discount) * benefit + discount * law.mean * weighted.coordinate_sf(u)
        worth = min(1.0, float(earned / (1 - discount + discount * law.coordinate_sf(u))))
        if worth <= wage * (1 + _SETTLED_WAGE):
            return max(wage, worth)
        wage = worth


def finer_searches(
    pair: Pair, start: float, discount: float, benefit: float, checkpoint: Checkpoint = keep_going
) -> Iterator[Search]:
    """The wages on ever finer meshes, until they and the spells are accurate or the finest is reached.

    The last is then yielded again with its spells, which are not begun until some wages are accurate.
    """
    laws = pair.f, pair.g
    known = [known_wage(law, discount, benefit) for law in laws]
    accepted = [float(law.coordinate_sf(logit(min(wage, 1)))) for law, wage in zip(laws, known, strict=True)]
    cutter = Cutter(pair, _CERTAIN, tuple(max(share, RAREST_ACCEPTANCE) for share in accepted))
    search: Search | None = None
    answers: list[Floats] = []
    means: dict[int, list[Floats]] = {side: [] for side in (0, 1) if accepted[side] >= RAREST_ACCEPTANCE}
    untimed: deque[tuple[Search, _Offers]] = deque(maxlen=ANSWERS_TO_SETTLE)
    for size in SEARCH_MESHES:
        mesh, offers = _mesh(size, start), _Offers.of(pair, cutter.cells(_CELLS_A_NODE * size))
        draw = OneMoreDraw(mesh, offers.cells, checkpoint=checkpoint)
        guess = search.wage(mesh.nodes) if search else expit(mesh.nodes) * known[0] + expit(-mesh.nodes) * known[1]
        taking = offers.mean_g + expit(draw.landings) * (offers.mean_f - offers.mean_g)
        slack = 1e-6 * (1 - discount) * min(known)
        wages, solved = draw.best(discount * draw.forecast, (1 - discount) * benefit, taking, guess, slack)
        answers.append(np.log(np.maximum(mesh.spline(wages, np.append(_CHECKED, start)), 1e-300)))
        search = Search(mesh, wages, solved and settled(answers, WAGE_ACCURACY))
        yield search

        untimed.append((search, offers))
        if not search.accurate and size < SEARCH_MESHES[-1]:
            continue
        while untimed:
            chains = _spell_chains(*untimed.popleft(), start, means, checkpoint)
            for side, chain in chains.items():
                means[side].append(chain.summary())
        timed = {side: settled(means[side], SPELL_ACCURACY * np.maximum(means[side][-1], 1)) for side in means}
        if all(timed.values()) or size == SEARCH_MESHES[-1]:
            spells = tuple(
                chains[side].passage(means[side][-1], checkpoint, accurate=search.accurate and timed[side])
                if side in chains
                else FirstPassage.never(accurate=benefit >= 1)
                for side in (0, 1)
            )
            yield replace(search, spells=spells)
            return


@cached(len(SEARCH_MESHES))
def _mesh(size: int, start: float) -> Mesh:
    return Mesh.graded(-_CERTAIN, _CERTAIN, size, [(0, 2), (0, 2), (0, 2), (start, 2)])


def _weighted_by_offer(law: Law) -> Law:
    """The density proportional to w times that of a Beta law, which raises its first shape by 1."""
    return law.with_natural(law.natural(law) + np.array([1, 0]))


def _mean_offers(law: Law, cells: Outcomes, chances: Floats) -> Floats:
    """E[W | cell]."""
    ends = expit(cells.edges)
    mean = law.mean * masses(_weighted_by_offer(law), cells.edges) / np.maximum(chances, 1e-300)
    return np.clip(mean, ends[:-1], ends[1:])


def _spell_chains(
    search: Search, offers: _Offers, start: float, sides: Iterable[int], checkpoint: Checkpoint
) -> dict[int, Chain]:
    """Side 0 is under f, and 1 under g."""
    draw = OneMoreDraw(search.mesh, offers.cells, np.append(search.mesh.nodes, start), checkpoint)
    needed = draw.after(search.wages)
    chances, means = (offers.cells.under_f, offers.cells.under_g), (offers.mean_f, offers.mean_g)
    return {side: _spell_chain(draw, chances[side], means[side] - needed) for side in sides}


def _spell_chain(draw: OneMoreDraw, chances: Floats, surplus: Floats) -> Chain:
    """Accepting counts as the upper side. The cell in which the surplus changes sign is accepted in part."""
    taken = np.clip(0.5 + surplus / (np.abs(np.gradient(surplus, axis=1)) + 1e-300), 0, 1)
    return Chain(draw.matrix(chances * (1 - taken)), np.outer(taken @ chances, [0, 1]))
