"""The command's options. It imports little, so that --help answers at once."""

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
INSPECTING = ("positive", "drop", "keep", "group", "numeric", "categorical", *ORDERING)

# Each goal's class, its arguments, and its help.
GOALS = {
    "costs": ("MinCost", ("FALSE_ALARM", "MISS"), "the lowest bill"),
    "min_recall": ("RecallAtLeast", ("R",), "the best precision at this recall"),
    "min_precision": ("PrecisionAtLeast", ("P",), "the best recall at this precision"),
    "budget": ("FlagAtMost", ("SHARE",), "flag at most this share of the rows"),
}


def _add_compare(compare: argparse.ArgumentParser) -> None:
    compare.add_argument(
        "file", type=Path, metavar="FILE", help="CSV, Parquet, Excel, ARFF or zip"
    )
    compare.add_argument(
        "--target", required=True, metavar="COLUMN", help="the two classes"
    )
    compare.add_argument("--positive", metavar="LABEL", help="default: the rarer class")
    compare.add_argument(
        "--model",
        choices=["auto", *MODELS],
        default="auto",
        help="default: auto, which compares them all",
    )
    compare.add_argument(
        "--strategies",
        nargs="+",
        action="extend",
        metavar="NAME",
        help="run these remedies with every model, however long that takes",
    )
    compare.add_argument("--seed", type=int, default=0, help="default: 0")

    add = compare.add_argument_group("columns").add_argument
    for flag, effect in [
        ("--drop", "leave these out"),
        ("--keep", "use these although they give the target away"),
        ("--numeric", "use these as numbers"),
        ("--categorical", "use these as categories"),
    ]:
        add(flag, nargs="+", action="extend", metavar="COLUMN", help=effect)
    add("--group", metavar="COLUMN", help="rows with the same value share a fold")

    order = compare.add_argument_group("time (default: found from the table)")
    add = order.add_mutually_exclusive_group().add_argument
    add("--time", metavar="COLUMN", help="test on later rows, by this date or number")
    for flag, effect in [
        ("--row-order", "test on later rows, in the file's order"),
        ("--shuffle", "test on shuffled folds alone"),
    ]:
        add(flag, action="store_const", const=True, help=effect)

    goals = compare.add_argument_group("goal (default: the best F1)")
    add = goals.add_mutually_exclusive_group().add_argument
    for name, (_, values, effect) in GOALS.items():
        flag = "--" + name.replace("_", "-")
        add(flag, type=float, nargs=len(values), metavar=values, help=effect)

    add = compare.add_argument_group("reading the file").add_argument
    add(
        "--separator", metavar="CHARACTER", help="default: comma, semicolon, tab or bar"
    )
    add("--encoding", help="default: utf-8")
    add("--header-line", type=int, metavar="N", help="where the names are; 0 for none")
    add(
        "--row-names",
        action="store_const",
        const=True,
        help="the first column has no heading",
    )
    add("--decimal", metavar="MARK", help='the decimal mark, "." or ","')
    add("--thousands", metavar="MARK", help="the mark between thousands")
    add(
        "--missing",
        nargs="+",
        action="extend",
        metavar="WORD",
        help="more marks for a gap",
    )
    add("--sheet", metavar="NAME", help="which sheet of a workbook")

    add = compare.add_argument_group("output").add_argument
    add(
        "--report",
        type=Path,
        metavar="FILE.html",
        help="also write one page, with figures",
    )
    add(
        "--site",
        metavar="URL",
        default="http://127.0.0.1:8000",
        help="where the report's links find the course (default: %(default)s)",
    )
    add("--json", action="store_true", help="print JSON instead of words")


def _add_upgrade(upgrade: argparse.ArgumentParser) -> None:
    upgrade.add_argument(
        "old", type=Path, metavar="OLD.pkl", help="only your own: a pickle can run code"
    )
    upgrade.add_argument("model", type=Path, metavar="MODEL", help="the file to write")


def parser() -> argparse.ArgumentParser:
    main = argparse.ArgumentParser(
        prog="imbalance-lab", description="Tools for classification with a rare class."
    )
    commands = main.add_subparsers(required=True, dest="command")
    for name, add_options, about in [
        (
            "compare",
            _add_compare,
            "Compare models and remedies for a rare class on your own table.",
        ),
        ("upgrade", _add_upgrade, "Convert a model that version 0.1 pickled."),
    ]:
        add_options(commands.add_parser(name, help=about, description=about))
    return main


def given(options: argparse.Namespace, names: tuple[str, ...]) -> dict[str, Any]:
    """Return those of the named options that were set, as keyword arguments."""
    return {n: value for n in names if (value := getattr(options, n)) is not None}
