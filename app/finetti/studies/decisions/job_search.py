"""Job search: which offers a worker accepts while learning where they come from."""

import math
from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit, logit

from finetti.core.parameters import Real
from finetti.core.settings import Settings
from finetti.core.wording import counted, number, rounded_belief
from finetti.engine.cache import cached_run
from finetti.engine.workers import Workers
from finetti.maths.arrays import Floats
from finetti.maths.decisions.job_search import SEARCH_MESHES, Search, finer_searches
from finetti.maths.pair import Pair
from finetti.maths.walks.sample import sample_paths
from finetti.studies.common import NATURE, PRIOR, SEED, F, G, check_pair, pair_of
from finetti.studies.decisions.waiting import TRUTHS, StoppingTimes, side_by_side
from finetti.studies.stories import NO_STORY, STORY_PARAMETERS, retold, told
from finetti.studies.study import Result, Study, Table, Values

DISCOUNT = Real(
    "discount",
    "Discount",
    default=0.95,
    low=0.01,
    high=0.99999,
    scale="logit",
    slider=(0.5, 0.999),
    group="The job market",
    help="What a wage next period is worth now, as a share of the same wage today.",
)
BENEFIT = Real(
    "benefit",
    "Benefit",
    default=0.6,
    low=0,
    high=1e9,
    slider=(0, 2),
    group=DISCOUNT.group,
    help="What the worker is paid for each period out of work.",
)
TOP_WAGE = Real(
    "top_wage",
    "Top wage",
    default=2,
    low=1e-3,
    high=1e9,
    scale="log",
    slider=(0.5, 10),
    group=DISCOUNT.group,
    help="The most that can be offered. Both laws are of an offer’s share of this.",
)
SOURCE = replace(
    NATURE,
    options={truth: NATURE.options[truth] for truth in TRUTHS},
    help="Where the offers to the animated workers really come from.",
)
_WORKERS, _MAX_OFFERS, _OFFERS_IN_ALL = 12, 200, 40
# A search that needs more meshes than this is sketched first.
_QUICK_MESHES = 3


@dataclass(frozen=True, eq=False)
class Spell:
    """One worker's search. Entry 0 of `log_odds` and `wages` is before any offer, and entry n is after offer n."""

    offers: Floats
    log_odds: Floats
    wages: Floats
    accepted: bool


@dataclass(frozen=True, kw_only=True, eq=False)
class JobSearch(Result):
    # The reservation wage over beliefs, and at the prior. Until it is accurate it is only a sketch.
    beliefs: Floats
    # Empty for a family other than Beta.
    wages: Floats
    wage_at_prior: float = math.nan
    accurate: bool = False
    waits: StoppingTimes | None = None
    # Animated one after another.
    spells: tuple[Spell, ...] = ()

    @property
    def steps(self) -> int:
        return max(0, sum(spell.wages.size for spell in self.spells) - 1)

    def moment(self, step: int) -> tuple[int, int]:
        """The worker on show, and how many offers that worker has seen."""
        firsts = np.cumsum([0, *(spell.wages.size for spell in self.spells[:-1])])
        worker = int(np.searchsorted(firsts, step, side="right")) - 1
        return worker, step - int(firsts[worker])

    def step_label(self, step: int) -> str:
        worker, seen = self.moment(step)
        return f"worker {worker + 1}, offer {seen}"

    def values(self) -> Values:
        values: Values = {
            "accurate": self.accurate,
            "wage_if_g": self.wages[0] if self.accurate else None,
            "wage_at_prior": self.wage_at_prior if self.accurate else None,
            "wage_if_f": self.wages[-1] if self.accurate else None,
        }
        for index, truth in enumerate(TRUTHS):
            law = self.waits.laws[index] if self.waits and self.waits.laws[index].accurate else None
            values[f"mean_spell_under_{truth}"] = law.mean if law else None
            values[f"median_spell_under_{truth}"] = law.quantile(0.5) if law else None
        return values

    def table(self) -> Table:
        wages = self.wages if self.accurate else np.full(self.beliefs.size, np.nan)
        curve: Table = {"belief": self.beliefs, "reservation_wage": wages}
        return side_by_side(curve, self.waits.columns("offers") if self.waits else {})

    @retold
    def sentence(self, step: int) -> str:
        settings = self.settings
        if not self.wages.size:
            return (
                "Job search needs Beta laws, because an offer is a share of the top wage. "
                f"Change the family from {settings[F].family.title()} to Beta."
            )
        if not self.accurate:
            if self.progress < 1:
                return "Still refining the reservation wage. The picture is a sketch, and its numbers will follow."
            return "The method cannot fix the reservation wage to 0.01% here, so the picture is only a sketch."
        if settings[BENEFIT] >= settings[TOP_WAGE]:
            return "The benefit is at least the top wage, so no offer is ever worth taking."
        worker, seen = self.moment(step)
        if not (seen and self.spells):
            return f"At the prior belief the reservation wage is {number(self.wage_at_prior, 4)}. {self._ends()}"
        spell = self.spells[worker]
        offer, wage = spell.offers[seen - 1], spell.wages[seen]
        digits = next((digits for digits in range(4, 6) if number(offer, digits) != number(wage, digits)), 6)
        taken = spell.accepted and seen == spell.offers.size
        return (
            f"An offer of {number(offer, digits)} puts belief in f at {rounded_belief(spell.log_odds[seen])}, "
            f"where the reservation wage is {number(wage, digits)}, so the worker "
            + (f"accepts, after {counted(seen, 'offer')}." if taken else "turns it down.")
        )

    def _ends(self) -> str:
        if self.settings[F] == self.settings[G]:
            return "f and g are the same law, so belief does not matter."
        return f"That would be {number(self.wages[-1], 4)} if sure of f, and {number(self.wages[0], 4)} if sure of g."


