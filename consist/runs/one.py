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
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import Any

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
    packages = ("consist-solver", "python-sat", "pulp", "numpy", "llvmlite", "python-flint")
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


def import_solvers(_: object = None) -> None:
    """A command imports these when it first needs them. A worker does so at once, or its first run would be slower."""
    for library in ("llvmlite.binding", "flint", "numpy.ma", "numpy.random"):
        import_module(library)
    for engine in ("colouring.lazy", "colouring.lookahead", "colouring.walk", "logic.terms", "nets.conflict"):
        import_module(f"consist.{engine}")
