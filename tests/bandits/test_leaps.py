"""A run with leaps has the law of a run without them."""

import itertools
from math import log, sqrt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import regretbook as rb
from regretbook.bandits.agents import greedy_index, klucb_index, ucb1_index
from regretbook.bandits.arm import Arm
from regretbook.bandits.leaps import Lease, Race, allowance, new_lease, next_leap
from regretbook.bandits.stack import draw_stack, play_stack
from regretbook.compiled.decorators import jit
from regretbook.compiled.sampling import FEW_COINS, binomial, few_coins
from regretbook.core.bridge import hypergeometric

SURPRISE = 1e-4  # A p-value below this fails.
PLAIN_UCB1 = rb.IndexPolicy(lambda arm: arm.mean + sqrt(2 * log(arm.t) / arm.n))
PLAIN_UCB = rb.IndexPolicy(lambda arm: arm.mean + sqrt(4 * log(arm.T) / arm.n))


@pytest.mark.slow
@pytest.mark.parametrize(("leaping", "plain"), [(rb.UCB1(), PLAIN_UCB1), (rb.UCB(), PLAIN_UCB)])
def test_regret_has_the_same_distribution(leaping, plain):
    bandit = rb.BernoulliBandit([0.3, 0.7, 0.5])
    first, second = (
        rb.simulate(bandit, agent, 10_000, runs=2000, seed=seed, checkpoints=[777, 10_000]).regret
        for seed, agent in enumerate([leaping, plain])
    )
    assert stats.ks_2samp(first, second, method="asymp").pvalue.min() > SURPRISE


@pytest.mark.parametrize("means", [[1, 0], [0, 1, 0], [1, 1, 0]])
@pytest.mark.parametrize("agent", [rb.UCB(), rb.UCB1(), rb.Greedy()], ids=str)
def test_on_certain_rewards_leaps_change_nothing(agent, means):
    bandit = rb.BernoulliBandit(means)
    plain = play_stack(bandit, agent, draw_stack(bandit, 5000))
    leaping = rb.trace(bandit, agent, 5000, checkpoints=range(5001))
    for field in ("counts", "sums", "policy"):
        np.testing.assert_array_equal(getattr(leaping, field), getattr(plain, field))


def race_of(counts, sums):
    A = len(counts)
    return Race(0, counts, sums, np.zeros(A), np.full(A, -1), np.full(A, 2))


def first_largest(index, counts, sums):
    arms = [Arm(s / n, n, counts.sum(), 0, len(counts)) for n, s in zip(counts, sums, strict=True)]
    return np.argmax([index(arm) for arm in arms])


@given(
    arms=st.lists(st.tuples(st.integers(1, 400), st.floats(0, 1)), min_size=2, max_size=3),
    index=st.sampled_from([ucb1_index, klucb_index, greedy_index]),
)
def test_a_lease_survives_a_drought(arms, index):
    counts = np.array([n for n, _ in arms])
    sums = np.array([float(round(n * mean)) for n, mean in arms])
    t = counts.sum()
    for a, term in itertools.product(range(len(arms)), [2, 5, 20, 100]):
        race = race_of(counts.copy(), sums)
        for _ in range(allowance(race, new_lease(index, (), race, a, t, term), t)):
            assert first_largest(index, race.counts, sums) == a
            race.counts[a] += 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("index", "means", "start"),
    [
        (ucb1_index, [0.5, 0.52, 0.51], 5000),  # Leaps are short, and ceilings outlive many.
        (ucb1_index, [0.0, 0.05, 0.0], 1),  # Only the growing n ends these leases.
        (ucb1_index, [0.0, 1.0, 0.9], 1),  # Here the rivals' growing indices do.
        (klucb_index, [0.01, 0.03, 0.0], 1),  # This index falls faster than its mean.
    ],
)
def test_every_pull_of_every_leap_would_have_been_chosen(index, means, start):
    rng, counts = np.random.default_rng(0), np.full(3, start)
    sums = np.round(counts * means)
    race, lease, leaps = race_of(counts, sums), Lease(0, 0.0, 0), 0
    while counts.sum() < 3 * start + 20_000:
        race.ceilings[lease.arm], race.expiry[lease.arm] = 0, 10**9  # Its pulls made these void.
        lease, pulls = next_leap(index, (), race, lease, counts.sum())
        for _ in range(pulls):  # The rewards arrive only afterwards, which is the worst case.
            assert lease.arm == first_largest(index, counts, sums)
            counts[lease.arm] += 1
        sums[lease.arm] += rng.binomial(pulls, means[lease.arm])
        leaps += pulls > 1
    assert leaps > 20


