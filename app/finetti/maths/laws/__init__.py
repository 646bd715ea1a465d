"""The five families of law that f and g may come from."""

from finetti.maths.laws.beta import Beta
from finetti.maths.laws.discrete import Bernoulli, Poisson
from finetti.maths.laws.gamma import Gamma
from finetti.maths.laws.law import Law
from finetti.maths.laws.normal import Normal

__all__ = ["FAMILIES", "Bernoulli", "Beta", "Gamma", "Law", "Normal", "Poisson"]

FAMILIES: dict[str, type[Law]] = {law.family: law for law in (Beta, Normal, Gamma, Bernoulli, Poisson)}
