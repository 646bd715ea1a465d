"""The verdict on one page, with its figure, its checks and the settings that gave it."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from finetti.core.errors import BadInput
from finetti.document.scene import Scene
from finetti.engine.workers import Workers
from finetti.files.atomic import replacing
from finetti.gui.export.jobs import Job, final_result
from finetti.gui.export.one_page_report import write_report
from finetti.gui.export.pdf import pdf_pages
from finetti.studies.data.evidence.report_text import sections
from finetti.studies.data.evidence.verdict import Evidence
from finetti.studies.data.new_data import awaits_laws
from finetti.studies.study import Result


def check_reportable(scene: Scene) -> None:
    if awaits_laws(replace(scene, view="data").settings()):
        raise BadInput("There is no verdict to report yet. In Evidence, state f and g for these data and confirm them.")


def report_job(path: Path, scene: Scene, at_hand: Result | None = None) -> Job:
    """Of the whole column, from either data view and wherever the transport stands."""
    check_reportable(scene)
    scene = replace(scene, view="data", step=None, zoom={})

    def job(workers: Workers) -> Iterator[float]:
        with replacing(path) as file:
            result = yield from final_result(scene, workers, at_hand, span=(0, 0.9))
            assert isinstance(result, Evidence)
            with pdf_pages(file, "Evidence report · Finetti") as pages:
                write_report(pages, f"Evidence from {result.dataset.title}", scene, result, sections(result))
            workers.checkpoint()

    return job
