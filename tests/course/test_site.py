"""The built site, in a real browser."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.course.lessons import BOOK, DESKTOP, LESSONS, PAGES, PHONE

pytestmark = pytest.mark.full


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize("width", [PHONE, DESKTOP])
@pytest.mark.parametrize("name", PAGES)
def test_page_renders(visit, name, width, scheme):
    page = visit(f"book/{name}.html", width, scheme)
    expect(page.locator("html")).to_have_attribute("data-theme", scheme)
    formulas = page.locator("article .math").count()
    expect(page.locator("article .math mjx-container")).to_have_count(formulas)
    expect(page.locator("mjx-merror")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.locator("article img").evaluate_all(
        "images => images.every(i => i.naturalWidth && !i.alt.includes('.png')"
        " && i.getBoundingClientRect().right <= innerWidth)"
    )
    assert (
        "# Checks on what the text"
        not in page.locator("article.bd-article").inner_text()
    )


def test_maths_is_typeset(visit):
    expect(visit("book/01-accuracy.html").locator("mjx-mfrac").first).to_be_visible()


def test_the_root_leads_to_the_landing_page(visit):
    expect(visit("").locator("article h1")).to_contain_text("Imbalance Lab")


@pytest.mark.parametrize("width", [PHONE, DESKTOP])
def test_the_menu_leads_to_a_chapter(visit, width):
    page = visit("book/index.html", width)
    if width == PHONE:
        page.locator("button.primary-toggle:visible").click()
    page.locator(".bd-docs-nav a:visible", has_text="4. SMOTE").click()
    expect(page.locator("article h1")).to_contain_text("4. SMOTE")
    page.locator("a.right-next").click()
    expect(page.locator("article h1")).to_contain_text("5. Undersampling")


def test_the_contents_drawer_closes_on_a_phone(visit):
    page = visit("book/09-threshold-tuning.html", PHONE)
    page.locator("button.secondary-toggle:visible").click()
    page.locator("dialog[open] a", has_text="The Bayes threshold").click()
    expect(page.locator("dialog[open]")).to_have_count(0)
    expect(page.locator("#the-bayes-threshold > h2")).to_be_in_viewport()


@pytest.mark.parametrize("name", LESSONS)
def test_outputs_do_not_touch(visit, name):
    gaps = visit(f"book/{name}.html").evaluate(
        """[...document.querySelectorAll(".cell_output")].flatMap(cell => {
            const boxes = [...cell.children]
                .filter(output => output.checkVisibility())
                .map(output => output.getBoundingClientRect());
            return boxes.slice(1).map((box, i) => box.top - boxes[i].bottom);
        })"""
    )
    assert all(gap >= 8 for gap in gaps)


def test_an_answer_unfolds(visit):
    answer = visit("book/01-accuracy.html").locator("article section > details").first
    expect(answer.locator("p").first).to_be_hidden()
    answer.locator("summary").click()
    expect(answer.locator("p").first).to_be_visible()


@pytest.mark.parametrize("name", LESSONS)
def test_the_download_is_the_notebook(visit, name):
    page = visit(f"book/{name}.html", PHONE)
    page.locator(".dropdown-download-buttons > button").click()
    with page.expect_download() as download:
        page.locator("a.btn-download-source-button").click()
    assert download.value.suggested_filename == f"{name}.ipynb"
    assert download.value.path().read_bytes() == (BOOK / f"{name}.ipynb").read_bytes()


def test_a_solution_unfolds(visit):
    solution = visit("book/01-accuracy.html").locator(".tag_solution").first
    expect(solution.locator("pre").first).to_be_hidden()
    solution.get_by_text("Show the solution").click()
    expect(solution.locator("pre").first).to_be_visible()


@pytest.mark.parametrize(("width", "scheme"), [(DESKTOP, "light"), (PHONE, "dark")])
@pytest.mark.parametrize("name", PAGES)
def test_axe_finds_nothing_serious(visit, name, width, scheme):
    page = visit(f"book/{name}.html", width, scheme)
    expect(page.locator(".explorer svg")).to_have_count(
        page.locator(".explorer").count()
    )
    page.locator("article details").evaluate_all("all => all.map(d => d.open = true)")
    page.wait_for_timeout(600)  # the theme marks what scrolls a moment after loading
    found = (
        Axe().run(page, "article.bd-article", {"preload": False}).response["violations"]
    )
    assert not [
        (rule["id"], rule["nodes"][0]["html"][:150], rule["nodes"][0]["failureSummary"])
        for rule in found
        if rule["impact"] in ("serious", "critical")
    ]
