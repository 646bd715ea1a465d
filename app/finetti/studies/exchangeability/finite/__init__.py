from finetti.studies.exchangeability.finite.study import STUDY

__all__ = ["STUDY"]
