"""Write and run a sheet for each chapter and lecture: `python -m tools.homework.sheets`.

A sheet stands alone. It has exercises with their hints and tests, the statements, notation and
code that they need, and no solutions. It is also an assignment for nbgrader.
"""

import ast
import re
import shutil
from collections.abc import Iterator
from hashlib import sha256
from itertools import takewhile
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook

from ..book import kernels
from ..book.catalogue import ROOT, Cell, Statement, cells_of, statements, text, title, title_cell
from ..book.executed import folder_of_runs
from ..book.links import Labels, Link, complain, links
from ..book.needed_code import bound_names, free_names, joined, needed, steps
from ..book.solutions import before_exercises, code_of
from ..book.tasks import SLOT
from ..book.tidy import FOLD, METADATA, notice
from .course import POINTS, UNANSWERED, answer_cells, set_up_cell, write_course
from .glossary import Glossary
from .quotations import Quotation, Quotations

TEACHING = "chapters/appendix/teaching"
LECTURE = re.compile(r"^### Lecture (\d+): (.+)\n((?:(?!#).*\n)*)", re.MULTILINE)
TUTORIAL = "chapters/appendix/first_proofs"
INSTRUCTIONS = f"""\
Before a chapter's exercises, run its folded set-up cell. That holds the imports, and any code of \
the book that they name; click on it to read it. Then replace each `...` with your answer, and \
keep the names: the next cell tests them, and should be left as it is. Write a formula with sympy, \
as in `Rational(1, 3) + sqrt(5)`, and type a proof between its triple quotes. Write any other \
working, and whatever is asked "on paper", in place of {UNANSWERED}.

Each exercise is worth {POINTS} points, shared equally among its tests and its written answer. \
You do not need the book: the setting, every numbered result and the meanings of the symbols are \
at the end of this sheet."""
ALWAYS = re.compile(r"import |from |show\.setup\(|[\w, ]+ = (symbols|Symbol)\(")
QUOTED = "## The statements cited above"
NOTATION = """\
## Notation

Where an exercise or a statement gives a letter a meaning of its own, that one holds there. \
In code, arms, states, actions and stages count from 0."""

Place = tuple[str, str]  # a statement's page and label


def sheet_name(page: str, number: int) -> str:
    return f"{number:02}_{Path(page).name}"


def sheets(root: Path = ROOT) -> dict[str, NotebookNode]:
    """Return every sheet by name. A lecture's has the exercises that the teaching page links."""
    setter, made = _Setter(root), {}
    labels = setter.labels
    exercises = [place for place, box in labels.statements.items() if box.kind == "Exercise"]
    for page, number in labels.numbers.items():
        heading = f"Problems {number}: {title(setter.quotations.cells[page])}"
        made[sheet_name(page, number)] = setter.sheet(
            heading, [x for x in exercises if x[0] == page]
        )
    plans = (root / f"{TEACHING}.md").read_text(encoding="utf-8")
    for number, name, plan in LECTURE.findall(plans):
        linked = [(x.page, x.label) for x in links(plan, TEACHING) if labels.target(x, TEACHING)]
        heading = f"Problems for lecture {number}: {name}"
        made[f"lecture{number}"] = setter.sheet(heading, [x for x in linked if x in exercises])
    return made


