"""A user's own solver: a command that reads DIMACS or MPS."""

import re
import shlex
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

from consist.checking.witness import check_witness
from consist.exporting import as_cnf, write_encoding
from consist.model.classes import Assignments, HypothesisClass
from consist.model.errors import ConsistError, InputError
from consist.model.hypergraph import Assignment
from consist.model.result import Problem


def parse_solver(text: str) -> tuple[str, str]:
    """The name and the command in NAME=COMMAND."""
    name, _, command = text.partition("=")
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise InputError(f"--solver {name}: {error}") from None
    if not name or not words or ("{cnf}" in command) == ("{mps}" in command):
        raise InputError("--solver takes NAME=COMMAND, where the command has {cnf} or {mps} for its input file")
    return name, command


def _claim(output: str, code: int, form: str) -> str:
    if code == 20 or re.search(r"(?m)^(s )?UNSAT(ISFIABLE)?\s*$", output):
        return "no"
    if code == 10 or re.search(r"(?m)^(s )?SAT(ISFIABLE)?\s*$", output):
        return "yes"
    verdicts = re.findall(r"(?i)\b(infeasible|optimal)\b", output) if form == "mps" else []
    if code and not verdicts:
        raise ConsistError(f"the solver exited with {code}: {output.strip()[-200:]}")
    return "unknown" if not verdicts else "yes" if verdicts[-1].lower() == "optimal" else "no"


def run_outside(command: str, problem: Problem, sought: HypothesisClass, errors: object) -> dict[str, Any]:
    """The answer is the solver's own claim, and `check` says "claimed" unless it printed a model that holds."""
    if errors not in (None, 0, "0"):
        raise InputError("an outside solver cannot take --max-errors")
    form, start = "cnf" if "{cnf}" in command else "mps", time.perf_counter()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"instance.{form}")
        write_encoding(problem, sought, path, form)
        words = [word.replace(f"{{{form}}}", str(path)) for word in shlex.split(command)]
        try:
            done = subprocess.run(words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace")
        except OSError as error:
            raise ConsistError(f"cannot run {words[0]}: {error.strerror}") from None
    seconds = time.perf_counter() - start
    answer, check = _claim(done.stdout, done.returncode, form), "claimed"
    if answer == "yes" and form == "cnf" and (lines := re.findall(r"(?m)^v (.*)", done.stdout)):
        formula, true = as_cnf(problem, sought, int(sought.k)), set(" ".join(lines).split())
        check_witness(formula, Assignments(), 1, Assignment([str(v + 1) in true for v in range(formula.variables)]))
        check = "valid"
    reason = "the solver gave no answer" if answer == "unknown" else None
    return {
        "answer": answer,
        "reason": reason,
        "class": sought.name,
        "k": sought.k,
        "check": check,
        "seconds": {"total": seconds},
    }
