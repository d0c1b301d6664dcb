"""The command's entry point: parse, run, and turn bad input into a message."""

import sys
from collections.abc import Sequence

from .options import parser


def main(arguments: Sequence[str] | None = None) -> int:
    options = parser().parse_args(arguments)
    try:
        from .compare import run  # slow to import

        run(options)
    except (ValueError, OSError) as error:
        print(f"imbalance-lab: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0
