import math

import numpy as np
from sympy import Rational, Sum, ceiling, exp, floor, sqrt, symbols

import regretbook as rb
from regretbook import check
from regretbook.exercises import ucb
from regretbook.symbols import L, T, n, sigma

from . import slips

s, x = symbols("s x", positive=True)
HER_N = symbols("n")
GEOMETRIC = (1 - exp(-T * x)) / (exp(x) - 1)


class Agent(rb.BanditAgent):
    def __init__(self, scale=4, last_of_ties=False):
        self.scale, self.order = scale, reversed if last_of_ties else list

    def start(self, game, rng):
        self.seen, self.T = [[] for _ in range(game.A)], game.steps

    def index(self, arm):
        if not (seen := self.seen[arm]):
            return math.inf
        return sum(seen) / len(seen) + math.sqrt(self.scale * math.log(self.T) / len(seen))

    def act(self):
        return max(self.order(range(len(self.seen))), key=self.index)

    def observe(self, arm, reward):
        self.seen[arm].append(reward)


class Anytime(Agent):
    def __init__(self, ahead=0):
        super().__init__(scale=2)
        self.ahead = ahead

    def act(self):
        self.T = max(1, sum(map(len, self.seen))) + self.ahead
        return super().act()


def playing(choice):
    return type("Stubborn", (rb.BanditAgent,), {"act": lambda self: choice})()


def plain_index(arm):
    return arm.mean + math.sqrt(4 * math.log(arm.T) / arm.n)


class PlainUCB1(rb.BanditAgent):
    kept = {}

    def start(self, game, rng):
        self.n, self.sums, self.t, self.rng = [0] * game.A, np.zeros(game.A), 0, rng
        self.stored = {}

    def index(self, a):
        if self.n[a] == 0:
            return math.inf
        return self.sums[a] / self.n[a] + math.sqrt(2 * math.log(self.t) / self.n[a])

    def act(self):
        best, choice = -math.inf, 0
        for a in range(len(self.n)):
            if (index := self.index(a)) > best:
                best, choice = index, a
        return choice

    def observe(self, arm, reward):
        self.t += 1
        self.n[arm] += 1
        self.sums[arm] += reward


