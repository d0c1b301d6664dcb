"""What the inspection decides from the data, with controls that it must leave alone."""

import copy
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from imblearn.over_sampling import ADASYN, SMOTE
from sklearn.ensemble import RandomForestClassifier

import imbalance_lab as lab
from imbalance_lab.tables.codes import is_first_of_its_kind
from imbalance_lab.tables.interpolated import _sorted_distinct
from imbalance_lab.tables.ordering import DRIFTS
from tests.examples import payments, rare_rows

TABLE = payments(400)
FRAUD = (TABLE["fraud"] == "yes").to_numpy()


def inspected(**columns):
    return lab.inspect_table(TABLE.assign(**columns), "fraud")


def visits(names, noise=0.3, steady=5, seed=0):
    """Ten noisy rows for each subject, whose label is a matter of chance."""
    rng = np.random.default_rng(seed)
    subject = rng.permutation(np.repeat(range(len(names)), 10))
    centres = rng.normal(size=(len(names), 5)) * (np.arange(5) < steady)
    table = pd.DataFrame(centres[subject] + rng.normal(0, noise, (len(subject), 5)))
    is_ill = rng.permutation(len(names)) < len(names) / 4
    return table.add_prefix("x").assign(
        who=np.take(names, subject), ill=is_ill[subject]
    )


NUMBERINGS = {
    "counter": np.arange(80),
    "scattered": np.random.default_rng(0).choice(10**7, 80, replace=False),
    "names": [f"{a} {b}" for a in "ABCDEFGH" for b in "klmnopqrst"],
}


@pytest.mark.parametrize("header", ["participant", "MRN", "患者编号"])
@pytest.mark.parametrize("numbering", NUMBERINGS)
@pytest.mark.parametrize(("noise", "steady"), [(0.05, 5), (1, 5), (0.2, 1)])
def test_subjects_are_found_under_any_name(header, numbering, noise, steady):
    table = visits(NUMBERINGS[numbering], noise, steady).rename(columns={"who": header})
    data = lab.inspect_table(table, "ill")
    assert data.roles[header] == "group"
    assert (
        pd.factorize(data.groups)[0].tolist() == pd.factorize(table[header])[0].tolist()
    )


def test_noise_then_scores_as_noise():
    def auc(data):
        forest = RandomForestClassifier(20)
        result = lab.compare(
            forest, data.X, data.y, groups=data.groups, strategies=["none"], n_jobs=1
        )
        return result.summary["roc_auc"].item()

    tables = [visits(np.arange(80), seed=seed) for seed in range(3)]
    assert np.mean([auc(lab.inspect_table(t, "ill")) for t in tables]) == pytest.approx(
        0.5, abs=0.12
    )
    assert auc(lab.inspect_table(tables[0], "ill", numeric="who")) > 0.95


def test_too_few_subjects_are_refused():
    with pytest.raises(
        ValueError, match=r"5 separate groups.*come from 'who'.*categorical="
    ):
        lab.inspect_table(visits(np.arange(20)), "ill")


@pytest.mark.parametrize(
    ("count", "noise", "header"),
    [(80, 0.1, "who"), (80, 0.6, "who"), (60, 0.6, "patient_id")],
)
def test_subjects_whose_label_changes_are_found_if_their_rows_are_close(
    count, noise, header
):
    table = visits(np.arange(count), noise).rename(columns={"who": header})
    table["ill"] &= table.index % 2 == 0
    assert lab.inspect_table(table, "ill").roles[header] == "group"


def test_a_measurement_taken_once_per_subject_groups_the_rows_and_stays_a_feature():
    data = lab.inspect_table(visits(np.random.default_rng(1).normal(70, 9, 80)), "ill")
    assert (data.roles["who"], data.groups.nunique()) == ("number", 80)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("values", [10, 40])
