"""Tells a text's format from its content, and from its extension where the content leaves a choice."""

import csv
import re

from consist.formats.delimited import separator_of, split
from consist.formats.edgelist import GRAPH_HEADER
from consist.formats.numbers import is_number
from consist.formats.options import Reading
from consist.model.errors import InputError
from consist.model.labels import self_explaining

BY_SUFFIX = {
    **dict.fromkeys((".csv", ".tsv", ".tab", ".data", ".train", ".test"), "csv"),
    **dict.fromkeys((".edges", ".edgelist", ".el"), "edgelist"),
    **dict.fromkeys((".libsvm", ".svm", ".svmlight"), "libsvm"),
    ".hgr": "hmetis",
    ".hif": "hif",
    ".json": "hif",
    ".arff": "arff",
    ".xlsx": "xlsx",
    ".cnf": "cnf",
    ".col": "col",
}
_PROBLEMS = {"cnf": "cnf", "edge": "col", "edges": "col", "col": "col", "hs": "pace-hs", "htd": "pace-htd"}


def _either(first: str, second: str) -> InputError:
    return InputError(f"this reads as {first} and as {second}: choose with --format {first} or --format {second}")


def _could_be_hmetis(rows: list[list[str]], text: str, lines: int) -> bool:
    """Also where it would be cut short, since as an edge list that would pass unseen."""
    if "," in text or not all(re.fullmatch("[0-9]{1,18}", cell) for row in rows for cell in row):
        return False
    header = list(map(int, rows[0]))
    if len(header) < 2 or header[2:] not in ([], [0], [1], [10], [11]):
        return False
    body = [int(cell) for row in rows[1 : 1 + header[0]] for cell in row[sum(header[2:]) % 10 :]]
    return header[0] + header[1] * (sum(header[2:]) > 1) >= lines - 1 and all(1 <= p <= header[1] for p in body)


def _sets_or_table(text: str, head: str) -> str:
    if re.match(r"\s*(%.*\n\s*)+\d+ +\d+( +\d+)? *\n", head):
        return "hmetis"
    lines = (line for line in head.split("\n") if not line.lstrip().startswith(("%", "#")))
    try:
        cells = [[cell.strip() for cell in row if cell.strip()] for row in split(lines, separator_of(head))]
    except csv.Error:
        return "csv"  # whose reader names the fault
    rows = [row for row in cells if row]
    if not rows:
        raise InputError("the file has no rows")
    if _could_be_hmetis(rows, head, len(rows) if head == text else len(re.findall(r"(?m)^[ \t]*\d", text))):
        raise _either("hmetis", "edgelist")
    body = rows[1:] or rows
    repeats = sum(len(set(row)) < len(row) for row in rows) > len(rows) / 10
    decimals = any("." in cell and is_number(cell, "point") for row in body[-20:] for cell in row[:2])
    labelled = any(self_explaining({row[end] for row in body[len(body) // 4 :]}) for end in (0, -1))
    even = len({len(row) for row in body[len(body) // 4 :]}) == 1
    words = not body[-1][-1].lstrip("+-").isdecimal()
    if repeats or decimals or labelled and (words or even and len(body) > 3 and self_explaining({r[-1] for r in body})):
        return "csv"
    if (
        even
        and len(body[-1]) > 1
        and (labelled or not {row[-1] for row in body} & {c for row in body for c in row[:-1]})
    ):
        raise _either("csv", "edgelist")
    return "edgelist"


def format_of(text: str, suffix: str, reading: Reading) -> str:
    start = re.match(r"(?:\s*+(?:[%#]|c(?!\S))[^\n]*+)*+\s*+", text, re.I)
    opening = text[start.end() if start else 0 :][:2000]
    if (problem := re.match(r"p[ \t]+(\w+)[ \t]+\d", opening, re.I)) and problem[1].lower() in _PROBLEMS:
        return _PROBLEMS[problem[1].lower()]
    if opening.lower().startswith(("@relation", "@attribute")):
        return "arff"
    if re.match(r'\{\s*["}]', opening):
        return "hif"
    pairs = r"(?m)\A(?:[-+.\w]+[ \t]*\n)*[-+.\w]+(?:[ \t]+(?:\d+|qid):[-+.\w]+)+(?:[ \t]*(?:#.*)?$|[ \t]+[\w:.+-]*\Z)"
    if re.match(pairs, opening):
        return "libsvm"
    if GRAPH_HEADER.match(opening) and not reading.about_columns and BY_SUFFIX.get(suffix) != "edgelist":
        raise _either("csv", "edgelist")
    if suffix in BY_SUFFIX:
        return BY_SUFFIX[suffix]
    return "csv" if reading.about_columns else _sets_or_table(text, text[: text.find("\n", 50_000) + 1 or None])
