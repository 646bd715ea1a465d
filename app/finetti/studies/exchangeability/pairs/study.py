"""When nature picks once, one draw says something about the next. When it picks afresh, it says nothing."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from finetti.core.settings import Settings
from finetti.engine.workers import Workers
from finetti.maths.exchangeability.pairs import chance_above, gap_above
from finetti.studies.common import SEED, check_pair
from finetti.studies.exchangeability.pairs.covariance import SimulatedPairs, covariances
from finetti.studies.exchangeability.pairs.joint import Pairs, joint_pairs
from finetti.studies.exchangeability.pairs.runs import LongRuns, long_runs
from finetti.studies.exchangeability.pairs.settings import CUT, PAIRS, PARAMETERS, STORY, cells_for, nature_of
from finetti.studies.stories import NO_STORY, PAIR_EXAMPLES, told
from finetti.studies.study import Study


def run(settings: Settings, workers: Workers) -> Iterator[Pairs]:
    nature, cut, seed = nature_of(settings), settings[CUT], settings[SEED]
    f, g = nature.pair.f, nature.pair.g
    cells = cells_for(f, g)
    exact = Pairs(
        settings=settings,
        nature=nature,
        cells=cells,
        densities=np.array([cells.density(f), cells.density(g)]),
        cdfs=np.array([cells.cdf(f), cells.cdf(g)]),
        above=(chance_above(f, cut), chance_above(g, cut)),
        exact=(nature.covariance(f.mean - g.mean), nature.covariance(gap_above(nature.pair, cut))),
    )
    if settings[STORY] == "joint":
        yield joint_pairs(exact)
    elif settings[STORY] == "long-runs":
        yield LongRuns(**vars(exact), runs=long_runs(nature, cells, cut, seed))
    else:
        for simulated in covariances(nature, cut, settings[PAIRS], seed, workers):
            result = SimulatedPairs(**vars(exact), simulated=simulated)
            yield replace(result, progress=simulated.pairs[-1] / settings[PAIRS])


STUDY = Study(
    parameters=PARAMETERS,
    run=run,
    check=check_pair,
    examples={
        title: {name: value for name, value in chosen.items() if name not in ("paths", "horizon")}
        for title, chosen in PAIR_EXAMPLES.items()
    }
    | {
        title: told(NO_STORY, f=f, g=g, prior=0.5)
        for title, f, g in (
            ("Two humps, well apart", "beta(3,7)", "beta(7,3)"),
            ("Uncorrelated, yet dependent", "normal(0,1)", "normal(0,2)"),
            ("One of two coins", "bernoulli(0.3)", "bernoulli(0.8)"),
        )
    },
)
