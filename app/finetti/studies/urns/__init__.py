"""The types that the urns’ results hand to their views."""

from finetti.maths.urns.fit import CountBins
from finetti.maths.urns.urn import Urn

__all__ = ["CountBins", "Urn"]
