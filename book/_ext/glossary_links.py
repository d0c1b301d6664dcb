"""Give each glossary term an anchor, and link to it from its first use in a lesson."""

import re

from docutils import nodes
from sphinx.application import Sphinx

GLOSSARY = "book/glossary"
# These are everyday words too, so they are linked only where a lesson defines them.
_ONLY_IN_BOLD = {"column", "control", "loss", "power", "support", "target", "view"}
_NO_LINKS = (nodes.title, nodes.reference, nodes.literal, nodes.math, nodes.raw)


def names(term: nodes.term) -> list[str]:
    """Split "Recall (TPR, sensitivity)" into its three names."""
    return [name.strip() for name in re.findall(r"[^,()]+", term.astext())]


def add_anchors(app: Sphinx, doctree: nodes.document) -> None:
    if app.env.docname == GLOSSARY:
        for term in doctree.findall(nodes.term):
            term["ids"].append(nodes.make_id(f"term {names(term)[0]}"))


def is_prose(node: nodes.Element) -> bool:
    if isinstance(node, _NO_LINKS):
        return False
    is_inline = isinstance(node, nodes.Inline)
    return is_prose(node.parent) if is_inline else isinstance(node, nodes.paragraph)


def link_first_uses(app: Sphinx, doctree: nodes.document, page: str) -> None:
    if not str(app.env.doc2path(page)).endswith(".ipynb"):
        return
    anchors = {
        name.lower(): term["ids"][0]
        for term in app.env.get_doctree(GLOSSARY).findall(nodes.term)
        for name in names(term)
    }
    longest_first = "|".join(map(re.escape, sorted(anchors, key=len, reverse=True)))
    uses = re.compile(rf"(?<![\w-])({longest_first})s?(?![\w-])", re.IGNORECASE)
    address, linked = app.builder.get_relative_uri(page, GLOSSARY), set()
    for text in [t for t in doctree.findall(nodes.Text) if is_prose(t.parent)]:
        pieces: list[nodes.Node] = []
        done, is_bold = 0, isinstance(text.parent, nodes.strong)
        for use in uses.finditer(text):
            name = use[1].lower()
            if anchors[name] in linked or (name in _ONLY_IN_BOLD and not is_bold):
                continue
            linked.add(anchors[name])
            target = f"{address}#{anchors[name]}"
            link = nodes.reference(
                "", use[0], refuri=target, internal=True, classes=["term"]
            )
            pieces += [nodes.Text(text[done : use.start()]), link]
            done = use.end()
        if pieces:
            text.parent.replace(text, [*pieces, nodes.Text(text[done:])])


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("doctree-read", add_anchors)
    app.connect("doctree-resolved", link_first_uses)
    return {"parallel_read_safe": True}
