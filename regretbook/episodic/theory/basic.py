"""The basic bound."""

from .. import bounds
from .notation import THEORY

THEORY.declare({}, basic_bound=bounds.basic)
THEORY.state("""
# G₂ is likely
lemma uniform_likely: Pr(not G_2) <= delta (H - 1)/H
  by level, risk, union_uniform, hoeffding_sets
# basic surplus bound
lemma basic_surplus: surplus(h,s,a) <= basic_width(count(h,s,a))   for all h, s, a with h <= H, G_2
  by few_visits, bonus, plan_ends, kernels, plan_floor, plan_ceiling, on_uniform, under_the_cap,
    surplus_ceiling
# first visits
lemma first_visits: sum(indicator(n_k(h) < 1) for k) <= S A   for all h with h <= H
  by sorted_firsts
# pigeonhole
lemma pigeonhole: sum(1/sqrt(n_k(h)) for k if n_k(h) >= 1) <= 2 sqrt(S A K)
  for all h with h <= H
  by all_visits, sorted_roots
# basic widths of one stage
lemma basic_stage: sum(basic_width(n_k(h)) for k) <=
  H S A + (1 + sqrt(S)) H sqrt(2S A K L)   for all h with h <= H
  by first_visits, pigeonhole
# basic bound
lemma basic_bound: Pr(R(K) > basic_bound) <= 2 delta
  by regret, level, azuma_basic, optimism_likely, certificate, uniform_likely, basic_surplus,
    basic_stage
""")
