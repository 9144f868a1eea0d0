"""What a notebook's last run showed, figures included. Both nbval and the build keep their runs."""

import json
import os
import re
import sys
from functools import cache
from hashlib import sha256
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

import regretbook
from regretbook.show.sliders import STATIC

from .catalogue import Cell, cells_of, page_of
from .solutions import code_of, id_in_the_page, page_cells, solutions
from .withholding import withheld

PACKAGE = Path(regretbook.__file__).parent
# At Python's own rate, looking for garbage takes a fourteenth of a chapter's time.
COLLECT_SELDOM = "__import__('gc').set_threshold(10_000)"
Outputs = list[dict[str, Any]]  # of one cell


def edition(root: Path) -> str:
    """Name everything but its own code that a notebook's results depend on.

    What is installed for another purpose, such as the browser's driver, is no part of it.
    """
    lists = [path for name in ("requirements", "constraints") for path in root.glob(f"{name}.txt")]
    installed = _versions(lists[0].read_text(encoding="utf-8"), *sys.path) if lists else []
    digest = sha256(repr((sys.version, installed)).encode())
    for path in [*sorted(PACKAGE.rglob("*.py")), *lists]:
        digest.update(sha256(path.name.encode() + path.read_bytes()).digest())
    return digest.hexdigest()[:16]


@cache
def _versions(requirements: str, *places: str) -> list[tuple[str, str]]:
    asked = re.findall(r"(?m)^[\w-]+", requirements)
    found = (each for name in asked for each in distributions(name=name, path=list(places)))
    return sorted({(each.name, each.version) for each in found})


def folder_of_runs(root: Path) -> Path:
    return root / "_build" / ".runs" / edition(root)


def kernel_environment() -> dict[str, str]:
    """The kernel must import the very package that names the edition."""
    places = filter(None, [str(PACKAGE.parent), os.environ.get("PYTHONPATH")])
    return os.environ | {STATIC: "1", "PYTHONPATH": os.pathsep.join(places)}


class Run:
    """A run of the notebook `path` as it is now, in a kernel that has yet to start."""

    def __init__(self, root: Path, path: Path):
        self.root, self.path = root, path
        code = repr([page_of(path, root), code_of(cells_of(path))])
        self.file = folder_of_runs(root) / f"{sha256(code.encode()).hexdigest()}.json"

    def keep(self, outputs: list[Outputs]) -> None:
        """They must come from a `kernel_environment`. If the code has changed since, keep none."""
        if self.file == Run(self.root, self.path).file:
            shown = [list(map(without_a_kernel, cell)) for cell in outputs]
            self.file.parent.mkdir(parents=True, exist_ok=True)
            (part := self.file.with_suffix(".part")).write_text(json.dumps(shown), "utf-8")
            part.replace(self.file)

    def outputs(self) -> dict[str, Outputs]:
        """Return them by their cells' ids."""
        names = [cell["id"] for cell in cells_of(self.path) if cell["cell_type"] == "code"]
        return dict(zip(names, json.loads(self.file.read_text("utf-8")), strict=True))


def without_a_kernel(output: dict[str, Any]) -> dict[str, Any]:
    """A slider's widget gives way to its markup."""
    data = output.get("metadata", {}).get(STATIC)
    return {**output, "data": data, "metadata": {}} if data else output


def runs_of_page(root: Path, path: Path) -> list[Run]:
    """Return the run of the notebook `path`, and that of any solutions that its page shows."""
    solved = None if page_of(path, root) in withheld(root) else solutions(root).get(path)
    return [Run(root, each) for each in (path, solved) if each]


def executed(root: Path, path: Path) -> list[Cell] | None:
    """Return its page's cells with their outputs, or None if its present code has not been run."""
    own, *solved = runs = runs_of_page(root, path)
    if not all(run.file.exists() for run in runs):
        return None
    shown = own.outputs() | {
        id_in_the_page(k): x for run in solved for k, x in run.outputs().items()
    }
    cells = page_cells(root, path)
    return [
        cell | {"outputs": shown[cell["id"]]} if cell["id"] in shown else cell for cell in cells
    ]
