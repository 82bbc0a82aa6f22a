"""Bytes in and out: files, standard input and compression."""

import io
import os
import sys
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, TypeAlias

import webencodings

from consist.model import limits
from consist.model.clock import tick
from consist.model.errors import InputError, quoted

Where: TypeAlias = str | os.PathLike[str]
_COMPRESSED = (".gz", ".bz2", ".xz")


def suffix(path: Where) -> str:
    """The extension under any compression, in lower case."""
    name = Path(str(path).lower())
    return (name.with_suffix("") if name.suffix in _COMPRESSED else name).suffix


@contextmanager
def naming(path: Where) -> Iterator[None]:
    """Put the file's name in front of any complaint."""
    name = "standard input" if str(path) == "-" else str(path)
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    except OSError as error:
        raise InputError(f"{name}: {error.strerror or error}") from None


def unpacked(raw: BinaryIO) -> bytes:
    from lzma import LZMAError

    from xopen import xopen

    data = io.BytesIO()
    try:
        with xopen(raw, "rb", threads=0) as stream:
            while block := stream.read(1 << 24):
                tick("reading")
                data.write(block)
                limits.at_most(data.tell(), limits.BYTES, "bytes")
    except (EOFError, LZMAError, zlib.error) as error:
        raise InputError(f"the compressed data is damaged or cut short ({error})") from None
    return data.getvalue()


def read_bytes(path: Where) -> bytes:
    with sys.stdin.buffer if str(path) == "-" else open(path, "rb") as raw:
        return unpacked(raw if raw.seekable() else io.BytesIO(raw.read(limits.BYTES + 1)))


def decode(data: bytes, encoding: str | None = None) -> str:
    """Text with \\n line ends. A byte-order mark overrides the encoding."""
    try:
        text, _ = webencodings.decode(data, encoding or "utf-8", errors="strict")
    except LookupError:
        raise InputError(f"unknown encoding {quoted(encoding)}") from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"line {line}: not {error.encoding} text; name its --encoding, such as cp1252") from None
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def lines_of(text: str) -> Iterator[str]:
    """Lines with their ends, without a second copy of the whole text."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + (1 << 18)) + 1 or len(text)
        yield from io.StringIO(text[start:end])
        tick("reading")
        start = end


@contextmanager
def replacing(path: Where) -> Iterator[Path]:
    """A scratch path that replaces `path` once it is written whole, and vanishes otherwise."""
    target = Path(path)
    with naming(path):
        if target.exists() and not target.is_file():
            yield target
            return
        target = target.resolve()
        with tempfile.TemporaryDirectory(prefix=".consist-", dir=target.parent) as folder:
            yield Path(folder, target.name)
            os.replace(Path(folder, target.name), target)


def write_text(path: Where, parts: Iterable[str]) -> None:
    """UTF-8, compressed as the name says; `-` is standard output."""
    if str(path) == "-":
        sys.stdout.writelines(parts)
        return
    from xopen import xopen

    with replacing(path) as scratch, xopen(scratch, "wb", threads=0) as stream:
        for part in parts:
            stream.write(part.encode(errors="backslashreplace"))


def read_toml(path: Where) -> dict[str, Any]:
    import tomllib

    with naming(path):
        try:
            return tomllib.loads(decode(read_bytes(path)))
        except tomllib.TOMLDecodeError as error:
            raise InputError(f"not valid TOML: {error}") from None
        except RecursionError:
            raise InputError(f"nested past the limit of {limits.NESTING} levels") from None
