"""Run the notebooks on all cores before Sphinx reads them, unless a valid run is kept."""

import os
import shutil
import time
from pathlib import Path

import joblib
import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError
from sphinx.application import Sphinx
from sphinx.errors import SphinxError
from sphinx.util import logging

from ..book.catalogue import Cell, notebooks
from ..book.executed import (
    COLLECT_SELDOM,
    Run,
    executed,
    folder_of_runs,
    kernel_environment,
    runs_of_page,
)
from ..book.solutions import page_cells

# Names the pages to execute, separated by spaces; the others may show only their stored text.
ONLY = "ONLY"
LONGEST_CELL = 300  # seconds
KERNEL_OPTIONS = [f"--IPKernelApp.exec_lines={COLLECT_SELDOM}"]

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
    waiting = [x for path in _chosen(root) for x in runs_of_page(root, path) if not x.file.exists()]
    longest_first = sorted(waiting, key=lambda run: -run.path.stat().st_size)
    pool = joblib.Parallel(-1, batch_size=1, return_as="generator_unordered")
    failures = []
    for name, seconds, error in pool(map(joblib.delayed(_run), longest_first)):
        logger.info(f"executed {name} in {seconds:.0f} s")
        if error:
            failures.append(f"{name} failed:\n{error}")
    if failures:
        raise SphinxError("\n".join(failures))


def _run(run: Run) -> tuple[Path, float, str]:
    notebook, start, failure = nbformat.read(run.path, 4), time.monotonic(), ""
    client = NotebookClient(notebook, timeout=LONGEST_CELL, extra_arguments=KERNEL_OPTIONS)
    try:
        client.execute(cwd=str(run.path.parent), env=kernel_environment())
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
