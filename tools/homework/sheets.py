"""Write and run a sheet for each chapter and lecture: `python -m tools.homework.sheets`.

A sheet stands alone. It has exercises with their hints and tests, the statements that they cite,
the code that they need, and no solutions. It is also an assignment for nbgrader.
"""

import re
import shutil
from hashlib import sha256
from itertools import takewhile
from pathlib import Path

import joblib
import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from ..book.catalogue import ROOT, Cell, Statement, cells_of, statements, text, title
from ..book.executed import edition
from ..book.links import Labels, complain, links
from ..book.needed_code import bound_names, free_names, joined, needed
from ..book.solutions import before_exercises, code_of
from ..book.tidy import METADATA, notice
from .course import POINTS, UNANSWERED, answer_cells, set_up_cell, write_course

TEACHING = "chapters/appendix/teaching"
LECTURE = re.compile(r"^### Lecture (\d+): (.+)\n((?:(?!#).*\n)*)", re.MULTILINE)
INSTRUCTIONS = f"""\
Replace each `...` with your answer, and keep the names: the next cell tests them, and should be \
left as it is. Type a proof between its triple quotes, and write any other working in place of \
{UNANSWERED}.

Each exercise is worth {POINTS} points, shared equally among its tests and its written answer. \
Numbered results are those of the book, and the ones that you need are quoted at the end."""

Place = tuple[str, str]  # a statement's page and label


def sheet(page: str, labels: Labels, root: Path = ROOT) -> NotebookNode:
    chosen = [at for at, s in labels.statements.items() if at[0] == page and s.kind == "Exercise"]
    heading = f"Problems {labels.numbers[page]}: {title(cells_of(root / f'{page}.ipynb'))}"
    return _sheet(heading, chosen, labels, root)


def sheet_name(page: str, number: int) -> str:
    return f"{number:02}_{Path(page).name}"


def sheets(root: Path = ROOT) -> dict[str, NotebookNode]:
    """Return every sheet by name. A lecture's has the exercises that the teaching page links."""
    labels = Labels(root, complain)
    made = {sheet_name(page, n): sheet(page, labels, root) for page, n in labels.numbers.items()}
    plans = (root / f"{TEACHING}.md").read_text(encoding="utf-8")
    for number, name, plan in LECTURE.findall(plans):
        chosen = [
            (link.page, link.label)
            for link in links(plan, TEACHING)
            if (statement := labels.target(link, TEACHING)) and statement.kind == "Exercise"
        ]
        heading = f"Problems for lecture {number}: {name}"
        made[f"lecture{number}"] = _sheet(heading, chosen, labels, root)
    return made


def _sheet(heading: str, chosen: list[Place], labels: Labels, root: Path) -> NotebookNode:
    made = [notice(root), new_markdown_cell(f"# {heading}\n\n{INSTRUCTIONS}")]
    cited: set[Place] = set()
    pages = dict.fromkeys(page for page, _ in chosen)
    for page in pages:  # Each has its own set-up, as two chapters may give a name two meanings.
        cells, number = cells_of(root / f"{page}.ipynb"), labels.numbers[page]
        boxes = list(statements(cells, number))
        problems, asked = [], []
        for at, exercise in enumerate(boxes):
            if (page, exercise.label) in chosen:
                posed = [exercise, *takewhile(lambda box: box.kind == "Hint", boxes[at + 1 :])]
                asked += [cells[i] for box in posed for i in box.cells]
                problems += _problem([_copied(box, cells, page, labels) for box in posed], exercise)
        if len(pages) > 1:
            made.append(new_markdown_cell(f"## Chapter {number}: {title(cells)}"))
        made += [set_up_cell(_set_up(cells, asked), number), *problems]
        cited |= _cited(asked, page, labels)
    for page, label in list(cited):  # A theorem is no use without the algorithm that it is about.
        cells = cells_of(root / f"{page}.ipynb")
        beneath = _cited([cells[i] for i in labels.statements[page, label].cells], page, labels)
        cited |= {place for place in beneath if labels.statements[place].kind == "Algorithm"}
    made += _quotations(cited - set(chosen), labels, root)
    for i, cell in enumerate(made):
        cell["id"] = f"cell-{i}"
    return new_notebook(cells=made, metadata=METADATA)


