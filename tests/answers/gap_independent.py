from types import SimpleNamespace

import numpy as np
from sympy import Rational, cbrt, sqrt, symbols

import regretbook as rb
from regretbook.exercises import gap_independent as marks
from regretbook.symbols import A, T

from . import slips
from .ucb import Agent, playing

C, third = symbols("C"), Rational(1, 3)


class Restarts(Agent):
    def __init__(self, first=2, forgets=True):
        super().__init__()
        self.first, self.forgets = first, forgets

    def start(self, game, rng):
        super().start(SimpleNamespace(A=game.A, steps=self.first), rng)
        self.left = self.first

    def observe(self, arm, reward):
        super().observe(arm, reward)
        self.left -= 1
        if self.left == 0:
            self.left = self.T = 2 * self.T
            self.seen = [[] for _ in self.seen] if self.forgets else self.seen


class FromHistory(rb.BanditAgent):
    def start(self, game, rng):
        self.A, self.history = game.A, []

    def act(self):
        length = 2 ** ((len(self.history) + 2).bit_length() - 1)
        arms, rewards = np.reshape(self.history[length - 2 :], (-1, 2)).T
        n, sums = (np.bincount(arms.astype(int), w, self.A) for w in (None, rewards))
        return n.argmin() if n.min() == 0 else np.argmax(sums / n + 2 * (np.log(length) / n) ** 0.5)

    def observe(self, arm, reward):
        self.history.append((arm, reward))


class Plain(rb.BanditAgent):
    kept = {}

    def start(self, game, rng):
        self.A, self.T, self.t = game.A, game.steps, 0
        self.begin(2)

    def begin(self, length):
        self.length, self.n, self.sums = length, np.zeros(self.A), np.zeros(self.A)

    def act(self):
        if self.n.min() == 0:
            return self.n.argmin()
        indices = self.sums / self.n + np.sqrt(4 * np.log(self.length) / self.n)
        return indices.argmax()

    def observe(self, arm, reward):
        self.t += 1
        self.n[arm] += 1
        self.sums[arm] += reward
        if self.n.sum() == self.length:
            self.begin(2 * self.length)


RIGHT = [
    (marks.slower_learner, cbrt(A * C / T), 2 * cbrt(A * C * T**2)),
    (marks.slower_learner, (A * C) ** third / T**third, 2 * (A * C) ** (1 / 3) * T ** (2 / 3)),
    (marks.doubling, Restarts()),
    (marks.doubling, FromHistory()),
]
WRONG = [
    (marks.slower_learner, sqrt(A * C / T), 2 * sqrt(A * C * T), "The small gaps then cost"),
    (marks.slower_learner, cbrt(A * C / T), cbrt(A * C * T**2), "your `bound` is"),
    (marks.doubling, Restarts(forgets=False), "of the block of length"),
    (marks.doubling, Restarts(first=3), "of the block of length"),
    (marks.doubling, Agent(), "of the block of length"),
]
STARTERS = [(marks.slower_learner, ..., ...), (marks.doubling, playing(...))]
TYPED = {"slower_learner": ["(A * C / T) ** (1 / 3)", "2 * (A * C) ** (1 / 3) * T ** (1 - 1 / 3)"]}
SLIPS = slips(
    marks.doubling,
    Plain,
    {
        "maximum from 0": ("indices.argmax()", "np.maximum(0, indices).argmax()"),
        "last of ties": ("indices.argmax()", "self.A - 1 - indices[::-1].argmax()"),
        "blocks from 1": ("begin(2)", "begin(1)"),
        "a round too many": ("== self.length", "> self.length"),
        "length one too many": ("log(self.length)", "log(self.length + 1)"),
        "integer division": ("self.sums /", "self.sums //"),
        "stale t": ("self.n.sum() ==", "self.t =="),
        "stale length": ("log(self.length)", "log(self.length / 2)"),
        "the whole horizon": ("log(self.length)", "log(self.T)"),
        "sums kept between blocks": (
            ", np.zeros(self.A)\n",
            ", vars(self).get('sums', np.zeros(self.A))\n",
        ),
        "length kept between runs": (
            "begin(2)",
            "begin(self.kept.get(0, 2))\n        self.kept[0] = 4",
        ),
    },
)
