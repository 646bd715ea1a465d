from finetti.studies.data.evidence.study import STUDY

__all__ = ["STUDY"]
