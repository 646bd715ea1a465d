"""Lets each thread use the memory that another has freed."""

import ctypes
import sys

# M_ARENA_MAX in glibc's malloc.h.
_MOST_HEAPS = -8


def share_one_heap() -> None:
    """Call before any thread starts.

    glibc would give each thread a heap of its own, and keep it. Studies run on ever new threads, so in an hour's work
    every heap would grow to the size of the largest study.
    """
    if sys.platform == "linux":
        ctypes.CDLL(None).mallopt(_MOST_HEAPS, 1)
