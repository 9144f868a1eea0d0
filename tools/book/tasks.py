"""The book's markers by name, and the statement of each proof task, for its exercise's box."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from regretbook import exercises
from regretbook.check.display.typeset import width
from regretbook.exercises import Task

from .box_formulas import LONGEST_LINE
from .catalogue import Statement, cells_of, chapter_numbers, notebooks, page_of, statements, text
from .formula_pieces import WIDEST, terms_of

MARKER = re.compile(r"\bexercises\.(\w+\.\w+)\(")
SLOT = re.compile(r"(<!-- task: ([\w.]+) -->).*?(<!-- end -->)", re.DOTALL)
FORMULA = re.compile(r"(\$\$?)([^$]+)\1")


class Marked(NamedTuple):
    """A marker, by its name, with the exercise that calls it."""

    name: str
    page: str
    exercise: Statement


def task_of(marker: str) -> Task | None:
    """Return the task of a marker, named as `ucb.write_ucb` is, if it marks a proof."""
    chapter, _, name = marker.partition(".")
    setting = getattr(getattr(getattr(exercises, chapter, None), name, None), "task", None)
    return setting and setting()


def with_tasks(markdown: str) -> str:
    """Write each `<!-- task: ucb.name --><!-- end -->`."""

    def content(slot: re.Match[str]) -> str:
        if not (task := task_of(slot[2])):
            raise ValueError(f"{slot[1]} names no proof marker in regretbook.exercises")
        return f"{slot[1]}\n\n{FORMULA.sub(_breakable, task._repr_markdown_())}\n\n{slot[3]}"

    return SLOT.sub(content, markdown)


def _breakable(formula: re.Match[str]) -> str:
    """MathJax breaks no line, so cut a formula that a phone could not show."""
    is_display, whole = formula[1] == "$$", formula[2]
    most = LONGEST_LINE - 6 if is_display else WIDEST
    if width(whole) <= most:
        return formula[0]
    lines = [""]
    for run in (run for term in terms_of(whole, whole) for run in term):
        more = "".join(piece.tex for piece in run)
        if lines[-1] and width(f"{lines[-1]} {more}".replace("{}", "")) > most:
            lines.append(more)
        else:
            lines[-1] = f"{lines[-1].removesuffix('{}')} {more.removeprefix('{}')}".strip()
    if not is_display:
        return " ".join(f"${line}$" for line in lines)
    stacked = r" \\ ".join(lines)
    return rf"$$\begin{{gathered}} {stacked} \end{{gathered}}$$" if lines[1:] else formula[0]


def marked(root: Path) -> Iterator[Marked]:
    """Yield every marker that an exercise calls, in the book's order."""
    numbers = chapter_numbers(root)
    for path in notebooks(root):
        cells, page = cells_of(path), page_of(path, root)
        for box in (s for s in statements(cells, numbers.get(page)) if s.kind == "Exercise"):
            code = (text(cells[i]) for i in box.cells if cells[i]["cell_type"] == "code")
            yield from (Marked(name, page, box) for name in MARKER.findall("\n".join(code)))
