"""UCB's rule, its good event, and its two bounds."""

from sympy import And, Eq, Sum, ceiling, log, sqrt

from ...check.chance import E, omega, where
from ...check.language.expressions import unevaluated
from ...symbols import A, Delta, L, T, delta, n, sigma
from .. import bounds
from .concentration import hoeffding_above, hoeffding_below, union_bound
from .every_learner import all_pulls, best_arm, best_mean, decomposition, few_pulls, gaps
from .notation import *

with unevaluated():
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
