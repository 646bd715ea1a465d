"""The five families of law that f and g may come from."""

from finetti.maths.law import Law
from finetti.models.families.beta import Beta
from finetti.models.families.discrete import Bernoulli, Poisson
from finetti.models.families.gamma import Gamma
from finetti.models.families.normal import Normal

__all__ = ["FAMILIES", "Bernoulli", "Beta", "Gamma", "Normal", "Poisson"]

FAMILIES: dict[str, type[Law]] = {law.family: law for law in (Beta, Normal, Gamma, Bernoulli, Poisson)}
