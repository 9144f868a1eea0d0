"""Write "What rests on what": a picture and its caption for each chapter that derives a result.

The page's first code cell defines `draw`. All that follows that cell is written here.
"""

from collections.abc import Iterator
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from ..book.catalogue import chapters, title
from ..book.links import Link
from ..book.support import Support

PAGE, TAG = "chapters/appendix/dependencies", "result-map"
# What running any of the pictures stores, so that the page need not be run when they change.
STORED = {"text/plain": "<Figure size 350x100 with 1 Axes>"}

Row = tuple[Link, list[int]]  # a result, and the rows above that it uses


def with_maps(cells: list[NotebookNode], root: Path) -> list[NotebookNode]:
    drawing = next(i for i, cell in enumerate(cells) if cell.cell_type == "code")
    return [*cells[: drawing + 1], *_sections(root)]


def _sections(root: Path) -> Iterator[NotebookNode]:
    support = Support(root)
    for page, number, cells in chapters(root):
        if uses := {x: support.uses(x) for x in support.derived() if x.page == page}:
            yield new_markdown_cell(f"## {number}. {title(cells)}")
            yield _picture(support, uses, title(cells))
            yield new_markdown_cell(_caption(uses))


def rows_of(uses: dict[Link, list[Link]], book: list[Link]) -> list[Row]:
    """Put first, in the book's order, whatever is used before it has a row of its own."""
    own = list(uses)
    early = {x for i, link in enumerate(own) for x in uses[link] if x not in own[:i]}
    rows: list[Row] = [(link, []) for link in book if link in early]
    for link in own:
        places = {above: i for i, (above, _) in enumerate(rows)}
        rows.append((link, sorted(places[x] for x in uses[link])))
    return rows


def _picture(support: Support, uses: dict[Link, list[Link]], chapter: str) -> NotebookNode:
    rows = rows_of(uses, list(support.results))
    lines = (
        f"    {(link.label, link.words, support.results[link].status.value, used)!r},"
        for link, used in rows
    )
    alt = f"Which result uses which, in the chapter “{chapter}”. The caption lists every use."
    return new_code_cell(
        "\n".join([f"draw(given={len(rows) - len(uses)}, rows=[", *lines, "])  # fmt: skip"]),
        metadata={"tags": ["hide-input", TAG], "mystnb": {"image": {"alt": alt}}},
        outputs=[new_output("display_data", STORED)],
    )


def _caption(uses: dict[Link, list[Link]]) -> str:
    lines = ["**Figure.** The direct uses.", ""]
    for link, used in uses.items():
        others = ", ".join(x.briefly(PAGE) for x in used) or "no other result"
        lines.append(f"- {link.briefly(PAGE)} uses {others}.")
    return "\n".join(lines)
