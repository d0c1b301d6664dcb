"""One self-contained HTML page about a comparison."""

from argparse import Namespace
from base64 import b64encode
from importlib.resources import files
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from jinja2 import Environment, StrictUndefined
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...experiments.comparison import Comparison
from ...experiments.inspection import Inspection
from ..comparison_plots import plot_comparison
from ..curve_plots import plot_precision_recall
from ..style import use_style
from ..uncertainty_plots import plot_reliability
from . import outcome

_LESSONS = {
    "none": "09-threshold-tuning",
    "ros": "03-random-oversampling",
    "smote": "04-smote",
    "rus": "05-undersampling",
    "enn": "06-enn",
    "smoteenn": "07-smoteenn",
    "class_weight": "08-class-weight",
}


def _axes(height: float) -> Axes:
    return Figure((6.4, height), layout="constrained").subplots()


def _png(ax: Axes) -> str:
    picture, figure = BytesIO(), ax.get_figure(root=True)
    assert figure is not None
    figure.savefig(picture, format="png", metadata={"Software": None})
    return b64encode(picture.getvalue()).decode()


def _figures(data: Inspection, result: Comparison) -> dict[str, str]:
    use_style()
    positive = (data.y == data.pos_label).to_numpy()
    scores = {result.choice: result.scores[result.choice]}
    drawn = {
        "comparison": plot_comparison(result, ax=_axes(2 + 0.42 * len(result.summary))),
        "curve": plot_precision_recall(positive, scores, ax=_axes(3.8)),
        "reliability": plot_reliability(positive, scores, ax=_axes(3.8)),
    }
    return {name: _png(ax) for name, ax in drawn.items()}


def write_report(
    options: Namespace, data: Inspection, result: Comparison, code: str
) -> None:
    source = files(__package__).joinpath("report.html").read_text(encoding="utf-8")
    template = Environment(autoescape=True, undefined=StrictUndefined).from_string(
        source
    )
    page = template.render(
        file=options.file.name,
        model=options.model,
        site=options.site.rstrip("/"),
        lessons=_LESSONS,
        found=data.findings(),
        result=result,
        table=outcome.headline(result),
        key=[outcome.KEY, *outcome.notes(result)],
        advice=outcome.advice(data, result),
        figures=_figures(data, result),
        code=code,
    )
    # Written beside the report and then renamed, so that a failure spoils nothing.
    with TemporaryDirectory(dir=options.report.parent) as scratch:
        draft = Path(scratch, "report")
        draft.write_text(page, encoding="utf-8")
        draft.replace(options.report)
