import numpy as np
from sympy import Rational

import regretbook as rb
from regretbook.exercises import regret_decomposition as marks

from . import slips
from .ucb import playing


class Sure(rb.BanditAgent):
    def __init__(self, scale=1, rival=-2, waits=True):
        self.scale, self.rival, self.waits = scale, rival, waits

    def start(self, game, rng):
        self.T, self.seen, self.choice = game.steps, [[] for _ in range(game.A)], None

    def act(self):
        counts = [len(seen) for seen in self.seen]
        if self.choice is None and min(counts) > 0 and (len(set(counts)) == 1 or not self.waits):
            means = np.array([np.mean(seen) for seen in self.seen])
            lead = means.max() - sorted(means)[self.rival]
            if lead > self.scale * np.sqrt(np.log(self.T) / min(counts)):
                self.choice = means.argmax()
        return np.argmin(counts) if self.choice is None else self.choice

    def observe(self, arm, reward):
        self.seen[arm].append(reward)


class FromAQueue(rb.BanditAgent):
    def start(self, game, rng):
        self.T, self.n, self.sums, self.queue = game.steps, 0, np.zeros(game.A), []

    def act(self):
        if not self.queue:
            lead = np.diff(np.sort(self.sums))[-1]
            sure = lead**2 > self.n * np.log(self.T)
            self.queue = [self.sums.argmax()] * self.T if sure else list(range(len(self.sums)))
            self.n += 1
        return self.queue.pop(0)

    def observe(self, arm, reward):
        self.sums[arm] += reward


class Plain(rb.BanditAgent):
    kept = {}

    def start(self, game, rng):
        self.A, self.T, self.t, self.chosen = game.A, game.steps, 0, None
        self.sums = np.zeros(game.A)

    def act(self):
        return self.t % self.A if self.chosen is None else self.chosen

    def observe(self, arm, reward):
        self.t += 1
        self.sums[arm] += reward
        if self.chosen is None and self.t % self.A == 0:
            n = self.t // self.A
            means = self.sums / n
            leader = means.argmax()
            rival = max(means[a] for a in range(self.A) if a != leader)
            sure = means[leader] - rival > np.sqrt(np.log(self.T) / n)
            self.chosen = leader if sure else None


RIGHT = [
    (marks.realised_noise, Rational(1, 4)),
    (marks.realised_noise, 0.5**2),
    (marks.commit_when_sure, Sure()),
    (marks.commit_when_sure, FromAQueue()),
]
WRONG = [
    (marks.commit_when_sure, Sure(waits=False), "it is the turn of arm"),
    (marks.realised_noise, 1, "a smaller one is too"),
    (marks.realised_noise, Rational(1, 12), "too small"),
    (marks.commit_when_sure, Sure(scale=0.5), "it is the turn of arm"),
    (marks.commit_when_sure, Sure(rival=0), "it is the turn of arm"),
    (marks.commit_when_sure, Sure(scale=1.2), "you should have committed"),
    (marks.commit_when_sure, Sure, "should be an instance"),
]
STARTERS = [(marks.realised_noise, ...), (marks.commit_when_sure, playing(...))]
TYPED = {"realised_noise": ["0.5 * (1 - 0.5)"]}
SLIPS = slips(
    marks.commit_when_sure,
    Plain,
    {
        "maximum from 0": ("means.argmax()", "np.maximum(0, means).argmax()"),
        "rival from 0": ("- rival", "- max(0, rival)"),
        "a tie is no rival": (
            "a != leader)",
            "means[a] < means[leader] or means[a] == min(means))",
        ),
        "arm 0 is no choice": ("if self.chosen is None else", "if not self.chosen else"),
        "sweeps from arm 1": ("return self.t %", "return (self.t + 1) %"),
        "n one too many": ("(self.T) / n", "(self.T) / (n + 1)"),
        "T one too many": ("log(self.T)", "log(self.T + 1)"),
        "T from 0": ("log(self.T)", "log(self.T - 1)"),
        "first sweep skipped": ("self.t % self.A == 0", "self.t % self.A == 0 and self.t > self.A"),
        "last arm left out": ("range(self.A) if", "range(max(2, self.A - 1)) if"),
        "integer division": ("self.sums / n", "self.sums // n"),
        "t for T": ("log(self.T)", "log(self.t)"),
        "not for good": ("self.chosen is None and ", ""),
        "sums kept between runs": (
            "np.zeros(game.A)",
            "self.kept.setdefault(game.A, np.zeros(game.A))",
        ),
    },
)
