"""The notes on screen."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QScrollArea, QVBoxLayout, QWidget

from finetti.document.marking import live_text
from finetti.document.notes import Span, read_notes, spans_in
from finetti.engine.workers import Workers
from finetti.gui.shell.note_widgets import BlockWidget, Question, block_widget
from finetti.gui.tasks import TaskRunner
from finetti.gui.text.formulas import Formulas, typeset_all
from finetti.gui.text.passage import Substitutions
from finetti.gui.theme import LIGHT, Theme
from finetti.studies.study import Result

_STYLE = """
#try, #question {{ background: {0.paper}; border: 1px solid {0.border}; border-radius: 7px; }}
#opener {{ background: none; border-color: transparent; text-align: left; padding: 2px; color: {0.muted}; }}
#opener:hover, #opener:checked {{ color: {0.ink}; }}
#opener:focus {{ border-color: {0.ink}; }}
#verdict[outcome="right"] {{ color: {0.green}; font-weight: 600; }}
#verdict[outcome="wrong"] {{ color: {0.alert}; }}
"""


def _typeset(spans: list[Span], workers: Workers) -> Iterator[Formulas]:
    yield typeset_all(spans, workers.checkpoint)


class NotesView(QScrollArea):
    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName("Notes")
        self.blocks: list[BlockWidget] = []
        self._notes, self._theme = "", LIGHT
        self._result: Result | None = None
        self._names: set[str] = set()
        self._filling = Substitutions()
        self._typesetter = TaskRunner(self)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setStyleSheet(_STYLE.format(self._theme))

    @property
    def typesetting(self) -> bool:
        return self._typesetter.busy

    def display(self, notes: str, result: Result | None, theme: Theme) -> None:
        """`result` is None while the current settings have no finished result."""
        rewritten, restyled = notes != self._notes, theme != self._theme
        if not (rewritten or restyled or result is not self._result):
            return
        if restyled:
            self._theme = theme
            self.setStyleSheet(_STYLE.format(theme))
        if rewritten:
            self._rebuild(notes)
        if rewritten or result is not self._result:
            self._result = result
            for block in self.blocks:
                if isinstance(block, Question):
                    block.mark_against(result)
        # Until the next result the words keep their last numbers, or a dragged slider would make them jump about.
        live = self._filling.live
        if result is not None:
            live = {name: text for name in self._names if (text := live_text(name, result)) is not None}
        if restyled or live != self._filling.live:
            self._fill(Substitutions(self._filling.formulas, live))

    def _rebuild(self, notes: str) -> None:
        blocks = read_notes(notes)
        spans = spans_in(blocks)
        self._notes, self._names = notes, {span.text for span in spans if span.kind == "live"}
        self._filling = Substitutions(self._filling.formulas, dict.fromkeys(self._names, "…"))
        self.blocks = [block_widget(block) for block in blocks]
        page = QWidget()
        column = QVBoxLayout(page)
        column.setContentsMargins(0, 2, 4, 8)
        column.setSpacing(8)
        for block in self.blocks:
            column.addWidget(block)
        column.addStretch(1)
        self._fit(page)
        self._fill(self._filling)
        self.setWidget(page)
        page.setAutoFillBackground(False)
        self._typesetter.cancel()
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
        self._fill(Substitutions(formulas, self._filling.live))

    def _fill(self, filling: Substitutions) -> None:
        self._filling = filling
        for block in self.blocks:
            block.passage.fill(filling, self._theme.ink)
