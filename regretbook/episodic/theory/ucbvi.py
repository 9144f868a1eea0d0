"""UCB-VI's plan, and its range."""

from typing import Any

from sympy import And, Eq, Min, Sum, log, sqrt

from ...check.language.expressions import unevaluated
from ...symbols import A, H, K, L, S, delta
from .mdp import rewards
from .notation import *

with unevaluated():
    level = fact("log term", Eq(L, log(2 * K * H * S * A / delta)))
    risk = fact("δ is below 1", delta < 1)
    few_visits = fact("at most K visits", count(*pair) <= K, [*pair, *run], [played])
    bonus = fact(
        "bonus", Eq(b(*pair), H * sqrt(L / (2 * count(*pair)))), [*pair, *run], [played, visited]
    )
    backup = fact(
        "optimistic backup",
        Eq(Q_hat(*pair), Min(H, r(*pair) + P_hat(V_hat(h + 1, y), *pair) + b(*pair))),
        [*pair, *run],
        [played, visited],
    )
    unvisited = fact(
        "unvisited pair", Eq(Q_hat(*pair), H), [*pair, *run], [played, count(*pair) < 1]
    )
    largest = fact("V̂ is a maximum", Q_hat(*pair) <= V_hat(h, s), [*pair, *run], [played])
    greedy = fact("greedy", Eq(V_hat(h, s), Q_hat(*pair)), [*pair, *run], [played, chosen])
    plan_ends = fact("V̂ ends at 0", Eq(V_hat(H + 1, s), 0), [s, *run])
    _kernels: Any = (P, chance), (P_hat, seen)
    kernels = fact(
        "averages are sums",
        And(
            *(
                Eq(mean(f(h + 1, y), *pair), Sum(weight(*pair, y) * f(h + 1, y), (y, 1, S)))
                for mean, weight in _kernels
                for f in (V_hat, V_star)
            )
        ),
        [*pair, *run],
        [played, visited],
    )

    plan_floor = lemma(
        "V̂ is at least 0",
        V_hat(h, s) >= 0,
        [h, s, *run],
        [anywhere],
        uses=[rewards, bonus, backup, unvisited, largest, plan_ends],
    )
    cap = lemma("the cap", Q_hat(*pair) <= H, [*pair, *run], [played], uses=[backup, unvisited])
    plan_ceiling = lemma(
        "V̂ is at most H", V_hat(h, s) <= H, [h, s, *run], [anywhere], uses=[greedy, plan_ends, cap]
    )
