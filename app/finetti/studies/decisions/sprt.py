"""Wald's sequential probability ratio test: its exact error rates and mean draws, beside simulated ones."""

import math
from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from finetti.core.errors import BadInput
from finetti.core.parameters import Real
from finetti.core.settings import Settings
from finetti.core.wording import counted, number, percent
from finetti.engine.cache import cached_run
from finetti.engine.workers import Workers
from finetti.maths.decisions.fixed_sample import matching_size, rough_matching_size
from finetti.maths.log_odds.passage import Corridor
from finetti.maths.pair import Pair
from finetti.maths.seeds import generator
from finetti.maths.walks.steps import Chunk, chunks, steps_of
from finetti.maths.walks.stopped import Stops, count_stops
from finetti.studies.common import PATHS, SEED, F, G, check_pair, pair_of
from finetti.studies.decisions.waiting import TRUTHS, Sampling, mean_text, slow_to_learn
from finetti.studies.simulated import Simulated
from finetti.studies.stories import NO_STORY, STORY_PARAMETERS, retold, story_examples, told
from finetti.studies.study import Result, Study, Table, Values


def _error_rate(name: str, label: str, default: float, help: str) -> Real:
    group = "Intended error rates"
    return Real(
        name, label, default=default, low=1e-9, high=0.99, scale="log", slider=(1e-4, 0.45), group=group, help=help
    )


ALPHA = _error_rate("alpha", "α", 0.05, "The intended chance of choosing g when f holds.")
BETA = _error_rate("beta", "β", 0.1, "The intended chance of choosing f when g holds.")
TESTS = replace(PATHS, label="Tests", default=10_000, help="How many tests are simulated under each truth.")
# Under each truth. Long tests are simulated fewer times than asked, so that the sliders stay live, and the view says
# how many. Whoever types more tests than the slider offers is ready to wait, and is allowed draws for each.
_DRAWS_ALLOWED, _MOST_TESTS_ON_THE_SLIDER, _DRAWS_ALLOWED_A_TEST = 2.5e7, 1_000_000, 1000
_FEWEST_TESTS = 30
# Longer tests are mostly lost in rounding.
_MOST_DRAWS = 1e12
_QUICK_DRAWS = 3e5
_EXACT_SHARE = 0.2


@dataclass(frozen=True, kw_only=True, eq=False)
class WaldTest(Result):
    corridor: Corridor
    # None until it is done.
    runs: Sampling | None = None
    # The least fixed sample that errs no more under either truth.
    fixed_draws: float = math.nan
    # Under f and under g.
    simulated: tuple[Stops, Stops] = (Stops(), Stops())

    @property
    def stops(self) -> bool:
        return self.settings[F] != self.settings[G]

    @property
    def sized(self) -> bool:
        """Whether `fixed_draws` has been worked out, or found to be out of reach."""
        return self.progress >= _EXACT_SHARE

    @property
    def rough_fixed_draws(self) -> float:
        """Only to leave room for `fixed_draws` before it is known."""
        return rough_matching_size(self.runs.errors, self.runs.waits.means) if self.runs else math.nan

    @property
    def simulated_errors(self) -> list[Simulated]:
        under_f, under_g = self.simulated
        wrong = (under_f.paths - under_f.at_upper, under_f.paths), (under_g.at_upper, under_g.paths)
        return [Simulated.share(count, tests) if tests else self._unsimulated for count, tests in wrong]

    @property
    def simulated_draws(self) -> list[Simulated]:
        if self.runs is None:
            return [self._unsimulated] * 2
        return [
            Simulated.of(stops.draws / stops.paths, law.mean_error(stops.paths), stops.paths)
            if stops.paths
            else self._unsimulated
            for stops, law in zip(self.simulated, self.runs.waits.laws, strict=True)
        ]

    @cached_property
    def _unsimulated(self) -> Simulated:
        if self.progress < 1:
            reason = "no test has been simulated yet"
        elif not self.stops:
            reason = "no test ever stops"
        elif self.runs and self.runs.waits.accurate:
            reason = "the tests are too long to simulate"
        else:
            reason = "the length of the tests is out of reach"
        return Simulated.of(0, 0, 1).withheld_where(True, reason)

    @property
    def steps(self) -> int:
        return self.runs.dates.size - 1 if self.runs and self.runs.waits.accurate and self.stops else 0

    def step_label(self, step: int) -> str:
        return self.runs.label(step) if self.runs else ""

    def values(self) -> Values:
        means, errors = (self.runs.waits.means, self.runs.errors) if self.runs else ([math.nan] * 2,) * 2
        values: Values = {
            "accurate": bool(self.runs and self.runs.waits.accurate),
            "choose_g_below": math.exp(self.corridor.lower),
            "choose_f_above": math.exp(self.corridor.upper),
            "fixed_draws": int(self.fixed_draws) if math.isfinite(self.fixed_draws) else self.fixed_draws,
        }
        for index, truth in enumerate(TRUTHS):
            stops, under = self.simulated[index], f"under_{truth}"
            values |= {f"error_{under}": errors[index], f"draws_{under}": means[index], f"tests_{under}": stops.paths}
            values |= self.simulated_errors[index].exported(f"simulated_error_{under}")
            values |= self.simulated_draws[index].exported(f"simulated_draws_{under}")
        return values

    def table(self) -> Table:
        return self.runs.waits.columns("draws") if self.runs else {}

    @property
    def _why_out_of_reach(self) -> str:
        said = "The method cannot reach its accuracy for this f and g, so it gives no error rates or mean draws."
        if pair_of(self.settings).kl_fg < 10 / _MOST_DRAWS:
            return f"{said} They are too close: its limit is tests of about {number(_MOST_DRAWS)} draws."
        return said

    @retold
    def sentence(self, step: int) -> str:
        if not self.stops:
            return "f and g are the same law, so the likelihood ratio stays at 1 and the test never stops."
        if self.runs is None:
            return "Working out the exact error rates and the mean number of draws."
        if not self.runs.waits.accurate:
            return self._why_out_of_reach
        (error_f, error_g), (mean_f, mean_g) = self.runs.errors, self.runs.waits.means
        draws = "1 draw" if mean_text(mean_f) == "1" else f"{mean_text(mean_f)} draws"
        facts = (
            f"Under f, Wald’s test errs {rate_text(error_f)} of the time and takes {draws} on average; "
            f"under g, {rate_text(error_g)} and {mean_text(mean_g)}."
        )
        if math.isnan(self.fixed_draws):
            return facts
        return f"{facts} A fixed sample needs {counted(self.fixed_draws, 'draw')} to err as little."


