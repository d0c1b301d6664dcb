import csv
import gzip
import zipfile

import duckdb
import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression

import imbalance_lab as lab
from imbalance_lab.tables import limits
from imbalance_lab.tables.cells import CellReader
from imbalance_lab.tables.formats import delimited, regular, text
from imbalance_lab.tables.pieces import read_pieces
from tests.examples import orders

NEW = orders(3000, 1)[0].drop(columns="fraud")


def trained(folder, goal=lab.MaxF(), saving=None, reading=None, **inspecting):
    orders()[0].to_csv(folder / "old.csv", index=False, **(saving or {}))
    table = lab.read_table(folder / "old.csv", **(reading or {}))
    data = lab.inspect_table(table, "fraud", **inspecting)
    result = lab.compare(
        LogisticRegression(), data.X, data.y, strategies=["none"], goal=goal, n_jobs=1
    )
    lab.save_model(result.refit(), folder / "model", features=data.features)
    return lab.load_model(folder / "model")


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return trained(tmp_path_factory.mktemp("model"))


@pytest.fixture(autouse=True)
def small_pieces(monkeypatch):
    monkeypatch.setattr(text, "BLOCK_BYTES", 4096)
    monkeypatch.setattr(text, "OPENING_LENGTH", 1000)
    monkeypatch.setattr(delimited, "PARTS_IN_A_PIECE", 3)


@pytest.fixture
def score(tmp_path):
    def run(model, rows=NEW, name="new.csv", **options):
        if isinstance(rows, pd.DataFrame):
            rows = rows.to_csv(index=False)
        if rows is not None:
            (tmp_path / name).write_bytes(
                rows.encode() if isinstance(rows, str) else rows
            )
        done = lab.score_file(model, tmp_path / name, tmp_path / "out.csv", **options)
        output = pd.read_csv(tmp_path / "out.csv", dtype={"order_id": str})
        return output, done

    return run


def test_the_output_is_the_models_own_answer_in_the_files_order(model, score):
    rows = NEW.assign(order_id="00" + NEW["order_id"])
    output, done = score(model, rows)
    assert list(output) == ["order_id", "score", "flag"]
    assert output["order_id"].tolist() == rows["order_id"].tolist()
    np.testing.assert_allclose(output["score"], model.predict_proba(NEW)[:, 1])
    assert output["flag"].tolist() == (model.predict(NEW) == "yes").tolist()
    assert (done.rows, done.flagged, done.remarks) == (3000, output["flag"].sum(), [])


CLEAN = NEW.to_csv(index=False)
SAVED_OTHERWISE = {
    "semicolons": NEW.to_csv(index=False, sep=";"),
    "all quoted": NEW.to_csv(index=False, quoting=csv.QUOTE_ALL),
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "title": "Orders,week 2,all cities\n\n" + CLEAN,
    "empty rows": CLEAN.replace("\n10025", "\n,,,\n\n10025") + "\n\n",
    "names again": CLEAN.replace("\n1002500", "\norder_id,risk,amount,city\n1002500"),
    "note below": CLEAN + "End of report,,,\n",
    "totals": CLEAN + "Total,,123456,\n-----\n",
    "totals alone": CLEAN + "TOTAL:,9,123456,\n",
    "letter case": CLEAN.upper(),
    "spaces": CLEAN.replace(",", " , "),
    "other order": NEW.iloc[:, ::-1].assign(extra="a,\nb").to_csv(index=False),
    "currency": NEW.assign(amount="$" + NEW["amount"].astype(str)).to_csv(index=False),
}


@pytest.mark.parametrize("way", SAVED_OTHERWISE)
def test_a_file_as_people_save_it_needs_no_options(model, score, way):
    pd.testing.assert_frame_equal(
        score(model, SAVED_OTHERWISE[way])[0], score(model)[0]
    )


def test_every_format_gives_the_same_output(model, score, tmp_path):
    clean = score(model)[0]
    NEW.to_excel(tmp_path / "new.xlsx", index=False)
    duckdb.from_df(NEW.astype({"order_id": "int64"})).to_parquet(
        str(tmp_path / "new.pq")
    )
    (tmp_path / "new.csv.gz").write_bytes(gzip.compress(CLEAN.encode()))
    with zipfile.ZipFile(tmp_path / "new.zip", "w") as archive:
        archive.writestr("new.csv", CLEAN)
    for name in ("new.xlsx", "new.pq", "new.csv.gz", "new.zip"):
        pd.testing.assert_frame_equal(score(model, None, name)[0], clean)


