"""`imbalance-lab predict`: score a file with a saved model."""

from argparse import Namespace

from ..scoring.score_file import score_file
from .options import READING, given


def run(options: Namespace) -> None:
    chosen = given(options, ("top", "copy", *READING))
    print(score_file(options.model, options.file, options.output, **chosen))
    print(f"Wrote {options.output}.")
