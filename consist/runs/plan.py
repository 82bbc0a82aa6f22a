"""What batches and studies share: their options, checked before any run, and their engines."""

from collections.abc import Iterable, Sequence
from typing import Any

from consist.engines import ENGINES
from consist.formats.options import Reading
from consist.model import clock, limits
from consist.model.classes import checked_count, named_class
from consist.model.errors import InputError, unknown_name
from consist.runs.one import QUESTION
from consist.runs.outside import parse_solver

_OPTIONS = (*QUESTION, *Reading.__dataclass_fields__)


def split(values: Iterable[Any] | str) -> list[str]:
    """Each of a flag's values, which may be repeated or joined by commas."""
    items = [values] if isinstance(values, str | int | float) else values
    return list(dict.fromkeys(part.strip() for item in items for part in str(item).split(",") if part.strip()))


def checked_options(given: dict[str, Any]) -> dict[str, Any]:
    """In one spelling, without those left at their defaults."""
    options = {name.strip().lower().replace("-", "_"): value for name, value in given.items()}
    options = {"class" if name in ("sought", "kind") else name: value for name, value in options.items()}
    for name in sorted(set(options) - set(_OPTIONS)):
        raise unknown_name("option", name, _OPTIONS)
    options = {name: value for name, value in options.items() if value not in (None, (), [], "")}
    for name in {"header", "negations", "drop_incomplete"} & set(options):
        if not isinstance(options[name], bool):
            raise InputError(f"{name} must be true or false")
    if "k" in options:
        options["k"] = checked_count(options["k"], 1, "-k")
    if "max_errors" in options:
        options["max_errors"] = checked_count(options["max_errors"], 0, "--max-errors", limits.POINTS)
    if "class" in options:
        options["class"] = named_class(str(options["class"]), options.get("k"), options.get("negations", False)).name
    return {name: value for name, value in options.items() if value or name in ("header", "positive")}


def contenders(engines: Sequence[str] | str, solvers: Sequence[str]) -> list[dict[str, Any]]:
    """The `engine` and `command` of each one's runs."""
    known = ["auto", *dict.fromkeys(name for table in ENGINES.values() for name in table)]
    names = [name.lower() for name in split(engines)] or ["auto"]
    for name in set(names) - set(known):
        raise unknown_name("engine", name, known)
    outside = dict(map(parse_solver, solvers))
    if len(outside) < len(solvers) or set(outside) & set(known):
        raise InputError("each --solver needs a name of its own")
    return [{"engine": name} for name in names] + [{"engine": n, "command": command} for n, command in outside.items()]


def checked_limits(time_limit: Any, memory_limit: int | str | None) -> dict[str, Any]:
    if not isinstance(time_limit, int | float | None):
        raise InputError("the time limit must be a number of seconds")
    with clock.limited(time_limit):
        return {
            "time_limit": None if time_limit is None else float(time_limit),
            "memory_limit": limits.bytes_of(memory_limit),
        }