def rate_text(chance: float, beside: float = 1) -> str:
    """In percent, unless it or the rate that it is compared with is too small for that."""
    if min(chance, beside) < 1e-6:
        return number(chance, 2) if chance >= 1e-15 else f"less than {number(1e-15)}"
    return percent(chance, 3 if chance >= 0.01 else 2)


def check(settings: Settings) -> None:
    check_pair(settings)
    if (total := settings[ALPHA] + settings[BETA]) > 0.999:
        message = f"alpha and beta must add up to at most 0.999, not {number(total, 6)}: a guess does about that well."
        raise BadInput(message, BETA.name)


def run(settings: Settings, workers: Workers) -> Iterator[WaldTest]:
    pair, alpha, beta = pair_of(settings), settings[ALPHA], settings[BETA]
    corridor = Corridor(0.0, math.log(alpha / (1 - beta)), math.log((1 - alpha) / beta))
    result = WaldTest(settings=settings, progress=0, corridor=corridor)
    runs, fixed_draws = yield from cached_run("Wald’s test", (pair, corridor), _exact(pair, result, workers))
    runs = runs.with_trails(pair, settings[SEED], workers)
    result = replace(result, runs=runs, fixed_draws=fixed_draws, progress=_EXACT_SHARE)
    if runs.waits.accurate and not pair.equal:
        if settings[TESTS] * sum(runs.waits.means) > _QUICK_DRAWS:
            yield result
            workers.await_pause()
        for progress, simulated in _simulate(pair, runs, settings, workers):
            result = replace(result, simulated=simulated, progress=_EXACT_SHARE + (0.99 - _EXACT_SHARE) * progress)
            if workers.due():
                yield result
    yield replace(result, progress=1)


def _exact(pair: Pair, blank: WaldTest, workers: Workers) -> Generator[WaldTest, None, tuple[Sampling, float]]:
    """The law of the test's length, and the size of the matching fixed sample."""
    if slow_to_learn(pair):
        yield blank
    runs = Sampling.of(pair, blank.corridor, blank.settings[SEED], workers)
    if pair.equal or not runs.waits.accurate:
        return runs, math.nan
    yield replace(blank, runs=runs, progress=_EXACT_SHARE / 2)
    workers.await_pause()
    error_f, error_g = runs.errors
    return runs, matching_size(pair, error_f, error_g, workers.checkpoint)


def _simulate(
    pair: Pair, runs: Sampling, settings: Settings, workers: Workers
) -> Iterator[tuple[float, tuple[Stops, Stops]]]:
    means, asked = runs.waits.means, settings[TESTS]
    allowed = _DRAWS_ALLOWED if asked <= _MOST_TESTS_ON_THE_SLIDER else _DRAWS_ALLOWED_A_TEST * asked
    tests = min(asked, int(allowed / max(means)))
    if tests < min(asked, _FEWEST_TESTS):
        return
    steps = [steps_of(pair, law) for law in (pair.f, pair.g)]

    def job(task: tuple[int, Chunk]) -> tuple[int, Stops]:
        truth, chunk = task
        rng = generator(settings[SEED], chunk.index, truth)
        return truth, count_stops(steps[truth], runs.corridor, rng, chunk.paths, means[truth], workers.checkpoint)

    totals = [Stops(), Stops()]
    tasks = ((truth, chunk) for chunk in chunks(tests, math.ceil(max(means))) for truth in (0, 1))
    for truth, stops in workers.map(job, tasks):
        totals[truth] += stops
        yield (totals[0].paths + totals[1].paths) / (2 * tests), (totals[0], totals[1])


STUDY = Study(
    parameters=(F, G, ALPHA, BETA, TESTS, SEED, *STORY_PARAMETERS),
    run=run,
    check=check,
    examples=story_examples(with_prior=False, alpha=0.05, beta=0.1)
    | {
        title: told(NO_STORY, f=f, g=g, alpha=alpha, beta=beta)
        for title, f, g, alpha, beta in (
            ("Uniform against a skewed Beta", "beta(1,1)", "beta(3,1.2)", 0.05, 0.1),
            ("Close laws: a long test", "beta(4,5)", "beta(5,4)", 0.05, 0.1),
            ("Far apart: much overshoot", "beta(2,5)", "beta(5,2)", 0.05, 0.1),
            ("Defects: 1% or 3%?", "bernoulli(0.01)", "bernoulli(0.03)", 0.01, 0.01),
        )
    },
)
