import math

from sympy import E, Rational, exp, sqrt

from regretbook.exercises import bernstein

from . import slips


def radius(p, n, iota):
    return math.sqrt(2 * p * iota / n) + 2 * iota / (3 * n)


def root(q, n, iota):
    return (math.sqrt(iota / (2 * n)) + math.sqrt(q + 7 * iota / (6 * n))) ** 2


def by_bisection(q, n, iota):
    low, high = q, 1
    while high - low > 1e-7:
        p = (low + high) / 2
        low, high = (p, high) if p - q <= radius(p, n, iota) else (low, p)
    return low


def plain(q, n, iota):
    u = iota / n
    return min(1, (math.sqrt(u / 2) + math.sqrt(u / 2 + q + 2 * u / 3)) ** 2)


RIGHT = [
    (bernstein.smaller_factor, 2 * (exp(Rational(1, 2)) - 1)),
    (bernstein.smaller_factor, 2 * sqrt(E) - 2),
    (bernstein.upper_confidence_bound, lambda *sample: min(1, root(*sample))),
    (bernstein.upper_confidence_bound, by_bisection),
]
WRONG = [
    (bernstein.smaller_factor, sqrt(E) - 1, "too small: at $H = 1$"),
    (bernstein.smaller_factor, 1.29, "too small: at $H = 100$"),
    (bernstein.smaller_factor, 1.3, "a smaller constant is too"),
    (bernstein.upper_confidence_bound, lambda q, *rest: q + radius(q, *rest), "a larger"),
    (bernstein.upper_confidence_bound, lambda q, *rest: q + radius(1, *rest), "its own radius"),
    (bernstein.upper_confidence_bound, root, "not a probability"),
    (bernstein.upper_confidence_bound, lambda q, n, iota: (0, 1), "not a number"),
]
STARTERS = [
    (bernstein.smaller_factor, ...),
    (bernstein.upper_confidence_bound, lambda q, n, iota: ...),
]
TYPED = {"smaller_factor": ["2 * (exp(1 / 2) - 1) * log(E)"]}
SLIPS = slips(
    bernstein.upper_confidence_bound,
    plain,
    {
        "n one too many": ("iota / n", "iota / (n + 1)"),
        "stale n": ("iota / n", "iota / max(1, n - 1)"),
        "integer division": ("iota / n", "iota // n"),
        "integer two thirds": ("2 * u / 3", "2 // 3 * u"),
        "the smaller root": (") + math", ") - math"),
        "0 if never seen": ("return ", "return q and "),
        "q as a count": ("+ q +", "+ round(q * n) // n +"),
    },
)
