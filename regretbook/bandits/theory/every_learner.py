"""The problem, and what holds for every learner."""

from sympy import And, Eq, Sum

from ...check.chance import E, indicator, omega
from ...check.language.expressions import unevaluated
from ...symbols import A, T
from .notation import *

with unevaluated():
    gaps = fact("gap", Eq(gap(a), mu_star - mu(a)), [a], any_arm)
    best_mean = fact("best mean", mu(a) <= mu_star, [a], any_arm)
    best_arm = fact("best arm", And(a_star >= 1, a_star <= A, Eq(mu(a_star), mu_star)))
    one_arm = fact(
        "one arm a round", Eq(Sum(indicator(Eq(a, arm(t))), (a, 1, A)), 1), [t, omega], any_round
    )
    some_arm = fact("an arm is pulled", And(arm(t) >= 1, arm(t) <= A), [t, omega], any_round)
    counts = fact(
        "count",
        Eq(pulls(a, t), Sum(indicator(Eq(a, arm(s))), (s, 1, t))),
        [a, t, omega],
        [*any_arm, t >= 0, t <= T],
    )
    regret = fact("regret", Eq(R(T), Sum(gap(arm(t)), (t, 1, T))), [omega])
    realised_regret = fact(
        "realised regret", Eq(R_realised(T), T * mu_star - Sum(reward(t), (t, 1, T))), [omega]
    )
    tower_rule = fact("tower rule", Eq(E(reward(t)), E(mu(arm(t)))), [t], any_round)

    same_mean = lemma(
        "the two regrets agree",
        Eq(E(R_realised(T)), E(R(T))),
        uses=[gaps, some_arm, regret, realised_regret, tower_rule],
    )
    decomposition = lemma(
        "regret decomposition",
        Eq(E(R(T)), Sum(gap(a) * E(pulls(a, T)), (a, 1, A))),
        uses=[one_arm, counts, regret],
    )
    all_pulls = lemma(
        "T pulls in all", Eq(Sum(pulls(a, T), (a, 1, A)), T), [omega], uses=[one_arm, counts]
    )
    few_pulls = lemma(
        "at most t pulls",
        pulls(a, t) <= t,
        [a, t, omega],
        [*any_arm, t >= 0, t <= T],
        uses=[counts],
    )
