"""A comparison of two groups at every step, with its sentence, values and report."""

from dataclasses import dataclass

import numpy as np

from finetti.core.wording import counted, quoted
from finetti.maths.arrays import Floats, Integers
from finetti.models.outlines import Outline, rough_difference
from finetti.models.prior import Range
from finetti.studies.inference.compare.answers import Answers, Posteriors
from finetti.studies.inference.compare.checks import ONE_SIGMA
from finetti.studies.inference.compare.groups import TwoGroups
from finetti.studies.inference.compare.sentences import Moment
from finetti.studies.inference.compare.settings import BETTER, STORY, TRUTH_A, TRUTH_B
from finetti.studies.inference.compare.words import ends_text, median_text
from finetti.studies.inference.result import InferenceResult, named_ends
from finetti.studies.inference.sample import mean_waits
from finetti.studies.inference.settings import LEVEL
from finetti.studies.inference.vagueness import too_little_to_compare
from finetti.studies.inference.words import level_text, mean_wait_text, tally, theta_name
from finetti.studies.study import Table, Values

__all__ = ["Compared", "Outline"]

# An axis holds the posteriors from when each group has this share of its data.
_SETTLED_SHARE = 0.3


@dataclass(frozen=True, kw_only=True, eq=False)
class Compared(InferenceResult):
    posteriors: Posteriors
    answers: Answers

    @property
    def groups(self) -> TwoGroups:
        return self.posteriors.groups

    @property
    def names(self) -> tuple[str, str]:
        return self.groups.labels

    @property
    def truths(self) -> tuple[float, float] | None:
        """Nature's, unless they are hidden."""
        return (self.settings[TRUTH_A], self.settings[TRUTH_B]) if self.shows_truth else None

    @property
    def losses(self) -> Floats:
        """Of choosing a and of choosing b, at each step."""
        return self.answers.losses if self.settings[BETTER] == "higher" else self.answers.losses[::-1]

    @property
    def steps(self) -> int:
        return len(self.groups.latest)

    @property
    def has_history(self) -> bool:
        """Two totals make no path."""
        return self.steps > 2

    def step_label(self, step: int) -> str:
        step = min(step, self.steps)
        if not step:
            return "prior"
        index = int(self.groups.latest[step - 1])
        return f"draw {index + 1:,}" if self.sample.is_simulated else self.place_reached(index, self.rows_seen[step])

    def posterior(self, group: int, step: int, shown: Range) -> Outline:
        return self.answers.outliners[group].posterior(self.answers.outlined(step), shown)

    def contrast(self, step: int, *, logs: bool) -> Outline:
        """The law of the difference, or of the log of the ratio."""
        a, b = self.answers.outliners
        return b.less(a, self.answers.outlined(step), logs=logs)

    def settled(self, group: int) -> slice:
        """The steps whose posteriors are about as narrow as the last."""
        amounts = self.groups.both[group].amounts
        return slice(int(np.searchsorted(amounts, _SETTLED_SHARE * amounts[-1])), None)

    @property
    def both_settled(self) -> slice:
        return slice(max(self.settled(group).start for group in (0, 1)), None)

    @property
    def thetas_in_view(self) -> Floats:
        """Values that an axis of θ should hold, whatever the level. Some may be NaN."""
        outliners, row = self.answers.outliners, self.answers.outlined
        return np.hstack([each.bulk[:, row(self.settled(group).start) :] for group, each in enumerate(outliners)])

    def contrasts_in_view(self, *, logs: bool) -> Floats:
        first = self.answers.outlined(self.both_settled.start)
        return rough_difference(*(each.bulk[:, first:] for each in self.answers.outliners), logs=logs)

    def tally(self, group: int, step: int) -> str:
        of = self.groups.both[group]
        return tally(self.sample, of.running[step]) if of.seen[step] else "no data yet"

    def obstacle(self, step: int) -> str:
        """Why there is nothing to compare at this step, if there is not."""
        lacking = [group for group in (0, 1) if np.isnan(self.answers.intervals[group, 1, step])]
        if not lacking:
            return ""
        seen, prior = self.groups.both[lacking[0]].running[step], self.posteriors.prior
        who = "each group" if len(lacking) == 2 else self.groups.spoken[lacking[0]]
        if not seen.is_usable:
            return f"There is nothing to compare yet: {who} needs at least {seen.needs}."
        if prior.is_proper:
            return f"The prior rules out the data of {who}. Widen it, or use the default prior."
        return f"There is nothing to compare yet: under the default prior, {who} needs at least {seen.needs}."

    def too_little(self, step: int) -> str:
        """Why the default prior, and not the data, decides the picture at this step, if it does."""
        a, b = (group.running[step] for group in self.groups.both)
        smaller_first = sorted(zip(self.groups.spoken, (a, b), (b, a), strict=True), key=lambda each: each[1].sums[1])
        reasons = (too_little_to_compare(self.sample, self.posteriors.prior, *each) for each in smaller_first)
        return next(filter(None, reasons), "")

    @property
    def warnings(self) -> list[str]:
        return [*filter(None, [self.too_little(self.steps)]), *super().warnings]

    @property
    def rows_seen(self) -> Integers:
        return self.groups.a.seen + self.groups.b.seen

    def sentence(self, step: int) -> str:
        if obstacle := self.obstacle(step):
            return obstacle
        if too_little := self.too_little(step):
            return self.as_of(step, too_little)
        story, sketched = self.settings[STORY], self.answers.sketched
        answer = self._answer(story, step) + " Roughly: the exact figures follow." * (
            sketched is not None and step not in sketched
        )
        unseen = [
            name for name, group in zip(self.groups.spoken, self.groups.both, strict=True) if not group.seen[step]
        ]
        if unseen:
            return (
                f"{'There are' if len(unseen) == 2 else f'{unseen[0]} has'} no data yet, so the prior speaks. {answer}"
            )
        # Only the Bayes factor assumes one σ.
        is_moot = story != "higher" and self.sample.model == "normal"
        warnings = [
            each.warning for each in self.checks or () if each.warning and not (is_moot and each.name == ONE_SIGMA)
        ]
        return " ".join([*warnings[:1], self.as_of(step, answer)])

    def values(self) -> Values:
        a, b = self.groups.both
        last = {name: float(column[-1]) for name, column in self._columns().items()}
        sizes = {"n_a": a.sample.size, "n_b": b.sample.size}
        return {"a": a.name, "b": b.name} | last | self.counts() | sizes | self.check_values()

    def table(self) -> Table:
        a, b = self.groups.both
        seen: Table = {"observations": a.seen + b.seen, "n_a": a.seen, "n_b": b.seen, "amount": self.groups.amounts}
        return seen | self._columns()

    def findings_paragraph(self) -> str:
        last, lines = self.steps, [self._group_line(0), self._group_line(1)]
        if others := self.sample.size - sum(group.sample.size for group in self.groups.both):
            lines.append(f"Not used: {counted(others, 'row')} of other groups.")
        if not (self.obstacle(last) or self.too_little(last)):
            lines += [self._answer(story, last) for story in STORY.options if story != self.settings[STORY]]
        return "\n".join(lines)

    def _group_line(self, group: int) -> str:
        line = f"{quoted(self.groups.both[group].name)}: {self.tally(group, self.steps)}."
        interval, level = self.answers.intervals[group, :, -1], level_text(self.settings[LEVEL])
        if np.isnan(interval[1]):
            return line
        line += f" θ is about {median_text(interval)} ({level} interval: {ends_text(interval)})."
        return f"{line} The mean wait is {mean_wait_text(interval)}." if self.sample.model == "exponential" else line

    def _answer(self, story: str, step: int) -> str:
        moment = self._moment(step)
        return {"higher": moment.which_is_higher, "size": moment.by_how_much, "choice": moment.which_to_choose}[story]()

    def _moment(self, step: int) -> Moment:
        answers = self.answers
        return Moment(
            names=self.groups.spoken,
            theta=theta_name(self.sample),
            model=self.sample.model,
            level=self.settings[LEVEL],
            has_own_prior=not self.posteriors.prior.is_default,
            higher_is_better=self.settings[BETTER] == "higher",
            is_rough=answers.is_rough,
            intervals=answers.intervals[:, :, step],
            chances=answers.chances[:, step],
            difference=answers.difference[:, step],
            ratio=answers.ratio[:, step],
            losses=self.losses[:, step],
            log_bayes_factor=float(answers.log_bayes_factor[step]),
        )

    def _columns(self) -> dict[str, Floats]:
        answers = self.answers
        intervals = {"a": answers.intervals[0], "b": answers.intervals[1], "difference": answers.difference}
        if self.sample.model != "normal":
            intervals["ratio"] = answers.ratio
        if self.sample.model == "exponential":
            intervals |= {f"{name}_mean_wait": mean_waits(intervals[name]) for name in ("a", "b")}
        return {
            **dict(zip(("p_a_above_b", "p_equal", "p_b_above_a"), answers.chances, strict=True)),
            **{column: path for name, ends in intervals.items() for column, path in named_ends(name, ends).items()},
            "loss_a": self.losses[0],
            "loss_b": self.losses[1],
            "log_bayes_factor": answers.log_bayes_factor,
        }
