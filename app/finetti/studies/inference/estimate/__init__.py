from finetti.studies.inference.estimate.study import STUDY

__all__ = ["STUDY"]
