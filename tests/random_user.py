"""A seeded random user of the real window. `python tests/random_user.py ACTIONS [SEED]` makes a long run."""

import gc
import json
import random
import re
import sys
import tempfile
import threading
import traceback
from collections import Counter
from pathlib import Path

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, QTimer, qInstallMessageHandler
from PySide6.QtGui import QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QMessageBox,
    QPlainTextEdit,
    QSlider,
)

from dialogs import accept_file
from driver import Lab, use_scratch_settings, wait_until, words_on_screen
from finetti.core.errors import BadInput
from finetti.document.scene import Lecture
from finetti.files.lessons import LESSONS
from finetti.files.report import report_json
from finetti.files.scene_file import read_lecture, write_lecture
from finetti.gui.controls.choice import SwitchControl
from finetti.gui.controls.law import LawControl
from finetti.gui.controls.number import NumberRow
from finetti.gui.export.dialog import ExportDialog
from finetti.gui.shell.question_widgets import FieldQuestion
from finetti.gui.views.inference.groups.controls import SpreadControl
from finetti.studies.catalogue import CATALOGUE
from work_record import GIVING_UP, WorkRecord, numbers_in

TYPED = ["0", "1", "2", "-1", "3", "7", "0.5", "0,3", "0.01", "0.999", "1e-9", "1e-3", "60", "1,000", "99999", "1e7"]
TYPED += ["1e13", "nan", "", "abc", "<b>", "1/3", "0.2,0.6,0.2", "-5e8"]
KEYS = ["Space", "Left", "Right", "Home", "End", "N", "]", "[", "+", "-", "0", "Esc", "PgUp", "PgDown", "F5", "F1"]
CLICKER = ["PgDown", "PgDown", "Right", "Right", "Right", "PgUp", "Left", "B", ".", "L", "I", "X", "Ctrl+Shift+P"]
KEYS += [f"Ctrl+{key}" for key in (*"ZZZZYYMLRSCNOPP/.12345", "Tab", "Tab", "Shift+Up", "Shift+Down")]
FILE_NAMES = ["talk", "talk", "talk.finetti", "Lecture 3.1"]
# Commands that rightly change which view a scene shows, or what was chosen in it.
REWRITING = ("&Undo", "&Redo", "Use this picture", "Keep what was changed")
NOT_A_NUMBER = re.compile(r"\b(nan|inf|None)\b")
VIEWS_WITH_A_STORY = [
    view for view, entry in CATALOGUE.items() if any(each.name == "story" for each in entry.study.parameters)
]
PRIVATE = "For my eyes only"
LEFT = Qt.MouseButton.LeftButton


def is_saved_as_other_numbers(control):
    """A law that is set by its mean, and the spread between groups, which is saved as a place on its axis."""
    by_mean = isinstance(control, LawControl) and "mean" in control.forms.currentText()
    return by_mean or isinstance(control, SpreadControl)


