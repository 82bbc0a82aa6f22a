import pandas as pd
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from consist import ConsistentClassifier

XOR, LABELS = [[0, 0], [0, 1], [1, 0], [1, 1]], ["same", "differ", "differ", "same"]


def test_passes_the_estimator_checks():
    results = check_estimator(ConsistentClassifier("decision-list", k="min", time_limit=5), on_skip=None)
    assert len(results) > 40


def test_works_in_a_pipeline():
    assert make_pipeline(StandardScaler(), ConsistentClassifier()).fit(XOR, LABELS).predict(XOR).tolist() == LABELS


def test_says_so_when_nothing_fits():
    model = ConsistentClassifier("halfspace").fit(XOR, LABELS)
    assert (model.consistent_, model.optimal_, model.errors_, model.error_bounds_) == (False, True, 1, (1, 1))


def test_with_no_time_it_keeps_the_majority_label():
    model = ConsistentClassifier("halfspace", time_limit=0).fit(XOR, LABELS)
    assert (model.consistent_, model.optimal_, model.error_bounds_) == (False, False, (0, 2))


def test_text_columns_are_nominal():
    frame = pd.DataFrame({"colour": ["red", "blue", "red"], "size": [1, 2, 3]})
    assert str(ConsistentClassifier("conjunction").fit(frame, [1, 0, 1]).hypothesis_) == "colour = red"
