"""Run the notebooks on all cores before Sphinx reads them, unless a valid run is kept."""

import os
import shutil
import time
from pathlib import Path

import nbformat
from nbclient.exceptions import CellExecutionError, CellTimeoutError
from sphinx.application import Sphinx
from sphinx.errors import SphinxError
from sphinx.util import logging

from ..book import kernels
from ..book.catalogue import Cell, notebooks
from ..book.executed import Run, executed, folder_of_runs, kernel_environment, runs_of_page
from ..book.solutions import page_cells, solutions

# Names the pages to execute, separated by spaces; the others may show only their stored text.
ONLY = "ONLY"
LONGEST_CELL = 300  # seconds

logger = logging.getLogger(__name__)


def _chosen(root: Path) -> list[Path]:
    paths = {path.relative_to(root).as_posix(): path for path in notebooks(root)}
    names = os.environ.get(ONLY, "").split() or list(paths)
    if unknown := set(names) - paths.keys():
        raise ValueError(f"{ONLY} names {min(unknown)}, which is not a notebook in _toc.yml")
    return [paths[name] for name in dict.fromkeys(names)]


def execute(app: Sphinx) -> None:
    root = Path(app.srcdir)
    current = folder_of_runs(root)
    for old in set(current.parent.glob("*/")) - {current}:
        shutil.rmtree(old)
    solved = set(solutions(root).values())
    waiting = [x for path in _chosen(root) for x in runs_of_page(root, path) if not x.file.exists()]
    longest_first = sorted(waiting, key=lambda x: (x.path in solved, -x.path.stat().st_size))
    failures = []
    for name, seconds, error in kernels.side_by_side(_run, longest_first):
        logger.info(f"executed {name} in {seconds:.0f} s")
        if error:
            failures.append(f"{name} failed:\n{error}")
    if failures:
        raise SphinxError("\n".join(failures))


def _run(run: Run) -> tuple[Path, float, str]:
    notebook, start, failure = nbformat.read(run.path, 4), time.monotonic(), ""
    try:
        kernels.run(notebook, run.path.parent, kernel_environment(), timeout=LONGEST_CELL)
        run.keep([cell.outputs for cell in notebook.cells if cell.cell_type == "code"])
    except (CellExecutionError, CellTimeoutError) as error:
        failure = str(error)
    return run.path.relative_to(run.root), time.monotonic() - start, failure


def cells_to_show(root: Path, path: Path) -> list[Cell]:
    if (cells := executed(root, path)) is None and path in _chosen(root):
        raise SphinxError("a notebook, the package or a pin changed during the build: build again")
    return cells or page_cells(root, path)


def register(app: Sphinx) -> None:
    app.connect("builder-inited", execute)
