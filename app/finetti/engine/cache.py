"""The one cache. It keeps the last few answers of each kind, with their arrays made read-only."""

import threading
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Generator, Hashable
from functools import wraps
from typing import Any, ParamSpec, TypeVar, cast

import numpy as np

P = ParamSpec("P")
T = TypeVar("T")
Partial = TypeVar("Partial")

_answers: defaultdict[object, OrderedDict[Hashable, Any]] = defaultdict(OrderedDict)
_lock = threading.Lock()
_MISSING = object()
# These hold no array, and a list of names may have many thousands.
_PLAIN = frozenset({str, int, float})


def cached(size: int) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Keeps a function's answers to its last `size` sets of arguments. One named `checkpoint` does not count."""

    def decorate(function: Callable[P, T]) -> Callable[P, T]:
        @wraps(function)
        def recalled(*arguments: P.args, **named: P.kwargs) -> T:
            key = _key(arguments, named)
            known = _recall(recalled, key)
            return _keep(recalled, key, function(*arguments, **named), size) if known is _MISSING else cast(T, known)

        return recalled

    return decorate


def holds(function: Callable[P, object], *arguments: P.args, **named: P.kwargs) -> bool:
    """Whether a `cached` function has its answer to these arguments at hand."""
    return _recall(function, _key(arguments, named)) is not _MISSING


def cached_run(kind: str, key: Hashable, run: Generator[Partial, None, T]) -> Generator[Partial, None, T]:
    """What `run` returns. It is started only if the last finished run of this kind had another key."""
    known = _recall(kind, key)
    return _keep(kind, key, (yield from run), 1) if known is _MISSING else cast(T, known)


def has_run(kind: str, key: Hashable) -> bool:
    return _recall(kind, key) is not _MISSING


def clear_cache() -> None:
    with _lock:
        _answers.clear()


def _key(arguments: tuple[object, ...], named: dict[str, object]) -> Hashable:
    return arguments, *((name, value) for name, value in named.items() if name != "checkpoint")


def _recall(kind: object, key: Hashable) -> object:
    with _lock:
        answers = _answers[kind]
        if key in answers:
            answers.move_to_end(key)
        return answers.get(key, _MISSING)


def _keep(kind: object, key: Hashable, answer: T, size: int) -> T:
    _make_read_only(answer, set())
    with _lock:
        answers = _answers[kind]
        answers[key] = answer
        if len(answers) > size:
            answers.popitem(last=False)
    return answer


def _make_read_only(value: object, seen: set[int]) -> None:
    if isinstance(value, np.ndarray):
        value.flags.writeable = False
    elif id(value) not in seen and not callable(value):
        seen.add(id(value))
        fields = value if isinstance(value, dict) else getattr(value, "__dict__", {})
        parts = list(value if isinstance(value, tuple | list) else fields.values())
        if not _PLAIN.issuperset(map(type, parts)):
            for part in parts:
                _make_read_only(part, seen)
