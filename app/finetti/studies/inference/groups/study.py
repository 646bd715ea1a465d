"""Groups: each has its own θ, and the θs are exchangeable."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain

import numpy as np

from finetti.core.errors import BadInput
from finetti.core.settings import Settings
from finetti.engine.cache import cached_run
from finetti.engine.workers import Workers
from finetti.models.groups.pooling import Posterior
from finetti.models.groups.ranks import Leagues, batch_starts, gathered, ranked_batch
from finetti.studies.data.dataset import DATA
from finetti.studies.inference.groups import sentences
from finetti.studies.inference.groups.answer import (
    Answer,
    Fan,
    Question,
    Separations,
    fan_of,
    overview,
    posterior_of,
    raw_of,
    span_around,
)
from finetti.studies.inference.groups.checks import check_groups
from finetti.studies.inference.groups.grouped import Grouped
from finetti.studies.inference.groups.result import GroupNumbers
from finetti.studies.inference.groups.settings import ABOVE, FOCUS, PARAMETERS, RANK_ONE, SEPARATION, STORY, groups_of
from finetti.studies.inference.settings import LEVEL, SEED
from finetti.studies.study import Study, Table, Values

# Each stop of the arriving data is a fit of its own, so many groups get fewer.
_MOST_STOPS, _FEWEST_STOPS, _GROUPS_IN_ALL_STOPS = 100, 10, 20_000
# More would lag behind a slider, and so are first shown raw.
_MOST_POOLED_AT_ONCE = 400


@dataclass(frozen=True, kw_only=True, eq=False)
class Groups(GroupNumbers):
    def sentence(self, step: int) -> str:
        return sentences.sentence(self, step)

    def report_sections(self) -> dict[str, str]:
        named = sentences.standouts_in_full(self)
        return ({"Groups that stand out": named} if named else {}) | super().report_sections()

    def findings_paragraph(self) -> str:
        return sentences.findings(self)


@dataclass(frozen=True, kw_only=True, eq=False)
class Unpooled(Groups):
    """Very many groups, each on its own, while their pooling is worked out."""

    @property
    def steps(self) -> int:
        return 0

    @property
    def notable(self) -> list[int]:
        return [] if self.focus is None else [self.focus]

    def sentence(self, step: int) -> str:
        return f"{sentences.of_raw(self)} Pooling the {self.groups.size:,} groups…"

    def values(self) -> Values:
        return self.counts() | {"groups": self.groups.size}

    def table(self) -> Table:
        return self.raw_table()

    def report_sections(self) -> dict[str, str]:
        return {}


def run(settings: Settings, workers: Workers) -> Iterator[Groups]:
    groups, story, level = groups_of(settings), settings[STORY], settings[LEVEL]
    hierarchy = groups.hierarchy
    if hierarchy.lacks:
        raise BadInput(f"Pooling needs at least {hierarchy.lacks}, which these data lack.", DATA.name)
    if workers.in_window and groups.size > _MOST_POOLED_AT_ONCE:
        yield from cached_run("pooling", groups, _pooling(settings, groups, workers))
    posterior = posterior_of(groups)
    workers.checkpoint()
    raw, span, medians = overview(groups, level)
    workers.checkpoint()
    question = Question(level, settings[ABOVE], span, Separations(hierarchy.halfway_spread))
    separation = settings[SEPARATION] if story == "pooling" else None
    spread = None if separation is None else float(question.separations.spreads(separation))
    checks, misfit = check_groups(groups)
    result = Groups(
        settings=settings,
        sample=groups.sample,
        checks=checks,
        groups=groups,
        question=question,
        final=question.answer(groups.sample.size, raw, posterior, spread),
        medians=medians,
        fan=fan_of(groups),
        misfit=misfit,
    )
    if story == "arrival":
        yield from _arriving(result, workers)
    elif story == "ranks":
        key = posterior, settings[RANK_ONE], settings[SEED]
        leagues = yield from cached_run("leagues", key, _ranking(result, posterior, workers))
        yield replace(result, ranks=leagues.ranks(level))
    else:
        yield result


def _pooling(settings: Settings, groups: Grouped, workers: Workers) -> Generator[Groups, None, Posterior]:
    hierarchy, level = groups.hierarchy, settings[LEVEL]
    raw = raw_of(hierarchy, level)
    span = span_around(groups, raw, *np.nanquantile(raw.estimates, [0.01, 0.99]))
    yield Unpooled(
        settings=settings,
        sample=groups.sample,
        groups=groups,
        question=Question(level, settings[ABOVE], span, Separations(hierarchy.halfway_spread)),
        final=Answer(groups.sample.size, raw),
        medians=raw.estimates,
        fan=Fan(np.arange(0), np.empty(0), np.empty((0, 0))),
        progress=0,
    )
    workers.await_pause()
    return posterior_of(groups)


def _ranking(result: Groups, posterior: Posterior, workers: Workers) -> Generator[Groups, None, Leagues]:
    settings, size = result.settings, result.groups.size
    batch = partial(ranked_batch, posterior, settings[SEED], highest_first=settings[RANK_ONE] == "highest")
    first, *later = batch_starts(size)
    # Until the first picture is out, a second core would only be in its way.
    for leagues in gathered(chain([batch(first)], workers.map(batch, later)), size):
        if leagues.progress < 1:
            yield replace(result, ranks=leagues.ranks(settings[LEVEL]), progress=leagues.progress)
            workers.await_pause()
    return leagues


def _arriving(result: Groups, workers: Workers) -> Iterator[Groups]:
    groups, rows = result.groups, result.sample.size
    steps = min(max(_GROUPS_IN_ALL_STOPS // groups.size, _FEWEST_STOPS), _MOST_STOPS, rows)
    # Squared, so that the early rows, which teach the most, come slowly.
    stops = np.arange(steps + 1) + np.round((rows - steps) * np.linspace(0, 1, steps + 1) ** 2).astype(np.int64)
    result = replace(result, stops=stops)
    result = replace(result, earlier=(result.question.after(groups, 0),), progress=1 / steps)
    yield result
    workers.await_pause()
    for step, answer in enumerate(workers.map(partial(result.question.after, groups), stops[1:-1].tolist()), 2):
        result = replace(result, earlier=(*result.earlier, answer), progress=step / steps)
        if step == steps or workers.due():
            yield result


_AFRESH = dict.fromkeys(("model", SEPARATION.name, ABOVE.name, FOCUS.name))
EIGHT_SCHOOLS = {**_AFRESH, "source": "data", "data": "eight-schools"}
_NATURE = {**_AFRESH, "source": "nature", "model": "bernoulli", "truth": 0.3, "group_size": 12}
STUDY = Study(
    parameters=PARAMETERS,
    run=run,
    examples={
        "Eight schools": EIGHT_SCHOOLS,
        "Rat tumours: 71 experiments": {**_AFRESH, "source": "data", "data": "rat-tumours"},
        "Nature: score raw against pooled": {**_NATURE, "true_spread": 0.2, "groups": 20},
        "Nature: all the same": {**_NATURE, "true_spread": 0, "groups": 20},
        "Nature: 10,000 groups": {**_NATURE, "true_spread": 0.2, "groups": 10_000},
    },
)
