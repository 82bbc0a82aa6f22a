"""Limits and progress for the work in hand.

Long loops call `tick()`, which raises `LimitReached` once a limit set by an enclosing `limited()` has passed.
"""

import math
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeAlias, TypeVar, cast

from consist.model.errors import InputError, LimitReached

T = TypeVar("T")

# A resumable search. After each short slice it yields what that cost, in nominal microseconds: a count of work
# rather than a reading of the clock, so that a schedule built on it repeats exactly.
Steps: TypeAlias = Generator[float, None, T]


@dataclass(frozen=True)
class _Limits:
    deadline: float = math.inf
    memory: int | None = None
    progress: Callable[[str], None] | None = None


_NONE = _Limits()
_current: ContextVar[_Limits] = ContextVar("limits", default=_NONE)


@contextmanager
def limited(
    seconds: float | None = None, memory: int | None = None, progress: Callable[[str], None] | None = None
) -> Iterator[None]:
    if seconds is not None and not seconds >= 0:
        raise InputError(f"the time limit must be 0 seconds or more, not {seconds}")
    outer = _current.get()
    deadline = outer.deadline if seconds is None else min(outer.deadline, time.monotonic() + seconds)
    token = _current.set(_Limits(deadline, memory or outer.memory, progress or outer.progress))
    try:
        yield
    finally:
        _current.reset(token)


def remaining() -> float:
    return _current.get().deadline - time.monotonic()


def tick(status: str = "") -> None:
    limits = _current.get()
    if limits.progress:
        limits.progress(status)
    if time.monotonic() > limits.deadline:
        raise LimitReached("time limit")
    if limits.memory:
        import psutil

        if psutil.Process().memory_info().rss > limits.memory:
            raise LimitReached("memory limit")


def advance(steps: Steps[T], effort: float) -> tuple[T | None, float]:
    """Run a search until it ends or has spent `effort`. Returns its outcome, if any, and what it spent."""
    spent = 0.0
    try:
        while spent < effort:
            tick()
            spent += next(steps)
    except StopIteration as stop:
        return stop.value, spent
    except BaseException:
        steps.close()
        raise
    return None, spent


def finish(steps: Steps[T]) -> T:
    return cast(T, advance(steps, math.inf)[0])
