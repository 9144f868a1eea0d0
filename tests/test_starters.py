"""Type answers into the starter cells as a reader would, wherever those cells appear."""

import re
from functools import cache

import pytest

from tools.book.catalogue import ROOT, cells_of, chapter_numbers
from tools.book.needed_code import bound_names
from tools.book.solutions import code_of, page_cells
from tools.homework.sheets import sheets
from tools.live.runner import Runner

#: For each marker of a formula, what replaces each `...` in turn.
TYPED = {
    "realised_noise": ["0.5 * (1 - 0.5)"],
    "pairing": ["exp(-0.5 * m * Delta**2)", "2**0.5 * sigma"],
    "uneven_split": ["2 - 2**0.5", "4 / (2 - 2**0.5) ** 2"],
    "fixed_delta": ["ceiling(2 * sigma**2 * L / 0.25) + floor(L)"],
    "more_noise": ["2 * (1 - (sigma / s) ** 2)", "np.sqrt(2) * sigma"],
    "many_chances": ["(1 - exp(-T * x)) / (exp(x) - 1)", "Sum(exp(-n * x), (n, 1, oo))"],
    "slower_learner": ["(A * C / T) ** (1 / 3)", "2 * (A * C) ** (1 / 3) * T ** (1 - 1 / 3)"],
    "rare_contexts": ["(1 - epsilon) ** 0.5 + ((X - 1) * epsilon) ** (1 / 2)"],
    "sure_answer": ["ceiling(kl(0.99, 0.01) / kl(0.4, 0.6))"],
    "linear_boundary": ["x / 0.5"],
    "one_guess": ["(2 / 3 - 1 / 2) * T"],
    "longer_stay": ["H - 2 + 0.8 * (1 / 2) ** (H - 2)"],
    "way_back": ["(2 * H * c / K) ** (1 / 3)"],
    "less_optimism": ["pair.remaining * sqrt(pair.log_term / (2 * pair.n))", "H - h + 1"],
    "world_without_chance": ["2 * (H - 1 / 2) * A"],
    "any_optimistic_plan": ["-reward", "H - reward", "H - value"],
    "few_successors": ["((L + (m - 1) * np.log(2)) / (2 * n)) ** 0.5"],
    "smaller_factor": ["2 * (exp(1 / 2) - 1) * log(E)"],
    "bolder_threshold": ["(1 + 1 / H) / (1.0 - theta)"],
    "lower_tail": ["(2 * L * w / n) ** (1 / 2)"],
    "unreliable_detour": ["1 / (q * Delta**2)", "np.array(0.0)", "1 / p"],
    "best_ratio": ["4 * b**4 / (b**2 - 1)", "2 ** (1 / 2)"],
    "tune_epsilon": ["0.75", "2 / 3"],
    "lost_arm": ["1 / mu - 1"],
}
#: Any formula may use these.
SYMPY = "assert sqrt(exp(log(Rational(4, 9)))) * 3 == 2"
MARKER = re.compile(r"exercises\.\w+\.(\w+)\(")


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
        assert set(names) <= set().union(*map(bound_names, today[marker.split(".")[1]])), marker


def test_every_starter_that_takes_a_formula_has_been_tried():
    assert {name for name, _, cell in starters("notebook") if "=..." in cell} <= TYPED.keys()
