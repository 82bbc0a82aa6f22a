"""Numeric kernels that are written once, and run interpreted on small work and compiled by numba on large.

Importing numba takes longer than a small instance does. Both forms give the same result to the bit, so the choice
changes only the time. A kernel allocates nothing: its caller owns every array.
"""

import threading
import time
import zlib
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import partial, wraps
from pathlib import Path
from types import FunctionType
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np

from consist.model.clock import tick
from consist.model.errors import LimitReached

P = ParamSpec("P")
T = TypeVar("T")

_PATIENCE = 0.25  # seconds of interpreting, over the life of the process, after which compiled code is the better buy
_STEP = 2e-7  # seconds for one interpreted step
# Reference counts would cost more than the small helpers do, and nothing calls a kernel from C.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_loops: dict[Callable[..., Any], Callable[..., Any]] = {}
_registered: set[Callable[..., Any]] = set()


class Kernel(Generic[P, T]):
    """A function of arrays and numbers. The plain functions that it calls are compiled along with it."""

    interpreted = 0.0  # seconds, over all kernels
    waited = 0.0  # seconds spent waiting for the compiler

    def __init__(self, plain: Callable[P, T]) -> None:
        self.plain = plain
        self._compiled: Callable[P, T] | None = None
        self._building: Future[Callable[P, T]] | None = None

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> T:
        if self._compiled is None:
            self._compiled = self._compile(args)
        return self._compiled(*args, **kwargs)

    def sized(self, steps: float) -> Callable[P, T]:
        """The form that is quicker for a call of about this many steps."""
        if self._compiled is not None or Kernel.interpreted + steps * _STEP > _PATIENCE and steps > 200:
            return self
        return self._timed

    def _timed(self, *args: P.args, **kwargs: P.kwargs) -> T:
        start = time.perf_counter()
        with np.errstate(all="ignore"):
            result = self.plain(*args, **kwargs)
        Kernel.interpreted += time.perf_counter() - start
        if Kernel.interpreted > 4 * _PATIENCE:
            self._compiled = self._compile(args)
        return result

    def _compile(self, args: tuple[Any, ...]) -> Callable[P, T]:
        """Compile beside the main thread, which stays free to honour limits and Ctrl-C."""
        start = time.perf_counter()
        if self._building is None:
            self._building = Future()
            threading.Thread(target=_build_into, args=(self._building, self.plain, args), daemon=True).start()
        try:
            while not wait([self._building], 0.1).done:
                tick("compiling (once for each installation)")
        except LimitReached as limit:
            raise LimitReached(f"{limit}, reached while loading compiled code (slow only the first time)") from None
        finally:
            Kernel.waited += time.perf_counter() - start
        return self._building.result()


def compiled_as(loop: Callable[..., Any]) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """For a whole-array expression, which is quick when interpreted but allocates: the loop to compile instead."""

    def register(plain: Callable[P, T]) -> Callable[P, T]:
        _loops[plain] = loop
        return plain

    return register


def random_below(state: np.ndarray, bound: int) -> int:
    """A seeded integer in [0, bound) from xorshift64*, for compiled kernels. `state` holds one uint64."""
    x = state[0]
    x ^= x >> np.uint64(12)
    x ^= x << np.uint64(25)
    x ^= x >> np.uint64(27)
    state[0] = x
    high = (x * np.uint64(2685821657736338717)) >> np.uint64(32)
    return np.int64((high * np.uint64(bound)) >> np.uint64(32))  # type: ignore[return-value]


def grown(array: np.ndarray, size: int, fill: float = 0) -> np.ndarray:
    """A longer copy, for a kernel that has run out of room."""
    longer = np.zeros(size, array.dtype) if fill == 0 else np.full(size, fill, array.dtype)
    longer[: len(array)] = array
    return longer


def _helpers(function: Any, found: set[Any]) -> set[Any]:
    for name in function.__code__.co_names:
        helper = function.__globals__.get(name)
        if isinstance(helper, FunctionType) and helper not in found:
            found.add(helper)
            _helpers(helper, found)
    return found


def _build(plain: Any, args: tuple[Any, ...]) -> Any:
    import numba
    from numba.extending import overload, register_jitable

    helpers = _helpers(plain, set())
    for helper in helpers - _registered:
        if helper in _loops:
            choose = wraps(helper)(partial(lambda loop, *_: loop, _loops[helper]))
            overload(helper, jit_options={"forceinline": True, **_OPTIONS}, strict=False)(choose)
        else:
            register_jitable(forceinline=True, **_OPTIONS)(helper)
        _registered.add(helper)
    # numba's cache watches only the kernel's own file, so the name carries a digest of its helpers' files.
    files = sorted({helper.__code__.co_filename for helper in helpers})
    digest = zlib.crc32(b"".join(Path(file).read_bytes() for file in files))
    plain.__qualname__ = f"{plain.__name__}_{digest:x}"
    compiled = numba.njit(cache=True, nogil=True, **_OPTIONS)(plain)
    compiled.compile(tuple(numba.typeof(arg) for arg in args))
    return compiled


def _build_into(built: Future[Any], plain: Any, args: tuple[Any, ...]) -> None:
    try:
        built.set_result(_build(plain, args))
    except Exception as error:
        built.set_exception(error)
