"""The book's markers by name, and the statement of each proof task, for its exercise's box."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from regretbook import exercises
from regretbook.exercises import Task

from .catalogue import Statement, cells_of, chapter_numbers, notebooks, page_of, statements, text

MARKER = re.compile(r"\bexercises\.(\w+\.\w+)\(")
SLOT = re.compile(r"(<!-- task: ([\w.]+) -->).*?(<!-- end -->)", re.DOTALL)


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
        return f"{slot[1]}\n\n{task._repr_markdown_()}\n\n{slot[3]}"

    return SLOT.sub(content, markdown)


def marked(root: Path) -> Iterator[Marked]:
    """Yield every marker that an exercise calls, in the book's order."""
    numbers = chapter_numbers(root)
    for path in notebooks(root):
        cells, page = cells_of(path), page_of(path, root)
        for box in (s for s in statements(cells, numbers.get(page)) if s.kind == "Exercise"):
            code = (text(cells[i]) for i in box.cells if cells[i]["cell_type"] == "code")
            yield from (Marked(name, page, box) for name in MARKER.findall("\n".join(code)))
