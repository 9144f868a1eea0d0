"""Seeds, checkpoints, workers and arguments."""

import math
import pickle
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import regretbook as rb
from regretbook.episodic.instances import two_state

BANDIT = rb.BernoulliBandit([0.6, 0.4, 0.5])
SCALE = 1.0


def test_default_checkpoints_suit_both_kinds_of_axis():
    runs = rb.simulate(BANDIT, rb.UCB(), 1e6, runs=2)
    assert runs.steps[0] == 1 and runs.steps[-1] == 10**6 and 200 < len(runs.steps) < 400
    assert np.diff(runs.steps).max() < 10**4 and (runs.steps[1:] / runs.steps[:-1]).max() <= 2
    assert runs.regret.shape == (2, len(runs.steps))
    np.testing.assert_allclose(runs.regret[:, -1], runs.counts @ [0, 0.2, 0.1])


def test_runs_and_seeds_differ():
    regrets = [rb.simulate(BANDIT, rb.UCB(), 5000, runs=10, seed=seed).regret for seed in (0, 1)]
    assert len(np.unique(np.concatenate(regrets), axis=0)) == 20


@pytest.mark.slow
@given(
    marks=st.sets(st.integers(0, 3000), min_size=1, max_size=8).map(sorted),
    seed=st.integers(0, 2**70),
    agent=st.sampled_from([rb.UCB(), rb.EpsilonGreedy(0.2)]),
)
def test_a_run_depends_on_its_seed_and_number_alone(marks, seed, agent):
    full = rb.simulate(BANDIT, agent, 3000, runs=3, seed=seed, checkpoints=range(3001))
    part = rb.simulate(BANDIT, agent, 3000, runs=2, seed=seed, checkpoints=marks)
    np.testing.assert_array_equal(part.regret, full.regret[:2, marks])
    np.testing.assert_array_equal(part.counts, full.counts[:2])
    inside = rb.trace(BANDIT, agent, 3000, seed=seed, checkpoints=marks)
    np.testing.assert_array_equal(inside.regret, part.regret[0])
    last = rb.trace(BANDIT, agent, 3000, seed=seed, checkpoints=marks[-1:])
    np.testing.assert_array_equal(last.sums[0], inside.sums[-1])


def test_workers_change_nothing():
    serial, *shared = (rb.simulate(BANDIT, rb.UCB(), 2000, runs=11, workers=w) for w in (1, 2, -1))
    for runs in shared:
        np.testing.assert_array_equal(serial.regret, runs.regret)


@pytest.mark.parametrize(
    ("problem", "make"),
    [
        (BANDIT, lambda x: rb.UCB(x, x)),
        (BANDIT, rb.HoeffdingUCB),
        (two_state(2), rb.UCBVI),
        (two_state(2), rb.BernsteinUCBVI),
    ],
)
def test_a_fraction_serves_as_its_float(problem, make):
    exact, rounded = (rb.audit(problem, make(x), 200) for x in (Fraction(1, 4), 0.25))
    assert repr(exact.rows) == repr(rounded.rows) and exact.ladders == rounded.ladders


def test_a_trace_is_a_possible_history():
    run = rb.trace(BANDIT, rb.UCB(), 2000, checkpoints=range(2001))
    np.testing.assert_array_equal(np.diff(run.counts, axis=0), run.policy[:-1])
    paid = np.diff(run.sums, axis=0)
    assert ((paid == 0) | (paid == run.policy[:-1])).all()
    index = run.sums[3:] / run.counts[3:] + np.sqrt(4 * math.log(2000) / run.counts[3:])
    np.testing.assert_array_equal(index.argmax(axis=1), run.policy[3:].argmax(axis=1))


def test_problems_are_immutable_values():
    means = np.array([0.6, 0.4])
    bandit = rb.BernoulliBandit(means)
    means[0] = 0
    assert bandit == rb.BernoulliBandit([0.6, 0.4]) == pickle.loads(pickle.dumps(bandit))
    assert bandit != rb.BernoulliBandit(means)
    with pytest.raises(ValueError, match="read-only"):
        bandit.means[0] = 0
    with pytest.raises(AttributeError, match="cannot be changed"):
        bandit.means = means


