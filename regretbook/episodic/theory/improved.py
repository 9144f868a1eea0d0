"""The improved bound, by Bernstein's inequality."""

from sympy import Sum, log

from ...check.chance import P as Pr
from ...check.chance import omega, where
from ...check.language.expressions import unevaluated
from ...symbols import A, H, K, S, delta, iota
from .. import bounds
from .basic import first_visits, pigeonhole
from .counting import azuma_improved, few_in_all, sorted_inverses
from .events import G_bernstein, G_optimism, bernstein, long_level, on_bernstein, union_bernstein
from .mdp import optimal, policy_floor, regret, the_end, tower_Gamma
from .notation import *
from .optimistic import (
    accurate,
    optimism,
    optimism_likely,
    recursion,
    surplus_ceiling,
    under_the_cap,
)
from .ucbvi import bonus, few_visits, kernels, level, plan_ceiling, plan_ends

with unevaluated():
    good = [G_optimism, G_bernstein]
    bernstein_likely = lemma(
        "G₃ is likely",
        Pr(fails(G_bernstein)) <= delta * (H - 1) / H,
        uses=[level, long_level, union_bernstein, bernstein],
    )
    transition_bound = lemma(
        "transition bound",
        P_hat(excess(h + 1, y), *pair) - P(excess(h + 1, y), *pair)
        <= 2 * H**2 * S * iota / count(*pair) + P(excess(h + 1, y), *pair) / H,
        [*pair, *run],
        [played, visited, *good],
        uses=[
            the_end,
            few_visits,
            plan_ends,
            kernels,
            on_bernstein,
            policy_floor,
            optimal,
            plan_ceiling,
            optimism,
        ],
    )
    improved_surplus = lemma(
        "surplus bound",
        surplus(*pair) <= width(count(*pair)) + P(Gamma(h + 1, y), *pair) / H,
        [*pair, *run],
        [played, *good],
        uses=[bonus, optimal, accurate, optimism, under_the_cap, surplus_ceiling, transition_bound],
    )
    local_recursion = lemma(
        "local recursion",
        Gamma(h, s) <= width(count(*pair)) + (1 + 1 / H) * P(Gamma(h + 1, y), *pair),
        [*pair, *run],
        [played, chosen, *good],
        uses=[recursion, improved_surplus],
    )
    _n = really(met(h))
    harmonic = lemma(
        "harmonic sum",
        Sum(where(_n >= 1, 1 / _n), episodes) <= S * A * (1 + log(K)),
        [h, omega],
        [played],
        uses=[few_in_all, sorted_inverses],
    )
    improved_bound = lemma(
        "improved bound",
        Pr(R(K) > bounds.improved) <= 2 * delta,
        uses=[
            the_end,
            regret,
            tower_Gamma,
            level,
            plan_ends,
            azuma_improved,
            optimism_likely,
            optimism,
            first_visits,
            pigeonhole,
            bernstein_likely,
            local_recursion,
            harmonic,
        ],
    )
