"""Explorers, folded solutions and slides in a real JupyterLab, with no network."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest
from playwright.sync_api import TimeoutError as BrowserTimeout
from playwright.sync_api import expect

from imbalance_lab.explorers.parts import MIME
from tests.course.lessons import BOOK, LESSONS

pytestmark = pytest.mark.full

JUPYTER = Path(sys.executable).with_name("jupyter")
NOTEBOOK = "jupyterapp.shell.currentWidget.content"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    home = tmp_path_factory.mktemp("lab")
    lessons = [shutil.copy(BOOK / f"{name}.ipynb", home) for name in LESSONS]
    folders = [
        "JUPYTER_DATA",
        "JUPYTER_RUNTIME",
        "JUPYTER_CONFIG",
        "JUPYTERLAB_WORKSPACES",
    ]
    private = os.environ | {f"{name}_DIR": str(home / name) for name in folders}
    subprocess.run([JUPYTER, "trust", *lessons], env=private, check=True)
    options = ["--ip=127.0.0.1", "--port=0", "--allow-root", "--no-browser"]
    command = [JUPYTER, "lab", *options, "--expose-app-in-browser", home]
    with subprocess.Popen(command, env=private) as process:
        try:
            for _ in range(600):
                if list(home.glob("JUPYTER_RUNTIME/jpserver-*.html")):
                    break
                time.sleep(0.1)
            yield json.loads(
                next(home.glob("JUPYTER_RUNTIME/jpserver-*.json")).read_bytes()
            )
        finally:
            process.terminate()


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_presents_and_its_explorers_move(server, page, name):
    cells = LESSONS[name]
    page.set_viewport_size({"width": 1280, "height": 720})
    address = f"{server['url']}lab/workspaces/w{name[:2]}/tree/{name}.ipynb"
    page.goto(f"{address}?token={server['token']}")
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.isReady",
        timeout=60_000,
    )
    page.evaluate("jupyterapp.commands.execute('deck:start')")
    shown = page.locator(".jp-Cell.jp-deck-mod-visible")
    expect(shown.first).to_be_visible()

    for place, cell in enumerate(cells):
        if cell.metadata.get("slideshow", {}).get("slide_type") == "skip":
            continue
        arrived = f"{NOTEBOOK}.activeCellIndex >= {place}"
        for _ in range(4):  # the deck drops a press now and then
            if not page.evaluate(arrived):
                page.keyboard.press("ArrowRight")
                with suppress(BrowserTimeout):
                    page.wait_for_function(arrived, timeout=3000)
                page.wait_for_timeout(80)
        active = page.locator(".jp-Cell.jp-mod-active")
        expect(active).to_have_attribute("data-windowed-list-index", str(place))
        expect(active).to_be_in_viewport(ratio=0.95)
        if "solution" in cell.metadata.get("tags", []):
            expect(active).to_contain_text("# Solution")
            expect(active.locator(".cm-editor")).to_be_hidden()
        if any(MIME in output.get("data", {}) for output in cell.get("outputs", [])):
            figure = active.locator("svg.marks")
            for control in active.locator(".vega-bind :is(input, select)").all():
                before = figure.text_content()
                control.press("End")
                if figure.text_content() == before:
                    control.press("Home")
                expect(figure).not_to_have_text(before)
            control.blur()
    # JupyterLab would otherwise open the next lesson as slides.
    page.evaluate("jupyterapp.commands.execute('deck:stop')")
    page.wait_for_timeout(500)
