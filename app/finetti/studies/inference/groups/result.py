"""The result of Groups: its numbers, and the order that its rows are drawn in."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from finetti.maths.arrays import Floats, Integers, floats
from finetti.models.groups.ranks import EXAMPLE_LEAGUES, Ranks
from finetti.studies.inference.groups.answer import Answer, Estimates, Fan, Question, SpreadCurve
from finetti.studies.inference.groups.grouped import Grouped
from finetti.studies.inference.groups.settings import FOCUS, RANK_ONE, ROWS_SHOWN, SEPARATION, SORT, STORY
from finetti.studies.inference.groups.standouts import NO_STANDOUTS, Standouts, find_standouts
from finetti.studies.inference.result import InferenceResult
from finetti.studies.simulated import Simulated
from finetti.studies.study import Table, Values

# The transport takes this many steps from the raw estimates to the pooled ones.
PULL_STEPS = 8
_MOST_TIDIED, _MOST_NOTABLE = 150, 12


@dataclass(frozen=True)
class Score:
    """Against nature's θs. Errors are root mean squares."""

    raw_error: float
    pooled_error: float
    groups: int
    pooled_closer: int
    covered: int


@dataclass(frozen=True, kw_only=True, eq=False)
class GroupNumbers(InferenceResult):
    groups: Grouped
    question: Question
    final: Answer
    # Averaged over the spread, even where it is fixed.
    medians: Floats
    fan: Fan
    misfit: int | None = None
    # As data arrive: the rows seen at each step, and the answers so far worked out.
    stops: Integers | None = None
    earlier: tuple[Answer, ...] = ()
    ranks: Ranks | None = None

    @property
    def story(self) -> str:
        return self.settings[STORY]

    @property
    def separation(self) -> float | None:
        return self.settings[SEPARATION] if self.story == "pooling" else None

    @property
    def focus(self) -> int | None:
        return self.settings[FOCUS] - 1 if 0 < self.settings[FOCUS] <= self.groups.size else None

    @property
    def close_up(self) -> bool:
        return self.settings[ROWS_SHOWN] == "near"

    def standouts(self, answer: Answer) -> Standouts:
        """A spread that is only supposed makes no group stand out from the rest."""
        if not answer.estimates or (self.separation is not None and self.question.above is None):
            return NO_STANDOUTS
        return find_standouts(answer.estimates, self.question)

    @property
    def notable(self) -> list[int]:
        """The groups that most deserve a name in the picture, in that order."""
        singled_out = [each for each in (self.featured(self.final), self.misfit) if each is not None]
        standouts = self.standouts(self.final).in_turn[:_MOST_NOTABLE].tolist()
        likeliest = [int(self.estimates.p_above.argmax())] * (self.question.above is not None)
        return list(dict.fromkeys([*singled_out, *(standouts or likeliest)]))

    def featured(self, answer: Answer) -> int | None:
        """The group that the sentence names: the one in focus, or else the likeliest first, or the most moved."""
        if self.focus is not None:
            return self.focus
        if self.ranks:
            return int(self.ranks.wins.argmax())
        about_all = self.question.above is not None or self.shows_truth or self.separation in (0, 1)
        if about_all or not answer.estimates or self.standouts(answer).in_turn.size:
            return None
        return int(np.nanargmax(np.abs(answer.estimates.shown - answer.raw.estimates)))

    @property
    def estimates(self) -> Estimates:
        assert self.final.estimates
        return self.final.estimates

    @property
    def spread(self) -> SpreadCurve:
        assert self.final.spread
        return self.final.spread

    @property
    def truths(self) -> Floats | None:
        return self.groups.truths if self.shows_truth else None

    @property
    def steps(self) -> int:
        return EXAMPLE_LEAGUES if self.ranks else PULL_STEPS if self.stops is None else len(self.stops) - 1

    def answer_at(self, step: int) -> Answer:
        """Or the latest before it that is ready."""
        if self.stops is None or step >= self.steps:
            return self.final
        return self.earlier[min(step, len(self.earlier) - 1)]

    @property
    def paths(self) -> tuple[Floats, Floats]:
        """As data arrive: the rows seen, and the fan's groups' estimates, from when each has data."""
        answers = [*self.earlier, *[self.final] * (len(self.earlier) == self.steps)]
        groups = self.fan.groups
        paths = np.full((groups.size, len(answers)), math.nan)
        for step, answer in enumerate(answers):
            if answer.estimates:
                paths[:, step] = np.where(np.isnan(answer.raw.estimates), math.nan, answer.estimates.shown)[groups]
        return floats([answer.rows for answer in answers]), paths

    def step_label(self, step: int) -> str:
        if self.ranks:
            return "all leagues" if step >= self.steps else f"league {step + 1}"
        if self.stops is None:
            return "raw" if step == 0 else "pooled" if step >= self.steps else "pooling"
        seen = int(self.stops[min(step, self.steps)])
        if not seen:
            return "no data"
        return f"draw {seen:,}" if self.sample.is_simulated else self.place_reached(seen - 1, seen)

    @cached_property
    def order(self) -> Integers:
        """The groups, from the top of the picture."""
        if self.ranks:
            return np.lexsort((self.raw_ranks, self.ranks.quantiles.sum(axis=0), self.ranks.quantiles[1]))
        if self.story == "ranks":
            return np.argsort(self.raw_ranks, kind="stable")
        if self.settings[SORT] == "name":
            return self.groups.by_name
        if self.settings[SORT] == "estimate":
            return np.argsort(-self.medians, kind="stable")
        # Equals go by estimate, except among so many that this would draw stripes.
        ties = self.medians if self.groups.size <= _MOST_TIDIED else np.arange(self.groups.size)
        return np.lexsort((ties, self.groups.hierarchy.information))

    @cached_property
    def raw_ranks(self) -> Floats:
        return self.ranks_of(self.final.raw.estimates)

    def ranks_of(self, thetas: Floats) -> Floats:
        """Equals share the first of their ranks."""
        keys = -thetas if self.settings[RANK_ONE] == "highest" else thetas
        _, places, repeats = np.unique(keys, return_inverse=True, return_counts=True)
        return np.where(np.isnan(thetas), math.nan, (repeats.cumsum() - repeats + 1)[places])

    @cached_property
    def p_first(self) -> Simulated:
        assert self.ranks
        return Simulated.share(self.ranks.wins, self.ranks.leagues)

    def score(self, answer: Answer) -> Score | None:
        truths, estimates, known = self.truths, answer.estimates, ~np.isnan(answer.raw.estimates)
        if truths is None or estimates is None:
            return None
        raw, pooled = (np.abs(each - truths)[known] for each in (answer.raw.estimates, estimates.shown))
        covered = ((estimates.lower <= truths) & (truths <= estimates.upper))[known]
        raw_error, pooled_error = (math.sqrt(np.mean(errors**2)) for errors in (raw, pooled))
        return Score(raw_error, pooled_error, int(known.sum()), int((pooled < raw).sum()), int(covered.sum()))

    def values(self) -> Values:
        ends, estimates, score = ("lower", "median", "upper"), self.estimates, self.score(self.final)
        fixed = None if self.separation is None else float(self.question.separations.spreads(self.separation))
        return {
            **self.counts(),
            "groups": self.groups.size,
            **{f"new_group_{end}": value for end, value in zip(ends, estimates.new, strict=True)},
            "new_group_p_above": estimates.new_p_above,
            **{f"spread_{end}": value for end, value in zip(ends, self.spread.quantiles, strict=True)},
            "fixed_spread": fixed,
            "misfit_group": None if self.misfit is None else self.groups.names[self.misfit],
            **{
                name: score and getattr(score, name)
                for name in ("raw_error", "pooled_error", "pooled_closer", "covered")
            },
            "leagues": self.ranks and self.ranks.leagues,
            **self.check_values(),
        }

    def raw_table(self) -> Table:
        groups, raw = self.groups, self.final.raw
        table: Table = {"number": np.arange(1, groups.size + 1), "group": list(groups.names)}
        table["se" if self.dataset.se else "size"] = groups.sizes
        return table | {"raw": raw.estimates, "raw_lower": raw.lower, "raw_upper": raw.upper}

    def table(self) -> Table:
        groups, estimates, table = self.groups, self.estimates, self.raw_table()
        table |= {name: getattr(estimates, name) for name in ("mean", "median", "lower", "upper")}
        high, low = (np.isin(np.arange(groups.size), side) for side in self.standouts(self.final))
        table["stands_out"] = np.where(high, "high", np.where(low, "low", "no")).tolist()
        if self.question.above is not None:
            table["p_above"] = estimates.p_above
        if self.ranks:
            table |= dict(zip(("rank_lower", "rank_median", "rank_upper"), self.ranks.quantiles, strict=True))
            table |= {"raw_rank": self.raw_ranks, "p_first": self.p_first.value, "p_first_error": self.p_first.error}
        if self.truths is not None:
            table["truth"] = self.truths
        return table
