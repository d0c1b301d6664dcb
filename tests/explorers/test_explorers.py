import json

import numpy as np
import pytest
from hypothesis import given

import imbalance_lab as lab
from imbalance_lab.metrics.thresholds import counts_at
from tests.examples import scored_rows

RNG = np.random.default_rng(0)
Y = np.arange(120) < 20
X = RNG.normal(size=(120, 2)) + Y[:, None]
SCORE = 1 / (1 + np.exp(-X[:, 0]))


@given(rows=scored_rows())
def test_counts_at_any_cut_are_those_of_flagging(rows):
    y, score = map(np.asarray, rows)
    cuts = np.concatenate([score, score + 0.25, [-np.inf, np.inf]])
    counts = counts_at(y == 1, score, cuts)
    flagged = score >= cuts[:, None]
    assert counts.tp.tolist() == flagged[:, y == 1].sum(axis=1).tolist()
    assert counts.fp.tolist() == flagged[:, y != 1].sum(axis=1).tolist()


@pytest.mark.parametrize(
    ("name", "data"),
    [(name, (Y, SCORE)) for name in ("threshold", "prevalence", "costs")]
    + [(name, (X, Y)) for name in ("smote", "enn", "resampling")],
)
def test_an_explorer_is_valid_small_and_described(name, data):
    explorer = getattr(lab, f"explore_{name}")(*data)
    spec = explorer.chart.to_dict(validate=True)
    assert len(json.dumps(spec, indent=1)) < 150_000
    assert "slider" in spec["description"] or "controls" in spec["description"]
    assert spec["description"] in repr(explorer)


def test_class_names_never_reach_an_expression():
    name = 'it\'s "odd") + alert(1'
    explorer = lab.explore_enn(X, Y, class_names=(name, "b"))
    for panel in explorer.chart.to_dict()["vconcat"]:
        for layer in panel.get("layer", [panel]):
            assert "alert" not in json.dumps(layer["transform"])


@pytest.mark.parametrize(
    ("explorer", "data", "message"),
    [
        ("threshold", (np.tile(Y, 2), np.tile(SCORE, 2)), "limit is 200"),
        ("threshold", (Y, X[:, 0]), "probabilities"),
        ("smote", (np.tile(X, (2, 1)), np.tile(Y, 2)), "limit is 120"),
        ("smote", (X[19:], Y[19:]), "at least 2 positives"),
        ("enn", (X[:, :1], Y), "two columns of numbers"),
    ],
)
def test_what_cannot_be_drawn_is_refused(explorer, data, message):
    with pytest.raises(ValueError, match=message):
        getattr(lab, f"explore_{explorer}")(*data)
