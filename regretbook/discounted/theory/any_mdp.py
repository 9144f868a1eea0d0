"""Values in a discounted MDP, the simulation lemma, and any learner's regret."""

from sympy import Function

from ...check.chance import Random
from .. import bounds
from .notation import *

#: A state at which a policy's value in one MDP is furthest above its value in another.
worst = Function("worst", tex=r"\bar s", integer=True)
R = Random("R", "R(#1)")

THEORY.declare(vars(), simulation_bound=bounds.simulation)
THEORY.state("""
let f(y) table
let X random

# effective horizon
fact horizon: Lambda (1 - gamma) = 1
# mean at the next state
fact kernel: P(f(y), M,s,a) = sum(chance(M,s,a,y) f(y) for y)   for all f, M, s, a
# discounted Bellman equation for Q
fact action_value: Q(M,pi,s,a) = r(M,s,a) + gamma P(V(M,pi,y), M,s,a)   for all M, pi, s, a
# discounted Bellman equation for V
fact value: V(M,pi,s) = act(Q(M,pi,s,a), pi,s)   for all M, pi, s
# range of V
standing fact values: 0 <= V(M,pi,s) <= Lambda   for all M, pi, s
# Q is at most Λ
fact action_values: Q(M,pi,s,a) <= Lambda   for all M, pi, s, a
# no policy beats V*
fact optimal: V(M,pi,s) <= V_star(M,s)   for all M, pi, s
# largest difference
fact largest: V(M,pi,s) - V(M_hat,pi,s) <=
  V(M,pi,worst(M,M_hat,pi)) - V(M_hat,pi,worst(M,M_hat,pi))   for all M, M_hat, pi, s
# a learner's value
fact learner_values: 0 <= W(t) <= V_star(M,state(t))   for all t
# a gap and the next loss
fact losses: loss(t) = E_t(gap(M,state(t),action(t)), t) + gamma E_t(loss(t+1), t)   for all t
# the state is seen
standing fact state_known: known(state(t), t)   for all t
# the mean of what is known
fact settled: E_t(X, t) = X   for all X, t
  assuming by_then: known(X, t)
# regret without restarts
fact regret: R(T) = sum(gap(M,state(t),action(t)) for t)
""")

_CLOSE = """
  assuming close_rewards: |r(M,s,a) - r(M_hat,s,a)| <= alpha   for all s, a
  assuming close_kernels: sum(|chance(M,s,a,y) - chance(M_hat,s,a,y)| for y) <= beta   for all s, a
"""
THEORY.state(f"""
let N nonnegative

# simulation lemma, one side
lemma simulation_above: V(M,pi,s) - V(M_hat,pi,s) <= simulation_bound
  for all M, M_hat, pi, s, alpha, beta {_CLOSE}
  by horizon, kernel, action_value, value, values, largest
# simulation lemma
lemma simulation: |V(M,pi,s) - V(M_hat,pi,s)| <= simulation_bound
  for all M, M_hat, pi, s, alpha, beta {_CLOSE}
  by simulation_above
# simulation lemma for V*
lemma simulation_optimal: |V_star(M,s) - V_star(M_hat,s)| <= simulation_bound
  for all M, M_hat, s, alpha, beta {_CLOSE}
  by optimal, simulation

# regret is at most the losses
lemma regret_by_losses: R(T) <= sum(loss(t) for t)
  assuming no_coins: known(action(t), t)   for all t
  by learner_values, losses, state_known, settled, regret
# losses, from the mistakes
lemma losses_by_mistakes: sum(loss(t) for t) <= Lambda N + epsilon T
  for all N with sum(indicator(loss(t) > epsilon) for t) <= N
  by values, learner_values
""")
