"""When nature picks once, one draw says something about the next. When it picks afresh, it says nothing."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from finetti.maths.exchangeability.pairs import chance_above, gap_above
from finetti.studies.common import PAIR_EXAMPLES, SEED, check_pair
from finetti.studies.exchangeability.pairs_covariance import SimulatedPairs, covariances
from finetti.studies.exchangeability.pairs_joint import Pairs
from finetti.studies.exchangeability.pairs_runs import LongRuns, long_runs
from finetti.studies.exchangeability.pairs_settings import CUT, PAIRS, PARAMETERS, STORY, cells_for, nature_of
from finetti.studies.settings import Settings
from finetti.studies.study import Study, Workers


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
        yield exact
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
    help=(
        "Let nature pick f with probability π, or else g, and use its pick for every draw. The joint law of two draws "
        "is then the same either way round, so they are exchangeable. But it is not the product of its marginals: it "
        "exceeds that by π(1 − π)(f − g)(w₀)(f − g)(w₁). The first draw is evidence about the pick, and so about the "
        "second draw.\n\n"
        "Now let nature pick afresh for each draw, with the same chance. One draw has the same law as before, yet the "
        "difference vanishes, and the forecast no longer moves.\n\n"
        "Score each draw by any function φ. Picked once, the two scores have covariance π(1 − π) times the square of "
        "the gap between φ’s means under f and under g. That can be 0, as for the draws of two laws with one mean, but "
        "never negative.\n\n"
        "In a long run the share of draws up to each w settles on F or on G, the distribution functions of f and g. "
        "That limit is what the draws are IID conditional on."
    ),
    examples={title: {name: chosen[name] for name in ("f", "g", "prior")} for title, chosen in PAIR_EXAMPLES.items()}
    | {
        title: {"f": f, "g": g, "prior": 0.5}
        for title, f, g in (
            ("Two humps, well apart", "beta(3,7)", "beta(7,3)"),
            ("Uncorrelated, yet dependent", "normal(0,1)", "normal(0,2)"),
            ("One of two coins", "bernoulli(0.3)", "bernoulli(0.8)"),
        )
    },
)
