"""Independently computed cases, through the command. FINETTI_COMMAND points them at an installed copy."""

import json
import math
import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest

from finetti.cli import main

FOLDER = Path(__file__).parent / "reference"
CASES = {
    f"{path.stem}-{index}-{case['view']}": case
    for path in sorted(FOLDER.glob("*.json"))
    for index, case in enumerate(json.loads(path.read_text(encoding="utf-8")))
}


def export(case, capsys):
    settings = {name: FOLDER / value if name == "file" else value for name, value in case["set"].items()}
    words = ["export", case["view"], *(f"--set={name}={value}" for name, value in settings.items())]
    if command := os.environ.get("FINETTI_COMMAND"):
        done = subprocess.run([*shlex.split(command), *words], capture_output=True, encoding="utf-8", timeout=120)
        return done.returncode, done.stdout, done.stderr
    return main(words), *capsys.readouterr()


def holds(got, wanted, case):
    if isinstance(wanted, list):
        return len(got) == len(wanted) and all(holds(*pair, case) for pair in zip(got, wanted, strict=True))
    if isinstance(wanted, str):
        return got == wanted
    return abs(got - wanted) <= case["abs"] + case["rel"] * abs(wanted)


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_reference_case(case, capsys):
    status, output, message = export(case, capsys)
    if "refused_naming" in case:
        assert (status, output) == (2, "")
        for word in case["refused_naming"]:
            assert re.search(rf"(?<!\w){re.escape(word)}(?!\w)", message)
        return
    assert status == 0, message
    report = json.loads(output)
    compared = [(name, report["values"][name], wanted) for name, wanted in case.get("values", {}).items()]
    for row in case.get("rows", []):
        ((key, place),) = row["at"].items()
        index = next(i for i, value in enumerate(report["table"][key]) if math.isclose(value, place, abs_tol=1e-9))
        compared += [(f"{name} at {place}", report["table"][name][index], row[name]) for name in row.keys() - {"at"}]
    assert compared
    assert [each for each in compared if not holds(*each[1:], case)] == []
