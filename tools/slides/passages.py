"""Look up chapters by name and boxes by label. Exercises and solutions are out of reach."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ..book.catalogue import OPENING, Cell, Statement, chapters, statements, text
from ..book.solutions import before_exercises
from .fragments import Unresolved

RESTS_ON = re.compile(r"<!-- rests on: .*?<!-- end -->", re.DOTALL)


@dataclass(frozen=True)
class Passage:
    """A chapter up to its exercises, or one of its boxes."""

    page: str
    chapter: int
    cells: list[Cell]
    box: Statement | None = None

    def markdown(self) -> list[str]:
        """Return the prose of each cell, less a box's heading and its list of foundations."""
        prose = (text(cell) for cell in self.cells if cell["cell_type"] == "markdown")
        return [RESTS_ON.sub("", _without_opening(cell)) for cell in prose]

    def outputs(self, kind: str) -> Iterator[str]:
        """Yield the stored outputs of one MIME type, or what was printed, for "stream"."""
        for output in (output for cell in self.cells for output in cell.get("outputs", [])):
            data = output.get("data") or {output["output_type"]: output.get("text", "")}
            if kind in data:
                yield "".join(data[kind])

    def boxes(self) -> Iterator["Passage"]:
        for box in statements(self.cells, self.chapter):
            yield Passage(
                self.page, self.chapter, self.cells[box.cells.start : box.cells.stop], box
            )


def _without_opening(markdown: str) -> str:
    return markdown[opening.end() :] if (opening := OPENING.match(markdown)) else markdown


class Book:
    def __init__(self, root: Path):
        self.passages: dict[str, Passage] = {}
        for page, number, cells in chapters(root):
            chapter = self.passages[Path(page).name] = Passage(
                page, number, before_exercises(cells)
            )
            self.passages |= {p.box.label: p for p in chapter.boxes() if p.box and p.box.label}

    def __getitem__(self, name: str) -> Passage:
        if name not in self.passages:
            raise Unresolved(f"“{name}” is neither a chapter nor a label before its exercises")
        return self.passages[name]

    def box(self, label: str) -> Statement:
        if (box := self[label].box) is None:
            raise Unresolved(f"“{label}” is a chapter, and a label is needed here")
        return box
