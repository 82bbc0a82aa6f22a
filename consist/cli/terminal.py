"""Printing. Control characters in a user's text are shown, never sent to the terminal."""

import re
import shutil
import sys
import time
from collections.abc import Iterable, Sequence
from types import TracebackType

_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def visible(text: str) -> str:
    return _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def say(text: str = "", bold: bool = False) -> None:
    print(f"\x1b[1m{visible(text)}\x1b[0m" if bold and sys.stdout.isatty() else visible(text))


def note(text: str) -> None:
    print(visible(text), file=sys.stderr)


def complain(text: str) -> None:
    note("consist: " + text.replace("\n", "\\n"))


def table(header: Sequence[str], rows: Iterable[Sequence[object]], indent: str = "  ") -> None:
    from rich.cells import cell_len

    lines = [[visible(str(cell)).replace("\n", "\\n") for cell in row] for row in (header, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines)]
    for number, line in enumerate(lines):
        say(
            indent + "  ".join(cell + " " * (w - cell_len(cell)) for cell, w in zip(line, widths)).rstrip(), number == 0
        )


def runs_of(numbers: Sequence[int], most: int = 30) -> str:
    """Such as 1-4, 7, 9."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][1] == number - 1:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    parts = [f"{a}" if a == b else f"{a}, {b}" if a + 1 == b else f"{a}-{b}" for a, b in runs[:most]]
    return ", ".join(parts + ["..."] * (len(runs) > most))


class Progress:
    """One line on a terminal, after the first second; elsewhere a line every five."""

    def __init__(self) -> None:
        self.start, self.live = time.monotonic(), sys.stderr.isatty()
        self.due = self.start + (1 if self.live else 5)
        self.status, self.shown = "", False

    def __call__(self, status: str) -> None:
        passing = status.startswith(("compiling", "reading"))
        self.status = self.status if passing else status or self.status
        if (now := time.monotonic()) >= self.due:
            line = visible(f"[{now - self.start:.0f} s] {status if passing else self.status or 'searching'}")
            if self.live:
                line, self.shown = f"\r{line[: shutil.get_terminal_size().columns - 1]}\x1b[K", True
            print(line, end="" if self.live else "\n", file=sys.stderr, flush=True)
            self.due = now + (0.2 if self.live else 5)

    def __enter__(self) -> "Progress":
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        if self.shown:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
