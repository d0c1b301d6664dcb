import numpy as np
import pandas as pd
import pytest

import imbalance_lab as lab

MEASURES = [
    lab.roc_auc,
    lab.average_precision,
    lab.threshold_table,
    lab.choose_threshold,
    lab.roc_points,
]
Y, SCORE = [0, 1, 0, 1, 0], [0.1, 0.4, 0.4, 0.8, 0.9]
AUC = 3.5 / 6


@pytest.mark.parametrize("measure", MEASURES)
@pytest.mark.parametrize(
    ("y", "score", "message"),
    [
        ([], [], "y_true is empty"),
        ([1, 1], [1, 2], "only one class"),
        ([0, 0], [1, 2], "only one class"),
        ([0, 1, 2], [1, 2, 3], "more than two classes"),
        ([0, 1, 0], [1, 2], "y_true has 3 and y_score has 2"),
        ([0, 1], [0.5, np.nan], "NaN or infinite in 1 .* position 1"),
        ([0, 1], [-np.inf, 1], "NaN or infinite"),
        ([0, 1], [None, 1], "NaN or infinite"),
        ([0, 1], pd.Series([pd.NA, 1], dtype="Float64"), "NaN or infinite"),
        ([0, 1], ["0.1", "0.2"], "must hold numbers"),
        ([0, 1], [[0.9, 0.1], [0.2, 0.8]], "positive class's column"),
        ([np.nan, 1], [1, 2], "missing values"),
        ([0, 1, np.nan], [1, 2, 3], "missing values"),
        (["a", np.nan], [1, 2], "missing values"),
        (pd.Series([True, None, False], dtype="boolean"), [1, 2, 3], "missing values"),
        (["ok", "fraud"], [1, 2], "Say which is positive"),
        ([1, 2], [1, 2], "Say which is positive"),
        (["0", "1"], [1, 2], "Say which is positive"),
    ],
)
def test_bad_input_is_named(measure, y, score, message):
    with pytest.raises(ValueError, match=message):
        measure(y, score)


def test_unknown_pos_label_lists_the_labels():
    with pytest.raises(ValueError, match=r"'Fraud' is not among .*'ok' and 'fraud'"):
        lab.roc_auc(["ok", "fraud"], [1, 2], pos_label="Fraud")


@pytest.mark.parametrize(
    "y",
    [
        np.array(Y, dtype=bool),
        np.array(Y, dtype=np.float32),
        np.array(Y) * 2 - 1,
        np.array(Y)[:, None],
        tuple(Y),
        pd.Series(Y, index=[9, 3, 7, 1, 0]),
        pd.Series(Y, dtype="Int64"),
        pd.Series(Y, dtype="category"),
        pd.DataFrame({"y": Y}),
    ],
)
def test_label_containers_agree_by_position(y):
    assert lab.roc_auc(y, pd.Series(SCORE)) == AUC


@pytest.mark.parametrize("wrap", [list, np.array, pd.Series, pd.Categorical])
def test_text_labels_follow_pos_label(wrap):
    y = wrap(["fraud" if label else "ok" for label in Y])
    assert lab.roc_auc(y, SCORE, pos_label="fraud") == AUC
    assert lab.roc_auc(y, SCORE, pos_label="ok") == pytest.approx(1 - AUC)


@pytest.mark.parametrize(
    "dtype", ["uint8", "int32", "uint64", "float16", "Int64", object]
)
def test_score_types_agree(dtype):
    assert lab.roc_auc(Y, pd.Series([1, 4, 4, 8, 9], dtype=dtype)) == AUC


def test_integers_too_large_for_a_float_stay_distinct():
    assert lab.roc_auc([0, 1], [2**60, 2**60 + 1]) == 1


@pytest.mark.parametrize("measure", MEASURES)
def test_input_is_left_unchanged(measure):
    y, score = np.array(Y), np.array(SCORE[::-1])
    measure(y, score)
    assert (y.tolist(), score.tolist()) == (Y, SCORE[::-1])


@pytest.mark.parametrize(
    "scores",
    [[2**64, 2**64 + 1], [10**400, 1], [2**53 + 1, 2**53, 0.5], [2**63 + 1, 2**63, -1]],
)
def test_scores_that_floats_would_merge_are_refused(scores):
    with pytest.raises(ValueError, match="too large or too close"):
        lab.roc_auc([0, 1, 0][: len(scores)], scores)


def test_huge_scores_that_stay_apart_are_ranked():
    assert (
        lab.roc_auc([0, 1], [2**64, 2**65])
        == lab.roc_auc([0, 1], [2**63, 2**63 + 1])
        == 1
    )
