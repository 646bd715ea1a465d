"""Opens a CSV file in the real window, accepts the preview at once, and prints what that took as JSON."""

import json
import sys
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from benchmarks.window import open_lab, peak_megabytes, until_drawn
from driver import wait_until

VIEW = sys.argv[2]


def accept_preview():
    dialog = QApplication.activeModalWidget()
    if VIEW == "compare":
        menus = dialog.form.menus
        for option, column in (("column", "ordered"), ("group", "page")):
            wait_until(lambda menu=menus[option], column=column: menu.findData(column) >= 0)
            menus[option].activated.emit(menus[option].findData(column))
    dialog.use.click()


def open_and_weigh(lab):
    lab.window.data_commands.open(Path(sys.argv[1]))
    lab.document.open_view(VIEW, {"laws": "confirmed"})


with open_lab() as lab:
    lab.open(VIEW, step=0)
    beats = []
    heartbeat = QTimer(interval=1)
    heartbeat.timeout.connect(lambda: beats.append(time.perf_counter()))
    heartbeat.start()
    QTimer.singleShot(0, accept_preview)
    plot, checks = until_drawn(lab, lambda: open_and_weigh(lab))
    heartbeat.stop()
    assert lab.result.dataset.size > 900_000
    stall = np.diff(beats).max()
    print(json.dumps({"plot": plot / 1000, "checks": checks / 1000, "stall": stall, "megabytes": peak_megabytes()}))
