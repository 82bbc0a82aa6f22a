"""One run of a batch, inside a worker."""

import os
import platform
import re
import resource
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from consist import dispatch
from consist.formats.answers import result_json
from consist.formats.certificate import certificate_text
from consist.formats.options import Reading
from consist.formats.reader import load, load_bytes
from consist.generate.families import generate_instance
from consist.model import clock
from consist.model.errors import ConsistError, InternalError, LimitReached
from consist.model.result import Result
from consist.runs.outside import run_outside

QUESTION = ("class", "k", "negations", "max_errors")


@dataclass(frozen=True)
class Run:
    """The input is `data`, or else what `family` makes of `parameters`."""

    file: str
    options: dict[str, Any]  # those of QUESTION, and the fields of Reading
    engine: str = "auto"
    command: str | None = None  # of an outside solver
    seed: int = 0
    time_limit: float | None = None
    memory_limit: int | None = None
    check: bool = True
    certificate: bool = False
    expected: str | None = None
    data: bytes = field(default=b"", repr=False)
    family: str | None = None
    parameters: dict[str, float] = field(default_factory=dict)


@cache
def surroundings() -> dict[str, Any]:
    packages = ("consist-solver", "python-sat", "pulp", "numpy", "numba", "python-flint")
    processor = platform.processor()
    with suppress(OSError, IndexError):
        processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[0]
    machine = {"system": platform.platform(), "processor": processor, "cores": os.cpu_count()}
    return {
        "versions": {"python": platform.python_version()} | {name: version(name) for name in packages},
        "machine": machine,
    }


def _reset_peak() -> None:
    with suppress(OSError):
        Path("/proc/self/clear_refs").write_bytes(b"5")


def _peak() -> int:
    """Of this run on Linux; elsewhere, of the worker so far."""
    with suppress(OSError, IndexError):
        return 1024 * int(re.findall(rb"VmHWM:\s*(\d+)", Path("/proc/self/status").read_bytes())[0])
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def _answer(run: Run, start: float) -> Result | dict[str, Any]:
    """An outside solver's comes as fields."""
    options = dict(run.options)
    kind, k, negations, errors = (options.pop(name, None) for name in QUESTION)
    if run.family:
        loaded, start = load(generate_instance(run.family, **run.parameters), Reading()), time.perf_counter()
    else:
        loaded = load_bytes(run.data, run.file, Reading(**options))
    read = time.perf_counter() - start
    sought = dispatch.class_for(loaded.problem, kind, k, bool(negations))
    if run.command:
        return run_outside(run.command, loaded.problem, sought, errors)
    result = dispatch.solve(loaded, sought, max_errors=errors or 0, engine=run.engine, seed=run.seed, check=run.check)
    result.seconds.update(read=read, total=read + result.seconds["total"])
    return replace(result, shrink=None)


def execute(run: Run) -> dict[str, Any] | Callable[[], dict[str, Any]]:
    """The fields of the run's line. Writing out a certificate is left for the worker to do off the clock."""
    _reset_peak()
    start = time.perf_counter()
    try:
        with clock.limited(run.time_limit):
            answer = _answer(run, start)
    except (LimitReached, MemoryError) as limit:
        answer = {"answer": "unknown", "reason": str(limit) or "out of memory"}
    except InternalError as error:
        answer = {"answer": "error", "reason": str(error), "check": "invalid"}
    except ConsistError as error:
        answer = {"answer": "error", "reason": str(error)}
    fields = result_json(answer) if isinstance(answer, Result) else answer
    fields = {"seconds": {"total": time.perf_counter() - start}} | fields | {"peak_memory": _peak()} | surroundings()
    if run.certificate and isinstance(result := answer, Result) and result.certified is not None:
        return lambda: fields | {"certificate": certificate_text(result)}
    return fields


def warm_up(_: object = None) -> None:
    """Load every compiled kernel, so that no instance's time includes it."""
    from consist.colouring.lookahead import Lookahead
    from consist.colouring.simplify import Piece
    from consist.colouring.walk import Walk
    from consist.formats.numbers import scan
    from consist.model.encoding import encode
    from consist.native.kernel import Kernel

    Kernel.interpreted = np.inf
    scan("1\x1f", 1, "point", 10**9)
    graph: Any = generate_instance("random", size=60, density=1.0)
    clock.finish(Lookahead(encode(graph.sets, 60, 2)).run())
    for weighted in (False, True):
        clock.finish(Walk(Piece.of(graph.sets, np.arange(60)), 2, 0, weighted).run())
    table = generate_instance("ball", size=60, dimensions=4)
    wide = generate_instance("random-labels", size=50, dimensions=20)
    for problem, errors in ((graph, 0), (table, 0), (table, 1), (wide, 0)):
        dispatch.solve(problem, k=2 - errors, max_errors=errors)
    surroundings()
