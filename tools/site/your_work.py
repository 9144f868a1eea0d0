"""Give the page "Your work" its script, and the list of the exercises that mark themselves."""

import json
import posixpath
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

from ..book.catalogue import cells_of, title
from ..book.tasks import marked
from .download_links import is_whole_site

PAGE = "chapters/appendix/your_work"


def listed(root: Path) -> Iterator[dict[str, Any]]:
    in_order = sorted(marked(root), key=lambda x: x.exercise.chapter or 0)
    for (page, exercise), parts in groupby(in_order, lambda x: (x.page, x.exercise)):
        number = f"{exercise.chapter}. " if exercise.chapter else ""
        yield {
            "page": number + title(cells_of(root / f"{page}.ipynb")),
            "title": exercise.title.replace("$", "").replace("\\", ""),
            "address": f"{posixpath.relpath(page, posixpath.dirname(PAGE))}.html#{exercise.label}",
            "markers": [part.name for part in parts],
        }


def add_script(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    if page == PAGE and is_whole_site():
        exercises = json.dumps(list(listed(Path(app.srcdir))))
        app.add_js_file(None, body=exercises, id="work-exercises", type="application/json")
        app.add_js_file("live/work.js", type="module")
        app.add_css_file("live/live.css")


def register(app: Sphinx) -> None:
    app.connect("html-page-context", add_script)
