"""Above the notes of a student's copy: whose it is, and how much of it is answered."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QGridLayout, QInputDialog, QLabel, QLineEdit, QPushButton, QWidget

from finetti.document.notes import questions_in, varied_in
from finetti.document.own_numbers import named
from finetti.document.scene import LONGEST_STUDENT, Lecture, Scene
from finetti.gui.controls.widgets import configured
from finetti.gui.shell.open_document import OpenDocument

_AWAITING_NAME = Scene(notes="Give your name, above, to get your questions.")


def scene_to_read(lecture: Lecture) -> Scene:
    """Nobody is shown questions with numbers that are not yet their own."""
    awaits_name = lecture.hand_in is not None and not lecture.hand_in.student and _varies(lecture)
    return _AWAITING_NAME if awaits_name else lecture.scene


def _varies(lecture: Lecture) -> bool:
    return any(varied_in(scene.notes) for scene in lecture.scenes)


class StudentBar(QWidget):
    save_wanted = Signal()

    def __init__(self, document: OpenDocument) -> None:
        super().__init__()
        self._document = document
        self.student, self.progress = (QLabel(wordWrap=True, textFormat=Qt.TextFormat.PlainText) for _ in range(2))
        self.student.setMaximumWidth(185)
        self.rename, self.save = QPushButton(), configured(QPushButton("Save"), accessibleName="Save your answers")
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 4)
        for row, (label, button) in enumerate([(self.student, self.rename), (self.progress, self.save)]):
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            grid.addWidget(label, row, 0)
            grid.addWidget(button, row, 1)
        grid.setColumnStretch(0, 1)
        self.rename.setAccessibleName("Give or change your name")
        self.rename.clicked.connect(self.ask_for_name)
        self.save.clicked.connect(self.save_wanted)
        document.changed.connect(self._display)
        # Afterwards, so that the window is there to ask over.
        document.loaded.connect(lambda: QTimer.singleShot(0, self, self._ask_if_nameless))
        self.hide()

    def _display(self) -> None:
        lecture = self._document.lecture
        self.setVisible(lecture.hand_in is not None)
        if lecture.hand_in is None:
            return
        student = lecture.hand_in.student
        self.student.setText(student or "No name yet")
        self.rename.setText("Change…" if student else "Your name…")
        typed = [
            scene.answers.get(block.name, "") for scene in lecture.scenes for block, _ in questions_in(scene.notes)
        ]
        answered, unsaved = sum(bool(text.strip()) for text in typed), self._document.modified
        state = ", not saved" if unsaved else ", saved" if answered else ""
        self.progress.setText(f"{answered} of {len(typed)} answered{state}")
        self.save.setEnabled(unsaved)

    def _ask_if_nameless(self) -> None:
        hand_in = self._document.lecture.hand_in
        if hand_in and not hand_in.student:
            self.ask_for_name()

    def ask_for_name(self) -> None:
        lecture = self._document.lecture
        assert lecture.hand_in
        words = "Your name, as your teacher lists it:"
        if _varies(lecture):
            answered = any(scene.answers for scene in lecture.scenes)
            redo = " Another name means other numbers,\nand working out your answers again." if answered else ""
            words = f"Your numbers follow from your name.{redo}\n\n{words}"
        dialog = QInputDialog(self.window())
        dialog.setWindowTitle("Your name")
        dialog.setLabelText(words)
        dialog.setTextValue(lecture.hand_in.student)
        for field in dialog.findChildren(QLineEdit):
            field.setMaxLength(LONGEST_STUDENT)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.textValueSelected.connect(self._name)
        dialog.open()

    def _name(self, student: str) -> None:
        if student.strip() and self._document.lecture.hand_in:
            self._document.edit(named(self._document.lecture, student))
            self._document.forget_history()