def test_the_model_remembers_how_its_file_was_written(model, score, tmp_path):
    saving = {"sep": ";", "decimal": ",", "encoding": "utf-16"}
    reading = {"decimal": ",", "encoding": "utf-16", "missing": ["unknown"]}
    other = trained(tmp_path, saving=saving, reading=reading, drop=["order_id"])
    gappy = NEW.assign(amount=NEW["amount"].mask(NEW.index % 50 == 0))
    content = gappy.to_csv(index=False, na_rep="unknown", **saving).encode("utf-16")
    expected = score(model, gappy)[0]
    pd.testing.assert_frame_equal(score(other, content)[0], expected)
    told = score(other, gappy, encoding="utf-8", decimal=".")[0]
    pd.testing.assert_frame_equal(told, expected)


def test_a_model_from_a_data_frame_scores_a_file(score):
    table = orders()[0]
    X, new = (
        t[["risk", "city"]].assign(
            big=t["amount"] > 50,
            band=(t["amount"] // 200).clip(0, 2).astype("category"),
        )
        for t in (table, NEW)
    )
    model = lab.compare(
        LogisticRegression(), X, table["fraud"], strategies=["none"], n_jobs=1
    ).refit()
    output = score(model, new.assign(city=new["city"].str.upper()))[0]
    assert output["row"].tolist() == list(range(1, 3001))
    np.testing.assert_allclose(output["score"], model.predict_proba(new)[:, 1])


@pytest.mark.parametrize("has_schema", [False, True])
def test_categories_that_look_like_gaps_or_numbers_stay_as_trained(
    score, tmp_path, has_schema
):
    codes = {"Lyon": "01", "Oslo": "NA", "Pune": "1.50"}
    table, new = orders()[0].replace(codes), NEW.replace(codes)
    data = lab.inspect_table(table, "fraud", categorical="city")
    model = lab.compare(
        LogisticRegression(), data.X, data.y, strategies=["none"], n_jobs=1
    ).refit()
    lab.save_model(
        model, tmp_path / "m", features=data.features if has_schema else None
    )
    output, done = score(tmp_path / "m", new)
    np.testing.assert_allclose(output["score"], model.predict_proba(new)[:, 1])
    assert not done.remarks
    with pytest.raises(ValueError, match="is written in 'day' now"):
        score(tmp_path / "m", new.assign(amount=new["amount"].astype(str) + " days"))


def test_copied_numbers_are_written_as_the_scores_are(model, score):
    rows = NEW.to_csv(index=False, sep=";", decimal=",")
    output = score(model, rows, decimal=",", copy=["amount", "city"])[0]
    pd.testing.assert_frame_equal(output[["amount", "city"]], NEW[["amount", "city"]])


def test_the_top_rows_and_the_budget_hold_across_pieces_and_ties(
    model, score, tmp_path
):
    tied = NEW.assign(risk=NEW["risk"].round() + 1, amount=50)
    limited = trained(tmp_path, lab.FlagAtMost(0.05))
    for each, options, count in [
        (model, {"top": 77}, 77),
        (model, {"top": 9999}, 3000),
        (limited, {}, 150),
    ]:
        output, done = score(each, tied, **options)
        first = (
            output["score"].sort_values(ascending=False, kind="stable").index[:count]
        )
        assert output.index[output["flag"] == 1].tolist() == sorted(first)
        assert done.flagged == count
    assert "budget of 5% left" in done.remarks[-1]
    assert score(limited, tied.assign(risk=9).head(19))[1].flagged == 0
    with pytest.raises(ValueError, match="allows 150 of these"):
        score(limited, top=151)


def test_costs_from_a_column_give_each_row_its_threshold(score, tmp_path):
    model = trained(tmp_path, lab.MinCost(10, "amount"))
    output = score(model)[0]
    assert (output["flag"] == (output["score"] >= output["threshold"])).all()
    assert (output["flag"] == (model.predict(NEW) == "yes")).all()
    assert output["threshold"][NEW["amount"].argsort()].is_monotonic_decreasing
    with pytest.raises(ValueError, match="line 2502 is empty"):
        score(model, NEW.assign(amount=NEW["amount"].mask(NEW.index == 2500)))


def test_formulas_stay_text(model, score):
    texts = ["=1+1", "+44 20", "-5", "@SUM(A1)", '\t=cmd|"x"', "a=b"]
    rows = NEW.head(6).assign(order_id=texts, score=-1.5, **{"=note": "-2+3"})
    output = score(model, rows, copy=["=note", "score"])[0]
    assert output["order_id"].tolist() == [f"'{t.strip()}" for t in texts[:5]] + ["a=b"]
    assert output.iloc[0, 1:3].to_dict() == {"'=note": "'-2+3", "score (input)": -1.5}


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (NEW.drop(columns="risk"), "no feature column 'risk'"),
        (NEW[["order_id", "city"]], r"lacks the columns \['risk', 'amount'\]"),
        (NEW.assign(amount=None), "'amount' is empty in 100%"),
        (NEW.assign(city="Rome"), "'city' has 3,000 rows"),
        (NEW.replace("Oslo", "OSL"), r"No row has \['Oslo'\]"),
        (CLEAN + "1,high,2,Oslo\n", "line 3002 holds 'high'"),
        (CLEAN + "1,2,3,Oslo,5\n", "Line 3002 has 5 cells"),
        (CLEAN + "1,2,3\n", "Line 3002 has 3 cells"),
        (CLEAN.encode() + b"1,2,3,\xe9\n", "Line 3002 is not utf-8"),
        (NEW.head(0), "no rows"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 50 else "",
)
def test_a_refusal_names_the_cause_and_spares_the_output(
    model, score, tmp_path, rows, message
):
    (tmp_path / "out.csv").write_text("last week's")
    with pytest.raises(ValueError, match=message):
        score(model, rows)
    assert (tmp_path / "out.csv").read_text() == "last week's"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["new.csv", "out.csv"]


def test_the_input_is_never_the_output(model, tmp_path):
    (path := tmp_path / "new.csv").write_text(CLEAN)
    (tmp_path / "link.csv").hardlink_to(path)
    for output in (path, tmp_path / "link.csv"):
        with pytest.raises(ValueError, match="overwrite the file to score"):
            lab.score_file(model, path, output)
    assert path.read_text() == CLEAN


@pytest.mark.parametrize(
    ("change", "remark"),
    [
        ({"amount": NEW["amount"] * 100}, "'amount' has shifted"),
        ({"risk": NEW["risk"] + 0.5}, "were expected"),
        ({"risk": NEW["risk"] - 2}, "were expected"),
        ({"city": "Oslo"}, "'Oslo' is 100% of it"),
        ({"city": NEW["city"].mask(NEW.index % 300 == 0, "Rome")}, "10 rows of 3,000"),
        ({"amount": NEW["amount"].mask(NEW.index > 1500)}, "empty in 50%"),
    ],
)
def test_smaller_changes_are_reported_for_the_whole_file(model, score, change, remark):
    assert remark in str(score(model, NEW.assign(**change))[1])


def test_a_file_to_score_has_no_limit(model, score, monkeypatch):
    monkeypatch.setitem(limits.MOST, "rows", 2000)
    monkeypatch.setitem(limits.MOST, "bytes", 10_000)
    assert score(model)[1].rows == 3000


CELLS = st.sampled_from(
    [
        *[
            "1",
            "-2.5",
            "+3",
            ".5",
            "7.",
            "1e3",
            "1.250",
            "1,5",
            "0x1F",
            "1_0",
            "007",
            "",
        ],
        *[
            "NA",
            "nan",
            "inf",
            "-",
            " 4 ",
            "１２",
            "$5",
            "x",
            "a b",
            "9" * 17,
            "-999",
            " ",
        ],
        *['"6"', '"a;b"', '""', '"x""y"', '5"', ' "8"', '"a\nb"', ";", "\n", "\r\n"],
    ]
)


def everything_read(path, told):
    found = []
    try:
        for piece in read_pieces(path, {}, told, ["a", "b", "c"]):
            if len(piece):
                table = piece.table(["a", "b"], ["c"]).astype(object)
                found += [*table.fillna("gap").itertuples(), piece.text("c").to_list()]
    except ValueError as error:
        return str(error)
    return found


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.tuples(CELLS, CELLS, CELLS), min_size=1, max_size=3),
    st.sampled_from([{}, {"decimal": ","}, {"missing": ["-999"]}, {"thousands": "."}]),
)
def test_the_quick_reader_gives_what_the_general_one_does(
    tmp_path, monkeypatch, rows, told
):
    start = "a;b;c\n" + "1;2;x\n" * 1364 + "3;4;y\n" * 3  # past the second block
    path = tmp_path / "t.csv"
    path.write_bytes((start + "".join(";".join(row) + "\n" for row in rows)).encode())
    quick = everything_read(path, told)
    with monkeypatch.context() as patch:
        patch.setattr(regular.RegularTable, "of", lambda *_: None)
        assert everything_read(path, told) == quick


def test_regular_text_takes_the_quick_way():
    table = regular.RegularTable.of('1,"a,b"\r\nNA,c\r\n\r\n', ["x", "y"], ",", 7)
    assert (table.lines, table.text(1).to_list()) == (3, ["a,b", "c"])
    numbers = table.numbers(0, CellReader(None, None, ()))
    assert numbers.fillna(-1).to_dict() == {7: 1, 8: -1}
