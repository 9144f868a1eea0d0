"""The gap-dependent bound, by clipping. Its facts need an MDP that has a gap above 0."""

from sympy import And, Eq, Sum, Symbol, symbols

from ...check.chance import P as Pr
from ...check.chance import omega, where
from ...check.language.expressions import unevaluated
from ...symbols import Delta, H, K, delta
from .. import bounds
from .counting import multiplicative, sorted_clips
from .events import G_optimism, long_level
from .improved import bernstein_likely, good, local_recursion
from .mdp import (
    bellman,
    episode_regret,
    optimal,
    own_bellman,
    policy_floor,
    regret,
    rewards,
    the_end,
    tower_U,
    value_ceiling,
)
from .notation import *
from .optimistic import optimism, optimism_likely
from .ucbvi import level, plan_ends, risk

with unevaluated():
    least_gap = fact(
        "least gap", gap(*pair) >= Delta_min, pair, [played, reachable(h, s), gap(*pair) > 0]
    )
    at_least_gap = {h: Symbol("h_0", positive=True, integer=True)} | dict(
        zip((s, a), symbols("s_0 a_0", integer=True), strict=True)
    )
    some_gap = fact(
        "a gap is least", And(at_least_gap[h] <= H, Eq(Delta_min, gap(*at_least_gap.values())))
    )
    starts_reachable = fact("the start is reachable", reachable(1, state(1)), [path])
    stays_reachable = fact(
        "next states are reachable",
        Eq(P(loss(h + 1, y), *pair), P(where(reachable(h + 1, y), loss(h + 1, y)), *pair)),
        [*pair, *run],
        [played, reachable(h, s)],
    )
    never_visited = fact(
        "unreachable pair", Eq(visits(*pair), 0), [*pair, omega], [played, fails(reachable(h, s))]
    )
    U_ends = fact("U ends at 0", Eq(U(H + 1, s), 0), [s, *run])
    U_recursion = fact(
        "definition of U",
        Eq(U(h, s), z(*pair) + rho * P(U(h + 1, y), *pair)),
        [*pair, *run],
        [played, chosen],
    )

    gap_below = lemma(
        "the gap is below Γ",
        gap(*pair) <= Gamma(h, s),
        [*pair, *run],
        [played, chosen, G_optimism],
        uses=[bellman, own_bellman, optimal, optimism],
    )
    clipping = lemma(
        "clipping",
        Gamma(h, s)
        <= clip(width(count(*pair)), gap(*pair) / (4 * H)) + rho * P(Gamma(h + 1, y), *pair),
        [*pair, *run],
        [played, chosen, *good],
        uses=[optimal, optimism, local_recursion, gap_below],
    )
    unrolled = lemma(
        "unrolled",
        Gamma(h, s) <= U(h, s) + Delta_min / 2,
        [h, s, *run],
        [played, *good],
        uses=[the_end, plan_ends, U_ends, U_recursion, clipping],
    )
    at_a_mistake = lemma(
        "at a mistake",
        Gamma(h, s) <= 2 * U(h, s),
        [*pair, *run],
        [played, chosen, reachable(h, s), gap(*pair) > 0, *good],
        uses=[least_gap, gap_below, unrolled],
    )
    clipped_certificate = lemma(
        "clipped certificate",
        episode_regret <= 2 * E_k(clipped_charge.Z),
        run,
        good,
        uses=[
            bellman,
            own_bellman,
            the_end,
            tower_U,
            starts_reachable,
            stays_reachable,
            U_ends,
            U_recursion,
            optimism,
            at_a_mistake,
        ],
    )
    weights = lemma("sum of the weights", Sum(rho ** (h - 1), stages) <= 2 * H, uses=[])
    M = Symbol("M", nonnegative=True, integer=True)
    pair_cost = lemma(
        "one pair's cost",
        Sum(clip(width(j), Delta / (4 * H)), (j, 0, M - 1)) <= g(Delta),
        [Delta, M],
        [Delta <= H],
        uses=[level, risk, long_level],
    )
    total_cost = Sum(
        rho ** (h - 1) * Sum(where(reachable(h, s), g(floored_gap(*pair))), actions, states), stages
    )
    G = defined("G", r"C_{\mathrm{gap}}", [H], lambda: total_cost)(H)
    gap_dependent = lemma(
        "gap-dependent bound",
        Pr(R(K) > bounds.gap_dependent.xreplace({bounds.total_cost: G})) <= 2 * delta,
        uses=[
            rewards,
            bellman,
            regret,
            level,
            sorted_clips,
            multiplicative,
            some_gap,
            never_visited,
            policy_floor,
            optimal,
            value_ceiling,
            optimism_likely,
            bernstein_likely,
            clipped_certificate,
            weights,
            pair_cost,
        ],
    )
