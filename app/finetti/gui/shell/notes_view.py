"""The notes on screen."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QScrollArea, QVBoxLayout, QWidget

from finetti.document.marking import answer_in, live_texts, setting_texts
from finetti.document.notes import Block, Span, live_names, read_notes, spans_in
from finetti.document.questions import difference_from_picture
from finetti.document.scene import Scene
from finetti.engine.workers import Workers
from finetti.gui.shell.note_widgets import BlockWidget, FoldedBlock
from finetti.gui.shell.notes_result import NotesResult
from finetti.gui.shell.question_widgets import Question, question_widget
from finetti.gui.tasks import TaskRunner
from finetti.gui.text.formulas import Formulas, typeset_all
from finetti.gui.text.notes_text import Substitutions
from finetti.gui.theme import LIGHT, Theme
from finetti.studies.study import Result

_STYLE = """
#try, #question {{ background: {0.paper}; border: 1px solid {0.border}; border-radius: 7px; }}
#opener {{ background: none; border-color: transparent; text-align: left; padding: 2px; color: {0.muted}; }}
#opener:hover, #opener:checked {{ color: {0.ink}; }}
#opener:focus {{ border-color: {0.ink}; }}
QRadioButton::indicator {{ width: 12px; height: 12px; margin-top: 3px; }}
QRadioButton::indicator {{ border: 1px solid {0.muted}; border-radius: 7px; }}
QRadioButton::indicator:checked {{ background: {0.ink}; border-color: {0.ink}; }}
QRadioButton:focus {{ background: {0.border}; border-radius: 3px; outline: none; }}
#difference {{ color: {0.muted}; }}
#verdict[outcome="right"] {{ color: {0.green}; font-weight: 600; }}
#verdict[outcome="wrong"] {{ color: {0.alert}; }}
"""


def _typeset(spans: list[Span], workers: Workers) -> Iterator[Formulas]:
    yield typeset_all(spans, workers.checkpoint)


def _widget_for(block: Block) -> BlockWidget:
    if block.answer_key:
        return question_widget(block, block.answer_key)
    return FoldedBlock(block) if block.kind == "fold" else BlockWidget(block)


class NotesView(QScrollArea):
    # With the question's name, and the text in its field.
    answered = Signal(str, str)
    # With the name of a question that has been got right, or whose answer was asked for.
    settled = Signal(str)
    picture_wanted = Signal()
    # A result worked out for the questions alone has arrived.
    numbers_shown = Signal()

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName("Notes")
        self.blocks: list[BlockWidget] = []
        self._questions: list[Question] = []
        self._scene, self._theme = Scene(), LIGHT
        self._pictured: Result | None = None
        self._names: set[str] = set()
        self._substitutions = Substitutions()
        self._typesetter = TaskRunner(self)
        self._model = NotesResult(self)
        self._model.finished.connect(self._show_numbers)
        self._model.finished.connect(self.numbers_shown)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setStyleSheet(_STYLE.format(self._theme))

    @property
    def busy(self) -> bool:
        return self._typesetter.busy or self._model.busy

    @property
    def result(self) -> Result | None:
        """The one that the questions are about, or would be."""
        return self._model.result if self._questions else self._pictured

    @property
    def theme(self) -> Theme:
        return self._theme

    def display(self, scene: Scene, pictured: Result | None, theme: Theme, *, on_show: bool = True) -> None:
        """`pictured` is None while the scene's settings have no finished result, or the scene is not `on_show`."""
        before, self._scene, self._pictured = self._scene, scene, pictured
        if theme != self._theme:
            self._theme = theme
            self.setStyleSheet(_STYLE.format(theme))
            self._fill(self._substitutions)
        if scene.notes != before.notes or scene.identity is not before.identity:
            self._rebuild(scene.notes)
        for question in self._questions:
            question.show_typed(scene.answers.get(question.name, ""))
        if self._names or self._questions:
            self._model.follow(scene, pictured, on_show=on_show)
            self._show_numbers()
        else:
            self._model.clear()

    def leave_out_text(self, shown_elsewhere: bool) -> None:
        """Questions, hints and things to try stay."""
        for block in self.blocks:
            if block.objectName() == "text":
                block.setHidden(shown_elsewhere)

    def _show_numbers(self) -> None:
        model = self._model
        for question in self._questions:
            question.mark_against(model.result, model.problem)
        # Until the next result the words keep their last numbers, or a dragged slider would make them jump about.
        if model.result is not None:
            live = live_texts(self._names, model.result)
        elif model.problem:
            live = dict.fromkeys(self._names, "…") | setting_texts(self._names, model.asked.settings())
        else:
            return
        if live != self._substitutions.live:
            self._fill(replace(self._substitutions, live=live))
        self._show_difference()

    def _tell_settled(self, name: str) -> None:
        """Afterwards, since it may be found while the document is telling of a change."""
        identity = self._scene.identity
        QTimer.singleShot(0, self, lambda: self.settled.emit(name) if self._scene.identity is identity else None)

    def _show_difference(self) -> None:
        """Only under a question to which the picture would give another answer."""
        result, pictured = self._model.result, self._pictured
        difference = difference_from_picture(self._scene, self._model.asked) if result else ""
        if difference and pictured is None:
            return
        for question in self._questions:
            key = question.answer_key
            misleads = key.withheld or (result and pictured and answer_in(pictured, key) != answer_in(result, key))
            question.show_difference(difference if misleads else "")

    def _rebuild(self, notes: str) -> None:
        blocks = read_notes(notes)
        self._names = live_names(blocks)
        self.blocks = [_widget_for(block) for block in blocks]
        self._questions = [block for block in self.blocks if isinstance(block, Question)]
        for number, question in enumerate(self._questions, 1):
            question.heading.setText(f"Question {number}" if len(self._questions) > 1 else "Question")
            question.answered.connect(self.answered)
            question.settled.connect(self._tell_settled)
            question.restore.clicked.connect(self.picture_wanted)
        page = QWidget()
        column = QVBoxLayout(page)
        column.setContentsMargins(0, 2, 4, 8)
        column.setSpacing(8)
        for block in self.blocks:
            column.addWidget(block)
        column.addStretch(1)
        self._fit(page)
        self._fill(replace(self._substitutions, live=dict.fromkeys(self._names, "…")))
        self.setWidget(page)
        page.setAutoFillBackground(False)
        self._typesetter.cancel()
        spans = spans_in(blocks)
        if any(span.kind in ("formula", "display") for span in spans):
            self._typesetter.start(partial(_typeset, spans), self._show_formulas)

    def _fit(self, page: QWidget) -> None:
        """With room for the scroll bar either way, opening a hint never wraps the text again."""
        page.setFixedWidth(self.contentsRect().width() - self.verticalScrollBar().sizeHint().width())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if page := self.widget():
            self._fit(page)

    def _show_formulas(self, formulas: Formulas) -> None:
        self._fill(replace(self._substitutions, formulas=formulas))

    def _fill(self, substitutions: Substitutions) -> None:
        self._substitutions = substitutions
        for block in self.blocks:
            block.fill(substitutions, self._theme.ink)
