"""The default command's model beside FLAML's, which is given four times as long."""

import warnings
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
from flaml import AutoML
from sklearn.model_selection import train_test_split

import imbalance_lab as lab

from .command import run_command
from .public_tables import TABLES
from .timing import show

MOST_ROWS, FEWEST_POSITIVES = 5000, 50
PEERS_TIME, SPLITS = 4, 2


def _split(table: pd.DataFrame, seed: int) -> list[pd.DataFrame]:
    most = max(MOST_ROWS, FEWEST_POSITIVES / table["y"].mean())
    size = int(min(0.6 * len(table), most))
    return train_test_split(
        table, train_size=size, stratify=table["y"], random_state=seed
    )


def _ours(path: Path, test: pd.DataFrame, model: str, strategy: str) -> Any:
    """Score the test rows with the model that the command advised."""
    data = lab.inspect_table(lab.read_table(path), "y", shuffle=True)
    X = data.X.drop(columns=list(data.giveaways))  # as the command does
    models = {model: lab.default_models()[model]}
    result = lab.compare(models, X, data.y, strategies=[strategy], groups=data.groups)
    return result.refit().predict_proba(data.features(test))[:, 1]


def _flaml(train: pd.DataFrame, test: pd.DataFrame, seconds: float) -> Any:
    search = AutoML(metric="ap", time_budget=seconds, seed=0, verbose=0)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        search.fit(train.drop(columns="y"), train["y"], task="classification")
        return search.predict_proba(test.drop(columns="y"))[:, 1]


def contest(name: str, seed: int) -> dict[str, Any]:
    train, test = _split(TABLES[name](), seed)
    with TemporaryDirectory() as folder:
        train.to_csv(path := Path(folder, "train.csv"), index=False)
        record, seconds, _ = run_command(path, "--target", "y")
        scores = {
            "ours": _ours(path, test, record["model"], record["choice"]),
            "logistic": _ours(path, test, "logistic", "none"),
            "FLAML": _flaml(train, test, PEERS_TIME * seconds),
        }
    return {
        "table": name,
        "training rows": f"{len(train):,}",
        "choice": f"{record['model']}+{record['choice']}".removesuffix("+none"),
        "our time": f"{seconds:.0f} s",
    } | {who: lab.average_precision(test["y"], each) for who, each in scores.items()}


def main() -> None:
    table = pd.DataFrame(contest(n, seed) for n in TABLES for seed in range(SPLITS))
    means = table.mean(numeric_only=True)
    rows = [*table.to_dict("records"), {"table": "mean", **means}]
    show(
        "Held-out average precision",
        (row | {who: f"{row[who]:.3f}" for who in means.index} for row in rows),
    )
