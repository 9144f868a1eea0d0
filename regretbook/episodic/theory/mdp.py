"""The MDP, a policy's values, and their ranges."""

from typing import Any

from sympy import And, Eq, Sum

from ...check.chance import omega
from ...check.language.expressions import unevaluated
from ...symbols import H, K
from .notation import *


def _markov(name: str, f: Any) -> Any:
    onward = P(f(h + 1, y), h, state(h), action(h))
    statement = Eq(E_k(onward), E_k(f(h + 1, state(h + 1))))
    return fact(f"tower rule for {name}", statement, [h, *run], [h <= H])


with unevaluated():
    rewards = fact("rewards", And(r(*pair) >= 0, r(*pair) <= 1), pair, [played])
    bellman = fact(
        "Bellman equation", Eq(Q_star(*pair), r(*pair) + P(V_star(h + 1, y), *pair)), pair, [played]
    )
    best_value = fact("V* is a maximum", Q_star(*pair) <= V_star(h, s), pair, [played])
    best_action = fact(
        "V* is attained", Eq(V_star(h, s), Q_star(h, s, pi_star(h, s))), [h, s], [played]
    )
    own_bellman = fact(
        "policy's Bellman equation",
        Eq(V_pi(h, s), r(*pair) + P(V_pi(h + 1, y), *pair)),
        [*pair, *run],
        [played, chosen],
    )
    the_end = fact(
        "nothing after stage H", And(Eq(V_star(H + 1, s), 0), Eq(V_pi(H + 1, s), 0)), [s, *run]
    )
    episode_regret = E_k(V_star(1, state(1)) - V_pi(1, state(1)))
    regret = fact("episodic regret", Eq(R(K), Sum(episode_regret, episodes)), [omega])
    tower_Gamma, tower_U = _markov("Γ", Gamma), _markov("U", U)

    policy_floor = lemma(
        "values are at least 0",
        V_pi(h, s) >= 0,
        [h, s, *run],
        [anywhere],
        uses=[rewards, own_bellman, the_end],
    )
    optimal = lemma(
        "V* is optimal",
        V_pi(h, s) <= V_star(h, s),
        [h, s, *run],
        [anywhere],
        uses=[bellman, best_value, own_bellman, the_end],
    )
    value_ceiling = lemma(
        "V* is at most H",
        V_star(h, s) <= H + 1 - h,
        [h, s],
        [anywhere],
        uses=[rewards, bellman, best_action, the_end],
    )
