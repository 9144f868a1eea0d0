"""Optimism, the surplus, and the regret certificate."""

from sympy import Abs, Eq, Sum

from ...check.chance import P as Pr
from ...check.language.expressions import unevaluated
from ...symbols import H, delta
from .events import G_optimism, hoeffding_values, on_optimism, union_optimism
from .mdp import (
    bellman,
    best_action,
    best_value,
    episode_regret,
    own_bellman,
    rewards,
    the_end,
    tower_Gamma,
    value_ceiling,
)
from .notation import *
from .ucbvi import (
    backup,
    bonus,
    cap,
    few_visits,
    greedy,
    largest,
    level,
    plan_ends,
    plan_floor,
    unvisited,
)

with unevaluated():
    optimism_likely = lemma(
        "G₁ is likely",
        Pr(fails(G_optimism)) <= delta * (H - 1) / H,
        uses=[level, union_optimism, hoeffding_values],
    )
    accurate = lemma(
        "error on V*",
        Abs(P_hat(V_star(h + 1, y), *pair) - P(V_star(h + 1, y), *pair)) <= b(*pair),
        [*pair, *run],
        [played, visited, G_optimism],
        uses=[the_end, few_visits, bonus, on_optimism],
    )
    optimism = lemma(
        "optimism",
        V_hat(h, s) >= V_star(h, s),
        [h, s, *run],
        [G_optimism, anywhere],
        uses=[
            bellman,
            best_value,
            best_action,
            the_end,
            backup,
            unvisited,
            largest,
            plan_ends,
            value_ceiling,
            accurate,
        ],
    )
    optimistic_Q = lemma(
        "optimism of Q̂",
        Q_hat(*pair) >= Q_star(*pair),
        [*pair, *run],
        [G_optimism, played],
        uses=[bellman, best_value, backup, unvisited, value_ceiling, accurate, optimism],
    )
    recursion = lemma(
        "surplus recursion",
        Eq(Gamma(h, s), surplus(*pair) + P(Gamma(h + 1, y), *pair)),
        [*pair, *run],
        [played, chosen],
        uses=[own_bellman, greedy],
    )
    certificate = lemma(
        "certificate",
        episode_regret <= Sum(E_k(surplus(h, state(h), action(h))), stages),
        run,
        [G_optimism],
        uses=[the_end, tower_Gamma, plan_ends, optimism, recursion],
    )
    under_the_cap = lemma(
        "surplus of a visited pair",
        surplus(*pair) <= b(*pair) + P_hat(V_hat(h + 1, y), *pair) - P(V_hat(h + 1, y), *pair),
        [*pair, *run],
        [played, visited],
        uses=[backup],
    )
    surplus_ceiling = lemma(
        "surplus is at most H",
        surplus(*pair) <= H,
        [*pair, *run],
        [played],
        uses=[rewards, plan_floor, cap],
    )
