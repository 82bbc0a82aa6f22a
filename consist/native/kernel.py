"""A kernel: a Python function of arrays and numbers, which runs as the machine code that was built from it.

A kernel allocates nothing: its caller owns every array, and none that it writes may overlap another. It returns an int,
or nothing. The plain functions that it calls are compiled along with it. With CONSIST_KERNELS=python it runs as it is
written, and numpy checks every index.
"""

import struct
from collections.abc import Callable
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np

from consist.native import loading
from consist.native.calling import add_entries, parameter_types, table_format
from consist.native.sources import digest_of

P = ParamSpec("P")
T = TypeVar("T")


class Kernel(Generic[P, T]):
    def __init__(self, plain: Callable[P, T]) -> None:
        if plain.__annotations__["return"] not in (int, None):
            raise TypeError("a kernel returns an int, or nothing")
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

    @property
    def digest(self) -> str:
        """Part of the name of its object file, so that a stale one is never found."""
        return digest_of(self.plain, self.types)
