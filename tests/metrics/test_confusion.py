import numpy as np
import pytest
from hypothesis import given
from sklearn import metrics

import imbalance_lab as lab
from tests.examples import scored_rows


@given(scored_rows())
def test_equal_to_scikit_learn(rows):
    y, flags = rows[0], rows[1] > 0
    card = lab.scorecard(y, {"model": flags}).iloc[0]
    assert (
        card[["tn", "fp", "fn", "tp"]].tolist()
        == metrics.confusion_matrix(y, flags).ravel().tolist()
    )
    rates = metrics.precision_recall_fscore_support(
        y, flags, average="binary", zero_division=np.nan
    )
    expected = [*rates[:3], metrics.accuracy_score(y, flags)]
    found = card[["precision", "recall", "f1", "accuracy"]].astype(float)
    np.testing.assert_allclose(found, expected, rtol=0, atol=1e-12)


def test_missing_precision_has_a_reason():
    card = lab.scorecard([0, 1], {"idle": [0, 0], "busy": [1, 1]})
    assert card["precision"].isna().tolist() == [True, False]
    assert card["note"].str.contains("nothing flagged").tolist() == [True, False]


@pytest.mark.parametrize(
    ("y", "pos_label"), [(["ok", "bad", "ok"], "bad"), ([2, 1, 2], 1)]
)
def test_labels_and_flags_agree_whichever_class_is_positive(y, pos_label):
    card = lab.scorecard(
        y, {"labels": y, "flags": [False, True, False]}, pos_label=pos_label
    )
    assert card["accuracy"].tolist() == [1, 1]


def test_booleans_are_ambiguous_when_zero_is_positive():
    with pytest.raises(ValueError, match="could mean 1 or flagged"):
        lab.scorecard([0, 1], {"a": [True, False]}, pos_label=0)


def test_boolean_labels_are_labels():
    assert (
        lab.scorecard([True, False], {"a": [True, False]}, pos_label=False)[
            "accuracy"
        ].item()
        == 1
    )


@pytest.mark.parametrize(
    ("predictions", "message"),
    [
        ({"a": [0.2, 0.9]}, "apply a threshold"),
        ({"a": [0]}, "Lengths differ"),
        ([0, 1], "must map names"),
    ],
)
def test_bad_predictions_are_named(predictions, message):
    with pytest.raises(ValueError, match=message):
        lab.scorecard([0, 1], predictions)
