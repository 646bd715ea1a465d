from finetti.maths.exchangeability.pairs import JointGrid
from finetti.studies.exchangeability.pairs.study import STUDY

__all__ = ["STUDY", "JointGrid"]
