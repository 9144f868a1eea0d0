from functools import cache
from math import comb, sqrt

import numpy as np
import sympy
from sympy import exp

from regretbook.exercises import concentration
from regretbook.symbols import Delta, m, sigma

from . import slips

BOUND = exp(-m * Delta**2 / 2)


def forwards(p, L, T, both_sides=False):
    inside = np.ones(1)
    for n in range(1, T + 1):
        inside, error = np.convolve(inside, [1 - p, p]), p - np.arange(n + 1) / n
        inside[(abs(error) if both_sides else error) > sqrt(L / (2 * n))] = 0
    return 1 - inside.sum()


def backwards(p, L, T):
    @cache
    def fails(n, s):
        if n and s / n + sqrt(L / (2 * n)) < p:
            return 1
        return 0 if n == T else p * fails(n + 1, s + 1) + (1 - p) * fails(n + 1, s)

    return fails(0, 0)


def at_one_count(p, L, n):
    low = (s for s in range(n + 1) if s / n + sqrt(L / (2 * n)) < p)
    return sum(comb(n, s) * p**s * (1 - p) ** (n - s) for s in low)


def summed(p, L, T):
    return sum(at_one_count(p, L, n) for n in range(1, T + 1))


def plain(p, L, T):
    inside, failed = {0: 1.0}, 0.0
    for n in range(1, T + 1):
        inside = {s: inside.get(s, 0) * (1 - p) + inside.get(s - 1, 0) * p for s in range(n + 1)}
        for s in range(n + 1):
            if s / n + sqrt(L / (2 * n)) < p:
                failed += inside.pop(s)
    return failed


RIGHT = [
    (concentration.pairing, BOUND, sympy.sqrt(2) * sigma),
    (concentration.pairing, 1 / sympy.sqrt(exp(m * Delta**2)), 2 * sigma / sympy.sqrt(2)),
    (concentration.upper_bound_fails, forwards),
    (concentration.upper_bound_fails, backwards),
]
WRONG = [
    (concentration.pairing, exp(-2 * m * Delta**2), sympy.sqrt(2) * sigma, "your `bound` is"),
    (concentration.pairing, BOUND, 2 * sigma, "a smaller one is too"),
    (concentration.pairing, BOUND, sigma, "too small for two Gaussians"),
    (concentration.pairing, BOUND, -sympy.sqrt(2) * sigma, "a scale is positive"),
    (concentration.upper_bound_fails, at_one_count, "at $n = T$ alone"),
    (concentration.upper_bound_fails, summed, "each time that it fails"),
    (concentration.upper_bound_fails, lambda *case: forwards(*case, True), "both sides"),
    (concentration.upper_bound_fails, lambda p, L, T: np.zeros(T + 1), "one number"),
    (concentration.upper_bound_fails, lambda p, L, T: "0.5", "one number"),
    (concentration.upper_bound_fails, lambda p, L, T: None, "one number"),
    (concentration.upper_bound_fails, lambda p, L: 0, "Your code raised"),
    (concentration.upper_bound_fails, 0.3, "the function `too_low` itself"),
]
STARTERS = [
    (concentration.pairing, ..., ...),
    (concentration.upper_bound_fails, lambda p, L, T: ...),
]
TYPED = {"pairing": ["exp(-0.5 * m * Delta**2)", "2**0.5 * sigma"]}
SLIPS = slips(
    concentration.upper_bound_fails,
    plain,
    {
        "a tie fails": ("< p:", "<= p:"),
        "stops before T": ("T + 1", "T"),
        "goes past T": ("T + 1", "T + 2"),
        "first count skipped": ("if s / n", "if n > 1 and s / n"),
        "sums from 1": ("range(n + 1):", "range(1, n + 1):"),
        "integer division": ("s / n", "s // n"),
        "T for n": ("(2 * n)", "(2 * T)"),
        "stale n": ("(2 * n)", "(2 * max(1, n - 1))"),
        "heads for tails": (
            "(1 - p) + inside.get(s - 1, 0) * p",
            "p + inside.get(s - 1, 0) * (1 - p)",
        ),
        "total kept between calls": (
            "return failed",
            "plain.sum = vars(plain).get('sum', 0) + failed\n    return plain.sum",
        ),
    },
)
