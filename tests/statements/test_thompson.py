"""Thompson sampling's statements hold exactly, over every bandit of a prior, stack and choice."""

from functools import cache
from itertools import product

import numpy as np
import pytest
from facts_on_arrays import around, cases_of, lookup, past_of, statements_in
from scipy.stats import binom

from regretbook import symbols
from regretbook.bandits.theory import thompson as theory
from regretbook.check.on_arrays import value_of

BANDITS, PRIOR = np.array([[0.95, 0.05], [0.1, 0.9], [0.5, 0.45]]), np.array([0.5, 0.3, 0.2])
STATEMENTS = statements_in(theory)


@cache
def game(T):
    """An outcome is a bandit, a stack and the arms pulled, which Bayes's rule gives a chance."""
    rows = list(product(range(3), product([0, 1], repeat=2 * T), product([0, 1], repeat=T)))
    which, stacks, arms = (np.array(column) for column in zip(*rows, strict=True))
    stacks, means, each = stacks.reshape(-1, 2, T), BANDITS[which], np.arange(len(rows))
    chances = PRIOR[which] * np.where(stacks, means[..., None], 1 - means[..., None]).prod((1, 2))
    pulls = np.pad((arms[..., None] == range(2)).cumsum(axis=1), [(0, 0), (1, 0), (0, 0)])
    paid = stacks[each[:, None], arms, pulls[each[:, None], range(T), arms]]
    belief = np.tile(PRIOR, (len(rows), 1))
    for t in range(T):
        chances = chances * (belief * (BANDITS.argmax(axis=1) == arms[:, t, None])).sum(axis=1)
        belief = belief * np.where(paid[:, t, None], x := BANDITS.T[arms[:, t]], 1 - x)
        belief /= belief.sum(axis=1, keepdims=True)
    assert chances.sum() == pytest.approx(1)

    n, L = np.arange(1, T + 1), np.log(4 * T**2)
    mu_hat, before = stacks.cumsum(axis=2) / n, pulls[:, :T]
    seen = np.where(before, mu_hat[each[:, None, None], range(2), before - 1], 0)
    index = np.where(before, np.minimum(1, seen + np.sqrt(L / (2 * before.clip(1)))), 1)
    errors, radius = mu_hat - means[..., None], np.sqrt(L / (2 * n))
    regret = chances @ (means.max(axis=1)[:, None] - means[each[:, None], arms]).sum(axis=1)

    def last(table):
        return lookup(np.moveaxis(table, 0, -1), strict=table.ndim - 1)

    world = {
        **{symbols.A: 2, symbols.T: T, symbols.L: L, theory.THEORY.notation["BR"]: regret},
        **{"mean": last(means), "best": last(means.argmax(axis=1) + 1), "arm": last(arms + 1)},
        **{"mu_hat": last(mu_hat), "seen": last(seen), "I": last(index)},
        "G_1": last((-errors <= radius).all(axis=(1, 2))),
        "G_2": last((errors <= radius).all(axis=(1, 2))),
        "E": lambda: (each + 1, chances),
        "pulls": lambda a, t, omega: lookup(pulls.T, strict=2)(a, t + 1, omega),
        "past": past_of(2 * arms + paid),
    }
    ranges = {"a": around(2), "t": around(T), "n": n, "omega": each + 1}
    ranges["x"] = np.array([-0.5, 0, 0.04, 0.4, 0.85])
    # The last candidate of each looks at the true means, so that it fails the premise.
    ranges["X"] = [lambda w: 0 * w + 1, last(index[:, -1, 0]), last(means[:, 0])]
    ranges["V"] = [last(index), last(seen**2), lambda t, a, w: last(means)(a, w) + 0 * t]
    return world, ranges


@pytest.mark.parametrize("name", STATEMENTS)
def test_it_holds_exactly(name):
    cases, broken = cases_of(STATEMENTS[name], *game(3))
    assert cases and not broken


def test_the_true_means_are_not_matched():
    world, ranges = game(3)
    peeking = world | {"V": ranges["V"][-1], theory.THEORY.notation["t"]: 1}
    pulled, best = (value_of(side, peeking) for side in theory.matching.statement.args)
    assert best > pulled + 0.2


def test_the_tail_under_a_prior_holds_where_it_is_nearly_tight():
    """The outcome is a bandit, and the number of ones in its first n rewards."""
    n, means = 400, np.array([0.5, 0.48])
    which, ones = np.array(list(product(range(2), range(n + 1)))).T
    world = {
        symbols.A: 1,
        "E": lambda: (np.arange(1, len(ones) + 1), binom.pmf(ones, n, means[which]) / 2),
        "mean": lambda a, omega: lookup(means[which])(omega) * (a == 1),
        "mu_hat": lambda a, count, omega: lookup(ones / n)(omega),
    }
    ranges = {"a": around(1), "n": [n], "x": np.linspace(-0.1, 0.15, 26)}
    cases, broken = cases_of(theory.under_a_prior, world, ranges)
    assert cases and not broken