@pytest.mark.parametrize("risks", [(0.02, 0.9), (0, 1)])
def test_a_category_that_predicts_well_stays_a_feature(risks, values, seed):
    rng = np.random.default_rng(seed)
    kind = rng.integers(values, size=800)
    y = rng.random(800) < np.take(risks, kind % 5 == 0)
    table = pd.DataFrame(rng.normal(2 * y[:, None], size=(800, 4))).add_prefix("x")
    data = lab.inspect_table(table.assign(kind=[f"type {k}x" for k in kind], y=y), "y")
    assert (data.roles["kind"], data.groups) == ("category", None)


def test_a_count_that_decides_everything_else_stays_a_feature():
    rng = np.random.default_rng(0)
    age = rng.integers(18, 90, 900)
    table = pd.DataFrame({"age": age, "pay": age + rng.normal(size=900), "y": age > 75})
    assert lab.inspect_table(table, "y").groups is None


@pytest.mark.parametrize(
    "name", ["wine", "yeast", "hypothyroid", "breast_cancer", "bank"]
)
def test_the_courses_data_raises_no_false_alarm(name):
    X, y = getattr(lab, f"load_{name}")()
    data = lab.inspect_table(X.assign(target=y)[:10_000], "target")
    decisions = [found for found in data.decisions if found.rule != DRIFTS]
    assert (data.groups, data.warnings, decisions) == (None, [], [])


RNG = np.random.default_rng(0)


@pytest.mark.parametrize(
    ("name", "values", "role"),
    [
        ("policy_number", RNG.choice(10**8, 400, replace=False), "identifier"),
        ("póliza", RNG.choice(1500, 400, replace=False), "identifier"),
        ("Unnamed: 0", RNG.choice(10**5, 400, replace=False), "identifier"),
        ("__index_level_0__", RNG.choice(300, 400), "saved index"),
        ("year to date spend", RNG.integers(10_000, 90_000, 400), "number"),
        ("spend to date", RNG.integers(30_000, 50_000, 400), "number"),
        ("market_cap", RNG.integers(2 * 10**9, 9 * 10**9, 400), "number"),
        ("customer_id_count", RNG.integers(70, size=400), "number"),
        ("wait", pd.to_timedelta(RNG.integers(70, size=400), "D"), "number"),
        ("column 1", RNG.choice(10**5, 400, replace=False), "saved index"),
        ("call number", RNG.integers(1, 60, 400), "number"),
        ("order date", RNG.integers(44_000, 45_000, 400), "date"),
        ("created", RNG.integers(17 * 10**8, 18 * 10**8, 400), "date"),
    ],
)
def test_a_name_counts_only_where_the_values_agree(name, values, role):
    assert inspected(**{name: values}).roles[name] == role


@pytest.mark.parametrize("absent", [None, "none given"])
def test_being_filled_at_all_gives_the_target_away(absent):
    reason = np.where(
        FRAUD & (np.arange(400) % 7 > 0),
        np.take(list("abcdefghij"), np.arange(400) % 10),
        absent,
    )
    count = (reason != absent).sum()
    state = "filled in" if absent is None else "not none given"
    assert inspected(reason=reason).giveaways == {
        "reason": f"where it is {state}, {count} of {count} rows are positive"
    }


@pytest.mark.parametrize(
    "sampler", [SMOTE(), SMOTE(sampling_strategy=0.2), ADASYN()], ids=str
)
@pytest.mark.parametrize(("columns", "decimals"), [(2, 15), (3, 4), (12, 3)])
def test_a_table_written_after_smote_is_noticed(sampler, columns, decimals):
    def warnings(X, y):
        table = pd.DataFrame(X.round(decimals)).add_prefix("x").assign(y=y)
        return lab.inspect_table(table, "y").warnings

    X, y = rare_rows(1000, 60, columns, shift=0.5)
    assert warnings(X, y) == []
    [finding] = warnings(*sampler.set_params(random_state=0).fit_resample(X, y))
    assert finding.rule == "seems to be resampled already"
    assert "rows of class 1 lie on a line" in finding.evidence


