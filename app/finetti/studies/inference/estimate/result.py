"""Estimate's result, and how it reads."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from finetti.core.typed_numbers import write_real
from finetti.core.wording import belief, counted, either, exponential, number, probability
from finetti.maths.arrays import Floats
from finetti.models.prior import Prior, Range
from finetti.studies.inference.estimate.beliefs import Belief
from finetti.studies.inference.estimate.picture import TRIALS_AHEAD, Curves, Outlook
from finetti.studies.inference.result import InferenceResult, named_ends
from finetti.studies.inference.sample import mean_waits
from finetti.studies.inference.settings import LEVEL, THETA_PRIOR, TRUTH
from finetti.studies.inference.words import (
    interval_text,
    interval_texts,
    level_text,
    mean_wait_text,
    tally,
    theta_name,
    to_width,
)
from finetti.studies.prior_parameter import name_of
from finetti.studies.study import Result, Table, Values

# The name of the user's prior among the others.
OWN = "your"
# A Bayes factor below this is weak evidence.
_LOG_WEAK = math.log(3)
# Shorter odds on one side of the null are no argument against the null itself.
_LOG_PERSUASIVE = math.log(9)
# One below this no longer reads as even.
_LOG_EVEN = -0.05


@dataclass(frozen=True, eq=False)
class NullTest:
    null: float
    # At each step.
    log_odds_above: Floats
    log_factors: Floats

    @property
    def text(self) -> str:
        return number(self.null, 15)

    def factor_text(self, step: int) -> str:
        log_factor = float(self.log_factors[step])
        if math.isnan(log_factor):
            return "no evidence yet"
        odds = exponential(abs(log_factor), 2)
        side = "for and against" if odds == "1" else "against" if log_factor > 0 else "for"
        return f"{'even' if odds == '1' else f'{odds} to 1'} {side} exactly {self.text}"


@dataclass(frozen=True, kw_only=True, eq=False)
class Estimate(InferenceResult):
    """Arrays run over the steps of the transport."""

    own: Belief
    # Those in the picture, by the prior's name.
    shown: Mapping[str, Belief]
    means: Floats
    weights: Floats
    safe: Floats
    test: NullTest | None
    span: Range
    curves: Curves
    # Of each part of the prior.
    bulks: tuple[Range, ...]
    # Only with no data.
    outlook: Outlook | None

    @property
    def prior(self) -> Prior:
        return self.settings[THETA_PRIOR]

    @property
    def log_fit(self) -> float:
        return float(self.own.learner.log_fit[-1])

    @property
    def compares_priors(self) -> bool:
        return len(self.shown) > 1

    @property
    def truth(self) -> float | None:
        return self.settings[TRUTH] if self.shows_truth else None

    @property
    def level_text(self) -> str:
        return level_text(self.settings[LEVEL])

    @property
    def safe_ignores_prior(self) -> bool:
        return self.sample.model == "normal" and not self.prior.is_default

    @property
    def safe_text(self) -> str:
        """Which alternative the safe interval uses."""
        if self.sample.model == "normal":
            return "The safe interval tests each θ against a Cauchy effect size,\nas a prior on θ is not safe."
        alternative = "a wide law around it" if self.prior.is_default else "your prior"
        return f"The safe interval tests each θ against {alternative}."

    @property
    def part_names(self) -> list[str]:
        return [f"θ = {number(part.numbers[0], 6)}" if part.is_point else name_of(part) for part in self.prior.parts]

    def survives(self, step: int) -> bool | None:
        """Whether every prior's interval lies on the same side of the null, or every one holds it."""
        if not (self.test and self.compares_priors) or any(np.isnan(each.lower[step]) for each in self.shown.values()):
            return None
        return len({each.side_of(self.test.null, step) for each in self.shown.values()}) == 1

    def values(self) -> Values:
        values: Values = {"model": self.sample.model, **self.counts(), "p_above": None, "log_bayes_factor": None}
        values |= {name: float(path[-1]) for name, path in self._paths().items()}
        values |= {"weights": self.weights[-1].tolist(), "survives": self.survives(-1), "truth": self.truth}
        if self.outlook:
            values |= {"predicted_lower": self.outlook.lower, "predicted_upper": self.outlook.upper}
        return values | self.check_values() | {"verdict": self.sentence(self.steps)}

    def table(self) -> Table:
        weights = {f"weight_{index}": path for index, path in enumerate(self.weights.T, 1) if len(self.prior.parts) > 1}
        return {"observations": self.sample.stops, **self._paths(), **weights}

    def _paths(self) -> dict[str, Floats]:
        own = self.own
        paths = {"mean": self.means, "median": own.median, "lower": own.lower, "upper": own.upper}
        paths |= {"safe_lower": self.safe[0], "safe_upper": self.safe[1]}
        if self.sample.model == "exponential":
            paths |= named_ends("mean_wait", mean_waits(np.array([own.lower, own.median, own.upper])))
        if self.test:
            paths |= {"p_above": expit(self.test.log_odds_above), "log_bayes_factor": self.test.log_factors}
        for name, each in self.shown.items():
            if name != OWN:
                paths |= named_ends(name, np.array([each.lower, each.median, each.upper]))
        return paths

    def sentence(self, step: int) -> str:
        truth = "" if self.truth is None else f" Nature’s θ is {write_real(self.truth)}."
        if np.isnan(self.own.median[step]):
            return self._why_no_answer(step) + truth
        if not step:
            return f"Before any data, {self._estimate(0)}{self._prediction()}{truth}"
        after = f"After {tally(self.sample, self.sample.running[step])}"
        if self.survives(step) is not None:
            return self.cautioned(step, f"{after}, {self._survival(step)}{truth}")
        return self.cautioned(step, f"{after}, {self._estimate(step)}{self._about_the_null(step)}{truth}")

    def _why_no_answer(self, step: int) -> str:
        seen, name = self.sample.running[step], theta_name(self.sample)
        if not step:
            needs = f"The default prior for {name} is too vague to predict anything: it needs at least {seen.needs}."
            return needs if self.steps else f"{needs} Add data, or drag its ends in to state a prior."
        if self.prior.is_default or not seen.is_usable:
            return f"With {tally(self.sample, seen)}, {name} cannot be estimated yet: that needs at least {seen.needs}."
        return f"The prior rules out {tally(self.sample, seen)}. Give some weight to a θ that could produce them."

    def _leading_point(self, step: int) -> float | None:
        """The likeliest point, if there are only points or it outweighs all else."""
        weights = self.weights[step]
        part = self.prior.parts[int(weights.argmax())]
        return part.numbers[0] if part.is_point and (self.prior.is_point.all() or weights.max() > 0.5) else None

    def _estimate(self, step: int) -> str:
        name, weights = theta_name(self.sample), self.weights[step]
        if (theta := self._leading_point(step)) is not None:
            if np.isclose(weights, weights[0]).all() and len(set(self.prior.points)) == len(weights) > 1:
                return f"{name} is equally likely to be any of {len(weights)} values."
            return f"{name} is most likely {number(theta, 6)}, with probability {self._chance_of_point(theta, step)}."
        lower, median, upper = (float(each[step]) for each in (self.own.lower, self.own.median, self.own.upper))
        if self.sample.model == "exponential" and step:
            waits = interval_texts(*map(float, mean_waits(np.array([lower, median, upper]))))
            within = f"{self.level_text} likely to lie from {waits[0]} to {waits[2]}"
            rate = f"{to_width(median, upper - lower)} ({interval_text(lower, upper)})"
            return f"the mean wait is about {waits[1]}, and {within}. Its rate θ is {rate}."
        within = f"{self.level_text} likely to lie from {interval_text(lower, upper)}"
        return f"{name} is about {to_width(median, upper - lower)}, and {within}." if step else f"{name} is {within}."

    def _chance_of_point(self, theta: float, step: int) -> str:
        """From its log odds, so that it is never rounded to certainty."""
        is_it = np.array([part.is_point and part.numbers[0] == theta for part in self.prior.parts])
        logs = self.own.learner.log_weights[step]
        return belief(float(np.logaddexp.reduce(logs[is_it]) - np.logaddexp.reduce(logs[~is_it])))

    def _prediction(self) -> str:
        if self.steps:
            return ""
        if not self.outlook:
            return " The prior predicts no single measurement, as σ is unknown." * (self.sample.model == "normal")
        ends = f"{number(self.outlook.lower)} to {number(self.outlook.upper)}"
        coming = {
            "bernoulli": f"{ends} successes in the next {counted(TRIALS_AHEAD, 'trial')}",
            "poisson": f"{ends} events in the next period",
            "exponential": f"a next wait of {ends}",
        }
        return f" The prior predicts {coming[self.sample.model]}."

    def _about_the_null(self, step: int) -> str:
        test = self.test
        if not test:
            return ""
        if test.null in self.prior.points:
            is_said = self._leading_point(step) == test.null
            return "" if is_said else f" Exactly {test.text} has probability {self._chance_of_point(test.null, step)}."
        log_odds, log_factor = float(test.log_odds_above[step]), float(test.log_factors[step])
        side, factor = f"{'above' if log_odds > 0 else 'below'} {test.text}", test.factor_text(step)
        if math.isinf(log_odds):
            return f" The prior allows only values {side}, and the evidence is {factor}."
        chance = f" It is {side} with probability {belief(abs(log_odds))}"
        is_outside = bool(self.own.side_of(test.null, step))
        if (is_outside and log_factor < _LOG_WEAK) or (abs(log_odds) > _LOG_PERSUASIVE and log_factor < _LOG_EVEN):
            why = f"the probability assumes that θ is not exactly {test.text}, and the factor asks whether it is"
            return f"{chance}, yet the Bayes factor is {'only ' * (log_factor > 0)}{factor}: {why}."
        if not is_outside and log_factor > _LOG_WEAK:
            why = "the factor compares forecasts, and the prior’s were better"
            return f" The interval holds {test.text}, yet the Bayes factor is {factor}: {why}."
        # The picture has these too, and a warning needs the room.
        return "" if self.caution(step) else f"{chance}, and the evidence is {factor}."

    def _survival(self, step: int) -> str:
        assert self.test
        name, null = theta_name(self.sample), self.test.text
        sides: dict[str, list[str]] = {}
        for prior, each in self.shown.items():
            sides.setdefault(each.side_of(self.test.null, step), []).append(prior)
        finds = {side: f"is {side} {null}" if side else f"could be {null}" for side in sides}
        if len(sides) == 1:
            verdict = "there is no conclusion yet" if "" in sides else "the conclusion survives"
            return f"{verdict}: under every prior, {name} {finds.popitem()[1]}."
        clauses = [f"{finds[side]} under {_named(priors)}" for side, priors in sides.items()]
        return f"the conclusion depends on the prior: {name} {', but '.join(clauses)}."

    def findings_paragraph(self) -> str:
        own = self.own
        if np.isnan(own.median[-1]):
            return ""
        width, credible = float(own.upper[-1] - own.lower[-1]) / 10, f"{self.level_text} credible interval"
        found = [f"Median {to_width(own.median[-1], width)}; {credible} {interval_text(own.lower[-1], own.upper[-1])}."]
        if self.sample.model == "exponential":
            found.append(f"Mean wait {mean_wait_text(np.array([own.lower, own.median, own.upper])[:, -1])}.")
        if not np.isnan(self.safe[0, -1]):
            safe = interval_text(*self.safe[:, -1])
            found.append(f"Safe interval {safe}, which stays valid however often the data are looked at.")
            found.append(self.safe_text.replace("\n", " "))
        if self.test and self.steps:
            above = belief(float(self.test.log_odds_above[-1]))
            found.append(f"P(θ > {self.test.text}) = {above}. Bayes factor: {self.test.factor_text(-1)}.")
        if len(self.prior.parts) > 1:
            weights = (f"{name}, {probability(w)}" for name, w in zip(self.part_names, self.weights[-1], strict=True))
            found.append(f"Weights: {'; '.join(weights)}.")
        for name, each in self.shown.items():
            if name != OWN and not np.isnan(each.median[-1]):
                law = "" if each.prior.is_default else f", {name_of(each.prior.parts[0])}"
                found.append(f"Under the {name} prior{law}: {interval_text(each.lower[-1], each.upper[-1])}.")
        return " ".join(found)


def _named(priors: list[str]) -> str:
    others = [name for name in priors if name != OWN]
    named = [f"the {either(others, 'and')} prior{'s' * (len(others) > 1)}"] * bool(others)
    return " and ".join(named + ["yours"] * (OWN in priors))


@dataclass(frozen=True, kw_only=True, eq=False)
class Sketch(Result):
    """A still picture of the step on show, which is exact there. Its paths go through only a few other steps."""

    of_few_steps: Estimate
    # Among those few.
    step: int

    def values(self) -> Values:
        return self.of_few_steps.values()

    def table(self) -> Table:
        return self.of_few_steps.table()

    def sentence(self, step: int) -> str:
        return self.of_few_steps.sentence(self.step)
