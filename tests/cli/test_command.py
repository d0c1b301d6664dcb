import json
import re
from html import unescape

import pytest
from joblib import parallel_config

from imbalance_lab.cli.main import main
from tests.course.lessons import BOOK
from tests.examples import payments

NAME = "<script>a</script> $x$ {{ 1 }} \"'); print(1) #"
LABEL = "<b>'yes\" \\"


@pytest.fixture
def command(tmp_path, capsys):
    def run(*options, table=None):
        path = tmp_path / "it's <b>.csv"
        (payments() if table is None else table).to_csv(path, index=False)
        with parallel_config("sequential"):
            status = main(["compare", str(path), *map(str, options)])
        return status, *capsys.readouterr()

    return run


def test_it_says_what_it_read_and_what_to_do(command):
    table = payments().assign(id=range(150), closed=lambda t: t["fraud"] == "yes")
    status, out, err = command("--target", "FRAUD", table=table)
    assert status == 0
    assert out.startswith("Warning: 'closed' gives the target away")
    for phrase in (
        "150 rows",
        "'yes': 30 rows",
        "(identifier): id",
        "Plain tuned model",
    ):
        assert phrase in out
    assert "Comparing 7 strategies" in err


@pytest.mark.parametrize(
    ("options", "goal"),
    [
        (["--costs", 1, 5], "at 1 a false alarm and 5 a miss"),
        (["--min-recall", 0.9], "recall of at least 0.9"),
        (["--min-precision", 1], "precision of at least 1"),
        (["--budget", 0.001], "at most 0.1% of rows"),
        (["--positive", "NO", "--group", "visits", "--seed", 3], "highest F1"),
    ],
)
def test_json_is_strict_and_complete(command, tmp_path, options, goal):
    report = ["--report", tmp_path / "r.html"]
    _, out, _ = command(
        "--target", "fraud", "--drop", "change", "--json", *report, *options
    )
    record = json.loads(out, parse_constant=pytest.fail)
    assert goal in record["goal"]
    assert record["rows"] == 150
    assert (record["pos_label"], record["positives"]) in [("yes", 30), ("no", 120)]
    assert record["categorical"] == ["city"]
    assert sorted(record["numeric"] + record["dropped"]) == [
        "amount",
        "change",
        "visits",
    ]
    assert len(record["summary"]) == 7
    assert record["summary"]["none"]["roc_auc"] > 0.6


@pytest.mark.parametrize("model", ["logistic", "boosting"])
def test_the_report_keeps_text_as_text_and_its_code_reproduces_it(
    command, tmp_path, model
):
    table = (
        payments()
        .rename(columns={"fraud": NAME, "city": NAME + "2"})
        .replace("yes", LABEL)
    )
    options = ["--target", NAME, "--positive", LABEL, "--categorical", NAME + "2"]
    report = tmp_path / "report.html"
    _, out, _ = command(
        *options,
        "--model",
        model,
        "--costs",
        1,
        4,
        "--json",
        "--report",
        report,
        table=table,
    )
    page = report.read_text(encoding="utf-8")
    assert "<script" not in page
    assert "<b>" not in page
    assert NAME in unescape(page)
    assert re.findall(r'src="(\w+):', page) == ["data"] * 3
    for lesson in re.findall(r"/book/([\w-]+)\.html", page):
        assert (BOOK / f"{lesson}.ipynb").exists()

    names = {}
    with parallel_config("sequential"):
        exec(unescape(re.search(r"<pre.*?<code>(.*?)</code>", page, re.S)[1]), names)
    again = json.loads(names["result"].summary.to_json(orient="index"))
    assert again == json.loads(out)["summary"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--target", "absent"], "no target column"),
        (["--target", "city"], "3 classes"),
        (["--target", "fraud", "--budget", 5], "at most 1"),
        (["--target", "fraud", "--costs", 0, 1], "above 0"),
        (["--target", "fraud", "--seed", -1], "--seed"),
        (["--target", "fraud", "--encoding", "rot13"], "--encoding"),
        (["--target", "fraud", "--group", "city"], "separate groups"),
        (["--target", "fraud", "--site", "javascript:1"], "--site"),
        (["--target", "fraud", "--report", "no/such/r.html"], "no folder"),
        (["--target", "fraud", "--report", "table.csv"], ".html"),
    ],
)
def test_bad_input_exits_2_and_spares_the_report(command, tmp_path, options, message):
    report = tmp_path / "report.html"
    report.write_text("last week's")
    status, _, err = command("--report", report, *options)
    assert status == 2
    assert message in err
    assert report.read_text() == "last week's"


def test_a_missing_file_exits_2(capsys):
    assert main(["compare", "absent.csv", "--target", "y"]) == 2
    assert "absent.csv" in capsys.readouterr().err


def test_a_model_without_skill_is_not_recommended(command):
    _, out, _ = command("--target", "fraud", "--drop", "amount")
    assert "no clear sign that the model beats guessing" in out
    assert "use the plain model" not in out
