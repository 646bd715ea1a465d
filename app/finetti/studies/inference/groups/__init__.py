from finetti.studies.inference.groups.study import STUDY

__all__ = ["STUDY"]
