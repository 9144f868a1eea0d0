import numpy as np
from sympy import Rational, ceiling, log

from regretbook.bandits.lower_bounds import kl
from regretbook.exercises import lower_bounds

from . import slips


def raising(cost):
    def nearest(means, pulls, margin):
        target, others = means.max() + margin, np.flatnonzero(means < means.max())
        means[min(others, key=lambda a: cost(pulls[a], means[a], target))] = target
        return means

    return nearest


def by_listing(means, pulls, margin):
    best = list(means).index(max(means))
    rivals = [
        [means[best] + margin if a == b else p for b, p in enumerate(means)]
        for a in range(len(means))
        if a != best
    ]
    return min(rivals, key=lambda rival: pulls @ list(map(kl, means, rival)))


def plain(means, pulls, margin):
    best, least, choice = means.argmax(), np.inf, 0
    target = means[best] + margin
    for a in range(len(means)):
        cost = pulls[a] * kl(means[a], target)
        if a != best and cost < least:
            least, choice = cost, a
    means[choice] = target
    return means


NEAREST, SURE = lower_bounds.nearest_alternative, lower_bounds.sure_answer
RIGHT = [
    (SURE, 56),
    (SURE, np.float64(56)),
    (SURE, ceiling(Rational(49, 10) * log(99) / log(Rational(3, 2)))),
    (NEAREST, raising(lambda n, p, q: n * kl(p, q))),
    (NEAREST, by_listing),
]
WRONG = [
    (SURE, 55, "not enough"),
    (SURE, 57, "allows fewer too"),
    (SURE, 55.5, "a whole number"),
    (NEAREST, raising(lambda n, p, q: n), "another alternative has"),
    (NEAREST, raising(lambda n, p, q: -p), "another alternative has"),
    (NEAREST, raising(lambda n, p, q: n * kl(q, p)), "another alternative has"),
    (NEAREST, lambda means, pulls, margin: means, "no arm beats arm 0"),
    (NEAREST, lambda means, pulls, margin: means + margin, "changes the best arm"),
    (NEAREST, lambda means, pulls, margin: means + 1, "between 0 and 1"),
    (NEAREST, lambda means, pulls, margin: 1, "an array of shape `(2,)`"),
    (NEAREST, lambda means, pulls, margin: (1, means), "an array of shape `(2,)`"),
]
STARTERS = [(SURE, ...), (NEAREST, lambda means, pulls, margin: ...)]
KL = "kl(means[a], target)"
TYPED = {"sure_answer": ["ceiling(kl(0.99, 0.01) / kl(0.4, 0.6))"]}
SLIPS = slips(
    NEAREST,
    plain,
    {
        "squared gap": (KL, "(target - means[a]) ** 2"),
        "gap": (KL, "(target - means[a])"),
        "chi-square": (KL, "(target - means[a]) ** 2 / (means[a] * (1 - means[a]))"),
        "Hellinger": (
            KL,
            "(1 - (means[a] * target) ** 0.5 - ((1 - means[a]) * (1 - target)) ** 0.5)",
        ),
        "both ways": (KL, f"({KL} + kl(target, means[a]))"),
        "margin left out": (KL, "kl(means[a], means[best])"),
        "minimum from 0": ("np.inf", "0"),
        "minimum from 100": ("np.inf", "100"),
        "every tied arm": (
            "means[choice] =",
            "means[(means == means[choice]) & (pulls == pulls[choice])] =",
        ),
        "arms from 1": ("range(len(means))", "range(1, len(means))"),
        "last arm left out": ("range(len(means))", "range(max(2, len(means) - 1))"),
        "the best arm too": ("a != best and ", ""),
        "integer costs": (f"pulls[a] * {KL}", f"int(pulls[a] * {KL})"),
    },
)
