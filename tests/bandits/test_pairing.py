"""Paired rewards, and opening one of many runs."""

import numpy as np
import pytest
from scipy import stats

import regretbook as rb
from regretbook import instances
from regretbook.bandits.audit import audit_run
from regretbook.bandits.engine import BanditEngine
from regretbook.bandits.stack import play_stack, stack_of_run
from regretbook.core.seeds import seed_of_run
from regretbook.episodic import audit as episodic_audit

COINS, CONTEXTS = rb.BernoulliBandit([0.6, 0.5]), rb.ContextualBandit([[0.6, 0.4], [0.1, 0.3]])
BANDITS = [COINS, rb.GaussianBandit([0, 0.2]), CONTEXTS, rb.Bandit([stats.beta(2, 2), 0.4])]


def paid(run):
    """Return each arm's rewards in order, from a trace of every round."""
    counts, sums = (np.diff(x.reshape(len(x), -1), axis=0).T for x in (run.counts, run.sums))
    return [rewards[pulled > 0] for pulled, rewards in zip(counts, sums, strict=True)]


def in_full(bandit, agent, T, **options):
    return rb.trace(bandit, agent, T, checkpoints=range(T + 1), **options)


@pytest.mark.parametrize("bandit", BANDITS, ids=repr)
def test_every_agent_reads_the_same_rewards_whatever_the_horizon(bandit):
    first = in_full(bandit, rb.EpsilonGreedy(1), 6000, paired=True)
    second = in_full(bandit, rb.UCB(), 5000, paired=True)
    for a, b in zip(paid(first), paid(second), strict=True):
        np.testing.assert_allclose(a[: len(b)], b[: len(a)], atol=1e-9)
    np.testing.assert_array_equal(first.counts[:5001].sum(axis=-1), second.counts.sum(axis=-1))


def test_arms_runs_and_blocks_are_independent():
    bandit, agent = rb.GaussianBandit([0, 0]), rb.ExploreThenCommit(2048)
    runs = [paid(in_full(bandit, agent, 4096, run=i, paired=True)) for i in range(2)]
    blocks = np.reshape(runs, (8, 1024))
    assert abs(np.corrcoef(blocks) - np.eye(8)).max() < 4.5 / 32


def test_pairing_keeps_the_law_and_correlates_similar_agents():
    near, paired, free = (
        rb.simulate(COINS, rb.UCB(sigma=sigma), 10_000, runs=300, paired=flag).regret[:, -1]
        for sigma, flag in [(0.525, True), (0.5, True), (0.5, False)]
    )
    assert np.corrcoef(near, paired)[0, 1] > 0.9 and stats.ks_2samp(paired, free).pvalue > 1e-4


@pytest.mark.parametrize("paired", [False, True])
@pytest.mark.parametrize("bandit", BANDITS, ids=repr)
def test_an_audit_s_stack_holds_the_very_run(bandit, paired):
    agent = rb.UCB(sigma=0.1)
    run = in_full(bandit, agent, 2000, seed=1, run=3, paired=paired)
    many = rb.simulate(bandit, agent, 2000, seed=1, runs=4, paired=paired)
    np.testing.assert_array_equal(run.counts[-1], many.counts[3])
    stack, pulled = stack_of_run(
        BanditEngine(bandit, agent, 2000, paired=paired), seed_of_run(1, 3)
    )
    assert pulled.tolist() == run.policy[:-1].reshape(2000, -1).argmax(axis=1).tolist()
    for row, seen in zip(stack.reshape(-1, 2000), paid(run), strict=True):
        np.testing.assert_allclose(row[: len(seen)], seen, atol=1e-9)
    assert abs(stack.mean(axis=-1) - bandit.means).max() < 0.1


@pytest.mark.parametrize("paired", [False, True])
def test_the_bad_run_is_the_one_audited(paired):
    agent = rb.UCB(sigma=0.05)
    runs = rb.simulate(COINS, agent, 1000, runs=30, paired=paired)
    for i in range(30):
        report = rb.audit(COINS, agent, 1000, run=i, paired=paired)
        assert report["pulls on the good event"].left == runs.counts[i, 1]
        assert report.broken == []
    assert runs.counts[:, 1].max() > 900 > 100 > runs.counts[:, 1].min()


def test_a_leaping_run_can_be_replayed_from_its_stack():
    stack, pulled = stack_of_run(BanditEngine(COINS, rb.UCB1(), 5000), seed_of_run(0, 7))
    again = play_stack(COINS, rb.UCB1(), stack)
    assert again.policy[:-1].argmax(axis=1).tolist() == pulled.tolist()
    assert audit_run(rb.UCB1(), COINS, stack, again).rows == (
        rb.audit(COINS, rb.UCB1(), 5000, run=7).rows
    )


def test_one_run_of_an_mdp_can_be_opened(monkeypatch):
    mdp, agent = instances.ladder(2), rb.UCBVI()
    final = rb.simulate(mdp, agent, 2000, runs=3).regret[:, -1]
    assert [rb.trace(mdp, agent, 2000, run=i).regret[-1] for i in range(3)] == final.tolist()
    ladders = [rb.audit(mdp, agent, 2000, run=i).ladders["basic"] for i in range(3)]
    assert [next(iter(ladder.values())) for ladder in ladders] == pytest.approx(final)
    assert len(set(final)) == 3
    monkeypatch.setattr(episodic_audit, "FIRST_LEAP", 10)
    with pytest.warns(UserWarning, match="only up to episode 10"):
        rb.audit(mdp, agent, 20, run=1)


@pytest.mark.parametrize("call", [rb.trace, rb.audit])
def test_bad_input_is_named(call):
    with pytest.raises(ValueError, match="run must be at least 0"):
        call(COINS, rb.UCB(), 10, run=-1)
    with pytest.raises(ValueError, match="paired must be True or False"):
        call(COINS, rb.UCB(), 10, paired="no")
    with pytest.raises(ValueError, match="is for bandits"):
        call(instances.fork(), rb.UCBVI(), 10, paired=True)
