"""What a kernel is compiled from: the functions that it calls, the constants that it reads, and a digest of it all."""

import sys
import zlib
from collections.abc import Callable, Iterator, Sequence
from numbers import Number
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, ParamSpec, TypeVar

import numpy as np

from consist.native.arrays import ArrayType
from consist.native.calling import Record, Type, walk

P = ParamSpec("P")
T = TypeVar("T")

_CONSTANT = Number | tuple | np.ndarray | np.generic
_COMPILER = ("arrays.py", "calling.py", "compiling.py")
LOOPS: dict[Callable[..., Any], Callable[..., Any]] = {}  # what to compile in place of a whole-array expression


def compiled_as(loop: Callable[..., Any]) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """For a whole-array expression, which is quick on arrays of rationals but allocates: the loop to compile."""

    def register(plain: Callable[P, T]) -> Callable[P, T]:
        LOOPS[plain] = loop
        return plain

    return register


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names(inner)


def _globals_of(function: FunctionType) -> Iterator[tuple[str, Any]]:
    """By full name, with the constants that it may read as attributes of modules."""
    names = set(_names(function.__code__))
    for name in names & function.__globals__.keys():
        value = function.__globals__[name]
        if isinstance(value, ModuleType):
            for attribute in names & vars(value).keys():
                if isinstance(vars(value)[attribute], _CONSTANT):
                    yield f"{value.__name__}.{attribute}", vars(value)[attribute]
        elif isinstance(value, FunctionType | _CONSTANT):
            yield f"{function.__module__}.{name}", value


def _spelt(constant: Any) -> str:
    if isinstance(constant, tuple):
        return f"({','.join(map(_spelt, constant))})"
    return f"{np.asarray(constant).dtype}:{np.asarray(constant).tolist()}"


def references(plain: Any) -> dict[str, Any]:
    """The global functions and constants that a function uses, directly or not, by their full names."""
    found: dict[str, Any] = {}
    waiting = [plain]
    while waiting:
        for full_name, value in _globals_of(waiting.pop()):
            if full_name not in found:
                found[full_name] = value
                if isinstance(value, FunctionType):
                    waiting.append(LOOPS.get(value, value))
    return found


def digest_of(plain: Any, types: Sequence[Type]) -> str:
    """Of all that the machine code depends on. The types are those in memory, in case a file has changed since."""
    used = sorted(references(plain).items())
    records = [own.kind for own in walk(types) if isinstance(own, Record)]
    modules = {thing.__module__ for thing in (plain, *records, *(value for _, value in used if callable(value)))}
    files = [Path(str(sys.modules[module].__file__)) for module in sorted(modules)]
    files += map(Path(__file__).with_name, _COMPILER)
    constants = [f"{name}={_spelt(value)}" for name, value in used if not callable(value)]
    layout = [f"{own.dtype.name}/{own.axes}" for own in walk(types) if isinstance(own, ArrayType)]
    return f"{zlib.crc32(b''.join(map(Path.read_bytes, files)) + ' '.join(constants + layout).encode()):08x}"
