"""The audit passes real runs, excuses unlucky ones, and catches runs that are not the agent's."""

import subprocess
import sys
from itertools import pairwise, product
from math import ceil, log

import numpy as np
import pytest

import regretbook as rb
from regretbook import BanditTrace
from regretbook.bandits.audit import audit_run
from regretbook.bandits.stack import play_stack

pytestmark = pytest.mark.filterwarnings("error")

BANDITS = [
    rb.BernoulliBandit([0.9, 0.1]),
    rb.BernoulliBandit([0.2, 0.7, 0.7, 0.69]),
    rb.BernoulliBandit([0.5, 0.5]),
    rb.BernoulliBandit([0.3]),
    rb.BernoulliBandit([0, 1e-200]),
    rb.GaussianBandit([-3, 0, -1]),
    rb.GaussianBandit([0, 1], sigma=5),
    rb.GaussianBandit([0.1, 0.1 - 1e-16], sigma=0),
]
AGENTS = [rb.UCB(), rb.UCB(sigma=0.5), rb.UCB(0.5, 0.2), rb.UCB(1), rb.UCB(sigma=0), rb.UCB1()]
SURE = rb.BernoulliBandit([1, 0])


def sure_stack(T):
    return np.array([np.ones(T), np.zeros(T)])


def planted(arms, stack):
    """Return the trace of someone who pulls `arms` in that order."""
    A = len(stack)
    policy = np.eye(A)[[*arms, 0]]
    counts = (policy.cumsum(axis=0) - policy).astype(int)
    sums = np.pad(stack.cumsum(axis=1), [(0, 0), (1, 0)])[np.arange(A), counts]
    return BanditTrace(np.arange(len(arms) + 1), np.zeros(len(counts)), counts, sums, policy)


@pytest.mark.slow
@pytest.mark.parametrize("agent", AGENTS, ids=repr)
@pytest.mark.parametrize("bandit", BANDITS, ids=repr)
def test_no_real_run_breaks_a_step(bandit, agent):
    for T, seed in product([1, 2, 3, 40, 1500], range(4)):
        report = rb.audit(bandit, agent, T, seed=seed)
        assert report.broken == []
        for ladder in report.ladders.values():
            assert all(low <= high for low, high in pairwise(ladder.values()))


@pytest.mark.slow
def test_no_short_stack_breaks_a_step():
    bandit, agent, failed = rb.BernoulliBandit([0.25, 0.75]), rb.UCB(0.5, 0.3), set()
    for rewards in product([0.0, 1.0], repeat=10):
        stack = np.reshape(rewards, (2, 5))
        report = audit_run(agent, bandit, stack, play_stack(bandit, agent, stack))
        assert report.broken == []
        failed |= set(report.failed)
    events = {"optimism", "G2"}
    assert failed == events | {"pulls on the good event", "no pull once the index is below μ*"}


def test_the_ladder_on_rewards_without_noise():
    # The bonus 2√(ln 1000/n) first falls below the gap at n = 28, and below half of it at 111.
    report = rb.audit(SURE, rb.UCB(), 1000)
    regret, *rest = report.ladders["UCB"].values()
    assert regret == rb.simulate(SURE, rb.UCB(), 1000).regret[0, -1]
    assert rest == pytest.approx([28, 111, 16 * log(1000) + 3])
    assert (report["overshoot"].left, report["G2"].cases) == (28, 1)


def test_a_u_beyond_the_horizon_leaves_no_case_of_G2():
    report = rb.audit(rb.BernoulliBandit([0.5, 0.49]), rb.UCB(), 200)
    assert report.holds
    assert report["G2"].cases == 0
    assert report["pulls on the good event"].right == 200


def test_the_theorem_has_no_ladder_for_another_delta():
    assert rb.audit(SURE, rb.UCB(delta=0.01), 1000).ladders == {}


def test_a_cold_start_fails_optimism_and_excuses_the_pulls():
    bandit, agent = rb.BernoulliBandit([0.9, 0.5]), rb.UCB(sigma=0.5)
    stack = np.array([np.arange(1000) >= 100, np.arange(1000) % 2], dtype=float)
    report = audit_run(agent, bandit, stack, play_stack(bandit, agent, stack))
    steps = {"pulls on the good event", "no pull once the index is below μ*"}
    assert set(report.failed) == {"optimism"} | steps
    assert report["optimism"].where == f"count {ceil(log(1000) / 0.9**2)}"
    assert (report.broken, report.ladders) == ([], {})


@pytest.mark.parametrize(
    ("agent", "steps"),
    [
        (rb.UCB(), ["pulls on the good event", "no pull once the index is below μ*"]),
        (rb.UCB1(), ["two bonuses", "pulls after the first u"]),
    ],
)
def test_taking_turns_is_reported_broken(agent, steps):
    stack = sure_stack(1000)
    report = audit_run(agent, SURE, stack, planted([0, 1] * 500, stack))
    assert report.broken == ["largest index", *steps]


@pytest.mark.parametrize("agent", [rb.UCB(), rb.UCB1()], ids=repr)
def test_one_wrong_pull_is_found(agent):
    stack = sure_stack(300)
    arms = play_stack(SURE, agent, stack).policy[:-1].argmax(axis=1)
    assert audit_run(agent, SURE, stack, planted(arms, stack)).holds
    arms[199] = 1 - arms[199]
    report = audit_run(agent, SURE, stack, planted(arms, stack))
    assert "largest index" in report.broken
    assert report["largest index"].where == "round 200"


def test_skipping_an_unplayed_arm_is_reported_broken():
    stack = sure_stack(10)
    assert audit_run(rb.UCB(), SURE, stack, planted([0] * 10, stack)).broken == ["largest index"]


def test_an_agent_without_an_audit_is_refused_before_it_plays():
    with pytest.raises(TypeError, match=r"has an audit \(UCB, UCB1.*got Greedy\(\)"):
        rb.audit(SURE, rb.Greedy(), 10**12)


def test_importing_the_audit_does_not_load_sympy():
    code = "import sys, regretbook.bandits.audit; sys.exit('sympy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
