"""Export for the command line, where there is no window and perhaps no display."""

from collections.abc import Sequence
from pathlib import Path

from finetti.document.scene import Scene
from finetti.engine.task import finish
from finetti.gui.export.formats import Options, format_of
from finetti.gui.export.jobs import view_job
from finetti.gui.platform.system_check import require_drawing


def export_view(path: Path, scene: Scene, options: Options) -> None:
    job = view_job(path, scene, options)
    if format_of(path).size:
        start_qt()
    finish(job)


def export_handout(path: Path, scenes: Sequence[Scene], title: str) -> None:
    start_qt()
    from finetti.gui.export.handout import handout_job

    finish(handout_job(path, scenes, title))


def start_qt() -> None:
    require_drawing()
    from finetti.gui.platform.application import application

    application(offscreen=True)
