"""A kernel: a Python function of arrays and numbers, which runs as the machine code that was built from it.

A kernel allocates nothing: its caller owns every array, and none that it writes may overlap another.
 It returns an int, or nothing. The plain
functions that it calls are compiled along with it. With CONSIST_KERNELS=python it runs as it is written, and numpy
checks every index.
"""

import struct
import sys
import zlib
from collections.abc import Callable
from functools import cached_property
from numbers import Number
from pathlib import Path
from types import FunctionType
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np

from consist.native import loading
from consist.native.calling import Record, add_entries, parameter_types, table_format, walk

P = ParamSpec("P")
T = TypeVar("T")

LOOPS: dict[Callable[..., Any], Callable[..., Any]] = {}  # what to compile in place of a whole-array expression


def compiled_as(loop: Callable[..., Any]) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """For a whole-array expression, which is quick on arrays of rationals but allocates: the loop to compile."""

    def register(plain: Callable[P, T]) -> Callable[P, T]:
        LOOPS[plain] = loop
        return plain

    return register


class Kernel(Generic[P, T]):
    def __init__(self, plain: Callable[P, T]) -> None:
        self.plain, self.types = plain, parameter_types(plain)
        self.name = f"{plain.__module__.removeprefix('consist.')}.{plain.__name__}"
        self._pack = struct.Struct(table_format(self.types)).pack
        self._machine_code: Callable[[bytes], Any] | None = None

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> T:
        return self._run(args, add_entries([], self.types, args))

    def bound(self, first: Any) -> Callable[..., T]:
        """The kernel with its first argument filled in, which spares frequent calls from listing it again."""
        entries, rest = add_entries([], self.types[:1], [first]), self.types[1:]
        return lambda *args: self._run((first, *args), add_entries(entries.copy(), rest, args))

    def _run(self, args: tuple[Any, ...], table: list[Any]) -> T:
        if loading.AS_PYTHON:
            with np.errstate(all="ignore"):
                return self.plain(*args)  # type: ignore[call-arg]
        return self.load()(self._pack(*table))

    def load(self) -> Callable[[bytes], Any]:
        """Its machine code, which the first call loads."""
        self._machine_code = self._machine_code or loading.load(self.name, self.digest)
        return self._machine_code

    @cached_property
    def references(self) -> dict[str, Any]:
        """The global functions and constants that it uses, directly or not, by their full names."""
        found: dict[str, Any] = {}
        waiting: list[Any] = [self.plain]
        while waiting:
            function = waiting.pop()
            for name in function.__code__.co_names:
                value, full_name = function.__globals__.get(name), f"{function.__module__}.{name}"
                if isinstance(value, FunctionType | Number) and full_name not in found:
                    found[full_name] = value
                    if isinstance(value, FunctionType):
                        waiting.append(LOOPS.get(value, value))
        return found

    @cached_property
    def helpers(self) -> set[FunctionType]:
        return {value for value in self.references.values() if isinstance(value, FunctionType)}

    @cached_property
    def digest(self) -> str:
        """Of all that its machine code depends on. It is part of that file's name, so a stale one is never found."""
        records = [own.kind for own in walk(self.types) if isinstance(own, Record)]
        modules = {thing.__module__ for thing in (self.plain, *self.helpers, *records)}
        files = [Path(str(sys.modules[module].__file__)) for module in sorted(modules)]
        files += [Path(__file__).with_name(name) for name in ("arrays.py", "calling.py", "compiling.py")]
        constants = [f"{name}={value}" for name, value in sorted(self.references.items()) if isinstance(value, Number)]
        return f"{zlib.crc32(b''.join(map(Path.read_bytes, files)) + ' '.join(constants).encode()):08x}"
