from finetti.studies.exchangeability.mixing.study import STUDY

__all__ = ["STUDY"]
