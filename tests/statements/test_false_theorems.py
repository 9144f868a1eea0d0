"""A chapter's own derivation, edited with care to claim a false theorem, does not go through."""

import pytest

from regretbook import check
from tools.book.catalogue import ROOT, cells_of, text


def run_until(page, words):
    """Run a chapter's imports and checks. Return its names, and the first cell that has `words`."""
    cells, scope = cells_of(ROOT / f"chapters/{page}.ipynb"), {}
    for source in (text(cell) for cell in cells if cell["cell_type"] == "code"):
        if words in source:
            return scope, source
        if "check" in source:
            exec(source, scope)
    raise LookupError(words)


@pytest.mark.slow
def test_the_bonus_cannot_take_four_times_the_gap():
    scope, cell = run_until("bandits/ucb", "c < 1, Eq(u, theory.threshold)")
    exec(cell, scope)
    with pytest.raises(check.Undecided, match="'Hoeffding, upper tail' does not apply"):
        exec(cell.replace("c < 1", "Eq(c, 4)"), scope)


@pytest.fixture(scope="module")
def counting():
    scope, cell = run_until("episodic/bernstein", "stage_cost = (")
    exec(cell, scope)
    return scope, cell


@pytest.mark.parametrize(
    "term", ["+ H * sqrt(8 * S * A * K * L)", "+ 2 * H**2 * S**2 * A * iota * (1 + log(K))"]
)
def test_the_improved_bound_cannot_lose_a_term(counting, term):
    scope, cell = counting
    assert term in cell
    with pytest.raises(check.Undecided):
        exec(cell.replace(term, ""), scope.copy())
