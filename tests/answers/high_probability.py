import math

import numpy as np
from sympy import sqrt

import regretbook as rb
from regretbook.exercises import high_probability
from regretbook.symbols import X, epsilon

from . import slips
from .ucb import playing


class Lazy(rb.BanditAgent):
    def __init__(self, counts_covered=lambda T: 1 + math.log2(T), eager=False, order=list):
        self.counts_covered, self.eager, self.order = counts_covered, eager, order

    def start(self, game, rng):
        self.L = math.log(2 * game.A * self.counts_covered(game.steps) / 0.05)
        self.sums = [[0.0] for _ in range(game.A)]

    def index(self, arm):
        if not (n := len(self.sums[arm]) - 1):
            return math.inf
        n = n if self.eager else 1 << n.bit_length() - 1
        return self.sums[arm][n] / n + math.sqrt(self.L / (2 * n))

    def act(self):
        return max(self.order(range(len(self.sums))), key=self.index)

    def observe(self, arm, reward):
        self.sums[arm].append(self.sums[arm][-1] + reward)


class Doubling(rb.BanditAgent):
    def start(self, game, rng):
        self.L = np.log(40 * game.A * np.log2(2 * game.steps))
        self.n, self.means, self.due = np.zeros(game.A), np.zeros(game.A), np.ones(game.A)
        self.indices = np.full(game.A, np.inf)

    def act(self):
        return self.indices.argmax()

    def observe(self, arm, reward):
        self.n[arm] += 1
        self.means[arm] += (reward - self.means[arm]) / self.n[arm]
        if self.n[arm] == self.due[arm]:
            self.indices[arm] = self.means[arm] + np.sqrt(self.L / 2 / self.n[arm])
            self.due[arm] *= 2


class Plain(rb.BanditAgent):
    kept = {}

    def start(self, game, rng):
        self.L = math.log(2 * game.A * (1 + math.log2(game.steps)) / 0.05)
        self.seen, self.indices = [[] for _ in range(game.A)], np.full(game.A, np.inf)

    def act(self):
        return self.indices.argmax()

    def observe(self, arm, reward):
        self.seen[arm].append(reward)
        n = len(self.seen[arm])
        if n.bit_count() == 1:
            self.indices[arm] = sum(self.seen[arm]) / n + math.sqrt(self.L / (2 * n))


RIGHT = [
    (high_probability.rare_contexts, sqrt(1 - epsilon) + sqrt((X - 1) * epsilon)),
    (high_probability.rare_contexts, (X - 1) * sqrt(epsilon / (X - 1)) + sqrt(1 - epsilon)),
    (high_probability.lazy_learner, Lazy()),
    (high_probability.lazy_learner, Doubling()),
]
WRONG = [
    (high_probability.rare_contexts, sqrt(X), "your `factor` is"),
    (high_probability.rare_contexts, sqrt(1 - epsilon) + sqrt(X * epsilon), "your `factor` is"),
    (high_probability.lazy_learner, Lazy(eager=True), "so the index"),
    (high_probability.lazy_learner, Lazy(lambda T: T), "so the index"),
    (high_probability.lazy_learner, Lazy(lambda T: 1 + math.log(T)), "so the index"),
    (high_probability.lazy_learner, Lazy(order=reversed), "which comes first"),
    (high_probability.lazy_learner, playing(0), "arm 1 has not been pulled yet"),
    (high_probability.lazy_learner, playing(0.0), "which is not an arm"),
    (high_probability.lazy_learner, Lazy, "should be an instance"),
]
STARTERS = [
    (high_probability.rare_contexts, ...),
    (high_probability.lazy_learner, playing(...)),
]
TYPED = {"rare_contexts": ["(1 - epsilon) ** 0.5 + ((X - 1) * epsilon) ** (1 / 2)"]}
SLIPS = slips(
    high_probability.lazy_learner,
    Plain,
    {
        "maximum from 0": ("self.indices.argmax()", "np.maximum(0, self.indices).argmax()"),
        "100 for infinity": ("np.inf", "100.0"),
        "last of ties": ("(2 * n))", "(2 * n)) + 1e-12 * arm"),
        "counts from 0": ("n.bit_count()", "(n - 1 or 1).bit_count()"),
        "even counts": ("n.bit_count() == 1", "n == 1 or n % 2 == 0"),
        "a short list of powers": ("n.bit_count() == 1", "n in [2**i for i in range(10)]"),
        "integer division": (") / n", ") // n"),
        "logarithm rounded down": ("math.log2(game.steps)", "int(math.log2(game.steps))"),
        "no 1 in the logarithm": ("1 + math.log2", "math.log2"),
        "stale mean": ("sum(self.seen[arm]) / n", "np.mean(self.seen[arm][: max(1, n - 1)])"),
        "only the new rewards": ("sum(self.seen[arm]) / n", "np.mean(self.seen[arm][n // 2 :])"),
        "rewards kept between runs": ("[[] for _ in", "[self.kept.setdefault(a, []) for a in"),
    },
)
