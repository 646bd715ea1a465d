import gc
import os
import threading

import pytest

# Before anything loads NumPy, as in the app.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


@pytest.fixture(scope="session")
def qapp():
    from finetti.gui.platform.application import application

    return application()


@pytest.fixture(autouse=True)
def collect_on_this_thread():
    """As in the app, the garbage collector never frees a Qt object on a worker thread."""
    gc.disable()
    yield
    gc.collect(1)


@pytest.fixture
def scratch_settings(qapp, tmp_path_factory):
    from driver import use_scratch_settings

    use_scratch_settings(tmp_path_factory.mktemp("user"))


@pytest.fixture
def lab(scratch_settings, qtbot):
    """The real window. Fails the test if closing it leaves a thread or a timer running."""
    from driver import Lab

    threads = set(threading.enumerate())
    opened = Lab()
    yield opened
    assert opened.close() == []
    assert set(threading.enumerate()) <= threads
