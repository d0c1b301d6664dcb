import json
import pickle
import sys
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import skops.io
from imblearn import pipeline as imbalanced
from imblearn.ensemble import BalancedBaggingClassifier
from imblearn.over_sampling import SMOTE
from lightgbm import LGBMClassifier
from scipy import stats
from sklearn import ensemble, linear_model, preprocessing
from sklearn import model_selection as selection
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.feature_extraction.text import HashingVectorizer, TfidfVectorizer
from sklearn.feature_selection import SelectKBest
from sklearn.impute import KNNImputer, SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC, LinearSVC
from xgboost import XGBClassifier

import imbalance_lab as lab
from imbalance_lab.cli.main import main
from imbalance_lab.evaluation.storage.trust import is_trusted
from tests.examples import messages, mixed_rows, rare_rows

X, Y = mixed_rows()
TEXTS, SPAM = messages()
NUMBERS, RARE = rare_rows(positives=70)
RELEASED = Path(__file__).parents[1] / "stored" / "version_1"
BY_TYPE = make_column_transformer(
    (preprocessing.OneHotEncoder(), ["kind"]),
    (
        make_pipeline(SimpleImputer(), preprocessing.StandardScaler()),
        make_column_selector(dtype_include=np.number),
    ),
)


def refit(model, X=X, y=Y, strategy="none", **options):
    result = lab.compare(model, X, y, strategies=[strategy], cv=3, n_jobs=1, **options)
    return result.refit(strategy)


def scores(model, rows):
    if hasattr(model, "predict_proba"):
        return model.predict_proba(rows)[:, 1]
    return model.decision_function(rows)


