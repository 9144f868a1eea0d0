"""Make the page of others' licences, and link to it from the foot of every page.

A notice comes from the package itself. Where that carries none, or is bundled inside another, it is
a file in `tools/site/notices`, whose first line is its name.
"""

import json
from collections.abc import Iterator
from html import escape
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.errors import SphinxError

from ..live.build import FOLDER, licence_of
from .download_links import is_whole_site

PAGE = "licences"
KEPT = Path(__file__).with_name("notices")
# Those whose scripts, styles, images or templates are in the pages.
DISTRIBUTIONS = """accessible-pygments jupyter-book myst-nb pydata-sphinx-theme pygments sphinx
sphinx-book-theme sphinx-copybutton sphinx-design sphinx-thebe sphinx-togglebutton""".split()


def _kept(folder: str) -> dict[str, str]:
    texts = (path.read_text(encoding="utf-8") for path in (KEPT / folder).glob("*.txt"))
    return {name: notice for name, _, notice in (text.partition("\n\n") for text in texts)}


def notices(root: Path) -> dict[str, str]:
    found = {name: licence_of(distribution(name)) for name in DISTRIBUTIONS} | _kept("pages")
    if is_whole_site():
        found |= json.loads((root / FOLDER / "licences.json").read_text(encoding="utf-8"))
        found |= _kept("live")
    if missing := [name for name, notice in found.items() if not notice.strip()]:
        raise SphinxError(f"{', '.join(missing)}: no licence found. Add it to tools/site/notices.")
    return found


def page(app: Sphinx) -> Iterator[tuple[str, dict[str, str], str]]:
    body = "<h1>Licences</h1><p>This site includes these works of others, under these terms.</p>"
    for name, notice in sorted(notices(Path(app.srcdir)).items()):
        text = f'<pre style="white-space: pre-wrap">{escape(notice)}</pre>'
        body += f'<details class="licence"><summary>{escape(name)}</summary>{text}</details>'
    yield PAGE, {"title": "Licences", "body": body}, "page.html"


def link(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    address = context["pathto"](PAGE)
    context["theme_extra_footer"] = f'<a href="{address}">Licences of included software</a>'


def register(app: Sphinx) -> None:
    app.connect("html-collect-pages", page)
    app.connect("html-page-context", link)
