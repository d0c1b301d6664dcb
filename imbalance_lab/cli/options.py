"""The command's options. It imports little, so that --help answers at once."""

import argparse
from pathlib import Path
from typing import Any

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
INSPECTING = ("positive", "drop", "group", "numeric", "categorical")


def parser() -> argparse.ArgumentParser:
    main = argparse.ArgumentParser(
        prog="imbalance-lab", description="Tools for classification with a rare class."
    )
    about = "Compare remedies for a rare class on a table of your own."
    compare = main.add_subparsers(required=True, dest="command").add_parser(
        "compare", help=about, description=about
    )
    compare.add_argument(
        "file", type=Path, metavar="FILE", help="CSV, TSV, Parquet or xlsx"
    )
    compare.add_argument(
        "--target", required=True, metavar="COLUMN", help="the two classes"
    )
    compare.add_argument("--positive", metavar="LABEL", help="default: the rarer class")
    compare.add_argument(
        "--model",
        choices=["logistic", "forest", "boosting"],
        default="logistic",
        help="default: logistic",
    )
    compare.add_argument("--seed", type=int, default=0, help="default: 0")

    add = compare.add_argument_group("columns").add_argument
    for flag, effect in [
        ("--drop", "leave these out"),
        ("--numeric", "use these as numbers"),
        ("--categorical", "use these as categories"),
    ]:
        add(flag, nargs="+", action="extend", metavar="COLUMN", help=effect)
    add("--group", metavar="COLUMN", help="rows with the same value share a fold")

    goals = compare.add_argument_group("goal (default: the best F1)")
    add = goals.add_mutually_exclusive_group().add_argument
    add(
        "--costs",
        type=float,
        nargs=2,
        metavar=("FALSE_ALARM", "MISS"),
        help="the lowest bill",
    )
    add(
        "--min-recall",
        type=float,
        metavar="R",
        help="the best precision at this recall",
    )
    add(
        "--min-precision",
        type=float,
        metavar="P",
        help="the best recall at this precision",
    )
    add(
        "--budget",
        type=float,
        metavar="SHARE",
        help="flag at most this share of the rows",
    )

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
    return main


def given(options: argparse.Namespace, names: tuple[str, ...]) -> dict[str, Any]:
    """Return those of the named options that were set, as keyword arguments."""
    return {n: value for n in names if (value := getattr(options, n)) is not None}
