"""One self-contained HTML page about a comparison."""

from argparse import Namespace
from base64 import b64encode
from importlib.resources import files
from io import BytesIO

from jinja2 import Environment, StrictUndefined
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..evaluation.comparison import Comparison
from ..evaluation.inspection import Inspection
from ..evaluation.study import Study
from ..plots.comparison import plot_comparison
from ..plots.curves import plot_precision_recall
from ..plots.style import use_style
from ..plots.uncertainty import plot_reliability
from ..resampling.strategies import NAMED
from ..validation.destination import replacing
from . import text


def _axes(height: float) -> Axes:
    return Figure((6.4, height), layout="constrained").subplots()


def _png(ax: Axes) -> str:
    picture, figure = BytesIO(), ax.get_figure(root=True)
    assert figure is not None
    figure.savefig(picture, format="png", metadata={"Software": None})
    return b64encode(picture.getvalue()).decode()


def _figures(data: Inspection, result: Comparison) -> dict[str, str]:
    use_style()
    tested = result.fold_of_row >= 0
    positive = (data.y == data.pos_label).to_numpy()[tested]
    scores = {result.choice: result.scores[result.choice][tested]}
    drawn = {
        "comparison": plot_comparison(result, ax=_axes(2 + 0.42 * len(result.summary))),
        "curve": plot_precision_recall(positive, scores, ax=_axes(3.8)),
        "reliability": plot_reliability(positive, scores, ax=_axes(3.8)),
    }
    return {name: _png(ax) for name, ax in drawn.items()}


def write_report(options: Namespace, data: Inspection, found: Study, code: str) -> None:
    result = found.result
    source = files(__package__).joinpath("page.html").read_text(encoding="utf-8")
    template = Environment(autoescape=True, undefined=StrictUndefined).from_string(
        source
    )
    page = template.render(
        file=options.file.name,
        tested_on=found.tested_on,
        site=options.site.rstrip("/"),
        lessons={
            name: NAMED[name.partition("+")[2] or "none"].lesson
            for name in result.summary.index
        },
        found=data.findings(),
        result=result,
        table=text.headline(result),
        key=text.key(result),
        advice=text.advice(data, found),
        figures=_figures(data, result),
        code=code,
    )
    with replacing(options.report) as draft:
        draft.write_text(page, encoding="utf-8")
