import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from imblearn import FunctionSampler, combine, over_sampling, under_sampling
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from scipy.spatial.distance import cdist
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import imbalance_lab as lab
from imbalance_lab.resampling.enn import quickly_edited
from tests.examples import rare_rows

ENN = under_sampling.EditedNearestNeighbours
LIBRARY = {
    "ros": over_sampling.RandomOverSampler(random_state=3),
    "smote": SMOTE(random_state=3),
    "rus": under_sampling.RandomUnderSampler(random_state=3),
    "enn": ENN(),
    "smoteenn": combine.SMOTEENN(random_state=3),
}
OTHERS = [
    over_sampling.ADASYN(),
    over_sampling.BorderlineSMOTE(),
    over_sampling.RandomOverSampler(shrinkage=0.5),
    over_sampling.SMOTENC("auto"),
    under_sampling.ClusterCentroids(),
    under_sampling.TomekLinks(),
    combine.SMOTETomek(),
    make_pipeline(SMOTE(sampling_strategy=0.5), under_sampling.RandomUnderSampler()),
]


def mixed_table():
    numbers, y = rare_rows()
    rng = np.random.default_rng(1)
    X = pd.DataFrame(
        {
            "text": rng.choice(["a", "b", "c"], 200),
            "size": np.where(rng.random(200) < 0.1, np.nan, numbers[:, 0]),
            "flag": rng.random(200) < 0.5,
            "count": pd.array((numbers[:, 1] * 9).astype(int), dtype="Int64"),
            "kind": pd.Categorical(rng.choice([10, 20, 40], 200)),
        }
    ).set_index(rng.permutation(200))
    return X, pd.Series(np.where(y, "fraud", "ok"), name="outcome")


@pytest.mark.parametrize("name", LIBRARY)
@pytest.mark.parametrize("columns", [3, 16])
def test_equal_to_the_library_on_scaled_columns(name, columns):
    X, y = rare_rows(columns=columns, shift=0.5)
    X *= 10.0 ** np.arange(columns)
    scaler = StandardScaler().fit(X)
    expected, expected_y = LIBRARY[name].fit_resample(scaler.transform(X), y)
    found = lab.resample(X, y, name, random_state=3)
    np.testing.assert_allclose(scaler.transform(found.X), expected, atol=1e-10)
    assert found.y.tolist() == expected_y.tolist()


@pytest.mark.parametrize("strategy", [*lab.STRATEGIES, *OTHERS], ids=str)
def test_real_rows_are_traced_and_synthetic_rows_are_possible(strategy):
    X, y = mixed_table()
    result = lab.resample(X, y, strategy)
    real, made = result.X[~result.synthetic], result.X[result.synthetic]
    sources = result.origin[~result.synthetic]
    pd.testing.assert_frame_equal(
        real.reset_index(drop=True),
        X.iloc[sources].reset_index(drop=True),
        check_dtype=False,
        check_exact=True,
    )
    assert result.y[~result.synthetic].tolist() == y.iloc[sources].tolist()
    assert not made.isna().any(axis=None)
    for name in ("text", "flag", "kind"):
        assert result.X[name].dtype == X[name].dtype
        assert set(made[name]) <= set(X[name])
    assert result.counts()["total"].to_dict() == result.y.value_counts().to_dict()
    pd.testing.assert_frame_equal(X, mixed_table()[0])


@settings(max_examples=25)
@given(st.integers(0, 100), st.integers(0, 100), st.sampled_from(["uint8", "int64"]))
def test_integers_are_blended_as_floats_within_their_range(low, span, dtype):
    X = np.array([low + span, low, *range(210, 250)], dtype=dtype)[:, None]
    result = lab.resample(X, [1, 1] + [0] * 40, SMOTE(k_neighbors=1))
    made = result.X[result.synthetic]
    assert low <= made.min() <= made.max() <= low + span
    assert (made % 1 != 0).any() == (span > 0)


