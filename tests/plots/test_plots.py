import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.colors import to_hex
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, roc_auc_score
from sklearn.neighbors import KNeighborsClassifier

import imbalance_lab as lab
from tests.examples import rare_rows

X, Y = rare_rows(columns=2)
SCORE = X[:, 0].round(1)


def comparison(model, strategies, **options):
    return lab.compare(model, X, Y, strategies=strategies, n_jobs=1, cv=3, **options)


ARGUMENTS = {
    "plot_class_counts": lambda: ({"all": Y},),
    "plot_points": lambda: (X, Y),
    "plot_resampled": lambda: (X, Y, lab.resample(X, Y, "smoteenn")),
    "plot_scores": lambda: (Y, SCORE),
    "plot_confusion": lambda: (Y, SCORE > 1),
    "plot_thresholds": lambda: (Y, SCORE),
    "plot_precision_recall": lambda: (Y, SCORE),
    "plot_roc": lambda: (Y, {"a": SCORE, "b": -SCORE}),
    "plot_fold_rocs": lambda: ([(Y[:100], SCORE[:100]), (Y[100:], SCORE[100:])],),
    "plot_reliability": lambda: (Y, 1 / (1 + np.exp(-SCORE))),
    "plot_intervals": lambda: ({"model": lab.roc_auc_interval(Y, SCORE)},),
    "plot_comparison": lambda: (comparison(LogisticRegression(), ["ros"]),),
}


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    plt.close("all")


def dots(ax, label):
    return next(c for c in ax.collections if c.get_label() == label)


@pytest.mark.parametrize("name", [n for n in lab.__all__ if n.startswith("plot_")])
def test_every_plot_draws_on_the_axes_given_and_keeps_titles_as_text(name):
    figure, ax = plt.subplots()
    assert getattr(lab, name)(*ARGUMENTS[name](), title=r"$\oops$", ax=ax) is ax
    figure.canvas.draw()
    assert ax.has_data()
    assert plt.get_fignums() == [figure.number]
    assert getattr(lab, name)(*ARGUMENTS[name]()).figure is not figure


def test_curves_enclose_their_metric():
    fpr, tpr = lab.plot_roc(Y, SCORE).lines[0].get_data()
    assert np.trapezoid(tpr, fpr) == pytest.approx(roc_auc_score(Y, SCORE))
    recall, precision = (
        lab.plot_precision_recall(Y, SCORE).lines[0].get_path().vertices.T
    )
    assert np.trapezoid(precision, recall) == pytest.approx(
        average_precision_score(Y, SCORE)
    )


def test_points_keep_their_class_colour_and_place():
    rare = dots(lab.plot_points(X, np.where(Y, "a", "b"), pos_label="a"), "positive")
    np.testing.assert_array_equal(rare.get_offsets(), X[Y == 1])
    assert to_hex(rare.get_facecolor()[0]) == lab.COLORS["positive"].lower()


def test_resampled_marks_what_was_added_and_removed():
    result = lab.resample(X, Y, "smoteenn")
    ax = lab.plot_resampled(X, Y, result)
    np.testing.assert_array_equal(
        dots(ax, "synthetic").get_offsets(), result.X[result.synthetic]
    )
    removed = np.setdiff1d(range(200), result.origin)
    np.testing.assert_array_equal(dots(ax, "removed").get_offsets(), X[removed])


def test_class_counts_are_the_bar_lengths():
    ax = lab.plot_class_counts({"all": Y, "half": Y[:100]})
    widths = [[bar.get_width() for bar in bars] for bars in ax.containers]
    assert widths == [[170, 100 - Y[:100].sum()], [30, Y[:100].sum()]]


@pytest.mark.parametrize(
    ("positive_first", "expected"), [(False, "4321"), (True, "1234")]
)
def test_confusion_layouts_in_reading_order(positive_first, expected):
    y, guess = np.repeat([[1, 1, 0, 0], [1, 0, 1, 0]], [1, 2, 3, 4], axis=1)
    ax = lab.plot_confusion(y, guess, positive_first=positive_first)
    cells = [
        (ax.transData.transform(t.get_position()), t.get_text())
        for t in ax.texts
        if t.get_text().isdigit()
    ]
    assert (
        "".join(text for _, text in sorted(cells, key=lambda c: (-c[0][1], c[0][0])))
        == expected
    )


def test_comparison_shows_the_summary_and_marks_failures():
    result = comparison(KNeighborsClassifier(), ["none", "rus", "class_weight"])
    ax = lab.plot_comparison(result)
    tuned = result.summary["goal_value"]
    assert (
        dots(ax, "tuned threshold").get_offsets()[:, 0].tolist() == tuned[:2].tolist()
    )
    bar = dots(ax, "95% interval of the difference").get_segments()[1][:, 0]
    assert bar - tuned["none"] == pytest.approx(
        result.summary.loc["rus", ["low", "high"]].tolist()
    )
    assert [text.get_text() for text in ax.texts] == ["failed"]


def test_panels_that_share_an_axis_all_stay_in_view():
    _, (top, bottom) = plt.subplots(2, sharex=True)
    lab.plot_scores([0, 1], [0.1, 0.2], threshold=0.15, ax=top)
    lab.plot_scores([0, 1], [0.1, 0.9], threshold=0.15, ax=bottom)
    assert 0.9 < top.get_xlim()[1] < 1


def test_reliability_and_intervals_draw_their_numbers():
    chance = 1 / (1 + np.exp(-SCORE))
    table = lab.reliability_table(Y, chance)
    drawn = lab.plot_reliability(Y, chance).lines[0].get_xydata()
    np.testing.assert_array_equal(drawn, table[["predicted", "observed"]])
    bar = lab.plot_intervals({"a": (2, 1, 5)}).collections[0].get_segments()[0]
    assert bar[:, 0].tolist() == [1, 5]


def test_only_two_columns_can_be_scattered():
    with pytest.raises(ValueError, match="exactly two number columns"):
        lab.plot_points(np.c_[X, X], Y)


@pytest.mark.parametrize(
    "plot", [lab.plot_roc, lab.plot_precision_recall, lab.plot_reliability]
)
def test_a_name_with_a_leading_underscore_is_in_the_legend(plot):
    ax = plot([0, 1, 0, 1], {"_x": [0.1, 0.9, 0.4, 0.3]})
    legend = ax.get_legend() or ax.figure.legends[0]
    assert [t.get_text()[:2] for t in legend.get_texts()].count("_x") == 1
    assert len(legend.get_texts()) <= 2
