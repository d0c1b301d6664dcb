"""Draw the lessons' explorers on the site, from a local copy of Vega."""

import json
from html import escape
from pathlib import Path
from typing import Any

import vl_convert
from sphinx.application import Sphinx

MIME = "application/vnd.vegalite.v5+json"
LIBRARY = "vega-bundle.js"
_EXPORT = "window.vegaEmbed = vegaEmbed;"


def as_html(spec: dict[str, Any]) -> str:
    """Return the place where explorers.js will draw a chart."""
    return (
        f'<div class="explorer" data-spec="{escape(json.dumps(spec))}">'
        '<div class="explorer-controls"></div><div class="explorer-chart"></div>'
        '<p class="visually-hidden" role="status"></p>'
        "<details><summary>This figure in words</summary>"
        f"<p>{escape(spec['description'])}</p></details></div>"
    )


def embed_charts(app: Sphinx, page: str, source: list[str]) -> None:
    """Swap each chart for HTML as a notebook is read. Its download stays as it is."""
    if not str(app.env.doc2path(page)).endswith(".ipynb"):
        return
    notebook = json.loads(source[0])
    for cell in notebook["cells"]:
        for output in cell.get("outputs", []):
            if spec := output.get("data", {}).get(MIME):
                output["data"] = {"text/html": as_html(spec)}
    source[0] = json.dumps(notebook)


def add_scripts(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    if '<div class="explorer"' in context.get("body", ""):
        app.add_js_file(LIBRARY, loading_method="defer")
        app.add_js_file("explorers.js", loading_method="defer")


def write_library(app: Sphinx) -> None:
    target = Path(app.outdir, "_static", LIBRARY)
    target.parent.mkdir(parents=True, exist_ok=True)
    # Unwrapped, the bundle's variables would replace Sphinx's own `_`.
    wrapped = f"(function () {{\n{vl_convert.javascript_bundle(_EXPORT)}\n}})();"
    target.write_text(wrapped, encoding="utf-8")


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("builder-inited", write_library)
    app.connect("source-read", embed_charts)
    app.connect("html-page-context", add_scripts)
    return {"parallel_read_safe": True}
