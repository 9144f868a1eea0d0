"""What the derivations about C* take on trust, and what they prove. They concern one stage."""

from typing import TYPE_CHECKING

from sympy import Function, Symbol, symbols

from ...check.front.theories import Stated, Theory
from ...symbols import S, m

THEORY = Theory("instance complexity", __name__)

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

THEORY.declare(vars())
THEORY.state("""
# shares add up to 1
fact shares: sum(share(a) for a in 1..m) = 1
# slowest action
fact slowest_action: 1/(share(a) gap(a)^2) <= slowest   for all a with 1 <= a <= m
# best roll-in
fact roll_in: required(s) <= C w(best_roll_in,s)   for all s with 1 <= s <= S
# best policy for y
fact best_collector: sum(w(pi,s) dual(s) for s in 1..S) <= most   for all pi

# allocation
lemma allocation: sum(1/gap(a)^2 for a in 1..m) <= slowest
  by shares, slowest_action
# dual lower bound
lemma dual_bound: sum(required(s) dual(s) for s in 1..S) <= C most
  by roll_in, best_collector
""")
globals().update(THEORY.names)

if TYPE_CHECKING:

    def __getattr__(name: str) -> Stated: ...
