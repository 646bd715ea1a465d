import threading
from dataclasses import dataclass

import numpy as np
import pytest
from PySide6.QtCore import QObject

from finetti.engine.cache import cached, cached_run, clear_cache, holds
from finetti.engine.task import finish
from finetti.engine.workers import Workers
from finetti.gui.tasks import TaskRunner


@pytest.fixture
def runner(qapp):
    owner = QObject()
    made = TaskRunner(owner)
    yield made
    made.cancel()
    made.close()


def endless(started):
    def run(workers):
        yield "partial"
        started.set()
        while True:
            workers.checkpoint()

    return run


def test_chunks_come_back_in_order_whichever_ends_first():
    second_done = threading.Event()

    def job(index):
        if index == 0:
            assert second_done.wait(10)
        second_done.set()
        return index

    with Workers(cores=2) as workers:
        assert list(workers.map(job, range(50))) == list(range(50))


def test_only_a_few_chunks_are_in_flight():
    handed_out = []
    with Workers(cores=2) as workers:
        next(workers.map(str, (handed_out.append(index) for index in range(10**9))))
    assert len(handed_out) <= 5


def test_an_overtaken_task_makes_way_for_the_newest(runner, qtbot):
    started, results = threading.Event(), []
    task = runner.start(endless(started), results.append)
    assert started.wait(10)
    for number in range(20):
        task.hold(True)
        earlier, task = task, runner.start(lambda _, number=number: iter([number]), results.append)
        earlier.overtake()
        earlier.hold(False)
    qtbot.waitUntil(lambda: not runner.busy)
    assert results[-1] == 19
    assert "partial" not in results


def test_cancelling_keeps_the_partial_result_and_spares_the_next_task(runner, qtbot):
    started, heard = threading.Event(), []
    task = runner.start(endless(started), heard.append, on_partial=heard.append)
    qtbot.waitUntil(lambda: heard == ["partial"])
    runner.cancel()
    runner.call(lambda: "next", heard.append)
    qtbot.waitUntil(lambda: not runner.busy)
    assert (task.latest, task.succeeded) == ("partial", False)
    assert heard == ["partial", "next"]


def test_an_error_in_a_chunk_reaches_the_listener_on_its_own_thread(runner, qtbot):
    heard = []
    runner.start(
        lambda workers: workers.map(lambda divisor: 1 / divisor, [1, 0]),
        on_error=lambda error: heard.append((type(error), threading.current_thread())),
    )
    qtbot.waitUntil(lambda: not runner.busy)
    assert heard == [(ZeroDivisionError, threading.main_thread())]


def test_held_work_can_still_be_cancelled(runner, qtbot):
    started = threading.Event()
    task = runner.start(endless(started))
    assert started.wait(10)
    task.hold(True)
    runner.cancel()
    qtbot.waitUntil(lambda: task.ended)


def test_an_interrupt_stops_the_chunks_under_way():
    def work(workers):
        def job(index):
            while index:
                workers.checkpoint()

        for _ in workers.map(job, range(2)):
            raise KeyboardInterrupt
        yield

    with pytest.raises(KeyboardInterrupt):
        finish(work, cores=2)


@dataclass
class Holder:
    parts: tuple


def test_the_cache_keeps_the_last_answers_and_their_arrays_cannot_be_changed():
    asked = []

    @cached(2)
    def zeros(size):
        asked.append(size)
        return Holder(({"array": np.zeros(size)},))

    for size in (1, 2, 1, 3, 1, 2):
        answer = zeros(size)
    assert asked == [1, 2, 3, 2]
    with pytest.raises(ValueError, match="read-only"):
        answer.parts[0]["array"][0] = 1
    clear_cache()
    assert zeros(2) is not answer


def test_the_cache_says_what_it_holds_whatever_the_checkpoint():
    @cached(1)
    def zeros(size, checkpoint=None):
        return np.zeros(size)

    assert not holds(zeros, 1)
    answer = zeros(1, checkpoint=lambda: None)
    assert holds(zeros, 1)
    assert zeros(1) is answer
    zeros(2)
    assert not holds(zeros, 1)


def test_a_run_is_cached_only_once_it_has_finished():
    def run():
        yield "partial"
        return np.ones(2)

    next(cached_run("test", 1, run()))
    assert list(cached_run("test", 1, run())) == ["partial"]
    assert list(cached_run("test", 1, run())) == []


def test_follow_up_work_waits_for_the_window_s_word_and_nowhere_else():
    checks = []

    def unwanted():
        checks.append(None)
        if len(checks) == 5:
            workers.pause.set()
        return False

    with Workers(unwanted) as workers:
        workers.await_pause()
        assert len(checks) == 1
        workers.pause = threading.Event()
        workers.await_pause()
        assert len(checks) == 5
