"""The induced MDP, and a learner that keeps to one policy until it plays an unknown pair.

What belongs to step t takes t without being told: the known pairs, the policy, and the histories z
that can follow while no unknown pair has been played.
"""

from typing import Any

from sympy import Eq, Symbol

from ... import check
from ...check.chance import Random
from .notation import *

z, _next = symbols("z z'", real=True)
sink = Symbol(r"s_\infty", integer=True)  # the absorbing state


def _at_step_t(name: str, tex: str, **declared: bool) -> Any:
    table = Random(name, tex, **declared)
    table.table.hidden = 2
    return lambda *place: table(*place, t)


_is_known = _at_step_t("is_known", r"(#1,#2) \text{ known}", event=True)
#: An MDP with its unknown pairs made optimistic.
plus = _at_step_t("plus", "#1_+")
_after = check.average("after", over=_next, tex=r"\mathbb{E}_{#1,#2}#0")
_after.table.hidden = 2

THEORY.declare(
    vars() | {"z'": _next},
    is_known=lambda *pair: Eq(_is_known(*pair), 1),
    M_plus=plus(M),
    pi_t=Random("pi_t", r"\pi_{#1}")(t),
    p=_at_step_t("p", "p_{#1}(#2)", nonnegative=True),
    now=Random("now", "z_{#1}")(t),
    last=_at_step_t("last", "s^{#1}", integer=True),
    worth=_at_step_t("worth", "W^{#1}"),
    worth_of=_at_step_t("worth_of", "Q^{#1}(#2)", nonnegative=True),
    after=lambda f, *at: _after(f, *at, t, omega),
)
THEORY.state("""
let f(y) table

# induced rewards
fact induced_reward: r(M_plus,s,a) = (r(M,s,a) if is_known(s,a) else 1)   for all M, s, a, t
# induced kernel
fact induced_kernel: chance(M_plus,s,a,y) =
  (chance(M,s,a,y) if is_known(s,a) else indicator(y = sink))   for all M, s, a, y, t
# induced means
fact induced_mean: P(f(y), M_plus,s,a) = (P(f(y), M,s,a) if is_known(s,a) else f(sink))
  for all f, M, s, a, t
# the absorbing state
fact absorbing: not is_known(sink,a)   for all a, t
# chance of an escape
fact escape: p(0,s) = 0, p(n,s) = act((P(p(n-1,y), M,s,a) if is_known(s,a) else 1), pi_t,s)
  for all n, s, t with n >= 1
# the present history
fact present: W(t) = worth(now), state(t) = last(now)   for all t
# the learner follows its policy
fact follows: worth(z) = act(worth_of(z,a), pi_t,last(z))   for all z, t
# learner's Bellman equation
fact learner_bellman: worth_of(z,a) = r(M,last(z),a) + gamma after(worth(z'), z,a)
  for all z, a, t with is_known(last(z),a)
# the next history
fact next_history: after(f(last(z')), z,a) = P(f(y), M,last(z),a)
  for all f, z, a, t with is_known(last(z),a)

# Bellman equation of the induced MDP
lemma induced_bellman: Q(M_plus,pi,s,a) =
  (r(M,s,a) + gamma P(V(M_plus,pi,y), M,s,a) if is_known(s,a) else Lambda)   for all M, pi, s, a, t
  by horizon, action_value, value, induced_reward, induced_mean, absorbing
# the induced MDP is optimistic
lemma optimism: V_star(M,s) <= V_star(M_plus,s)   for all M, s, t
  by horizon, action_value, value, action_values, optimal, largest, induced_bellman
# explore or exploit
lemma explore_or_exploit: W(t) >= V(M_plus,pi_t,state(t)) - Lambda (p(H,state(t)) + power(gamma,H))
  for all t, H
  by horizon, value, values, escape, present, follows, learner_bellman, next_history,
    induced_bellman
""")
