"""Random hypergraphs and formulas, near the densities at which they stop being solvable."""

SETS_PER_POINT = {(2, 2): 0.7, (2, 3): 2.6, (2, 4): 5.5, (3, 2): 2.6, (3, 3): 12, (3, 4): 14}  # by size and k
CLAUSES_PER_VARIABLE = {2: 1.9, 3: 5.2}  # by size
LEAST_POINTS = 6
NOISE = 4  # sets or clauses that ignore the planted solution
SINGLETON_SHARE = 0.15  # of the ragged hypergraphs, those with a set that no k can colour


def hypergraph(random, kind, count, k):
    size = random.choice([2, 3])
    points = range(1, max(LEAST_POINTS, round(count / SETS_PER_POINT[size, k])) + 1)
    colours = {point: point % k for point in points}
    sets = []
    while len(sets) < count:
        if kind == "ragged":
            members = random.sample(points, random.choice([2, size, size, size + 1]))
        else:
            members = random.sample(points, size)
        if kind != "planted" or len({colours[point] for point in members}) > 1:
            sets.append(tuple(members))
    if kind == "planted":
        sets[:NOISE] = [tuple(random.sample(points, size)) for _ in range(NOISE)]
    if kind == "ragged":
        sets[0] = sets[-1][::-1]
        if random.random() < SINGLETON_SHARE:
            sets[random.randrange(count)] = (random.choice(points),)
    return sets


def formula(random, kind, count):
    """A ragged formula has unit clauses, repeated literals and tautologies."""
    size = random.choice([2, 3, 3])
    variables = range(1, max(size + 1, round(count / CLAUSES_PER_VARIABLE[size])) + 1)
    true_literals = {random.choice([variable, -variable]) for variable in variables}
    clauses = []
    while len(clauses) < count:
        if kind == "ragged":
            chosen = random.choices(variables, k=random.choice([1, *[size] * 10, *[size + 1] * 8]))
        else:
            chosen = random.sample(variables, size)
        clause = tuple(random.choice([variable, -variable]) for variable in chosen)
        is_noise = len(clauses) < NOISE
        if kind != "planted" or is_noise or true_literals.intersection(clause):
            clauses.append(clause)
    return clauses
