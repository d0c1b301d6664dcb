"""The built site, in a real browser. A missing part is a failure, never a skip."""

import os
import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest
from playwright.sync_api import expect, sync_playwright

pytestmark = pytest.mark.full

ROOT = Path(__file__).parents[2]
SITE = ROOT / "_build" / "html"
LESSONS = sorted(path.stem for path in (ROOT / "book").glob("*.ipynb"))
PAGES = LESSONS + sorted(path.stem for path in (ROOT / "book").glob("*.md"))
PHONE, DESKTOP = 375, 1280


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *args):
        pass


@pytest.fixture(scope="module")
def site():
    assert (SITE / "index.html").exists(), "build the site first: make book"
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(QuietHandler, directory=SITE)
    ) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture(scope="module")
def browser():
    program = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    assert program, "install Chromium, or name it in the CHROMIUM environment variable"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(site, browser):
    """Open a page, and fail afterwards on any error or any request to another host."""
    page, problems = browser.new_page(), []

    def refuse(route):
        problems.append(f"request to {route.request.url}")
        route.abort()

    page.route(lambda url: not url.startswith(site), refuse)
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on("console", lambda m: m.type == "error" and problems.append(m.text))

    def open_page(path, width=DESKTOP, scheme="light"):
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(color_scheme=scheme)
        page.goto(site + path)
        return page

    yield open_page
    page.close()
    assert not problems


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


@pytest.mark.parametrize("width", [PHONE, DESKTOP])
def test_search_finds_a_chapter(visit, width):
    page = visit("book/index.html", width)
    if width == PHONE:
        page.locator("button.primary-toggle:visible").click()
    page.locator("button.search-button__button:visible").first.click()
    page.locator("input[name=q]:visible").fill("Tomek")
    page.keyboard.press("Enter")
    expect(page.locator("#search-results a[href*='06-enn']").first).to_be_visible()


def test_an_answer_unfolds(visit):
    answer = visit("book/01-accuracy.html").locator("article details").first
    expect(answer.locator("p")).to_be_hidden()
    answer.locator("summary").click()
    expect(answer.locator("p")).to_be_visible()


@pytest.mark.parametrize("name", LESSONS)
def test_the_download_is_the_notebook(visit, name):
    page = visit(f"book/{name}.html", PHONE)
    page.locator(".dropdown-download-buttons > button").click()
    with page.expect_download() as download:
        page.locator("a.btn-download-source-button").click()
    assert download.value.suggested_filename == f"{name}.ipynb"
    assert (
        download.value.path().read_bytes()
        == (ROOT / "book" / f"{name}.ipynb").read_bytes()
    )
