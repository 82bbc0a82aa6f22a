"""What outside solvers say of their runs, in their logs and their solution files.

Each pattern matches whole lines, and was seen from the version named. Words such as "optimal" and "infeasible" prove
nothing elsewhere: solvers also use them of relaxations, heuristics and subproblems.
"""

import re
from enum import Enum, auto

NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"


class Status(Enum):
    FEASIBLE = auto()
    LP_FEASIBLE = auto()  # which settles only a model without integer variables
    INFEASIBLE = auto()
    TIMED_OUT = auto()
    STOPPED = auto()  # on any other limit
    NO_SOLUTION = auto()  # so any values given are placeholders, or those of a relaxation


Lines = dict[Status, tuple[str, ...]]

_COMPETITION: Lines = {
    Status.FEASIBLE: (r"s SAT(ISFIABLE)?",),
    Status.INFEASIBLE: (r"s UNSAT(ISFIABLE)?",),
    Status.STOPPED: (r"s UNKNOWN",),
}

SAT_LINES: dict[str, Lines] = {
    "SAT competition": _COMPETITION,
    "MiniSat 2.2": {
        Status.FEASIBLE: (r"SAT(ISFIABLE)?",),
        Status.INFEASIBLE: (r"UNSAT(ISFIABLE)?",),
    },
}

MIP_LINES: dict[str, Lines] = {
    "SAT competition": _COMPETITION,
    "CBC 2.10 and its development versions in cbcbox 2.929 and 2.939": {
        Status.FEASIBLE: (
            r"Result - Optimal solution found( \(within gap tolerance\))?",
            r"Optimal( \(within gap tolerance\))? - objective value \S+\.\d{8}",
        ),
        Status.LP_FEASIBLE: (r"Optimal objective \S+ - \d+ iterations .*", r"✔ Optimal — Obj: .*"),
        Status.INFEASIBLE: (
            r"Result - (Problem proven|Linear relaxation) infeasible",
            r"Problem is infeasible(!| - \S+ seconds)",
            r"Pre-processing says infeasible or unbounded",  # every variable of ours has bounds
            r"PrimalInfeasible objective \S+ - \d+ iterations .*",
            r"(Integer infeasible|Infeasible) - objective value \S+",
        ),
        Status.TIMED_OUT: (
            r"Result - Stopped on time limit",
            r"LP relaxation stopped on time limit - \S+ seconds",
            r"Stopped on time( \(.*\))? - objective value \S+",
        ),
        Status.STOPPED: (
            r"Result - Stopped on (node|solution) limit",
            r"Problem is stopped - \S+ seconds",
            r"Stopped on iterations( \(.*\))? - objective value \S+",
        ),
        Status.NO_SOLUTION: (
            r"Problem is stopped - \S+ seconds",
            r"Stopped on \w+ \(.*no integer solution.*\) - objective value \S+",
        ),
    },
    "GLPK 5.0": {
        Status.FEASIBLE: (r"INTEGER OPTIMAL SOLUTION FOUND", r"Status: +INTEGER (NON-)?OPTIMAL"),
        Status.LP_FEASIBLE: (r"OPTIMAL (LP )?SOLUTION FOUND", r"Status: +OPTIMAL"),
        Status.INFEASIBLE: (
            r"(PROBLEM|LP) HAS NO PRIMAL FEASIBLE SOLUTION",
            r"PROBLEM HAS NO INTEGER FEASIBLE SOLUTION",
            r"Status: +INTEGER EMPTY",
        ),
        Status.TIMED_OUT: (r"TIME LIMIT EXCEEDED; SEARCH TERMINATED",),
        Status.NO_SOLUTION: (r"Status: +(INTEGER )?UNDEFINED",),
    },
    "Gurobi 14.0": {
        Status.FEASIBLE: (r"Optimal solution found \(tolerance \S+\)",),
        Status.LP_FEASIBLE: (r"Optimal objective +\S+",),
        Status.INFEASIBLE: (r"Model is infeasible", r"Infeasible model"),
        Status.TIMED_OUT: (r"Time limit reached",),
        Status.STOPPED: (r"(Node|Solution) limit reached",),
    },
    "HiGHS 1.15": {
        Status.FEASIBLE: (r"  Status +Optimal", r"  Solution status +feasible", r"Model status\nOptimal"),
        Status.LP_FEASIBLE: (r"Model status +: Optimal",),
        Status.INFEASIBLE: (r"(  Status +|Model status +: |Model status\n)Infeasible",),
        Status.TIMED_OUT: (r"(  Status +|Model status +: |Model status\n)Time limit reached",),
        Status.NO_SOLUTION: (r"# Primal solution values\nInfeasible",),
    },
    "SCIP 10.1": {
        Status.FEASIBLE: (
            r"SCIP Status +: problem is solved \[optimal solution found\]",
            r"solution status: optimal solution found",
        ),
        Status.INFEASIBLE: (r"SCIP Status +: problem is solved \[infeasible\]", r"solution status: infeasible"),
        Status.TIMED_OUT: (
            r"SCIP Status +: solving was interrupted \[time limit reached\]",
            r"solution status: time limit reached",
        ),
        Status.STOPPED: (
            r"SCIP Status +: solving was interrupted \[(node|solution) limit reached\]",
            r"solution status: (node|solution) limit reached",
        ),
    },
}

_CBC_LIMIT_OPTION = re.compile(rf"(?:^|\s)-?sec(?:onds)?[ =]({NUMBER})")
_CBC_LIMIT_LINE = re.compile(rf"(?m)^seconds was changed from \S+ to ({NUMBER})")
_CBC_CPU_LINE = re.compile(rf"(?m)^Total time .*\(CPU seconds\): +({NUMBER})")


def statuses_in(text: str, table: dict[str, Lines]) -> set[Status]:
    return {
        status
        for lines in table.values()
        for status, patterns in lines.items()
        if any(re.search(rf"(?m)^(?:{pattern}) *$", text) for pattern in patterns)
    }


def cbc_used_its_time(command: str, output: str, wall_seconds: float) -> bool:
    """When time runs out in its preprocessing, CBC calls a feasible model infeasible, and prints nothing of a limit.

    The limit is in its log unless that is turned off, and may count either wall or CPU seconds.
    """
    limits = _CBC_LIMIT_LINE.findall(output) + _CBC_LIMIT_OPTION.findall(command)
    used = max([wall_seconds, *map(float, _CBC_CPU_LINE.findall(output))])
    return any(0 <= float(limit) <= used for limit in limits)
