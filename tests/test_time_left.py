import time

import pytest

from finetti.core.time_left import TimeLeft


@pytest.mark.parametrize(
    ("seconds", "said"),
    [
        (50, "4% done"),
        (100, "2% done, about 2 minutes left"),
        (2000, "0.1% done, about 33 minutes left"),
        (20_000, "0.01% done, about 6 hours left"),
        (20_000_000, "10⁻⁵% done, about 230 days left"),
    ],
)
def test_only_a_run_of_more_than_a_minute_says_how_long_is_left(seconds, said):
    left, began = TimeLeft(), time.perf_counter()
    for now in (0.5, 1, 2):
        left.note(now / seconds, began + now)
    assert str(left) == said


def test_a_quick_start_does_not_count_toward_the_pace():
    left, began = TimeLeft(), time.perf_counter()
    left.note(0.2, began + 0.1)
    left.note(0.201, began + 2.1)
    assert left.seconds == pytest.approx(0.799 * 2000)
