"""Compare: whether one group's θ is above another's, by how much, and which to choose."""

from finetti.studies.inference.compare.study import STUDY

__all__ = ["STUDY"]
