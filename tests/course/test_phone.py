"""At a phone's width, no formula is cut off, and whatever scrolls says so."""

import shutil

import pytest
from playwright.sync_api import expect

from tests.course.lessons import PAGES, PHONE

pytestmark = pytest.mark.full

TOO_WIDE = """() => [...document.querySelectorAll("article.bd-article *")]
    .filter(box => box.scrollWidth > box.clientWidth + 1 && box.clientWidth > 1)
    .filter(box => getComputedStyle(box).overflowX != "visible")
    .filter(box => !box.closest("mjx-assistive-mml"))
    .map(box => ({
        text: box.textContent.slice(0, 80),
        formula: Boolean(box.closest(".math")),
        cue: box.previousElementSibling?.matches(".scroll-cue:not([hidden])") ?? false,
    }))"""


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def phone(request, playwright, browser):
    if request.param == "firefox":
        program = shutil.which("firefox-esr") or shutil.which("firefox")
        assert program, "install Firefox"
        # This channel drives an ordinary Firefox, and not Playwright's own build.
        browser = playwright.firefox.launch(
            channel="moz-firefox", executable_path=program
        )
    page = browser.new_page(viewport={"width": PHONE, "height": 800})
    yield page
    page.close()


@pytest.mark.xdist_group("phone")
@pytest.mark.parametrize("name", PAGES)
def test_nothing_is_hidden_without_a_cue(site, phone, name):
    phone.goto(f"{site}book/{name}.html")
    assert phone.evaluate("innerWidth") == PHONE
    formulas = phone.locator("article .math").count()
    expect(phone.locator("article .math mjx-container")).to_have_count(formulas)
    phone.locator("article details").evaluate_all("all => all.map(d => d.open = true)")
    for _ in range(25):  # the cues follow the layout by a frame or two
        wide = phone.evaluate(TOO_WIDE)
        if not (faults := [box for box in wide if box["formula"] or not box["cue"]]):
            break
        phone.wait_for_timeout(100)
    assert not faults
    assert phone.evaluate("document.documentElement.scrollWidth") <= PHONE
