"""What a bar of simulated urns says."""

import numpy as np

from finetti.core.wording import probability
from finetti.maths.urns.fit import CountBins
from finetti.studies.simulated import Simulated


def simulated_shares(bins: CountBins) -> Simulated:
    return Simulated.share(bins.urns, bins.total)


def bin_reading(bins: CountBins, count: float, of: str) -> str | None:
    """What hovering says of the bin that holds a count of reds."""
    index = int(np.searchsorted(bins.edges, count, side="right")) - 1
    if not 0 <= index < len(bins.chance):
        return None
    first, last = bins.edges[index], bins.edges[index + 1] - 1
    reds = f"{first:,} to {last:,}" if last > first else f"{first:,}"
    lines = [f"{reds} red {of}", f"exact: {probability(bins.chance[index])}"]
    if bins.total:
        lines.append(f"simulated: {simulated_shares(bins)[index].text()}")
    return "\n".join(lines)
