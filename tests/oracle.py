"""What every engine's answer is held to."""

from itertools import product

import numpy as np

import consist


def certified(problem, sought=None, **options):
    """Solve, and check the whole answer."""
    result = consist.solve(problem, sought, **options)
    consist.check(problem, result)
    return result


def agrees_with_brute_force(problem, sought, engine="auto", **options):
    result = certified(problem, sought, engine=engine, **options)
    truth = consist.solve(problem, sought, engine="brute", **options)
    assert (result.answer, result.k) == (truth.answer, truth.k)
    if result.answer == "no":
        parts = np.array(result.conflict_rows or result.conflict_sets) - 1
        assert consist.solve(problem.take(parts), sought, engine="brute", **options).answer == "no"
        if result.irreducible:
            assert all(consist.solve(problem.take(parts[parts != p]), sought, **options).answer == "yes" for p in parts)
    return result


def functions_that_fit(sought, n):
    cube = np.array(list(product([0, 1], repeat=n)))
    tables = (consist.Sample(cube, np.array(labels)) for labels in product([False, True], repeat=len(cube)))
    return sum(consist.solve(table, sought).answer == "yes" for table in tables)
