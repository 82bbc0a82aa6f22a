"""Tables that are hard for nets because a random hypergraph is hidden in them."""

import numpy as np

from consist import Sample
from consist.generate.hypergraphs import random_sets
from reductions.rules.splitting_to_net import examples, names


def reduced(size: int = 30, density: float = 2.1, width: int = 3, seed: int = 0) -> Sample:
    """splitting-to-net on a random hypergraph."""
    return Sample(*examples(random_sets(size, density, width, seed)), names=names(size))


def reduced_basis(size: int = 30, density: float = 2.1, width: int = 3, seed: int = 0) -> Sample:
    """The same under a unimodular change of basis and a shift, with the rows shuffled, which keeps the answer."""
    random = np.random.default_rng([seed, 1])
    rows, labels = examples(random_sets(size, density, width, seed))
    points = rows.astype(np.int64)
    for _ in range(3 * size * (size > 1)):
        target, source = random.choice(size, 2, replace=False)
        points[:, target] += random.choice([-1, 1]) * points[:, source]
    order = random.permutation(len(points))
    return Sample((points + random.integers(-3, 4, size))[order], labels[order])
