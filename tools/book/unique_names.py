"""Refuse a book in which one name means two things, as it does once a notebook has been copied."""

from collections.abc import Iterator
from pathlib import Path

from .catalogue import cells_of, pages, statements
from .solutions import page_of_solutions
from .tidy import default_label


def names(root: Path) -> Iterator[tuple[str, str]]:
    """Yield each name with its place. A box without a label has the one that it will be given."""
    for entry, page in enumerate(pages(root), start=1):
        yield f"the name {Path(page).name}", f"{page} (entry {entry} of _toc.yml)"
        for file in f"{page}.ipynb", f"{page_of_solutions(page)}.ipynb":
            cells = cells_of(root / file) if (root / file).exists() else []
            defaults = {box.cells.start: default_label(box) for box in statements(cells)}
            for i, cell in enumerate(cells):
                about, place = cell["metadata"], f"{file} (cell {i + 1})"
                if label := about.get("label") or defaults.get(i):
                    yield f"the label {label}", place
                yield from ((f"the statement “{name}”", place) for name in about.get("states", []))
                yield from ((f"the term “{name}”", place) for name in about.get("terms", []))


def require_unique_names(root: Path) -> None:
    first: dict[str, str] = {}
    clashes = [
        f"{name} is both in {earlier} and in {place}"
        for name, place in names(root)
        if (earlier := first.setdefault(name.lower(), place)) != place  # Sphinx ignores case.
    ]
    if clashes:
        raise ValueError("\n  ".join(["a name may be used only once in the book, but", *clashes]))
