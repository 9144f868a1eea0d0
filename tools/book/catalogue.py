"""Read the book's pages, and number their chapters, statements and figures.

A statement is a Markdown cell that opens like `**Theorem (Name).**`. It needs no directive, so it
reads the same in JupyterLab. `make tidy` writes its number there, and nothing reads that back.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import yaml

ROOT = Path(__file__).resolve().parents[2]

# Kinds that share a counter.
COUNTERS = {
    **dict.fromkeys(["Theorem", "Lemma", "Corollary", "Proposition", "Definition"], "result"),
    "Algorithm": "algorithm",
    "Exercise": "exercise",
    "Figure": "figure",
}
FOLDED = ("Hint", "Solution", "Details")
KINDS = (*COUNTERS, *FOLDED, "Pitfall", "Source")
OPENING = re.compile(rf"\*\*({'|'.join(KINDS)})(?: \d+(?:\.\d+)?)?(?: \((.+?)\))?\.\*\*\s*")
HEADING = re.compile(r"\A# (?:\d+\. )?")  # of a title, with any chapter's number

# What a page of the site leaves out. myst-nb knows this tag.
LAB_ONLY = "remove-cell"

Cell = dict[str, Any]


@dataclass(frozen=True)
class Statement:
    """A box, or a caption, that spans `cells`: its opening cell and those tagged `continued`."""

    kind: str
    name: str | None
    number: str | None
    label: str | None
    cells: range
    chapter: int | None

    @property
    def reference(self) -> str:
        return f"{self.kind} {self.number}" if self.number else self.kind

    @property
    def title(self) -> str:
        return f"{self.reference} ({self.name})" if self.name else self.reference


_parsed = cache(yaml.safe_load)  # A build asks thousands of times.


def pages(root: Path = ROOT) -> list[str]:
    """Return the pages of the table of contents, in order and without suffixes."""
    toc = _parsed((root / "_toc.yml").read_text(encoding="utf-8"))
    return [toc["root"], *(entry["file"] for part in toc["parts"] for entry in part["chapters"])]


def notebooks(root: Path = ROOT) -> list[Path]:
    paths = [root / f"{page}.ipynb" for page in pages(root)]
    return [path for path in paths if path.exists()]


def page_of(path: Path, root: Path = ROOT) -> str:
    return path.resolve().relative_to(root.resolve()).with_suffix("").as_posix()


def settings(root: Path) -> dict[str, Any]:
    return _parsed((root / "_config.yml").read_text(encoding="utf-8"))


def chapter_numbers(root: Path = ROOT) -> dict[str, int]:
    """Number every page but the introduction and the appendix."""
    chapters = [page for page in pages(root)[1:] if "/appendix/" not in page]
    return {page: number for number, page in enumerate(chapters, start=1)}


def chapters(root: Path = ROOT) -> Iterator[tuple[str, int, list[Cell]]]:
    for page, number in chapter_numbers(root).items():
        yield page, number, cells_of(root / f"{page}.ipynb")


def cells_of(path: Path) -> list[Cell]:
    return list(json.loads(path.read_text(encoding="utf-8"))["cells"])


def text(cell: Cell) -> str:
    return "".join(cell["source"])


def tags(cell: Cell) -> list[str]:
    return list(cell["metadata"].get("tags", []))


def title_cell(cells: list[Cell]) -> Cell:
    return next(cell for cell in cells if LAB_ONLY not in tags(cell))


def title(cells: list[Cell]) -> str:
    return HEADING.sub("", text(title_cell(cells)).splitlines()[0])


def statements(cells: list[Cell], chapter: int | None = None) -> Iterator[Statement]:
    counts: Counter[str] = Counter()
    for i, cell in enumerate(cells):
        if cell["cell_type"] != "markdown" or not (opening := OPENING.match(text(cell))):
            continue
        kind, name = opening.groups()
        number = None
        if counter := COUNTERS.get(kind):
            counts[counter] += 1
            number = f"{chapter}.{counts[counter]}" if chapter else str(counts[counter])
        end = i + 1
        while end < len(cells) and "continued" in tags(cells[end]):
            end += 1
        yield Statement(kind, name, number, cell["metadata"].get("label"), range(i, end), chapter)


def deck_of(chapter: str, root: Path = ROOT) -> str | None:
    """Return the name of the deck whose title page names this chapter."""
    decks = sorted((root / "slides").glob("*.tex"))
    return next((x.stem for x in decks if f'chapter("{chapter}")' in x.read_text("utf-8")), None)
