"""From a file to a saved model, a scored file, an audit and the two reports."""

import json
import re
from html import unescape

import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config

import imbalance_lab as lab
from imbalance_lab.reports.cells import outcome_table
from tests.examples import orders

QUICK = ["--target", "fraud", "--strategies", "none"]
GOALS = [
    [],
    ["--costs", 10, 100],
    ["--costs", 10, "amount"],
    ["--budget", 0.05],
    ["--min-recall", 0.8],
    ["--min-precision", 0.3],
]


@pytest.fixture
def scored(tmp_path):
    table, chance = orders()
    old = chance * np.random.default_rng(5).uniform(0, 1, len(chance))
    table.assign(score=chance, old=old).to_csv(tmp_path / "scored.csv", index=False)
    return tmp_path / "scored.csv"


@pytest.mark.parametrize("goal", GOALS)
def test_new_rows_get_what_was_promised(command, cli, tmp_path, goal):
    model, new, output = (tmp_path / name for name in ("m", "new.csv", "out.csv"))
    _, out, _ = command(*QUICK, *goal, "--save", model, "--json", table=orders(4000)[0])
    orders(40_000, 1)[0].to_csv(new, index=False)
    copied = ["--copy", "fraud", "amount"]
    assert cli("predict", model, new, "--output", output, *copied)[0] == 0
    judged = ["--target", "fraud", "--score", "score", "--flag", "flag", "--json"]
    promise, found = (
        json.loads(out),
        json.loads(cli("audit", output, *judged, *goal)[1]),
    )
    for before, after in [("expected", "metrics"), ("per_thousand", "per_thousand")]:
        for name, ends in promise[before].items():
            assert ends["low"] <= found[after][name]["estimate"] <= ends["high"], name


def test_no_model_is_saved_until_a_giveaway_is_settled(command, tmp_path):
    table = orders(600)[0].assign(refunded=lambda t: t["fraud"] == "yes")
    saving = [*QUICK, "--save", model := tmp_path / "m"]
    status, _, err = command(*saving, table=table)
    assert (status, model.exists()) == (2, False)
    assert "['refunded'] may give the target away" in err
    for way in ("--drop", "--keep"):
        assert command(*saving, way, "refunded", table=table)[0] == 0
        features = lab.load_model(model).feature_names_in_
        assert ("refunded" in features) == (way == "--keep")


def test_a_weight_column_and_a_prevalence_say_the_same(command):
    table = orders(12_000)[0]
    is_fraud = table["fraud"] == "yes"
    thinned = table[is_fraud | (table.index % 8 == 0)]
    weight = np.where(thinned["fraud"] == "yes", 1000, 8000)
    whole, restored, weighted = (
        json.loads(command(*QUICK, "--budget", 0.1, "--json", *options, table=rows)[1])
        for rows, options in [
            (table, []),
            (thinned, ["--prevalence", is_fraud.mean()]),
            (thinned.assign(w=weight), ["--weight", "w"]),
        ]
    )
    assert weighted["roles"]["w"] == "weight"
    truth = whole["expected"]["precision"]["estimate"]
    for record in (restored, weighted):
        assert record["expected"]["precision"]["estimate"] == pytest.approx(
            truth, abs=0.04
        )


def test_one_class_against_the_rest(command, cli, tmp_path):
    table = orders(900)[0].drop(columns="fraud")
    _, out, _ = command(
        *QUICK[2:], "--target", "city", "--positive", "oslo", table=table
    )
    assert f"'Oslo': {(table['city'] == 'Oslo').sum()} rows" in out
    assert re.search(r"'(Lyon|Pune)' \(\d+\), '(Lyon|Pune)' \(\d+\)\s+count as", out)


def test_the_audit_command_is_the_function(cli, scored):
    options = [
        "--threshold",
        0.2,
        "--by",
        "CITY",
        "--against",
        "old",
        "--weight",
        "amount",
    ]
    arguments = ["audit", scored, "--target", "fraud", "--score", "score", *options]
    record = json.loads(cli(*arguments, "--json")[1], parse_constant=pytest.fail)
    t = pd.read_csv(scored)
    found = lab.audit(
        t["fraud"] == "yes",
        t["score"],
        threshold=0.2,
        by=t["city"],
        against=t["old"],
        sample_weight=t["amount"],
    )
    for written, table in [
        (record["metrics"], found.metrics),
        (record["segments"]["Oslo"], found.segments.loc["Oslo"].iloc[:, :3]),
        (record["against"], found.against),
    ]:
        np.testing.assert_allclose(pd.DataFrame(written).T, table, atol=1e-9)
    assert f"{found.metrics['estimate']['mcc']:.3f} (" in cli(*arguments)[1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--target", "city"], "Say which one a high score stands for"),
        (["--score", "city"], "holds 'Pune'"),
        (["--by", "order_id"], "limit is 1,000"),
        (["--weight", "risk"], "line 3 holds -0.1321"),
        (["--flag", "amount"], "0 or 1"),
        (["--prevalence", 7], "--prevalence must be"),
        (["--costs", 1, "absent"], "no cost column"),
    ],
)
def test_the_audit_command_names_bad_input(cli, scored, options, message):
    status, _, err = cli(
        "audit", scored, "--target", "fraud", "--score", "score", *options
    )
    assert status == 2
    assert message in err


