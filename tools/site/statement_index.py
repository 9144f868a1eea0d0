"""List the statements for the site's search and previews, without their hints and solutions.

The list is a script, because a page that is opened from disk cannot fetch a file.
"""

import html
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder

from ..book.links import links
from .boxes import folded
from .proofs import drawn

TERMS = "chapters/appendix/terms"
WITHHELD = {"hint", "solution"}

Entry = dict[str, Any]


def other_names(terms: str) -> dict[tuple[str, str], list[str]]:
    """Read the index of terms: each row's link, and any name in italics, by page and label."""
    names: dict[tuple[str, str], list[str]] = defaultdict(list)
    for row in terms.splitlines():
        if row.startswith("|") and (found := links(row, TERMS)):
            prose = re.sub(r"\$.*?\$", "", row)
            term = found[0]
            names[term.page, term.label] += [term.words, *re.findall(r"\*(.+?)\*", prose)]
    return dict(names)


def _entries(builder: StandaloneHTMLBuilder, page: str, tree: nodes.document) -> Iterator[Entry]:
    for box in tree.findall(nodes.Element):
        if "statement" in box and not _is_withheld(box):
            title = html.escape(box["statement"])
            if isinstance(box, nodes.admonition | folded):
                title = _rendered(builder, nodes.inline("", "", *box[0].deepcopy().children))
            preview = _rendered(builder, _abridged(box))
            place = {"page": page, "id": box["ids"][0]}
            yield place | {"text": box["statement"], "title": title, "preview": preview}


def _facts(builder: StandaloneHTMLBuilder, page: str, tree: nodes.document) -> Iterator[Entry]:
    """A search should find the box that states a fact, so these are listed apart."""
    for entry in (x for x in tree.findall(drawn) if "fact" in x):
        preview = _rendered(builder, _abridged(entry))
        yield {"page": page, "id": entry["ids"][0], "text": entry["fact"], "preview": preview}


def _is_withheld(node: nodes.Element | None) -> bool:
    return node is not None and bool(WITHHELD & set(node["classes"]) or _is_withheld(node.parent))


def _abridged(box: nodes.Element) -> nodes.Element:
    """Keep the words and formulas, less the stamp. Ids and links belong to the box's own page."""
    if isinstance(box, folded):
        title, *rest = box.deepcopy().children
        heading = nodes.title("", "", *title.children)
        box = nodes.admonition("", heading, *rest, classes=box["classes"])
    short = box.copy()
    for part in box.children:
        if isinstance(part, nodes.Element) and not {"cell", "stamp"} & set(part["classes"]):
            short += [] if isinstance(part, nodes.raw | folded) else [part.deepcopy()]
    for link in list(short.findall(nodes.reference)):
        link.parent.replace(link, link.children)
    for node in short.findall(nodes.Element):
        node["ids"] = []
    return short


def _rendered(builder: StandaloneHTMLBuilder, node: nodes.Element) -> str:
    return builder.render_partial(node)["fragment"].strip()


def register(app: Sphinx) -> None:
    by_page: dict[str, list[Entry]] = {}
    facts: dict[str, list[Entry]] = {}

    def collect(app: Sphinx, tree: nodes.document, page: str) -> None:
        if isinstance(app.builder, StandaloneHTMLBuilder):
            by_page[page] = list(_entries(app.builder, page, tree))
            facts[page] = list(_facts(app.builder, page, tree))

    def write(app: Sphinx, error: Exception | None) -> None:
        if error or not by_page:
            return
        path = Path(app.srcdir) / f"{TERMS}.md"
        names = other_names(path.read_text(encoding="utf-8")) if path.exists() else {}
        entries = [entry for page in sorted(by_page) for entry in by_page[page]]
        index = {
            "statements": [e | {"names": names.get((e["page"], e["id"]), [])} for e in entries],
            "facts": [entry for page in sorted(facts) for entry in facts[page]],
            "topics": {page: words for (page, label), words in names.items() if not label},
        }
        script = f"window.STATEMENT_INDEX = {json.dumps(index)};\n"
        (Path(app.outdir) / "statementindex.js").write_text(script, encoding="utf-8")

    app.set_html_assets_policy("always")  # A page without formulas may preview one.
    app.connect("doctree-resolved", collect)
    app.connect("build-finished", write)
