"""R-MAX's estimates, its good event, and its mistakes."""

from sympy import Eq, Function, Sum

from ...check.chance import Random, indicator, omega
from ...check.language.expressions import unevaluated
from ...notation import random_event
from ...symbols import H, L, epsilon, m
from .. import bounds
from .escapes import plus
from .notation import *

i, j, k = symbols("i j k", positive=True, integer=True)
reward = Random("reward", "X_{#3}(#1,#2)")
stack = Random("stack", "y_{#3}(#1,#2)", integer=True)
estimate = Random("estimate", r"\hat M")()
kept = Random("kept", r"\operatorname{kept}_{#1}", integer=True, nonnegative=True)
_member = Function("member", tex=r"#2 \in #1", real=True, event=True)
too_often = Random("too_often", "U^+", integer=True, positive=True)(s, a)
x = defined("x", "x", [L, m], lambda: bounds.accuracy)(L, m)

with unevaluated():
    G_1 = random_event("G_1")
    _in_set = indicator(Eq(_member(U, y), 1))

_excess = defined(
    "excess",
    r"(P_{\hat M} - P_{#1})(#4 \mid #2,#3)",
    [M, s, a, U, omega],
    lambda: P(_in_set, estimate, s, a) - P(_in_set, M, s, a),
)
_escapes = defined("Y", "Y_{#1}", [t, H, omega], lambda: indicator(kept(t + H) > kept(t)))
_mistakes = defined(
    "mistakes",
    r"\operatorname{mistakes}(#1 #2)",
    [n, H, M, epsilon, omega],
    lambda: Sum(indicator(loss(i + (k - 1) * H) > epsilon), (k, 1, n), (i, 1, H)),
)

THEORY.declare(
    vars(),
    M_hat_plus=plus(estimate),
    member=lambda numbered, each: Eq(_member(numbered, each), 1),
    excess=lambda numbered: _excess(M, s, a, numbered, omega),
    Y=lambda step: _escapes(step, H, omega),
    mistakes=_mistakes(n, H, M, epsilon, omega),
    log_term=bounds.log_term,
    least_m=bounds.rmax_samples,
    least_H=bounds.rmax_window,
    most_mistakes=bounds.rmax,
)
THEORY.state("""
let K nonnegative integer
let u positive
let Z[k] nonnegative integer random

# anytime Chernoff bound
fact chances: Pr(sum(E_t(Z(k), i + (k-1) H) for k in 1..K) > 2(sum(Z(k) for k in 1..K) + u)) <=
  exp(-u)   for all Z, i, H, K, u
  assuming trial: Z(k) <= 1   for all k
  assuming settled_in_turn: known(Z(k), i + k H)   for all k
""")
THEORY.state("""
let f(y) table

# a pair's rewards are independent
fact independent_rewards: independent(reward(s,a,j), j)   for all s, a, j
# a pair's next states are independent
fact independent_states: independent(stack(s,a,j), j)   for all s, a, j
# a sampled reward
fact sampled_reward: 0 <= reward(s,a,j) <= 1, E(reward(s,a,j)) = r(M,s,a)   for all s, a, j
# a sampled state
fact sampled_state: E(f(stack(s,a,j))) = P(f(y), M,s,a)   for all f, s, a, j
# estimated reward
fact estimated_reward: r(estimate,s,a) = sum(reward(s,a,j) for j in 1..m)/m   for all s, a
# estimated kernel
fact estimated_kernel: P(f(y), estimate,s,a) = sum(f(stack(s,a,j)) for j in 1..m)/m
  for all f, s, a
# R-MAX's policy
fact plans: pi_t = best(M_hat_plus)   for all t
# samples kept
fact samples_kept: kept(t) <= kept(t+H) <= m S A   for all t
# the samples are seen
standing fact kept_known: known(kept(t), t)   for all t
# an escape adds a sample
fact escape_chance: p(H,state(t)) = E_t(Y(t), t)   for all t

# R-MAX's log term
fact level: L = log_term
# samples of a known pair
fact enough_samples: m = ceil(least_m)
# window
fact long_window: H = ceil(least_H)
# accurate rewards
fact on_rewards: |r(estimate,s,a) - r(M,s,a)| <= x   for all s, a with G_1
# accurate sets
fact on_sets: excess(U) <= x   for all s, a, U with U <= 2^S - 2, G_1
# inaccurate estimates
fact off_accurate: (some(|r(estimate,s,a) - r(M,s,a)| > x for s, a) or
  some(excess(U) > x for s, a, U))   with not G_1
# states seen too often
fact overcounted: too_often <= 2^S - 2,
  indicator(member(too_often,y)) = indicator(chance(estimate,s,a,y) > chance(M,s,a,y))
  for all s, a, y with sum(|chance(estimate,s,a,y) - chance(M,s,a,y)| for y) > 0

# one estimated reward
lemma one_reward: Pr(|r(estimate,s,a) - r(M,s,a)| > x) <= 2 exp(-L)   for all s, a
  by hoeffding_bounded, independent_rewards, sampled_reward, estimated_reward
# one estimated set
lemma one_set: Pr(excess(U) > x) <= exp(-L)   for all s, a, U
  by hoeffding_bounded, independent_states, sampled_state, estimated_kernel
# the estimates are accurate
lemma accurate: Pr(not G_1) <= delta/2
  by union_bound, level, off_accurate, one_reward, one_set
# accurate kernels
lemma close_rows: sum(|chance(estimate,s,a,y) - chance(M,s,a,y)| for y) <= 2x
  for all s, a with G_1
  by kernel, on_sets, overcounted
# accurate optimistic kernels
lemma close_models: sum(|chance(M_plus,s,a,y) - chance(M_hat_plus,s,a,y)| for y) <= 2x
  for all s, a, t with G_1
  by induced_kernel, close_rows
# a mistake makes an escape likely
lemma likely_escape: loss(t) <= 3 epsilon/4 + Lambda E_t(Y(t), t)   for all t with G_1
  by horizon, simulation, simulation_optimal, induced_reward, optimism, explore_or_exploit, plans,
    escape_chance, enough_samples, long_window, on_rewards, close_models
# R-MAX is PAC-MDP
lemma few_mistakes: Pr(mistakes > most_mistakes) <= delta
  for all n with epsilon < Lambda, delta < 1
  by one_term, union_bound, chances, samples_kept, kept_known, accurate, likely_escape
""")
