"""Sums and averages of unknown tables obey their laws, and no others."""

import pickle

import pytest
from claims_from_text import NAMES, run
from sympy import Function, Symbol

from regretbook import check
from regretbook.check import search
from regretbook.check.arithmetic.context import Context
from regretbook.check.arithmetic.tables import _exchanged
from regretbook.check.calculus.definedness import legal
from regretbook.check.language.clock import timed
from regretbook.check.language.expressions import parse

s, z = Symbol("s", integer=True), Symbol("z", integer=True)


@pytest.fixture(autouse=True)
def names(monkeypatch):
    for name, thing in {
        "s": s,
        "z": z,
        "m": Symbol("m", integer=True, nonnegative=True),
        "f": Function("f", real=True),
        "V": Function("V", real=True),
        "g": Function("g", positive=True),
        "N": Function("N", integer=True, nonnegative=True),
        "P": check.average("P", over=z),
        "Q": check.average("Q", over=z),
        "R": check.average("R", over=s),
    }.items():
        monkeypatch.setitem(NAMES, name, thing)


SELF_NORMALISED = "Sum(g(i)/sqrt(Sum(g(k), (k, 1, i))), (i, 1, n)) <= {}*sqrt(Sum(g(i), (i, 1, n)))"


@pytest.mark.parametrize(
    "case",
    [
        ("f(i + 1 - 1) == f(i)",),
        ("f(i) == f(k)", "Eq(i, k)"),
        ("1 <= N(i)", "N(i) > 0"),
        ("P(u*f(z) + V(s), s) == u*P(f(z), s) + V(s)",),
        ("P((f(z) - P(f(z), s))**2, s) == P(f(z)**2, s) - P(f(z), s)**2",),
        ("P(P(f(z), s), i) == P(f(z), s)",),
        ("P(f(z)/u, s) == P(f(z), s)/u", "u > 0"),
        ("0 < P(g(z), s)",),
        ("P(R(f(s, z)), i) == R(P(f(s, z), i))",),
        ("P(Sum(V(i)*f(i, z), (i, 1, n)), s) == Sum(V(i)*P(f(i, z), s), (i, 1, n))",),
        ("Sum(2*f(i) + u, (i, 1, m)) == 2*Sum(f(k), (k, 1, m)) + m*u",),
        ("Sum(V(i)*Sum(f(i, k), (k, 1, m)), (i, 1, n)) == "
         "Sum(V(i)*f(i, k), (i, 1, n), (k, 1, m))",),
        ("Sum(f(i, k, s), (i, 1, n), (k, 1, T), (s, 1, S)) == "
         "Sum(f(i, k, s), (s, 1, S), (k, 1, T), (i, 1, n))",),
        ("Sum(f(i)*V(k), (i, 1, n), (k, 1, T)) == Sum(f(i), (i, 1, n))*Sum(V(i), (i, 1, T))",),
        ("Sum(f(i), (i, 1, n + 1)) == Sum(f(i), (i, 1, n)) + f(n + 1)",),
        ("Sum(f(i), (i, k, n)) == f(k) + Sum(f(i), (i, k + 1, n))", "k <= n"),
        ("Sum(f(i), (i, 1, m)) == 0", "m <= 0"),
        ("0 < Sum(g(i), (i, 1, m))", "m >= 1"),
        ("Sum(f(i) - f(i + 1), (i, 1, n)) == f(1) - f(n + 1)", "", "check.induction(n, 1)"),
        (SELF_NORMALISED.format(2), "", "check.induction(n, 1)"),
        ("Derivative(f(i)*u**2, u) == 2*u*f(i)",),
    ],
    ids=str,
)  # fmt: skip
def test_a_law_of_sums_and_averages_is_proved_from_nothing(case):
    assert run(*case).rests_on == set()