@pytest.mark.slow
def test_own_index_sees_a_changed_global(monkeypatch):
    agent = rb.IndexPolicy(lambda arm: SCALE * arm.mean)
    assert rb.simulate(rb.BernoulliBandit([1, 0]), agent, 10).counts.tolist() == [[9, 1]]
    monkeypatch.setitem(globals(), "SCALE", -1.0)
    assert rb.simulate(rb.BernoulliBandit([1, 0]), agent, 10).counts.tolist() == [[1, 9]]


@pytest.mark.slow
def test_own_index_that_numba_refuses_gives_the_same_run():
    def bonus(n):
        return 1 / n

    with pytest.warns(UserWarning, match="plain Python.*bonus"):
        slow = rb.simulate(BANDIT, rb.IndexPolicy(lambda arm: arm.mean + bonus(arm.n)), 300)
    fast = rb.simulate(BANDIT, rb.IndexPolicy(lambda arm: arm.mean + 1 / arm.n), 300)
    np.testing.assert_array_equal(slow.regret, fast.regret)


def play(steps=10, agent=None, **options):
    return rb.simulate(BANDIT, agent or rb.UCB(), steps, **options)


@pytest.mark.parametrize(
    ("mistake", "error", "message"),
    [
        (lambda: rb.BernoulliBandit([0.5, 1.2]), ValueError, r"\[0, 1\], got 1.2 at arm 1"),
        (lambda: rb.BernoulliBandit([math.nan]), ValueError, "finite, got nan at arm 0"),
        (lambda: rb.BernoulliBandit([1 + 2**-52]), ValueError, "got 1.0000000000000002 at"),
        (lambda: play(workers=0), ValueError, "workers must be at least 1"),
        (lambda: rb.BernoulliBandit([]), ValueError, "at least one arm"),
        (lambda: rb.BernoulliBandit(0.5), ValueError, r"shape \(arms\)"),
        (lambda: rb.BernoulliBandit(["0.5"]), TypeError, "means must be .* real numbers"),
        (lambda: rb.GaussianBandit([0], sigma=-1), ValueError, "sigma must lie in"),
        (lambda: rb.UCB(delta=0), ValueError, "delta must lie in"),
        (lambda: rb.EpsilonGreedy(math.nan), ValueError, "epsilon must lie in"),
        (lambda: rb.ExploreThenCommit(0), ValueError, "m must be at least 1"),
        (lambda: rb.IndexPolicy(3), TypeError, "index must be a function"),
        (lambda: play(0), ValueError, "steps must be at least 1, got 0"),
        (lambda: play(2.5), ValueError, "steps must be a whole number, got 2.5"),
        (lambda: play(math.inf), ValueError, "steps must be a whole number"),
        (lambda: play("10"), TypeError, "steps must be a whole number"),
        (lambda: play(1e16), ValueError, "steps must be at most"),
        (lambda: play(runs=0), ValueError, "runs must be at least 1"),
        (lambda: play(seed=-1), ValueError, "seed must be at least 0"),
        (lambda: play(checkpoints=[5, 11]), ValueError, r"checkpoints\[1\] must be at most 10"),
        (lambda: play(checkpoints=[5, 5]), ValueError, "checkpoints must increase"),
        (lambda: play(checkpoints=[]), ValueError, "checkpoints is empty"),
        (lambda: play(agent=rb.UCB), TypeError, "agent must be a bandit agent"),
        (lambda: rb.simulate([0.5], rb.UCB(), 10), TypeError, "problem must be"),
        (lambda: play(agent=rb.IndexPolicy(lambda arm: (1, 2))), TypeError, "one number"),
        (
            lambda: play(agent=rb.IndexPolicy(lambda arm: math.sqrt(4 - arm.t))),
            ValueError,
            "NaN for an arm with mean=.*, n=.*, t=5",
        ),
    ],
)
def test_bad_input_is_named(mistake, error, message):
    with pytest.raises(error, match=message):
        mistake()


def test_importing_the_package_is_light():
    code = "import regretbook, sys; print(*{'matplotlib', 'sympy', 'z3'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


def test_a_large_numpy_seed_keeps_all_its_digits():
    bandit, seed = rb.GaussianBandit([0, 1]), 2**62 + 12345
    plain, from_numpy = (rb.trace(bandit, rb.UCB(), 9, seed=x) for x in (seed, np.int64(seed)))
    assert np.array_equal(plain.sums, from_numpy.sums)
