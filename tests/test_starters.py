"""Type answers into the starter cells as a reader would, wherever those cells appear."""

from functools import cache
from importlib import import_module
from pathlib import Path

import pytest

from tools.book.catalogue import ROOT, cells_of, chapter_numbers
from tools.book.needed_code import bound_names
from tools.book.solutions import code_of, page_cells
from tools.book.tasks import MARKER
from tools.homework.sheets import sheets
from tools.live.runner import Runner

TYPED = {
    f"{chapter}.{marker}": answers
    for chapter in (Path(page).name for page in chapter_numbers())
    for marker, answers in import_module(f"answers.{chapter}").TYPED.items()
}
#: Any formula may use these.
SYMPY = "assert sqrt(exp(log(Rational(4, 9)))) * 3 == 2"


@cache
def notebooks(place):
    if place == "sheet":
        return [code_of(sheet.cells) for sheet in sheets().values()]
    paths = [ROOT / f"{page}.ipynb" for page in chapter_numbers()]
    return [code_of(page_cells(ROOT, p) if place == "page" else cells_of(p)) for p in paths]


def starters(place):
    """Yield the marker's name, the cells above, and the starter, with its test if on a sheet."""
    for code in notebooks(place):
        for i, cell in enumerate(code):
            start = i - (place == "sheet")
            if (found := MARKER.search(cell)) and "..." in code[start]:
                yield found[1], code[:start], "\n".join(code[start : i + 1])


@pytest.mark.slow
@pytest.mark.parametrize("place", ["notebook", "page", "sheet"])
@pytest.mark.parametrize("marker", TYPED)
def test_a_typed_answer_has_its_names_and_is_right(marker, place):
    found = [(above, cell) for name, above, cell in starters(place) if name == marker]
    assert found
    for above, cell in found:
        for answer in TYPED[marker]:
            cell = cell.replace("...", answer, 1)
        said = []
        runner = Runner(lambda kind, words, said=said: said.append(words))
        runner.run(above, cell)
        assert "✓ Right." in "".join(said), said
        assert runner.run(above, f"{cell}\n{SYMPY}"), said[-1]


def test_an_answer_that_a_browser_kept_from_a_release_still_has_its_names():
    today = {name: above for name, above, _ in starters("page")}
    for line in (ROOT / "tests/released/43c571b_answer_names.txt").read_text().splitlines()[1:]:
        marker, *names = line.split()
        assert set(names) <= set().union(*map(bound_names, today[marker])), marker


def test_every_starter_that_takes_a_formula_has_been_tried():
    assert {name for name, _, cell in starters("notebook") if "=..." in cell} <= TYPED.keys()
