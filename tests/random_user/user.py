"""Takes turns at random, and keeps every fault that they show."""

import gc
import random
import threading
import time
import traceback
from contextlib import contextmanager
from functools import partial
from unittest.mock import patch

from PySide6.QtCore import QEvent, QEventLoop, QTimer, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from driver import Lab
from finetti.core.errors import BadInput
from finetti.files.scene_file import read_lecture
from random_user import data, homework, lectures, saving
from random_user.answering import Answering
from random_user.hands import Hands
from random_user.looking import look
from random_user.patience import background_cpu_seconds
from random_user.tally import Tally
from random_user.work_record import WorkRecord

# How often each is chosen.
SINGLE_ACTIONS = {
    Hands.slide: 12, Hands.slide_by_mouse: 4, Hands.nudge_slider: 4, Hands.type: 14, Hands.pick: 8,
    Hands.press_button: 8, Hands.flip_switch: 2, Hands.press_key: 18, Hands.press_figure_key: 5, Hands.drag: 10,
    Hands.wheel: 2, Hands.click_tab_or_row: 1, Hands.use_menu: 1, Hands.open_view: 5, Hands.resize: 0.5,
    Hands.change_theme: 0.2,
}  # fmt: skip
ERRANDS = {
    look: 8, lectures.open_lesson: 0.3, lectures.write_words: 3, lectures.answer_question: 3, lectures.tour: 2,
    lectures.set_up_projector: 3, lectures.give_a_talk: 1, saving.type_then_move_on: 4, saving.save: 2,
    saving.open_saved: 0.5, saving.edit_from_outside: 1, saving.edit_in_second_window: 0.2,
    saving.quit_while_typing: 0.5, data.bring_data: 0.8, data.open_plain_column: 0.2, data.add_to_data_file: 0.5,
    data.export: 0.25, homework.set_do_and_mark_homework: 0.15,
}  # fmt: skip
# Commands that rightly change which view a scene shows, or what was chosen in it.
REWRITING = ("&Undo", "&Redo", "Use this picture", "Keep what was changed")
# After these the user stops a study (of processor time), and cancels an export.
LONG_STUDY_SECONDS, LONG_EXPORT_SECONDS = 0.5, 30
STALL_SECONDS = 2
# As the app's own collector would, at a person's pace. Only a full collection frees a window that was quit.
TURNS_TO_FULL_COLLECTION = 100


class RandomUser:
    def __init__(self, seed, folder):
        self.seed, self.rng, self.lab = seed, random.Random(seed), None
        self.folder, self.exports = folder, folder / "exports"
        self.exports.mkdir()
        self.faults, self.tally, self.record = [], Tally(), WorkRecord(self.note)
        self.hands, self.dialogs = Hands(self), Answering(self)
        self._studies_rested, self._exports_rested = background_cpu_seconds(), time.monotonic()

    def run(self, actions, errands=()):
        """Takes turns until it has done that many actions, and then runs each of these errands."""
        threads = set(threading.enumerate())
        # As in the app, all happens inside an event loop, whose depth tells Qt when a closed dialog may be freed.
        loop = QEventLoop()
        QTimer.singleShot(0, partial(self._sit, actions, errands, loop))
        with self._watching():
            loop.exec()
        if leaked := set(threading.enumerate()) - threads:
            self.note(f"leaked threads: {leaked}")
        return self.faults

    def _sit(self, actions, errands, loop):
        try:
            self._open_window()
            while self.tally.total < actions:
                self.take_turn()
            for errand in errands:
                self.do(errand)
            self._close_window()
        finally:
            loop.quit()

    @contextmanager
    def _watching(self):
        def caught(_, error, __):
            if isinstance(error, BadInput):
                self.tally.log(f"The window would say: {error}")
            else:
                self.note(error)

        def warned(_, __, text):
            # pyproject.toml says why these two are harmless.
            if "plugin does not support" not in text and "Failed to create a precise timer" not in text:
                self.note(text)

        handler = qInstallMessageHandler(warned)
        self.dialogs.start()
        try:
            with patch("sys.excepthook", caught), patch("sys.unraisablehook", lambda lost: self.note(lost.exc_value)):
                yield
        finally:
            self.dialogs.stop()
            qInstallMessageHandler(handler)

    def take_turn(self):
        weights = SINGLE_ACTIONS | ERRANDS
        self.do(*self.rng.choices(list(weights), list(weights.values())))

    def do(self, turn):
        began, began_here = time.process_time(), time.thread_time()
        done_before = self.tally.total
        self.dialogs.answers_given.clear()
        single = turn in SINGLE_ACTIONS
        for step in (partial(turn, self.hands if single else self), self.settle, self._lose_patience):
            try:
                step()
            except Exception as error:
                self.note(error)
        stall = time.thread_time() - began_here
        if single and self.tally.total == done_before + 1 and stall > STALL_SECONDS:
            self.remark(f"{stall:.1f} s on the window’s thread")
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        self.tally.turns[turn.__name__] += 1
        gc.collect(2 if self.tally.turns.total() % TURNS_TO_FULL_COLLECTION == 0 else 0)
        self.tally.cpu_seconds[turn.__name__] += time.process_time() - began

    def settle(self):
        """Lets the window answer, and checks that no work was lost."""
        QApplication.processEvents()
        self.dialogs.finish()
        self.tally.count_picture(self.lab.pane.live)
        if self.lab.window.isVisible():
            self.record.check_window(self.lab.document, self.saved_files)
            return
        self.record.check_saved(self.saved_files())
        self._close_window()
        self._open_window()
        saving.open_saved(self)
        self.settle()

    def _lose_patience(self):
        if not self.lab.pane.pictured.running:
            self._studies_rested = background_cpu_seconds()
        elif background_cpu_seconds() - self._studies_rested > LONG_STUDY_SECONDS:
            self.hands.press_key("Ctrl+.")
        if not self.lab.window.export_commands.busy:
            self._exports_rested = time.monotonic()
        elif time.monotonic() - self._exports_rested > LONG_EXPORT_SECONDS:
            self.count("cancel export", "")
            self.lab.window.export_commands.cancel()

    def count(self, kind, detail):
        self.tally.count(kind, detail, self.lab.document)

    def note(self, fault):
        """Each kind of fault is printed once, as soon as it is found."""
        kind = repr(fault)[:60]
        if kind not in self.faults:
            self.remark("".join(traceback.format_exception(fault)) if isinstance(fault, Exception) else fault, "FAULT")
        self.faults.append(kind)

    def remark(self, text, heading="SLOW"):
        scene = self.lab.document.scene
        settings = {name: str(value)[:200] for name, value in scene.settings().to_json().items()}
        place = f"{scene.view} at {self.lab.pane.clock.position}: {settings}"
        print(f"{heading} with seed {self.seed}: {text}", place, *self.tally.last, "", sep="\n", flush=True)

    def saved_files(self):
        """Those in its own folder, and any others that the window has had open."""
        return sorted({*self.folder.glob("*.finetti"), *self.record.paths})

    def _close_window(self):
        self.dialogs.finish()
        if timers := self.lab.close():
            self.note(f"timers left running: {timers}")
        for saved in self.saved_files():
            read_lecture(saved)

    def _open_window(self):
        self.lab = Lab()
        window = self.lab.window
        window.file_commands.new()
        window.export_commands.done.connect(partial(data.check_export, self))
        self.record.start_over(self.lab.document)
        for action, made in window.menus.actions.items():
            if action.text.startswith(REWRITING):
                made.triggered.connect(self.record.forget_what_undo_changes)
