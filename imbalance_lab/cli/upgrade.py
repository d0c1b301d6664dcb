"""`imbalance-lab upgrade`: a pickled model of version 0.1 becomes a model file."""

from argparse import Namespace

from ..evaluation.storage.files import row_keepers, save_model
from ..evaluation.storage.upgrade import upgraded
from ..validation.destination import check_distinct, check_writable


def run(options: Namespace) -> None:
    check_writable(options.model)
    check_distinct(options.model, options.old, "the old model")
    model = upgraded(options.old)
    save_model(model, options.model, with_training_rows=True)
    print(f"Wrote {options.model}. Open it with imbalance_lab.load_model.")
    if keepers := row_keepers(model):
        print(f"Like the old file, it holds training rows: {keepers[0]} needs them.")
