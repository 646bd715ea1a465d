"""How fast belief converges, in three stories."""

from collections.abc import Iterator

from finetti.core.settings import Settings
from finetti.engine.workers import Workers
from finetti.studies.common import DETAILS, PATHS, PRIOR, SEED, F, G, check_pair
from finetti.studies.learning.convergence import errors as convergence_errors
from finetti.studies.learning.convergence import rare as convergence_rare
from finetti.studies.learning.convergence import typical as convergence_typical
from finetti.studies.learning.convergence.shared import DRAWS, STORY, Convergence
from finetti.studies.stories import NO_STORY, PAIR_EXAMPLES, STORY_PARAMETERS, told
from finetti.studies.study import Study

_STORIES = {"errors": convergence_errors.run, "typical": convergence_typical.run, "rare": convergence_rare.run}


def run(settings: Settings, workers: Workers) -> Iterator[Convergence]:
    return _STORIES[settings[STORY]](settings, workers)


STUDY = Study(
    parameters=(STORY, F, G, PRIOR, PATHS, DRAWS, SEED, *STORY_PARAMETERS, DETAILS),
    run=run,
    check=check_pair,
    examples={
        **PAIR_EXAMPLES,
        "An uneven prior": told(NO_STORY, story="errors", f="beta(1,1)", g="beta(3,1.2)", prior=0.3, horizon=30),
        "Far beyond plain simulation": told(NO_STORY, story="rare", f="beta(1,1)", g="beta(3,1.2)", horizon=10_000),
    },
)
