"""MOSS, KL-UCB and Thompson sampling."""

from math import log, sqrt

import mpmath
import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scipy import integrate, optimize, special, stats

import regretbook as rb
from regretbook.bandits.kl import kl_upper
from regretbook.bandits.posterior import TABULATED, lazy_thompson, log_factorials, thompson
from regretbook.bandits.stack import draw_stack, play_stack
from regretbook.compiled.decorators import jit

SURPRISE = 1e-4


# SMPyBandits 0.9.7 on Bernoulli means 0.05, 0.10, …, 0.50 with T = 2000: mean and standard error.
@pytest.mark.slow
@pytest.mark.parametrize(
    ("agent", "mean", "error"),
    [(rb.UCB1(), 207.234, 1.058), (rb.Thompson(), 78.032, 0.733), (rb.MOSS(0.5), 83.319, 1.806)],
    ids=str,
)
def test_regret_agrees_with_smpybandits(agent, mean, error):
    bandit = rb.BernoulliBandit(np.arange(1, 11) / 20)
    regret = rb.simulate(bandit, agent, 2000, runs=1000, checkpoints=[2000]).regret[:, 0]
    assert abs(regret.mean() - mean) < 4 * np.hypot(error, stats.sem(regret))


def test_kl_index_at_the_edges():
    assert kl_upper(0.0, log(100) / 10) == pytest.approx(0.369043, abs=5e-7)
    assert kl_upper(1.0, log(100) / 10) == 1
    assert kl_upper(0.3, 0.0) == 0.3


@given(digits=st.integers(0, 14), share=st.floats(0, 1), threshold=st.floats(0.5, 45))
@example(digits=10, share=0.6, threshold=30)
@example(digits=10, share=1e-10, threshold=30)
@example(digits=10, share=0, threshold=30)
@example(digits=10, share=1 - 1e-10, threshold=1)
@example(digits=1, share=0.9, threshold=40)
def test_kl_index_against_bisection_in_fifty_digits(digits, share, threshold):
    n = 10**digits
    p = round(share * n) / n
    with mpmath.workdps(50):
        x, low, high = mpmath.mpf(p), mpmath.mpf(p), mpmath.mpf(1)
        for _ in range(120 * (p < 1)):
            q = (low + high) / 2
            kl = (x * mpmath.log(x / q) if p else 0) + (1 - x) * mpmath.log((1 - x) / (1 - q))
            low, high = (q, high) if n * kl <= threshold else (low, q)
    assert abs(kl_upper(p, threshold / n) - low) <= 1e-9 * (low - p) + 3e-16


def kl_index(mean, n, t, T):
    def excess(q):
        return n * special.kl_div([mean, 1 - mean], [q, 1 - q]).sum() - log(1 + t * log(t) ** 2)

    return 1 if mean == 1 or excess(1 - 1e-15) < 0 else optimize.brentq(excess, mean, 1 - 1e-15)


def moss_index(mean, n, t, T):
    return mean + 0.5 * sqrt(4 * max(0, log(T / (3 * n))) / n)


@pytest.mark.slow
@pytest.mark.parametrize(("agent", "index"), [(rb.KLUCB(), kl_index), (rb.MOSS(0.5), moss_index)])
def test_every_pull_has_the_largest_index(agent, index):
    T = 1500
    run = rb.trace(rb.BernoulliBandit([0.3, 0.6, 0.5]), agent, T, checkpoints=range(3, T))
    for t, n, sums, policy in zip(run.steps, run.counts, run.sums, run.policy, strict=True):
        indices = [index(sums[a] / n[a], n[a], t, T) for a in range(3)]
        assert indices[policy.argmax()] >= max(indices) - 1e-9


@pytest.mark.slow
@pytest.mark.parametrize("agent", [rb.KLUCB(), rb.MOSS()], ids=str)
def test_leaps_keep_the_law_and_reach_ten_billion(agent):
    bandit, T = rb.BernoulliBandit([0.3, 0.7, 0.5]), 3000
    leaping = rb.simulate(bandit, agent, T, runs=300, checkpoints=[T]).regret[:, 0]
    plain = [play_stack(bandit, agent, draw_stack(bandit, T, i)).regret[-1] for i in range(300)]
    assert stats.ks_2samp(leaping, plain, method="asymp").pvalue > SURPRISE
    assert rb.simulate(bandit, agent, 10**10).counts[0, 1] > 0.9999e10


@jit
def tally(rule, counts, sums, rng, tables, draws):
    chosen = np.zeros(len(counts))
    for _ in range(draws):
        chosen[rule(counts, sums, 0, 0, rng, tables)] += 1
    return chosen


@pytest.mark.slow
@pytest.mark.parametrize(
    "rule", [jit(thompson), jit(lazy_thompson)], ids=lambda rule: rule.__name__
)
@pytest.mark.parametrize(
    ("counts", "wins"),
    [
        ([0, 0, 0], [0, 0, 0]),
        ([1, 2, 0], [1, 0, 0]),
        ([200, 30, 12, 6, 40], [120, 13, 4, 0, 21]),
        ([9, 50, 8], [0, 2, 0]),
        ([60, 20, 3], [58, 18, 3]),
        ([3 * TABULATED, TABULATED + 1, TABULATED], [196_900, 65_500, 65_400]),
    ],
)
def test_thompson_picks_each_arm_with_its_chance_of_being_best(rule, counts, wins):
    counts, wins, draws = np.array(counts), np.array(wins, float), 400_000
    posterior = stats.beta(1 + wins, 1 + counts - wins)
    x = np.linspace(posterior.ppf(1e-12).max(), posterior.isf(1e-12).max(), 20_001)[:, None]
    below = posterior.cdf(x)
    chances = integrate.simpson(posterior.pdf(x) * below.prod(1)[:, None] / below, x=x, axis=0)
    seen = tally(rule, counts, wins, np.random.default_rng(0), (log_factorials(),), draws)
    assert stats.chisquare(seen, draws * chances / chances.sum()).pvalue > SURPRISE


@pytest.mark.parametrize("agent", [rb.KLUCB(), rb.Thompson()], ids=str)
def test_bernoulli_agents_refuse_gaussian_arms(agent):
    with pytest.raises(ValueError, match=r"made for rewards in \[0, 1\].*unbounded"):
        rb.simulate(rb.GaussianBandit([0.5, 0.4]), agent, 10)
