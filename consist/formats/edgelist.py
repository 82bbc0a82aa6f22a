"""Edge lists: one set a line, split on commas or else on spaces, with `#` or `%` comments."""

import re
import unicodedata
from collections.abc import Hashable, Iterator

import numpy as np

from consist.formats.integers import integer_lines
from consist.formats.numbers import is_number
from consist.formats.options import Loaded, Reading
from consist.model.errors import InputError
from consist.model.hypergraph import Hypergraph

_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")
_END = r"(?:source|target|from|to|src|dst|u|v|(?:node|id|vertex)[ _]?[12ab])"
GRAPH_HEADER = re.compile(
    rf'(?i)\s*"?{_END}"?[,;\s]+"?{_END}"?(?:[,;\s]+"?(?:weight|w|value|type|time\w*)"?)*[ \t]*(?:\n|$)'
)


def _set_lines(text: str) -> list[list[str]]:
    """Without a leading `name:`, and without arrows between the points."""
    text = re.sub(r"(?m)^[^\s,;:]+:(?!\S)", "", unicodedata.normalize("NFC", text))
    mark = next((mark for mark in ",;\t|" if mark in text), None)
    text = re.sub(r"(?<!\S)(?:--|->|<->|-)(?!\S)", mark or " ", text)
    lines = ([name.strip().strip('"') for name in line.split(mark)] for line in text.split("\n"))
    return [names for line in lines if (names := [name for name in line if name])]


def _weighted(lines: list[list[str]]) -> bool:
    """Whether the third column is of another kind than the points. Three whole numbers are a set of three."""
    if not lines or not all(len(line) > 2 and (line[2][0] == "{" or is_number(line[2], "point")) for line in lines):
        return False
    named = not any(is_number(name, "point") for line in lines for name in line[:2])
    return named or not all(_INTEGER.fullmatch(line[2]) for line in lines)


def read_edgelist(text: str, reading: Reading) -> Loaded:
    pairs = re.match(r"\s*%\s*a?sym\b", text)  # as the KONECT collection marks a graph
    text = re.sub(r"(?m)(?<!\S)#.*|^[ \t]*%.*", "", text) if "#" in text or "%" in text else text
    if not pairs and re.fullmatch(r"[0-9,; \t\n]*", text) and not re.search(r"(?<![0-9])0[0-9]|[0-9]{19}", text):
        lines = integer_lines(text.replace(",", " ").replace(";", " "))
        sets = lines.take(np.flatnonzero(lines.sizes))
        points, members = np.unique(sets.items, return_inverse=True)
        return Loaded(Hypergraph.indexed(sets.with_items(members), tuple(points.tolist())))
    names, notes, header = _set_lines(text), [], GRAPH_HEADER.match(text)
    numeric = [[is_number(name, "point") for name in line] for line in names[:1000]]
    if header or len(names) > 2 and not any(numeric[0]) and all(map(all, numeric[1:])):
        names, notes = names[1:], ["The first line is a header."]
    if pairs or header or _weighted(names):
        names = [line[:2] for line in names]
        notes.append("Each line is one edge; weights, directions and any further columns are ignored.")
    if all(_INTEGER.fullmatch(name) for line in names for name in line):
        return Loaded(Hypergraph([list(map(int, line)) for line in names]), notes)
    return Loaded(Hypergraph(names), notes)


def write_edgelist(graph: Hypergraph) -> Iterator[str]:
    sets: list[list[Hashable]] = list(graph)
    text = "".join(",".join(map(str, members)) + "\n" for members in sets)
    again = read_edgelist(text, Reading()).problem
    if list(map(set, again)) != list(map(set, sets)) or len(set().union(*sets)) < len(graph.points):  # type: ignore[arg-type]
        raise InputError("an edge list cannot hold empty sets, unused points, or names like these: write hif")
    yield text
