"""What one draw does to belief: the numbers behind Likelihood ratio, Densities, Belief field and Overview."""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit, logit

from finetti.core.settings import Settings
from finetti.core.vocabulary import Vocabulary
from finetti.core.wording import belief, exponential, percent, practically_certain, rounded_belief
from finetti.engine.cache import cached
from finetti.maths.arrays import Floats
from finetti.maths.pair import Pair
from finetti.studies.common import F, pair_of
from finetti.studies.learning.draw_settings import W_SCALE, W
from finetti.studies.learning.ruler import Ruler
from finetti.studies.study import Result

NOTHING_TO_LEARN = (
    "f and g are the same law, so every draw is as likely under one as under the other and belief never moves."
)


@dataclass(frozen=True)
class Zone:
    """A stretch of the axis where every draw favours one law. One that lies off the axis has no length."""

    low: float
    high: float
    favours: str
    under_f: float
    under_g: float


@dataclass(frozen=True)
class Crossing:
    place: float
    text: str
    # −1 or 1 where it lies below or above the axis.
    beyond: int


@dataclass(frozen=True)
class Update:
    """One draw, and what it does to one belief."""

    place: float
    text: str
    log_ratio: float
    density_f: float
    density_g: float
    before: float
    # Whether this is an end of the support, where f/g is only a limit.
    limit: bool

    @property
    def after(self) -> float:
        """Log odds, like `before`."""
        return self.before + self.log_ratio

    def statement(self, words: Vocabulary) -> str:
        subject = f"In the limit at {words.reading(self.text)}, a draw" if self.limit else words.the_draw(self.text)
        return f"{subject} is {self._comparison}"

    @property
    def _comparison(self) -> str:
        size = abs(self.log_ratio)
        more, less = "fg" if self.log_ratio > 0 else "gf"
        if size == 0:
            return "as likely under f as under g"
        if size == math.inf:
            return f"infinitely more likely under {more} than under {less}"
        if size < 0.1:
            return f"{percent(math.expm1(size))} more likely under {more} than under {less}"
        factor = exponential(size, 2 if size > 0.5 else 3)
        return f"{'twice' if factor == '2' else f'{factor} times'} as likely under {more} as under {less}"

    def effect(self, believer: str = "", mood: str = "") -> str:
        """ "so belief in f rises from 0.3 to 0.6", or with a believer and mood, "so Bayes’s belief in f would rise"."""
        before, after = self.before, self.after
        if practically_certain(before) and practically_certain(after) and before * after > 0:
            certain = f"practically certain of {'f' if after > 0 else 'g'}"
            link = "but" if self.log_ratio * after < 0 else "so"
            return f"{link} {believer or 'the learner'} {_inflected('stay', mood)} {certain}"
        subject = f"so {believer}’s belief in f" if believer else "so belief in f"
        digits = next((n for n in range(2, 7) if belief(before, n) != belief(after, n)), 0)
        if not digits:
            verb = "stay" if self.log_ratio == 0 else "stay almost"
            return f"{subject} {_inflected(verb, mood)} at {belief(before, 3)}"
        verb = _inflected("rise" if self.log_ratio > 0 else "fall", mood)
        return f"{subject} {verb} from {rounded_belief(before, digits)} to {rounded_belief(after, digits)}"


def _inflected(verb: str, mood: str) -> str:
    first, *rest = verb.split()
    return f"{mood} {verb}" if mood else " ".join([first + "s", *rest])


