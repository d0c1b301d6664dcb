"""Each kind of file, and what people's files of that kind contain."""

import gzip
import zipfile

import duckdb
import numpy as np
import openpyxl
import pandas as pd
import pytest

import imbalance_lab as lab
from imbalance_lab.tables import limits
from tests.examples import payments

TABLE = payments()
CLEAN = TABLE.to_csv(index=False, lineterminator="\n")
ARFF = r"""% Pumps, made up.
@Relation pumps

@ATTRIBUTE 'flow rate'  REAL
@attribute site {north, 'far south', "St John's"}
@attribute note string
@attribute grade{1,2,3}
@attribute state {good,worn}
@data
% the first week
1.5, north, 'checked, twice', 1, good
?,'far south','it\'s new',3,worn

2e1,"St John's",?,2,good % seen late
{0 4, 2 'a b', 4 worn}
"""
KEEL = """@relation pumps
@attribute Flow real[0.5, 9.0]
@attribute Starts integer [1, 70]
@attribute Class {positive, negative}
@inputs Flow, Starts
@outputs Class
@data
0.5, 70, negative
9.0, <null>, positive
"""


@pytest.fixture
def read(tmp_path):
    def save_and_read(content, name="table.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return lab.read_table(path, **options)

    return save_and_read


def cells(table):
    return table.astype(object).where(table.notna(), None).to_numpy().tolist()


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (ARFF, "t.arff"),
        (ARFF.replace("\n", "\r\n"), "t.txt"),
        (gzip.compress(ARFF.encode()), "t.arff.gz"),
    ],
)
def test_arff(read, content, name):
    table = read(content, name)
    assert list(table) == ["flow rate", "site", "note", "grade", "state"]
    assert table.index.tolist() == [11, 12, 14, 15]
    assert cells(table) == [
        [1.5, "north", "checked, twice", 1, "good"],
        [None, "far south", "it's new", 3, "worn"],
        [20, "St John's", None, 2, "good"],
        [4, "north", "a b", 1, "worn"],
    ]


def test_codes_that_arff_declares_are_categories(read):
    header = (
        "@relation r\n@attribute a {1,2,3}\n@attribute b real\n"
        "@attribute y {0,1}\n@data\n"
    )
    rows = "".join(f"{n % 3 + 1},{n % 7},{int(n % 4 == 0)}\n" for n in range(60))
    data = lab.inspect_table(read(header + rows, "t.arff"), "y")
    assert (dict(data.roles), data.pos_label) == ({"a": "category", "b": "number"}, 1)


def test_keel(read):
    assert cells(read(KEEL, "t.dat")) == [[0.5, 70, "negative"], [9, None, "positive"]]
    with pytest.raises(
        ValueError, match="Line 10 has 2 cells, but the header declares 3"
    ):
        read(KEEL + "1, 2\n", "t.dat")


def zipped(path, **entries):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return path


def test_one_table_in_an_archive(read, tmp_path, monkeypatch):
    TABLE.to_excel(tmp_path / "t.xlsx", index=False)
    beside = {"README.txt": "About", "__MACOSX/._t.csv": "x", "t.names": "a, b"}
    for name, content in [
        ("data/t.csv", CLEAN),
        ("../t.txt", CLEAN),
        ("T.XLSX", (tmp_path / "t.xlsx").read_bytes()),
    ]:
        path = zipped(tmp_path / "t.zip", **{name: content}, **beside)
        assert cells(lab.read_table(path)) == cells(read(CLEAN))
    assert len(lab.read_table(zipped(path, **{"k.dat": KEEL}))) == 2
    with pytest.raises(ValueError, match=r"one table, but holds \['a.csv', 'b.csv'\]"):
        lab.read_table(zipped(path, **{"a.csv": CLEAN, "b.csv": CLEAN}))
    with pytest.raises(ValueError, match="cannot be read as an archive"):
        read(CLEAN, "t.zip")
    monkeypatch.setitem(limits.MOST, "bytes", 1000)
    with pytest.raises(ValueError, match="over 1,000 bytes"):
        lab.read_table(zipped(path, **{"a.csv": b" " * 1001}))


def test_codes_above_the_real_names(read):
    text = ",X1,X2,Y\nID,LIMIT,AGE,late\n1,200,24,1\n2,120,26,0\n3,90,34,0\n"
    with pytest.raises(ValueError, match=r"Line 2 looks like .* header_line=2"):
        read(text)
    assert list(read(text, header_line=2)) == ["ID", "LIMIT", "AGE", "late"]
    assert len(read("a,b,y\nNA,n/a,no\n" + "1,2,no\n" * 5)) == 6


@pytest.mark.parametrize(
    "middle", ['2,",1\n3,",0', '2,"cash,1\n3,card",0', '2,"cash,1\n3,card,0']
)
def test_a_stray_quotation_mark_loses_no_row(read, middle):
    with pytest.raises(ValueError, match="Line 3 opens a quotation mark"):
        read(f"x,note,y\n1,cash,0\n{middle}\n4,card,0\n")


