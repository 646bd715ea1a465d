"""What any view of the user's data says about them and their order, in its findings and in its report."""

from typing import Literal, NamedTuple

from finetti.core.wording import counted, number, quoted
from finetti.studies.data.dataset import Dataset
from finetti.studies.data.order_check import TITLES, OrderCheck, order_obstacle, p_text


class Finding(NamedTuple):
    title: str
    text: str
    tone: Literal["plain", "f", "g", "alarm", "waiting"] = "plain"


def order_finding(dataset: Dataset, check: OrderCheck | None, level: float) -> Finding:
    title = "Order and groups" if check and check.grouped else "Order"
    if order_obstacle(dataset):
        return Finding(title, "not checked in tallied rows")
    if check is None:
        return Finding(title, "checking…", "waiting")
    p = p_text(check.p, check.draws)
    if check.p <= level:
        return Finding(title, f"{'matters' if check.order_p <= level else 'groups differ'}, {p}", "alarm")
    if check.floor > level:
        return Finding("Order", "cannot be tested")
    return Finding(title, f"no alarm, {p}")


def order_doubts(check: OrderCheck | None, level: float) -> list[str]:
    """Clauses that say why the observations may not be IID."""
    doubts = ["the order of the rows seems to matter"] * bool(check and check.order_p <= level)
    return doubts + ["the groups seem to differ"] * bool(check and check.groups_p_adjusted <= level)


def data_paragraph(dataset: Dataset) -> str:
    parts = [f"{dataset.title}: {dataset.tally}."]
    parts.append(f"Sorted by {quoted(dataset.order.column)}." if dataset.order else "Taken in the order of the rows.")
    if dataset.groups:
        parts.append(f"In {counted(len(dataset.groups.names), 'group')}, by {quoted(dataset.groups.column)}.")
    if dataset.labels:
        parts.append(f"{quoted(dataset.labels[1])} counts as 1, and {quoted(dataset.labels[0])} as 0.")
    return " ".join(parts)


def order_paragraph(dataset: Dataset, check: OrderCheck | None) -> str:
    if check is None:
        return f"Order was not checked. {order_obstacle(dataset)}"
    tests = "; ".join(f"{TITLES[test.name].lower()}, {p_text(test.p, check.draws)}" for test in check.tests)
    return (
        f"Order, by {check.method}. Each test alone: {tests}. Allowing for all of them, "
        f"{p_text(check.p, check.draws)}. The runs z of the whole column is {number(check.runs.z)}. "
        "A check that raises no alarm has not shown that its assumption holds."
    )
