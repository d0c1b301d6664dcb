"""Run the named benchmarks, or all of them, and print Markdown tables."""

import argparse
import os
import platform
from importlib import import_module

NAMES = [
    "ranking",
    "bootstrap",
    "comparison",
    "sql",
    "command",
    "quality",
    "predict",
    "audit",
    "everything",
    "lessons",
    "coverage",
    "audit_coverage",
    "false_winners",
    "promises",
    "later_rows",
]

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("names", nargs="*", help=f"any of: {', '.join(NAMES)}")
names = parser.parse_args().names or NAMES
if unknown := set(names) - set(NAMES):
    parser.error(f"unknown benchmark {sorted(unknown)}; choose from {NAMES}")

print(
    f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores"
)
for name in names:
    import_module(f"benchmarks.{name}").main()
