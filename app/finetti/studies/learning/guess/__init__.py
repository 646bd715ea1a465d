from finetti.studies.learning.guess.study import STUDY

__all__ = ["STUDY"]
