"""Any two policies of one episodic MDP, random ones included: unrolling, performance difference.

A real number names each policy. A state or an action outside its range stands for the nearest one.
"""

from typing import TYPE_CHECKING, Any

from sympy import Function, Sum, Symbol, symbols

from ... import check
from ...check.chance import path
from ...check.front.theories import Stated, Theory
from ...notation import defined, power
from ...symbols import A, H, S
from . import notation

h, j = symbols("h j", positive=True, integer=True)
s, a, y = symbols("s a y", integer=True)
pi, pi_star, _other = symbols(r"pi pi^* \pi'", real=True)
rho = Symbol("rho", nonnegative=True)

THEORY = Theory("policies", __name__, ranges=((h, 1, H), (s, 1, S), (a, 1, A)))

nu = Function("nu", tex=r"\nu(#1)", nonnegative=True)
w = Function("w", tex="w^{#1}_{#2}(#3,#4)", nonnegative=True)
V = Function("V", tex="V^{#1}_{#2}(#3)", real=True)
Q = Function("Q", tex="Q^{#1}_{#2}(#3,#4)", real=True)
V_star = defined("V_star", "V^*_{#1}(#2)", [h, s], lambda: V(pi_star, h, s))
Q_star = defined("Q_star", "Q^*_{#1}(#2,#3)", [h, s, a], lambda: Q(pi_star, h, s, a))
V_0 = defined("V_0", "V^{#1}_0", [pi], lambda: Sum(nu(s) * V(pi, 1, s), (s, 1, S)))
V_0_star = defined("V_0_star", "V^*_0", [pi], lambda: V_0(pi))(pi_star)
gap = defined("gap", r"\Delta_{#1}(#2,#3)", [h, s, a], lambda: V_star(h, s) - Q_star(h, s, a))
advantage = defined(
    "advantage",
    "(Q^{#1}_{#2} - V^{#1}_{#2})(#3,#4)",
    [pi, h, s, a],
    lambda: Q(pi, h, s, a) - V(pi, h, s),
)

#: act(f, pi, h, s) is the mean of f over the action a that the policy plays.
act = check.average("act", over=a, tex=r"\mathbb{E}_{a \sim #1_{#2}(#3)}#0")
_episode = check.average("E_pi", over=path, tex=r"\mathbb{E}^{#1}_{#2,#3}#0")
_state = Function("state", tex="s_{#1}", integer=True)
_action = Function("action", tex="a_{#1}", integer=True)
_state.hidden = _action.hidden = 1


def _along_pi(f: Any, stage: Any = h) -> Any:
    """Return the mean of f over the trajectory of π from state s at that stage."""
    return _episode(f, pi, stage, s)


THEORY.declare(
    vars() | {"pi'": _other, "P": notation.P, "r": notation.r, "power": power},
    E_pi=_along_pi,
    state=lambda stage: _state(stage, path),
    action=lambda stage: _action(stage, path),
)
THEORY.state("""
let f(s), g(s,a) table

# where a trajectory starts
fact starts: E_pi(f(state(h))) = f(s)   for all f, pi, h, s with h <= H
# the policy draws the action
fact acts: E_pi(act(g(state(j),a), pi,j,state(j))) = E_pi(g(state(j),action(j)))
  for all g, pi, h, s, j with h <= j <= H
# the kernel draws the state
fact moves: E_pi(P(f(y), j,state(j),action(j))) = E_pi(f(state(j+1)))
  for all f, pi, h, s, j with h <= j <= H
# occupancy
fact occupancy: sum(nu(s) E_pi(g(state(j),action(j)), 1) for s) = sum(w(pi,j,s,a) g(s,a) for s, a)
  for all g, pi, j with j <= H
# Bellman equation for Q
fact action_value: Q(pi,h,s,a) = r(h,s,a) + P(V(pi,h+1,y), h,s,a)   for all pi, h, s, a with h <= H
# Bellman equation for V
fact value: V(pi,h,s) = act(Q(pi,h,s,a), pi,h,s)   for all pi, h, s with h <= H
# no value after stage H
fact the_end: V(pi,H+1,s) = 0   for all pi, s
""")
THEORY.state("""
let U[h](s), f[h](s,a) table

# unrolling
lemma unrolling: U(h,s) <= E_pi(sum(power(rho,j-h) f(j,state(j),action(j)) for j in h..H))
  for all U, f, pi, rho, h, s with h <= H
  assuming recursion: U(j,s) <= act(f(j,s,a) + rho P(U(j+1,y), j,s,a), pi,j,s)
    for all j, s with j <= H
  assuming last: U(H+1,s) = 0   for all s
  by starts, acts, moves

# performance difference from a state
lemma difference_from: V(pi,h,s) - V(pi',h,s) =
  E_pi(sum(advantage(pi',j,state(j),action(j)) for j in h..H))   for all pi, pi', h, s with h <= H
  by action_value, value, the_end, unrolling
# performance difference
lemma performance_difference: V_0(pi) - V_0(pi') =
  sum(w(pi,h,s,a) advantage(pi',h,s,a) for h, s, a)   for all pi, pi'
  by occupancy, difference_from
# loss as gap times occupancy
lemma loss_by_gaps: V_0_star - V_0(pi) = sum(w(pi,h,s,a) gap(h,s,a) for h, s, a)   for all pi
  by performance_difference
# loss from a state
lemma loss_from: V_star(h,s) - V(pi,h,s) = E_pi(sum(gap(j,state(j),action(j)) for j in h..H))
  for all pi, h, s with h <= H
  by difference_from
""")
globals().update(THEORY.names)

if TYPE_CHECKING:

    def __getattr__(name: str) -> Stated: ...
