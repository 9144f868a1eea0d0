import numpy as np
from sympy import exp, log, sqrt

from regretbook.exercises import basic_bound
from regretbook.symbols import L, m, n

from . import slips


def pessimist(power=1, floor=0.0, following=np.max):
    def values(rewards, moves, L):
        H, S, A = rewards.shape
        Q, V = np.zeros((H, S, A)), np.zeros(S)
        for h in reversed(range(H)):
            for s, a in np.ndindex(S, A):
                if visits := moves[h, s, a].sum():
                    penalty = H * np.sqrt(S**power * L / (2 * visits))
                    backup = rewards[h, s, a] + moves[h, s, a] @ V / visits
                    Q[h, s, a] = max(floor, backup - penalty)
            V = following(Q[h], axis=1)
        return Q

    return values


def dividing_by_zero(rewards, moves, L):
    (H, S, _), visits, Q = rewards.shape, moves.sum(axis=-1), []
    for h in range(H)[::-1]:
        onward = moves[h] @ Q[0].max(axis=1) / visits[h] if Q else 0
        Q.insert(0, np.fmax(0, rewards[h] + onward - H * np.sqrt(S * L / 2 / visits[h])))
    return Q


def plain(rewards, moves, L):
    H, S, A = rewards.shape
    Q, V = np.zeros((H, S, A)), np.zeros(S)
    for h in range(H - 1, -1, -1):
        for s, a in np.ndindex(S, A):
            if (n := moves[h, s, a].sum()) > 0:
                penalty = H * np.sqrt(S * L / (2 * n))
                Q[h, s, a] = max(0, rewards[h, s, a] + moves[h, s, a] / n @ V - penalty)
        V = Q[h].max(axis=1)
    return Q


RIGHT = [
    (basic_bound.few_successors, sqrt((L + (m - 1) * log(2)) / (2 * n))),
    (basic_bound.few_successors, sqrt(log(2 ** (m - 1) * exp(L)) / 2) / sqrt(n)),
    (basic_bound.write_the_pessimist, pessimist()),
    (basic_bound.write_the_pessimist, dividing_by_zero),
]
WRONG = [
    (basic_bound.few_successors, sqrt(L / (2 * n)), "too small"),
    (basic_bound.few_successors, sqrt((L + m * log(2)) / (2 * n)), "a smaller radius is too"),
    (basic_bound.few_successors, sqrt(m * L / (2 * n)), "a smaller radius is too"),
    (basic_bound.few_successors, -sqrt(L / n), "negative"),
    (basic_bound.write_the_pessimist, pessimist(power=0), "but it should be"),
    (basic_bound.write_the_pessimist, pessimist(floor=-np.inf), "but it should be 0."),
    (basic_bound.write_the_pessimist, pessimist(following=np.min), "your entry `[0, "),
    (basic_bound.write_the_pessimist, lambda r, moves, L: r.argmax(axis=2), "returned the shape"),
    (basic_bound.write_the_pessimist, lambda r, moves, L: (r, r[0]), "should return an array"),
    (basic_bound.write_the_pessimist, lambda r, moves, L: None, "should return an array"),
    (basic_bound.write_the_pessimist, np.zeros(3), "itself, without calling it"),
]
STARTERS = [
    (basic_bound.few_successors, ...),
    (basic_bound.write_the_pessimist, lambda rewards, moves, L: ...),
]
TYPED = {"few_successors": ["((L + (m - 1) * np.log(2)) / (2 * n)) ** 0.5"]}
SLIPS = slips(
    basic_bound.write_the_pessimist,
    plain,
    {
        "every tied action": (
            "Q[h].max(axis=1)",
            "(Q[h] * (Q[h].T == Q[h].max(axis=1)).T).sum(axis=1)",
        ),
        "stages from 1": ("-1, -1)", "0, -1)"),
        "n one too many": ("(2 * n)", "(2 * n + 2)"),
        "the stages that remain": ("H * np", "(H - h) * np"),
        "integer division": ("/ n @", "// n @"),
        "integer table": ("np.zeros((H, S, A))", "np.zeros((H, S, A), int)"),
        "stale V": ("V = Q[h].max", "V = Q[-1].max"),
        "maximum kept between stages": ("Q[h].max(axis=1)", "np.maximum(V, Q[h].max(axis=1))"),
        "counts of all stages": ("(2 * n)", "(2 * moves[:, s, a].sum())"),
        "unvisited pairs pay": ("np.zeros((H, S, A))", "rewards.copy()"),
        "capped at 1": ("return Q", "return Q.clip(max=1)"),
    },
)