@pytest.mark.parametrize(
    "note", ["Dear sir,\nthanks", "a, b, c, d,\ne, f, g", "x" * 140_000], ids=len
)
def test_a_quoted_cell_may_be_long_and_span_lines(read, note):
    table = read(f'note,y\ncash,no\ncard,no\ncash,no\n"{note}",yes\n')
    assert cells(table)[3] == [note.replace("\n", " "), "yes"]


def test_hidden_sheets_and_a_stray_space_far_below(read, tmp_path):
    book = openpyxl.Workbook()
    lookup, sheet = book.active, book.create_sheet("Payments")
    lookup.append(["code", "name"])
    lookup.append([1, "x"])
    lookup.sheet_state, book.active = "hidden", 1
    for row in [list(TABLE), *cells(TABLE)]:
        sheet.append(row)
    sheet["B1048576"] = " "
    book.save(tmp_path / "t.xlsx")
    pd.testing.assert_frame_equal(
        lab.read_table(tmp_path / "t.xlsx"), read(CLEAN), check_dtype=False
    )
    assert list(lab.read_table(tmp_path / "t.xlsx", sheet="sheet")) == ["code", "name"]


def test_a_wide_parquet_file_is_refused_before_it_is_loaded(tmp_path, monkeypatch):
    flags = ", ".join(f"false AS c{n}" for n in range(510))
    duckdb.sql(f"SELECT {flags} FROM range(200000)").to_parquet(str(tmp_path / "t.pq"))
    monkeypatch.setattr(duckdb.DuckDBPyRelation, "df", pytest.fail)
    with pytest.raises(ValueError, match="over 100,000,000 cells"):
        lab.read_table(tmp_path / "t.pq")


def with_column(values):
    column = np.resize(np.array(values, dtype=object), len(TABLE))
    return TABLE.assign(extra=column).to_csv(index=False)


@pytest.mark.parametrize("repeats", [1, 15], ids=["few values", "many values"])
@pytest.mark.parametrize(
    "spellings",
    [
        ["{}", "{}.2K", "{}K"],
        ["{}", "{} months"],
        ["{}", "{}A"],
        ["${}", "¥{}"],
        ["{}%", "0.{}"],
        ["{} ms", "{} m"],
        ["{} mW", "1{} MW"],
        ["{} Mbps", "1{} MBps"],
    ],
    ids=" ".join,
)
def test_mixed_units_are_never_dropped(read, spellings, repeats):
    values = [s.format(n) for n in range(11, 12 + repeats) for s in spellings]
    try:
        data = lab.inspect_table(read(with_column(values)), "fraud")
    except ValueError as error:
        said = str(error)
    else:
        assert data.roles["extra"] == "category"
        assert data.X["extra"].nunique() == len(values)
        return
    assert "Write every cell in one unit" in said
    line, cell = said.split(" but line ")[1].split(". Write")[0].split(" holds ")
    assert str(np.resize(values, 150)[int(line) - 2]) == cell.strip("'")


@pytest.mark.parametrize(
    ("spelling", "other"),
    [
        ("{} kg", "7 lb"),
        ("{}kg", "7g"),
        ("${}", "¥7"),
        ("{}%", "0.07"),
        ("{}", "7K"),
        ("{}", "7 K"),
    ],
)
def test_a_one_row_file_is_read_in_the_training_unit(read, spelling, other):
    data = lab.inspect_table(
        read(with_column([spelling.format(n) for n in range(30)])), "fraud"
    )
    one_row = "amount,visits,change,city,extra\n1,2,-,Lyon,{}\n".format
    row = data.features(read(one_row(spelling.format(7))))
    assert cells(row) == [[1, 2, None, "Lyon", 7]]
    with pytest.raises(ValueError, match="'extra'"):
        data.features(read(one_row(other)))


def test_a_short_file_keeps_the_unit_that_is_part_of_a_category(read):
    data = lab.inspect_table(
        read(with_column(["1 year", "2 years", "6 months"])), "fraud"
    )
    assert set(data.features(read(with_column(["1 year", "2 years"])))["extra"]) == {
        "1 year",
        "2 years",
    }


def test_codes_with_no_plain_number_are_a_category(read):
    codes = [f"{year}{end}" for year in range(2000, 2020) for end in ("WON", "LOST")]
    assert set(lab.inspect_table(read(with_column(codes)), "fraud").X["extra"]) == set(
        codes
    )


def test_codes_that_are_equal_only_as_numbers_stay_apart(read):
    codes = ["250.1", "250.10", "038.9", "38.9", "V45"]
    data = lab.inspect_table(read(with_column(codes)), "fraud", categorical="extra")
    assert set(data.X["extra"]) == set(codes)


def test_the_true_cause_is_named(read):
    with pytest.raises(ValueError, match=r"'<0\.5'.*missing="):
        lab.inspect_table(read(with_column([1, 2, 3, "<0.5"])), "fraud")
    with pytest.raises(ValueError, match=r"\.bz2 files are not read"):
        read(CLEAN, "t.csv.bz2")
