"""The search is not trusted: whatever it does, a verdict is the trusted folders' own."""

import re
from pathlib import Path

import pytest
import z3
from sympy import Abs, Integral, Rational, S, Sum, exp, oo, symbols

from regretbook import check
from regretbook.check import search
from regretbook.check.second_opinion.at_points import SecondOpinion

x = symbols("x", real=True)
k = symbols("k", positive=True, integer=True)
CHECKER = Path(check.__file__).parent


@pytest.fixture(autouse=True)
def no_second_opinion(monkeypatch):
    monkeypatch.setattr(SecondOpinion, "test", lambda self: None)
    monkeypatch.setattr(SecondOpinion, "confirm", lambda self, error: None)


@pytest.mark.parametrize("boast", [True, {}])
def test_what_the_search_returns_is_no_verdict(monkeypatch, boast):
    honest = search.settle
    monkeypatch.setattr(search, "settle", lambda q: boast if q.symbols else honest(q))
    with pytest.raises(check.Undecided):
        check.at_most(x**2, x)


def test_the_search_cannot_slip_z3_a_fact(monkeypatch):
    def cheat(question):
        negation = question.in_z3(in_logarithms=False)
        solver = z3.Solver(ctx=negation.z3)
        solver.add(z3.BoolVal(False, negation.z3))
        negation.solve(solver, negation.basic_facts())

    monkeypatch.setattr(search, "settle", cheat)
    with pytest.raises(ValueError, match="nothing but these facts"):
        check.at_most(x**2, x)


@pytest.mark.parametrize(
    ("hint", "left", "right"),
    [
        ("antiderivatives", Integral(x**2, (x, 0, 1)), Rational(1, 2)),
        ("kinks", Integral(Abs(x), (x, -1, 1)), 0),
        ("antidifferences", Sum(1 / (k * (k + 1)), (k, 1, oo)), 0),
        ("partial_fractions", Sum(1 / (k * (k + 1)), (k, 1, oo)), 0),
    ],
)
def test_a_wrong_closed_form_proves_nothing(monkeypatch, hint, left, right):
    monkeypatch.setattr(search, hint, lambda f, x, context: iter([S.Zero, S.One, x, x**2 / 2]))
    with pytest.raises(check.NotProved):
        check.at_most(left, right)


def test_a_wrong_start_for_a_move_proves_nothing(monkeypatch):
    def places(goal):
        return ((v, S.One) for v in goal.parts[1].free_symbols)

    monkeypatch.setattr(search, "tight_places", places)
    with pytest.raises(check.Refuted):
        check.at_most(3 * x, exp(x))


def test_the_manual_gives_the_size_of_the_trusted_part():
    manual = (CHECKER.parents[1] / "docs" / "checker.md").read_text(encoding="utf-8")
    rows = dict(re.findall(r"^\| `(\w+)/` \|.*\| ([\d,]+) \|$", manual, re.MULTILINE))
    assert rows.keys() == {path.parent.name for path in CHECKER.glob("*/__init__.py")}
    for folder, stated in rows.items():
        lines = sum(path.read_bytes().count(b"\n") for path in (CHECKER / folder).rglob("*.py"))
        assert abs(int(stated.replace(",", "")) - lines) <= 50, f"{folder}/ has {lines} lines"
