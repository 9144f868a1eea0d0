"""The bandit facts hold: on real runs, and exactly over every reward stack of a tiny game."""

from dataclasses import replace
from functools import cache
from itertools import takewhile

import numpy as np
import pytest
from facts_on_arrays import around, cases_of, lookup, parts_of

import regretbook as rb
from regretbook import symbols
from regretbook.bandits import theory
from regretbook.bandits.stack import draw_stack, play_stack
from regretbook.check.language.averages import Average
from regretbook.check.language.expressions import Elsewhere
from regretbook.check.on_arrays import value_of

# From bounded rewards on, they are tested with the algorithms that use them.
COMMON = takewhile(lambda x: x is not theory.unit_rewards, theory.THEORY.names.values())
STATEMENTS = {x.name: x for x in COMMON} | theory.ucb.THEORY.statements
ABOUT_A_RUN = [name for name, x in STATEMENTS.items() if not x.statement.has(Average, Elsewhere)]


def world_of(means, sigma, delta, stacks, pulled, counts, regrets, chances):
    """`stacks[ω, a, j]`, `pulled[ω, t]` and `counts[ω, t, a]`, with the counts from t = 0."""
    (runs, A, depth), T, means = stacks.shape, pulled.shape[1], np.array(means)
    each, n, L = np.arange(runs)[:, None], np.arange(1, depth + 1), np.log(1 / delta)
    mu_hat = stacks.cumsum(axis=2) / n
    U = mu_hat + sigma * np.sqrt(2 * L / n)
    rewards = stacks[each, pulled, counts[each, np.arange(T), pulled]]
    pulls = lookup(counts.T, strict=2)
    tau = (counts[:, :, :, None] <= n).sum(axis=1)  # The counts start at round 0.
    by_arm = {"stack": stacks, "mu_hat": mu_hat, "U": U, "tau": tau}
    regret = lookup(regrets)
    realised = lookup(T * means.max() - rewards.sum(axis=1))
    world = {
        **{symbols.A: A, symbols.T: T, symbols.L: L, symbols.delta: delta, symbols.sigma: sigma},
        **{theory.mu_star: means.max(), theory.a_star: means.argmax() + 1},
        **{name: lookup(np.moveaxis(x, 0, -1), strict=2) for name, x in by_arm.items()},
        "E": lambda: (np.arange(1, runs + 1), chances),
        "parts": parts_of(A),
        "mu": lookup(means, strict=1),
        "gap": lookup(means.max() - means),
        "arm": lookup(pulled.T + 1, strict=1),
        "reward": lookup(rewards.T, strict=1),
        "pulls": lambda a, t, omega: pulls(a, t + 1, omega),
        "R": lambda t, omega: np.where(t == T, regret(omega), np.nan),
        "R_realised": lambda t, omega: np.where(t == T, realised(omega), np.nan),
        "lowest_U": lookup(U[:, means.argmax(), :T].min(axis=1)),
    }
    luckiest = (np.sqrt(n) * (mu_hat[:, 0] - means[0]))[:, :T].argmax(axis=1) + 1
    ranges = {
        **{"a": around(A), "b": around(A), "t": np.arange(-1, T + 2), "u": n, "n": n, "j": n},
        "omega": np.arange(1, runs + 1),
        "x": np.linspace(-1, 1, 9),
        "c": [0.25, 0.5, 0.9, 4],
        "lambda": [-3, -0.3, 0.3, 3],
        "L": [0.3, 2],
        "N": [lookup(counts[:, T, 0]), lookup(luckiest), lookup(luckiest + 1)],
    }
    return world, ranges


@cache
def real_runs(T=150):
    bandit, agent = rb.BernoulliBandit([0.2, 0.9, 0.5]), rb.UCB(sigma=0.5, delta=0.2)
    stacks = np.array([draw_stack(bandit, T + 1, seed) for seed in range(20)])
    traces = [play_stack(bandit, agent, stack[:, :T]) for stack in stacks]
    counts = np.array([trace.counts for trace in traces])
    regrets, pulled = np.array([t.regret[-1] for t in traces]), np.diff(counts, axis=1).argmax(2)
    world, ranges = world_of(bandit.means, 0.5, 0.2, stacks, pulled, counts, regrets, None)
    return world | {"arm": lookup(pulled.T + 1)}, ranges  # So a count from round 0 is too large.


@cache
def every_stack(coins, sigma, delta, T=5):
    """Two arms, which pay 0 or 2σ. Each stack has one reward more than the game can use."""
    p, runs = np.array(coins)[:, None], 4 ** (T + 1)
    bits = np.arange(runs)[:, None] >> np.arange(2 * T + 2) & 1
    heads = bits.reshape(runs, T + 1, 2).swapaxes(1, 2)
    chances = np.where(heads, p, 1 - p).prod(axis=(1, 2))
    stacks, means = 2 * sigma * heads, 2 * sigma * p[:, 0]
    counts, sums, each = np.zeros((runs, T + 1, 2), int), np.zeros((runs, 2)), np.arange(runs)
    for t in range(T):
        n = np.maximum(counts[:, t], 1)
        index = sums / n + sigma * np.sqrt(2 * np.log(1 / delta) / n)
        arm = np.where(counts[:, t] > 0, index, np.inf).argmax(axis=1)
        sums[each, arm] += stacks[each, arm, counts[each, t, arm]]
        counts[:, t + 1] = counts[:, t] + np.eye(2, dtype=int)[arm]
    pulled, regrets = np.diff(counts, axis=1).argmax(axis=2), counts[:, T] @ (means.max() - means)
    return world_of(means, sigma, delta, stacks, pulled, counts, regrets, chances)


def bold():
    """The index is often too low, and a fair coin is as wide as a subgaussian reward can be."""
    return every_stack((0.6, 0.5), 0.5, 0.7)


def games():
    short = (every_stack((0.5, 0.9), 2, 0.7, T) for T in (1, 2))
    return bold(), every_stack((0.1, 0.5), 1, 1 / 25), *short


@pytest.mark.parametrize("name", ABOUT_A_RUN)
def test_it_holds_on_real_runs(name):
    cases, broken = cases_of(STATEMENTS[name], *real_runs())
    assert cases and not broken


@pytest.mark.parametrize("name", STATEMENTS)
def test_it_holds_exactly_over_every_stack(name):
    cases, broken = np.sum([cases_of(STATEMENTS[name], *game) for game in games()], axis=0)
    assert cases and not broken


def test_a_forgotten_union_bound_would_show():
    world, ranges = bold()
    world = world | {theory.a: 1}
    somewhere, at_one_count = theory.over_counts.statement.lhs, theory.hoeffding_above.statement.lhs
    n = ranges["n"][:-1]
    radius = world[symbols.sigma] * np.sqrt(2 * world[symbols.L] / n)
    at_each_count = value_of(at_one_count, world | {symbols.n: n, theory.x: radius})
    assert value_of(somewhere, world) > 1.1 * at_each_count.max()


def test_hoeffding_s_proviso_is_needed():
    reckless = replace(theory.hoeffding_above, given=tuple(theory.any_arm))
    assert cases_of(reckless, *bold())[1] > 0
