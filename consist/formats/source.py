"""Bytes in and out: files, standard input and compression."""

import io
import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO, TypeAlias

import webencodings

from consist.model import limits
from consist.model.clock import tick
from consist.model.errors import ConsistError, InputError, quoted

Where: TypeAlias = str | os.PathLike[str]
_COMPRESSED = (".gz", ".bz2", ".xz")


def suffix(path: Where) -> str:
    """The extension under any compression, in lower case."""
    name = Path(str(path).lower())
    return (name.with_suffix("") if name.suffix in _COMPRESSED else name).suffix


@contextmanager
def naming(path: Where) -> Iterator[None]:
    """Put the file's name in front of any complaint that has none yet."""
    name = "standard input" if str(path) == "-" else str(path)
    try:
        yield
    except (InputError, OSError) as error:
        if isinstance(error, InputError) and error.names_its_file:
            raise
        named = InputError(f"{name}: {getattr(error, 'strerror', None) or error}")
        named.names_its_file = True
        raise named from None


def unpacked(raw: BinaryIO) -> bytes:
    from xopen import xopen

    data = io.BytesIO()
    try:
        with xopen(raw, "rb", threads=0) as stream:
            while block := stream.read(1 << 24):
                tick("reading")
                data.write(block)
                limits.at_most(data.tell(), limits.BYTES, "bytes")
    except (ConsistError, MemoryError):
        raise
    except Exception as error:  # each decompressor that xopen may choose has errors of its own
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


def check_outputs(inputs: Iterable[Any], outputs: Iterable[Where | None]) -> None:
    """Before any work: an output must not replace an input or another output, and must have a folder to go in."""
    taken = [Path(path).resolve() for path in inputs if isinstance(path, str | os.PathLike) and str(path) != "-"]
    for name in outputs:
        if name is None or str(name) == "-":
            continue
        with naming(name):
            path = Path(name).resolve()
            if path in taken or path.exists() and any(other.exists() and path.samefile(other) for other in taken):
                raise InputError("this file is already an input or an output")
            if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
                raise InputError("cannot write a file there")
        taken.append(path)


def _inherit_access(old: Path, new: Path) -> None:
    """A file that was private stays private."""
    status = old.stat()
    for owner, group in ((-1, status.st_gid), (status.st_uid, -1)):
        with suppress(PermissionError):
            os.chown(new, owner, group)
    shutil.copystat(old, new)  # with any access control list
    if new.stat().st_gid != status.st_gid:
        new.chmod(status.st_mode & ~stat.S_IRWXG)
    os.utime(new)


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
            if target.exists():
                _inherit_access(target, Path(folder, target.name))
            os.replace(Path(folder, target.name), target)


def write_texts(files: Iterable[tuple[Where, Iterable[str]]]) -> None:
    """UTF-8, compressed as the name says; `-` is standard output. No file is replaced until all are written."""
    from xopen import xopen

    with ExitStack() as pending:
        for path, parts in files:
            if str(path) == "-":
                sys.stdout.writelines(parts)
                sys.stdout.flush()
                continue
            with ExitStack() as own:
                with xopen(own.enter_context(replacing(path)), "wb", threads=0) as stream:
                    for part in parts:
                        stream.write(part.encode(errors="backslashreplace"))
                pending.push(own.pop_all())


def write_text(path: Where, parts: Iterable[str]) -> None:
    write_texts([(path, parts)])


def read_toml(path: Where) -> dict[str, Any]:
    import tomllib

    with naming(path):
        text = decode(read_bytes(path))
        try:
            return tomllib.loads(text)
        except ValueError as error:
            raise InputError(f"not valid TOML: {error}") from None
        except RecursionError:
            raise InputError(f"nested past the limit of {limits.NESTING} levels") from None
