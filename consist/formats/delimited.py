"""Tables separated by commas, semicolons, tabs or spaces, and the grid of cells that worksheets share with them."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain, islice

import numpy as np

from consist.formats import numbers
from consist.formats.header import Row, filled, find_start
from consist.formats.options import Reading
from consist.formats.sheet import Sheet, check_size, distinct_names, joined, typed
from consist.formats.source import lines_of
from consist.model.errors import InputError, counted, quoted, unknown_name

Block = tuple[list[Row], list[int]]  # rows, and the line of each
Names = Callable[[Row], bool | None]
_SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", " ": "spaces"}
_HEAD = 1000


def split(lines: Iterator[str], separator: str) -> Iterator[Row]:
    if separator == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def separator_of(text: str) -> str:
    """The first separator that gives most lines the same number of cells. Commas, found in numbers too, come late."""
    if named := re.match(r'"?sep=(.)"?\n', text, re.I):
        return named[1]
    head = [line for line in islice(lines_of(text), 200) if line.strip() and line[0] != "#"]
    scores = {}
    for separator in _SEPARATORS:
        try:
            rows = list(split(iter(head), separator))
        except csv.Error:
            continue
        widths = Counter(len(row) for row in rows if len(row) > 1)
        scores[separator] = max(widths.values(), default=0) * (0.6 if separator == " " else 1)
        if separator == " " and widths and all(re.fullmatch(r"[^,]*|-?\d+,\d+", cell) for row in rows for cell in row):
            scores[separator] = max(widths.values()) + 0.5 * ("," in "".join(head))
    return max(scores, key=scores.__getitem__) if any(scores.values()) else ","


def _blocks(text: str, separator: str) -> Iterator[Block]:
    reader, line, size = split(lines_of(text), separator), 0, _HEAD
    while True:
        try:
            rows = list(islice(reader, size))
        except csv.Error as error:
            raise InputError(f"line {reader.line_num}: {error}; is a quote left open?") from None  # type: ignore[attr-defined]
        if not rows:
            return
        lines, start, line = list(range(line + 1, line + 1 + len(rows))), line, reader.line_num  # type: ignore[attr-defined]
        if line - start != len(rows):
            lines = (start + 1 + np.cumsum([0] + [1 + "".join(row).count("\n") for row in rows[:-1]])).tolist()
        yield rows, lines
        size = 20 + 50_000 // max(1, len(rows[-1]))


def read_delimited(text: str, reading: Reading, names: Names | None = None) -> Sheet:
    separator = separator_of(text)
    text = re.sub(r'\A"?sep=."?(?=\n)', "", text, flags=re.I)
    sheet = tabulate(_blocks(text, separator), reading, separator, names)
    sheet.notes.insert(0, f"Separated by {_SEPARATORS.get(separator, quoted(separator))}.")
    return sheet


def _used(block: Block) -> Block:
    rows, lines = block
    keep = [i for i, row in enumerate(rows) if row and (row[0].strip() or filled(row))]
    return block if len(keep) == len(rows) else ([rows[i] for i in keep], [lines[i] for i in keep])


def _squared(block: Block, width: int) -> Block:
    if set(map(len, block[0])) <= {width}:
        return block
    rows, lines = [], []
    for row, line in zip(*block):
        if len(row) >= width and not filled(row[width:]):
            rows.append(row[:width])
            lines.append(line)
        elif not row[0].lstrip().startswith(("#", "```")):
            raise InputError(f"line {line} has {counted(len(row), 'cell')} where the table has {width}")
    return rows, lines


def _column_names(header: Row, body: list[Row], width: int, notes: list[str]) -> Row:
    header = [header[0].lstrip("# ") or header[0], *header[1:]]
    if len(header) == width - 1:
        firsts = [row[0] for row in body]
        row_names = len(set(firsts)) == len(body) > 2 and (
            firsts[0] == "1" or not numbers.is_number(firsts[0], "point")
        )
        notes.append(f"The header has no name for the {'first' if row_names else 'last'} column.")
        return ["", *header] if row_names else [*header, ""]
    return header[:width]


def tabulate(blocks: Iterator[Block], reading: Reading, separator: str, names: Names | None) -> Sheet:
    blocks = (block for block in map(_used, blocks) if block[0])
    rows, lines = next(blocks, ([], []))
    if not rows:
        raise InputError("the file has no rows")
    lengths = Counter(map(len, rows))
    width = max(lengths, key=lambda length: (lengths[length] * (length > 1), length))
    start, named = find_start(rows, lines, width, reading.header, names)
    notes = [f"{counted(start, 'row')} above the table left out."] * bool(start)
    header, head = rows[start], (rows[start + named :], lines[start + named :])
    if named and (len(header) < width - 1 or filled(header[width:])):
        raise InputError(f"line {lines[start]}: the header has {counted(len(header), 'name')} for {width} columns")
    while width > 1 and not any(filled(row[width - 1 : width]) for row in rows[start:]):
        width -= 1
    titles = _column_names(header, head[0], width, notes) if named else [""] * width
    notes.append("The first row is a header." if named else "There is no header, so the columns are x1, x2, ...")
    if reading.decimal not in (None, "point", "comma"):
        raise unknown_name("decimal mark", reading.decimal, ["point", "comma"])
    cells = ((line, cell) for row, line in zip(*head) for cell in row)
    decimal = reading.decimal or numbers.decimal_mark(islice(cells, 20_000 if separator == ";" else 3000), separator)
    notes += ["Numbers have decimal commas."] * (decimal == "comma")
    texts: list[list[str]] = [[] for _ in range(width)]
    places: list[int] = []
    for block in chain([head], blocks):
        rows, lines = _squared(block, width)
        places += lines
        check_size(len(places), width)
        for text, column in zip(texts, zip(*rows)):
            text.append(joined(column))
    sheet = Sheet([], np.array(places, np.int64), named, notes=notes)
    for position, name in enumerate(distinct_names(titles)):
        column_, strays = typed(name, "".join(texts[position]), sheet.lines, decimal)
        texts[position].clear()
        sheet.columns.append(column_)
        if strays:
            sheet.strays[position] = strays
    return sheet
