import math
from itertools import count

import numpy as np
from sympy import Rational, sqrt, symbols

from regretbook.exercises import identification

from . import slips

b = symbols("b")
FACTOR = 4 * b**4 / (b**2 - 1)


def learner(band=1, stop=2, power=2, keep=min):
    def good_enough(pull, A, epsilon, delta):
        active = set(range(A))
        for phase in count(1):
            eta = 1 / 2**phase
            m = math.ceil(2 * math.log(4 * phase**power * A / delta) / eta**2)
            means = {a: pull(a, m) for a in active}
            active = {a for a in active if means[a] + band * eta >= max(means.values())}
            if len(active) == 1 or stop * eta <= epsilon:
                return keep(active)

    return good_enough


def with_arrays(pull, A, epsilon, delta):
    means = np.zeros(A)
    for phase in range(1, 1 + int(np.ceil(np.log2(2 / epsilon)))):
        if len(active := np.flatnonzero(means > -np.inf)) > 1:
            m = np.ceil(2 * 4**phase * np.log(4 * phase**2 * A / delta))
            means[active[::-1]] = [pull(a, m) for a in active[::-1]]
            means[means < means.max() - 0.5**phase] = -np.inf
    return means.argmax()


def in_0_d_arrays(pull, *game):
    return np.array(plain(lambda a, m: pull(np.array(a), np.array(m)), *game))


def plain(pull, A, epsilon, delta):
    active, phase, seen = list(range(A)), 0, []
    while len(active) > 1:
        phase += 1
        eta = 2**-phase
        m = math.ceil(2 * math.log(4 * phase**2 * A / delta) / eta**2)
        means = {a: pull(a, m) for a in active}
        seen.append(means)
        best = max(means.values())
        active = [a for a in active if best - means[a] <= eta]
        if 2 * eta <= epsilon:
            break
    return active[0]


RIGHT = [
    (identification.epsilon_elimination, learner()),
    (identification.epsilon_elimination, learner(keep=max)),
    (identification.epsilon_elimination, with_arrays),
    (identification.epsilon_elimination, in_0_d_arrays),
    (identification.best_ratio, FACTOR, sqrt(2)),
    (identification.best_ratio, (2 * b) ** 2 / (1 - b**-2), 2 / sqrt(2)),
]
WRONG = [
    (identification.epsilon_elimination, learner(stop=math.inf), "should have stopped"),
    (identification.epsilon_elimination, learner(stop=1), "rule for stopping"),
    (identification.epsilon_elimination, learner(band=0.5), "is still active"),
    (identification.epsilon_elimination, learner(band=2), "when it is not active"),
    (identification.epsilon_elimination, learner(power=0), "the algorithm's $m$ is"),
    (identification.epsilon_elimination, learner(keep=lambda arms: 1), "has been eliminated"),
    (identification.epsilon_elimination, learner(keep=list), "which is not an arm"),
    (identification.best_ratio, 4 * b**2, sqrt(2), "your `factor` is"),
    (identification.best_ratio, FACTOR, 2, "it can be smaller"),
    (identification.best_ratio, FACTOR, Rational(1, 2), "should be above 1"),
]
STARTERS = [
    (identification.epsilon_elimination, lambda pull, A, epsilon, delta: ...),
    (identification.best_ratio, ..., ...),
]
TYPED = {"best_ratio": ["4 * b**4 / (b**2 - 1)", "2 ** (1 / 2)"]}
SLIPS = slips(
    identification.epsilon_elimination,
    plain,
    {
        "a tie is dropped": ("<= eta]", "< eta]"),
        "a tie goes on": ("<= epsilon", "< epsilon"),
        "phases from 0": ("2**-phase", "2 ** (1 - phase)"),
        "arms from 1": ("active[0]", "active[0] + 1"),
        "a place for an arm": ("active[0]", "np.argmax([means[a] for a in active])"),
        "m rounded down": ("math.ceil", "int"),
        "the active arms for A": ("* A /", "* len(active) /"),
        "stale best": ("max(means.values())", "max(max(old.values()) for old in seen)"),
        "stale eta": ("<= eta]", "<= min(0.5, 2 * eta)]"),
        "means kept between phases": (
            "best = max",
            "means = {a: np.mean([old[a] for old in seen]) for a in active}\n        best = max",
        ),
        "the best so far": ("if best -", "if max(means[b] for b in active if b <= a) -"),
        "one dropped in a phase": ("<= eta]", "<= eta or a != min(means, key=means.get)]"),
        "stops before dropping": ("<= eta]", "<= eta or 2 * eta <= epsilon]"),
    },
)
