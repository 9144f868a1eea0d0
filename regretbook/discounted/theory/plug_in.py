"""The plug-in estimate of Q*, from n samples of each pair of a generative model.

A state or an action outside its range stands for the nearest one inside it.
"""

from typing import TYPE_CHECKING, Any

from sympy import Abs, Function, symbols

from ... import check, probability
from ... import symbols as _symbols
from ...check.chance import Random, omega
from ...check.front.theories import Stated, Theory
from ...check.language.expressions import unevaluated
from ...notation import defined, random_event, real_table
from ...symbols import A, L, S, delta, n
from .. import plug_in_bounds as bounds
from ..bounds import Lambda, gamma

s, a, y = symbols("s a y", integer=True)
j = symbols("j", positive=True, integer=True)

THEORY = Theory("plug-in", __name__, ranges=((s, 1, S), (a, 1, A)), parent=probability.THEORY)

r = real_table("r", "r(#1,#2)")
V_star, Q_star = real_table("V_star", "V^*(#1)"), real_table("Q_star", "Q^*(#1,#2)")
pi_star = Function("pi_star", tex=r"\pi^*(#1)", integer=True)
sigma = real_table("sigma", r"\sigma(#1,#2)", nonnegative=True)
_P = check.average("P", over=y, tex="P#0(#1,#2)")

stack = Random("stack", "y_{#3}(#1,#2)", integer=True)
V_hat, Q_hat = Random("V_hat", r"\hat V^*(#1)"), Random("Q_hat", r"\hat Q^*(#1,#2)")
pi_hat = Random("pi_hat", r"\hat\pi(#1)", integer=True)
_P_hat = check.average("P_hat", over=y, tex=r"\hat P#0(#1,#2)")
_P_hat.table.hidden = 1


def _mean(f: Any, *pair: Any) -> Any:
    return _P(f, *(pair or (s, a)))


def _empirical_mean(f: Any, *pair: Any) -> Any:
    return _P_hat(f, *(pair or (s, a)), omega)


#: The largest error of Q̂*, and a pair that has it.
error = Random("error", r"\lVert \hat Q^* - Q^* \rVert_\infty")()
s_bar, a_bar = (Random(f"{x}_bar", rf"\bar {x}", integer=True)() for x in "sa")
#: A pair at which the potential is largest.
s_top, a_top = (Random(f"{x}_top", rf"{x}^\circ", integer=True)() for x in "sa")

kappa = defined("kappa", r"\kappa", [Lambda, L, n], lambda: bounds.weight)(Lambda, L, n)
_b = defined(
    "b",
    "b(#1,#2)",
    [s, a, Lambda, L, n],
    lambda: bounds.bernstein_radius.xreplace({_symbols.sigma: sigma(s, a)}),
)
_noise = defined(
    "noise",
    r"\operatorname{noise}(#1,#2)",
    [s, a, omega],
    lambda: _empirical_mean(V_star(y)) - _mean(V_star(y)),
)
_undershoot = defined(
    "undershoot",
    r"\operatorname{undershoot}(#1,#2)",
    [s, a, omega],
    lambda: _mean(V_star(y) ** 2) - _empirical_mean(V_star(y) ** 2),
)
_potential = defined(
    "Phi",
    r"\Phi(#1,#2)",
    [s, a, Lambda, L, n, omega],
    lambda: Abs(Q_hat(s, a) - Q_star(s, a)) + kappa * Q_star(s, a) ** 2,
)
_noise.hidden, _undershoot.hidden, _b.hidden, _potential.hidden = 1, 1, 3, 4

with unevaluated():
    G_1, G_2 = random_event("G_1"), random_event("G_2")

