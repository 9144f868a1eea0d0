"""The basic bound."""

from .. import bounds
from .notation import THEORY

THEORY.declare({}, basic_bound=bounds.basic)
THEORY.state("""
let f table

# G₂ is likely
lemma uniform_likely: Pr(not G_2) <= delta (H - 1)/H
  by union_bound, level, risk, fixed_function, off_uniform
# total variation
lemma on_uniform: sum(max(frequency(h,s,a,y,n) - chance(h,s,a,y), 0) for y) <=
  sqrt(S L/(2n))   for all h, s, a, n with h <= H - 1, n <= K, G_2
  by kernels, on_every_set, numbered, worst
# every function at once
lemma every_function: |P_n(f(y)) - P(f(y))| <= H sqrt(S L/(2n))
  for all f, h, s, a, n with h <= H - 1, n <= K, G_2
  assuming bounded: 0 <= f(y) <= H   for all y
  by kernels, on_uniform
# basic surplus bound
lemma basic_surplus: surplus(h,s,a) <= basic_width(count(h,s,a))   for all h, s, a with h <= H, G_2
  by few_visits, bonus, plan_ends, plan_floor, plan_ceiling, every_function, under_the_cap,
    surplus_ceiling
# first visits
lemma first_visits: sum(indicator(n_k(h) < 1) for k) <= S A   for all h with h <= H
  by sorting
# pigeonhole
lemma pigeonhole: sum(1/sqrt(n_k(h)) for k if n_k(h) >= 1) <= 2 sqrt(S A K)
  for all h with h <= H
  by all_visits, sorting
# basic widths of one stage
lemma basic_stage: sum(basic_width(n_k(h)) for k) <=
  H S A + (1 + sqrt(S)) H sqrt(2S A K L)   for all h with h <= H
  by first_visits, pigeonhole
# basic bound
lemma basic_bound: Pr(R(K) > basic_bound) <= 2 delta
  by regret, level, realised_sums, draw_known, in_range, policy_known, counts,
    optimism_likely, certificate, uniform_likely, basic_surplus, basic_stage
""")
