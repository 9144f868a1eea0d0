"""Read a page's outputs, figures included, from the cache that `make book` fills."""

import json
from contextlib import suppress
from pathlib import Path

import nbformat
from jupyter_cache import get_cache
from nbformat import NotebookNode

from .catalogue import Cell
from .solutions import page_cells


def to_execute(root: Path, path: Path) -> NotebookNode:
    """Return the notebook `path` as the build runs it, with its solutions."""
    stored = json.loads(path.read_text(encoding="utf-8"))
    return nbformat.reads(json.dumps(stored | {"cells": page_cells(root, path)}), 4)


def executed(root: Path, path: Path) -> list[Cell] | None:
    """Return its cells after the run, or None if its code has changed since."""
    notebook = to_execute(root, path)
    for folder in (root / "_build" / ".jupyter_cache").glob("*/"):  # The build keeps only one.
        with suppress(KeyError):
            merged = get_cache(folder).merge_match_into_notebook(notebook)[1]
            return [
                ran | {"id": cell.id}
                for cell, ran in zip(notebook.cells, merged.cells, strict=True)
            ]
    return None