def test_smote_is_noticed_after_it_was_cut_to_whole_numbers():
    calls, y = (part[::30] for part in lab.load_bank())
    X, y = SMOTE(random_state=0).fit_resample(pd.get_dummies(calls), y)
    [finding] = lab.inspect_table(X.assign(y=y), "y").warnings
    assert finding.rule == "seems to be resampled already"


def test_smooth_traces_and_grids_are_not_taken_for_smote():
    time = np.linspace(0, 30, 2000)
    traces = pd.DataFrame({"a": np.sin(time), "b": np.cos(time / 3), "c": time**0.5})
    grid = pd.DataFrame(
        np.random.default_rng(0).integers(30, size=(2000, 2)), columns=["a", "b"]
    )
    for table in (traces, grid):
        assert lab.inspect_table(table.assign(y=time % 6 < 1), "y").warnings == []


@pytest.mark.parametrize(
    "values", [["AA", "Aa", "aa"], ["AaBb", "AABB", "aabb"], ["mW", "MW", "kW"]]
)
def test_letter_case_that_carries_the_meaning_is_kept(values):
    data = inspected(kind=np.resize(values, 400))
    assert set(data.X["kind"]) == set(values)
    assert "'kind' keeps its letter case" in repr(data)
    assert data.features(TABLE[:1].assign(kind=values[1]))["kind"].item() == values[1]


def test_short_codes_are_kept_apart_only_if_their_rates_differ():
    by_chance = np.resize(["A", "a", "B"], 400)
    assert set(inspected(grade=by_chance).X["grade"]) == {"A", "B"}
    telling = np.where(FRAUD & (by_chance == "A"), "a", by_chance)
    assert set(inspected(grade=telling).X["grade"]) == {"A", "a", "B"}


def test_merges_are_reported_and_accents_have_one_form():
    data = inspected(
        city=np.resize(["Zürich", "Zu\u0308rich", "Lyon", "Lyon", "LYON"], 400),
        fraud=TABLE["fraud"].where(TABLE.index > 20, TABLE["fraud"].str.upper()),
    )
    assert set(data.X["city"]) == {"Zürich", "Lyon"}
    assert [finding.column for finding in data.decisions] == ["fraud", "city"]
    assert data.decisions[1].evidence == "'LYON' is read as 'Lyon'"


def test_what_is_shared_for_scoring_holds_no_row():
    data = inspected(name=[f"person {n}" for n in range(400)])
    for shared in (data, data.features):
        content = pickle.dumps(shared)
        assert b"person" not in content
        assert not any(cell.tobytes() in content for cell in TABLE["amount"].to_numpy())
    opened = pickle.loads(pickle.dumps(data))
    pd.testing.assert_frame_equal(opened.features(TABLE), data.X)
    with pytest.raises(ValueError, match="holds no rows"):
        _ = opened.X
    assert len(copy.deepcopy(data).X) == len(copy.copy(data).X) == 400


def test_polars_is_inspected_like_pandas():
    polars = pl.DataFrame(TABLE.to_dict("list"))
    pd.testing.assert_frame_equal(lab.inspect_table(polars, "fraud").X, inspected().X)
    pd.testing.assert_frame_equal(inspected().features(polars), inspected().X)


def test_one_of_anything_is_singular():
    table = pd.concat([TABLE, TABLE[:2]], ignore_index=True)
    table.loc[401, "fraud"] = None
    said = repr(lab.inspect_table(table, "fraud"))
    assert "1 row repeats another" in said
    assert "1 more row." in said


@pytest.mark.parametrize("values", [1, 3, 50])
def test_rows_are_matched_and_sorted_as_pandas_and_numpy_do(values):
    rows = np.random.default_rng(0).integers(values, size=(300, 3)).astype(float)
    np.testing.assert_array_equal(_sorted_distinct(rows), np.unique(rows, axis=0))
    table = pd.DataFrame(rows).replace(0, np.nan).astype({2: "str"})
    assert is_first_of_its_kind(table).tolist() == (~table.duplicated()).tolist()
