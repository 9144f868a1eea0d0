"""Give the notebook behind each page's download button its figures, which are not committed."""

import json
from pathlib import Path

from sphinx.application import Sphinx

from ..book.catalogue import Cell, notebooks, page_of
from ..book.executed import executed
from ..book.withholding import withheld, without_solutions

PICTURE = "image/png"


def illustrate(cell: Cell, ran: Cell) -> None:
    """A slider's markup needs the site's script, so it keeps only its still."""
    if any(PICTURE in output.get("data", {}) for output in ran["outputs"]):
        cell["outputs"] = ran["outputs"]
        for output in cell["outputs"]:
            if PICTURE in output.get("data", {}):
                output["data"].pop("text/html", None)


def write(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.format != "html":
        return
    root, kept_back = Path(app.srcdir), withheld(Path(app.srcdir))
    for path in notebooks(root):
        name = path.relative_to(root)
        notebook = json.loads(path.read_text(encoding="utf-8"))
        if page_of(path, root) in kept_back:
            notebook["cells"] = without_solutions(notebook["cells"])
        if ran := executed(root, path):  # ONLY may have left it out.
            by_id = {cell["id"]: cell for cell in ran}
            for cell in notebook["cells"]:
                if cell["cell_type"] == "code":
                    illustrate(cell, by_id[cell["id"]])
        Path(app.outdir, "_sources", name).write_text(json.dumps(notebook, indent=1), "utf-8")


def register(app: Sphinx) -> None:
    app.connect("build-finished", write)
