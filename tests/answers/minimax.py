import numpy as np
from sympy import sqrt, symbols

from regretbook.exercises import minimax
from regretbook.symbols import L, n

from . import slips

w = symbols("w")


def by_variances(P, r, policy, onward=1):
    H, S = policy.shape
    V, W = np.zeros(S), np.zeros((H + 1, S))
    for h in reversed(range(H)):
        kernel = P[h, range(S), policy[h]]
        W[h] = kernel @ V**2 - (kernel @ V) ** 2 + onward * kernel @ W[h + 1]
        V = r[h, range(S), policy[h]] + kernel @ V
    return W[:H]


def by_moments(P, r, policy):
    H, S = policy.shape
    first, second = np.zeros((2, H + 1, S))
    for h in reversed(range(H)):
        for s, a in enumerate(policy[h]):
            first[h, s] = r[h, s, a] + P[h, s, a] @ first[h + 1]
            squares = r[h, s, a] ** 2 + 2 * r[h, s, a] * first[h + 1] + second[h + 1]
            second[h, s] = P[h, s, a] @ squares
    return (second - first**2)[:H].tolist()


def plain(P, r, policy):
    H, S = policy.shape
    V, W = np.zeros(S), np.zeros((H + 1, S))
    for h in range(H - 1, -1, -1):
        kernel, reward = P[h, range(S), policy[h]], r[h, range(S), policy[h]]
        W[h] = kernel @ V**2 - (kernel @ V) ** 2 + kernel @ W[h + 1]
        V = reward + kernel @ V
    return W[:H]


RIGHT = [
    (minimax.return_variance, by_variances),
    (minimax.return_variance, by_moments),
    (minimax.lower_tail, sqrt(2 * L * w / n)),
    (minimax.lower_tail, 2 * sqrt(w) * sqrt(L / (2 * n))),
]
WRONG = [
    (minimax.return_variance, lambda *mdp: by_variances(*mdp, onward=0), "your entry `[0, 1]`"),
    (minimax.return_variance, lambda *mdp: by_variances(*mdp) ** 0.5, "but it should be"),
    (minimax.return_variance, lambda *mdp: by_variances(*mdp)[0], "the shape `(2,)`"),
    (minimax.lower_tail, sqrt(L * w / (2 * n)), "too small"),
    (minimax.lower_tail, 2 * sqrt(L * w / n), "a smaller shortfall"),
]
STARTERS = [
    (minimax.return_variance, lambda P, r, policy: ...),
    (minimax.lower_tail, ...),
]
TYPED = {"lower_tail": ["(2 * L * w / n) ** (1 / 2)"]}
SLIPS = slips(
    minimax.return_variance,
    plain,
    {
        "stages from 1": ("-1, -1)", "0, -1)"),
        "rows shifted": ("W[:H]", "W[1:]"),
        "actions from 1": ("r[h, range(S), policy[h]]", "r[h, range(S), policy[h] - 1]"),
        "one kernel": ("P[h,", "P[0,"),
        "integer table": ("(H + 1, S))", "(H + 1, S), int)"),
        "stale V": ("reward + kernel @ V", "reward"),
        "the same state next": ("kernel @ W", "W"),
        "optimal values": ("reward + kernel @ V", "(r[h] + P[h] @ V).max(axis=1)"),
        "mean not squared": ("(kernel @ V) ** 2", "kernel @ V"),
    },
)
