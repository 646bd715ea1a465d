"""One draw's log likelihood ratio Z, when each draw comes from f with probability `mix` and otherwise from g."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import betainc, expm1, log1p, pdtr

from finetti.maths.arrays import Floats
from finetti.maths.law import Law
from finetti.maths.log_odds.sums import Complexes, StepLaw, SumCdf
from finetti.maths.log_odds.teeth import Teeth, cumulants
from finetti.maths.pair import Pair

# Log odds this close to an atom are at it: a threshold of 0.9 is met by two likelihood ratios of 3.
TIE = 1e-12
# Past this mean, SciPy's Poisson series stops short in the tails beyond four standard deviations.
_LARGEST_SAFE_MEAN = 1e5
_NARROWEST_TOOTH = 1e-5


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
    if pair.f.support == (0, 1):
        return _coin_step(sum(chance * law.mean for law, chance in parts), sign)
    return _blend([_poisson_step(law.mean, sign) for law, _ in parts], mix)


def _coin_step(chance: float, sign: int) -> StepLaw:
    def at_most(draws: Floats, count: Floats) -> Floats:
        inner = np.clip(count, 0, draws - 1)
        return np.where(count == inner, 1 - betainc(inner + 1, draws - inner, chance), count > 0)

    sd = math.sqrt(chance * (1 - chance))
    return StepLaw(
        lambda t: log1p(chance * expm1(sign * t)), sign * chance, sd, whole=True, sum_cdf=_signed(at_most, sign)
    )


def _poisson_step(rate: float, sign: int) -> StepLaw:
    def at_most(draws: Floats, count: Floats) -> Floats:
        mean = draws * rate
        safe = (mean < _LARGEST_SAFE_MEAN) | (np.abs(count - mean) < 4 * np.sqrt(mean))
        return np.where(count < 0, 0, np.where(safe, pdtr(count, mean), np.nan))

    return StepLaw(lambda t: rate * expm1(sign * t), sign * rate, rate**0.5, whole=True, sum_cdf=_signed(at_most, sign))


def _signed(at_most: SumCdf, sign: int) -> SumCdf:
    """P(sign × count ≤ x) from the law of the count, for x midway between whole numbers."""
    return lambda draws, x: at_most(draws, np.floor(x)) if sign > 0 else 1 - at_most(draws, np.floor(-x))


def continuous_step(pair: Pair, mix: float) -> StepLaw:
    """The law of Z. E_g[exp(tZ)] = A(t), and under f the same holds with the pair turned round."""
    steps = []
    if mix > 0:
        turned = pair.turned
        steps.append(StepLaw(lambda t: np.asarray(turned.log_affinity(-t), complex), pair.kl_fg, turned.sd_under_g))
    if mix < 1:
        steps.append(StepLaw(lambda t: np.asarray(pair.log_affinity(t), complex), -pair.kl_gf, pair.sd_under_g))
    return _blend(steps, mix)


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
    decay = math.log(mix * kept_f + (1 - mix) * kept_g + 1e-300)
    # Steps that are all but constant have cumulants that rounding hides.
    spread_out = not f.whole and min(f.sd, g.sd) > _NARROWEST_TOOTH * gap
    teeth = Teeth(cumulants(f.cumulant, f.sd), cumulants(g.cumulant, g.sd), mix) if spread_out else None
    return StepLaw(cumulant, mean, sd, f.whole, gap, decay, min(mix, 1 - mix), teeth=teeth)
