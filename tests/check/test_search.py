"""The search is not trusted: whatever it does, a verdict is the trusted folders' own."""

import re
from pathlib import Path

import pytest
import z3
from hypothesis import given
from hypothesis import strategies as st
from sympy import Abs, Ge, Gt, Integral, Le, Lt, Rational, S, Sum, exp, oo, symbols

from regretbook import check
from regretbook.check import search
from regretbook.check.arithmetic.context import Context
from regretbook.check.language.expressions import parse
from regretbook.check.language.terms import Node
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


ORDERS = st.sampled_from([Lt, Le, Gt, Ge])


@given(ORDERS, ORDERS, st.sampled_from([1, -1]), st.integers(-2, 2), st.integers(-2, 2))
def test_one_bound_makes_another_evident_just_when_it_implies_it(known, goal, sign, a, b):
    """With whole bounds, a counterexample lies on the grid of halves if there is one."""
    grid = [Rational(i, 2) for i in range(-6, 7)]
    follows = all(goal(sign * value, b) for value in grid if known(value, a))
    context = Context(search, (Node(known, parse(x), a),))
    assert context.question(Node(goal, sign * parse(x), b)).is_evident() == follows


def test_a_remembered_answer_is_for_its_own_hypotheses():
    for _ in range(2):
        assert check.at_most(x**2, x, given=[x >= 0, x <= 1])
        with pytest.raises(check.Refuted) as error:
            check.at_most(x**2, x, given=[x >= 0])
        assert error.value.counterexample[x] > 1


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