def unpacked(path):
    with zipfile.ZipFile(path) as archive:
        return b"".join(map(archive.read, archive.namelist()))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.skops"


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    ("estimator", "rows", "strategy"),
    [
        (LogisticRegression(), X, "smoteenn"),
        (
            LogisticRegression(),
            X.assign(band=pd.cut(X["load"], 3), on=X["load"] > 0),
            "none",
        ),
        (LinearSVC(), X, "class_weight"),
        (
            selection.GridSearchCV(
                XGBClassifier(n_estimators=2), {"max_depth": range(1, 3)}, cv=2
            ),
            X,
            "none",
        ),
        (
            make_pipeline(preprocessing.SplineTransformer(), LogisticRegression()),
            X[["load"]],
            "none",
        ),
        (
            make_pipeline(XGBClassifier(n_estimators=2, enable_categorical=True)),
            X[["load"]]
            .fillna(0)
            .astype(int)
            .astype("category")
            .mask(X[["load"]].isna()),
            "none",
        ),
        (MLPClassifier((3,), max_iter=20), X, "none"),
        (ensemble.RandomForestClassifier(3), X, "ros"),
        (ensemble.GradientBoostingClassifier(n_estimators=3), X, "none"),
        (ensemble.HistGradientBoostingClassifier(max_iter=3), X, "smote"),
        (ensemble.StackingClassifier([("a", linear_model.SGDClassifier())]), X, "none"),
        (XGBClassifier(n_estimators=3), X, "smote"),
        (LGBMClassifier(n_estimators=3), X, "class_weight"),
        (CalibratedClassifierCV(LinearSVC(), cv=selection.KFold(2)), X, "none"),
        (make_pipeline(BY_TYPE, SelectKBest(k=3), LogisticRegression()), X, "smote"),
        (
            make_pipeline(LGBMClassifier(n_estimators=3)),
            X[["kind", "load"]].astype({"kind": "category"}),
            "ros",
        ),
        (
            selection.RandomizedSearchCV(
                LogisticRegression(),
                {"C": stats.loguniform(0.1, 9)},
                n_iter=2,
                scoring="average_precision",
            ),
            X,
            "none",
        ),
        (make_pipeline(TfidfVectorizer(), LogisticRegression()), TEXTS, "smote"),
        (
            make_pipeline(HashingVectorizer(n_features=64), LogisticRegression()),
            TEXTS,
            "none",
        ),
        (LogisticRegression(), TfidfVectorizer().fit_transform(TEXTS), "smote"),
        (
            make_pipeline(
                preprocessing.FunctionTransformer(np.tanh), LogisticRegression()
            ),
            X[["load"]].to_numpy(),
            "none",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else type(value).__name__,
)
def test_a_loaded_model_answers_as_the_saved_one(path, estimator, rows, strategy):
    y = np.where(Y if np.shape(rows)[0] == len(Y) else SPAM, "fraud", "ok")
    model = refit(estimator, rows, y, strategy, goal=lab.FlagAtMost(0.1))
    lab.save_model(model, path)
    loaded = lab.load_model(path)
    np.testing.assert_array_equal(scores(loaded, rows), scores(model, rows))
    assert loaded.predict(rows).tolist() == model.predict(rows).tolist()
    assert (loaded.threshold, loaded.budget) == (model.threshold, 0.1)


@pytest.mark.parametrize(
    ("estimator", "strategy"),
    [
        (LogisticRegression(), "smoteenn"),
        (imbalanced.make_pipeline(SMOTE(), LogisticRegression()), "none"),
        (
            selection.GridSearchCV(
                imbalanced.make_pipeline(SMOTE(), LogisticRegression()), {}, cv=2
            ),
            "none",
        ),
        (
            make_pipeline(
                BalancedBaggingClassifier(LogisticRegression(), 2, sampler=SMOTE())
            ),
            "none",
        ),
    ],
)
def test_no_sampler_takes_its_training_rows_along(path, estimator, strategy):
    model = refit(estimator, NUMBERS, RARE, strategy)
    lab.save_model(model, path)
    scaled = preprocessing.scale(NUMBERS)
    for content in (unpacked(path), pickle.dumps(model)):
        kept = [
            cell.tobytes() in content
            for cell in np.r_[NUMBERS, scaled][np.tile(RARE, 2) == 1].ravel()
        ]
        assert sum(kept) < 10  # a median or two may be a real cell


def test_no_name_or_text_is_stored(path):
    names = [f"customer-{n}" for n in range(300)]
    pipeline = make_pipeline(
        make_column_transformer((TfidfVectorizer(), "body")), LogisticRegression()
    )
    lab.save_model(
        refit(pipeline, pd.DataFrame({"name": names, "body": TEXTS}), SPAM, "ros"), path
    )
    content = unpacked(path).decode("latin-1")
    assert "word17" in content
    assert not any(text in content for text in [*names, *TEXTS])


@pytest.mark.parametrize(
    "estimator",
    [
        SVC(),
        KNeighborsClassifier(),
        make_pipeline(KNNImputer(), LogisticRegression()),
        CalibratedClassifierCV(SVC()),
    ],
)
def test_a_model_made_of_training_rows_needs_consent(path, estimator):
    model = refit(estimator, NUMBERS, RARE)
    with pytest.raises(ValueError, match="needs its training rows"):
        lab.save_model(model, path)
    assert not path.exists()
    lab.save_model(model, path, with_training_rows=True)
    assert (lab.load_model(path).predict(NUMBERS) == model.predict(NUMBERS)).all()


CALLS = []


def recorded(rows):
    CALLS.append(1)
    return rows


def test_a_function_named_in_the_file_is_not_run_unless_trusted(path):
    step = preprocessing.FunctionTransformer(recorded)
    lab.save_model(
        refit(make_pipeline(step, LogisticRegression()), NUMBERS, RARE), path
    )
    CALLS.clear()
    with pytest.raises(ValueError, match=r"would import \[.*recorded'\]"):
        lab.load_model(path)
    assert not CALLS
    lab.load_model(path, trusted=[f"{__name__}.recorded"])
    assert CALLS


@pytest.mark.parametrize(
    "name",
    [
        "builtins.eval",
        "os.system",
        "joblib.load",
        "sklearn.datasets._base.clear_data_home",
        "sklearn.utils._testing.assert_run_python_script_without_output",
        "sklearn.utils.parallel.Parallel",
        "imbalance_lab.evaluation.storage.upgrade.upgraded",
        "scipy.stats._distn_infrastructure.rv_continuous_frozen",
        "sklearn_extra.Anything",
    ],
)
def test_a_known_library_does_not_make_a_name_trusted(name):
    assert not is_trusted(name)


def test_a_failed_save_names_the_cause_and_spares_the_old_file(path):
    step = preprocessing.FunctionTransformer(lambda rows: rows)
    path.write_text("last week's")
    with pytest.raises(ValueError, match="a lambda has none"):
        lab.save_model(
            refit(make_pipeline(step, LogisticRegression()), NUMBERS, RARE), path
        )
    with pytest.raises(ValueError, match=r"must come from Comparison\.refit"):
        lab.save_model(LogisticRegression(), path)
    assert [p.read_text() for p in path.parent.iterdir()] == ["last week's"]


def rewrite_header(path, **changes):
    with zipfile.ZipFile(path) as archive:
        entries = {name: archive.read(name) for name in archive.namelist()}
    header = json.loads(entries["imbalance_lab.json"])
    entries["imbalance_lab.json"] = json.dumps(header | changes)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return header


def test_a_changed_library_is_refused_only_if_it_changes_the_scores(path, monkeypatch):
    lab.save_model(refit(LogisticRegression()), path)
    header = rewrite_header(path, versions={"scikit-learn": "0.1"})
    assert header["format"] == 3
    assert header["versions"]["scikit-learn"] == sys.modules["sklearn"].__version__
    lab.load_model(path)
    usual = LogisticRegression.decision_function
    monkeypatch.setattr(
        LogisticRegression, "decision_function", lambda self, X: 1.001 * usual(self, X)
    )
    with pytest.raises(ValueError, match=r"other scores.*scikit-learn 0\.1 \(now"):
        lab.load_model(path)


def test_other_files_are_refused(path):
    with pytest.raises(ValueError, match="imbalance-lab upgrade"):
        lab.load_model(RELEASED / "plain.pkl")
    skops.io.dump(LogisticRegression(), path)
    with pytest.raises(ValueError, match="not written by save_model"):
        lab.load_model(path)
    lab.save_model(refit(LogisticRegression()), path)
    rewrite_header(path, format=4)
    with pytest.raises(ValueError, match="has format 4"):
        lab.load_model(path)


@pytest.mark.parametrize(
    "name",
    ["plain.pkl", "smote_categories.pkl", "pipeline.pkl", "forest.joblib", "svc.pkl"],
)
def test_a_released_model_upgrades_and_predicts_the_same(path, capsys, name):
    assert main(["upgrade", str(RELEASED / name), str(path)]) == 0
    assert ("holds training rows" in capsys.readouterr().out) == (name == "svc.pkl")
    assert not any("experiments" in module for module in sys.modules)
    model, rows = lab.load_model(path), pd.read_csv(RELEASED / "rows.csv")
    rows = (
        rows[["amount", "visits", "change"]].to_numpy() if name == "plain.pkl" else rows
    )
    expected = pd.read_csv(RELEASED / "predictions.csv")
    np.testing.assert_allclose(
        scores(model, rows), expected[f"{name} score"], atol=1e-12
    )
    assert model.predict(rows).tolist() == expected[f"{name} label"].tolist()
    assert len(model.fit(rows, expected[f"{name} label"]).predict(rows)) == 60


def test_upgrade_refuses_what_is_no_released_model(path, tmp_path, capsys):
    other = tmp_path / "other.pkl"
    for content, message in [
        (pickle.dumps([1]), "holds a list"),
        (b"x,y", "cannot be read"),
    ]:
        other.write_bytes(content)
        assert main(["upgrade", str(other), str(path)]) == 2
        assert message in capsys.readouterr().err
    assert main(["upgrade", str(other), str(other)]) == 2
    assert "overwrite" in capsys.readouterr().err
    assert not path.exists()


@pytest.mark.parametrize(
    "name", ["smote_categories.pkl", "pipeline.pkl", "forest.joblib"]
)
def test_a_stored_file_of_format_2_still_opens(name):
    model = lab.load_model(RELEASED.with_name("version_2") / f"{Path(name).stem}.skops")
    expected = pd.read_csv(RELEASED / "predictions.csv")[f"{name} score"]
    np.testing.assert_allclose(
        scores(model, pd.read_csv(RELEASED / "rows.csv")), expected
    )


def test_a_stored_file_of_format_3_still_scores_a_file(tmp_path):
    stored, output = RELEASED.with_name("version_3"), tmp_path / "scored.csv"
    lab.score_file(stored / "costs.skops", stored / "rows.csv", output)
    pd.testing.assert_frame_equal(
        pd.read_csv(output), pd.read_csv(stored / "scored.csv")
    )


def test_an_older_model_scores_a_file(tmp_path):
    model, output = RELEASED.with_name("version_2") / "forest.skops", tmp_path / "o.csv"
    lab.score_file(model, RELEASED / "rows.csv", output)
    expected = pd.read_csv(RELEASED / "predictions.csv")["forest.joblib score"]
    np.testing.assert_allclose(pd.read_csv(output)["score"], expected)