THEORY.declare(
    vars(),
    P=_mean,
    P_hat=_empirical_mean,
    noise=lambda *pair: _noise(*pair, omega),
    undershoot=lambda *pair: _undershoot(*pair, omega),
    b=lambda *pair: _b(*pair, Lambda, L, n),
    Phi=lambda *pair: _potential(*pair, Lambda, L, n, omega),
    Lambda=Lambda,
    gamma=gamma,
    delta=delta,
    log_term=bounds.log_term,
    radius=bounds.hoeffding_radius,
    crude_bound=bounds.crude,
    error_bound=bounds.error,
)
THEORY.state("""
let f(y) table

# Λ, from the discount
fact horizon: Lambda (1 - gamma) = 1
# known rewards are at most 1
fact rewards: r(s,a) <= 1   for all s, a
# discounted Bellman equation for Q*
fact bellman: Q_star(s,a) = r(s,a) + gamma P(V_star(y))   for all s, a
# discounted V* is the largest Q*
fact greedy: Q_star(s,a) <= V_star(s), V_star(s) = Q_star(s,pi_star(s))   for all s, a
# range of discounted V*
standing fact values: 0 <= V_star(s) <= Lambda   for all s
# range of discounted Q*
standing fact action_values: 0 <= Q_star(s,a) <= Lambda   for all s, a
# a generative model's samples are independent
fact independent_samples: independent(stack(s,a,j), j)   for all s, a, j
# a generative model's sample
fact sampled: E(f(stack(s,a,j))) = P(f(y))   for all f, s, a, j
# the plug-in kernel
fact empirical: P_hat(f(y)) = sum(f(stack(s,a,j)) for j in 1..n)/n   for all f, s, a
# the plug-in Bellman equation
fact empirical_bellman: Q_hat(s,a) = r(s,a) + gamma P_hat(V_hat(y))   for all s, a
# the plug-in policy
fact empirical_greedy: Q_hat(s,a) <= V_hat(s), V_hat(s) = Q_hat(s,pi_hat(s))   for all s, a
# range of the plug-in estimate
fact empirical_values: 0 <= Q_hat(s,a) <= Lambda   for all s, a
# the plug-in's log term
fact level: L = log_term
# the plug-in's largest error
fact largest: |Q_hat(s,a) - Q_star(s,a)| <= error   for all s, a
# the plug-in's worst pair
fact attained: error = |Q_hat(s_bar,a_bar) - Q_star(s_bar,a_bar)|
# on the plug-in's Hoeffding event
fact on_hoeffding: |noise(s,a)| <= radius   for all s, a with G_1
# off the plug-in's Hoeffding event
fact off_hoeffding: some(|noise(s,a)| > radius for s, a)   with not G_1
# variance of the next discounted value
fact variance: sigma(s,a)^2 = P(V_star(y)^2) - P(V_star(y))^2   for all s, a
# on the plug-in's Bernstein event
fact on_bernstein: |noise(s,a)| <= b(s,a), undershoot(s,a) <= 2 Lambda b(s,a)
  for all s, a with G_2
# off the plug-in's Bernstein event
fact off_bernstein: (some(|noise(s,a)| > b(s,a) for s, a) or
  some(undershoot(s,a) > 2 Lambda b(s,a) for s, a))   with not G_2
# the plug-in's largest potential
fact top: Phi(s,a) <= Phi(s_top,a_top)   for all s, a
""")
THEORY.state("""
let f(y) table
let u nonnegative
let B positive

# the plug-in's error recursion
lemma recursion: |Q_hat(s,a) - Q_star(s,a)| <= |noise(s,a)| + gamma P_hat(|V_hat(y) - V_star(y)|)
  for all s, a
  by horizon, bellman, empirical_bellman
# the plug-in's Hoeffding event is likely
lemma hoeffding_likely: Pr(not G_1) <= delta
  by union_bound, hoeffding_bounded, values, independent_samples, sampled, empirical, level,
    off_hoeffding
# crude bound for the plug-in
lemma crude: Pr(error > crude_bound) <= delta
  by horizon, greedy, empirical_greedy, largest, attained, on_hoeffding, recursion, hoeffding_likely

# variance of one discounted step
lemma one_step: sigma(s,a)^2 <= gamma P(V_star(y)^2) - Q_star(s,a)^2 + 2 Lambda   for all s, a
  by horizon, rewards, bellman, values, action_values, variance

# variance of the squared value
lemma squares: P(V_star(y)^4) - P(V_star(y)^2)^2 <= (2 Lambda sigma(s,a))^2   for all s, a
  by values, variance
# Bernstein for a generative model
lemma one_function: Pr(P_hat(f(y)) - P(f(y)) >= u sqrt(2L/n) + 2B L/(3n)) <= exp(-L)
  for all f, s, a, u, B with P(f(y)^2) - P(f(y))^2 <= u^2
  assuming bounded: f(y) - P(f(y)) <= B   for all y
  by bernstein, independent_samples, sampled, empirical
# the plug-in's noise at one pair
lemma one_mean: Pr(|noise(s,a)| > b(s,a)) <= 2 exp(-L)   for all s, a
  by values, variance, one_function
# the plug-in's undershoot at one pair
lemma one_square: Pr(undershoot(s,a) > 2 Lambda b(s,a)) <= exp(-L)   for all s, a
  by values, one_function, squares
# the plug-in's Bernstein event is likely
lemma bernstein_likely: Pr(not G_2) <= delta
  by union_bound, level, off_bernstein, one_mean, one_square

# the plug-in's potential at a state
lemma at_a_state: |V_hat(s) - V_star(s)| + kappa V_star(s)^2 <= Phi(s_top,a_top)
  for all s with kappa Lambda <= 1/4
  by greedy, values, empirical_greedy, top
# the plug-in's potential is small
lemma potential: Phi(s,a) <= 4 kappa Lambda^2   for all s, a with G_2, kappa Lambda <= 1/4
  by horizon, on_bernstein, top, recursion, one_step, at_a_state
# error of the plug-in estimate
lemma accurate: Pr(error > error_bound) <= delta
  by action_values, empirical_values, attained, bernstein_likely, potential
""")
globals().update(THEORY.names)

if TYPE_CHECKING:

    def __getattr__(name: str) -> Stated: ...
