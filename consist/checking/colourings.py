"""Checks that some sets have no colouring."""

import numpy as np

from consist.checking.rup import check_proof
from consist.model.encoding import encode
from consist.model.errors import InvalidCertificate
from consist.model.evidence import Refutation
from consist.model.hypergraph import Formula
from consist.model.ragged import Ragged


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise InvalidCertificate(otherwise)


def refuted_formula(sets: Ragged, refutation: Refutation) -> Formula:
    """The clauses that the refutation must contradict, rebuilt from the sets.

    Colours can be renamed to appear in order along any sequence of distinct points, so the symmetry-breaking
    clauses are built here, and only once the sequence is known to be one.
    """
    points, order = refutation.points, refutation.order
    require(refutation.k >= 1, "the refutation needs at least one colour")
    require(len(np.unique(points)) == len(points), "the refutation lists a point twice")
    require(len(np.unique(order)) == len(order), "the symmetry-breaking order lists a point twice")
    require(np.isin(sets.items, points).all() and np.isin(order, points).all(), "the refutation leaves out a point")
    by_name = np.argsort(points)
    members, ordered = (by_name[np.searchsorted(points, names, sorter=by_name)] for names in (sets.items, order))
    return encode(sets.with_items(members), len(points), refutation.k, ordered.tolist())


def _starts_with_clique(sets: Ragged, refutation: Refutation) -> bool:
    """Whether the first k + 1 points of the order are pairwise in two-point sets, which needs no further proof."""
    clique = np.unique(refutation.order[: refutation.k + 1])
    pairs = sets.take(np.flatnonzero((sets.sizes == 2) & (sets.count(np.isin(sets.items, clique)) == 2)))
    distinct = len(set(map(tuple, pairs)))
    return len(clique) > refutation.k >= 1 and distinct == len(clique) * (len(clique) - 1) // 2


def check_uncolourable(sets: Ragged, refutation: Refutation | None) -> None:
    sets = sets.as_sets()
    if refutation is None:
        require((sets.sizes < 2).any(), "no refutation is given, and every set has two members or more")
    elif not _starts_with_clique(sets, refutation):
        check_proof(refuted_formula(sets, refutation), refutation.proof)
