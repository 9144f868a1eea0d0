"""The Sphinx extension that builds the site from plain notebooks."""

import atexit
import gc
import json
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import logging
from sphinxcontrib.bibtex.plugin import register_plugin
from sphinxcontrib.bibtex.style.referencing import BracketStyle
from sphinxcontrib.bibtex.style.referencing.author_year import AuthorYearReferenceStyle

from ..book import colab
from ..book.catalogue import text
from ..book.links import Labels
from ..book.result_table import table_of_results
from ..book.results import filled
from ..book.unique_names import require_unique_names
from . import (
    boxes,
    docstrings,
    download_links,
    execution,
    facts,
    licences,
    live_cells,
    notebook_figures,
    pdf,
    proofs,
    searching,
    statement_index,
    symbol_meanings,
    to_myst,
    your_work,
)
from .displays import BreakLongDisplays
from .downloads import DOWNLOADS_TEXT
from .map_links import LinkTheMap

logger = logging.getLogger(__name__)


@dataclass
class RoundBrackets(AuthorYearReferenceStyle):
    bracket_textual: BracketStyle = field(default_factory=lambda: BracketStyle("(", ")"))


@cache
def _labels(root: Path) -> Labels:
    return Labels(root, lambda where, what: logger.warning(what, location=where))


def rewrite(app: Sphinx, page: str, source: list[str]) -> None:
    labels = _labels(root := Path(app.srcdir))
    if (path := Path(app.env.doc2path(page))).suffix == ".ipynb":
        notebook, cells = json.loads(source[0]), execution.cells_to_show(root, path)
        for cell in cells if download_links.is_whole_site() else []:
            cell["source"] = filled(text(cell), "downloads", lambda: DOWNLOADS_TEXT)
        source[0] = json.dumps(notebook | {"cells": to_myst.notebook(cells, page, labels)})
    else:
        whole = filled(source[0], "results", lambda: table_of_results(root, page))
        source[0] = to_myst.markdown(whole, page, labels)


def add_launch_buttons(app: Sphinx, config: Any) -> None:
    """Binder and Colab fetch a notebook from the repository, so they need its address."""
    options = config.html_theme_options
    if options.get("repository_url"):
        options["launch_buttons"]["binderhub_url"] = "https://mybinder.org"
        options["launch_buttons"]["colab_url"] = colab.HOST


def use_colab_edition(
    app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any
) -> None:
    for group in context.get("header_buttons", []):
        for button in group.get("buttons", []):
            if button.get("text") == "Colab":
                button["url"] = colab.repository(Path(app.srcdir)).on_colab(f"{page}.ipynb")


def everything_is_outdated(app: Sphinx, env: BuildEnvironment, *changes: Any) -> list[str]:
    """A page depends on the package and on other pages' numbering, which Sphinx cannot see."""
    return sorted(env.found_docs)


def drop_thebe(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    """The theme loads Thebe even when it is off, and the script then throws."""
    for key in ("script_files", "css_files"):
        context[key][:] = [
            asset
            for asset in context[key]
            if "thebe" not in f"{asset.filename} {asset.attributes.get('body', '')}".lower()
        ]


def mend_roles(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    """docutils gives citations a deprecated role, which hides them from their list."""
    if "body" in context:
        context["body"] = context["body"].replace('role="doc-biblioentry"', 'role="listitem"')


def setup(app: Sphinx) -> dict[str, Any]:
    gc.set_threshold(100_000)  # The pages are millions of objects, and few of them are garbage.
    atexit.register(gc.freeze)  # Python would spend seconds freeing them one by one.
    register_plugin("sphinxcontrib.bibtex.style.referencing", "round_brackets", RoundBrackets)
    boxes.register(app)
    docstrings.register(app)
    execution.register(app)
    facts.register(app)
    licences.register(app)
    live_cells.register(app)
    notebook_figures.register(app)
    pdf.register(app)
    proofs.register(app)
    download_links.register(app)
    searching.register(app)
    statement_index.register(app)
    symbol_meanings.register(app)
    your_work.register(app)
    app.add_post_transform(BreakLongDisplays)
    app.add_post_transform(LinkTheMap)
    app.setup_extension("sphinx.ext.githubpages")
    app.connect("config-inited", lambda app, _: require_unique_names(Path(app.srcdir)), priority=0)
    app.connect("config-inited", add_launch_buttons)
    app.connect("source-read", rewrite)
    app.connect("env-get-outdated", everything_is_outdated)
    app.connect("html-page-context", drop_thebe, priority=900)
    app.connect("html-page-context", use_colab_edition, priority=900)
    app.connect("html-page-context", mend_roles)
    return {"parallel_read_safe": True}
