"""The rules that look for what would make a result misleading."""

from collections.abc import Callable, Iterator

from ..validation.wording import option
from .dataset import Dataset
from .findings import GIVEAWAY, Finding
from .giveaways import giveaway
from .interpolated import interpolated_share


def _giveaways(data: Dataset) -> Iterator[Finding]:
    action = (
        f"If you would know it when you decide, name it with {option('keep')}; if not, "
        f"with {option('drop')}."
    )
    for name, column in data.features.items():
        if evidence := giveaway(column, data.positive):
            yield Finding(GIVEAWAY, name, evidence, action)


def _resampled(data: Dataset) -> Iterator[Finding]:
    # After resampling, the class that was rare may be either.
    classes = zip(data.classes.tolist(), (~data.positive, data.positive), strict=True)
    for label, members in classes:
        if share := interpolated_share(data.features, members):
            yield Finding(
                "seems to be resampled already",
                None,
                f"about {share:.0%} of the rows of class {label!r} lie on a line "
                "between two others, as SMOTE's synthetic rows do",
                "Every figure will be too good. Use the table from before resampling.",
            )


RULES: list[Callable[[Dataset], Iterator[Finding]]] = [_giveaways, _resampled]