@given(n=st.integers(2, FEW_COINS), mean=st.floats(0, 1))
def test_few_coins_splits_the_unit_interval_as_the_binomial_law_does(n, mean):
    grid = (np.arange(500) + 0.5) / 500
    heads = np.array([few_coins(n, mean, u) for u in grid])
    shares = (heads[:, None] <= np.arange(n + 1)).mean(axis=0)
    np.testing.assert_allclose(shares, stats.binom.cdf(range(n + 1), n, mean), atol=1.001e-3)


@jit
def tosses(rng, n, mean, heads):
    for i in range(len(heads)):
        heads[i] = binomial(rng, n, mean)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("n", "mean"), [(10**15, 5e-17), (10**15, 1e-13), (10**12, 2e-12), (10**12, 1 - 2**-40)]
)
def test_a_long_leap_pays_by_the_binomial_law_however_rare_a_side(n, mean):
    tosses(np.random.default_rng(0), n, mean, heads := np.empty(20_000))
    rare, expected = (heads, n * mean) if mean < 0.5 else (n - heads, n * (1 - mean))
    counts = np.arange(200)
    shares = (rare[:, None] <= counts).mean(axis=0)
    allowed = sqrt(log(2 / SURPRISE) / (2 * len(heads)))  # Dvoretzky, Kiefer and Wolfowitz
    assert abs(shares - stats.poisson.cdf(counts, expected)).max() < allowed


def test_no_heads_has_its_exact_chance_when_one_minus_p_rounds():
    none = np.exp(-1.5e-4)
    assert [few_coins(10**12, 1.5e-16, none + x) for x in (-1e-12, 1e-12)] == [0, 1]


def test_a_tie_that_lasts_is_leapt_over():
    counts = rb.simulate(rb.BernoulliBandit([0, 0]), rb.Greedy(), 10**12).counts
    assert counts.tolist() == [[10**12 - 1, 1]]


def test_a_trillion_rounds():
    run = rb.trace(rb.BernoulliBandit([0.6, 0.4]), rb.UCB(), 10**12)
    np.testing.assert_array_equal(run.counts.sum(axis=1), run.steps)
    # The bad arm is dropped when its bonus is about the gap, at 4 ln T/Δ² pulls.
    assert run.counts[-1, 1] == pytest.approx(4 * log(1e12) / 0.04, rel=0.4)
    n, total = run.counts[-150:, 0], run.sums[-150:, 0]
    assert (abs(total - 0.6 * n) < 5 * np.sqrt(0.24 * n)).all()


def test_sums_inside_leaps_are_binomial():
    # A single arm leaps from the start, so every checkpoint falls inside a leap.
    bandit, marks = rb.BernoulliBandit([0.3]), [10**11, 10**11 + 10**10]
    ends = [rb.trace(bandit, rb.UCB(), 10**12, seed=i, checkpoints=marks) for i in range(200)]
    between = np.array([end.sums[1, 0] - end.sums[0, 0] for end in ends])
    assert stats.kstest(between, stats.norm(0.3e10, sqrt(0.21e10)).cdf).pvalue > SURPRISE


def test_hypergeometric_sampler_against_scipy():
    rng = np.random.default_rng(0)
    seen = np.bincount([hypergeometric(rng, 4, 7, 5) for _ in range(10_000)], minlength=5)
    expected = 10_000 * stats.hypergeom(11, 4, 5).pmf(range(5))
    assert stats.chisquare(seen, expected).pvalue > SURPRISE
