"""What the derivations about UCB-VI take on trust, and what they prove.

A state, an action or an episode outside its range stands for the nearest one inside it, so no
statement needs those ranges as provisos. The facts about gaps need an MDP that has one above 0.
"""

from collections.abc import Callable
from typing import Any

from sympy import Abs, And, Eq, Max, Min, Ne, Sum, Symbol, exp, log, sqrt, symbols

from ..check.chance import P as Pr
from ..check.chance import Random, indicator, omega, where
from ..check.front.theories import Theory
from ..check.language.expressions import unevaluated
from ..symbols import A, Delta, H, K, L, S, delta, iota, n
from . import bounds
from .notation import (
    Charge,
    Delta_min,
    E_k,
    Gamma,
    P,
    P_hat,
    Q_hat,
    Q_star,
    R,
    U,
    V_hat,
    V_pi,
    V_star,
    a,
    action,
    actions,
    b,
    basic_charge,
    basic_width,
    chance,
    clip,
    clipped_charge,
    count,
    defined,
    e,
    episodes,
    excess,
    floored_gap,
    frequency,
    g,
    gap,
    h,
    improved_charge,
    j,
    k,
    loss,
    met,
    path,
    pi,
    pi_star,
    r,
    reachable,
    really,
    rho,
    s,
    sample,
    seen,
    stages,
    state,
    states,
    surplus,
    visits,
    width,
    y,
    z,
)

theory = Theory("UCB-VI", __name__)
fact, lemma = theory.fact, theory.lemma

B, x = Symbol("B", positive=True), Symbol("x", nonnegative=True)
V_set = Symbol("Y", positive=True, integer=True)  # numbers the sets of states
pair, run = (h, s, a), (k, omega)


def _event(name: str, tex: str) -> Any:
    return Eq(Random(name, tex, event=True)(), 1)


def fails(event: Any) -> Any:
    return Ne(*event.args)


def everywhere(term: Any) -> Any:
    """Sum over every count, and every pair before the last stage."""
    return Sum(term, (n, 1, K), actions, states, (h, 1, H - 1))


def _sorted(name: str, f: Callable[[Any, Any, Any], Any]) -> Any:
    """A pair that is visited N times is met at the counts 0, …, N − 1, once each."""
    by_time = Sum(really(f(state(h), action(h), met(h))), episodes)
    by_pair = Sum(f(s, a, j), (j, 0, visits(*pair) - 1), actions, states)
    return fact(f"sorting {name}", Eq(by_time, by_pair), [h, omega], [h <= H])


def _markov(name: str, f: Any) -> Any:
    onward = P(f(h + 1, y), h, state(h), action(h))
    statement = Eq(E_k(onward), E_k(f(h + 1, state(h + 1))))
    return fact(f"tower rule for {name}", statement, [h, *run], [h <= H])


def _transfer(name: str, charge: Charge, too_much: Any) -> Any:
    """The provisos say that the charge lies in [0, B] in every episode of every run."""
    return fact(name, Pr(too_much) <= exp(-L), [B], [charge.least >= 0, charge.greatest <= B])


