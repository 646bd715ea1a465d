from finetti.studies.urns.forecast.study import STUDY

__all__ = ["STUDY"]