def run(settings: Settings, workers: Workers) -> Iterator[JobSearch]:
    pair, start, top = pair_of(settings), float(logit(settings[PRIOR])), settings[TOP_WAGE]
    beliefs = np.arange(201) / 200
    if pair.f.family != "beta":
        yield JobSearch(settings=settings, beliefs=beliefs, wages=np.empty(0))
        return

    def snapshot(search: Search) -> JobSearch:
        wages = top * search.wage(np.append(logit(beliefs), start))
        spells = _spells(pair, search, settings) if search.accurate and settings[BENEFIT] < top else ()
        return JobSearch(
            settings=settings,
            beliefs=beliefs,
            wages=wages[:-1],
            wage_at_prior=float(wages[-1]),
            accurate=search.accurate,
            spells=spells,
        )

    def refine() -> Generator[JobSearch, None, Search]:
        was_accurate = False
        for level, search in enumerate(finer_searches(*market, workers.checkpoint), start=1):
            just_accurate, was_accurate = search.accurate and not was_accurate, search.accurate
            if not search.spells and (just_accurate or level == _QUICK_MESHES or workers.due()):
                yield replace(snapshot(search), progress=level / (len(SEARCH_MESHES) + 1))
            if just_accurate:
                workers.await_pause()
        return search

    market = pair, start, settings[DISCOUNT], settings[BENEFIT] / top
    search = yield from cached_run("Job search", market, refine())
    yield replace(snapshot(search), waits=StoppingTimes.of(search.spells, 0.97) if search.accurate else None)


def _spells(pair: Pair, search: Search, settings: Settings) -> tuple[Spell, ...]:
    """As many workers as fit in `_OFFERS_IN_ALL`, and always the first."""
    from_f, top = float(settings[SOURCE] == "f"), settings[TOP_WAGE]
    sample = sample_paths(
        pair, settings[PRIOR], from_f, once=True, seed=settings[SEED], paths=_WORKERS, horizon=_MAX_OFFERS
    )
    spells: list[Spell] = []
    all_offers, all_wages = top * expit(sample.draws), top * search.wage(sample.log_odds)
    for offers, log_odds, wages in zip(all_offers, sample.log_odds, all_wages, strict=True):
        enough = offers >= wages[1:]
        seen = int(enough.argmax()) + 1 if enough.any() else _MAX_OFFERS
        if spells and seen + sum(spell.offers.size for spell in spells) > _OFFERS_IN_ALL:
            break
        spells.append(Spell(offers[:seen], log_odds[: seen + 1], wages[: seen + 1], bool(enough.any())))
    return tuple(spells)


STUDY = Study(
    parameters=(F, G, PRIOR, DISCOUNT, BENEFIT, TOP_WAGE, SOURCE, SEED, *STORY_PARAMETERS),
    run=run,
    check=check_pair,
    examples={
        title: told(story, f=f, g=g, prior=0.5, discount=discount, benefit=0.6, top_wage=2)
        for title, story, f, g, discount in (
            ("A poor market or a good one?", "wages", "beta(1,1)", "beta(3,1.2)", 0.95),
            ("Markets far apart", "wages", "beta(2,5)", "beta(5,2)", 0.95),
            ("Same mean, more spread", NO_STORY, "beta(1,1)", "beta(8,8)", 0.95),
            ("A very patient worker", "wages", "beta(1,1)", "beta(3,1.2)", 0.999),
        )
    },
)
