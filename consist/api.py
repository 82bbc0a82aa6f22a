"""The names that `import consist` offers."""

from consist.dispatch import solve
from consist.exporting import export, export_proof
from consist.formats.certificate import load as load_certificate
from consist.formats.certificate import save as save_certificate
from consist.formats.reader import read
from consist.generate.families import generate_instance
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
from consist.model.errors import (
    ConsistError,
    FallbackWarning,
    InputError,
    InternalError,
    InvalidCertificate,
    LimitReached,
)
from consist.model.hypergraph import Assignment, Colouring, Formula, Hypergraph
from consist.model.net import Net, Unit
from consist.model.result import Answer, Interrupted, Result
from consist.model.rules import Condition, Rule, RuleList
from consist.model.sample import Sample
from consist.saved import check, predict

__all__ = [
    "AndNet",
    "Answer",
    "Assignment",
    "Colouring",
    "Colours",
    "Condition",
    "Conjunction",
    "ConsistError",
    "DecisionList",
    "Disjunction",
    "FallbackWarning",
    "Formula",
    "Halfspace",
    "Hypergraph",
    "InputError",
    "InternalError",
    "Interrupted",
    "InvalidCertificate",
    "KClauseCnf",
    "KCnf",
    "KDnf",
    "KTermDnf",
    "LimitReached",
    "Net",
    "OrNet",
    "Result",
    "Rule",
    "RuleList",
    "Sample",
    "ThreeNodeNet",
    "Unit",
    "check",
    "export",
    "export_proof",
    "generate_instance",
    "load_certificate",
    "predict",
    "read",
    "save_certificate",
    "solve",
]
