import threading

import pytest

from finetti.engine.runner import Runner
from finetti.engine.workers import ThreadWorkers


@pytest.fixture
def runner():
    made = Runner()
    yield made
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

    with ThreadWorkers(cores=2) as workers:
        assert list(workers.map(job, range(50))) == list(range(50))


def test_only_a_few_chunks_are_in_flight():
    handed_out = []
    with ThreadWorkers(cores=2) as workers:
        next(workers.map(str, (handed_out.append(index) for index in range(10**9))))
    assert len(handed_out) <= 5


def test_the_latest_request_wins(runner, qtbot):
    started = threading.Event()
    runner.submit(endless(started))
    assert started.wait(10)
    for number in range(20):
        last = runner.submit(lambda _, number=number: iter([number]))
    qtbot.waitUntil(lambda: runner.latest.generation == last and runner.latest.finished)
    assert runner.latest.outcome == 19


def test_cancelling_keeps_the_partial_result_and_spares_the_next_request(runner, qtbot):
    started = threading.Event()
    runner.submit(endless(started))
    assert started.wait(10)
    runner.cancel()
    qtbot.waitUntil(lambda: runner.latest.finished)
    assert runner.latest.outcome == "partial"
    runner.submit(lambda _: iter(["next"]))
    qtbot.waitUntil(lambda: runner.latest.outcome == "next")


def test_an_error_in_a_chunk_reaches_the_reader(runner, qtbot):
    runner.submit(lambda workers: workers.map(lambda divisor: 1 / divisor, [1, 0]))
    qtbot.waitUntil(lambda: runner.latest.error is not None)
    assert isinstance(runner.latest.error, ZeroDivisionError)


def test_held_work_can_still_be_cancelled(runner, qtbot):
    started = threading.Event()
    runner.submit(endless(started))
    assert started.wait(10)
    runner.hold(True)
    runner.cancel()
    qtbot.waitUntil(lambda: runner.latest.finished)
