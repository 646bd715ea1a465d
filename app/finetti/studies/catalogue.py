"""Every view, in the order that the window shows them."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from importlib import import_module
from itertools import groupby
from typing import cast

from finetti.core.errors import BadInput
from finetti.core.resources import resource
from finetti.core.wording import either, quoted
from finetti.studies.study import Result, Study


@dataclass(frozen=True)
class Entry:
    name: str
    section: str
    title: str
    # Names both the study, under `finetti.studies`, and its drawing, under `finetti.gui.views`.
    module: str

    @property
    def study(self) -> Study[Result]:
        """Imported on first use, so that start-up pays for one view only."""
        return cast(Study[Result], import_module(f"finetti.studies.{self.module}").STUDY)

    @property
    def help(self) -> str:
        """The answer to “What am I looking at?”, in Markdown."""
        return resource(f"help/{self.name}.md").read_text(encoding="utf-8")

    def check_names(self, given: Iterable[str], also: Iterable[str] = ()) -> None:
        """Refuse a name that is neither one of this view's settings nor in `also`."""
        names = [*(parameter.name for parameter in self.study.parameters), *also]
        for name in given:
            if name not in names:
                near = get_close_matches(name.lower(), names, n=1)
                advice = f"Did you mean {near[0]}?" if near else f"Its settings are {either(names, 'and')}."
                raise BadInput(f"{self.name} has no setting {quoted(name)}. {advice}")


CATALOGUE = {
    entry.name: entry
    for entry in (
        Entry("overview", "Learning", "Overview", "learning.overview"),
        Entry("ratio", "Learning", "Likelihood ratio", "learning.ratio"),
        Entry("densities", "Learning", "Densities", "learning.densities"),
        Entry("field", "Learning", "Belief field", "learning.field"),
        Entry("paths", "Learning", "Paths", "learning.paths"),
        Entry("convergence", "Learning", "Convergence", "learning.convergence"),
        Entry("drift", "Learning", "Drift", "learning.drift"),
        Entry("guess", "Learning", "Guess the truth", "learning.guess"),
        Entry("urn", "Urns", "Urn", "urns.urn"),
        Entry("urn-histogram", "Urns", "Histogram", "urns.histogram"),
        Entry("urn-tree", "Urns", "Tree", "urns.tree"),
        Entry("urn-forecast", "Urns", "Forecast", "urns.forecast"),
        Entry("shuffle", "Exchangeability", "Shuffle", "exchangeability.shuffle"),
        Entry("pairs", "Exchangeability", "Pairs", "exchangeability.pairs"),
        Entry("mixing", "Exchangeability", "Mixing", "exchangeability.mixing"),
        Entry("finite", "Exchangeability", "Finite", "exchangeability.finite"),
        Entry("stopping", "Decisions", "Stopping", "decisions.stopping"),
        Entry("sprt", "Decisions", "Wald’s test", "decisions.sprt"),
        Entry("job-search", "Decisions", "Job search", "decisions.job_search"),
        Entry("wrong-model", "Decisions", "Wrong model", "decisions.wrong_model"),
        Entry("merging", "Decisions", "Merging", "decisions.merging"),
        Entry("estimate", "Your data", "Estimate", "inference.estimate"),
        Entry("predict", "Your data", "Predict", "inference.predict"),
        Entry("compare", "Your data", "Compare", "inference.compare"),
        Entry("groups", "Your data", "Groups", "inference.groups"),
        Entry("change", "Your data", "Change", "inference.change"),
        Entry("data", "Your data", "Evidence", "data.evidence"),
        Entry("data-order", "Your data", "Order", "data.order"),
    )
}
SECTIONS = {section: tuple(entries) for section, entries in groupby(CATALOGUE.values(), lambda entry: entry.section)}
