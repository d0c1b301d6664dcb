"""Move every control by keyboard, and compare what is shown with the package."""

import re
from functools import cache
from unittest.mock import patch

import matplotlib.pyplot as plt
import numpy as np
import pytest
from imblearn.over_sampling import SMOTE, RandomOverSampler
from imblearn.under_sampling import EditedNearestNeighbours
from playwright.sync_api import expect
from scipy.spatial.distance import cdist
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale

import imbalance_lab as lab
from tests.course.lessons import DESKTOP, LESSONS, PHONE, code

pytestmark = pytest.mark.full


class Reached(Exception):
    pass


@cache
def arguments(lesson, explorer):
    """Run a lesson as far as an explorer, and return what it passes to it."""

    def stop(*given, **_):
        raise Reached(*given)

    source = "\n".join(cell.source for cell in code(LESSONS[lesson]))
    with patch.object(lab, explorer, stop), patch.object(lab, "use_style"):
        try:
            exec(source, {"__name__": "lesson"})
        except Reached as call:
            plt.close("all")
            return call.args
    raise AssertionError(f"{lesson} never calls {explorer}")


@pytest.fixture(params=[(DESKTOP, "light"), (PHONE, "dark")], ids=["desktop", "phone"])
def explorer(request, visit):
    def find(lesson, place=0):
        found = (
            visit(f"book/{lesson}.html", *request.param).locator(".explorer").nth(place)
        )
        box = found.locator("svg").bounding_box()
        assert box["x"] + box["width"] <= request.param[0]
        return found

    return find


def move(figure, label, steps):
    """Take a control to its first stop, then so many stops along."""
    control = figure.get_by_label(label).first
    control.press("Home")
    is_menu = control.evaluate("element => element.tagName") == "SELECT"
    for _ in range(steps):
        control.press("ArrowDown" if is_menu else "ArrowRight")


def says(figure, *phrases):
    for phrase in phrases:
        expect(figure.locator("svg")).to_contain_text(phrase)
        expect(figure.get_by_role("status")).to_contain_text(phrase)


def spots(figure):
    """Return where each green dot stands in its panel, from the bottom left."""
    places = figure.locator(".role-mark path[fill='#009E73'][transform]").evaluate_all(
        """dots => dots.map(dot => {
            const {e, f} = dot.transform.baseVal[0].matrix;
            const panel = dot.closest('.role-scope > g').firstChild.getBBox();
            return [e / panel.width, 1 - f / panel.height];
        })"""
    )
    return np.array(places)


@pytest.mark.parametrize(
    ("lesson", "curves"),
    [("02-fair-test", 0), ("09-threshold-tuning", 1), ("11-roc", 2)],
)
def test_threshold(explorer, lesson, curves):
    y, score = arguments(lesson, "explore_threshold")
    figure = explorer(lesson)
    for step in (0, 24, 40, 41):
        move(figure, "Threshold", step)
        row = lab.scorecard(y, {"": score >= step / 100}).iloc[0]
        says(
            figure,
            f"Precision {row.precision:.2f}, recall {row.recall:.2f}, F1 {row.f1:.2f}",
        )
        expect(
            figure.locator("svg text", has_text=re.compile("^[TF][PN] "))
        ).to_have_text(
            [f"{box.upper()} {row[box]:.0f}" for box in ("tn", "fp", "fn", "tp")]
        )
        lit = figure.locator(".role-mark path[opacity='1']:not([fill='#009E73'])")
        expect(lit).to_have_count(int(row.tp + row.fp))
        on_curves = [row.recall, row.precision, row.fp / (row.fp + row.tn), row.recall]
        assert spots(figure).ravel() == pytest.approx(on_curves[: 2 * curves], abs=0.01)
    figure.get_by_label("Threshold").first.press("End")
    says(figure, "Precision undefined")
    rings = figure.locator(".role-mark.mark-symbol path[stroke='#009E73']")
    expect(rings).to_have_count(min(curves, 1))


def test_each_step_of_chapter_9_flags_one_kind_of_wine():
    _, score = arguments("09-threshold-tuning", "explore_threshold")
    flagged = [(score >= step / 100).sum() for step in range(101)]
    assert set(np.diff(flagged)) == {-1, 0}
    assert flagged[99] > 0


def test_controls_and_figure_agree_after_back(explorer, page):
    figure = explorer("02-fair-test")
    move(figure, "Threshold", 24)
    page.locator("a.right-next").click()
    expect(page.locator("article h1")).to_contain_text("3. Random")
    page.go_back()
    expect(figure.locator("svg")).to_be_visible()
    page.wait_for_timeout(500)  # the browser restores controls after the page loads
    shown = float(figure.get_by_label("Threshold").first.input_value())
    says(figure, f"Threshold {shown:.2f} ")


def test_prevalence(explorer):
    y, score = arguments("11-roc", "explore_prevalence")
    cut = lab.choose_threshold(y, score, lab.RecallAtLeast(0.8))
    figure = explorer("11-roc", 1)
    for step in (0, 9, 41):
        move(figure, "Prevalence", step)
        odds = (step + 1) / (199 - step)
        precision = 1 / (1 + cut.fpr / (cut.recall * odds))
        says(
            figure,
            f"AUC is {lab.roc_auc(y, score):.2f}",
            f" {100 * precision:.0f} are real",
        )
        real = figure.locator(".role-mark path[fill='#D55E00']")
        expect(real).to_have_count(round(100 * precision))
        places = [cut.fpr, cut.recall, cut.recall, precision]
        assert spots(figure).ravel() == pytest.approx(places, abs=0.01)


