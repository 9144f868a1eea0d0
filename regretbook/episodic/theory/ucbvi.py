"""UCB-VI's plan, and its range."""

from .notation import THEORY

THEORY.state("""
# log term
fact level: L = ln(2K H S A/delta)
# δ is below 1
standing fact risk: delta < 1
# at most K visits
standing fact few_visits: count(h,s,a) <= K   for all h, s, a with h <= H
# bonus
fact bonus: b(h,s,a) = H sqrt(L/(2 count(h,s,a)))   for all h, s, a with h <= H, count(h,s,a) >= 1
# optimistic backup
fact backup: Q_hat(h,s,a) = min(H, r(h,s,a) + P_hat(V_hat) + b(h,s,a))
  for all h, s, a with h <= H, count(h,s,a) >= 1
# unvisited pair
fact unvisited: Q_hat(h,s,a) = H   for all h, s, a with h <= H, count(h,s,a) < 1
# V̂ is a maximum
fact largest: Q_hat(h,s,a) <= V_hat(h,s)   for all h, s, a with h <= H
# greedy
fact greedy: V_hat(h,s) = Q_hat(h,s,a)   for all h, s, a with h <= H, a = pi(h,s)
# V̂ ends at 0
fact plan_ends: V_hat(H+1,s) = 0   for all s

# V̂ is at least 0
standing lemma plan_floor: V_hat(h,s) >= 0   for all h, s with h <= H + 1
  by rewards, bonus, backup, unvisited, largest, plan_ends
# the cap
lemma cap: Q_hat(h,s,a) <= H   for all h, s, a with h <= H
  by backup, unvisited
# V̂ is at most H
standing lemma plan_ceiling: V_hat(h,s) <= H   for all h, s with h <= H + 1
  by greedy, plan_ends, cap
""")
