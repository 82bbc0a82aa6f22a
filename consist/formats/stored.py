"""What stored files share: a named format, a version, and fields of checked types."""

from typing import Any, TypeVar

from consist.formats.jsontext import parse_json
from consist.formats.source import Where, decode, naming, read_bytes
from consist.model.errors import InputError, quoted

T = TypeVar("T")
MALFORMED = (KeyError, IndexError, TypeError, ValueError, AttributeError, OverflowError, ZeroDivisionError)


def check_format(document: Any, name: str, version: int) -> None:
    if not isinstance(document, dict) or document.get("format") != name:
        raise InputError(f"this is not a {name.replace('-', ' ')}")
    if document.get("version") != version:
        raise InputError(f"its format has version {quoted(document.get('version'))}; this release reads {version}")


def read_stored(path: Where, name: str, version: int) -> dict[str, Any]:
    with naming(path):
        document = parse_json(decode(read_bytes(path)))
        check_format(document, name, version)
    return document


def one(value: Any, kind: type[T]) -> T:
    if type(value) is not kind:
        raise TypeError(f"expected {kind.__name__}, not {quoted(value)}")
    return value


def optional(value: Any, kind: type[T]) -> T | None:
    return None if value is None else one(value, kind)


def many(values: Any, kind: type[T]) -> tuple[T, ...]:
    if not set(map(type, one(values, list))) <= {kind}:
        raise TypeError(f"expected a list of {kind.__name__}")
    return tuple(values)


def fault(error: Exception) -> str:
    return f"the field {error} is missing or unknown" if isinstance(error, KeyError) else str(error)
