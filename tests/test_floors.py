"""A module imports only from its own floor or below, and never in a circle."""

import ast
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

FLOORS = ["inputs", "measures", "experiments", "faces"]
PACKAGE = Path(__file__).parents[1] / "imbalance_lab"


def test_imports_go_down_and_never_round():
    graph = {}
    for path in PACKAGE.glob("*/**/*.py"):
        floor, *inner = path.parent.relative_to(PACKAGE).parts
        package = ".".join(["lab", floor, *inner])
        needs = graph[f"{package}.{path.stem}"] = {
            resolve_name("." * node.level + (node.module or alias.name), package)
            for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
            if isinstance(node, ast.ImportFrom) and node.level
            for alias in node.names
        }
        above = [
            n for n in needs if FLOORS.index(n.split(".")[1]) > FLOORS.index(floor)
        ]
        assert not above, path
    assert set(TopologicalSorter(graph).static_order()) >= set(graph) != set()
