from finetti.studies.exchangeability.shuffle.study import STUDY

__all__ = ["STUDY"]
