"""What every result about an unknown θ has in common: its sample, its checks and its report."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TypeVar

from finetti.core.wording import counted, either
from finetti.engine.workers import Workers
from finetti.maths.arrays import Floats, Integers
from finetti.studies.data.column import ColumnResult
from finetti.studies.data.dataset import DATA, Dataset
from finetti.studies.data.findings import data_paragraph
from finetti.studies.inference.checks import Checks, check_prior, check_range, check_sample, is_checked
from finetti.studies.inference.sample import Sample
from finetti.studies.inference.settings import LEVEL, THETA_PRIOR, TRUTH_SHOWN
from finetti.studies.inference.vagueness import prior_caution
from finetti.studies.inference.words import theta_name
from finetti.studies.study import Values

R = TypeVar("R", bound="InferenceResult")
_CHECK_NAMES = ("order", "groups", "spread", "tails", "prior")


@dataclass(frozen=True, kw_only=True, eq=False)
class InferenceResult(ColumnResult):
    sample: Sample
    # None until they are done.
    checks: Checks | None = None

    @property
    def dataset(self) -> Dataset:
        return self.sample.dataset

    @property
    def steps(self) -> int:
        return len(self.sample.stops) - 1

    def step_label(self, step: int) -> str:
        seen = int(self.sample.stops[min(step, self.steps)])
        if not seen:
            return "prior"
        if self.dataset.per:
            return self.dataset.place(seen - 1)
        return counted(seen, self._row_name)

    @property
    def log_fit(self) -> float | None:
        """Of the prior to all the data, if the answer has worked that out."""
        return None

    @property
    def shows_truth(self) -> bool:
        return self.sample.is_simulated and TRUTH_SHOWN in self.settings and self.settings[TRUTH_SHOWN] == "yes"

    @property
    def warnings(self) -> list[str]:
        return [check.warning for check in self.checks or () if check.warning]

    def warned(self, answer: str) -> str:
        """The gravest warning, and then the answer."""
        return " ".join([*self.warnings[:1], answer])

    def as_of(self, step: int, answer: str) -> str:
        """Says how much of the data an answer uses, unless that is none or all."""
        if not 0 < step < self.steps:
            return answer
        seen, rows = self.rows_seen[[step, -1]]
        return f"So far, from {seen:,} of {counted(rows, self._row_name)}: {answer[0].lower()}{answer[1:]}"

    def cautioned(self, step: int, answer: str) -> str:
        return f"{self.caution(step)} {self.as_of(step, answer)}".strip()

    def caution(self, step: int) -> str:
        """The gravest warning, or else a word on a default prior that decides."""
        if warnings := self.warnings:
            return warnings[0]
        return prior_caution(self.sample, self.settings[THETA_PRIOR], self.sample.running[step])

    @property
    def rows_seen(self) -> Integers:
        return self.sample.stops

    @property
    def _row_name(self) -> str:
        return "draw" if self.sample.is_simulated else self.dataset.per or "row"

    @property
    def checks_summary(self) -> str:
        """A few words for the figure."""
        if self.checks is None:
            return "checking…"
        alarms = list(dict.fromkeys(check.name for check in self.checks if check.warning))
        names = list(dict.fromkeys(check.name for check in self.checks))
        if alarms:
            return f"alarm about the {either(alarms, 'and')}"
        return f"checked {either(names, 'and')}: no alarm" if names else ""

    def check_values(self) -> Values:
        checks = self.checks or ()
        least = {name: min((each.p for each in checks if each.name == name), default=None) for name in _CHECK_NAMES}
        return {f"{name}_check_p": p for name, p in least.items()} | {"warnings": self.warnings}

    def findings_paragraph(self) -> str:
        """The report's account of the answer, beyond the sentence."""
        return ""

    def report_sections(self) -> dict[str, str]:
        """Paragraphs by heading, for a finished result."""
        sections = {
            "Data": f"{self._data_paragraph()} θ is {theta_name(self.sample)}.",
            "Settings": self._settings_paragraph(),
            "Findings": self.findings_paragraph(),
            "Checks": self._checks_paragraph(),
        }
        return {heading: text for heading, text in sections.items() if text}

    @property
    def subject(self) -> str:
        """What the observations are, for a title."""
        return self.dataset.source if self.sample.is_simulated or not self.sample.size else self.dataset.title

    def _data_paragraph(self) -> str:
        if self.sample.is_simulated:
            return f"Simulated: {self.dataset.tally}."
        return " ".join([data_paragraph(self.dataset), self.dataset.note]).strip() if self.sample.size else "None."

    def _settings_paragraph(self) -> str:
        settings = self.settings
        shown = [each for each in settings if settings.shows(each) and each.name != DATA.name]
        return "; ".join(f"{each.name} = {each.text(settings[each])}" for each in shown) + "."

    def _checks_paragraph(self) -> str:
        lines = [f"{each.name.title()}, {each.p_text}. {each.warning or 'No alarm.'}" for each in self.checks or ()]
        caveat = "A check that raises no alarm has not shown that its assumption holds."
        return "\n".join([*lines, caveat]) if lines else ""


def named_ends(name: str, intervals: Floats) -> dict[str, Floats]:
    return dict(zip((f"{name}_lower", f"{name}_median", f"{name}_upper"), intervals, strict=True))


def with_checks(result: R, workers: Workers) -> Iterator[R]:
    """The result with the checks of its sample and prior. If those would take a while, it comes first without."""
    if not is_checked(result.sample):
        yield replace(result, progress=0.5)
    yield replace(result, checks=checks_of(result, workers))


def checks_of(result: InferenceResult, workers: Workers, ahead: float | None = None) -> Checks:
    checks = check_sample(result.sample, workers)
    if THETA_PRIOR in result.settings:
        prior = result.settings[THETA_PRIOR]
        below_zero = check_range(result.sample, prior, result.settings[LEVEL], ahead)
        checks = (*checks, *below_zero, *check_prior(result.sample, prior, result.log_fit))
    return checks
