"""A long run. Each action goes to standard error, so that the last ones stand above the traceback of a crash."""

import faulthandler
import gc
import sys
import tempfile
import warnings
from pathlib import Path

import psutil
from PySide6.QtWidgets import QApplication

from driver import use_scratch_settings
from finetti.gui.platform.launch import prepare_interpreter
from random_user.user import RandomUser

HUNG_SECONDS = 300
ACTIONS_TO_MEMORY_LINE = 500


class LongRun(RandomUser):
    def take_turn(self):
        faulthandler.dump_traceback_later(HUNG_SECONDS, exit=True)
        lines_before = self.tally.total // ACTIONS_TO_MEMORY_LINE
        super().take_turn()
        if self.tally.total // ACTIONS_TO_MEMORY_LINE > lines_before:
            print(f"After {self.tally.total} actions: {memory_in_use()}", flush=True)


def memory_in_use():
    megabytes, widgets = psutil.Process().memory_info().rss / 1e6, len(QApplication.allWidgets())
    return f"{megabytes:.0f} MB, {widgets} widgets, {sys.getallocatedblocks():,} Python blocks"


def main(actions, seed=1):
    print(f"Seed {seed}", flush=True)
    faulthandler.enable()
    warnings.simplefilter("error", RuntimeWarning)
    with tempfile.TemporaryDirectory() as scratch:
        use_scratch_settings(Path(scratch))
        collector = prepare_interpreter()
        gc.disable()
        user = LongRun(seed, Path(scratch).resolve())
        faults = user.run(actions)
        del collector
    print(user.tally.summary(), f"Checks: {dict(user.record.checked)}", sep="\n\n")
    print(f"\nSeed {seed}: {user.tally.total} actions in {user.tally.turns.total()} turns, {len(faults)} faults")
    return bool(faults)


sys.exit(main(*map(int, sys.argv[1:])))
