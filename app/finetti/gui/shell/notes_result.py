"""The result that a scene's notes read: the picture's, or else one worked out for their questions."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from finetti.core.errors import BadInput
from finetti.core.settings import Settings
from finetti.document.questions import check_question, question_scene
from finetti.document.scene import Scene
from finetti.gui.tasks import TaskRunner
from finetti.studies.catalogue import CATALOGUE
from finetti.studies.study import Result


class NotesResult(QObject):
    # A run of its own has ended.
    finished = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.asked = Scene()
        self.result: Result | None = None
        # Why there will be no result.
        self.problem = ""
        self._request: tuple[str, Settings] | None = None
        self._started = False
        self._tasks = TaskRunner(self)

    @property
    def busy(self) -> bool:
        return self._tasks.busy

    def follow(self, scene: Scene, pictured: Result | None, *, on_show: bool) -> None:
        """`pictured` is the scene's finished result, if there is one. Only a scene `on_show` will get one."""
        self.asked = question_scene(scene)
        view, settings = request = self.asked.view, self.asked.settings()
        try:
            check_question(scene, self.asked)
        except BadInput as error:
            self.clear()
            self.problem = str(error)
            return
        if request != self._request:
            self.clear()
            self._request = request
        if self.result is not None:
            return
        if on_show and request == (scene.view, scene.settings()):
            self.result = pictured if pictured and pictured.settings == settings else None
        elif not self._started:
            self._started = True
            self._tasks.start(partial(CATALOGUE[view].study.run, settings), self._receive, on_error=self._fail)

    def clear(self) -> None:
        self._tasks.cancel()
        self._request, self.result, self.problem, self._started = None, None, "", False

    def _receive(self, result: Result) -> None:
        self.result = result
        self.finished.emit()

    def _fail(self, error: Exception) -> None:
        if not isinstance(error, BadInput):
            raise error
        self.problem = str(error)
        self.finished.emit()
