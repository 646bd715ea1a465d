from finetti.studies.exchangeability.pairs.study import STUDY

__all__ = ["STUDY"]
