from math import log, sqrt

from scipy.optimize import brentq
from sympy import symbols

from regretbook.exercises import optimal_indices

from . import slips

x = symbols("x", positive=True)


def excess(q, mean, n, budget):
    return q - mean + (mean * log(mean / q) if mean else 0) - budget / n


def bracketed(mean, n, budget):
    return brentq(excess, mean, 1e4, args=(mean, n, budget))


def by_newton(mean, n, budget):
    q = 2 * (mean + budget)
    for _ in range(60):
        q -= excess(q, mean, n, budget) / (1 - mean / q)
    return float(f"{q:.6g}")


def plain(mean, n, budget):
    def fits(q):
        return q - mean + (mean * log(mean / q) if mean else 0) <= budget / n

    low, high = mean, mean + 1
    while fits(high):
        high *= 2
    for _ in range(60):
        q = (low + high) / 2
        low, high = (q, high) if fits(q) else (low, q)
    return low


BOUNDARY, INDEX = optimal_indices.linear_boundary, optimal_indices.poisson_index
RIGHT = [
    (BOUNDARY, 2 * x),
    (BOUNDARY, (x + 1) ** 2 - x**2 - 1),
    (INDEX, bracketed),
    (INDEX, by_newton),
]
WRONG = [
    (BOUNDARY, x, "a walk on the boundary"),
    (BOUNDARY, 4 * x, "a walk on the boundary"),
    (BOUNDARY, symbols("c") * x, "may use only"),
    (INDEX, lambda *case: min(1, bracketed(*case)), "a larger $q$ fits too"),
    (INDEX, lambda mean, n, budget: mean + sqrt(2 * mean * budget / n), "a larger $q$ fits too"),
    (INDEX, lambda mean, n, budget: bracketed(mean, 1, budget), "over the budget"),
    (INDEX, lambda mean, n, budget: mean / 2, "above the empirical mean"),
    (INDEX, lambda mean, n, budget: float("nan"), "returned nan"),
]
STARTERS = [(BOUNDARY, ...), (INDEX, lambda mean, n, budget: ...)]
TYPED = {"linear_boundary": ["x / 0.5"]}
SLIPS = slips(
    INDEX,
    plain,
    {
        "bracket never widened": ("while fits(high)", "while False"),
        "bracket widened once": ("while fits(high)", "if fits(high)"),
        "bracket ends at 1000": ("return low", "return min(low, 1000)"),
        "n one too many": ("budget / n", "budget / (n + 1)"),
        "integer division": ("budget / n", "budget // n"),
        "integer midpoint": ("high) / 2", "high) // 2 or 1"),
        "six decimals": ("return low", "return round(low, 6)"),
        "too few halvings": ("range(60)", "range(20)"),
        "0 at the mean 0": ("return low", "return low if mean else 0"),
    },
)