with unevaluated():
    played, visited, chosen = h <= H, count(*pair) >= 1, Eq(a, pi(h, s))
    anywhere = h <= H + 1

    # The MDP.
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

    # UCB-VI.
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

    # The three good events. Each says that an error is small at every pair and count.
    G_optimism = _event("G_optimism", "G_1")
    G_uniform = _event("G_uniform", "G_2")
    G_bernstein = _event("G_bernstein", "G_3")
    _covered = [h <= H - 1, n <= K]

    error_on_V_star = defined(
        "error_on_V_star",
        r"\left|(\hat P_{#1,#4} - P_{#1}) V^*_{#1+1}(#2,#3)\right|",
        [*pair, n, omega],
        lambda: Abs(sample(V_star(h + 1, y), *pair, n, omega) - P(V_star(h + 1, y), *pair)),
    )(*pair, n, omega)
    radius = H * sqrt(L / (2 * n))
    on_optimism = fact(
        "optimism event", error_on_V_star <= radius, [*pair, n, omega], [*_covered, G_optimism]
    )
    union_optimism = fact(
        "union bound for G₁", Pr(fails(G_optimism)) <= everywhere(Pr(error_on_V_star > radius))
    )
    hoeffding_values = fact(
        "Hoeffding for V*",
        Pr(error_on_V_star > x) <= 2 * exp(-2 * n * x**2 / H**2),
        [*pair, n, x],
        _covered,
    )

    #: How much too often a set of next states came up.
    error_on_set = Random("error_on_set", r"(\hat P_{#1,#5} - P_{#1})(#4)")(*pair, V_set, n)
    set_radius = sqrt(S * L / (2 * n))
    on_uniform = fact(
        "uniform event",
        Sum(Max(frequency(*pair, y, n) - chance(*pair, y), 0), (y, 1, S)) <= set_radius,
        [*pair, n, omega],
        [*_covered, G_uniform],
    )
    union_uniform = fact(
        "union bound for G₂",
        Pr(fails(G_uniform)) <= everywhere(Sum(Pr(error_on_set > set_radius), (V_set, 1, 2**S))),
    )
    hoeffding_sets = fact(
        "Hoeffding for a set",
        Pr(error_on_set > x) <= exp(-2 * n * x**2),
        [*pair, V_set, n, x],
        _covered,
    )

    long_level = fact("longer log term", Eq(iota, L + log(S)))
    error_on_state = Abs(frequency(*pair, y, n) - chance(*pair, y))
    state_radius = sqrt(2 * chance(*pair, y) * iota / n) + 2 * iota / (3 * n)
    on_bernstein = fact(
        "Bernstein event",
        error_on_state <= state_radius,
        [*pair, y, n, omega],
        [*_covered, G_bernstein],
    )
    union_bernstein = fact(
        "union bound for G₃",
        Pr(fails(G_bernstein)) <= everywhere(Sum(Pr(error_on_state > state_radius), (y, 1, S))),
    )
    bernstein = fact(
        "Bernstein's inequality",
        Pr(error_on_state > state_radius) <= 2 * exp(-iota),
        [*pair, y, n],
        _covered,
    )

    # Counting, and martingales.
    all_visits = fact(
        "K visits to a stage", Eq(Sum(visits(*pair), actions, states), K), [h, omega], [played]
    )
    few_in_all = fact("at most K in all", visits(*pair) <= K, [*pair, omega], [played])
    sorted_firsts = _sorted("first visits", lambda s, a, j: indicator(j < 1))
    sorted_roots = _sorted("inverse roots", lambda s, a, j: where(j >= 1, 1 / sqrt(j)))
    sorted_inverses = _sorted("inverses", lambda s, a, j: where(j >= 1, 1 / j))
    sorted_clips = _sorted(
        "clipped widths", lambda s, a, j: clip(width(j), floored_gap(h, s, a) / (4 * H))
    )
    azuma_basic, azuma_improved = (
        _transfer(f"Azuma–Hoeffding, {name}", charge, charge.drift > B * sqrt(K * L / 2))
        for name, charge in [("basic", basic_charge), ("improved", improved_charge)]
    )
    expected_clips = Sum(E_k(clipped_charge.Z), episodes)
    real_clips = Sum(really(clipped_charge.Z), episodes)
    multiplicative = _transfer(
        "multiplicative bound", clipped_charge, expected_clips > e / (e - 1) * (real_clips + B * L)
    )

    # Gaps.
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

