from finetti.studies.inference.predict.study import STUDY

__all__ = ["STUDY"]
