"""The settings of every view that shows an ensemble."""

from typing import Any

from finetti.core.parameters import Count
from finetti.core.settings import Parameter
from finetti.maths.walks.sample import MAX_SAMPLE_PATHS
from finetti.studies.common import HORIZON, MIX, NATURE, PATHS, PRIOR, SEED, F, G

ENSEMBLE_PARAMETERS: tuple[Parameter[Any], ...] = (F, G, PRIOR, NATURE, MIX, PATHS, HORIZON, SEED)
FOLLOW = Count(
    "follow",
    "Path followed",
    default=1,
    low=1,
    high=MAX_SAMPLE_PATHS,
    ceiling=lambda settings: (settings[PATHS], "there are no more paths"),
    place="figure",
    help="Which of the paths drawn as lines is followed. Click a path to follow it.",
)
