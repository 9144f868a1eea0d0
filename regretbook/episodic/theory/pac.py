"""What the derivations about C* take on trust, and what they prove. They concern one stage."""

from typing import TYPE_CHECKING

from sympy import Function, Symbol, symbols

from ...check.front.theories import Stated, Theory
from ...symbols import S, m, n

THEORY = Theory("instance complexity", __name__)

a, i, s = symbols("a i s", integer=True)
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

# The game of strong duality.
bottleneck = Function("bottleneck", tex="s_{#1}", integer=True)
pure = Function("pure", tex=r"\pi_{#1}", real=True)  # numbers the n deterministic policies
collector = Symbol("i_y", integer=True)
mixture = Symbol(r"\pi_x", real=True)

payoff = Function("payoff", tex="G(#1,#2)", real=True)
rows = Function("rows", tex="x(#1)", nonnegative=True)
columns = Function("columns", tex="q(#1)", nonnegative=True)
v = Symbol("v", real=True)

THEORY.declare(vars(), n=n)
THEORY.state("""
# shares add up to 1
fact shares: sum(share(a) for a in 1..m) = 1
# slowest action
fact slowest_action: 1/(share(a) gap(a)^2) <= slowest   for all a with 1 <= a <= m
# best roll-in
fact roll_in: required(s) <= C w(best_roll_in,s)   for all s with 1 <= s <= S
# best policy for y
fact best_collector: sum(w(pi,s) dual(s) for s in 1..S) <= most   for all pi
# slowest state
fact slowest_state: 1 <= bottleneck(pi) <= S, C w(pi,bottleneck(pi)) <= required(bottleneck(pi))
  for all pi
# a deterministic policy collects most
fact collects_most: 1 <= collector <= n, most = sum(w(pure(collector),s) dual(s) for s in 1..S)
# mixing policies
fact mixing: w(mixture,s) = sum(rows(i) w(pure(i),s) for i in 1..n)   for all s with 1 <= s <= S
# minimax, the rows
fact rows_win: sum(rows(i) payoff(i,s) for i in 1..n) >= v   for all s with 1 <= s <= S
# minimax, the columns
fact columns_hold: sum(columns(s) payoff(i,s) for s in 1..S) <= v   for all i with 1 <= i <= n
# minimax, the weights
fact weights: sum(rows(i) for i in 1..n) = 1, sum(columns(s) for s in 1..S) = 1
# every state requires visits
fact needed: required(s) > 0   for all s with 1 <= s <= S
# payoff
fact game: payoff(i,s) required(s) = w(pure(i),s)   for all i, s with 1 <= i <= n, 1 <= s <= S
# the game's dual variables
fact choice: dual(s) required(s) = columns(s)   for all s with 1 <= s <= S

# allocation
lemma allocation: sum(1/gap(a)^2 for a in 1..m) <= slowest
  by shares, slowest_action
# dual lower bound
lemma dual_bound: sum(required(s) dual(s) for s in 1..S) <= C most
  by roll_in, best_collector
# strong duality
lemma strong_duality: sum(required(s) dual(s) for s in 1..S) = C most
  by slowest_state, collects_most, mixing, rows_win, columns_hold, weights, needed, game, choice,
    dual_bound
""")
globals().update(THEORY.names)

if TYPE_CHECKING:

    def __getattr__(name: str) -> Stated: ...
