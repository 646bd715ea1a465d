"""Groups: each has its own θ, and the θs are exchangeable."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from finetti.core.errors import BadInput
from finetti.core.settings import Settings
from finetti.engine.workers import Workers
from finetti.models.groups.ranks import simulate_ranks
from finetti.studies.data.dataset import DATA
from finetti.studies.inference.groups import sentences
from finetti.studies.inference.groups.answer import Question, Separations, fan_of, overview, posterior_of
from finetti.studies.inference.groups.checks import check_groups
from finetti.studies.inference.groups.result import GroupNumbers
from finetti.studies.inference.groups.settings import ABOVE, FOCUS, PARAMETERS, RANK_ONE, SEPARATION, STORY, groups_of
from finetti.studies.inference.settings import LEVEL, SEED
from finetti.studies.study import Study

# Each stop of the arriving data is a fit of its own, so many groups get fewer.
_MOST_STOPS, _FEWEST_STOPS, _GROUPS_IN_ALL_STOPS = 100, 10, 20_000


@dataclass(frozen=True, kw_only=True, eq=False)
class Groups(GroupNumbers):
    def sentence(self, step: int) -> str:
        return sentences.sentence(self, step)

    def report_sections(self) -> dict[str, str]:
        named = sentences.standouts_in_full(self)
        return ({"Groups that stand out": named} if named else {}) | super().report_sections()

    def findings_paragraph(self) -> str:
        return sentences.findings(self)


def run(settings: Settings, workers: Workers) -> Iterator[Groups]:
    groups, story, level = groups_of(settings), settings[STORY], settings[LEVEL]
    hierarchy = groups.hierarchy
    if hierarchy.lacks:
        raise BadInput(f"Pooling needs at least {hierarchy.lacks}, which these data lack.", DATA.name)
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
        yield from _arriving(result)
    elif story == "ranks":
        for ranks in simulate_ranks(
            posterior, level, highest_first=settings[RANK_ONE] == "highest", seed=settings[SEED]
        ):
            yield replace(result, ranks=ranks, progress=ranks.progress)
    else:
        yield result


def _arriving(result: Groups) -> Iterator[Groups]:
    groups, rows = result.groups, result.sample.size
    steps = min(max(_GROUPS_IN_ALL_STOPS // groups.size, _FEWEST_STOPS), _MOST_STOPS, rows)
    # Squared, so that the early rows, which teach the most, come slowly.
    stops = np.arange(steps + 1) + np.round((rows - steps) * np.linspace(0, 1, steps + 1) ** 2).astype(np.int64)
    result = replace(result, stops=stops)
    for step, seen in enumerate(stops[:-1].tolist(), 1):
        result = replace(result, earlier=(*result.earlier, result.question.after(groups, seen)), progress=step / steps)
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