def test_a_table_of_categories_alone():
    X, y = mixed_table()
    result = lab.resample(X[["text", "flag"]], y, "smote")
    assert result.synthetic.sum() == 140
    assert set(result.X["text"]) == {"a", "b", "c"}


def test_enn_needs_enough_rows():
    with pytest.raises(ValueError, match="at least 4 rows, but there are 3"):
        lab.resample([[1], [2], [3]], [0, 0, 1], "enn")


def test_an_erased_class_is_named():
    with pytest.raises(ValueError, match="erased every row of class 0 and 1"):
        lab.resample(np.arange(21)[:, None], np.arange(21) % 2, "smoteenn")


def test_smoteenn_passes_its_seed_and_ratio_to_a_given_smote():
    X, y = rare_rows(shift=6)
    sampler = combine.SMOTEENN(
        sampling_strategy=0.5, random_state=7, smote=SMOTE(k_neighbors=3)
    )
    found = lab.resample(X, y, sampler)
    explicit = combine.SMOTEENN(
        smote=SMOTE(sampling_strategy=0.5, k_neighbors=3, random_state=7)
    )
    assert found.y.sum() == 85
    np.testing.assert_array_equal(found.X, lab.resample(X, y, explicit).X)
    assert sampler.smote.random_state is None


def test_many_classes():
    X, grade = lab.load_wine_grades()
    assert set(lab.resample(X, grade, "ros").counts()["total"]) == {1788}
    with pytest.raises(ValueError, match=r"at least 6 rows of class 9 .* there are 5"):
        lab.resample(X, grade, "smote")


@pytest.mark.parametrize(
    ("change", "strategy", "message"),
    [
        (lambda X: X, "SMOTE", "one of 'none', 'ros'.*got 'SMOTE'"),
        (lambda X: X, SMOTE, "imbalanced-learn sampler"),
        (lambda X: X, over_sampling.SMOTENC(["count"]), r"\['count'\] as categories"),
        (lambda X: X[:5], "ros", "X has 5 and y has 200"),
        (lambda X: X[:0], "ros", "not empty"),
        (lambda X: X["size"], "ros", "must be a table"),
        (lambda X: X.assign(size=np.inf), "ros", "'size' holds infinite"),
        (lambda X: X.assign(day=pd.Timestamp(0)), "ros", "'day' holds dates"),
        (lambda X: X[["size", "size"]], "ros", "repeats the column names"),
    ],
)
def test_bad_input_is_named(change, strategy, message):
    X, y = mixed_table()
    with pytest.raises(ValueError, match=message):
        lab.resample(change(X), y, strategy)


def test_a_function_sampler_works_in_the_callers_units():
    X, y = np.arange(100).reshape(-1, 2) / 10, np.arange(50) % 2
    below = FunctionSampler(func=lambda X, y: (X[X[:, 0] <= 0.6], y[X[:, 0] <= 0.6]))
    assert lab.resample(X, y, below).origin.tolist() == [0, 1, 2, 3]


def test_integers_that_floats_would_change_are_refused():
    X, y = mixed_table()
    with pytest.raises(ValueError, match="'id' holds integers too large"):
        lab.resample(X.assign(id=2**60 + np.arange(200)), y, "smote")


@pytest.mark.parametrize("names", [[False, True], ["fine", "poor"]])
@pytest.mark.parametrize("by_name", [False, True])
def test_enn_votes_by_mode_on_any_labels(names, by_name):
    X, y = lab.load_wine()
    edited = names[:1] if by_name else "auto"
    enn = under_sampling.EditedNearestNeighbours(
        kind_sel="mode", sampling_strategy=edited
    )
    kept = lab.resample(X, np.take(names, y), enn)
    numbered = lab.resample(X, y, enn.set_params(sampling_strategy="auto"))
    assert len(kept.y) == len(y) - 30
    assert kept.y.tolist() == np.take(names, numbered.y).tolist()