def _cited(cells: list[Cell], page: str, labels: Labels) -> set[Place]:
    found = (link for cell in cells for link in links(text(cell), page))
    return {(link.page, link.label) for link in found if labels.target(link, page)}


def _problem(boxes: list[list[Cell]], exercise: Statement) -> list[Cell]:
    """Put the question and its hints before the cells for the answer."""
    own, *hints = boxes
    question = [cell for cell in own if cell["cell_type"] == "markdown"]
    answers = answer_cells(str(exercise.number), " ".join(map(text, question)), code_of(own))
    return [*question, *(cell for hint in hints for cell in hint), *answers]


def _copied(statement: Statement, cells: list[Cell], page: str, labels: Labels) -> list[Cell]:
    """Its links lose their addresses, and keep their numbers."""
    box = []
    for cell in (cells[i] for i in statement.cells):
        if cell["cell_type"] == "code":
            box.append(new_code_cell(text(cell)))
        else:
            box.append(new_markdown_cell(labels.numbered(text(cell), page, lambda words, _: words)))
    box[0].source = box[0].source.replace(statement.kind, statement.reference, 1)
    return box


def _quotations(cited: set[Place], labels: Labels, root: Path) -> list[Cell]:
    """Quote what the exercises cite, with each check as the formula that it displays."""
    quoted = []
    for (source, label), statement in labels.statements.items():  # in the book's order
        if (source, label) not in cited:
            continue
        cells = cells_of(root / f"{source}.ipynb")
        parts: list[str] = []
        for i, copy in zip(statement.cells, _copied(statement, cells, source, labels), strict=True):
            shown = (o.get("data", {}).get("text/markdown") for o in cells[i].get("outputs", []))
            parts += [text(copy)] if copy["cell_type"] == "markdown" else filter(None, shown)
        quoted.append(new_markdown_cell("\n\n".join(map("".join, parts))))
    return [new_markdown_cell("## The statements cited above"), *quoted] if quoted else []


def _set_up(cells: list[Cell], asked: list[Cell]) -> str:
    """Return the chapter's first cell, and what defines any other name that the exercises use."""
    first, *rest = code_of(before_exercises(cells))
    prose = " ".join(text(cell) for cell in asked if cell["cell_type"] == "markdown")
    mentioned = re.findall(r"(?<![\w.])\w+\b(?!=)", " ".join(re.findall(r"`([^`]+)`", prose)))
    lines = needed(rest, free_names(code_of(asked)) | set(mentioned), bound_names(first))
    return f"{first}\n\n{joined(lines)}".strip()


def run_and_write(notebook: NotebookNode, path: Path) -> None:
    place = {"metadata": {"path": str(path.parent)}}
    NotebookClient(notebook, resources=place, record_timing=False).execute()
    notebook.metadata = METADATA
    nbformat.write(notebook, path)


def main() -> None:
    made, folder = sheets(), ROOT / "_build" / "sheets"
    folder.mkdir(parents=True, exist_ok=True)
    write_course(ROOT / "_build" / "course", made)
    # A sheet is run again only when it has changed, or the edition has.
    (cache := ROOT / "_build" / ".jupyter_cache" / edition(ROOT)).mkdir(parents=True, exist_ok=True)
    kept = {name: cache / sha256(nbformat.writes(made[name]).encode()).hexdigest() for name in made}
    waiting = [name for name, path in kept.items() if not path.exists()]
    joblib.Parallel(-1)(joblib.delayed(run_and_write)(made[name], kept[name]) for name in waiting)
    for name, path in kept.items():
        shutil.copy(path, folder / f"{name}.ipynb")
        print(f"wrote _build/sheets/{name}.ipynb")


if __name__ == "__main__":
    main()
