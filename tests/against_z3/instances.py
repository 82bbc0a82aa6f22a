"""The instance that a number stands for. Consecutive numbers go round every class, question and kind of data."""

from dataclasses import dataclass
from itertools import product
from random import Random

from tests.against_z3 import sets, tables

LEAST_ROWS, MOST_ROWS = 15, 120

FIXED_K, LEAST_K = "fixed k", "least k"
FIXED_ERRORS, FEWEST_ERRORS, LEAST_K_WITH_ERRORS = "fixed errors", "fewest errors", "least k with errors"

SIZES = {  # the values of k to ask about
    "and-net": (1, 2, 2, 3),
    "or-net": (1, 2, 2, 3),
    "halfspace": (1,),
    "three-node-net": (2,),
    "conjunction": (1,),
    "disjunction": (1,),
    "k-dnf": (1, 2, 2, 3),
    "k-cnf": (1, 2, 2, 3),
    "k-term-dnf": (1, 2, 2, 3),
    "k-clause-cnf": (1, 2, 2, 3),
    "decision-list": (1, 1, 2),
    "colouring": (2, 3, 4),
    "assignment": (1,),
}
SET_CLASSES = ("colouring", "assignment")
TABLE_CLASSES = [name for name in SIZES if name not in SET_CLASSES]
SIZED_CLASSES = [name for name in TABLE_CLASSES if len(SIZES[name]) > 1]
TABLE_KINDS = ("grid", "duplicates", "flat", "scales", "nominal")
SET_KINDS = ("uniform", "planted", "ragged")

NOISY_GRIDS = 20  # in each round: only there do the searches for the fewest errors run long enough to take many turns
NOISY_GRID_ROWS, NOISY_GRID_FLIPS = (60, 80), (9, 14)

ROUND = [
    *product(TABLE_CLASSES, [FIXED_K, FIXED_ERRORS, FEWEST_ERRORS], TABLE_KINDS),
    *product(SIZED_CLASSES, [LEAST_K, LEAST_K_WITH_ERRORS], TABLE_KINDS),
    *product(["colouring"], [FIXED_K, LEAST_K], SET_KINDS),
    *product(["assignment"], [FIXED_K], SET_KINDS * 2),
    *[("halfspace", FEWEST_ERRORS, "noisy-grid")] * NOISY_GRIDS,
]

MOST_FLIPS_FOR_A_UNIT, MOST_FLIPS = 12, 5  # where errors are allowed
OTHER_ENGINE_SHARE, ILP_SHARE = 0.35, 0.05
WITNESSED_SHARE = 0.5


@dataclass(frozen=True)
class Instance:
    number: int
    name: str
    question: str
    kind: str
    parts: list  # examples, sets or clauses
    k: int | str
    max_errors: int | str = 0
    negations: bool = False
    engine: str = "auto"
    seed: int = 0
    ask_about_yes: bool = True  # z3 must find a fit where consist has one, or an oracle of only noes would agree

    def __str__(self):
        return (
            f"instance {self.number} ({self.name}, {self.kind}, size {len(self.parts)}, k={self.k}, "
            f"max_errors={self.max_errors}, negations={self.negations}, engine={self.engine})"
        )


def online_is_quick(name, kind, k, max_errors):
    """A learner lists every term of the width, runs to its bound for a no, and starts over for each set of rows."""
    if k == 1:
        return kind == "nominal" or not max_errors
    return k == 2 and not max_errors and name != "decision-list"


def pick_engine(random, name, kind, k, max_errors):
    if name in tables.NETS:
        return "ilp" if not max_errors and random.random() < ILP_SHARE else "auto"
    if random.random() >= OTHER_ENGINE_SHARE:
        return "auto"
    if name in tables.NARROW:
        return "online" if online_is_quick(name, kind, k, max_errors) else "auto"
    return random.choice(["sat", "online"]) if name not in SET_CLASSES and k == 1 else "sat"


def pick_flips(random, name, question, kind):
    if kind == "noisy-grid":
        return random.randint(*NOISY_GRID_FLIPS)
    if question in (FIXED_K, LEAST_K):
        return random.choice([0, 0, 0, 1, 2])
    return random.randint(1, MOST_FLIPS_FOR_A_UNIT if name == "halfspace" else MOST_FLIPS)


def instance(number):
    name, question, kind = ROUND[number % len(ROUND)]
    random = Random(number)
    count = random.randint(*NOISY_GRID_ROWS) if kind == "noisy-grid" else random.randint(LEAST_ROWS, MOST_ROWS)
    size = random.choice(SIZES[name])
    k = "min" if question in (LEAST_K, LEAST_K_WITH_ERRORS) else size
    max_errors, negations = 0, False
    if name == "colouring":
        parts = sets.hypergraph(random, kind, count, size)
    elif name == "assignment":
        parts = sets.formula(random, kind, count)
    else:
        negations = name not in tables.NETS and random.random() < 0.5
        flips = pick_flips(random, name, question, kind)
        planted_size = size + (kind != "noisy-grid" and question != FEWEST_ERRORS and random.random() < 0.25)
        parts = tables.examples(random, name, kind, count, planted_size, negations, flips)
        if question == FEWEST_ERRORS:
            max_errors = "min"
        elif question in (FIXED_ERRORS, LEAST_K_WITH_ERRORS):
            max_errors = max(1, flips - random.choice([0, 1, 1, 2]))
    engine = pick_engine(random, name, kind, k, max_errors)
    seed, ask_about_yes = random.randrange(1000), random.random() < WITNESSED_SHARE
    return Instance(number, name, question, kind, parts, k, max_errors, negations, engine, seed, ask_about_yes)
