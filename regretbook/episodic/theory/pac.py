"""What the derivations about C* take on trust, and what they prove. They concern one stage."""

from sympy import Eq, Function, Sum, Symbol, symbols

from ...check.front.theories import Theory
from ...check.language.expressions import unevaluated
from ...symbols import S, m

THEORY = Theory("instance complexity", __name__)
fact, lemma = THEORY.fact, THEORY.lemma

a, s = symbols("a s", integer=True)
pi = Symbol("pi", real=True)  # A real number names each policy.
actions, states = (a, 1, m), (s, 1, S)

gap = Function("gap", tex=r"\Delta_{#1}", positive=True)
share = Function("share", tex=r"\lambda_{#1}", positive=True)
slowest = Function("slowest", tex=r"\max_b \frac{1}{\lambda_b \Delta_b^2}", real=True)()

required = Function("required", tex="c_h(#1)", nonnegative=True)
dual = Function("dual", tex="y(#1)", nonnegative=True)
w = Function("w", tex="w_h^{#1}(#2)", nonnegative=True)
C, best_roll_in = Symbol("C_h", nonnegative=True), Symbol(r"\bar\pi", real=True)
most = Function("most", tex=r"\max_\pi \sum_s w_h^\pi(s)\, y(s)", real=True)()

with unevaluated():
    shares = fact("shares add up to 1", Eq(Sum(share(a), actions), 1))
    slowest_action = fact(
        "slowest action", 1 / (share(a) * gap(a) ** 2) <= slowest, [a], [a >= 1, a <= m]
    )
    roll_in = fact("best roll-in", required(s) <= C * w(best_roll_in, s), [s], [s >= 1, s <= S])
    best_collector = fact("best policy for y", Sum(w(pi, s) * dual(s), states) <= most, [pi])

    allocation = lemma(
        "allocation", Sum(1 / gap(a) ** 2, actions) <= slowest, uses=[shares, slowest_action]
    )
    dual_bound = lemma(
        "dual lower bound",
        Sum(required(s) * dual(s), states) <= C * most,
        uses=[roll_in, best_collector],
    )