@dataclass(frozen=True, eq=False)
class OneDraw:
    pair: Pair
    ruler: Ruler
    # Along the ruler's places. Stretched by mass, densities are per unit of that axis, so areas stay probabilities.
    log_ratio: Floats
    density_f: Floats
    density_g: Floats
    zones: tuple[Zone, ...]
    crossings: tuple[Crossing, ...]
    # What the horizontal axes need to show.
    log_ratio_range: tuple[float, float] = (0, 0)
    tallest_density: float = 0
    # The ends of the axis where a density is infinite, as (place, "f" or "g").
    poles: tuple[tuple[float, str], ...] = ()

    def update(self, u: float, log_odds: float) -> Update:
        log_ratio, density_f, density_g = map(float, _curves(self.pair, self.ruler, np.array(u)))
        laws = self.pair.f, self.pair.g
        limit = math.isinf(u) and not all(np.isfinite(law.log_density_at_coordinate(u)) for law in laws)
        return Update(float(self.ruler.place(u)), self.ruler.text(u), log_ratio, density_f, density_g, log_odds, limit)

    @property
    def ratio_curve(self) -> tuple[Floats, Floats]:
        """Log ratios and places, with the limit at any end of the support that the axis reaches."""
        law, ruler = self.pair.f, self.ruler
        ends = np.array([end for end in ruler.ends if end in law.support and not ruler.by_mass])
        at = np.where(ends == law.support[0], 0, len(ruler.places))
        limits = self.pair.log_ratio(law.to_coordinate(ends))
        return np.insert(self.log_ratio, at, limits), np.insert(ruler.places, at, ends)

    def zone_text(self, index: int) -> str:
        """Which draws a zone holds."""
        if self.pair.f.discrete:
            cut = self.pair.regions[0].high
            return f"from {math.ceil(cut):,}:" if index else f"up to {math.floor(cut):,}:"
        ends = [crossing.text for crossing in self.crossings[max(index - 1, 0) : index + 1]]
        return f"{ends[0]} to {ends[1]}:" if len(ends) == 2 else f"{'above' if index else 'below'} {ends[0]}:"

    def field(self, beliefs: Floats, places: Floats) -> tuple[Floats, Floats, Floats]:
        """The possible draws nearest to `places` (u, then place), and Δπ for each of them (rows) and each belief."""
        u = np.unique(self.ruler.coordinate(places))
        log_ratio = self.pair.log_ratio(u)[:, None]
        # Δπ = π(1 − π)(ℓ − 1) / (πℓ + 1 − π), in a form that neither cancels nor overflows.
        shrink, toward = np.expm1(-abs(log_ratio)), np.where(log_ratio > 0, 1 - beliefs, beliefs)
        change = -np.sign(log_ratio) * beliefs * (1 - beliefs) * shrink / (1 + toward * shrink)
        return u, self.ruler.place(u), change


def _curves(pair: Pair, ruler: Ruler, u: Floats) -> tuple[Floats, Floats, Floats]:
    log_ratio = pair.log_ratio(u)
    if ruler.by_mass:
        return log_ratio, 2 * expit(log_ratio), 2 * expit(-log_ratio)
    with np.errstate(over="ignore"):
        return log_ratio, np.exp(pair.f.log_density_at_coordinate(u)), np.exp(pair.g.log_density_at_coordinate(u))


def one_draw(settings: Settings) -> OneDraw:
    return _one_draw(pair_of(settings), settings[W_SCALE] == "mass" and not settings[F].discrete)


@cached(2)
def _one_draw(pair: Pair, by_mass: bool) -> OneDraw:
    ruler = Ruler(pair.f, pair.g, by_mass)
    low, high = ruler.ends

    def on_axis(u: float) -> float:
        return min(max(float(ruler.place(u)), low), high)

    zones = tuple(Zone(on_axis(r.low), on_axis(r.high), r.favours, r.under_f, r.under_g) for r in pair.regions)
    crossings = tuple(
        Crossing(on_axis(u), ruler.text(u), int(np.sign(float(ruler.place(u)) - on_axis(u)))) for u in pair.crossings
    )
    found = OneDraw(pair, ruler, *_curves(pair, ruler, ruler.grid), zones, crossings)
    return _with_ranges(found)


def _with_ranges(found: OneDraw) -> OneDraw:
    pair, ruler = found.pair, found.ruler
    low, high = ruler.ends
    share = ruler.places if ruler.by_mass else Ruler(pair.f, pair.g, by_mass=True).place(ruler.grid)
    usual = found.log_ratio if pair.f.discrete else found.log_ratio[(share > 0.008) & (share < 0.992)]
    least, most = min(usual.min(), 0), max(usual.max(), 0)
    width = most - least or 1.0
    inner = (ruler.places > low + 0.015 * (high - low)) & (ruler.places < high - 0.015 * (high - low))
    poles, tallest = [], 0.0
    for name, law, density in (("f", pair.f, found.density_f), ("g", pair.g, found.density_g)):
        ends = [] if ruler.by_mass or law.discrete else [end for end in (low, high) if end in law.support]
        infinite = [end for end in ends if law.log_density_at_coordinate(law.to_coordinate(end)) == math.inf]
        poles += [(end, name) for end in infinite]
        tallest = max(tallest, float(density[inner].max() * 1.3 if infinite else density.max()))
    log_ratio_range = min(least - 0.06 * width, -0.25 * width), max(most + 0.06 * width, 0.25 * width)
    return replace(found, log_ratio_range=log_ratio_range, tallest_density=tallest, poles=tuple(poles))


@dataclass(frozen=True, kw_only=True, eq=False)
class TriedDraw(Result):
    """A still view of one draw, which the user picks."""

    one: OneDraw

    def tried(self, prior: float = 0.5) -> Update:
        return self.one.update(float(self.one.pair.f.to_coordinate(self.settings[W])), float(logit(prior)))

    @property
    def draws(self) -> Floats:
        return self.one.pair.f.to_draw(self.one.ruler.grid)
