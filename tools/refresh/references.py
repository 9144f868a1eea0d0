"""The bibliography as a notebook, so that a citation in JupyterLab lands on a readable entry."""

from pathlib import Path

import pybtex.database
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook
from pybtex.style.formatting.plain import Style

from ..book.links import REFERENCES


def references(root: Path) -> NotebookNode:
    database = pybtex.database.parse_file(root / f"{REFERENCES}.bib")
    cells = [
        new_markdown_cell("# References\n\n`make refresh` writes these from `references.bib`.")
    ]
    for entry in Style().format_bibliography(database):
        words = entry.text.render_as("markdown").replace("\n", " ")
        cells.append(new_markdown_cell(words, metadata={"label": entry.key}))
    return new_notebook(cells=cells)