def test_flags_worse_than_chance_are_not_endorsed(cli, scored, tmp_path):
    table = pd.read_csv(scored)
    table.assign(low=np.where(table["risk"] < 0, "Yes", "No")).to_csv(
        scored, index=False
    )
    options = ["--score", "score", "--flag", "low", "--report", tmp_path / "r.html"]
    assert "catch fewer positives" in cli("audit", scored, *QUICK[:2], *options)[1]
    assert "<strong>Do not rely" in (tmp_path / "r.html").read_text("utf-8")


def test_predict_names_its_own_options(command, cli, tmp_path):
    command(*QUICK, "--save", tmp_path / "m", table=(table := orders(600)[0]))
    table.to_csv(new := tmp_path / "new.csv", index=False, sep=";", decimal=",")
    status, _, err = cli("predict", tmp_path / "m", new, "--output", tmp_path / "o.csv")
    assert (status, '--decimal ","' in err, "--drop" in err) == (2, True, False)


def words_of(html):
    return " ".join(unescape(re.sub(r"<[^>]+>", " ", html)).split())


@pytest.mark.parametrize("goal", GOALS)
@pytest.mark.parametrize("name", ["compare", "audit"])
def test_the_report_stands_alone_and_its_code_gives_its_numbers(
    cli, scored, tmp_path, name, goal
):
    own = ["--drop", "score", "old", "--model", "logistic", *QUICK[2:]]
    if name == "audit":
        own = ["--score", "score", "--against", "old"]
    report = ["--by", "city", "--report", tmp_path / "r.html"]
    assert cli(name, scored, *QUICK[:2], *own, *goal, *report)[0] == 0
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert all(
        link.startswith(("#", "data:"))
        for link in re.findall(r'(?:href|src)="(.*?)"', page)
    )
    names = {}
    with parallel_config("sequential"):
        exec(unescape(re.search(r"<pre><code>(.*?)</code>", page, re.S)[1]), names)
    result, first = names["result"], words_of(page.partition("</section>")[0])
    assert result.rule in first
    for row in outcome_table(result.per_thousand).rows:
        assert (
            " ".join(filter(None, (text for cell in row for text in cell[:2]))) in first
        )
    assert ("Cost" in first) == ("--costs" in goal)
    assert f"top 10% {result.workload['recall'][0.1]:.0%}" in words_of(page)
    assert "Oslo" in page


def test_the_first_screen_holds_the_doubts_and_remedies_are_spelt_out(
    command, tmp_path
):
    table = orders(500)[0].assign(refunded=lambda t: t["fraud"] == "yes")
    command("--target", "fraud", "--report", report := tmp_path / "r.html", table=table)
    first, _, rest = map(words_of, report.read_text("utf-8").partition("</section>"))
    for doubt in (
        "'refunded' almost gives the answer",
        "rest on only",
        "leans heavily on 'risk'",
    ):
        assert doubt in first
    assert "random undersampling" in rest
    assert not re.search(r"\b(ros|rus|enn)\b", rest.partition("Get these numbers")[0])


@pytest.mark.parametrize(
    ("options", "action"),
    [
        (["--drop", "risk", "city"], "Use no model"),
        (["--min-precision", 1, "--drop", "risk"], "Use no model"),
        (["--costs", 1000, 1], "(Use no model|Flag nothing)"),
    ],
)
def test_a_report_advises_against_a_model_that_does_not_pay(
    command, tmp_path, options, action
):
    report = tmp_path / "r.html"
    assert command(*QUICK, *options, "--report", report, table=orders(600)[0])[0] == 0
    assert re.search(f"<strong>{action}", report.read_text("utf-8"))


def test_an_audit_says_when_flagging_everything_is_cheaper(cli, scored, tmp_path):
    options = ["--score", "score", "--threshold", 0.5, "--costs", 1, 1000]
    cli("audit", scored, *QUICK[:2], *options, "--report", tmp_path / "r.html")
    assert "<strong>Flag everything" in (tmp_path / "r.html").read_text("utf-8")
