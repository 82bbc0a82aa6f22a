"""One solver on one instance, inside a worker."""

import time
from functools import lru_cache
from pathlib import Path
from typing import Any

import consist
from benchmarks import peers
from benchmarks.instances import SUITES
from consist.model.result import Problem
from consist.runs import one

OURS = "consist"


def warm_up(_: object) -> None:
    one.import_solvers()
    for solvers, problem in ((peers.NETS, "ball"), (peers.COLOURING, "schur")):
        for solve in solvers.values():
            solve(consist.generate_instance(problem, size=8), 2)


@lru_cache(maxsize=1)
def _problem(suite: str, number: int, seed: int, data: Path) -> Problem:
    return SUITES[suite][number].problem(seed, data)


def run(payload: tuple[str, int, int, Path, str, float]) -> dict[str, Any]:
    suite, number, seed, data, solver, limit = payload
    problem, k = _problem(suite, number, seed, data), SUITES[suite][number].k
    start = time.perf_counter()
    if solver != OURS:
        answer = (peers.NETS if suite == "nets" else peers.COLOURING)[solver](problem, k)
        return {"answer": answer, "seconds": time.perf_counter() - start}
    result = consist.solve(problem, k=k, seed=seed, time_limit=limit)
    return {"answer": result.answer.value, "seconds": time.perf_counter() - start, "check": result.seconds["check"]}
