"""A seeded random user of the real window. `python tests/random_user.py ACTIONS [SEED]` makes a long run."""

import gc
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
    QSlider,
)

from driver import Lab, name_file, use_scratch_settings, wait_until, words_on_screen
from finetti.core.errors import BadInput
from finetti.document.scene import Lecture
from finetti.files.lessons import LESSONS
from finetti.files.report import report_json
from finetti.files.scene_file import read_lecture, write_lecture
from finetti.gui.export.background import BackgroundExport
from finetti.gui.export.dialog import ExportDialog
from finetti.studies.catalogue import CATALOGUE

TYPED = ["0", "1", "2", "-1", "3", "7", "0.5", "0,3", "0.01", "0.999", "1e-9", "1e-3", "60", "1,000", "99999", "1e7"]
TYPED += ["1e13", "nan", "", "abc", "<b>", "1/3", "0.2,0.6,0.2", "-5e8"]
KEYS = ["Space", "Left", "Right", "Home", "End", "N", "]", "[", "+", "-", "0", "Esc", "PgUp", "PgDown", "F5", "F1"]
KEYS += [f"Ctrl+{key}" for key in (*"ZZZZYYMLRSCNO/.12345", "Tab", "Tab", "Shift+Up", "Shift+Down")]
NOT_A_NUMBER = re.compile(r"\b(nan|inf|None)\b")
LEFT = Qt.MouseButton.LeftButton


class RandomUser:
    def __init__(self, seed, folder):
        self.rng, self.folder, self.lab = random.Random(seed), folder, None
        self.done, self.faults, self.trail = Counter(), [], []
        self.weights = {
            self.slide: 16, self.type: 14, self.pick: 8, self.press_button: 8, self.press_key: 18, self.figure_key: 5,
            self.drag: 10, self.wheel: 2, self.change_view: 5, self.resize: 0.5, self.look: 8, self.export: 0.6,
            self.open_lesson: 0.3, self.change_theme: 0.2, self.reopen_window: 0.3,
        }  # fmt: skip

    def run(self, actions):
        threads, hook = set(threading.enumerate()), sys.excepthook
        sys.excepthook = lambda _, error, __: self.note(error)
        handler = qInstallMessageHandler(lambda _, __, text: "plugin does not support" in text or self.note(text))
        # A dialog that runs its own event loop is answered from inside it.
        answering = QTimer(interval=20)
        answering.timeout.connect(self.answer_dialog)
        answering.start()
        try:
            self.reopen_window()
            for count in range(actions):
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
        try:
            action()
            QApplication.processEvents()
            self.answer_dialog()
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
            field.selectAll()
            QTest.keyClick(field, Qt.Key.Key_Backspace)
            QTest.keyClicks(field, self.rng.choice(TYPED))
            QTest.keyClick(field, Qt.Key.Key_Return)

    def pick(self, box=None):
        if (box := box or self.any_of(QComboBox)) is not None and box.count():
            box.setCurrentIndex(self.rng.randrange(box.count()))
            box.activated.emit(box.currentIndex())

    def press_button(self):
        if button := self.any_of(QAbstractButton):
            button.click()

    def press_key(self, key=None):
        self.lab.window.activateWindow()
        combination = QKeySequence(key or self.rng.choice(KEYS))[0]
        QTest.keyClick(self.lab.pane.figure, combination.key(), combination.keyboardModifiers())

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
        for under_way in self.lab.window.findChildren(BackgroundExport):
            under_way.reject()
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

    def answer_dialog(self):
        dialog = QApplication.activeModalWidget()
        if isinstance(dialog, QMessageBox) and dialog.buttons():
            self.rng.choice(dialog.buttons()).click()
        elif isinstance(dialog, QFileDialog):
            path = self.folder / f"talk.{dialog.defaultSuffix() or 'finetti'}"
            dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
            name_file(dialog, path)
            (dialog.accept if dialog.defaultSuffix() or path.exists() else dialog.reject)()
        elif isinstance(dialog, ExportDialog):
            for box in dialog.findChildren(QComboBox):
                self.pick(box)
            dialog.accept()
        elif dialog:
            dialog.close()

    def close_window(self):
        wait_until(lambda: not self.lab.window.file_tasks.busy and not QApplication.activeModalWidget())
        if timers := self.lab.close():
            self.note(f"timers left running: {timers}")
        if (saved := self.folder / "talk.finetti").exists():
            read_lecture(saved)

    def reopen_window(self):
        if self.lab:
            self.close_window()
        self.lab = Lab()
        self.lab.window.file_commands.new()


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
        faults = Reporting(int(sys.argv[2]) if len(sys.argv) > 2 else 1, Path(scratch)).run(int(sys.argv[1]))
    print(f"Finished with {len(faults)} faults")
    sys.exit(bool(faults))