with unevaluated():
    # Ranges.
    _states, _pairs = [h, s, *run], [*pair, *run]
    policy_floor = lemma(
        "values are at least 0",
        V_pi(h, s) >= 0,
        _states,
        [anywhere],
        uses=[rewards, own_bellman, the_end],
    )
    optimal = lemma(
        "V* is optimal",
        V_pi(h, s) <= V_star(h, s),
        _states,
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
    plan_floor = lemma(
        "V̂ is at least 0",
        V_hat(h, s) >= 0,
        _states,
        [anywhere],
        uses=[rewards, bonus, backup, unvisited, largest, plan_ends],
    )
    cap = lemma("the cap", Q_hat(*pair) <= H, _pairs, [played], uses=[backup, unvisited])
    plan_ceiling = lemma(
        "V̂ is at most H", V_hat(h, s) <= H, _states, [anywhere], uses=[greedy, plan_ends, cap]
    )

    # Optimism.
    _rare = delta * (H - 1) / H
    optimism_likely = lemma(
        "G₁ is likely",
        Pr(fails(G_optimism)) <= _rare,
        uses=[level, union_optimism, hoeffding_values],
    )
    accurate = lemma(
        "error on V*",
        Abs(P_hat(V_star(h + 1, y), *pair) - P(V_star(h + 1, y), *pair)) <= b(*pair),
        _pairs,
        [played, visited, G_optimism],
        uses=[the_end, few_visits, bonus, on_optimism],
    )
    optimism = lemma(
        "optimism",
        V_hat(h, s) >= V_star(h, s),
        _states,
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
        _pairs,
        [G_optimism, played],
        uses=[bellman, best_value, backup, unvisited, value_ceiling, accurate, optimism],
    )
    recursion = lemma(
        "surplus recursion",
        Eq(Gamma(h, s), surplus(*pair) + P(Gamma(h + 1, y), *pair)),
        _pairs,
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
        _pairs,
        [played, visited],
        uses=[backup],
    )
    surplus_ceiling = lemma(
        "surplus is at most H",
        surplus(*pair) <= H,
        _pairs,
        [played],
        uses=[rewards, plan_floor, cap],
    )

    # The basic bound.
    uniform_likely = lemma(
        "G₂ is likely",
        Pr(fails(G_uniform)) <= _rare,
        uses=[level, risk, union_uniform, hoeffding_sets],
    )
    basic_surplus = lemma(
        "basic surplus bound",
        surplus(*pair) <= basic_width(count(*pair)),
        _pairs,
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

    # The improved bound.
    good = [G_optimism, G_bernstein]
    bernstein_likely = lemma(
        "G₃ is likely",
        Pr(fails(G_bernstein)) <= _rare,
        uses=[level, long_level, union_bernstein, bernstein],
    )
    transition_bound = lemma(
        "transition bound",
        P_hat(excess(h + 1, y), *pair) - P(excess(h + 1, y), *pair)
        <= 2 * H**2 * S * iota / count(*pair) + P(excess(h + 1, y), *pair) / H,
        _pairs,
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
        _pairs,
        [played, *good],
        uses=[bonus, optimal, accurate, optimism, under_the_cap, surplus_ceiling, transition_bound],
    )
    local_recursion = lemma(
        "local recursion",
        Gamma(h, s) <= width(count(*pair)) + (1 + 1 / H) * P(Gamma(h + 1, y), *pair),
        _pairs,
        [played, chosen, *good],
        uses=[recursion, improved_surplus],
    )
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

    # The gap-dependent bound.
    gap_below = lemma(
        "the gap is below Γ",
        gap(*pair) <= Gamma(h, s),
        _pairs,
        [played, chosen, G_optimism],
        uses=[bellman, own_bellman, optimal, optimism],
    )
    clipping = lemma(
        "clipping",
        Gamma(h, s)
        <= clip(width(count(*pair)), gap(*pair) / (4 * H)) + rho * P(Gamma(h + 1, y), *pair),
        _pairs,
        [played, chosen, *good],
        uses=[optimal, optimism, local_recursion, gap_below],
    )
    unrolled = lemma(
        "unrolled",
        Gamma(h, s) <= U(h, s) + Delta_min / 2,
        _states,
        [played, *good],
        uses=[the_end, plan_ends, U_ends, U_recursion, clipping],
    )
    at_a_mistake = lemma(
        "at a mistake",
        Gamma(h, s) <= 2 * U(h, s),
        _pairs,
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
