"""Flags that mean the same wherever they apply."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, TypeAlias

from cyclopts import Parameter

from consist.formats.options import Reading
from consist.model.errors import InputError

Flag: TypeAlias = Annotated[bool, Parameter(negative="", show_default=False)]
Output: TypeAlias = Annotated[str, Parameter(name=["--output", "-o"])]
MaybeOutput: TypeAlias = Annotated[str | None, Parameter(name=["--output", "-o"])]
K: TypeAlias = Annotated[str | None, Parameter(name="-k")]
ReadingFlags: TypeAlias = Annotated[Reading, Parameter(name="*", group="Reading", show_default=False)]
AS_WRITTEN = Reading()


@dataclass(frozen=True, kw_only=True)
class Question:
    """What is sought.

    Parameters
    ----------
    kind
        For a table: and-net (the default), or-net, three-node-net, halfspace, conjunction, disjunction, k-dnf, k-cnf,
        k-term-dnf, k-clause-cnf or decision-list.
    k
        Units, terms, width or colours, or min. Default 2; 1 for decision-list.
    negations
        Let rules also test column != value.
    """

    kind: Annotated[str | None, Parameter(name="--class")] = None
    k: K = None
    negations: Flag = False


@dataclass(frozen=True, kw_only=True)
class Limits:
    """For each instance.

    Parameters
    ----------
    time_limit
        Seconds.
    memory_limit
        Such as 500M or 4G.
    """

    time_limit: float | None = None
    memory_limit: str | None = None


QuestionFlags: TypeAlias = Annotated[Question, Parameter(name="*", group="Question")]
LimitFlags: TypeAlias = Annotated[Limits, Parameter(name="*", group="Limits")]
USUAL, UNLIMITED = Question(), Limits()


def check_outputs(inputs: list[str | None], outputs: list[str | None]) -> None:
    """Before any work: an output must not replace an input or another output, and must have a folder to go in."""
    taken = [Path(path).resolve() for path in inputs if path not in (None, "-") and path]
    for name in filter(None, outputs):
        path = Path(name).resolve()
        if name != "-" and (path in taken or path.exists() and any(t.exists() and path.samefile(t) for t in taken)):
            raise InputError(f"{name}: this file is already an input or an output of the command")
        if name != "-" and (path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK)):
            raise InputError(f"{name}: cannot write a file there")
        taken.append(path)
