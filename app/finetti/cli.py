"""The `finetti` command."""

import argparse
import sys
from collections.abc import Sequence
from difflib import get_close_matches
from functools import partial

from finetti.engine.workers import finish
from finetti.files.report import report_json
from finetti.studies.catalogue import CATALOGUE
from finetti.studies.parameters import BadInput


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="finetti")
    parser.add_argument("command", choices=["export"])
    parser.add_argument("view", choices=CATALOGUE)
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE")
    options = parser.parse_args(arguments)
    study = CATALOGUE[options.view].study
    chosen: dict[str, object] = dict(assignment.partition("=")[::2] for assignment in options.set)
    names = [parameter.name for parameter in study.parameters]
    try:
        for name in chosen.keys() - set(names):
            raise BadInput(f"There is no setting {name}. Did you mean {get_close_matches(name, names, 1, 0)[0]}?")
        print(report_json(options.view, finish(partial(study.run, study.settings(chosen)))))
    except BadInput as error:
        print(error, file=sys.stderr)
        return 2
    return 0
