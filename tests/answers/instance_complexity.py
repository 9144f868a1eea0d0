import numpy as np
from sympy import symbols

import regretbook as rb
from regretbook.exercises import instance_complexity as marks
from regretbook.symbols import Delta

from . import slips

p, q = symbols("p q")


def backwards(best=np.max, order=reversed):
    def ratio(P, start, c, y):
        v = y
        for kernel in order(P):
            v = best(kernel @ v, axis=1)
        return c @ y / (start @ v)

    return ratio


def by_the_solver(P, start, c, y):
    rewards = np.zeros((len(P) + 1, *P.shape[1:3]))
    rewards[-1] = y[:, None]
    return c @ y / rb.solve(rb.EpisodicMDP([*P, P[0]], rewards, start=start)).value


def plain(P, start, c, y):
    v = y
    for kernel in P[::-1]:
        v = (kernel @ v).max(axis=1)
    return c @ y / (start @ v)


RIGHT = [
    (marks.unreliable_detour, 1 / (q * Delta**2), 0, 1 / q),
    (marks.unreliable_detour, Delta**-2 / q, 0, 1),
    (marks.dual_ratio, backwards()),
    (marks.dual_ratio, by_the_solver),
]
WRONG = [
    (marks.unreliable_detour, 2 / Delta**2, 1, 1, "your `cost` is"),
    (marks.unreliable_detour, 1 / (q * Delta**2), 1, 1, "Your `cost` is right"),
    (marks.unreliable_detour, 1 / (q * Delta**2), 0, 0, "nor both 0"),
    (marks.dual_ratio, backwards(best=np.mean), "Trying every"),
    (marks.dual_ratio, backwards(order=list), "Trying every"),
    (marks.dual_ratio, lambda P, start, c, y: c * y, "not a number"),
]
STARTERS = [(marks.unreliable_detour, ..., ..., ...), (marks.dual_ratio, lambda *tables: ...)]
TYPED = {"unreliable_detour": ["1 / (q * Delta**2)", "np.array(0.0)", "1 / p"]}
SLIPS = slips(
    marks.dual_ratio,
    plain,
    {
        "every tied action": (
            "(kernel @ v).max(axis=1)",
            "np.array([q[q == q.max()].sum() for q in kernel @ v])",
        ),
        "stages from 1": ("P[::-1]", "P[:0:-1]"),
        "actions from 1": ("(kernel @ v)", "(kernel @ v)[:, 1:]"),
        "integer division": (" / ", " // "),
        "stale v": ("kernel @ v", "kernel @ y"),
        "maximum kept between stages": (
            "(kernel @ v).max(axis=1)",
            "np.maximum(v, (kernel @ v).max(1))",
        ),
        "starts in state 0": ("start @ v", "v[0]"),
        "starts in the best state": ("start @ v", "v.max()"),
        "one action for all states": (".max(axis=1)", "[:, (start @ (kernel @ v)).argmax()]"),
    },
)
