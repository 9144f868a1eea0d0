import math

import numpy as np
from sympy import symbols

from regretbook.exercises import clipping
from regretbook.symbols import H

from . import slips

theta = symbols("theta")


def last_count(gap, H, S, L):
    u, v, t = H * math.sqrt(2 * L), 2 * H**2 * S * (L + math.log(S)), gap / (4 * H)
    return ((u + math.sqrt(u**2 + 4 * t * v)) / (2 * t)) ** 2


def by_counting(gap, H, S, L):
    n = np.arange(1, 10**6)
    return 1 + (H * np.sqrt(2 * L / n) + 2 * H**2 * S * (L + np.log(S)) / n >= gap / 4 / H).sum()


def plain(gap, H, S, L):
    n = np.arange(1, 10**6)
    iota = L + np.log(S)
    widths = H * np.sqrt(2 * L / n) + 2 * H**2 * S * iota / n
    return 1 + (widths >= gap / (4 * H)).sum()


RIGHT = [
    (clipping.bolder_threshold, (1 + 1 / H) / (1 - theta)),
    (clipping.bolder_threshold, (H + 1) / (H - H * theta)),
    (clipping.charged_visits, lambda *case: np.floor(last_count(*case)) + 1),
    (clipping.charged_visits, by_counting),
]
WRONG = [
    (clipping.bolder_threshold, (1 + 1 / H) * (1 + theta), "can be almost"),
    (clipping.bolder_threshold, 2 / (1 - theta), "a smaller one is too"),
    (clipping.charged_visits, lambda *case: int(last_count(*case)), "are all charged"),
    (clipping.charged_visits, lambda *case: 2 * by_counting(*case), "already clipped"),
    (clipping.charged_visits, last_count, "not a number of visits"),
    (clipping.charged_visits, lambda *case: math.inf, "not a number of visits"),
]
STARTERS = [
    (clipping.bolder_threshold, ...),
    (clipping.charged_visits, lambda gap, H, S, L: ...),
]
TYPED = {"bolder_threshold": ["(1 + 1 / H) / (1.0 - theta)"]}
SLIPS = slips(
    clipping.charged_visits,
    plain,
    {
        "counts from 1": ("1 + (", "("),
        "one too many": ("1 + (", "2 + ("),
        "stale n": ("L / n", "L / (n + 1)"),
        "integer division": ("iota / n", "iota // n"),
        "integer threshold": ("gap / (", "gap // ("),
        "L for iota": ("L + np.log(S)", "L"),
        "iota for L": ("2 * L", "2 * iota"),
        "a short search": ("10**6", "10**4"),
    },
)
