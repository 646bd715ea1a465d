from finetti.studies.learning.convergence.study import STUDY

__all__ = ["STUDY"]
