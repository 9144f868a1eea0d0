import numpy as np
from sympy import Rational

from regretbook.exercises import thompson
from regretbook.symbols import T

from . import slips


def at_once(counts, sums, rng):
    return rng.normal(sums / (counts + 1), (counts + 1) ** -0.5).argmax()


def arm_by_arm(counts, sums, rng):
    def draw(a):
        return (sums[a] + (1 + counts[a]) ** 0.5 * rng.standard_normal()) / (1 + counts[a])

    return max(reversed(range(len(counts))), key=draw)


def variance_for_deviation(counts, sums, rng):
    return rng.normal(sums / (counts + 1), 1 / (counts + 1)).argmax()


def no_prior_in_the_mean(counts, sums, rng):
    return rng.normal(sums / np.maximum(counts, 1), (counts + 1) ** -0.5).argmax()


def no_prior_in_the_variance(counts, sums, rng):
    return rng.normal(sums / (counts + 1), np.maximum(counts, 1) ** -0.5).argmax()


def plain(counts, sums, rng):
    best, choice = -np.inf, 0
    for a in range(len(counts)):
        draw = sums[a] / (counts[a] + 1) + rng.normal() / (counts[a] + 1) ** 0.5
        if draw > best:
            best, choice = draw, a
    return choice


RIGHT = [
    (thompson.one_guess, T / 6),
    (thompson.one_guess, T * (Rational(2, 3) - Rational(1, 2))),
    (thompson.gaussian_sampling, at_once),
    (thompson.gaussian_sampling, arm_by_arm),
]
WRONG = [
    (thompson.one_guess, 0, "your `regret` is 0"),
    (thompson.one_guess, T / 3, "your `regret` is"),
    (thompson.gaussian_sampling, variance_for_deviation, "posterior probability"),
    (thompson.gaussian_sampling, no_prior_in_the_mean, "posterior probability"),
    (thompson.gaussian_sampling, no_prior_in_the_variance, "posterior probability"),
    (thompson.gaussian_sampling, lambda counts, sums, rng: sums, "which is not an arm"),
]
STARTERS = [
    (thompson.one_guess, ...),
    (thompson.gaussian_sampling, lambda counts, sums, rng: ...),
]
TYPED = {"one_guess": ["(2 / 3 - 1 / 2) * T"]}
SLIPS = slips(
    thompson.gaussian_sampling,
    plain,
    {
        "maximum from 0": ("-np.inf", "0"),
        "maximum from -1": ("-np.inf", "-1"),
        "maximum from -100": ("-np.inf", "-100"),
        "largest in size": ("draw = sums[a]", "draw = abs(sums[a])"),
        "arms from 1": ("return choice", "return choice + 1"),
        "last arm left out": ("range(len(counts))", "range(max(2, len(counts) - 1))"),
        "count one too many": ("sums[a] / (counts[a] + 1)", "sums[a] / (counts[a] + 2)"),
        "precision one too many": ("1) ** 0.5", "2) ** 0.5"),
        "integer division": ("sums[a] /", "sums[a] //"),
        "integer draws": ("= draw, a", "= int(draw), a"),
        "stale best": ("best, choice = draw, a", "best, choice = (best if a else draw), a"),
        "unpulled arms first": (
            "return choice",
            "return choice if counts.all() else counts.argmin()",
        ),
        "the same draw each round": ("rng.normal()", "np.random.default_rng(a).normal()"),
        "a generator of her own": ("rng.normal()", "np.random.normal()"),
    },
)
