import gc
import os
import threading

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


@pytest.fixture(scope="session")
def qapp():
    from PySide6.QtCore import QSettings

    from finetti.gui.application import application

    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    return application()


@pytest.fixture(autouse=True)
def collect_on_this_thread():
    """As in the app, the garbage collector never frees a Qt object on a worker thread."""
    gc.disable()
    yield
    gc.collect(1)


@pytest.fixture
def lab(qapp, qtbot, tmp_path, monkeypatch):
    """The real window, on temporary settings. Fails the test if closing it leaves a thread or a timer running."""
    from PySide6.QtCore import QSettings

    from driver import Lab

    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "settings"))
    monkeypatch.setattr("finetti.gui.recovery.recovery_folder", lambda: tmp_path / "recovery")
    threads = set(threading.enumerate())
    opened = Lab()
    yield opened
    assert opened.close() == []
    assert set(threading.enumerate()) <= threads
