"""One draw's log likelihood ratio Z, when each draw comes from f with probability `mix` and otherwise from g."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.special import expm1, log1p

from finetti.maths.law import Law
from finetti.maths.log_odds.sums import Complexes, StepLaw
from finetti.maths.pair import Pair

Cumulant = Callable[[Complexes], Complexes]

# Log odds this close to an atom are at it: a threshold of 0.9 is met by two likelihood ratios of 3.
TIE = 1e-12
_FREQUENCIES = 4.0 ** np.arange(-70, 40)


@dataclass(frozen=True)
class Atoms:
    """For a discrete pair, Z = offset + spacing × sign × w."""

    offset: float
    spacing: float
    sign: int

    @classmethod
    def of(cls, pair: Pair) -> "Atoms":
        slope = float(pair.f.step(pair.g, pair.f)[0])
        return cls(float(pair.log_ratio(0.0)), abs(slope), 1 if slope > 0 else -1)


def sources(pair: Pair, mix: float) -> list[tuple[Law, float]]:
    """The laws that draw, each with its chance."""
    return [(law, chance) for law, chance in ((pair.f, mix), (pair.g, 1 - mix)) if chance]


def whole_step(pair: Pair, mix: float) -> StepLaw:
    """The law of sign × w, for a discrete pair."""
    sign, parts = Atoms.of(pair).sign, sources(pair, mix)
    mean = sum(chance * law.mean for law, chance in parts)
    if pair.f.support == (0, 1):
        return StepLaw(lambda t: log1p(mean * expm1(sign * t)), sign * mean, math.sqrt(mean * (1 - mean)), whole=True)

    def poisson(rate: float, t: Complexes) -> Complexes:
        return rate * expm1(sign * t)

    steps = [StepLaw(partial(poisson, law.mean), sign * law.mean, law.mean**0.5, whole=True) for law, _ in parts]
    return _blend(steps, mix)


def continuous_step(pair: Pair, mix: float) -> StepLaw:
    """The law of Z. E_g[exp(tZ)] = A(t), and under f the same holds with the pair turned round."""
    steps = []
    if mix > 0:
        steps.append(_measured(lambda t: np.asarray(pair.turned.log_affinity(-t), complex), pair.kl_fg))
    if mix < 1:
        steps.append(_measured(lambda t: np.asarray(pair.log_affinity(t), complex), -pair.kl_gf))
    return _blend(steps, mix)


def _measured(cumulant: Cumulant, mean: float) -> StepLaw:
    """Reads the standard deviation off Re K(iω) ≈ −(sd·ω)²/2."""
    decay = -cumulant(1j * _FREQUENCIES).real
    first = int(np.argmax(decay > 1e-6))
    return StepLaw(cumulant, mean, math.sqrt(2 * abs(decay[first])) / _FREQUENCIES[first])


def _blend(steps: list[StepLaw], mix: float) -> StepLaw:
    if len(steps) == 1:
        return steps[0]
    f, g = steps

    def cumulant(t: Complexes) -> Complexes:
        under_f, under_g = f.cumulant(t), g.cumulant(t)
        larger = np.maximum(under_f.real, under_g.real)
        return np.asarray(larger + np.log(mix * np.exp(under_f - larger) + (1 - mix) * np.exp(under_g - larger)))

    gap = abs(f.mean - g.mean)
    mean = mix * f.mean + (1 - mix) * g.mean
    sd = math.sqrt(mix * f.sd**2 + (1 - mix) * g.sd**2 + mix * (1 - mix) * gap**2)
    if gap < 2 * max(f.whole, min(f.sd, g.sd)):
        return StepLaw(cumulant, mean, sd, f.whole)
    kept_f, kept_g = (math.exp(each.cumulant(np.array([2j * np.pi / gap]))[0].real) for each in steps)
    return StepLaw(cumulant, mean, sd, f.whole, gap, math.log(mix * kept_f + (1 - mix) * kept_g + 1e-300))
