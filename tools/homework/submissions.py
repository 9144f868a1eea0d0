"""Three steps that the course adds to `nbgrader autograde`. This file is copied into the course.

nbgrader expects each of its cells once and unaltered, but Jupyter lets a student copy, split, edit
and delete them. So all her cells run as plain ones, and the marked cells are put in among them.
"""

import re
from collections.abc import Iterator
from copy import deepcopy
from pathlib import Path
from textwrap import shorten
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell
from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import NbGraderPreprocessor

from regretbook.api.old_sheets import update

Resources = dict[str, Any]
HEADING = re.compile(r"\*\*Exercise [\d.]+|## (Chapter \d+|The statements cited)")
VERDICT = re.compile(r"(✓ Right|✗ Wrong|\? Undecided|○ Not yet attempted)\..*")
ELSEWHERE = "*The answer is in other cells of this exercise.*"
INSTALL_NOTHING = """\
# Added for the marking, which runs no shell command and installs nothing.
def _install_nothing(shell):
    import os

    def skip(command, cell="", **options):
        print("Not run in the marking:", command, cell)

    shell.system = shell.getoutput = skip
    for name in "pip", "uv", "conda", "mamba", "micromamba", "bash", "sh", "script":
        shell.register_magic_function(skip, "line_cell", name)
    os.environ["PIP_PYTHON"] = "none in the marking"  # pip then stops, however it is started.


_install_nothing(get_ipython())"""


def _name(cell: NotebookNode) -> str | None:
    return cell.metadata.get("nbgrader", {}).get("grade_id")


def _headings(cells: list[NotebookNode]) -> list[str]:
    """Return the heading under which each cell stands."""
    found = [""]
    for cell in cells:
        heading = cell.cell_type == "markdown" and HEADING.match(cell.source)
        found.append(heading[0] if heading else found[-1])
    return found[1:]


def _verdicts(cell: NotebookNode) -> Iterator[str]:
    for output in cell.get("outputs", []):
        if verdict := VERDICT.match(output.get("data", {}).get("text/plain", "")):
            yield verdict[0]


class _Submission:
    """A student's cells, and the marked cells that are to go before each or to replace it."""

    def __init__(self, cells: list[NotebookNode], sheet: list[NotebookNode]):
        self.cells, self.headings, self.sheet = cells, _headings(cells), sheet
        self.before: list[list[NotebookNode]] = [[] for _ in range(len(cells) + 1)]
        self.replaced: set[int] = set()
        self.notes: list[str] = []
        headings = _headings(sheet)
        for i, cell in enumerate(sheet):
            if _name(cell):
                self._place(deepcopy(cell), headings[i], set(headings[i:]) - {headings[i]})

    def merged(self) -> Iterator[NotebookNode]:
        for i, cell in enumerate(self.cells):
            yield from self.before[i]
            if i not in self.replaced:
                cell.metadata.pop("nbgrader", None)
                yield cell
        yield from self.before[-1]

    def _place(self, ours: NotebookNode, heading: str, later: set[str]) -> None:
        role = ours.metadata.nbgrader
        under = [i for i, other in enumerate(self.headings) if other == heading]
        copies = [i for i, cell in enumerate(self.cells) if _name(cell) == role.grade_id]
        if len(copies) != 1:
            state = f"is in {len(copies)} pieces or copies" if copies else "was missing"
            self.notes.append(f"The cell {role.grade_id} {state}. It is marked all the same.")
        end = next((i for i, h in enumerate(self.headings) if h in later), len(self.cells))
        nearest = [i for i in copies if i in under] or copies or [end]
        # Our set-up runs before any of hers, and our test after all of hers.
        at = nearest[-1] if role.grade else nearest[0]
        if role.solution:
            self._fill(ours, self.cells[at] if copies else None, {*under, *copies})
        elif role.grade:
            seen = (verdict for i in copies or under for verdict in _verdicts(self.cells[i]))
            ours.metadata.saw_right = any(verdict.startswith("✓") for verdict in seen)
        if copies and all(self.cells[at][key] == ours[key] for key in ("cell_type", "source")):
            self.replaced.add(at)
        elif copies and role.grade:
            at += 1
        self.before[at].append(ours)

    def _fill(self, ours: NotebookNode, hers: NotebookNode | None, nearby: set[int]) -> None:
        """Put her words in the written answer, since nbgrader gives an unaltered one 0 unread."""
        printed = {"", *(cell.source.strip() for cell in self.sheet)}
        cells = (self.cells[i] for i in nearby)
        words = [cell for cell in cells if cell.cell_type != "code" or _name(cell) == _name(ours)]
        if any(cell.source.strip() not in printed for cell in words):
            ours.source = ELSEWHERE
        if hers and hers.cell_type == ours.cell_type and hers.source.strip() not in printed:
            ours.update({key: hers[key] for key in ("source", "attachments") if key in hers})


class _Step(NbGraderPreprocessor):
    def tell(self, notebook: NotebookNode, resources: Resources, notes: list[str]) -> None:
        """The instructor reads it in the log, and at the top of the marked notebook."""
        for note in notes:
            self.log.warning("%s: %s", resources["nbgrader"]["student"], note)
        if notes:
            items = "".join(f"\n- {note}" for note in notes)
            notebook.cells.insert(0, new_markdown_cell(f"**From the marking.**\n{items}"))


class Prepare(_Step):
    """Give the notebook each marked cell of the sheet that was set, once."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        about, course = resources["nbgrader"], CourseDirectory(parent=self)
        folder = course.format_path(course.release_directory, ".", about["assignment"])
        sheet = nbformat.read(Path(folder, f"{about['notebook']}.ipynb"), 4)
        submission = _Submission(nb.cells, sheet.cells)
        nb.cells = [new_code_cell(INSTALL_NOTHING), *submission.merged()]
        nb.nbformat_minor = sheet.nbformat_minor
        for i, cell in enumerate(nb.cells):
            cell["id"] = f"cell-{i}"
        self.tell(nb, resources, submission.notes)
        return nb, resources


class Update(NbGraderPreprocessor):
    """Mend an earlier release's imports, once nbgrader has put back the locked cells as set."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        update(nb)
        return nb, resources


class Report(_Step):
    """Hand the instructor each test that the student saw pass, and that now fails."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        about, notes, errors = resources["nbgrader"], [], []
        for cell in nb.cells:
            raised = [o for o in cell.get("outputs", []) if o.output_type == "error"]
            verdict = next(_verdicts(cell), None)
            if not verdict:  # The assertion after a verdict explains nothing.
                errors += [f"`{shorten(f'{e.ename}: {e.evalue}', 200)}`" for e in raised]
            if raised and cell.metadata.get("saw_right"):
                why = " ".join([*errors, verdict or ""]).strip()
                notes.append(
                    f"{_name(cell)} showed ✓ Right when it was saved, but has 0 until you mark it "
                    f"by hand. Run from the top, the notebook gives: {why}"
                )
                with Gradebook(about["db_url"]) as book:
                    work = about["notebook"], about["assignment"], about["student"]
                    book.find_grade(_name(cell), *work).needs_manual_grade = True
                    book.db.commit()
        self.tell(nb, resources, notes)
        return nb, resources
