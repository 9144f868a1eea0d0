"""The basic bound."""

from sympy import Sum, sqrt

from ...check.chance import P as Pr
from ...check.chance import indicator, omega, where
from ...check.language.expressions import unevaluated
from ...symbols import A, H, K, S, delta
from .. import bounds
from .counting import all_visits, azuma_basic, sorted_firsts, sorted_roots
from .events import G_uniform, hoeffding_sets, on_uniform, union_uniform
from .mdp import regret
from .notation import *
from .optimistic import certificate, optimism_likely, surplus_ceiling, under_the_cap
from .ucbvi import bonus, few_visits, kernels, level, plan_ceiling, plan_ends, plan_floor, risk

with unevaluated():
    uniform_likely = lemma(
        "G₂ is likely",
        Pr(fails(G_uniform)) <= delta * (H - 1) / H,
        uses=[level, risk, union_uniform, hoeffding_sets],
    )
    basic_surplus = lemma(
        "basic surplus bound",
        surplus(*pair) <= basic_width(count(*pair)),
        [*pair, *run],
        [played, G_uniform],
        uses=[
            few_visits,
            bonus,
            plan_ends,
            kernels,
            on_uniform,
            plan_floor,
            plan_ceiling,
            under_the_cap,
            surplus_ceiling,
        ],
    )
    _n = really(met(h))
    first_visits = lemma(
        "first visits",
        Sum(indicator(_n < 1), episodes) <= S * A,
        [h, omega],
        [played],
        uses=[sorted_firsts],
    )
    pigeonhole = lemma(
        "pigeonhole",
        Sum(where(_n >= 1, 1 / sqrt(_n)), episodes) <= 2 * sqrt(S * A * K),
        [h, omega],
        [played],
        uses=[all_visits, sorted_roots],
    )
    basic_bound = lemma(
        "basic bound",
        Pr(R(K) > bounds.basic) <= 2 * delta,
        uses=[
            regret,
            level,
            azuma_basic,
            optimism_likely,
            certificate,
            uniform_likely,
            basic_surplus,
            first_visits,
            pigeonhole,
        ],
    )
