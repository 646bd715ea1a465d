"""Runs an export in a process of its own.

A pyqtgraph scene belongs to the GUI thread. Drawn elsewhere, an export can neither stall the window nor start Qt
in a notebook. This module itself loads no Qt.
"""

import atexit
import gc
import os
import pickle
import subprocess
import traceback
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import IO

import cloudpickle

from finetti.core.errors import BadInput
from finetti.engine.workers import Workers
from finetti.gui.export.jobs import Job
from finetti.gui.platform.processes import SERVE, start_finetti
from finetti.gui.platform.system_check import require_drawing

_PARTIAL_EVERY_SECONDS = 0.5
# One child is kept for the next export, which then need not wait for Qt to load.
_idle: list["subprocess.Popen[bytes]"] = []


def apart(job: Job) -> Job:
    """The same job, in a child process. Paths in it must be absolute."""
    return partial(_run_apart, job)


def here(job: Job) -> Job:
    """The same job, on the main thread of a process that has no window."""
    return partial(_run_here, job)


def _run_here(job: Job, workers: Workers) -> Iterator[float]:
    require_drawing()
    from finetti.gui.platform.application import application

    application(offscreen=True)
    # Left to itself, the collector may free a Qt object on a worker thread, which crashes.
    gc.disable()
    for done in job(workers):
        gc.collect(1)
        yield done


def _run_apart(job: Job, workers: Workers) -> Iterator[float]:
    child = _idle.pop() if _idle and _idle[-1].poll() is None else start_finetti(SERVE, stdout=subprocess.PIPE)
    reusable = False
    try:
        yield from workers.one_ahead(_converse(child, job))
        reusable = True
    finally:
        if reusable and not _idle:
            _idle.append(child)
        else:
            child.terminate()
            _end(child)


def _converse(child: "subprocess.Popen[bytes]", job: Job) -> Iterator[float]:
    """The child answers a job with its progress, and last with None or its error."""
    assert child.stdin
    assert child.stdout
    try:
        _send(child.stdin, job)
        while isinstance(message := pickle.load(child.stdout), float):
            yield message
    except (EOFError, OSError):
        raise BadInput("The export stopped early, perhaps for lack of memory. No file was changed.") from None
    if message:
        raise message


def _send(pipe: IO[bytes], content: object) -> None:
    cloudpickle.dump(content, pipe)
    pipe.flush()


def _end(child: "subprocess.Popen[bytes]") -> None:
    """It leaves when its input closes."""
    with suppress(OSError), child:
        pass


@atexit.register
def _end_idle() -> None:
    while _idle:
        _end(_idle.pop())


def serve() -> int:
    """The child's whole life."""
    jobs, answers = os.fdopen(0, "rb"), os.fdopen(os.dup(1), "wb")
    # Whatever a library prints must not pass for an answer.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    while jobs.peek(1):
        _send(answers, _answer(pickle.load(jobs), answers))
        gc.collect()
    return 0


def _answer(job: Job, answers: IO[bytes]) -> Exception | None:
    try:
        with Workers(partial_every=_PARTIAL_EVERY_SECONDS) as workers:
            for done in _run_here(job, workers):
                _send(answers, float(done))
    except BadInput as error:
        return error
    except Exception:
        return RuntimeError(traceback.format_exc())
    return None
