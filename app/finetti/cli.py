"""The `finetti` command. Each branch imports only what it needs, so that printing JSON never loads Qt."""

import argparse
import io
import os
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import NoReturn

from finetti import __version__
from finetti.core.errors import BadInput
from finetti.core.wording import quoted
from finetti.document.scene import Lecture, Scene
from finetti.engine.task import finish
from finetti.files.report import report_json
from finetti.studies.catalogue import CATALOGUE

_USAGE = """finetti [SCENE]
       finetti export VIEW [SCENE] [--set NAME=VALUE]... [--to FILE]
       finetti handout SCENE --to FILE.pdf
       finetti settings VIEW"""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise BadInput(f"{self.prog}: {message}")


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    commands: dict[str, Callable[[list[str]], int]] = {"export": _export, "handout": _handout, "settings": _settings}
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Help text has Greek letters, which a redirected Windows console cannot encode.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return commands[words[0]](words[1:]) if words and words[0] in commands else _open_window(words)
    except BadInput as error:
        print(error, file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader has gone, as `head` does. Python would otherwise complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141


def _open_window(words: list[str]) -> int:
    parser = _Parser("finetti", _USAGE, "Bayesian learning and exchangeability, live.")
    parser.add_argument("scene", nargs="?", type=Path, metavar="SCENE", help="a .finetti file to open")
    parser.add_argument("--version", action="store_true", help="print the version")
    options = parser.parse_args(words)
    if options.version:
        print("Finetti", __version__)
        return 0
    from finetti.gui.platform.system_check import require_display

    require_display()
    from finetti.gui.platform.launch import run_window

    return run_window(options.scene)


def _export(words: list[str]) -> int:
    parser = _Parser("finetti export", description="Print one view as JSON, or write it to a file. Needs no display.")
    parser.add_argument("view", choices=CATALOGUE, metavar="VIEW", help=", ".join(CATALOGUE))
    parser.add_argument("scene", nargs="?", type=Path, metavar="SCENE", help="a .finetti file to take settings from")
    parser.add_argument(
        "--number", type=int, metavar="N", help="which of its scenes; by default the first of this view"
    )
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help="see `finetti settings VIEW`")
    parser.add_argument("--to", type=Path, metavar="FILE", help="a .png, .svg, .pdf, .gif, .csv or .json file")
    parser.add_argument("--step", type=int, metavar="N", help="the step of the animation to draw; by default the last")
    parser.add_argument("--size", metavar="WxH", help="the size of a picture")
    parser.add_argument("--dark", action="store_true", help="draw in the dark theme")
    parser.add_argument("--caption", action="store_true", help="put the sentence under a picture")
    parser.add_argument("--report", action="store_true", help="for your data: write the one-page PDF report")
    options = parser.parse_intermixed_args(words)
    if options.report and not (Scene(options.view).uses_data and options.to and options.to.suffix.lower() == ".pdf"):
        raise BadInput("--report goes with the view data and --to FILE.pdf.")
    scene = _scene_to_export(options.view, options.scene, options.number)
    changes = _assignments(options.view, options.set)
    scene = scene.with_choices(changes)
    study = CATALOGUE[options.view].study
    settings = study.settings(scene.chosen, validate=changes)
    if options.step is not None:
        if options.step < 0:
            raise BadInput(f"--step must be 0 or more, not {options.step}.")
        scene = replace(scene, step=options.step)
    if options.to is None:
        print(report_json(options.view, finish(partial(study.run, settings))), flush=True)
        return 0
    from finetti.gui.export.command import export_view, start_qt
    from finetti.gui.export.formats import Options, read_size

    if options.report:
        start_qt()
        from finetti.gui.export.evidence_report import report_job

        finish(report_job(options.to, scene))
        return 0
    size = read_size(options.size) if options.size else None
    export_view(options.to, scene, Options(size=size, dark=options.dark, caption=options.caption))
    return 0


def _scene_to_export(view: str, path: Path | None, number: int | None) -> Scene:
    if path is None:
        if number is not None:
            raise BadInput("--number picks a scene from a scene file, but no file was given.")
        return Scene(view)
    scenes = _read(path).scenes
    if number is not None and not 1 <= number <= len(scenes):
        raise BadInput(f"--number must be from 1 to {len(scenes)}, not {number}.")
    scene = scenes[number - 1] if number else next((each for each in scenes if each.view == view), scenes[0])
    return scene if scene.view == view else Scene(view, scene.chosen)


def _assignments(view: str, assignments: list[str]) -> dict[str, object]:
    chosen: dict[str, object] = {}
    for assignment in assignments:
        name, equals, value = assignment.partition("=")
        if not equals:
            raise BadInput(f"--set takes NAME=VALUE, not {quoted(assignment)}.")
        chosen[name.strip()] = value
    CATALOGUE[view].check_names(chosen, also=_import_options(view))
    if not _import_options(view):
        return chosen
    from finetti.files.data import attach

    return attach(chosen)


@cache
def _import_options(view: str) -> dict[str, str]:
    if not Scene(view).uses_data:
        return {}
    from finetti.files.data import IMPORT_OPTIONS

    return dict(IMPORT_OPTIONS)


def _handout(words: list[str]) -> int:
    parser = _Parser("finetti handout", description="Write every scene, with its notes, as one PDF.")
    parser.add_argument("scene", type=Path, metavar="SCENE", help="a .finetti file")
    parser.add_argument("--to", type=Path, metavar="FILE.pdf", required=True)
    options = parser.parse_args(words)
    from finetti.gui.export.command import export_handout

    export_handout(options.to, _read(options.scene).scenes, options.scene.stem)
    return 0


def _settings(words: list[str]) -> int:
    parser = _Parser("finetti settings", description="List what --set takes for a view, with the defaults.")
    parser.add_argument("view", choices=CATALOGUE, metavar="VIEW", help=", ".join(CATALOGUE))
    view = parser.parse_args(words).view
    settings = Scene(view).settings()
    for parameter in settings:
        print(f"{parameter.name}={parameter.text(settings[parameter])}\n    {parameter.help}")
        if parameter.allowed:
            print(f"    It is {parameter.allowed}.")
    for name, help in _import_options(view).items():
        print(f"{name}=\n    {help}")
    return 0


def _read(path: Path) -> Lecture:
    from finetti.files.scene_file import read_lecture

    return read_lecture(path)
