"""Mistake-bound learners: each sees a row, predicts, and is told the label."""

from consist.online.adversary import adversary
from consist.online.consistency import to_consistency
from consist.online.elimination import Elimination
from consist.online.halving import Halving
from consist.online.learner import Learner
from consist.online.linear import Perceptron, Winnow
from consist.online.lists import ListLearner
from consist.online.saving import LEARNERS, load, named_learner, save

__all__ = [
    "LEARNERS",
    "Elimination",
    "Halving",
    "Learner",
    "ListLearner",
    "Perceptron",
    "Winnow",
    "adversary",
    "load",
    "named_learner",
    "save",
    "to_consistency",
]
