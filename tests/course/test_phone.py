"""At a phone's width, no formula is cut off, and whatever scrolls says so."""

import time

import pytest

from tests.course.firefox import firefox_page
from tests.course.lessons import PAGES, PHONE

pytestmark = [pytest.mark.full, pytest.mark.xdist_group("phone")]

UNFOLD = """async () => {
    await window.MathJax?.startup?.promise;
    for (const fold of document.querySelectorAll("article details")) fold.open = true;
    return innerWidth;
}"""
FAULTS = """() => {
    const all = (selector) => [...document.querySelectorAll(selector)];
    const isWide = (box) =>
        box.clientWidth > 1 && box.scrollWidth > box.clientWidth + 1;
    const scrolls = all("article.bd-article *")
        .filter((box) => isWide(box) && !box.closest("mjx-assistive-mml"))
        .filter((box) => getComputedStyle(box).overflowX != "visible");
    const hasCue = (box) =>
        box.previousElementSibling?.matches(".scroll-cue:not([hidden])");
    return [
        ...scrolls.filter((box) => box.closest(".math") || !hasCue(box)),
        ...all("article .math:not(:has(mjx-container))"),
        ...all("html").filter(isWide),
    ].map((box) => box.outerHTML.slice(0, 60) + box.textContent.slice(0, 60));
}"""


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def phone(request, browser, tmp_path_factory):
    viewport = {"width": PHONE, "height": 800}
    if request.param == "firefox":
        opened = firefox_page(tmp_path_factory.mktemp("profile"), viewport)
    else:
        opened = browser.new_page(viewport=viewport)
    with opened as page:
        yield page


@pytest.mark.parametrize("name", PAGES)
def test_nothing_is_hidden_without_a_cue(site, phone, name):
    phone.goto(f"{site}book/{name}.html")
    assert phone.evaluate(UNFOLD) == PHONE
    for _ in range(100):  # the cues follow the layout by a frame or two
        if not (faults := phone.evaluate(FAULTS)):
            break
        time.sleep(0.1)
    assert not faults


def test_a_missing_cue_would_be_noticed(site, phone):
    phone.goto(f"{site}book/09-threshold-tuning.html")
    phone.evaluate(
        "() => [...document.querySelectorAll('.scroll-cue')].map(c => c.remove())"
    )
    assert phone.evaluate(FAULTS)