@pytest.mark.parametrize(
    "case",
    [
        ("f(i) == f(k)",),
        ("f(i) == V(i)",),
        ("f(i) == f(i, i)",),
        ("1 <= f(i)", "f(i) > 0"),
        ("P(f(z), s) == f(z)",),
        ("P(f(z), s) == P(f(z), i)",),
        ("P(f(z), s) == Q(f(z), s)",),
        ("P(f(z), z) == P(f(z), s)",),
        ("P(f(z)*V(z), s) == P(f(z), s)*P(V(z), s)",),
        ("P(sqrt(g(z)), s) == sqrt(P(g(z), s))",),
        ("P(Max(f(z), 0), s) == Max(P(f(z), s), 0)",),
        ("0 <= P(f(z), s)", "f(z) >= 0"),
        ("P(f(z), s) == f(1)", "Eq(z, 1)"),
        ("0 < P(N(z), s)",),
        ("P(N(z), s) == floor(P(N(z), s))",),
        ("P(R(f(s, z), z), i) == R(P(f(s, z), i), z)",),
        ("Sum(P(f(z), i), (i, 1, n)) == P(Sum(f(z), (i, 1, n)), i)",),
        ("Sum(f(i, k), (i, 1, k), (k, 1, n)) == Sum(f(i, k), (k, 1, i), (i, 1, n))",),
        ("Sum(f(i, k), (i, 1, T), (k, 1, n)) == Sum(f(k, i), (i, 1, T), (k, 1, n))",),
        ("Sum(f(i), (i, 1, n + 1)) == Sum(f(i), (i, 1, n)) + f(n)",),
        ("Sum(f(i), (i, 0, n)) == Sum(f(i), (i, 1, n)) + f(1)",),
        ("0 < Sum(g(i), (i, 1, m))",),
        ("0 <= Sum(f(i), (i, 1, n))", "f(i) >= 0"),
        # Each of these fails only when a sum is empty, and what is inside it has no value.
        ("Sum(f(i)*sqrt(m - 1), (i, 1, m)) + 1 <= Sum(f(i)*sqrt(m - 1), (i, 1, m)) + m",),
        ("Sum(f(1)/m, (i, 1, m)) == f(1)",),
        ("Sum(f(i, k) + 1, (k, 1, m - 2), (i, 3, m + 2)) <= Sum(f(i, k), (k, 1, m), (i, 1, m))",),
        (SELF_NORMALISED.format("Rational(19, 10)"), "", "check.induction(n, 1)"),
        ("sqrt(f(i))**2 == f(i)",),
        ("P(f(z)/f(z), s) == 1",),
        ("Derivative(f(u), u) == 0",),
        ("Derivative(P(f(z), u), u) == 0",),
        ("f(0) <= f(w)", "", "check.derivative(w, 0)"),
        ("Integral(f(t), (t, 0, 1)) == f(t)",),
        ("0 <= Sum(g(i), (i, 1, oo))",),
    ],
    ids=str,
)
def test_what_is_no_law_is_undecided_and_never_refuted(case):
    with pytest.raises(check.Undecided):
        run(*case)


@pytest.mark.parametrize(("last", "orders"), [("T", 1), ("i", 0)])
def test_sums_are_exchanged_only_if_the_inner_limits_are_free_of_the_outer_index(last, orders):
    total = eval(f"Sum(f(i, k), (k, 1, Abs({last})), (i, 1, n))", NAMES)
    assert len(timed(lambda: list(_exchanged(legal(parse(total), Context(search)))))) == orders


def test_a_failure_shows_the_values_of_the_tables():
    with pytest.raises(check.Undecided, match="does not follow by algebra alone") as failure:
        run("V(s) <= P(f(z), s)", "Eq(V(s), 3), Eq(P(f(z), s), 2)")
    assert "V(s) = 3" in str(failure.value) and "P(f(z), s) = 2" in str(failure.value)


def test_a_claim_about_tables_has_no_counterexample_in_numbers():
    with pytest.raises(check.Undecided, match="put a formula in place of each"):
        check.refute(NAMES["f"](s), "=", NAMES["f"](z))


def test_what_is_declared_of_a_table_is_shown():
    shown = run("0 < P(g(z) + N(z), s)")._repr_markdown_()
    assert r"{P}_{s}\left[g(z) + N(z)\right]" in shown
    assert r"integer $N \ge 0$" in shown and "$g > 0$" in shown


def test_a_table_may_be_declared_only_what_a_symbol_may():
    with pytest.raises(TypeError, match="only real, integer or with a sign"):
        check.at_most(0, Function("f", prime=True)(s))


def test_an_average_binds_its_symbol():
    f, P = NAMES["f"], NAMES["P"]
    assert P(f(z, s), z).subs(z, 1) == P(f(z, s), 1) and P(f(z), s).free_symbols == {s}
    with pytest.raises(ValueError, match="averages over z"):
        P(f(z, s)).subs(s, z)


def test_a_claim_about_tables_can_be_stored():
    claim = run("P(f(z)**2, s) <= P(f(z)**2 + g(z), s)")
    assert repr(pickle.loads(pickle.dumps(claim))) == repr(claim)