class _Setter:
    def __init__(self, root: Path):
        self.root, self.labels = root, Labels(root, complain)
        self.quotations, self.glossary = Quotations(root, self.labels), Glossary(root)

    def sheet(self, heading: str, chosen: list[Place]) -> NotebookNode:
        made = [notice(self.root), new_markdown_cell(f"# {heading}\n\n{INSTRUCTIONS}")]
        cited: set[Quotation] = set()
        texts: list[tuple[str, str]] = []
        pages = dict.fromkeys(page for page, _ in chosen)
        for page in pages:  # Each has its own set-up, as two chapters may give a name two meanings.
            cells, number = self.quotations.cells[page], self.labels.numbers[page]
            problems = list(_problems(cells, number, {x for p, x in chosen if p == page}))
            asked = [cell for _, posed in problems for cell in posed]
            prose = [cell for cell in asked if cell["cell_type"] == "markdown"]
            if len(pages) > 1:
                made.append(new_markdown_cell(f"## Chapter {number}: {title(cells)}"))
            made.append(set_up_cell(_set_up(cells, [posed for _, posed in problems]), number))
            for exercise, posed in problems:
                made += self._problem(exercise, posed, page)
            cited |= self.quotations.needed_by(page, [title_cell(cells) | {"source": ""}, *prose])
            texts += [(page, SLOT.sub("", text(cell))) for cell in prose]
        quoted = [x for x in sorted(cited) if (x.page, x.label) not in chosen]
        texts += [(x.page, x.markdown) for x in quoted]
        made += [new_markdown_cell(QUOTED), *(self._cell(x.markdown, x.page) for x in quoted)]
        made.append(new_markdown_cell(f"{NOTATION}\n\n{self.glossary.table(texts, pages)}"))
        if any(SLOT.search(cell.source) for cell in made):
            made.append(self._tutorial())
        for i, cell in enumerate(made):
            cell["id"] = f"cell-{i}"
        return new_notebook(cells=made, metadata=METADATA)

    def _problem(self, exercise: Statement, posed: list[Cell], page: str) -> list[NotebookNode]:
        """Put the question and its hints before the cells for the answer."""
        own = posed[: len(exercise.cells)]
        question = " ".join(text(cell) for cell in own if cell["cell_type"] == "markdown")
        shown = [self._cell(text(cell), page) for cell in posed if cell["cell_type"] == "markdown"]
        return shown + answer_cells(str(exercise.number), question, code_of(own))

    def _cell(self, markdown: str, page: str) -> NotebookNode:
        """Its links lose their addresses, and keep their numbers."""

        def form(words: str, link: Link) -> str:
            return "“Typing a proof” (at the end of this sheet)" if link.page == TUTORIAL else words

        return new_markdown_cell(self.labels.numbered(markdown, page, form))

    def _tutorial(self) -> NotebookNode:
        """Return what the appendix says between its first exercises, less its pointers onward."""
        cells = cells_of(self.root / f"{TUTORIAL}.ipynb")
        boxed = {i for box in statements(cells) for i in box.cells}
        free = [x for i, x in enumerate(cells) if i not in boxed and x["cell_type"] == "markdown"]
        prose = "\n\n".join(map(text, free[free.index(title_cell(cells)) + 1 :]))
        lessons = [x for x in prose.split("\n\n") if x[0] != "#" and not links(x, TUTORIAL)]
        return new_markdown_cell("## Typing a proof" + FOLD[0] + "\n\n".join(lessons) + FOLD[1])


def _problems(
    cells: list[Cell], chapter: int, chosen: set[str]
) -> Iterator[tuple[Statement, list[Cell]]]:
    """Yield each chosen exercise, with its cells and then those of its hints."""
    boxes = list(statements(cells, chapter))
    for at, exercise in enumerate(boxes):
        if exercise.label in chosen:
            posed = [exercise, *takewhile(lambda box: box.kind == "Hint", boxes[at + 1 :])]
            yield exercise, [cells[i] for box in posed for i in box.cells]


def _set_up(cells: list[Cell], problems: list[list[Cell]]) -> str:
    """Return the chapter's imports and symbols, and what defines any other name that is used."""
    code = code_of(before_exercises(cells))
    always = "\n".join(step.source for step in steps(code[:1]) if ALWAYS.match(step.source))
    wanted = free_names([starter for posed in problems for starter in code_of(posed)])
    lines = needed(code, wanted.union(*map(_mentioned, problems)), bound_names(always))
    return f"{always}\n\n{joined(lines)}".strip()


def _mentioned(posed: list[Cell]) -> set[str]:
    """Return the names in its prose, unless they are a typed proof's or the starter's own."""
    prose = " ".join(text(cell) for cell in posed if cell["cell_type"] == "markdown")
    if SLOT.search(prose):
        return set()
    names = re.findall(r"(?<![\w.])\w\w+\b(?!=)", " ".join(re.findall(r"`([^`]+)`", prose)))
    nodes = (node for code in code_of(posed) for node in ast.walk(ast.parse(code)))
    return set(names) - {node.arg for node in nodes if isinstance(node, ast.arg | ast.keyword)}


def run_and_write(notebook: NotebookNode, path: Path) -> None:
    kernels.run(notebook, path.parent)
    notebook.metadata = METADATA
    nbformat.write(notebook, path)


def main() -> None:
    made, folder = sheets(), ROOT / "_build" / "sheets"
    folder.mkdir(parents=True, exist_ok=True)
    write_course(ROOT / "_build" / "course", made)
    # A sheet is run again only when it has changed, or the edition has.
    (cache := folder_of_runs(ROOT)).mkdir(parents=True, exist_ok=True)
    kept = {name: cache / sha256(nbformat.writes(made[name]).encode()).hexdigest() for name in made}
    waiting = [name for name, path in kept.items() if not path.exists()]
    list(kernels.side_by_side(lambda name: run_and_write(made[name], kept[name]), waiting))
    for name, path in kept.items():
        shutil.copy(path, folder / f"{name}.ipynb")
        print(f"wrote _build/sheets/{name}.ipynb")


if __name__ == "__main__":
    main()
