"""consist solve"""

import time
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

from consist import dispatch
from consist.cli import answer
from consist.cli.flags import AS_WRITTEN, UNLIMITED, USUAL, Flag, LimitFlags, QuestionFlags, ReadingFlags
from consist.cli.terminal import Progress, flush, note, say
from consist.formats.answers import result_json
from consist.formats.certificate import save
from consist.formats.jsontext import json_text
from consist.formats.options import Loaded
from consist.formats.reader import load
from consist.formats.source import check_outputs
from consist.model import clock
from consist.model.encoding import has_colour, variables
from consist.model.errors import InputError, InternalError, LimitReached
from consist.model.hypergraph import Assignment, Colouring
from consist.model.limits import bytes_of
from consist.model.result import Answer, Interrupted, Result

_COMPETITION = {Answer.YES: ("SATISFIABLE", 10), Answer.NO: ("UNSATISFIABLE", 20), Answer.UNKNOWN: ("UNKNOWN", 0)}


def _compete(result: Result) -> None:
    """A colouring's `v` lines are a model of the CNF that `export` writes, up to the naming of colours."""
    say(f"s {_COMPETITION[result.answer][0]}")
    witness, k = result.witness, result.k or 1
    if result.answer == Answer.YES and isinstance(witness, Assignment | Colouring):
        if isinstance(witness, Colouring):
            true = {has_colour(point, colour, k) for point, colour in enumerate(witness.colours)}
            witness = Assignment([v in true for v in range(1, variables(len(witness.points), k) + 1)])
        literals = [*witness.literals, 0]
        say("\n".join("v " + " ".join(map(str, literals[i : i + 12])) for i in range(0, len(literals), 12)))


def _save(result: Result, path: str) -> None:
    if result.certified is None:
        note("There is no answer, so no certificate was written.")
        return
    save(result, path)
    if result.unchecked is not None:
        note(f"The evidence in {path} has not been checked. consist check will do that.")


def _report(result: Result, loaded: Loaded | None, json: bool, competition: bool) -> None:
    """The answer comes out whatever happens: unshrunk after Ctrl-C, and on stderr if stdout takes nothing."""
    try:
        if not competition:
            _ = result.culprits
    except KeyboardInterrupt:
        _report(replace(result, shrink=None), loaded, json, competition)
        raise
    if competition:
        _compete(result)
    elif json:
        say(json_text(result_json(result)))
    elif loaded:
        answer.show(loaded.problem, result)
    else:
        say(answer.headline(result))
    try:
        flush()
    except OSError as error:
        if not isinstance(error, BrokenPipeError):
            note(answer.headline(result))
        raise


def solve(
    file: str,
    /,
    *,
    question: QuestionFlags = USUAL,
    max_errors: str = "0",
    engine: str = "auto",
    certificate: str | None = None,
    plot: str | None = None,
    json: Flag = False,
    competition: Flag = False,
    check: bool = True,
    seed: int = 0,
    jobs: int = 1,
    limits: LimitFlags = UNLIMITED,
    reading: ReadingFlags = AS_WRITTEN,
) -> int:
    """Decide a table, hypergraph, CNF or graph.

    Parameters
    ----------
    file
        The input, or - for standard input.
    max_errors
        Rows that the hypothesis may get wrong, or min.
    engine
        auto, conflict, ilp, portfolio, sat, direct, online or brute, as the class allows.
    certificate
        Save the witness, or the evidence for a no, to this file.
    plot
        Draw two-column data to this .png, .svg or .pdf file.
    json
        Print one JSON object and nothing else.
    competition
        Print SAT-competition s and v lines, and exit with 10, 20 or 0.
    check
        Check the evidence for a no or a lower bound before it is reported. A witness is always checked.
    seed
        One job with one seed repeats its result.
    jobs
        Cores for long refutations of hypergraphs and formulas.
    """
    if json and competition:
        raise InputError("--json and --competition cannot be combined")
    check_outputs([file], [certificate, plot])
    start, quiet, loaded = time.perf_counter(), json or competition, None
    interruption: Interrupted | None = None
    with Progress() as progress, clock.limited(limits.time_limit, bytes_of(limits.memory_limit), progress):
        try:
            loaded = load(file, reading)
        except LimitReached as limit:
            result = dispatch.unread(limit, start)
        else:
            read = time.perf_counter() - start
            sought = dispatch.class_for(loaded.problem, question.kind, question.k, question.negations)
            if plot:
                from consist.drawing import planes

                sample = planes.plottable(loaded.problem, plot)
            (note if quiet else say)(" ".join(loaded.notes) + "\n" * (not quiet))
            options: Any = {"max_errors": max_errors, "engine": engine, "seed": seed, "jobs": jobs, "check": check}
            try:
                result = dispatch.solve(loaded, sought, **options)
            except Interrupted as caught:
                result, interruption = caught.result, caught
            except InternalError as error:
                if certificate and error.result is not None:
                    _save(error.result, certificate)
                raise
            result.seconds.update(read=read, total=read + result.seconds["total"])
    with ExitStack() as outputs:  # last first; each is tried, whatever became of the others
        if plot and loaded:
            outputs.callback(planes.plot, sample, result, plot)
        outputs.callback(_report, result, loaded, json, competition)
        if certificate:
            outputs.callback(_save, result, certificate)
    if interruption:
        raise interruption
    if competition:
        return _COMPETITION[result.answer][1]
    return 3 if result.answer == Answer.UNKNOWN else 0
