"""Simulated regret against exact values."""

import math

import numpy as np
import pytest
from scipy.stats import binom, norm

import regretbook as rb

pytestmark = pytest.mark.slow
# Expected regret by dynamic programming over (pulls, successes), good to 1e-9.
EXACT = [
    (rb.UCB(), [0.6, 0.4], 5, 0.43584),
    (rb.UCB(), [1.0, 0.0], 5, 2.0),
    (rb.UCB(), [0.6, 0.4], 10, 0.8938479616),
    (rb.UCB(), [1.0, 0.0], 10, 2.0),
    (rb.UCB(), [0.6, 0.4], 20, 1.68357720809),
    (rb.UCB(), [1.0, 0.0], 20, 4.0),
    (rb.UCB(), [0.6, 0.4], 50, 3.83240142048),
    (rb.UCB(), [1.0, 0.0], 50, 7.0),
    (rb.UCB(), [0.6, 0.4], 100, 6.98827093386),
    (rb.UCB(), [1.0, 0.0], 100, 9.0),
    (rb.UCB(), [0.6, 0.4], 200, 12.29376017652),
    (rb.UCB(), [1.0, 0.0], 200, 12.0),
    (rb.UCB(), [0.8, 0.5, 0.2], 6, 1.45836),
    (rb.UCB(), [0.8, 0.5, 0.2], 10, 2.40057552),
    (rb.UCB(), [0.8, 0.5, 0.2], 20, 4.49309121433),
    (rb.UCB(), [0.8, 0.5, 0.2], 30, 6.34819162034),
    (rb.UCB(), [0.8, 0.5, 0.2], 40, 8.02105021736),
    (rb.UCB1(), [0.6, 0.4], 5, 0.42656),
    (rb.UCB1(), [1.0, 0.0], 5, 1.0),
    (rb.UCB1(), [0.6, 0.4], 10, 0.8284616704),
    (rb.UCB1(), [1.0, 0.0], 10, 2.0),
    (rb.UCB1(), [0.6, 0.4], 20, 1.54651882467),
    (rb.UCB1(), [1.0, 0.0], 20, 3.0),
    (rb.UCB1(), [0.6, 0.4], 50, 3.4274295796),
    (rb.UCB1(), [1.0, 0.0], 50, 4.0),
    (rb.UCB1(), [0.6, 0.4], 100, 5.98808765754),
    (rb.UCB1(), [1.0, 0.0], 100, 6.0),
    (rb.UCB1(), [0.6, 0.4], 200, 9.9816340915),
    (rb.UCB1(), [1.0, 0.0], 200, 7.0),
    (rb.UCB1(), [0.8, 0.5, 0.2], 6, 1.3194),
    (rb.UCB1(), [0.8, 0.5, 0.2], 10, 2.30896272),
    (rb.UCB1(), [0.8, 0.5, 0.2], 20, 3.99625514024),
    (rb.UCB1(), [0.8, 0.5, 0.2], 30, 5.43442508025),
    (rb.UCB1(), [0.8, 0.5, 0.2], 40, 6.71436587514),
]


def assert_mean_is(samples, exact):
    error = samples.std(ddof=1) / math.sqrt(len(samples))
    assert abs(samples.mean() - exact) <= 4 * error + 1e-9


def final_regret(bandit, agent, T, runs=4000):
    return rb.simulate(bandit, agent, T, runs=runs, checkpoints=[T]).regret[:, 0]


@pytest.mark.parametrize(("agent", "means", "T", "exact"), EXACT, ids=str)
def test_mean_regret_matches_dynamic_programming(agent, means, T, exact):
    assert_mean_is(final_regret(rb.BernoulliBandit(means), agent, T), exact)


def test_own_index_matches_dynamic_programming():
    agent = rb.IndexPolicy(lambda arm: arm.mean + math.sqrt(4 * math.log(arm.T) / arm.n))
    assert_mean_is(final_regret(rb.BernoulliBandit([0.6, 0.4]), agent, 200), 12.29376017652)


def test_explore_then_commit_on_bernoulli_arms():
    k = np.arange(11)
    wrong = binom.pmf(k, 10, 0.6) @ binom.sf(k, 10, 0.4)
    regret = final_regret(rb.BernoulliBandit([0.6, 0.4]), rb.ExploreThenCommit(10), 100)
    assert set(regret.round(9)) == {2, 18}
    assert_mean_is(regret, 0.2 * (10 + 80 * wrong))


def test_explore_then_commit_on_gaussian_arms():
    wrong = norm.cdf(-0.5 / (2 * math.sqrt(2 / 8)))
    regret = final_regret(rb.GaussianBandit([-1, -0.5], sigma=2), rb.ExploreThenCommit(8), 100)
    assert_mean_is(regret, 0.5 * (8 + 84 * wrong))


def test_epsilon_greedy_explores_uniformly():
    # Greedy rounds pull an unplayed arm or arm 0, so an arm's first pull is its only greedy one.
    runs = rb.simulate(rb.BernoulliBandit([1, 0, 0]), rb.EpsilonGreedy(0.3), 1000, runs=400)
    for arm in (1, 2):
        assert 100 - 2 <= runs.counts[:, arm].mean() <= 101 + 2  # four standard errors are 1.9


def test_greedy_by_enumeration():
    def expected(counts, sums, left):
        if not left:
            return 0.2 * counts[1]
        a = max((0, 1), key=lambda a: sums[a] / counts[a] if counts[a] else math.inf)
        pull, p = np.eye(2, dtype=int)[a], (0.6, 0.4)[a]
        return sum(
            chance * expected(counts + pull, sums + reward * pull, left - 1)
            for reward, chance in [(1, p), (0, 1 - p)]
        )

    exact = expected(np.zeros(2, int), np.zeros(2, int), 12)
    assert_mean_is(final_regret(rb.BernoulliBandit([0.6, 0.4]), rb.Greedy(), 12), exact)


def test_ucb1_returns_to_the_bad_arm_in_round_seven():
    run = rb.trace(rb.BernoulliBandit([1, 0]), rb.UCB1(), 7, checkpoints=range(7))
    assert run.policy.argmax(axis=1).tolist() == [0, 1, 0, 0, 0, 0, 1]


@pytest.mark.parametrize("agent", [rb.UCB(), rb.Greedy(), rb.EpsilonGreedy(0.5)], ids=str)
def test_equal_means_cost_exactly_nothing(agent):
    assert not rb.simulate(rb.BernoulliBandit([0.3] * 3), agent, 500, runs=3).regret.any()


@pytest.mark.parametrize(
    "agent", [rb.Greedy(), rb.UCB(), rb.UCB1(), rb.MOSS(), rb.IndexPolicy(lambda arm: 0)]
)
def test_a_tie_goes_to_the_lowest_arm(agent):
    alike = rb.GaussianBandit([0.5, 0.5, 0.5], sigma=0)
    assert rb.simulate(alike, agent, 4).counts.tolist() == [[2, 1, 1]]
