"""The improved bound, by Bernstein's inequality."""

from .. import bounds
from .notation import THEORY

THEORY.declare({}, improved_bound=bounds.improved)
THEORY.state("""
# error on one next state
lemma one_state: Pr(error_on_state > state_radius) <= 2 exp(-iota)
  for all h, s, a, y, n with h <= H, 1 <= y <= S
  by bernstein, independent_moves, chances, frequencies
# G₃ is likely
lemma bernstein_likely: Pr(not G_3) <= delta (H - 1)/H
  by union_bound, level, long_level, off_bernstein, one_state
# transition bound
lemma transition_bound: P_hat(excess) - P(excess) <= 2H^2 S iota/count(h,s,a) + P(excess)/H
  for all h, s, a with h <= H, count(h,s,a) >= 1, G_1, G_3
  by the_end, policy_floor, optimal, few_visits, plan_ends, kernels, plan_ceiling, on_bernstein,
    optimism
# surplus bound
lemma improved_surplus: surplus(h,s,a) <= width(count(h,s,a)) + P(Gamma)/H
  for all h, s, a with h <= H, G_1, G_3
  by optimal, bonus, accurate, optimism, under_the_cap, surplus_ceiling, transition_bound
# local recursion
lemma local_recursion: Gamma(h,s) <= width(count(h,s,a)) + (1 + 1/H) P(Gamma)
  for all h, s, a with h <= H, a = pi(h,s), G_1, G_3
  by recursion, improved_surplus
# improved certificate
lemma improved_certificate: episode_regret <= E_k(Z_improved)   with G_1, G_3
  by the_end, tower, plan_ends, optimism, local_recursion
# compounding
lemma compounding: sum(weight(h) for h) <= (e - 1) H
# harmonic sum
lemma harmonic: sum(1/n_k(h) for k if n_k(h) >= 1) <= S A (1 + ln(K))
  for all h with h <= H
  by few_in_all, sorting
# widths of one stage
lemma improved_stage: sum(width(n_k(h)) for k) <=
  H S A + H sqrt(8S A K L) + 2H^2 S^2 A iota (1 + ln(K))   for all h with h <= H
  by first_visits, pigeonhole, harmonic
# improved bound
lemma improved_bound: Pr(R(K) > improved_bound) <= 2 delta
  by regret, level, realised_sums, draw_known, in_range, policy_known, counts,
    optimism_likely, bernstein_likely, improved_certificate,
    compounding, improved_stage
""")
