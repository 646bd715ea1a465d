"""The prior as a handle, for any plot whose horizontal axis is belief."""

from finetti.core.settings import Settings
from finetti.gui.plot import Plot
from finetti.studies.common import PRIOR


def let_user_drag_prior(plot: Plot, settings: Settings) -> None:
    """In hundredths, and short of certainty."""
    plot.draggable(lambda x, _: {PRIOR.name: min(max(round(x, 2), 0.01), 0.99)}, x=settings[PRIOR])
