"""However a table is saved, it reads as the clean one does, or the cause is named."""

import gzip
import re
import tracemalloc

import duckdb
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import imbalance_lab as lab
from imbalance_lab.tables import limits, packed
from imbalance_lab.tables.cells import CellReader
from imbalance_lab.tables.formats import quotes, text
from imbalance_lab.validation.wording import speaking_as_command
from tests.examples import payments

TABLE = payments()
CLEAN = TABLE.to_csv(index=False, lineterminator="\n")


def csv(**options):
    return TABLE.to_csv(index=False, lineterminator="\n", **options)


def written(column, how, **options):
    changed = TABLE.assign(**{column: TABLE[column].map(how, na_action="ignore")})
    return changed.to_csv(index=False, lineterminator="\n", **options)


def inspected(path, target="fraud", **options):
    return lab.inspect_table(lab.read_table(path, **options), target)


def assert_is_the_clean_table(data):
    for (_, read), (_, given_) in zip(data.X.items(), TABLE.items(), strict=False):
        pd.testing.assert_series_equal(
            read.astype("str" if read.dtype == "category" else float),
            given_.astype("str" if given_.name == "city" else float),
            check_index=False,
            check_names=False,
        )
    assert data.X.shape == (150, 4)
    assert (data.y == data.pos_label).tolist() == (TABLE["fraud"] == "yes").tolist()


