"""Index the built site for Pagefind, with one record for each section or term."""

import asyncio
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup, Tag
from pagefind.index import IndexConfig, PagefindIndex
from sphinx.application import Sphinx

Record = dict[str, Any]

_NOT_PROSE = ".headerlink, .cell, .math, pre, summary"
_KINDS = {"mistakes": "Common mistakes", "glossary": "Glossary"}


def words(*tags: Tag) -> str:
    return " ".join(" ".join(tag.get_text() for tag in tags).split())


def record(url: str, kind: str, content: str, **meta: str) -> Record:
    filters = {"kind": [kind]}
    return {"url": url, "content": content, "filters": filters, "meta": meta}


def terms(article: Tag, url: str) -> Iterator[Record]:
    for term, entry in zip(article.select("dt"), article.select("dd"), strict=True):
        text = words(entry)
        # Chinese has no spaces, and Pagefind matches only the start of a word.
        chinese = re.findall(r"[\u4e00-\u9fff]+", text)
        endings = [word[start:] for word in chinese for start in range(len(word))]
        content = " ".join([words(term), text, *endings])
        address = f"{url}#{term['id']}"
        yield record(address, "Glossary", content, title=words(term), text=text)


def sections(article: Tag, url: str, kind: str) -> Iterator[Record]:
    page = words(*article.select("h1"))
    # From the last, so that a section has lost its subsections before it is read.
    for section in reversed(article.select("section[id]")):
        title = words(section.extract().select("h1, h2, h3, h4")[0])
        for cell in section.select("td, th, dt"):
            cell.append(" ")
        address = f"{url}#{section['id']}"
        meta = {"title": title, "page": page, "bold": words(*section.select("strong"))}
        yield record(address, kind, words(section), **meta)


def records(site: Path) -> Iterator[Record]:
    for path in sorted(site.glob("book/*.html")):
        soup = BeautifulSoup(path.read_bytes(), "html.parser")
        article, url = soup.select("article.bd-article")[0], f"book/{path.name}"
        for tag in article.select(_NOT_PROSE):
            tag.extract()
        if path.stem == "glossary":
            yield from terms(article, url)
        else:
            other = "Lessons" if path.stem[0].isdigit() else "Reference"
            yield from sections(article, url, _KINDS.get(path.stem, other))


async def write_index(site: Path) -> None:
    folder = site / "pagefind"
    shutil.rmtree(folder, ignore_errors=True)  # its files are named by their content
    async with PagefindIndex(IndexConfig(output_path=str(folder))) as index:
        for each in records(site):
            await index.add_custom_record(language="en", **each)


def index_site(app: Sphinx, error: Exception | None) -> None:
    if error is None and app.builder.format == "html":
        asyncio.run(write_index(Path(app.outdir)))


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("build-finished", index_site)
    return {"parallel_read_safe": True}
