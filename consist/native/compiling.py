"""Compiles a kernel: numba turns it into LLVM's language once, and LLVM makes an object file for each processor.

Only the build imports this.
"""

import os
import re
from collections.abc import Iterator, Sequence
from functools import partial, wraps
from itertools import count, islice
from typing import Any

# Numba is to assume nothing about the processor, and to leave vector instructions to the pass for each one.
os.environ |= {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": "", "NUMBA_DISABLE_JIT": "0", "NUMBA_OPT": "0"}
os.environ |= {"NUMBA_LOOP_VECTORIZE": "0", "NUMBA_SLP_VECTORIZE": "0", "NUMBA_BOUNDSCHECK": "0"}

import numba
from llvmlite import binding
from numba import types
from numba.extending import intrinsic, overload, register_jitable

from consist.native.arrays import ArrayType
from consist.native.calling import Record, Type
from consist.native.kernel import Kernel
from consist.native.loading import symbol
from consist.native.sources import LOOPS, references

# Without reference counts, the machine code needs nothing from numba or from Python.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cpython_wrapper": True}
_C_LIBRARY = {"memcpy", "memmove", "memset"}
# An array's data among the parameters of a function's definition. Arrays never overlap, and LLVM must be told so.
_ARRAY_DATA = re.compile(r"ptr (%arg\.[\w.]+\.4)(?=, \w+ %arg\.)")
_registered: set[Any] = set()


def _numba_type(own: Type) -> Any:
    if isinstance(own, Record):
        return types.BaseTuple.from_types(list(map(_numba_type, own.fields)), own.kind)
    if isinstance(own, ArrayType):
        return types.Array(numba.from_dtype(own.dtype), own.axes, "C")
    return {int: types.int64, float: types.float64, bool: types.boolean}[own]


def _value(context: Any, builder: Any, kind: Any, entries: Iterator[Any]) -> Any:
    """Emits the instructions that make a value of this type from the next entries of the table."""
    if isinstance(kind, types.BaseTuple):
        return context.make_tuple(builder, kind, [_value(context, builder, field, entries) for field in kind])
    if kind == types.float64:
        return builder.bitcast(next(entries), context.get_value_type(kind))
    if not isinstance(kind, types.Array):
        return context.cast(builder, next(entries), types.int64, kind)
    array = context.make_array(kind)(context, builder)
    data, shape = builder.inttoptr(next(entries), array.data.type), list(islice(entries, kind.ndim))
    strides = [context.get_constant(types.intp, context.get_abi_sizeof(context.get_data_type(kind.dtype)))]
    for length in reversed(shape[1:]):
        strides.insert(0, builder.mul(strides[0], length))
    context.populate_array(array, data=data, shape=shape, strides=strides, itemsize=strides[-1], meminfo=None)
    return array._getvalue()


def _reader(parameters: Sequence[Type]) -> Any:
    """A compiled function from the table to the tuple of arguments."""
    kind = types.Tuple(list(map(_numba_type, parameters)))

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        addresses = (builder.gep(arguments[0], [context.get_constant(types.intp, i)]) for i in count())
        return _value(context, builder, kind, map(builder.load, addresses))

    return intrinsic(lambda context, table: (kind(table), emit))


def _register(helper: Any, is_inlined: bool) -> None:
    options = _OPTIONS | {"no_cfunc_wrapper": True, "forceinline": is_inlined}
    if helper in LOOPS:
        choose = wraps(helper)(partial(lambda loop, *_: loop, LOOPS[helper]))
        overload(helper, jit_options=options, strict=False)(choose)
    else:
        register_jitable(**options)(helper)
    _registered.add(helper)


def translated(kernel: Kernel) -> tuple[str, str]:
    """The kernel in LLVM's language, and the name of the function there that takes the table."""
    for function in {kernel.plain, *filter(callable, references(kernel.plain).values())} - _registered:
        _register(function, is_inlined=function is not kernel.plain)
    plain, read = kernel.plain, _reader(kernel.types)

    def call(table: Any) -> Any:
        return plain(*read(table))

    result = types.void if plain.__annotations__["return"] is None else types.int64
    entry = numba.cfunc(result(types.CPointer(types.int64)), **_OPTIONS)(call)
    source = _ARRAY_DATA.sub(r"ptr noalias \1", entry.inspect_llvm())
    return source, entry.native_name.removeprefix("cfunc.")  # the wrapper would call into Python


def object_code(name: str, source: str, entry: str, processor: str) -> bytes:
    target = binding.Target.from_triple(binding.get_process_triple())
    machine = target.create_target_machine(cpu=processor, opt=3, codemodel="jitdefault", jit=True)
    module = binding.parse_assembly(source)
    for value in (*module.functions, *module.global_variables):
        if value.name == entry:
            value.name = symbol(name, processor)
        elif not value.is_declaration:
            value.linkage = "internal"
    builder = binding.create_pass_builder(machine, binding.create_pipeline_tuning_options(speed_level=3))
    builder.getModulePassManager().run(module, builder)
    needed = {value.name for value in (*module.functions, *module.global_variables) if value.is_declaration}
    if foreign := sorted(own for own in needed - _C_LIBRARY if not own.startswith("llvm.")):
        raise RuntimeError(f"the kernel {name} cannot stand alone, since it needs {', '.join(foreign)}")
    return machine.emit_object(module)
