import numpy as np
from sympy import Rational

from regretbook.exercises import rmax

from . import slips


def iterated(times=3000, cap=np.minimum, power=0.5):
    def bonus_values(counts, sums, moves, gamma, c):
        Q, Lambda = np.zeros(counts.shape), 1 / (1 - gamma)
        for _ in range(times):
            backup = (sums + gamma * moves @ Q.max(axis=1)) / counts + c / counts**power
            Q = np.where(counts == 0, Lambda, cap(backup, Lambda))
        return Q

    return bonus_values


def in_place(counts, sums, moves, gamma, c):
    Lambda = 1 / (1 - gamma)
    Q = np.full(counts.shape, Lambda)
    for _ in range(2000):
        for s, a in np.argwhere(counts):
            n = counts[s, a]
            onward = moves[s, a] / n @ Q.max(axis=1)
            Q[s, a] = min(Lambda, sums[s, a] / n + c / n**0.5 + gamma * onward)
    return Q


def plain(counts, sums, moves, gamma, c):
    n, Lambda = np.maximum(counts, 1), 1 / (1 - gamma)
    Q, old = np.full(counts.shape, Lambda), np.inf
    while Lambda * abs(Q - old).max() > 1e-7:
        V = Q.max(axis=1)
        backup = sums / n + c / np.sqrt(n) + gamma * moves @ V / n
        Q, old = np.where(counts > 0, np.minimum(Lambda, backup), Lambda), Q
    return Q


RIGHT = [
    (rmax.tune_epsilon, Rational(3, 4), Rational(2, 3)),
    (rmax.tune_epsilon, 0.75, 2 / 3),
    (rmax.bonus_for_threshold, iterated()),
    (rmax.bonus_for_threshold, in_place),
]
WRONG = [
    (rmax.tune_epsilon, Rational(1, 4), Rational(1, 3), "`cubic` is too small"),
    (rmax.tune_epsilon, Rational(-1, 4), Rational(-1, 3), "the regret's power"),
    (rmax.tune_epsilon, Rational(3, 4), Rational(3, 4), "`quadratic` can be attained, but"),
    (rmax.bonus_for_threshold, iterated(times=500), r"With $\gamma = 0.99$"),
    (rmax.bonus_for_threshold, iterated(cap=lambda Q, most: Q), "where $n = 1$"),
    (rmax.bonus_for_threshold, iterated(power=1), "does not solve the equation"),
]
STARTERS = [(rmax.tune_epsilon, ..., ...), (rmax.bonus_for_threshold, lambda *tables: ...)]
TYPED = {"tune_epsilon": ["0.75", "2 / 3"]}
SLIPS = slips(
    rmax.bonus_for_threshold,
    plain,
    {
        "n one too many": ("np.sqrt(n)", "np.sqrt(n + 1)"),
        "one sample is none": ("counts > 0", "counts > 1"),
        "actions from 1": ("Q.max", "Q[:, 1:].max"),
        "integer division": ("sums / n", "sums // n"),
        "stale V": ("V = Q.max(axis=1)", "V = np.full(len(Q), Lambda)"),
        "stops at a small step": (
            "Lambda * abs(Q - old).max() > 1e-7",
            "abs(Q - old).max() > 1e-6",
        ),
        "stops at the first to settle": ("old).max()", "old).min()"),
        "unvisited pairs are worth 0": (", Lambda), Q", ", 0), Q"),
        "unvisited as if once": ("counts > 0", "counts >= 0"),
        "bonus outside the cap": ("(Lambda, backup)", "(Lambda + c / np.sqrt(n), backup)"),
    },
)
