"""Edge lists: one set a line, split on commas or else on spaces, with `#` comments."""

import re
import unicodedata
from collections.abc import Hashable, Iterator

import numpy as np

from consist.formats.integers import integer_lines
from consist.formats.options import Loaded, Reading
from consist.model.errors import InputError
from consist.model.hypergraph import Hypergraph

_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")
_HEADERS = ({"source", "target"}, {"from", "to"}, {"src", "dst"})


def _set_lines(text: str) -> list[list[str]]:
    text = unicodedata.normalize("NFC", text)
    mark = next((mark for mark in ",;\t|" if mark in text), None)
    lines = ([name.strip().strip('"') for name in line.split(mark)] for line in text.split("\n"))
    return [names for line in lines if (names := [name for name in line if name])]


def read_edgelist(text: str, reading: Reading) -> Loaded:
    text = re.sub(r"(?<!\S)#.*", "", text) if "#" in text else text
    if re.fullmatch(r"[0-9,; \t\n]*", text) and not re.search(r"(?<![0-9])0[0-9]|[0-9]{19}", text):
        lines = integer_lines(text.replace(",", " ").replace(";", " "))
        sets = lines.take(np.flatnonzero(lines.sizes))
        points, members = np.unique(sets.items, return_inverse=True)
        return Loaded(Hypergraph.indexed(sets.with_items(members), tuple(points.tolist())))
    names, notes = _set_lines(text), []
    if names and (first := [name.lower() for name in names[0]]) and set(first[:2]) in _HEADERS:
        names = [line[:2] for line in names[1:]]
        notes = ["The first line is a header. Directions, and any columns after the second, are ignored."]
    elif names and all(len(line) > 2 and re.fullmatch(r"-?\d*\.\d+|\{.*", line[2]) for line in names):
        names, notes = [line[:2] for line in names], ["The third column holds weights, which are ignored."]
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
