"""The answer of a data view on one page, with its figure, its checks and the settings that gave it."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from finetti.core.errors import BadInput
from finetti.document.hiding import NUMBERS_REFUSED
from finetti.document.scene import Scene
from finetti.engine.workers import Workers
from finetti.files.atomic import replacing
from finetti.gui.export.jobs import Job, final_result
from finetti.gui.export.one_page_report import write_report
from finetti.gui.export.pdf import pdf_pages
from finetti.studies.catalogue import CATALOGUE
from finetti.studies.data.evidence.report_text import sections
from finetti.studies.data.evidence.verdict import Evidence
from finetti.studies.data.new_data import awaits_laws
from finetti.studies.inference.result import InferenceResult
from finetti.studies.study import Result


def _reported(scene: Scene) -> Scene:
    """Of all the data, wherever the transport stands. Order's checks are part of Evidence's report."""
    return replace(scene, view="data" if scene.view == "data-order" else scene.view, step=None, zoom={})


def report_name(scene: Scene) -> str:
    return f"{CATALOGUE[_reported(scene).view].title} report"


def check_reportable(scene: Scene) -> None:
    if scene.hidden:
        raise BadInput(NUMBERS_REFUSED)
    scene = _reported(scene)
    if scene.view == "data" and awaits_laws(scene.settings()):
        raise BadInput("There is no verdict to report yet. In Evidence, state f and g for these data and confirm them.")


def report_job(path: Path, scene: Scene, at_hand: Result | None = None) -> Job:
    check_reportable(scene)
    scene = _reported(scene)

    def job(workers: Workers) -> Iterator[float]:
        with replacing(path) as file:
            result = yield from final_result(scene, workers, at_hand, span=(0, 0.9))
            if isinstance(result, Evidence):
                title, paragraphs = f"Evidence from {result.dataset.title}", sections(result)
            else:
                assert isinstance(result, InferenceResult)
                title, paragraphs = f"{CATALOGUE[scene.view].title}: {result.subject}", result.report_sections()
            with pdf_pages(file, f"{report_name(scene)} · Finetti") as pages:
                write_report(pages, title, scene, result, paragraphs)
            workers.checkpoint()

    return job
