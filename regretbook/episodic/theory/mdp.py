"""The MDP, a policy's values, and their ranges."""

from .notation import THEORY

THEORY.state("""
let f table

# rewards
standing fact rewards: 0 <= r(h,s,a) <= 1   for all h, s, a with h <= H
# Bellman equation
fact bellman: Q_star(h,s,a) = r(h,s,a) + P(V_star)   for all h, s, a with h <= H
# V* is a maximum
standing fact best_value: Q_star(h,s,a) <= V_star(h,s)   for all h, s, a with h <= H
# V* is attained
fact best_action: V_star(h,s) = Q_star(h,s,pi_star(h,s))   for all h, s with h <= H
# policy's Bellman equation
fact own_bellman: V_pi(h,s) = r(h,s,a) + P(V_pi)   for all h, s, a with h <= H, a = pi(h,s)
# nothing after stage H
fact the_end: V_star(H+1,s) = 0, V_pi(H+1,s) = 0   for all s
# episodic regret
fact regret: R(K) = sum(episode_regret for k)
# tower rule along a path
fact tower: E_k(P(f(y), h,state(h),action(h))) = E_k(f(state(h+1)))   for all f, h with h <= H

# values are at least 0
standing lemma policy_floor: V_pi(h,s) >= 0   for all h, s with h <= H + 1
  by rewards, own_bellman, the_end
# V* is optimal
standing lemma optimal: V_pi(h,s) <= V_star(h,s)   for all h, s with h <= H + 1
  by bellman, best_value, own_bellman, the_end
# V* is at most H
standing lemma value_ceiling: V_star(h,s) <= H + 1 - h   for all h, s with h <= H + 1
  by rewards, bellman, best_action, the_end
""")
