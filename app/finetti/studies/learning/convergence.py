"""How fast belief converges, in three stories."""

from collections.abc import Iterator

from finetti.studies.common import PAIR_EXAMPLES, PATHS, PRIOR, SEED, F, G, check_pair
from finetti.studies.learning import convergence_errors, convergence_rare, convergence_typical
from finetti.studies.learning.convergence_shared import DRAWS, STORY, Convergence
from finetti.studies.settings import Settings
from finetti.studies.study import Study, Workers

_STORIES = {"errors": convergence_errors.run, "typical": convergence_typical.run, "rare": convergence_rare.run}


def run(settings: Settings, workers: Workers) -> Iterator[Convergence]:
    return _STORIES[settings[STORY]](settings, workers)


STUDY = Study(
    parameters=(STORY, F, G, PRIOR, PATHS, DRAWS, SEED),
    run=run,
    check=check_pair,
    examples={
        **PAIR_EXAMPLES,
        "A prior that leans to g": {
            "story": "errors",
            "f": "beta(1,1)",
            "g": "beta(3,1.2)",
            "prior": 0.3,
            "horizon": 30,
        },
        "Far beyond plain simulation": {"story": "rare", "f": "beta(1,1)", "g": "beta(3,1.2)", "horizon": 10_000},
    },
    help="""\
The error is the belief left on the wrong law: 1 − π if f is true, and π if g is. Its two means stay in the ratio of \
the prior odds, so each, times the prior probability of its truth, gives the same curve: the learner’s own expected \
π(1 − π). Lines are exact; dots are simulated, with a bar of one standard error each way.

The log odds are a random walk. A typical path climbs by the Kullback–Leibler divergence KL(f,g) with each draw under \
f, and falls by KL(g,f) under g. Slopes are fitted to the exact curve, over the later half of the dates.

The mean error falls more slowly than a typical path’s, like e^(−Ct)/√t, because it comes almost wholly from rare \
paths that stay undecided. Plain simulation soon stops meeting any, and its standard error gives no warning. \
Importance sampling draws from a law between f and g, under which such paths are common, and weights them back.

The affinity A(s) is the integral of f to the power s times g to the power 1 − s. It is least at s*, and the Chernoff \
entropy C is −log A(s*). The Jensen–Shannon divergence is what one draw tells a learner with an even prior: at most \
log 2. All are in nats, the unit of natural logs.""",
)
