"""The bandit facts hold: on real runs, and exactly over every reward stack of a tiny game."""

from functools import cache

import numpy as np
import pytest
from facts_on_arrays import cases_of, lookup, statements_in

import regretbook as rb
from regretbook import symbols
from regretbook.bandits import theory
from regretbook.bandits.stack import draw_stack, play_stack
from regretbook.check.language.averages import Average
from regretbook.check.on_arrays import value_of

STATEMENTS = statements_in(theory)
ABOUT_A_RUN = [name for name, fact in STATEMENTS.items() if not fact.statement.has(Average)]


def world_of(means, sigma, delta, stacks, pulled, counts, regrets, chances):
    """`stacks[ω, a, j]`, `pulled[ω, t]` and `counts[ω, t, a]`, with the counts from t = 0."""
    (runs, A, T), means = stacks.shape, np.array(means)
    each, n, L = np.arange(runs)[:, None], np.arange(1, T + 1), np.log(1 / delta)
    mu_hat = stacks.cumsum(axis=2) / n
    U, rewards = (
        mu_hat + sigma * np.sqrt(2 * L / n),
        stacks[each, pulled, counts[each, n - 1, pulled]],
    )
    pulls = lookup(counts.T)
    tau = (counts[:, :, :, None] <= n).sum(axis=1)  # The counts start at round 0.
    world = {
        **{symbols.A: A, symbols.T: T, symbols.L: L, symbols.delta: delta, symbols.sigma: sigma},
        **{theory.mu_star: means.max(), theory.a_star: means.argmax() + 1},
        "E": lambda: (np.arange(1, runs + 1), chances),
        "mu": lookup(means),
        "gap": lookup(rb.BernoulliBandit(means).gaps),
        "arm": lookup(pulled.T + 1),
        "reward": lookup(rewards.T),
        "pulls": lambda a, t, omega: pulls(a, t + 1, omega),
        "R": lambda _, omega: regrets[omega - 1],
        "R_realised": lambda _, omega: T * means.max() - rewards.sum(axis=1)[omega - 1],
        "mu_hat": lookup(np.moveaxis(mu_hat, 0, -1)),
        "U": lookup(np.moveaxis(U, 0, -1)),
        "lowest_U": lookup(U[:, means.argmax()].min(axis=1)),
        "tau": lookup(np.moveaxis(tau, 0, -1)),
    }
    ranges = dict.fromkeys([theory.a, theory.b], np.arange(1, A + 1)) | {
        **dict.fromkeys([theory.u, symbols.n], n),
        theory.t: np.arange(T + 1),
        theory.omega: np.arange(1, runs + 1),
        theory.x: np.linspace(-1, 1, 9),
        theory.c: np.array([0.25, 0.5, 0.9, 4]),
    }
    return world, ranges


@cache
def real_runs():
    bandit, agent = rb.BernoulliBandit([0.2, 0.9, 0.5]), rb.UCB(sigma=0.5, delta=0.2)
    stacks = np.array([draw_stack(bandit, 150, seed) for seed in range(20)])
    traces = [play_stack(bandit, agent, stack) for stack in stacks]
    counts = np.array([trace.counts for trace in traces])
    regrets, pulled = np.array([t.regret[-1] for t in traces]), np.diff(counts, axis=1).argmax(2)
    return world_of(bandit.means, 0.5, 0.2, stacks, pulled, counts, regrets, None)


@cache
def every_stack(T, sigma, delta):
    means, runs = np.array([0.6, 0.1]), 4**T
    stacks = (np.arange(runs)[:, None] >> np.arange(2 * T) & 1).reshape(runs, 2, T).astype(np.int8)
    chances = np.where(stacks, means[:, None], 1 - means[:, None]).prod(axis=(1, 2))
    counts, sums, each = np.zeros((runs, T + 1, 2), np.int8), np.zeros((runs, 2)), np.arange(runs)
    for t in range(T):
        n = np.maximum(counts[:, t], 1).astype(float)
        index = sums / n + sigma * np.sqrt(2 * np.log(1 / delta) / n)
        arm = np.where(counts[:, t] > 0, index, np.inf).argmax(axis=1)
        sums[each, arm] += stacks[each, arm, counts[each, t, arm]]
        counts[:, t + 1] = counts[:, t] + np.eye(2, dtype=np.int8)[arm]
    pulled = np.diff(counts, axis=1).argmax(axis=2)
    return world_of(means, sigma, delta, stacks, pulled, counts, 0.5 * counts[:, T, 1], chances)


@pytest.mark.parametrize("name", ABOUT_A_RUN)
def test_it_holds_on_real_runs(name):
    cases, broken = cases_of(STATEMENTS[name], *real_runs())
    assert cases and not broken


@pytest.mark.slow
@pytest.mark.parametrize("name", sorted(STATEMENTS.keys() - ABOUT_A_RUN))
def test_it_holds_exactly_over_every_stack(name):
    bold, tuned = every_stack(9, 0.5, 0.7), every_stack(5, 1, 1 / 25)
    cases, broken = np.add(*(cases_of(STATEMENTS[name], *game) for game in (bold, tuned)))
    assert cases and not broken


def test_a_forgotten_union_bound_would_show():
    world, ranges = every_stack(9, 0.5, 0.7)
    somewhere, total = theory.union_bound.statement.args
    at_each_count = value_of(total.function, {**world, symbols.n: ranges[symbols.n]})
    assert value_of(somewhere, world) > 1.1 * at_each_count.max()


def test_hoeffding_s_proviso_is_needed():
    fact = theory.hoeffding_above
    reckless = rb.check.fact("reckless", fact.statement, fact.for_all, theory.any_arm)
    assert cases_of(reckless, *every_stack(5, 1, 1 / 25))[1] > 0
