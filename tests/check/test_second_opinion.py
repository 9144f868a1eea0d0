"""With the prover made to say yes to everything, the second opinion stops false claims."""

import pytest
from claims_from_text import NAMES, run

from regretbook import check
from regretbook.check.kernel import proof


@pytest.fixture
def credulous(monkeypatch):
    monkeypatch.setattr(proof, "legal", lambda relation, context: relation)
    monkeypatch.setattr(proof.Proof, "_follow", lambda *_, **__: None)


@pytest.mark.parametrize(
    "case",
    [
        ("0 <= u**65",),
        ("Sum(Piecewise((1, Eq(i, 2)), (0, True)), (i, 1, 3)) == 0",),
        ("ceiling(2**n/10) <= 2**n/10",),
        ("w/w == 1",),
        ("sqrt(u - 5)**2 == u - 5",),
        ("L <= 1", "Eq(L, log(T)), T >= 2"),
        # These fail only on the boundary of their hypotheses.
        ("x < Rational(37, 11)", "x <= Rational(37, 11)"),
        ("x < 7*y + 3", "x <= 7*y + 3"),
        ("100 < n", "n >= 100"),
    ],
    ids=str,
)
def test_exact_evaluation_refutes(credulous, case):
    with pytest.raises(check.Refuted):
        run(*case)


@pytest.mark.parametrize(
    "claim",
    [
        "Integral(1/(t**2 + x*t + 1), (t, 1, T)) <= 0",
        "Integral(w/(t + w)**2, (t, 0, 1)) == 1/(1 + w)",
        "Integral(exp(-t**2), (t, -oo, oo)) == Rational(178, 100)",
        "Sum((1 - x/2)*(x/2)**k, (k, 0, oo)) == 1",
        "Sum(1/k**2, (k, 1, oo)) == 2",
        "Derivative(x**3, x) == 2*x**2",
    ],
)
def test_an_estimate_stops_a_proof_but_does_not_refute(credulous, claim):
    with pytest.raises(check.Undecided, match="numerically"):
        run(claim)


def test_a_counterexample_inside_a_case_includes_what_the_case_fixes():
    with pytest.raises(check.Refuted, match="not defined at .*x = 10"):
        run("Piecewise((1/(x - 10), Eq(x, 10)), (0, True)) <= 1")


@pytest.mark.parametrize("case", [("x <= 2*x",), ("x <= 1", "x <= half")], ids=str)
def test_a_false_counterexample_is_withdrawn(monkeypatch, case):
    def refute(*_, **__):
        raise check.Refuted("it is false", {NAMES["x"]: NAMES["Integer"](2)})

    monkeypatch.setattr(proof.Proof, "_follow", refute)
    with pytest.raises(check.Undecided, match="could not confirm"):
        run(*case)
