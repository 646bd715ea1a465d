"""The paragraphs of the evidence report."""

from finetti.core.wording import counted, number, percent, quoted
from finetti.maths.data.goodness_of_fit import SIMULATIONS
from finetti.studies.common import PRIOR, SEED, F, G
from finetti.studies.data.order_check import FALSE_ALARMS, TITLES, p_text
from finetti.studies.data.verdict import Evidence
from finetti.studies.learning.paths import THRESHOLD


def sections(result: Evidence) -> dict[str, str]:
    """By heading, for a finished result."""
    dataset = result.dataset
    influential = [
        f"{dataset.place(index)} holds {dataset.value_text(index)}: {result.influence(index)}"
        for index in result.influential.tolist()
    ]
    return {
        "Data": _data(result),
        "Settings": _settings(result),
        "Findings": " ".join(f"{title}: {text}." for title, text, _ in result.findings()[1:5]),
        "Most influential rows": "\n".join(influential) or "None: no observation moves belief.",
        "Checks": _checks(result),
    }


def _data(result: Evidence) -> str:
    dataset = result.dataset
    parts = [f"{dataset.title}: {dataset.tally}."]
    parts.append(f"Sorted by {quoted(dataset.order.column)}." if dataset.order else "Taken in the order of the rows.")
    if dataset.groups:
        parts.append(f"In {counted(len(dataset.groups.names), 'group')}, by {quoted(dataset.groups.column)}.")
    if dataset.labels:
        parts.append(f"{quoted(dataset.labels[1])} counts as 1, and {quoted(dataset.labels[0])} as 0.")
    return " ".join([*parts, *result.remarks()])


def _settings(result: Evidence) -> str:
    settings = result.settings
    f, g, seed = F.text(settings[F]), G.text(settings[G]), settings[SEED]
    prior, sure = PRIOR.text(settings[PRIOR]), THRESHOLD.text(settings[THRESHOLD])
    alarms = percent(settings[FALSE_ALARMS], 3)
    return f"f = {f}; g = {g}; prior belief in f {prior}; sure at {sure}; false alarms {alarms} a check; seed {seed}."


def _checks(result: Evidence) -> str:
    order, fit = result.order, result.fit_p
    assert order
    assert fit
    tests = "; ".join(f"{TITLES[test.name].lower()}, {p_text(test.p, order.draws)}" for test in order.tests)
    return (
        f"Fit, by the Anderson–Darling test on cells: to f, {p_text(fit[0], SIMULATIONS)}; "
        f"to g, {p_text(fit[1], SIMULATIONS)}.\n"
        f"Order, by {order.method}: {tests}. Allowing for all of them, {p_text(order.p, order.draws)}. "
        f"The runs z of the whole column is {number(order.runs.z)}."
    )
