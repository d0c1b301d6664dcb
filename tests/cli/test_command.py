import json
import os
import re
import subprocess
import sys
import time
from html import unescape
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pytest
from imblearn.over_sampling import SMOTE
from joblib import cpu_count, parallel_config
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import imbalance_lab as lab
from imbalance_lab.cli.main import main
from imbalance_lab.reports.records import by_row
from imbalance_lab.validation import destination
from tests.course.lessons import BOOK
from tests.examples import payments, rare_rows

NAME = "<script>a</script> $x$ {{ 1 }} \"'); print(1) #"
LABEL = "<b>'yes\" \\"


def test_it_says_what_it_read_and_what_to_do(command):
    table = payments().assign(id=range(150), closed=lambda t: t["fraud"] == "yes")
    status, out, err = command("--target", "FRAUD", table=table)
    assert status == 0
    assert out.startswith("Warning: 'closed' gives the target away")
    for phrase in (
        "150 rows",
        "'yes': 30 rows",
        "(identifier): id",
        "The tuned plain logistic model",
    ):
        assert phrase in out
    assert "Comparing logistic on shuffled folds" in err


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


@pytest.mark.parametrize("model", ["logistic", "auto"])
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
        "--site",
        "https://example.org/",
        table=table,
    )
    page = report.read_text(encoding="utf-8")
    assert "<script" not in page
    assert "<b>" not in page
    assert NAME in unescape(page)
    assert re.findall(r'src="(\w+):', page) == ["data"] * 2
    lessons = re.findall(r'"https://example.org/book/([\w-]+)\.html', page)
    assert [(BOOK / f"{lesson}.ipynb").exists() for lesson in lessons] == [True] * 4

    names = {}
    with parallel_config("sequential"):
        exec(unescape(re.search(r"<pre.*?<code>(.*?)</code>", page, re.S)[1]), names)
    assert by_row(names["result"].strategies) == json.loads(out)["summary"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--target", "absent"], "no target column"),
        (["--target", "city"], "3 classes"),
        (
            ["--target", "fraud", "--budget", 5],
            "--budget must be a number above 0 and at most 1",
        ),
        (["--target", "fraud", "--costs", 0, 1], "above 0"),
        (["--target", "fraud", "--seed", -1], "--seed"),
        (["--target", "fraud", "--save", "no/such/model"], "no folder"),
        (["--target", "fraud", "--by", "absent"], "no --by column"),
        (["--target", "fraud", "--weight", "change"], "numbers of 0 or more"),
        (["--target", "fraud", "--strategies", "adasyn"], "--strategies takes none"),
        (["--target", "fraud", "--time", "city"], "cannot be read as a date"),
        (["--target", "fraud", "--keep", "city", "--time", "city"], "does not change"),
        (["--target", "fraud", "--time", "fraud"], "is the target"),
        (["--target", "fraud", "--keep", "city", "--drop", "city"], "kept and dropped"),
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
    assert "Use the plain" not in out


def record_of(command, *options, table):
    return json.loads(command("--target", "y", "--json", *options, table=table)[1])


def test_the_command_keeps_each_subject_in_one_fold(command):
    noise, y = rare_rows(100, 25, columns=60, shift=0)
    subject = np.repeat(range(100), 4)
    rows = noise[subject] + np.random.default_rng(0).normal(0, 0.01, (400, 60))
    table = pd.DataFrame(rows).add_prefix("x").assign(wer=subject, y=y[subject])
    for options in ([], ["--group", "wer"]):
        record = record_of(command, *options, table=table)
        assert record["roles"]["wer"] == "group"
        assert record["summary"]["none"]["roc_auc"] < 0.7
    unaware = record_of(command, "--drop", "wer", "--shuffle", table=table)
    assert unaware["summary"]["none"]["roc_auc"] > 0.9


@pytest.mark.parametrize(
    ("options", "goal"),
    [
        (["--costs", 1, 20], lab.MinCost(1, 20)),
        (["--budget", 0.05], lab.FlagAtMost(0.05)),
    ],
)
def test_the_advised_threshold_serves_the_goal(command, options, goal):
    X, y = rare_rows(1000, 100, shift=1.3)
    table = pd.DataFrame(X).add_prefix("x").assign(y=y)
    record = record_of(command, *options, "--strategies", "none", table=table)
    model = make_pipeline(
        StandardScaler(), LogisticRegression(solver="newton-cholesky")
    )
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    held_out = cross_val_predict(model, X, y, cv=folds, method="predict_proba")[:, 1]
    best = lab.choose_threshold(y, held_out, goal).threshold
    assert (record["choice"], record["threshold"]) == ("none", pytest.approx(best))
    printed = float(re.search(r"score (\S+) or more", record["advice"])[1])
    assert ((held_out >= printed) == (held_out >= best)).all()
    said = re.search(r"catch (\d+)%.*? with (\d+)%", record["advice"])
    expected = record["summary"]["none"]
    if "differs from the mean of the folds" in record["advice"]:
        expected = vars(lab.choose_threshold(y, held_out, goal))
    assert [int(share) / 100 for share in said.groups()] == pytest.approx(
        [expected["recall"], expected["precision"]], abs=0.015
    )


def test_the_default_booster_does_not_diverge_on_very_few_positives():
    booster = lab.default_models()["boosting"].set_params(random_state=0)
    X, y = rare_rows(20_000, 30, shift=2.5)
    new, truth = rare_rows(20_000, 200, shift=2.5, seed=1)

    def precision(model):
        return lab.average_precision(truth, model.fit(X, y).decision_function(new))

    assert (
        precision(booster) > precision(booster.set_params(l2_regularization=0)) + 0.05
    )


def test_a_resampled_table_is_doubted_in_the_advice(command):
    X, y = SMOTE(sampling_strategy=0.8, random_state=0).fit_resample(*rare_rows())
    record = record_of(command, table=pd.DataFrame(X).add_prefix("x").assign(y=y))
    assert record["findings"][0]["rule"] in record["advice"]


def test_an_unwritable_folder_is_found_before_the_wait(command, tmp_path, monkeypatch):
    def denied(dir):  # root may write anywhere, so permissions cannot test this
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(destination, "TemporaryFile", denied)
    status, out, err = command("--target", "fraud", "--report", tmp_path / "r.html")
    assert (status, out) == (2, "")
    assert "r.html: Permission denied" in err


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_a_replaced_report_stays_private(command, tmp_path):
    report = tmp_path / "r.html"
    report.touch(0o600)
    command("--target", "fraud", "--report", report)
    assert report.stat().st_size
    assert report.stat().st_mode & 0o777 == 0o600


PROGRAM = Path(sys.executable).with_name("imbalance-lab")


def test_any_label_can_be_printed_under_any_encoding(tmp_path):
    payments().replace("yes", "欺诈").to_csv(tmp_path / "t.csv", index=False)
    done = subprocess.run(
        [
            PROGRAM,
            "compare",
            tmp_path / "t.csv",
            "--target",
            "fraud",
            "--model",
            "logistic",
        ],
        env=os.environ | {"PYTHONIOENCODING": "cp1252", "LOKY_MAX_CPU_COUNT": "1"},
        capture_output=True,
    )
    assert done.returncode == 0, done.stderr
    assert rb"\u6b3a\u8bc8" in done.stdout


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such signal")
@pytest.mark.skipif(cpu_count() < 2, reason="one core has no workers")
def test_sigterm_stops_the_workers():
    arguments = [lab.example_file(), "--target", "diagnosis", "--model", "forest"]
    with psutil.Popen(
        [PROGRAM, "compare", *arguments], stdout=subprocess.DEVNULL
    ) as process:
        while not any(
            "LokyProcess" in " ".join(c.cmdline()) for c in process.children()
        ):
            assert process.poll() is None
            time.sleep(0.1)
        time.sleep(1)
        family = process.children(recursive=True)
        process.terminate()
        assert process.wait(60) == 143
    alive = psutil.wait_procs(family, timeout=10)[1]
    assert [p for p in alive if p.status() != psutil.STATUS_ZOMBIE] == []


def test_the_seed_and_the_positive_class_reach_the_comparison(command):
    table = payments().rename(columns={"fraud": "y"})
    usual, reseeded, flipped = (
        record_of(command, *options, table=table)["summary"]["none"]
        for options in ([], ["--seed", 1], ["--positive", "no"])
    )
    assert reseeded["roc_auc"] != usual["roc_auc"]
    assert (usual["positives_before"], flipped["positives_before"]) == (24, 96)
