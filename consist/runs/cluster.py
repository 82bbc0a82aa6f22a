"""The same tasks on Dask. Each Dask thread keeps a worker of ours, so limits hold there as they do locally."""

import threading
import uuid
from collections.abc import Generator, Iterable
from contextlib import suppress
from itertools import islice
from typing import Any

from consist.model.clock import tick
from consist.model.errors import ConsistError
from consist.runs.pool import Ended, Task, Worker, check_setup

_workers: dict[tuple[str, int], Worker] = {}


def _run_here(run: str, task: Task, setup: Task | None) -> Ended:
    key = run, threading.get_ident()
    if key not in _workers or not _workers[key].alive:
        for stale in [other for other in list(_workers) if other[1] == key[1]]:
            _workers.pop(stale).stop()
        _workers[key] = Worker(setup)
        check_setup(_workers[key].result())
    worker = _workers[key]
    worker.begin(task)
    return worker.result()


def _dismiss(run: str) -> None:
    for key in [key for key in list(_workers) if key[0] == run]:
        _workers.pop(key).stop()


def run_on_cluster(
    tasks: Iterable[tuple[Any, Task]], address: str, setup: Task | None
) -> Generator[tuple[Any, Ended], None, None]:
    """Payloads carry their input's bytes, so no file system is shared. Dask reruns the tasks of a lost worker."""
    try:
        import distributed
    except ImportError:
        raise ConsistError("--scheduler needs Dask: install the project with its dask extra") from None
    try:
        client = distributed.Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ConsistError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    pending, run = iter(tasks), uuid.uuid4().hex
    flying: dict[Any, Any] = {}
    try:
        while True:
            window = 4 * max(2, sum(client.nthreads().values()))
            for tag, task in islice(pending, max(0, window - len(flying))):
                flying[client.submit(_run_here, run, task, setup, pure=False)] = tag
            if not flying:
                return
            tick()
            with client.as_current(), suppress(TimeoutError, distributed.CancelledError):
                distributed.wait(list(flying), timeout=0.5, return_when="FIRST_COMPLETED")
            for future in [future for future in flying if future.done()]:
                if future.cancelled():
                    raise ConsistError(f"lost the Dask scheduler at {address}; the same command resumes")
                failure = future.exception()
                yield flying.pop(future), Ended("crash", f"Dask: {failure}") if failure else future.result()
    finally:
        if client.status == "running":
            client.cancel(list(flying))
            client.run(_dismiss, run, on_error="ignore")
        client.close()
