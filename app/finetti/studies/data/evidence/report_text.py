"""The paragraphs of the evidence report."""

from finetti.core.wording import percent
from finetti.maths.data.goodness_of_fit import SIMULATIONS
from finetti.studies.common import PRIOR, SEED, F, G
from finetti.studies.data.evidence.settings import ROUNDING
from finetti.studies.data.evidence.verdict import Evidence
from finetti.studies.data.findings import data_paragraph, order_paragraph
from finetti.studies.data.order_check import FALSE_ALARMS, p_text
from finetti.studies.learning.paths import THRESHOLD


def sections(result: Evidence) -> dict[str, str]:
    """By heading, for a finished result."""
    dataset = result.dataset
    influential = [
        f"{result.observation(index)}, which is {result.influence(index)}" for index in result.influential.tolist()
    ]
    written = {
        "Data": " ".join([data_paragraph(dataset), *result.remarks()]),
        "Settings": _settings(result),
        "Findings": " ".join(f"{title}: {text}." for title, text, _ in result.findings()[1:5]),
        "Most influential rows": "\n".join(influential) or "None: no observation moves belief.",
        "Checks": _checks(result),
    }
    return {heading: result.words.sentence(text) for heading, text in written.items()}


def _settings(result: Evidence) -> str:
    settings = result.settings
    f, g, seed = F.text(settings[F]), G.text(settings[G]), settings[SEED]
    prior, sure = PRIOR.text(settings[PRIOR]), THRESHOLD.text(settings[THRESHOLD])
    alarms = percent(settings[FALSE_ALARMS], 3)
    step = settings[ROUNDING]
    laws = f"f = {f}; g = {g}" + f"; rounded to {ROUNDING.text(step)}" * bool(step and settings.shows(ROUNDING))
    return f"{laws}; prior belief in f {prior}; sure at {sure}; false alarms {alarms} a check; seed {seed}."


def _checks(result: Evidence) -> str:
    assert result.fit_p
    to_f, to_g = (p_text(p, SIMULATIONS) for p in result.fit_p)
    return (
        "The Bayes factor takes the observations to be independent draws from f, or from g, and compares only those. "
        f"Fit, by the Anderson–Darling test on cells: to f, {to_f}; to g, {to_g}.\n"
        + order_paragraph(result.dataset, result.order)
    )
