"""The property under test: any input gives a result, or one clear line. It never hangs or takes much memory."""

import re
import resource
import signal
import sys
import warnings
from contextlib import contextmanager

import psutil

from consist import ConsistError

MOST_SECONDS = 10  # of this process's own time, so that a busy machine fails nothing
MOST_BYTES = 2**30
LONGEST_MESSAGE = 1000
CONTROL = re.compile("[\0-\x1f\x7f-\x9f\u2028\u2029]")


class Hang(BaseException):
    """Not an Exception, so that no reader takes it for a fault of the input."""


def _interrupt(*_):
    raise Hang


@contextmanager
def _bounded_time():
    handler = signal.signal(signal.SIGVTALRM, _interrupt)
    signal.setitimer(signal.ITIMER_VIRTUAL, MOST_SECONDS)
    try:
        yield
    except Hang as hang:
        raise AssertionError(f"still at work after {MOST_SECONDS} seconds") from hang
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, handler)


@contextmanager
def _bounded_memory():
    """Turns a huge allocation into a MemoryError, on the one system that enforces the limit."""
    usual = resource.getrlimit(resource.RLIMIT_AS)
    if sys.platform == "linux" and usual[0] == resource.RLIM_INFINITY:
        resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + MOST_BYTES, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_AS, usual)


@contextmanager
def one_line_errors():
    """Lets the project's own error pass if it is one short line, and yields a list that will hold its message."""
    messages = []
    try:
        yield messages
    except ConsistError as error:
        messages.append(message := str(error))
        assert not CONTROL.search(message), f"not one plain line: {message[:200]!r}"
        assert 0 < len(message) <= LONGEST_MESSAGE, f"a message of {len(message)} characters: {message[:200]}"


def complaint(function, *arguments, **options):
    """The message with which the call is refused, or None if it returns."""
    with one_line_errors() as messages, _bounded_time(), _bounded_memory(), warnings.catch_warnings():
        warnings.simplefilter("error", RuntimeWarning)
        function(*arguments, **options)
    return messages[0] if messages else None