class RandomUser:
    def __init__(self, seed, folder):
        self.rng, self.folder, self.lab = random.Random(seed), folder, None
        self.done, self.faults, self.trail = Counter(), [], []
        self.record, self.answers_given = WorkRecord(self.note), []
        self.weights = {
            self.slide: 16, self.type: 14, self.pick: 8, self.press_button: 8, self.press_key: 18, self.figure_key: 5,
            self.drag: 10, self.wheel: 2, self.change_view: 5, self.resize: 0.5, self.look: 8, self.export: 0.6,
            self.open_lesson: 0.3, self.change_theme: 0.2, self.reopen_window: 0.3,
            self.type_then_move_on: 4, self.write_words: 3, self.answer_question: 3, self.save: 2, self.tour: 2,
            self.open_saved: 0.5, self.edit_from_outside: 1, self.edit_in_second_window: 0.2, self.quit: 0.3,
            self.set_up_projector: 3, self.give_a_talk: 1,
        }  # fmt: skip

    def run(self, actions, until_checked=frozenset()):
        """It goes on past `actions`, up to five times as far, until it has made each of those kinds of check."""
        threads, hook = set(threading.enumerate()), sys.excepthook
        sys.excepthook = lambda _, error, __: self.note(error)
        handler = qInstallMessageHandler(lambda _, __, text: "plugin does not support" in text or self.note(text))
        # A dialog that runs its own event loop is answered from inside it.
        answering = QTimer(interval=20)
        answering.timeout.connect(self.answer_dialog)
        answering.start()
        try:
            self.reopen_window()
            for count in range(5 * actions):
                if count >= actions and until_checked <= self.record.checked.keys():
                    break
                self.act()
                gc.collect(2 if count % 500 == 0 else 0)
            self.close_window()
        finally:
            answering.stop()
            qInstallMessageHandler(handler)
            sys.excepthook = hook
        if leaked := set(threading.enumerate()) - threads:
            self.note(f"leaked threads: {leaked}")
        return self.faults

    def act(self):
        (action,) = self.rng.choices(list(self.weights), list(self.weights.values()))
        self.trail = [*self.trail[-5:], action.__name__]
        self.done[action.__name__] += 1
        self.answers_given.clear()
        try:
            action()
            QApplication.processEvents()
            self.finish_dialogs()
            self.record.check_window(self.lab.document, self.saved_files())
        except Exception as error:
            self.note(error)
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def note(self, fault):
        if not isinstance(fault, BadInput):
            scene = self.lab.document.scene
            self.faults.append(
                (fault, scene.view, scene.settings().to_json(), self.lab.pane.clock.position, self.trail)
            )

    def any_of(self, kind):
        found = [
            each for each in self.lab.window.centralWidget().findChildren(kind) if each.isVisible() and each.isEnabled()
        ]
        return self.rng.choice(found) if found else None

    def somewhere_in(self, widget):
        return QPoint(self.rng.randrange(1, widget.width()), self.rng.randrange(1, widget.height()))

    def slide(self):
        if slider := self.any_of(QSlider):
            slider.setSliderDown(True)
            for _ in range(self.rng.randint(1, 3)):
                slider.setSliderPosition(
                    self.rng.choice([0, slider.maximum(), *[self.rng.randint(0, slider.maximum())] * 6])
                )
            slider.setSliderDown(False)

    def type(self):
        if field := self.any_of(QLineEdit):
            self.type_in(field, self.rng.choice(TYPED), enter=self.rng.random() < 0.7)

    def type_in(self, field, text, *, enter):
        self.activate()
        scene = self.lab.document.lecture.scene.identity
        if field is self.lab.window.scenes.title:
            self.record.words[scene]["title"] = text
        for question in self.lab.window.findChildren(FieldQuestion):
            if field is question.field:
                self.record.answers[scene][question.name] = text
        field.setFocus()
        field.selectAll()
        QTest.keyClick(field, Qt.Key.Key_Backspace)
        QTest.keyClicks(field, text)
        if enter:
            QTest.keyClick(field, Qt.Key.Key_Return)

    def type_then_move_on(self):
        """A number that the window takes without complaint must be there afterwards, Enter or no Enter."""
        lab, document = self.lab, self.lab.document
        rows = [
            (name, row)
            for name, control in lab.panel.controls.items()
            for row in control.findChildren(NumberRow)
            if row.isVisible() and not is_saved_as_other_numbers(control)
        ]
        if not rows:
            return
        lab.panel.give_up_typing()
        (name, row), text = self.rng.choice(rows), self.rng.choice(["2", "3", "7", "0.3", "0.25"])
        index, view, load_count = document.lecture.current, document.scene.view, document.load_count
        self.type_in(row.field, text, enter=self.rng.random() < 0.3)
        key = self.rng.choice(["Ctrl+S", "Ctrl+S", "Ctrl+M", "PgDown", "PgUp", "Ctrl+Tab", "Ctrl+2"])
        count = len(document.lecture.scenes)
        self.press_key(key, row.field)
        self.finish_dialogs()
        if {"Correct it", "Go on without it"} & set(self.answers_given) or load_count != document.load_count:
            return
        lecture = read_lecture(document.path) if key == "Ctrl+S" and self.has_saved() else document.lecture
        kept = lecture.at(index + len(document.lecture.scenes) - count).in_view(view).on_show.settings().to_json()
        # Where the key had nowhere to go, the text is still waiting in its field.
        waiting = key.startswith(("Pg", "Ctrl+2")) and (document.lecture.current, document.scene.view) == (index, view)
        if not waiting:
            self.record.expect("typed number", float(text) in numbers_in(kept[name]), f"{name} = {text}, then {key}")

    def write_words(self):
        panel = self.show_scenes()
        if self.rng.random() < 0.7 or self.lab.document.lecture.scene.notes:
            self.type_in(panel.title, f"Title {self.done.total()}", enter=self.rng.random() < 0.5)
            return
        notes = f"Question: What is number {self.done.total()}?\nAnswer: prior"
        self.record.words[self.lab.document.lecture.scene.identity]["notes"] = notes
        panel.editor.insertPlainText(notes)

    def answer_question(self):
        """The fields must also show what was answered before."""
        self.show_scenes()
        answered = self.record.answers[self.lab.document.lecture.scene.identity]
        questions = [each for each in self.lab.window.findChildren(FieldQuestion) if each.isVisible()]
        for question in questions:
            if question.name in answered:
                self.record.expect("answer on show", question.field.text() == answered[question.name], question.name)
        if questions:
            self.type_in(self.rng.choice(questions).field, f"0.{self.done.total()}", enter=self.rng.random() < 0.5)

    def set_up_projector(self):
        panel = self.show_scenes()
        panel.set_up.setChecked(True)
        setup, words = panel.setup, self.record.words[self.lab.document.lecture.scene.identity]
        for box in (setup.one_at_a_time, setup.stepping, *[setup.text_only] * (self.rng.random() < 0.3)):
            if box.isVisible() and self.rng.random() < 0.5:
                box.click()
        if setup.stops.isVisible():
            self.type_in(setup.stops, self.rng.choice(["1-3, end", "2 9", "0", "5-1", *TYPED]), enter=False)
        if setup.sliders.isVisible() and setup.sliders.count():
            setup.sliders.item(self.rng.randrange(setup.sliders.count())).setCheckState(Qt.CheckState.Checked)
        setup.private_notes.selectAll()
        words["private_notes"] = f"{PRIVATE} {self.done.total()}"
        setup.private_notes.insertPlainText(words["private_notes"])
        panel.set_up.setChecked(self.rng.random() < 0.3)

    def give_a_talk(self):
        """Whatever is done in it, the scenes stay as they were, and the audience reads nothing private."""
        lab, window = self.lab, self.lab.window
        self.show_scenes()
        lab.panel.give_up_typing()
        prepared = lab.document.lecture.scenes
        self.press_key("F5")
        for _ in range(self.rng.randint(3, 14)):
            if not lab.pane.presenting:
                break
            click = self.rng.random() < 0.6
            self.press_key(self.rng.choice(CLICKER if click else ["+", "N", "Ctrl+P", "Ctrl+M", "Ctrl+Z", "Ctrl+Tab"]))
            self.rng.choice([self.slide, self.drag, self.scribble, self.look])()
            public = [each for each in window.centralWidget().findChildren(QPlainTextEdit) if each.isVisible()]
            said = window.projector.text.accessibleDescription()
            self.record.expect("privacy", not public and PRIVATE not in said, said)
        if lab.pane.presenting:
            window.toggle_projector()
        self.record.expect("prepared lecture", lab.document.lecture.scenes == prepared, "changed by a talk")

    def scribble(self):
        if (sheet := self.lab.window.projector.ink).tool:
            QTest.mousePress(sheet, LEFT, pos=self.somewhere_in(sheet))
            sheet.repaint()
            QTest.mouseMove(sheet, end := self.somewhere_in(sheet))
            QTest.mouseRelease(sheet, LEFT, pos=end)

    def show_scenes(self):
        window = self.lab.window
        if self.lab.pane.presenting:
            window.toggle_projector()
        if not window.scenes_open:
            window.toggle_scenes()
        QApplication.processEvents()
        return window.scenes

    def tour(self):
        """Flips a switch here, another in a second view, and comes back."""
        document, views = self.lab.document, self.rng.sample(VIEWS_WITH_A_STORY, 2)
        self.lab.panel.give_up_typing()
        self.record.own_choices.clear()
        for view in (*views, views[0]):
            document.open_view(view)
            self.record.check_own_choices(document)
            for switch in self.lab.pane.findChildren(SwitchControl):
                if not switch.isHidden():
                    self.rng.choice(switch.buttons.buttons()).click()
            self.record.note_own_choices(document)

    def saved_files(self):
        return [path for path in self.folder.glob("*.finetti") if path.stem != "check"]

    def has_saved(self):
        return not {"Cancel", "Correct it", *GIVING_UP} & set(self.answers_given)

    def save(self):
        self.press_key(self.rng.choice(["Ctrl+S", "Ctrl+S", "Ctrl+Shift+S"]))
        self.finish_dialogs()
        if self.has_saved():
            path = self.lab.document.path
            self.record.expect("suffix", path.suffix == ".finetti", path)
            self.record.check_saved([path])

    def open_saved(self):
        if files := sorted(self.saved_files()):
            self.lab.window.file_commands.open(self.rng.choice(files))

    def edit_from_outside(self):
        if path := self.lab.document.path:
            content, title = json.loads(path.read_bytes()), f"Outside {self.done.total()}"
            content["scenes"].append({"view": "ratio", "title": title})
            path.write_text(json.dumps(content), encoding="utf-8")
            self.record.written_by_others[path].add(title)

    def edit_in_second_window(self):
        if path := self.lab.document.path:
            second, title = Lab(), f"Second window {self.done.total()}"
            for step in (
                lambda: second.window.file_commands.open(path),
                lambda: (second.window.add_scene(), second.document.set_title(title)),
                second.window.file_commands.save,
            ):
                step()
                wait_until(lambda: not second.window.file_tasks.busy)
            second.close()
            self.record.written_by_others[path].add(title)

    def quit(self):
        if field := self.any_of(QLineEdit):
            self.type_in(field, "3", enter=False)
        self.lab.window.close()
        self.finish_dialogs()
        if not self.lab.window.isVisible():
            self.record.check_saved(self.saved_files())
            self.reopen_window()
            self.open_saved()

    def pick(self, box=None):
        if (box := box or self.any_of(QComboBox)) is not None and box.count():
            box.setCurrentIndex(self.rng.randrange(box.count()))
            box.activated.emit(box.currentIndex())

    def press_button(self):
        if button := self.any_of(QAbstractButton):
            button.click()

    def activate(self):
        """Shortcuts and the focus work only in the active window."""
        self.finish_dialogs()
        self.lab.window.activateWindow()
        wait_until(lambda: QApplication.activeWindow() is self.lab.window or self.lab.window.activateWindow(), 10)

    def press_key(self, key=None, focus=None):
        self.activate()
        combination = QKeySequence(key or self.rng.choice(KEYS))[0]
        QTest.keyClick(focus or self.lab.pane.figure, combination.key(), combination.keyboardModifiers())

    def figure_key(self):
        if self.lab.pane.figure.drawing and self.lab.figure.keys:
            self.press_key(self.rng.choice(list(self.lab.figure.keys)))

    def drag(self):
        viewport = self.lab.pane.figure.viewport()
        start = self.somewhere_in(viewport)
        plots = self.lab.figure.plots if self.lab.pane.figure.drawing else []
        if (handles := [(plot, handle) for plot in plots for handle in plot.handles]) and self.rng.random() < 0.6:
            plot, handle = self.rng.choice(handles)
            middle = plot.frame.value_at(plot.rect.center())
            at = [place() if callable(place) else place for place in (handle.x, handle.y)]
            start = self.lab.point(
                plot.name, *(mid if place is None else place for place, mid in zip(at, middle, strict=True))
            )
        QTest.mouseMove(viewport, start)
        viewport.repaint()
        QTest.mousePress(viewport, LEFT, pos=start)
        for _ in range(self.rng.randint(0, 3)):
            QTest.mouseMove(viewport, start := self.somewhere_in(viewport))
            QApplication.processEvents()
        QTest.mouseRelease(viewport, LEFT, pos=start)

    def wheel(self):
        viewport = self.lab.pane.figure.viewport()
        at, turn = QPointF(self.somewhere_in(viewport)), QPoint(0, 120 * self.rng.randint(-6, 12))
        rest = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False
        QApplication.sendEvent(viewport, QWheelEvent(at, viewport.mapToGlobal(at), QPoint(), turn, *rest))

    def change_view(self):
        self.lab.document.open_view(self.rng.choice(list(CATALOGUE)))

    def resize(self):
        self.lab.window.resize(self.rng.randint(700, 1900), self.rng.randint(400, 1100))

    def change_theme(self):
        self.lab.window.theme_choice.choose(self.rng.choice(["light", "dark"]))

    def open_lesson(self):
        self.lab.window.file_commands.open_lesson(*self.rng.choice(list(LESSONS.items())))

    def export(self):
        self.lab.window.export_commands.cancel()
        self.press_key(self.rng.choice(["Ctrl+E", "Ctrl+E", "Ctrl+E", "Ctrl+Shift+E"]))

    def look(self):
        """Wait for a picture: it must answer the settings now in force, and show no NaN."""
        lab, live = self.lab, self.lab.pane.live
        try:
            wait_until(lambda: live.current or not live.running, seconds=20)
        except AssertionError:
            self.note("no picture within 20 s")
        lab.window.repaint()
        if live.result is None or not live.current:
            if not (live.result is None or lab.pane.figure.faded):
                self.note("an old picture passes as current")
            return
        if (live.view, live.result.settings) != (lab.document.scene.view, lab.document.scene.settings()):
            self.note("a stale picture")
        pin, pinned = lab.document.scene.pin, lab.pane.pictured.pinned
        if pinned.current and pinned.result and (pin is None or pinned.result.settings != pin.settings()):
            self.note("a stale pinned picture")
        if lab.pane.figure.drawing and NOT_A_NUMBER.search(re.sub("“.*?”", "", words := words_on_screen(lab))):
            self.note(f"NaN on screen: {words}")
        if live.complete and self.rng.random() < 0.2:
            report_json(live.view, live.result)
            write_lecture(self.folder / "check.finetti", Lecture((lab.document.scene,)))
            try:
                same = read_lecture(self.folder / "check.finetti").scene.settings() == live.result.settings
            except BadInput as error:
                self.note(f"a saved scene does not open: {error}")
            else:
                if not same:
                    self.note("a saved scene reopens with other settings")

    def finish_dialogs(self):
        wait_until(lambda: not (self.answer_dialog() or self.lab.window.file_tasks.busy))

    def answer_dialog(self):
        """Returns whether there was one."""
        dialog = QApplication.activeModalWidget()
        if isinstance(dialog, QMessageBox) and dialog.buttons():
            button = self.rng.choice(dialog.buttons())
            self.answers_given.append(button.text().replace("&", ""))
            self.record.note_answer_to_question(self.answers_given[-1], dialog.text())
            button.click()
        elif isinstance(dialog, QFileDialog):
            saving = dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave
            name = self.rng.choice(FILE_NAMES) if saving else "talk.finetti"
            path = self.folder / (f"talk.{dialog.defaultSuffix()}" if dialog.defaultSuffix() else name)
            dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
            if saving or path.exists():
                accept_file(dialog, path)
            else:
                dialog.reject()
        elif isinstance(dialog, ExportDialog):
            for box in dialog.findChildren(QComboBox):
                self.pick(box)
            dialog.accept()
        elif dialog:
            dialog.close()
        return dialog is not None

    def close_window(self):
        self.finish_dialogs()
        if timers := self.lab.close():
            self.note(f"timers left running: {timers}")
        for saved in self.saved_files():
            read_lecture(saved)

    def reopen_window(self):
        if self.lab:
            self.close_window()
        self.lab = Lab()
        self.lab.window.file_commands.new()
        self.record.start_over(self.lab.document)
        for action, made in self.lab.window.menus.actions.items():
            if action.text.startswith(REWRITING):
                made.triggered.connect(self.record.forget_what_undo_changes)


class Reporting(RandomUser):
    """Prints each kind of fault as it is found, for long runs."""

    def note(self, fault):
        known = {repr(each[0])[:60] for each in self.faults}
        super().note(fault)
        if not isinstance(fault, BadInput) and repr(fault)[:60] not in known:
            text = "".join(traceback.format_exception(fault, limit=-4)) if isinstance(fault, Exception) else fault
            print(text, *self.faults[-1][1:], "", sep="\n", flush=True)

    def act(self):
        super().act()
        if self.done.total() % 1000 == 0:
            print(f"{self.done.total():,} actions, {len(self.faults)} faults", flush=True)


if __name__ == "__main__":
    gc.disable()
    with tempfile.TemporaryDirectory() as scratch:
        use_scratch_settings(Path(scratch))
        user = Reporting(int(sys.argv[2]) if len(sys.argv) > 2 else 1, Path(scratch))
        faults = user.run(int(sys.argv[1]))
    print(f"Finished with {len(faults)} faults, having checked for lost work: {dict(user.record.checked)}")
    sys.exit(bool(faults))
