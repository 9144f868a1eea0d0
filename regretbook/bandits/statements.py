"""What the bandit chapters' derivations take on trust, and what they prove.

The names are the book's. Arms and rounds count from 1. A random quantity is a table whose last
place is the outcome ω, which the typeset formulas leave out.
"""

from sympy import And, Eq, Function, Sum, Symbol, ceiling, exp, log, sqrt, symbols

from ..check.chance import E, P, Random, indicator, omega, where
from ..check.front.theories import Theory
from ..check.language.expressions import unevaluated
from ..symbols import A, Delta, L, T, delta, n, sigma
from . import bounds

theory = Theory("bandits", __name__)
fact, lemma = theory.fact, theory.lemma

a, b, s, t = symbols("a b s t", integer=True)
u = Symbol("u", positive=True, integer=True)
c, x = Symbol("c", positive=True), Symbol("x", real=True)
mu_star, a_star = Symbol("mu^*", real=True), Symbol("a^*", integer=True)

mu = Function("mu", tex=r"\mu_{#1}", real=True)
gap = Function("gap", tex=r"\Delta_{#1}", real=True)
arm = Random("arm", "a_{#1}", integer=True)
reward = Random("reward", "r_{#1}")
pulls = Random("pulls", "n_{#1}(#2)", integer=True, nonnegative=True)
R = Random("R", "R(#1)")
R_realised = Random("R_realised", r"\tilde R(#1)")
mu_hat = Random("mu_hat", r"\hat\mu_{#1,#2}")
U = Random("U", "U_{#1,#2}")
lowest_U = Random("lowest_U", r"\min_{n \le T} U_{a^*,n}")
tau = Random("tau", r"\tau_{#1,#2}", integer=True)

with unevaluated():
    any_arm, any_round = [a >= 1, a <= A], [t >= 1, t <= T]

    # The problem.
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

    # What holds for every learner.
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

    # Concentration, for σ-subgaussian rewards.
    _tail = exp(-n * x**2 / (2 * sigma**2))
    hoeffding_above = fact(
        "Hoeffding, upper tail",
        P(mu_hat(a, n) - mu(a) >= x) <= _tail,
        [a, n, x],
        [*any_arm, x >= 0],
    )
    hoeffding_below = fact(
        "Hoeffding, lower tail",
        P(mu(a) - mu_hat(a, n) >= x) <= _tail,
        [a, n, x],
        [*any_arm, x >= 0],
    )
    union_bound = fact(
        "union bound", P(lowest_U() < mu_star) <= Sum(P(U(a_star, n) < mu_star), (n, 1, T))
    )

    # UCB.
    level = fact("confidence level", Eq(L, log(1 / delta)))
    index = fact(
        "index", Eq(U(a, n), mu_hat(a, n) + sigma * sqrt(2 * L / n)), [a, n, omega], any_arm
    )
    _repeat = [*any_round, b >= 1, b <= A, pulls(arm(t), t - 1) >= 1]
    unpulled_first = fact("unpulled arms first", pulls(b, t - 1) >= 1, [t, b, omega], _repeat)
    largest_index = fact(
        "largest index",
        U(b, pulls(b, t - 1)) <= U(arm(t), pulls(arm(t), t - 1)),
        [t, b, omega],
        _repeat,
    )

    # The proof's own definitions.
    #: The best arm's index never falls below the best mean.
    G1 = lowest_U() >= mu_star
    #: After u pulls, the index of arm a is below the best mean.
    G2 = U(a, u) < mu_star
    minimum = fact("minimum", lowest_U() <= U(a_star, n), [n, omega], [n <= T])
    next_pull = fact(
        "round of a pull",
        And(
            tau(a, u) >= 1,
            tau(a, u) <= T,
            Eq(arm(tau(a, u)), a),
            Eq(pulls(a, tau(a, u) - 1), u),
        ),
        [a, u, omega],
        [*any_arm, pulls(a, T) > u],
    )

    # What is proved of UCB.
    threshold = ceiling(2 * sigma**2 * L / (c**2 * gap(a) ** 2))
    worse_arm = [*any_arm, gap(a) > 0]
    margin = lemma(
        "margin",
        sigma * sqrt(2 * L / u) <= c * gap(a),
        [a, c, u],
        [gap(a) > 0, Eq(u, threshold)],
        uses=[],
    )
    on_good_event = lemma(
        "pulls on the good event",
        pulls(a, T) <= u,
        [a, u, omega],
        [*any_arm, G1, G2],
        uses=[best_arm, few_pulls, unpulled_first, largest_index, minimum, next_pull],
    )
    pulls_any_split = lemma(
        "pulls, for any split",
        E(pulls(a, T)) <= threshold + T**2 * delta + T * delta ** ((1 - c) ** 2 / c**2),
        [a, c],
        [*worse_arm, c < 1],
        uses=[
            gaps,
            best_arm,
            few_pulls,
            hoeffding_above,
            hoeffding_below,
            union_bound,
            level,
            index,
            margin,
            on_good_event,
        ],
    )
    tuned = [Eq(delta, 1 / T**2), T >= 2]
    pulls_of_worse_arm = lemma(
        "pulls of a suboptimal arm",
        E(pulls(a, T)) <= 16 * sigma**2 * log(T) / gap(a) ** 2 + 3,
        [a],
        [*worse_arm, *tuned],
        uses=[level, pulls_any_split],
    )
    _cost = bounds.ucb_scaled.xreplace({Delta: gap(a)})
    ucb_regret = lemma(
        "regret of UCB",
        E(R(T)) <= Sum(where(gap(a) > 0, _cost), (a, 1, A)),
        given=tuned,
        uses=[gaps, best_mean, decomposition, pulls_of_worse_arm],
    )
    _any_gaps = bounds.gap_independent.xreplace({bounds.total_gap: Sum(gap(a), (a, 1, A))})
    gap_independent = lemma(
        "gap-independent bound",
        E(R(T)) <= _any_gaps,
        given=[Eq(sigma, 1), *tuned],
        uses=[gaps, best_mean, decomposition, all_pulls, pulls_of_worse_arm],
    )
