"""A chapter's solutions are a notebook of their own, so that running the chapter shows none.

That notebook opens with its imports and a set-up cell copied from the chapter. The chapter has a
link in each solution's place, and the site and the PDF put the solution there.
"""

import copy
from pathlib import Path

from .catalogue import (
    LAB_ONLY,
    OPENING,
    ROOT,
    Cell,
    cells_of,
    page_of,
    pages,
    statements,
    tags,
    text,
)
from .links import links, moved
from .needed_code import bound_names, free_names, joined, needed
from .withholding import withheld, without_solutions

FOLDER = "chapters/solutions"
COPIED = "# Copied from the chapter by `make refresh`."


def page_of_solutions(chapter: str) -> str:
    return f"{FOLDER}/{Path(chapter).name}_solutions"


def solutions(root: Path = ROOT) -> dict[Path, Path]:
    """Return the notebook of solutions for each notebook that has one."""
    pairs = {root / f"{p}.ipynb": root / f"{page_of_solutions(p)}.ipynb" for p in pages(root)}
    return {chapter: path for chapter, path in pairs.items() if path.exists()}


def code_of(cells: list[Cell]) -> list[str]:
    return [text(cell) for cell in cells if cell["cell_type"] == "code"]


def before_exercises(cells: list[Cell]) -> list[Cell]:
    starts = (s.cells.start for s in statements(cells) if s.kind == "Exercise")
    return cells[: next(starts, len(cells))]


def set_up(chapter: list[Cell], solutions: list[Cell]) -> str:
    """Return the source of the set-up cell."""
    imports, *rest = [code for code in code_of(solutions) if not code.startswith(COPIED)]
    lines = needed(code_of(before_exercises(chapter)), free_names(rest), bound_names(imports))
    return f"{COPIED}\n{joined(lines)}".strip()


def id_in_the_page(in_the_solutions: str) -> str:
    return f"solved-{in_the_solutions}"[:64]


def with_solutions(root: Path, page: str, cells: list[Cell]) -> list[Cell]:
    """Return the chapter as the site shows it: each solution in place of the link to it."""
    if page in withheld(root):
        return without_solutions(cells)
    cells, imports = copy.deepcopy(cells), []
    for pointer in reversed([s for s in statements(cells) if s.kind == "Solution"]):
        found = links(text(cells[pointer.cells.start]), page)
        if len(found) != 1 or not found[0].page.startswith(FOLDER):
            raise ValueError(f"{page}: a solution belongs in {FOLDER}, and here only a link to it")
        link, source = found[0], cells_of(root / found[0].file)
        solution = next((s for s in statements(source) if s.label == link.label), None)
        if solution is None:
            raise ValueError(f"{page}: no solution in {link.file} has the label {link.label}")
        box = source[solution.cells.start : solution.cells.stop]
        box[0] |= {"source": OPENING.sub("**Solution.**\n\n", text(box[0]), 1), "metadata": {}}
        for cell in box:
            cell["id"] = id_in_the_page(cell["id"])
            if cell["cell_type"] == "markdown":
                cell["source"] = moved(text(cell), link.page, page)
        cells[pointer.cells.start : pointer.cells.stop] = box
        imports = [cell for cell in source if cell["cell_type"] == "code"][:1]
    for cell in imports:
        unseen = cell | {"id": "solved-imports", "metadata": {"tags": [*tags(cell), LAB_ONLY]}}
        cells.insert(len(before_exercises(cells)), unseen)
    return cells


def page_cells(root: Path, path: Path) -> list[Cell]:
    """Return the cells of the page that is built from the notebook `path`."""
    return with_solutions(root, page_of(path, root), cells_of(path))