RIGHT = [
    (ucb.uneven_split, 2 - sqrt(2), 6 + 4 * sqrt(2)),
    (ucb.uneven_split, sqrt(2) / (1 + sqrt(2)), 2 * (1 + sqrt(2)) ** 2),
    (ucb.fixed_delta, floor(8 * sigma**2 * L) + 1),
    (ucb.fixed_delta, ceiling(2 * sigma**2 * L / (1 / 2) ** 2)),
    (ucb.fixed_delta, ceiling(10 * L * sigma**2) + 3),
    (ucb.more_noise, 2 - 2 * sigma**2 / s**2, sqrt(2) * sigma),
    (ucb.more_noise, 2 * (s - sigma) * (s + sigma) / s**2, 2 * sigma / sqrt(2)),
    (ucb.many_chances, [("=", GEOMETRIC), ("<=", 1 / (exp(x) - 1)), ("<=", 1 / x)]),
    (ucb.many_chances, [("<=", (1 - exp(-T * x)) / x, "", check.induction(T, 1)), ("<", 1 / x)]),
    (ucb.many_chances, [("==", GEOMETRIC), ["≤", 1 / (exp(x) - 1), "a list"], (" <= ", 1 / x)]),
    (
        ucb.many_chances,
        [("=", Sum(exp(-HER_N * x), (HER_N, 1, T))), ("=", GEOMETRIC), ("<", 1 / x)],
    ),
    (ucb.write_ucb, lambda arm: np.where(arm.n > 0, plain_index(arm), np.inf)),
    (ucb.write_ucb, lambda arm: np.array([plain_index(arm)])),
    (ucb.write_ucb, Agent()),
    (ucb.write_ucb1, Anytime()),
    (ucb.write_ucb1, lambda arm: arm.mean + np.sqrt(np.log(arm.t**2) / arm.n)),
    (ucb.write_ucb, lambda arm: arm.mean + 2 * np.sqrt(np.log(arm.T) / arm.n)),
]
WRONG = [
    (ucb.write_ucb1, Agent(scale=2), "so the index"),
    (ucb.write_ucb1, Anytime(ahead=1), "so the index"),
    (ucb.uneven_split, 3 / 5, 100 / 9, "$c = 3/5$ is not valid: at $T = 100$"),
    (ucb.uneven_split, Rational(1, 2), 16, "valid, but a larger one is too"),
    (ucb.uneven_split, 2 + sqrt(2), 1, "not strictly between 0 and 1"),
    (ucb.uneven_split, 2 - sqrt(2), 16, "Your $c$ is right"),
    (ucb.uneven_split, 2 - sqrt(2), 11.6569, "53.6818 pulls, and your `constant` gives 53.682"),
    (ucb.uneven_split, x, 16, "is a number, but yours has `x`"),
    (ucb.uneven_split, "<b>1</b>", 16, "`'<b>1</b>'` is not one"),
    (ucb.fixed_delta, ceiling(2 * sigma**2 * L), r"which is above $\frac12$"),
    (ucb.fixed_delta, 8 * sigma**2 * L + 1, "not a possible number of pulls"),
    (ucb.fixed_delta, 100, r"which is above $\frac12$"),
    (ucb.more_noise, 1 - 2 * sigma**2 / s**2, sqrt(2) * sigma, "your `power` is"),
    (ucb.more_noise, 2 - 2 * sigma**2 / s**2, 2 * sigma, "Your `power` is right"),
    (ucb.many_chances, [("=", 1 / (exp(x) - 1)), ("<=", 1 / x)], "Step 1 fails"),
    (ucb.many_chances, [("=", GEOMETRIC), ("<=", exp(-x)), ("<=", 1 / x)], "Step 2 fails"),
    (ucb.many_chances, [("=", GEOMETRIC)], "Every step holds, but the last line"),
    (ucb.many_chances, [(">=", 0), ("<=", 1 / x)], "cannot lead to an upper bound"),
    (ucb.many_chances, [("<=", 1 / x, "obvious")], "summed the series for you"),
    (ucb.many_chances, [("=", Sum(exp(-n * x), (n, 1, T))), ("<=", 1 / x)], "no sum in it"),
    (ucb.many_chances, [("=<", 1 / x)], 'should with `"="`'),
    (ucb.many_chances, [("=", GEOMETRIC, 5)], "cannot read step 1"),
    (ucb.write_ucb, type("Deaf", (Agent,), {"observe": lambda self: 0})(), "would refuse"),
    (ucb.write_ucb, lambda arm: [arm.mean, arm.n], "not a number"),
    (ucb.write_ucb, Agent(scale=2), "so the index"),
    (ucb.write_ucb, playing(None), "`None`, which is not an arm"),
    (ucb.write_ucb, Agent(last_of_ties=True), "In round 1 "),
    (ucb.write_ucb, lambda arm: arm.mean + np.sqrt(4 * np.log(arm.t) / arm.n), "so the index"),
    (ucb.write_ucb, playing(0), "arm 1 has not been pulled yet"),
    (ucb.write_ucb, playing(-1), "`-1`, which is not an arm"),
    (ucb.write_ucb, Agent, "such as `MyUCB()`"),
]
STARTERS = [
    (ucb.write_ucb1, playing(...)),
    (ucb.uneven_split, ..., ...),
    (ucb.fixed_delta, ...),
    (ucb.more_noise, ..., ...),
    (ucb.many_chances, [("=", ..., "a geometric series"), ("<=", 1 / x)]),
    (ucb.write_ucb, playing(...)),
]
TYPED = {
    "uneven_split": ["2 - 2**0.5", "4 / (2 - 2**0.5) ** 2"],
    "fixed_delta": ["ceiling(2 * sigma**2 * L / 0.25) + floor(L)"],
    "more_noise": ["2 * (1 - (sigma / s) ** 2)", "np.sqrt(2) * sigma"],
    "many_chances": ["(1 - exp(-T * x)) / (exp(x) - 1)", "Sum(exp(-n * x), (n, 1, oo))"],
}
SLIPS = slips(
    ucb.write_ucb,
    plain_index,
    {
        "floored at 0": ("return ", "return 0 if arm.mean < -9 else "),
        "capped at 1": ("arm.mean +", "min(1, arm.mean) +"),
        "T from 0": ("arm.T", "arm.T - 1"),
        "T one too many": ("arm.T", "arm.T + 1"),
        "n one too many": ("arm.n", "(arm.n + 1)"),
        "integer division": (") / arm.n", ") // arm.n"),
        "t for T": ("arm.T", "arm.t"),
        "base 2": ("math.log", "math.log2"),
    },
) + slips(
    ucb.write_ucb1,
    PlainUCB1,
    {
        "maximum from 0": ("-math.inf, 0", "0, 0"),
        "maximum from -1": ("-math.inf, 0", "-1, 0"),
        "maximum from -100": ("-math.inf, 0", "-100, 0"),
        "100 for infinity": ("return math.inf", "return 100"),
        "last of ties": ("> best:", "> best or index == best < math.inf:"),
        "ties at random": (
            "> best:",
            "> best or index == best < math.inf and self.rng.random() < 0.5:",
        ),
        "arms from 1": ("return choice", "return choice + 1"),
        "last arm left out": ("range(len(self.n))", "range(len(self.n) - 1)"),
        "t one behind": ("log(self.t)", "log(max(1, self.t - 1))"),
        "t one ahead": ("log(self.t)", "log(self.t + 1)"),
        "integer division": ("self.sums[a] /", "self.sums[a] //"),
        "integer sums": ("np.zeros(game.A)", "np.zeros(game.A, int)"),
        "stale t": ("log(self.t)", "log(self.stored.setdefault((a, self.n[a]), self.t))"),
        "t kept between runs": ("self.t += 1", "self.t = self.kept[0] = self.kept.get(0, 0) + 1"),
        "sums kept between runs": (
            "np.zeros(game.A)",
            "self.kept.setdefault(game.A, np.zeros(game.A))",
        ),
    },
)
