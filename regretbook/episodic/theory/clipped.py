"""The gap-dependent bound, by clipping. Its facts need an MDP that has a gap above 0."""

from sympy import Sum, Symbol, symbols

from ...check.chance import where
from ...check.language.expressions import unevaluated
from ...symbols import H
from .. import bounds
from .notation import *

#: A pair whose gap is the least.
h_0, (s_0, a_0) = Symbol("h_0", positive=True, integer=True), symbols("s_0 a_0", integer=True)

with unevaluated():
    _costs = Sum(where(reachable(h, s), g(floored_gap(*pair))), actions, states)
    _total = Sum(rho ** (h - 1) * _costs, stages)
    C_gap = defined("C_gap", r"C_{\mathrm{gap}}", [H], lambda: _total)(H)
    THEORY.declare(vars(), gap_dependent=bounds.gap_dependent.xreplace({bounds.total_cost: C_gap}))

THEORY.state("""
# least gap
fact least_gap: gap(h,s,a) >= Delta_min
  for all h, s, a with h <= H, reachable(h,s), gap(h,s,a) > 0
# a gap is least
fact some_gap: h_0 <= H, Delta_min = gap(h_0,s_0,a_0)
# the start is reachable
standing fact starts_reachable: reachable(1,state(1))
# next states are reachable
fact stays_reachable: P(loss) = P(loss(h+1,y) if reachable(h+1,y) else 0)
  for all h, s, a with h <= H, reachable(h,s)
# unreachable pair
fact never_visited: visits(h,s,a) = 0   for all h, s, a with h <= H, not reachable(h,s)
# clipped charge
fact charge: z(h,s,a) = clip(width(count(h,s,a)), floored_gap(h,s,a)/(4H))
  for all h, s, a with h <= H
# U ends at 0
fact U_ends: U(H+1,s) = 0   for all s
# definition of U
fact U_recursion: U(h,s) = z(h,s,a) + rho P(U)   for all h, s, a with h <= H, a = pi(h,s)

# the gap is below Γ
lemma gap_below: gap(h,s,a) <= Gamma(h,s)   for all h, s, a with h <= H, a = pi(h,s), G_1
  by bellman, own_bellman, optimal, optimism
# clipping
lemma clipping: Gamma(h,s) <= clip(width(count(h,s,a)), gap(h,s,a)/(4H)) + rho P(Gamma)
  for all h, s, a with h <= H, a = pi(h,s), G_1, G_3
  by optimal, optimism, local_recursion, gap_below
# the largest weight
lemma largest_weight: rho^H <= exp(5/4)
# sum of the weights
lemma weights: sum(rho^(h-1) for h) <= 2H
  by largest_weight
# U is at least 0
standing lemma U_floor: U(h,s) >= 0   for all h, s with h <= H + 1
  by charge, U_ends, U_recursion
# mean of U
lemma mean_of_U: E_k(U(1)) = E_k(Z_clipped)
  by tower, U_ends, U_recursion
# unrolled
lemma unrolled: Gamma(h,s) <= U(h,s) + Delta_min/2   for all h, s with h <= H, G_1, G_3
  by the_end, plan_ends, charge, U_ends, U_recursion, clipping, largest_weight
# at a mistake
lemma at_a_mistake: Gamma(h,s) <= 2U(h,s)
  for all h, s, a with h <= H, a = pi(h,s), reachable(h,s), gap(h,s,a) > 0, G_1, G_3
  by least_gap, gap_below, unrolled
# clipped certificate
lemma clipped_certificate: episode_regret <= 2E_k(Z_clipped)   with G_1, G_3
  by bellman, own_bellman, the_end, optimism, starts_reachable, stays_reachable, charge, U_ends,
    U_recursion, U_floor, mean_of_U, at_a_mistake
# the last charge
lemma last_charge: width(n) < Delta/(4H)   for all n, Delta with n > N(Delta)
# stopped sum of roots
lemma stopped_roots: sum(1/sqrt(j) for j in 0..M-1 if 1 <= j <= x) <= 2 sqrt(x)
  for all M, x with x >= 1
# stopped harmonic sum
lemma stopped_inverses: sum(1/j for j in 0..M-1 if 1 <= j <= x) <= 1 + ln(x)
  for all M, x with x >= 1
# one pair's cost
lemma pair_cost: sum(clip(width(j), Delta/(4H)) for j in 0..M-1) <= g(Delta)
  for all Delta, M with Delta <= H
  by level, risk, long_level, last_charge, stopped_roots, stopped_inverses
# all the charges
lemma all_charges: sum(really(Z_clipped) for k) <= C_gap
  by rewards, bellman, policy_floor, optimal, value_ceiling, sorting, some_gap, never_visited,
    charge, pair_cost
# gap-dependent bound
lemma gap_dependent: Pr(R(K) > gap_dependent) <= 2 delta
  by regret, level, multiplicative, draw_known, in_range, policy_known, counts,
    optimism_likely, bernstein_likely, charge, weights,
    clipped_certificate, all_charges
""")
