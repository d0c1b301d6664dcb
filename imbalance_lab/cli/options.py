"""The commands' options. It imports little, so that --help answers at once."""

import argparse
from pathlib import Path
from typing import Any

from ..evaluation.models import MODELS

READING = (
    "separator",
    "encoding",
    "header_line",
    "row_names",
    "decimal",
    "thousands",
    "missing",
    "sheet",
)
ORDERING = ("time", "row_order", "shuffle")
ROLES = ("drop", "keep", "group", "numeric", "categorical", "weight")
INSPECTING = ("positive", *ROLES, *ORDERING)

# Each goal's class, its arguments, and its help.
GOALS = {
    "costs": (
        "MinCost",
        ("FALSE_ALARM", "MISS"),
        "the lowest total cost; numbers or columns",
    ),
    "min_recall": ("RecallAtLeast", ("R",), "the best precision at this recall"),
    "min_precision": ("PrecisionAtLeast", ("P",), "the best recall at this precision"),
    "budget": ("FlagAtMost", ("SHARE",), "flag at most this share of the rows"),
}

Parser = argparse.ArgumentParser
_MANY: dict[str, Any] = {"nargs": "+", "action": "extend"}
_SWITCH: dict[str, Any] = {"action": "store_const", "const": True}


def _number_or_column(text: str) -> float | str:
    try:
        return float(text)
    except ValueError:
        return text


def _add_file(command: Parser) -> None:
    command.add_argument(
        "file", type=Path, metavar="FILE", help="CSV, Parquet, Excel, ARFF or zip"
    )


def _add_reading(command: Parser, title: str = "reading the file") -> None:
    add = command.add_argument_group(title).add_argument
    add(
        "--separator", metavar="CHARACTER", help="default: comma, semicolon, tab or bar"
    )
    add("--encoding", help="such as gbk, where the file is not utf-8")
    add("--header-line", type=int, metavar="N", help="where the names are; 0 for none")
    add("--row-names", **_SWITCH, help="the first column has no heading")
    add("--decimal", metavar="MARK", help='the decimal mark, "." or ","')
    add("--thousands", metavar="MARK", help="the mark between thousands")
    add("--missing", **_MANY, metavar="WORD", help="more marks for a gap")
    add("--sheet", metavar="NAME", help="which sheet of a workbook")


def _add_target(command: Parser, about_positive: str) -> None:
    _add_file(command)
    command.add_argument("--target", required=True, metavar="COLUMN", help="the labels")
    command.add_argument("--positive", metavar="LABEL", help=about_positive)


def _add_judging(command: Parser) -> Any:
    """Add what `compare` and `audit` share. Return the group for the output."""
    goals = command.add_argument_group("goal (default: the best F1)")
    add = goals.add_mutually_exclusive_group().add_argument
    for name, (_, values, effect) in GOALS.items():
        flag = "--" + name.replace("_", "-")
        kind = _number_or_column if name == "costs" else float
        add(flag, type=kind, nargs=len(values), metavar=values, help=effect)

    add = command.add_argument_group("what the rows stand for").add_argument
    add("--group", metavar="COLUMN", help="rows with the same value belong together")
    add("--weight", metavar="COLUMN", help="how many rows each row stands for")
    add("--prevalence", type=float, metavar="P", help="the real share of positives")
    _add_reading(command)

    output = command.add_argument_group("output")
    add = output.add_argument
    add("--by", metavar="COLUMN", help="also give the result for each of its values")
    add("--report", type=Path, metavar="FILE.html", help="also write one page")
    add("--site", metavar="URL", help="link the report to the course at this address")
    add("--json", action="store_true", help="print JSON instead of words")
    return output


def _add_compare(compare: Parser) -> None:
    _add_target(compare, "default: the rarer class")
    add = compare.add_argument
    add(
        "--model",
        choices=["auto", *MODELS],
        default="auto",
        help="default: auto, which compares them all",
    )
    add(
        "--strategies",
        **_MANY,
        metavar="NAME",
        help="run these remedies with every model, however long that takes",
    )
    add("--seed", type=int, default=0, help="default: 0")

    add = compare.add_argument_group("columns").add_argument
    for flag, effect in [
        ("--drop", "leave these out"),
        ("--keep", "use these although they give the target away"),
        ("--numeric", "use these as numbers"),
        ("--categorical", "use these as categories"),
    ]:
        add(flag, **_MANY, metavar="COLUMN", help=effect)

    order = compare.add_argument_group("time (default: found from the table)")
    add = order.add_mutually_exclusive_group().add_argument
    add("--time", metavar="COLUMN", help="test on later rows, by this date or number")
    add("--row-order", **_SWITCH, help="test on later rows, in the file's order")
    add("--shuffle", **_SWITCH, help="test on shuffled folds alone")

    _add_judging(compare).add_argument(
        "--save", type=Path, metavar="MODEL", help="write the model, for predict"
    )


def _add_predict(predict: Parser) -> None:
    add = predict.add_argument
    add("model", type=Path, metavar="MODEL", help="what compare --save wrote")
    _add_file(predict)
    add(
        "--output",
        type=Path,
        required=True,
        metavar="SCORED.csv",
        help="the file to write",
    )
    add("--top", type=int, metavar="K", help="flag the K highest scores")
    add("--copy", **_MANY, metavar="COLUMN", help="also write these columns")
    _add_reading(predict, "reading the file (default: as the model's first file)")


def _add_audit(audit: Parser) -> None:
    _add_target(audit, "needed unless the labels are 0/1, true/false or yes/no")
    audit.add_argument("--score", required=True, metavar="COLUMN", help="the scores")
    audit.add_argument("--against", metavar="COLUMN", help="a second score to compare")
    rule = audit.add_argument_group(
        "flags (default: at a threshold chosen for the goal)"
    )
    add = rule.add_mutually_exclusive_group().add_argument
    add("--threshold", type=float, metavar="X", help="flag the scores of X or more")
    add("--flag", metavar="COLUMN", help="the flags that were given, as 0 and 1")
    _add_judging(audit)


def _add_upgrade(upgrade: Parser) -> None:
    upgrade.add_argument(
        "old", type=Path, metavar="OLD.pkl", help="only your own: a pickle can run code"
    )
    upgrade.add_argument("model", type=Path, metavar="MODEL", help="the file to write")


def parser() -> Parser:
    main = Parser(
        prog="imbalance-lab", description="Tools for classification with a rare class."
    )
    commands = main.add_subparsers(required=True, dest="command")
    for name, add_options, about in [
        (
            "compare",
            _add_compare,
            "Compare models and remedies for a rare class on your own table.",
        ),
        ("predict", _add_predict, "Score and flag a new file with a saved model."),
        ("audit", _add_audit, "Judge any model's scores against the true labels."),
        ("upgrade", _add_upgrade, "Convert a model that version 0.1 pickled."),
    ]:
        add_options(commands.add_parser(name, help=about, description=about))
    return main


def given(options: argparse.Namespace, names: tuple[str, ...]) -> dict[str, Any]:
    """Return those of the named options that were set, as keyword arguments."""
    return {n: value for n in names if (value := getattr(options, n)) is not None}
