"""Set up Sphinx's full-text search. `_static/search.js` adds the statements to its results."""

import unicodedata
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.search.en import SearchEnglish


class WithoutAccents(SearchEnglish):
    """Index Szepesvári as Szepesvari. `_static/finding.js` does the same to a query."""

    def split(self, input: str) -> list[str]:
        letters = unicodedata.normalize("NFKD", input)
        return super().split("".join(c for c in letters if not unicodedata.combining(c)))


def _join_text(app: Sphinx, tree: nodes.document, page: str) -> None:
    """A citation has each accented letter in a node of its own, and Sphinx indexes node by node."""
    for element in list(tree.findall(nodes.TextElement)):
        joined: list[nodes.Node] = []
        for child in element.children:
            if joined and isinstance(joined[-1], nodes.Text) and isinstance(child, nodes.Text):
                joined[-1] = nodes.Text(joined[-1] + child)
            else:
                joined.append(child)
        element[:] = joined


def _set_dialog(app: Sphinx, config: Any) -> None:
    config.html_theme_options["search_as_you_type"] = True
    config.html_theme_options["search_bar_text"] = "A number, a name or any words"


def register(app: Sphinx) -> None:
    app.add_search_language(WithoutAccents)
    app.connect("config-inited", _set_dialog)
    app.connect("doctree-resolved", _join_text)
