"""What can be done with a saved answer, with no solver: check it, and predict with it."""

import os
from typing import Any

import numpy as np

from consist.checking import answer
from consist.formats import certificate as certificates
from consist.formats.new_rows import read_rows
from consist.formats.options import Loaded, Reading
from consist.formats.reader import load
from consist.formats.source import Where
from consist.model.errors import InputError, InvalidCertificate
from consist.model.result import Predictor, Problem, Result


def opened(certificate: Result | Where) -> Result:
    return certificate if isinstance(certificate, Result) else certificates.load(certificate)


def load_for(source: Any, result: Result, reading: Reading) -> Loaded:
    """Read an input as it was read for this result, except where `reading` says otherwise."""
    given = {name: value for name, value in vars(reading).items() if value != getattr(Reading, name)}
    return load(source, Reading(**result.reading.get("options", {}) | given), unfit=InvalidCertificate)


def check(source: Problem | Where, certificate: Result | Where, **reading: Any) -> str:
    """Check an answer against an input. Returns the claim that holds, or raises InvalidCertificate."""
    result = opened(certificate)
    return answer.check(load_for(source, result, Reading(**reading)).problem, result)


def labelled(result: Result, rows: Any, reading: Reading) -> tuple[np.ndarray, list[str]]:
    """The predictions, and notes on the rows."""
    if not isinstance(result.witness, Predictor) or "table" not in result.reading:
        raise InputError("only a yes on a table has a witness that can label rows")
    if not isinstance(rows, str | os.PathLike):
        return result.witness.predict(rows), []
    table, notes = read_rows(rows, result.reading, reading)
    return result.witness.predict(table), notes


def predict(certificate: Result | Where, rows: Any, **reading: Any) -> np.ndarray:
    """Whether each row is positive. `rows` is a file, an array, a list of rows or a data frame."""
    return labelled(opened(certificate), rows, Reading(**reading))[0]
