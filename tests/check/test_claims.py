"""Chains, lemmas, refutations, bad input, and what a reader sees."""

import json
import pickle

import pytest
import sympy
from outputs import output_of
from sympy import Rational, exp, log, sqrt

from regretbook import check
from regretbook.check.display.typeset import tex
from regretbook.symbols import A, L, T, n

x, y = sympy.symbols("x y", positive=True)
u = sympy.Symbol("u", real=True)


def test_an_identity_displays_with_two_different_sides():
    with check.as_written(given=[T >= 2]):
        best = 4 * sqrt(A * log(T) / T)
        claim = check.equal(T * best + 16 * A * log(T) / best, 8 * sqrt(A * T * log(T)))
    root = r"4 \sqrt{\frac{A \ln T}{T}}"
    assert claim._repr_markdown_() == (
        f"$$\nT \\cdot {root} + \\frac{{16 A \\ln T}}{{{root}}} = 8 \\sqrt{{A T \\ln T}}\n$$\n\n"
        r"✓ Proved for integer $A \ge 1$; integer $T$; $T \ge 2$."
    )


@pytest.mark.parametrize(
    ("build", "expected"),
    [
        (lambda: x - (y - u), r"x - \left(y - u\right)"),
        (lambda: x - (-y), "x + y"),
        (lambda: x - (-y + u) / 2, r"x - \frac{-y + u}{2}"),
        (lambda: x + (-y + u), "x - y + u"),
        (lambda: x * (-y + u), r"x \left(-y + u\right)"),
        (lambda: (-x) ** 2, r"\left(-x\right)^{2}"),
        (lambda: (x**2) ** 3, r"\left(x^{2}\right)^{3}"),
        (lambda: log(x) ** 2, r"\left(\ln x\right)^{2}"),
        (lambda: log(x) * y, r"\ln\left(x\right) y"),
        (lambda: x ** (1 / (2 * n)), r"x^{1/\left(2 n\right)}"),
        (lambda: exp(-(x + y)), r"e^{-\left(x + y\right)}"),
        (lambda: x / (y / 2), r"\frac{x}{\frac{y}{2}}"),
        (lambda: 2 * x * 3, r"2 x \cdot 3"),
        (lambda: Rational(111, 100) * x, "1.11 x"),
    ],
)
def test_typesetting_keeps_the_meaning(build, expected):
    with check.as_written():
        expr = build()
    assert tex(expr) == expected


def test_roots_that_sympy_split_are_gathered():
    assert tex(sqrt(2 * L / n), as_written=False) == r"\sqrt{\frac{2 L}{n}}"


def test_a_chain_shows_each_reason_as_text():
    claim = check.chain(x, ("<", x + 1, "50% <b>{of} $x$"), ("<=", x + 2))
    assert r"&< x + 1 && \text{50}\%\text{ }\lt \text{b}\gt \{\text{of}\}" in claim._repr_latex_()


def test_a_chain_fails_at_its_false_step():
    with pytest.raises(check.Refuted, match=r"<= 2\*x is false at x = 1/2"):
        check.chain(x, ("<=", x + 1), ("<=", 2 * x))


def test_a_lemma_serves_only_where_its_hypotheses_hold():
    lemma = check.at_most(log(x), (x - 1) / sqrt(x), given=[x >= 1], by=check.derivative(x, at=1))
    sides = log(1 + y), y / sqrt(1 + y)
    check.at_most(*sides, by=lemma.at({x: 1 + y}))
    with pytest.raises(check.Refuted):
        check.at_most(log(y), (y - 1) / sqrt(y), by=lemma.at({x: y}))


def test_a_lemma_about_integers_needs_an_integer():
    lemma = check.at_most(n, n**2)
    with pytest.raises(check.Refuted):
        check.at_most(x, x**2, by=lemma.at({n: x}))


def test_a_lemma_keeps_its_blocks_hypotheses():
    with check.as_written(given=[x >= 1]):
        lemma = check.at_most(x, x**2)
    with pytest.raises(check.Refuted):
        check.at_most(x, x**2, by=lemma)


def test_refute_shows_both_sides_and_can_fail():
    shown = check.refute(2 * n, "<=", n**2)._repr_markdown_()
    assert shown.endswith("✗ False at $n = 1$: the left side is 2 and the right is 1.")
    with pytest.raises(check.NotProved, match="it is true"):
        check.refute(n, "<=", n**2)
    with pytest.raises(check.NotProved, match="not a counterexample"):
        check.refute(2 * n, "<=", n**2, at={n: 3})
    with pytest.raises(TypeError, match="by= takes proved claims"):
        check.at_most(x, x, by=check.refute(2 * n, "<=", n**2))


