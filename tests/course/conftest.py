"""A real browser and the built site. A missing part is a failure, never a skip."""

import os
import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.course.lessons import DESKTOP, ROOT

SITE = ROOT / "_build" / "html"

# Other tests keep both cores busy meanwhile.
expect.set_options(timeout=30_000)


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
def playwright():
    with sync_playwright() as driver:
        yield driver


@pytest.fixture(scope="module")
def browser(playwright):
    program = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    assert program, "install Chromium, or name it in the CHROMIUM environment variable"
    return playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser):
    """A page that fails afterwards on any error or any request to another host."""
    page, problems = browser.new_page(has_touch=True), []

    def refuse(route):
        problems.append(f"request to {route.request.url}")
        route.abort()

    page.route(lambda url: not url.startswith("http://127.0.0.1:"), refuse)
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on("console", lambda m: m.type == "error" and problems.append(m.text))
    yield page
    page.close()
    assert not problems


@pytest.fixture
def visit(site, page):
    def open_page(path, width=DESKTOP, scheme="light"):
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(color_scheme=scheme)
        page.goto(site + path)
        return page

    return open_page