def test_smote(explorer):
    X, y = arguments("04-smote", "explore_smote")
    figure = explorer("04-smote")
    samples = figure.locator(".role-mark path[fill='#E69F00']")
    for k, quarters, picked in [(1, 2, 3), (4, 4, 11), (9, 3, 7)]:
        move(figure, "k_neighbors", k - 1)
        move(figure, "Ratio", quarters - 2)
        move(figure, "Follow positive", picked - 1)
        made = lab.resample(X, y, SMOTE(k_neighbors=k, sampling_strategy=quarters / 4))
        new = made.X[made.synthetic]
        nearest = cdist(new, X, "seuclidean", V=X.var(axis=0)).argmin(axis=1)
        says(
            figure,
            f"k_neighbors {k}, ratio {quarters / 4:g}: {len(new)} synthetic samples.",
            f"Nearest to a negative: {(y[nearest] == 0).sum()} ",
            f"positive {picked} to its nearest {k}.",
        )
        expect(samples).to_have_count(len(new))
        lines = figure.locator(".role-mark.mark-rule line")
        expect(lines).to_have_count(k)
        drawn = lines.evaluate_all("all => all.map(line => line.getTotalLength())")
        positives = scale(X)[y == 1]
        apart = np.sort(cdist(positives, positives)[picked - 1])[1 : k + 1]
        assert np.sort(drawn) / max(drawn) == pytest.approx(apart / apart[-1], abs=0.02)
    figure.locator(".role-mark path[fill='#D55E00']").last.tap()
    says(figure, "positive 11 ")
    expect(figure.get_by_label("Follow positive").first).to_have_value("11")


def test_every_stop_of_the_smote_explorer_changes_the_picture(explorer):
    figure = explorer("04-smote")
    marks = figure.locator(".role-mark:is(.mark-symbol, .mark-rule) > *")
    for label, stops in [("Ratio", 3), ("k_neighbors", 9), ("Follow positive", 11)]:
        pictures = set()
        for stop in range(stops):
            move(figure, label, stop)
            pictures.add(marks.evaluate_all("all => all.map(m => m.outerHTML).join()"))
        assert len(pictures) == stops
        move(figure, label, 0)


def test_enn(explorer):
    X, y = arguments("06-enn", "explore_enn")
    figure = explorer("06-enn")
    for k, vote, trial, row in [
        (1, 0, 0, 5),
        (3, 1, 1, 40),
        (5, 0, 1, 38),
        (7, 1, 0, 1),
        (7, 0, 0, 40),
    ]:
        move(figure, "n_neighbors", k // 2)
        move(figure, "kind_sel", vote)
        move(figure, "sampling_strategy", trial)
        move(figure, "Follow row", row - 1)
        enn = EditedNearestNeighbours(
            n_neighbors=k,
            kind_sel=["all", "mode"][vote],
            sampling_strategy=["auto", "all"][trial],
        )
        kept = lab.resample(X, y, enn)
        lost = np.bincount(y) - np.bincount(kept.y)
        voters = cdist(scale(X), scale(X))[row - 1].argsort()[1 : k + 1]
        stays = "is protected" if y[row - 1] and not trial else "stays"
        says(
            figure,
            "Both classes are edited" if trial else "positive rows are never removed",
            f"{lost[0]} of 36 negative and {lost[1]} of 10 positive",
            f"Row {row} has {(y[voters] != y[row - 1]).sum()} of {k} votes against it, "
            f"and {stays if row - 1 in kept.origin else 'goes'}",
        )
        expect(figure.locator(".role-mark path[opacity='0.4']")).to_have_count(
            int(lost.sum())
        )
        expect(figure.locator(".role-mark.mark-rule line")).to_have_count(k)
    figure.locator(".role-mark path[fill='#D55E00']").last.tap()
    says(figure, "Row 46 ")


def test_costs(explorer):
    y, score = arguments("14-calibration", "explore_costs")
    figure = explorer("14-calibration", 1)
    for miss in (1, 7, 30):
        move(figure, "Cost of a miss", miss - 1)
        goal = lab.MinCost(1, miss)
        best = lab.choose_threshold(y, score, goal).threshold
        flags = {t: score >= t for t in (best, goal.break_even, 0.09)}
        card = lab.scorecard(y, {str(t): flagged for t, flagged in flags.items()})
        lowest, bayes, yours = card.fp + miss * card.fn
        move(figure, "Your threshold", 9)
        says(
            figure,
            f"{best:.3f}, cost {lowest:,}.",
            f"{goal.break_even:.3f}, cost {bayes:,}.",
            f"0.09, cost {yours:,}, {yours / lowest - 1:.0%} above the lowest.",
        )
        assert spots(figure)[0, 0] == pytest.approx(best, abs=0.01)


def test_resampling(explorer):
    X, y = arguments("14-calibration", "explore_resampling")
    figure = explorer("14-calibration")
    for step in (0, 3, 10):
        move(figure, "Ratio", step)
        strategy = RandomOverSampler(sampling_strategy=step / 10) if step else "none"
        score = lab.compare(
            LogisticRegression(), X, y, strategies={"": strategy}, cv=3, n_jobs=1
        ).scores[""]
        says(
            figure,
            f"Mean score {score.mean():.3f}",
            f"Brier score {lab.brier_score(y, score):.3f}",
            f"AUC {lab.roc_auc(y, score):.3f}",
        )
        groups = lab.reliability_table(y, score)[["predicted", "observed"]]
        assert spots(figure) == pytest.approx(groups.to_numpy(), abs=0.01)
