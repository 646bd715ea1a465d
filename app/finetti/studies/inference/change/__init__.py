"""Change: where does a series stop being exchangeable?"""

from finetti.studies.inference.change.study import STUDY

__all__ = ["STUDY"]
