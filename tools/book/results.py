"""The table of results and the list of pitfalls, read off the notebooks and their stored output."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from .catalogue import OPENING, Cell, Statement, chapters, statements, tags, text, title
from .claims import proved_claims
from .derivations import SLOT, Derivations
from .links import Link, links, moved

ASIDES = ("Pitfall", "Exercise", "Hint", "Solution")
CLAIMS = ("Theorem", "Lemma", "Proposition", "Corollary")
DISPLAY = re.compile(r"\$\$(.+?)\$\$", re.DOTALL)
LEAD = re.compile(r"<!-- statement: .*? -->(.*)")


@dataclass(frozen=True)
class Result:
    theorem: Statement
    bound: str  # Markdown
    is_proved: bool
    is_checked: bool
    derived: list[str]  # the statements that its box says are derived by machine


def results(cells: list[Cell], chapter: int | None = None) -> Iterator[Result]:
    """Yield a chapter's theorems, and the lemmas that are derived by machine."""
    found = list(statements(cells, chapter))
    for box in found:
        slots = SLOT.findall("".join(text(cells[i]) for i in box.cells))
        derived = [name for slot in slots if slot[1] == "rests on" for name in slot[2].split("; ")]
        if box.kind == "Theorem" or derived:
            is_proved = bool(derived or _with_its_proof(cells, box, found))
            is_checked = any(proved_claims(cells[i] for i in _used(cells, box, found)))
            yield Result(box, _bound(cells, box), is_proved, is_checked, derived)


def _used(cells: list[Cell], theorem: Statement, found: list[Statement]) -> set[int]:
    """Return the cells of its proof, and of the chapter's lemmas that those link to."""
    lemmas = {box.label: box for box in found if box.kind in CLAIMS and box.label}
    aside = {i for box in found if box.kind in ASIDES for i in box.cells}
    used, waiting = set[int](), [theorem]
    while waiting:
        new = set(_with_its_proof(cells, waiting.pop(), found)) - aside - used
        used |= new
        cited = (link.label for i in new for link in links(text(cells[i]), ""))
        waiting += [lemmas[label] for label in cited if label in lemmas]
    return used


def _with_its_proof(cells: list[Cell], claim: Statement, found: list[Statement]) -> range:
    """Go on to its □, and the checks and details after that. With no proof, return no cells."""
    later = [box for box in found if box.cells.start > claim.cells.start]
    limit = next((box.cells.start for box in later if box.kind == "Theorem"), len(cells))
    lemmas = {box.cells.start for box in later if box.kind in CLAIMS}
    details = {i for box in later if box.kind == "Details" for i in box.cells}
    ends = _ends_of_proofs(cells)
    owed = 0  # Proofs of lemmas that were stated after the claim.
    for i in range(claim.cells.start, limit):
        owed += i in lemmas
        owed -= ends[i]
        if owed < 0:
            rest = range(i + 1, limit)
            prose = (j for j in rest if cells[j]["cell_type"] == "markdown" and j not in details)
            return range(claim.cells.start, next(prose, limit))
    return range(0)


def _ends_of_proofs(cells: list[Cell]) -> Counter[int]:
    """Count each cell's □. Of a box's typed proofs, only the last that is in no box counts."""
    prose = (i for i, cell in enumerate(cells) if cell["cell_type"] == "markdown")
    boxes = {name: i for i, cell in enumerate(cells) for name in cell["metadata"].get("states", [])}
    last = {
        boxes[claim["proves"]]: i
        for i, cell in enumerate(cells)
        for claim in proved_claims([cell] * ("continued" not in tags(cell)))
        if r"\square" in claim.get("verdict", "") and claim["proves"] in boxes
    }
    return Counter({i: text(cells[i]).count(r"\square") for i in prose}) + Counter(last.values())


def _bound(cells: list[Cell], theorem: Statement) -> str:
    """Return the statement's last display, with its hypotheses, or else its last sentence."""
    body = (
        OPENING.sub("", text(cells[theorem.cells.start]), count=1).split("<!-- rests on")[0].strip()
    )
    if displays := DISPLAY.findall(body):
        leads = ["", *LEAD.findall(body)]
        return f"{leads[-1]}\n\n$${displays[-1].strip().rstrip('.,')}$$".lstrip()
    body = re.sub("<!--.*?-->", "", body)
    return re.split(r"(?<=\.) (?=[A-Z])", body)[-1]


def _rows(root: Path, here: str) -> Iterator[tuple[Link, str, str]]:
    """Yield a link to each theorem, what supports it, and its bound."""
    derivations = Derivations(root)
    for page, number, cells in chapters(root):
        for result in results(cells, number):
            theorem, support = result.theorem, "Proved in prose" if result.is_proved else "Cited"
            if result.derived:
                facts = derivations.foundations(result.derived, here, "in its own box")
                support = f"Derived by machine from {', '.join(facts)}"
            elif result.is_checked:
                support += ", with checked steps"
            link = Link("", theorem.title, f"{page}.ipynb", theorem.label or "")
            yield link, support, moved(result.bound, page, here)


def list_of_results(root: Path, here: str) -> str:
    """Return plain Markdown, in which a table cannot hold a display."""
    rows = _rows(root, here)
    return "\n\n".join(f"**{link.written(here)}.** {how}.\n\n{bound}" for link, how, bound in rows)


def table_of_results(root: Path, here: str) -> str:
    """Return MyST."""
    lines = ["````{list-table}", ":header-rows: 1", ":class: results", ":widths: 3 7", ""]
    lines += ["* - Result", "  - Its bound, and what supports it"]
    for link, support, bound in _rows(root, here):
        indented = bound.replace("\n", "\n    ")
        lines += [f"* - {link.written(here)}", f"  - {indented}", "", f"    {support}."]
    return "\n".join([*lines, "````"])


def list_of_pitfalls(root: Path, here: str) -> str:
    lines = []
    for page, number, cells in chapters(root):
        pitfalls = [s for s in statements(cells, number) if s.kind == "Pitfall"]
        lines += [f"## {number}. {title(cells)}"] * bool(pitfalls)
        for pitfall in pitfalls:
            body = OPENING.sub("", text(cells[pitfall.cells.start]), count=1).split("\n\n")[0]
            # Leave out a last sentence that only leads into a formula or a cell.
            sentences = [
                s for s in re.split(r"(?<=[.?]) (?=[A-Z$])", body) if s.endswith((".", "?"))
            ]
            sentences = [s for s in sentences if not re.match("Here|Below|The cell", s)]
            link = Link("", str(pitfall.name), f"{page}.ipynb", pitfall.label or "")
            stop = "" if link.words.endswith("?") else "."
            lines.append(f"**{link.written(here)}{stop}** {moved(' '.join(sentences), page, here)}")
    return "\n\n".join(lines)


def filled(markdown: str, name: str, make: Callable[[], str]) -> str:
    """Replace what lies between `<!-- name -->` and `<!-- end -->`, if they are there."""
    slot = re.compile(rf"(<!-- {name} -->).*?(<!-- end -->)", re.DOTALL)
    return slot.sub(lambda ends: f"{ends[1]}\n\n{make()}\n\n{ends[2]}", markdown)
