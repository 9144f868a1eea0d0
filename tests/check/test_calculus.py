"""A closed form counts only once it is certified, whatever sympy says."""

import pytest
from claims_from_text import NAMES, run

from regretbook import check
from regretbook.check.search import closed_forms
from regretbook.check.second_opinion.at_points import SecondOpinion

# An integral or a sum, its value, and the hypotheses that the value needs.
VALUES = [
    ("Integral(1/(1 - t), (t, 0, x))", "-log(1 - x)", "x < 1"),
    ("Integral(w/(t + w)**2, (t, 0, 1))", "1/(1 + w)", "w > 0"),
    ("Integral(y**(-x), (y, 1, oo))", "1/(x - 1)", "x > 1"),
    ("Integral(exp(-u*t), (t, 0, oo))", "1/u", "u > 0"),
    ("Integral(y**(u - 1), (y, 0, 1))", "1/u", "u > 0"),
    ("Integral(Piecewise((1, t < p), (0, True)), (t, 0, 1))", "p", "p <= 1"),
    ("Integral(1/(t*log(t)**2), (t, 2, oo))", "1/log(2)", ""),
    ("Integral(exp(v*t - t**2/2), (t, -oo, oo))", "sqrt(2*pi)*exp(v**2/2)", ""),
    ("Integral(1/(1 + t**2), (t, 0, oo))", "pi/2", ""),
    ("Integral(sqrt(1 - t**2), (t, 0, 1))", "pi/4", ""),
    ("Integral(t*log(t), (t, 0, 1))", "-half/2", ""),
    ("Integral(1/(t*(t + 1)), (t, 1, oo))", "log(2)", ""),
    ("Integral(Min(1, x/y**2), (y, 0, oo))", "2*sqrt(x)", ""),
    ("Integral(Abs(t - x), (t, 0, 1))", "2*x*Min(1, x) - x - Min(1, x)**2 + half", ""),
    ("Integral(t, (t, 0, v))", "v**2/2", ""),
    ("Integral(1/t, (t, 2, 1))", "-log(2)", ""),
    ("Sum((1 - x/2)*(x/2)**k, (k, 0, oo))", "1", "x < 2"),
    ("Sum(k*p**k, (k, 0, oo))", "p/(1 - p)**2", "p < 1"),
    ("Sum(p**k, (k, n, oo))", "p**n/(1 - p)", "p < 1"),
    ("Sum(p**k/k, (k, 1, oo))", "-log(1 - p)", "p < 1"),
    ("Sum(p**k, (k, 0, n - 1))", "(1 - p**n)/(1 - p)", "p < 1"),
    ("Sum(x**k/factorial(k), (k, 2, oo))", "exp(x) - 1 - x", ""),
    ("Sum(k**2*x**k/factorial(k), (k, 0, oo))", "(x + x**2)*exp(x)", ""),
    ("Sum(1/(k*(k + 1)), (k, 1, oo))", "1", ""),
    ("Sum(1/(k*(k + 1)*(k + 2)), (k, 1, oo))", "half/2", ""),
    ("Sum(x*(1/k**2 + 1/k**4), (k, 1, oo))", "x*(pi**2/6 + pi**4/90)", ""),
    ("Sum(1/(k**2 + 2*k + 1), (k, 0, oo))", "pi**2/6", ""),
    ("Sum(1/(k**2*(k + 1)), (k, 1, oo))", "pi**2/6 - 1", ""),
    ("Sum(p**k/(k*(k + 1)), (k, 1, oo))", "1 + (1 - p)*log(1 - p)/p", "p < 1"),
    ("Sum(Sum(1, (i, 1, n + 400)), (k, 1, n + 400))", "(n + 400)**2", ""),
    ("Integral(x*exp(-x*t - u), (u, 0, oo), (t, 0, oo))", "1", ""),
    ("Sum(1/(2*k - 1)**2, (k, 1, oo))", "pi**2/8", ""),
    ("Sum(1/k**4, (k, 2, oo))", "pi**4/90 - 1", ""),
    ("Sum(2**k, (k, -oo, 0))", "2", ""),
]


@pytest.fixture
def no_second_opinion(monkeypatch):
    monkeypatch.setattr(SecondOpinion, "test", lambda self: None)


@pytest.mark.slow
@pytest.mark.parametrize(("formula", "value", "given"), VALUES)
def test_a_closed_form_is_proved(formula, value, given):
    assert repr(run(f"{formula} == {value}", given)).startswith("Proved")


@pytest.mark.slow
@pytest.mark.parametrize(("formula", "value", "given"), [row for row in VALUES if row[2]])
def test_it_is_not_proved_without_its_condition(no_second_opinion, formula, value, given):
    with pytest.raises(check.NotProved):
        run(f"{formula} == {value}")


@pytest.mark.parametrize(
    "claim",
    [
        "Integral(1/(t**2 + x*t + 1), (t, 1, T)) <= 0",
        "Integral(1/t, (t, 1, oo)) <= 10**9",
        "Integral(1/t, (t, 0, 1)) <= 10**9",
        "Integral(t, (t, -oo, oo)) == 0",
        "Integral(t/(1 + t**2), (t, -oo, oo)) == 0",
        "Sum(1/k, (k, 1, oo)) <= 10**9",
        "Sum(2**k, (k, 0, oo)) == -1",
        "Sum(k, (k, -oo, oo)) == 0",
        "Sum(log(k + 1) - log(k), (k, 1, oo)) == 0",
    ],
)
def test_what_has_no_certified_value_is_undecided(no_second_opinion, claim):
    with pytest.raises(check.Undecided, match="no certified closed form"):
        run(claim)


@pytest.mark.parametrize(
    ("guess", "value"),
    [
        ("t**3", "2"),
        ("t**3/3 + floor(t)", "Rational(8, 3)"),
        ("t**3/3 + atan(t) + atan(1/t)", "Rational(2, 3) + pi"),  # Its derivative is right.
    ],
)
def test_a_wrong_antiderivative_proves_nothing(no_second_opinion, monkeypatch, guess, value):
    monkeypatch.setattr(closed_forms, "INTEGRATORS", [lambda f, t: eval(guess, NAMES | {"t": t})])
    with pytest.raises(check.Undecided, match="no antiderivative is proved"):
        run(f"Integral(t**2, (t, -1, 1)) == {value}")


def test_a_wrong_partial_sum_proves_nothing(no_second_opinion, monkeypatch):
    monkeypatch.setattr(closed_forms, "gosper_term", lambda f, k: -2 * (k + 1))
    with pytest.raises(check.Undecided):
        run("Sum(1/(k*(k + 1)), (k, 1, oo)) == 2")
