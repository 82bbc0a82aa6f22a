"""Strategies that spoil a good file: byte by byte, or value by value."""

import copy
import json
from math import inf, nan

from hypothesis import strategies as st

PIECES = [
    *"\n\r\t ,;|\"'\\{}[]():=-+.%#019ecp?\0\x0b\x1b\x1c\x1f\x85\xa0\u2028\ufeff٣²é",
    *("", "\n\n", "-1", "e999", "9" * 9, "9" * 18, "9" * 19, "9" * 5000, "[" * 2000, "null", "nan"),
]
TOO_LONG = 123_456_789_987_654_321  # stands for a number that Python refuses to write
NUMBERS = [
    *(0, 1, -1, 2, 3, 7, 99_999, 10**7, 2**31, 2**63 - 1, -(2**63), 10**30, 10**400, TOO_LONG),
    *(0.5, 1e308, 1e-320, inf, nan),
]
TEXTS = ["", " ", "0", "-1", "1/0", "1/3", "min", "all", "x1", "a\nb", "\0", "\ud800", "٣", "²", "$^$", "9" * 5000]
ODD_VALUES = [None, True, False, *NUMBERS, *TEXTS, [], [[]], [0], [None], ["a\nb"], {}, {"a\nb": 1}, {"x1": []}]

_pieces = st.sampled_from([*(piece.encode() for piece in PIECES), b"\xff", b"\xc3", b"\xff\xfe"])


def mostly(usual, odd, one_in=10):
    """Faults are rare enough that most of a file is read before the first."""
    usual, odd = (each if isinstance(each, st.SearchStrategy) else st.sampled_from(each) for each in (usual, odd))
    return st.sampled_from([usual] * (one_in - 1) + [odd]).flatmap(lambda chosen: chosen)


@st.composite
def damaged(draw, contents):
    """Bytes, with up to three stretches replaced, repeated or cut off."""
    data = draw(contents)
    data = data if isinstance(data, bytes) else data.encode(errors="surrogatepass")
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(data)))
        end = start + draw(st.sampled_from([0, 1, 1, 2, 8, 40, len(data)]))
        data = data[:start] + draw(_pieces | st.just(2 * data[start:end])) + data[end:]
    return data


@st.composite
def stretched(draw, texts):
    """With a long run of one token, on which a pattern that backtracks would hang."""
    text, token = draw(texts), draw(st.sampled_from([*" \t\n1,.:%#'\"\\{", "1 ", " ,", "%\n", "1:1 "]))
    place = draw(st.sampled_from(range(len(text) + 1)))
    return text[:place] + token * (100_000 // len(token)) + draw(st.sampled_from(["", "x"])) + text[place:]


def perhaps_damaged(contents):
    return mostly(contents, damaged(contents), one_in=3)


def _places(holder):
    """Each value, as its holder and its key."""
    if isinstance(holder, dict | list):
        for key in holder if isinstance(holder, dict) else range(len(holder)):
            yield holder, key
            yield from _places(holder[key])


def _near(value):
    """Values of the same type, which get past the checks on types."""
    if isinstance(value, bool):
        return st.just(not value)
    if isinstance(value, int | float):
        return st.sampled_from([value + 1, value - 1, -value, *NUMBERS])
    if isinstance(value, str):
        words = value.split(" ")
        edits = st.tuples(st.integers(0, len(words)), st.integers(0, 2), st.sampled_from([*NUMBERS, *TEXTS]))
        return edits.map(lambda edit: " ".join([*words[: edit[0]], str(edit[2]), *words[edit[0] + edit[1] :]]))
    if isinstance(value, list):
        return st.sampled_from([value[1:], value[:-1], value[::-1], value + value[:1], [value]])
    return st.nothing()


@st.composite
def mutated(draw, documents, donors=()):
    """A document with up to three values changed or dropped.

    `donors` lend the values of fields of the same name. A value that is stated twice may change in both places, so
    that it gets past the check that they agree.
    """
    document = copy.deepcopy(draw(documents))
    for _ in range(draw(st.sampled_from([1, 1, 1, 2, 3]))):
        places = [(holder, key) for holder, key in _places(document) if key not in ("format", "version")]
        if not places:
            break
        holder, key = places[draw(st.sampled_from(range(len(places))))]
        if draw(st.sampled_from(["change"] * 9 + ["drop"])) == "drop":
            del holder[key]
            continue
        old, named = holder[key], isinstance(key, str)
        lent = [other[name] for other, name in _places([document, *donors]) if named and name == key]
        twins = [other for other, name in places if named and name == key and other[name] == old]
        new = draw(_near(old) | st.sampled_from(lent or [old]) | st.sampled_from(ODD_VALUES))
        for other in draw(st.sampled_from([[holder], twins or [holder]])):
            other[key] = copy.deepcopy(new)
    return document


def json_text(document):
    return json.dumps(document).replace(str(TOO_LONG), "9" * 5000)


def spoiled_json(documents, donors=()):
    return mostly(mutated(documents, donors).map(json_text), damaged(documents.map(json.dumps)), one_in=5)


def _toml_value(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(key)} = {_toml_value(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_toml_value, value)) + "]"
    if value is None:
        return "2001-02-03"  # TOML has no null, but it has dates
    return repr(value) if isinstance(value, float) else json_text(value)


def toml_text(document):
    return "".join(f"{json.dumps(key)} = {_toml_value(value)}\n" for key, value in document.items())


def spoiled_toml(documents):
    return mostly(mutated(documents).map(toml_text), damaged(documents.map(toml_text)), one_in=5)