@pytest.mark.parametrize("edited", ["auto", "all", [0]])
@pytest.mark.parametrize(("columns", "decimals"), [(7, 9), (30, 9), (8, 0), (20, 0)])
@pytest.mark.parametrize("k", [1, 3, 5])
def test_the_quick_vote_keeps_the_rows_that_enn_keeps(edited, columns, decimals, k):
    rng = np.random.default_rng(columns)
    y = rng.choice(3, 1500, p=[0.8, 0.15, 0.05])
    X = (rng.standard_t(3, (1500, columns)) / 3 + y[:, None] / 2).round(decimals)
    X[:100] = X[100:200]  # copies, some with another label
    enn = under_sampling.EditedNearestNeighbours(
        n_neighbors=k, sampling_strategy=edited
    )
    enn.fit_resample(X, y)
    distances, same = cdist(X, X), y[:, None] == y
    stranger = np.where(same, np.inf, distances).min(axis=1)
    kth_kin = np.sort(np.where(same, distances, np.inf))[:, k]
    tied = np.flatnonzero((stranger == 0) | (stranger == kth_kin))
    ours, theirs = quickly_edited(enn, X, y), enn.sample_indices_
    assert len(tied) < 1000
    assert (
        ours[~np.isin(ours, tied)].tolist() == theirs[~np.isin(theirs, tied)].tolist()
    )


@pytest.mark.parametrize(
    "kind", [under_sampling.AllKNN, under_sampling.RepeatedEditedNearestNeighbours]
)
@pytest.mark.parametrize("kind_sel", ["all", "mode"])
def test_repeated_editing_keeps_the_librarys_rows_with_text_labels(kind, kind_sel):
    X, y = rare_rows()
    sampler = kind(kind_sel=kind_sel)
    kept = lab.resample(X, np.where(y, "poor", "fine"), sampler)
    sampler.fit_resample(StandardScaler().fit_transform(X), y)
    assert kept.origin.tolist() == sampler.sample_indices_.tolist()


@pytest.mark.parametrize("dtype", [float, int, bool, "category"])
@pytest.mark.parametrize("drop_first", [False, True])
@pytest.mark.parametrize(
    "strategy",
    ["smote", "smoteenn", over_sampling.ADASYN(), under_sampling.ClusterCentroids()],
    ids=str,
)
def test_encoded_categories_stay_categories(strategy, drop_first, dtype):
    numbers, y = rare_rows(positives=40)
    kinds = pd.Series(np.random.default_rng(0).choice(list("abcde"), 200))
    dummies = pd.get_dummies(kinds, drop_first=drop_first).astype(dtype)
    result = lab.resample(dummies.assign(size=numbers[:, 0]), y, strategy)
    made = result.X[result.synthetic].drop(columns="size").astype(float)
    assert len(made) > 5
    assert made.isin([0, 1]).all(axis=None)
    assert set(made.sum(axis=1)) <= ({0, 1} if drop_first else {1})


def test_sparse_one_hot_rows_stay_one_hot():
    _, y = rare_rows()
    kinds = np.random.default_rng(0).integers(6, size=(200, 3))
    result = lab.resample(OneHotEncoder().fit_transform(kinds), y, "smote")
    assert result.synthetic.sum() == 140
    assert set(result.X.data) == {1}
    assert set(result.X.getnnz(axis=1)) == {3}


def test_polars_comes_back_as_polars():
    X, y = mixed_table()
    X = X[["text", "size", "flag"]]
    result = lab.resample(pl.DataFrame(X.to_dict("list")).fill_nan(None), y, "smote")
    expected = pl.DataFrame(lab.resample(X, y, "smote").X.to_dict("list"))
    assert result.X.equals(expected.fill_nan(None))


@pytest.mark.parametrize(
    "asked", [{"fraud": 50}, lambda y: {"fraud": 20 + sum(y == "fraud")}]
)
def test_a_ratio_may_name_the_callers_labels(asked):
    X, y = mixed_table()
    assert (
        lab.resample(X, y, SMOTE(sampling_strategy=asked)).counts()["total"]["fraud"]
        == 50
    )
