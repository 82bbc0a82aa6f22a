"""`solve()`, the one entry point, and the table of engines."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pkgutil import resolve_name
from typing import Any

import numpy as np

from consist.checking.witness import check_witness
from consist.formats.options import Loaded, Reading, schema_of
from consist.formats.reader import load
from consist.formats.source import Where
from consist.least.bounds import Bounds
from consist.least.core import irreducible
from consist.least.errors import Decide, Tolerant
from consist.least.size import least_k
from consist.model import clock, limits
from consist.model.classes import AndNet, Assignments, Colours, Count, HypothesisClass, checked_count, named_class
from consist.model.errors import InputError, InvalidCertificate, LimitReached, unknown_name
from consist.model.evidence import Evidence
from consist.model.hypergraph import Formula, Hypergraph
from consist.model.result import Answer, Engine, Job, Outcome, Problem, Result, suits
from consist.model.sample import Sample

_BRUTE = {"brute": "consist.checking.brute:BruteEngine"}
_ONLINE = {"online": "consist.online.consistency:OnlineEngine"}
_NETS = {"conflict": "consist.nets.conflict:ConflictEngine", "ilp": "consist.nets.ilp:IlpEngine", **_BRUTE}

# By family; the first of each is `auto`. Engines are imported on first use.
ENGINES: dict[str, dict[str, str]] = {
    "net": _NETS,
    "three-node": _NETS,
    "terms": {"sat": "consist.logic.terms:TermsEngine", **_ONLINE, **_BRUTE},
    "width": {"direct": "consist.logic.narrow:WidthEngine", **_ONLINE, **_BRUTE},
    "list": {"direct": "consist.logic.narrow:ListEngine", **_ONLINE, **_BRUTE},
    "colouring": {
        "portfolio": "consist.colouring.engines:PortfolioEngine",
        "sat": "consist.colouring.engines:SatEngine",
        **_BRUTE,
    },
    "cnf": {
        "portfolio": "consist.colouring.engines:FormulaPortfolioEngine",
        "sat": "consist.colouring.engines:FormulaSatEngine",
        **_BRUTE,
    },
}


def class_for(
    problem: Problem, name: str | None = None, k: Count | str | None = None, negations: bool = False
) -> HypothesisClass:
    """The named class, or the one that this kind of input implies."""
    default = Colours if isinstance(problem, Hypergraph) else Assignments if isinstance(problem, Formula) else AndNet
    return named_class(name or default.name, k, negations)


def _engines(sought: HypothesisClass) -> dict[str, str]:
    engines = ENGINES[sought.family]
    one_term = sought.family == "terms" and sought.fixed  # which needs no SAT solver
    return {"direct": engines["sat"], **engines} if one_term else engines


def engine_name(sought: HypothesisClass, name: str) -> str:
    engines = _engines(sought)
    if name.lower() not in ("auto", *engines):
        raise unknown_name(f"{sought.name} engine", name, ["auto", *engines])
    return next(iter(engines)) if name.lower() == "auto" else name.lower()


def engine_for(problem: Problem, sought: HypothesisClass, name: str, job: Job) -> Engine:
    build = resolve_name(_engines(sought)[engine_name(sought, name)])
    if sought.family == "three-node":
        from consist.nets.three_node import EitherGate

        return EitherGate(lambda gate: build(problem, gate, job))
    return build(problem, sought, job)


def solve(
    problem: Problem | Loaded | Where,
    sought: HypothesisClass | type[HypothesisClass] | str | None = None,
    *,
    k: Count | None = None,
    max_errors: Count = 0,
    engine: str = "auto",
    time_limit: float | None = None,
    memory_limit: int | None = None,
    seed: int = 0,
    jobs: int = 1,
    progress: Callable[[str], None] | None = None,
    **reading: Any,
) -> Result:
    """Decide whether anything in a class fits a problem, or the file that holds one.

    `sought` is a class or its name: by default an AND-net for a table, and a colouring for a hypergraph. `reading`
    takes the options of `read` for a file. `time_limit` is in seconds and `memory_limit` in bytes.
    """
    start = time.perf_counter()
    with clock.limited(time_limit, memory_limit, progress):
        try:
            loaded = problem if isinstance(problem, Loaded) else load(problem, Reading(**reading))
        except LimitReached as limit:
            return unread(limit, start)
        problem = loaded.problem
        if not isinstance(sought, HypothesisClass):
            sought = class_for(problem, sought.name if isinstance(sought, type) else sought, k)
        elif k is not None:
            sought = replace(sought, k=k)
        read = time.perf_counter() - start
        result = _solve(
            problem, sought, checked_count(max_errors, 0, "--max-errors", limits.POINTS), engine, seed, jobs
        )
    result.seconds.update(read=read, total=time.perf_counter() - start)
    result.reading.update(loaded.reading or ({"table": schema_of(problem)} if isinstance(problem, Sample) else {}))
    return result


def unread(limit: LimitReached, start: float) -> Result:
    seconds = dict.fromkeys(("read", "total"), time.perf_counter() - start) | {"search": 0.0, "check": 0.0}
    return Result(Answer.UNKNOWN, AndNet(), errors=None, reason=f"{limit} while reading", seconds=seconds)


def _solve(problem: Problem, sought: HypothesisClass, max_errors: Count, engine: str, seed: int, jobs: int) -> Result:
    if not suits(sought, problem):
        kind = {Sample: "table", Hypergraph: "hypergraph", Formula: "formula"}[type(problem)]
        raise InputError(f"the class {sought.name} does not apply to a {kind}")
    if max_errors and not isinstance(problem, Sample):
        raise InputError("--max-errors applies to tables only")
    if max_errors == sought.k == "min":
        raise InputError("only one of -k and --max-errors can be min")
    if seed < 0 or jobs < 1:
        raise InputError("--seed must be 0 or more, and --jobs 1 or more")
    name, job, start = engine_name(sought, engine), Job(seed, jobs), time.perf_counter()
    bounds, reason = Bounds(1 if sought.k == "min" else 0), None
    try:
        _search(problem, sought, max_errors, name, job, bounds)
    except LimitReached as limit:
        reason = str(limit)
    except MemoryError:
        reason = "out of memory"
    searched = time.perf_counter()
    k = bounds.upper if sought.k == "min" else sought.k
    wrong = np.zeros(0, np.int64)
    if bounds.witness is not None and k is not None:
        allowed = len(problem) if max_errors == "min" or max_errors and reason else max_errors
        try:
            wrong = check_witness(problem, sought, k, bounds.witness, allowed)
        except InvalidCertificate as fault:
            raise RuntimeError(f"the {name} engine returned a witness that fails its check: {fault}") from None
    answer = Answer.UNKNOWN if reason else Answer.NO if bounds.witness is None else Answer.YES
    checking = time.perf_counter() - searched + job.checking
    return Result(
        answer,
        sought,
        k,
        max_errors,
        errors=None if bounds.witness is None else len(wrong),
        witness=bounds.witness,
        evidence=bounds.evidence,
        reason=reason,
        bounds=(bounds.lower or 0, bounds.upper) if reason and (sought.k == "min" or max_errors) else None,
        wrong=wrong.tolist(),
        engine=name,
        ilp_verdict=job.ilp_verdict,
        ilp_overruled=job.ilp_overruled,
        seconds={"read": 0.0, "search": searched - start - job.checking, "check": checking},
        shrink=partial(_shrink, problem, sought, max_errors, bounds.evidence, clock.remaining()),
    )


def _tolerant(sample: Sample, sought: HypothesisClass, errors: Count, name: str, job: Job) -> Tolerant:
    def at(k: int) -> Decide:
        return lambda rows: engine_for(sample.take(rows), sought, name, job).decide(k)

    quick = None
    if sought.family == "net" and engine_name(sought, name) == "conflict":
        quick = partial(resolve_name("consist.nets.probe:PlaneProbe"), sample, sought.dual)
    return Tolerant(sample, at, quick, None if errors == "min" else errors, job.seed)


def _engine(problem: Problem, sought: HypothesisClass, errors: Count, name: str, job: Job) -> Engine:
    if errors and isinstance(problem, Sample):
        return _tolerant(problem, sought, errors, name, job)
    return engine_for(problem, sought, name, job)


def _search(problem: Problem, sought: HypothesisClass, errors: Count, name: str, job: Job, bounds: Bounds) -> None:
    engine = _engine(problem, sought, errors, name, job)
    if sought.k == "min":
        least_k(engine, sought, bounds)
    elif isinstance(engine, Tolerant):
        clock.finish(engine.minimise(sought.k, bounds))
        if errors != "min":
            bounds.witness = None if bounds.evidence else bounds.witness
    elif isinstance(outcome := clock.finish(engine.decide(sought.k)), Evidence):
        bounds.evidence = outcome
    else:
        bounds.witness = outcome


def _shrink(
    problem: Problem, sought: HypothesisClass, errors: Count, evidence: Any, seconds: float
) -> tuple[np.ndarray, bool]:
    def decide(parts: np.ndarray) -> clock.Steps[Outcome]:
        k = sought.k if isinstance(sought.k, int) else limits.K
        return _engine(problem.take(parts), sought, errors, "auto", Job()).decide(k)

    if isinstance(problem, Sample) and not errors and problem.clash:
        return np.array(problem.clash), True
    with clock.limited(max(0, seconds)):
        return irreducible(decide, evidence.parts)