@pytest.fixture
def saved(tmp_path):
    def save(content, name="table.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


AS_PEOPLE_SAVE = {
    **{f"separator {mark!r}": csv(sep=mark) for mark in ",;\t|"},
    **{f"gap {mark}": csv(na_rep=mark) for mark in ["?", "N/A", "#N/A", "null", "-"]},
    "BOM and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "all quoted": csv(quoting=1),
    "title": "Payments, by day\n\n" + CLEAN,
    "padded title": "Payments,,,,\n,,,,\n" + CLEAN,
    "empty rows": CLEAN.replace("yes\n", "yes\n\n,,,,\n"),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "footer": CLEAN + "Total,12,,,\nExported today\n",
    "header repeated": CLEAN + CLEAN.splitlines()[0],
    "stray spaces": CLEAN.replace(",", " , "),
    "letter case": CLEAN.replace("fraud", "FRAUD")
    .replace("yes", "Yes ", 7)
    .replace("Lyon", "LYON", 3),
    "full width and a full stop": CLEAN.replace("Lyon", "Ｌｙｏｎ", 1).replace(
        "Lyon", "Lyon.", 1
    ),
    "currency": written("amount", "${}".format),
    "other currency": written("amount", "R$ {}".format),
    "plural unit": written("visits", lambda v: f"{v} visit" + "s" * (v % 2)),
    "unit": written("amount", "{} kg".format),
    "brackets for minus": written("change", lambda v: f"({-v})" if v < 0 else v),
}


@pytest.mark.parametrize("name", AS_PEOPLE_SAVE)
def test_no_option_is_needed(saved, name):
    assert_is_the_clean_table(inspected(saved(AS_PEOPLE_SAVE[name])))


@pytest.mark.parametrize(
    ("content", "message", "options"),
    [
        (
            CLEAN.encode("gbk"),
            r"Line \d+ is not utf-8.*--encoding",
            {"encoding": "gbk"},
        ),
        (CLEAN.encode("utf-16"), "Line 1 .*--encoding", {"encoding": "utf-16"}),
        (CLEAN.encode("utf-16-le"), "--encoding", {"encoding": "utf-16-le"}),
        (csv(sep=";", decimal=","), "'amount'.*line 2 .*--decimal", {"decimal": ","}),
        (written("amount", "{:,}".format), "'amount'.*--thousands", {"thousands": ","}),
        (
            written("visits", lambda v: f"{v:,}".replace(",", ".")),
            "'visits'.*--thousands",
            None,
        ),
        (
            csv(na_rep="lost"),
            "'change'.*line 7 holds 'lost'.*--missing",
            {"missing": ["LOST"]},
        ),
        (csv(sep=":"), "--separator", {"separator": ":"}),
        ("from,1,to,31,May\n" + CLEAN, "--header-line", {"header_line": 2}),
        (csv(header=False), "--header-line", {"header_line": 0, "target": "column 5"}),
        (TABLE.to_csv(index_label=False), "Line 2 .*--row-names", {"row_names": True}),
        (
            written("visits", "{:_}".format).replace("_", " "),
            '--thousands " "',
            {"thousands": " "},
        ),
        (CLEAN[: CLEAN.rindex(",")], "Line 151 has 4 cells", None),
        (CLEAN.replace(",yes", ',"yes', 1), r"Line \d+ opens a quotation", None),
        (CLEAN.replace("visits", "Amount "), "Two columns are named", None),
        (CLEAN.splitlines()[0], "no rows", None),
        ("", "empty", None),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 50 else "",
)
def test_the_message_names_the_option_that_works(saved, content, message, options):
    path = saved(content)
    with speaking_as_command(), pytest.raises(ValueError, match=message):
        inspected(path)
    with pytest.raises(ValueError, match=message.split("--")[0] + ".*") as in_python:
        inspected(path)
    assert "--" not in str(in_python.value)
    assert all(
        f"{name}=" in str(in_python.value) for name in set(options or ()) - {"target"}
    )
    if options:
        assert_is_the_clean_table(inspected(path, **options))


def test_other_formats(saved, tmp_path):
    assert_is_the_clean_table(
        inspected(saved(gzip.compress(CLEAN.encode()), "t.csv.gz"))
    )
    TABLE.to_excel(tmp_path / "t.xlsx", index=False, startrow=2, startcol=1)
    assert_is_the_clean_table(inspected(tmp_path / "t.xlsx"))
    duckdb.from_df(TABLE).to_parquet(str(tmp_path / "plain.parquet"))
    pattern_like = (tmp_path / "plain.parquet").rename(tmp_path / "t[1].PARQUET")
    assert_is_the_clean_table(inspected(pattern_like))


def test_parquet_types(tmp_path):
    duckdb.sql(
        "SELECT i % 4 = 0 AS fraud, (i * i % 97 / 8)::DECIMAL(6, 3) AS price, "
        "NULLIF(i % 7, 0) AS n, i % 3 = 0 AS flag, DATE '2024-01-01' + i::INT AS day, "
        "[i] AS nested FROM range(80) AS r(i)"
    ).to_parquet(str(tmp_path / "t.parquet"))
    data = inspected(tmp_path / "t.parquet")
    assert data.pos_label is True
    assert list(data.roles.values()) == [
        "number",
        "number",
        "category",
        "date",
        "identifier",
    ]


def test_codes_long_numbers_durations_and_merged_cells(tmp_path):
    duckdb.sql(
        "SELECT i % 4 = 0 AS fraud, ['E11', 'e2', 'J45'][i % 3 + 1] AS code, "
        "1234567890123456789 + i // 2 AS user_id, to_minutes(i * i) AS wait "
        "FROM range(80) AS r(i)"
    ).to_parquet(str(tmp_path / "t.parquet"))
    data = inspected(tmp_path / "t.parquet")
    assert list(data.roles.values()) == ["category", "group", "number"]
    assert (data.groups.nunique(), data.X["wait"].max()) == (40, 79 * 79 * 60)

    TABLE.sort_values("city").set_index(["city", "visits"]).to_excel(
        tmp_path / "t.xlsx"
    )
    assert inspected(tmp_path / "t.xlsx").X["city"].notna().all()


def test_several_sheets_need_a_choice(tmp_path):
    with pd.ExcelWriter(tmp_path / "t.xlsx") as book:
        TABLE[:9].to_excel(book, sheet_name="Old", index=False)
        TABLE.to_excel(book, sheet_name="New", index=False)
    with pytest.raises(ValueError, match=r"\['Old', 'New'\] with sheet="):
        inspected(tmp_path / "t.xlsx")
    assert_is_the_clean_table(inspected(tmp_path / "t.xlsx", sheet="new"))


@pytest.mark.parametrize("name", ["t.xlsx", "t.parquet"])
def test_a_damaged_file_is_named(saved, name):
    with pytest.raises(ValueError, match=re.escape(f"{name} cannot be read")):
        inspected(saved(CLEAN, name))


@pytest.mark.parametrize("limit", ["rows", "bytes", "cells"])
def test_a_file_past_a_limit_is_refused(saved, monkeypatch, limit):
    monkeypatch.setitem(limits.MOST, limit, 20)
    with pytest.raises(ValueError, match=r"over 20 .*limit"):
        inspected(saved(CLEAN))


@pytest.mark.parametrize("limit", ["rows", "cells"])
@pytest.mark.parametrize(
    "header", ["a,b\n", "@relation r\n@attribute a real\n@attribute b real\n@data\n"]
)
def test_reading_stops_at_a_limit(saved, monkeypatch, limit, header):
    monkeypatch.setitem(limits.MOST, limit, 300)
    path = saved(header.encode() + b"1,2\n" * text.BLOCK_BYTES + b"\xff")
    with pytest.raises(ValueError, match=f"over 300 {limit}"):
        lab.read_table(path)


def test_a_file_may_reach_the_limits(saved, monkeypatch):
    sizes = {"rows": len(TABLE), "cells": TABLE.size, "bytes": len(CLEAN.encode())}
    for limit, size in sizes.items():
        monkeypatch.setitem(limits.MOST, limit, size)
    assert lab.read_table(saved(CLEAN)).shape == TABLE.shape


def test_one_line_can_pass_the_cell_limit(saved, monkeypatch):
    monkeypatch.setitem(limits.MOST, "cells", 20)
    with pytest.raises(ValueError, match="over 20 cells"):
        lab.read_table(saved("," * 30))


def test_a_gzipped_file_is_measured_unpacked(saved, monkeypatch):
    monkeypatch.setitem(limits.MOST, "bytes", 1000)
    with pytest.raises(ValueError, match="over 1,000 bytes"):
        lab.read_table(saved(gzip.compress(b"1,2\n" * 1000), "t.csv.gz"))


def test_the_cells_are_never_all_held_as_separate_strings(saved):
    rows, width = 10_000, 40
    names = ",".join(f"c{place}" for place in range(width))
    path = saved(names + ("\n" + ",".join(["12.5"] * width)) * rows)
    read_table = lab.read_table  # imported before memory is traced
    tracemalloc.start()
    try:
        read_table(path)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 40 * rows * width  # a string of its own takes 53 bytes


def in_tiny_pieces(patch, block_bytes=5):
    patch.setattr(text, "BLOCK_BYTES", block_bytes)
    patch.setattr(text, "OPENING_LENGTH", 1)
    patch.setattr(packed, "BATCH_CELLS", 1)
    patch.setattr(packed, "_FEWEST_BATCH_ROWS", 2)


def outcome(path, **options):
    try:
        table = lab.read_table(path, **options)
    except ValueError as error:
        return str(error)
    return repr((table.to_dict("split"), table.dtypes.tolist(), table.attrs))


USUAL_CELLS = ["1", "20", "1.250", "250.1", "250.10", "", "-", "V45", "5 kg", "北京"]
ODD_CELLS = ['"a,b"', '"x\ny"', '"x\r\n1,2,3"', '"', "1,2", "\0", "\udcff", "% note"]
ROWS = st.lists(st.sampled_from(USUAL_CELLS * 12 + ODD_CELLS), min_size=3, max_size=3)
HEADERS = [
    ["a,b,c"],
    ["\ufeffTitle", "", "a,b,c"],
    ["% about", "@relation r", *(f"@attribute {c} real" for c in "abc"), "@data"],
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    header=st.sampled_from(HEADERS),
    rows=st.lists(ROWS.map(",".join) | st.sampled_from(["", "a,b,c"]), max_size=12),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-16", "gb18030"]),
    block_bytes=st.integers(4, 40),
)
def test_the_size_of_the_pieces_changes_nothing(
    tmp_path_factory, header, rows, ending, encoding, block_bytes
):
    path = tmp_path_factory.getbasetemp() / "pieces.csv"
    content = ending.join(header + rows)
    path.write_bytes(
        content.encode(encoding, "surrogatepass" if "utf" in encoding else "replace")
    )
    whole = outcome(path, encoding=encoding, separator=",")
    with pytest.MonkeyPatch.context() as patch:
        in_tiny_pieces(patch, block_bytes)
        assert outcome(path, encoding=encoding, separator=",") == whole


@pytest.mark.parametrize(
    ("last", "message"),
    [
        (b"1,2", "Line 3 has 3 cells"),
        (b'1,"2\n3,4\n5,6', "Line 304 opens a quotation mark"),
        (b'1,"2\n3,4\n5,6"\n7,8\n\0', "Line 308 holds a NUL"),
        (b"\0\n1,2\n\xff", "Line 306 is not utf-8"),
    ],
)
def test_the_deepest_cause_is_named_wherever_it_is(saved, monkeypatch, last, message):
    in_tiny_pieces(monkeypatch)
    monkeypatch.setattr(quotes, "SAMPLE_ROWS", 5)
    with pytest.raises(ValueError, match=message):
        lab.read_table(saved(b"a,b\n1,2\n1,2,3\n" + b"1,2\n" * 300 + last))


def test_a_late_word_keeps_the_spelling_of_early_numbers(saved, monkeypatch):
    in_tiny_pieces(monkeypatch)
    table = lab.read_table(saved("a,b\n250.10,1\n" + "250.1,1\n" * 50 + "V45,1\n"))
    assert table["a"].unique().tolist() == ["250.10", 250.1, "V45"]


def test_utf_16_needs_no_byte_order_mark(saved):
    path = saved(CLEAN.encode("utf-16")[2:])
    assert_is_the_clean_table(inspected(path, encoding="utf-16"))


@settings(derandomize=True)
@given(
    st.lists(st.from_regex(r"-?[0-9]{1,17}([.,][0-9]{1,17})?", fullmatch=True)),
    st.sampled_from(".,"),
)
def test_plain_numbers_are_read_together_as_they_are_one_by_one(cells, decimal):
    reader = CellReader(decimal, None, ["-9", "0,5"])
    together = reader._values(pd.Series([*cells, "-9", "0,5"]).to_numpy(object))
    one_by_one = [reader.cell(cell) for cell in [*cells, "-9", "0,5"]]
    assert repr(together.tolist()) == repr(one_by_one)


@given(st.floats(-1e12, 1e12), st.sampled_from([".,", ",.", ", ", ".'"]))
def test_a_written_number_reads_back(value, marks):
    cell = f"{value:,.2f}".translate(str.maketrans(".,", marks))
    assert CellReader(*marks, ()).cell(cell) == float(f"{value:.2f}")


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_any_float_reads_back(value):
    assert CellReader(None, None, ()).cell(repr(value)) == value


def test_a_number_that_marks_a_gap_does_so_among_words_too(tmp_path):
    (tmp_path / "t.csv").write_text("a,b\nred,1\n-999,2\n?,3\nblue,4\n")
    table = lab.read_table(tmp_path / "t.csv", missing=["-999"])
    assert table["a"].isna().tolist() == [False, True, True, False]
