"""Read a page's outputs, figures included, from the cache that `make book` fills."""

import json
import re
import sys
from contextlib import suppress
from hashlib import sha256
from importlib.metadata import distributions
from pathlib import Path

import nbformat
from jupyter_cache import get_cache
from nbformat import NotebookNode

import regretbook

from .catalogue import Cell
from .solutions import page_cells

PACKAGE = Path(regretbook.__file__).parent


def edition(root: Path) -> str:
    """Name everything but its own code that a notebook's results depend on.

    What is installed for another purpose, such as the browser's driver, is no part of it.
    """
    lists = [path for name in ("requirements", "constraints") for path in root.glob(f"{name}.txt")]
    asked = re.findall(r"(?m)^[\w-]+", lists[0].read_text(encoding="utf-8")) if lists else []
    installed = {(d.name, d.version) for name in asked for d in distributions(name=name)}
    digest = sha256(repr((sys.version, sorted(installed))).encode())
    for path in [*sorted(PACKAGE.rglob("*.py")), *lists]:
        digest.update(sha256(path.name.encode() + path.read_bytes()).digest())
    return digest.hexdigest()[:16]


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
