"""What trials, exposures, standard errors and counts must be."""

from collections.abc import Iterator, Mapping

import numpy as np

from finetti.maths.arrays import Flags, Floats


def broken_rules(values: Floats, companions: Mapping[str, Floats]) -> Iterator[tuple[str, str, Flags, str]]:
    """For each rule: the companion that sets it, the role of the cell at fault, the rows that break it, and why."""
    for role, numbers in companions.items():
        if role in ("trials", "count"):
            yield role, role, _is_no_count(numbers), "which is not a whole number of 0 or more"
        if role in ("trials", "exposure"):
            yield role, "column", _is_no_count(values), f"but beside {role} it must be a whole number of 0 or more"
        if role == "trials":
            yield role, "column", values > numbers, "which is more than the row’s trials"
        if role == "exposure":
            yield role, role, (numbers < 0) | ((numbers == 0) & (values > 0)), "but events need an exposure above 0"
        if role == "se":
            yield role, role, numbers <= 0, "but a standard error must be above 0"


def _is_no_count(numbers: Floats) -> Flags:
    return numbers != np.floor(np.abs(numbers))  # type: ignore[no-any-return]