def test_an_error_leaves_sympy_evaluating():
    with pytest.raises(check.Refuted), check.as_written(given=[x >= 1]):
        check.at_most(x, 0)
    assert (x + x).is_Mul


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: check.at_most(0.5 * x, x), "float 0.5"),
        (lambda: check.at_most(x, 2 * x, given=[x > 0.1]), "float 0.1"),
        (lambda: check.at_most(x, 1, given=[x == 1]), r"write Eq\(a, 1\)"),
        (lambda: check.at_most(sympy.Piecewise((1, u), (0, True)), 1), "expected a condition"),
        (lambda: check.at_most("x", x), "expected a sympy expression"),
        (lambda: check.at_most(x, x, given=x > 1), "list of conditions"),
        (lambda: check.at_most(x, x, given=[x]), "must be a condition"),
        (lambda: check.at_most(sympy.Symbol("k", even=True), 1), "may be declared only"),
        (lambda: check.chain(x, ("<=", x), (">=", x)), "both up and down"),
        (lambda: check.chain(x, ("≤", x)), "relation must be one of"),
    ],
)
def test_bad_input_is_named(mistake, message):
    with pytest.raises((TypeError, ValueError), match=message):
        mistake()


def test_a_hypothesis_that_python_has_decided_gets_a_warning():
    with pytest.warns(UserWarning, match="write Ne"), pytest.raises(check.Refuted):
        check.chain(0, ("<", (x - 1) ** 2), given=[x != 1])


def test_a_block_leaves_the_cases_in_a_sum_alone_and_then_restores_sympy():
    def written():
        return sympy.Sum(x * sympy.Piecewise((1, 2 * n > 4), (0, True)), (n, 1, 3))

    usual = written()
    with check.as_written():
        assert tex(written().function.atoms(sympy.Gt).pop()) == "2 n > 4"
    assert written() == usual and usual.function.is_Piecewise


def test_a_pickled_claim_serves_as_a_lemma():
    harmonic = sympy.Sum(1 / n, (n, 1, T))
    claim = check.at_most(harmonic, 1 + log(T), by=check.induction(T, 1))
    check.at_most(harmonic, 2 + log(T), by=pickle.loads(pickle.dumps(claim)))


def test_the_verdict_keeps_every_condition_that_it_needs():
    assert repr(check.at_most(4, x, given=[x >= 2 * sqrt(x)])).endswith("x > 0, x >= 2*sqrt(x)")
    assert "x > 0, y > 0" in repr(check.chain(0, ("<", x), given=[x >= y, y >= x]))
    assert repr(check.at_most(1, x, given=[x >= y, y >= 1])).endswith("for x >= y, y >= 1")
    assert repr(check.at_most(1, n)) == "Proved: 1 <= n, for n > 0, integer n"
    with check.as_written():
        hidden = check.at_most(u, check.named("q", lambda z: z + x)(u))
        assert repr(check.equal(x**1 / 2, x / 2)).startswith("Proved: x**1/2 = x/2")
    assert "$x > 0$" in hidden._repr_markdown_()


def test_a_summand_of_several_terms_keeps_its_brackets():
    j = sympy.Symbol("j", integer=True)
    with check.as_written():
        claim = check.equal(sympy.Sum(j - 1, (j, 1, 3)), 3)
    assert r"\sum_{j=1}^{3} \left(j - 1\right) = 3" in claim._repr_markdown_()


def test_a_claim_displays_as_data_beside_its_markdown():
    x, V = sympy.Symbol("x", positive=True), sympy.Function("V", real=True)
    low = check.fact("V is low", V(x) <= x, [x])
    goal = check.fact("a loose bound", V(x) <= 2 * x, [x], given=[x <= 5])
    with check.as_written(given=[x <= 5]):
        steps = check.chain(V(x), ("<=", x, low), ("<=", 2 * x, "as $x > 0$"))
    shown = output_of(goal.proved(steps)).data
    assert json.loads(json.dumps(shown["application/vnd.regretbook.claim+json"])) == {
        "is_proved": True,
        "first": "V(x)",
        "lines": [
            {"relation": r"\le", "formula": "x", "reason": "V is low"},
            {"relation": r"\le", "formula": "2 x", "reason": "as $x > 0$"},
        ],
        "hypotheses": ["$x > 0$", r"$x \le 5$"],
        "proves": "a loose bound",
        "cites": ["V is low"],
        "rests_on": ["V is low"],
    }
    assert r"✓ Proved for $x > 0$; $x \le 5$." in shown["text/markdown"]
