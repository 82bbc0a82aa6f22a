"""How Python calls machine code: with one table of 8-byte entries, which lists the arguments depth first.

A number is one entry. An array is its address and then its shape.
"""

import ctypes
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias, get_args

from consist.native.arrays import ArrayType


class Record(NamedTuple):
    """A NamedTuple's class, and the types of its fields."""

    kind: type
    fields: tuple["Type", ...]


Type: TypeAlias = ArrayType | Record | type[int] | type[float] | type[bool]


def _type_of(annotation: Any) -> Type:
    if annotation in (int, float, bool):
        return annotation
    if hasattr(annotation, "_fields"):
        return Record(annotation, tuple(map(_type_of, annotation.__annotations__.values())))
    for detail in get_args(annotation):
        if isinstance(detail, ArrayType):
            return detail
    raise TypeError(f"a kernel cannot take {annotation}: see consist.native.arrays")


def parameter_types(function: Callable[..., Any]) -> tuple[Type, ...]:
    return tuple(_type_of(annotation) for name, annotation in function.__annotations__.items() if name != "return")


def walk(types: Sequence[Type]) -> Iterator[Type]:
    """Depth first, records included."""
    for own in types:
        yield own
        if isinstance(own, Record):
            yield from walk(own.fields)


def table_format(types: Sequence[Type]) -> str:
    """For the struct module."""
    leaves = (own for own in walk(types) if not isinstance(own, Record))
    return "".join(
        "q" * (1 + own.axes) if isinstance(own, ArrayType) else "d" if own is float else "q" for own in leaves
    )


def _address(array: Any) -> int:
    try:
        return ctypes.addressof(ctypes.c_char.from_buffer(array))  # several times quicker than `array.ctypes`
    except (TypeError, ValueError):  # it is empty, read-only or strided
        if not array.flags.c_contiguous:
            raise TypeError("a kernel takes only C-contiguous arrays") from None
        return array.ctypes.data


def add_entries(table: list[Any], types: Sequence[Type], values: Sequence[Any]) -> list[Any]:
    """Machine code checks nothing, so an array of another type is refused here."""
    for own, value in zip(types, values, strict=True):
        if type(own) is ArrayType:
            if value.dtype != own.dtype or value.ndim != own.axes:
                raise TypeError(f"a kernel that takes {own} was given {value.ndim} axes of {value.dtype}")
            table.append(_address(value))
            table += value.shape
        elif type(own) is Record:
            add_entries(table, own.fields, value)
        else:
            table.append(own(value))  # type: ignore[operator]
    return table
