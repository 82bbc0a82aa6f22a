"""Does any hypothesis in this class fit these labelled examples? Exact answers, with certificates."""

from consist.dispatch import solve
from consist.model.classes import (
    AndNet,
    Colours,
    Conjunction,
    DecisionList,
    Disjunction,
    Halfspace,
    KClauseCnf,
    KCnf,
    KDnf,
    KTermDnf,
    OrNet,
    ThreeNodeNet,
)
from consist.model.errors import ConsistError, InputError, InvalidCertificate, LimitReached
from consist.model.hypergraph import Assignment, Colouring, Formula, Hypergraph
from consist.model.net import Net, Unit
from consist.model.result import Answer, Result
from consist.model.rules import Condition, Rule, RuleList
from consist.model.sample import Sample
