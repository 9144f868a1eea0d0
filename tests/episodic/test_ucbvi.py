"""The compiled UCB-VI against reference traces and against the audit's numpy plan."""

import math
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import regretbook as rb
from regretbook.compiled.decorators import jit
from regretbook.compiled.readers_functions import may_read
from regretbook.episodic.audit import Tables, synthetic_moves
from regretbook.episodic.engine import EpisodicEngine
from regretbook.episodic.instances import lock, random_mdp, two_state
from regretbook.episodic.optimistic_plan import plan
from regretbook.episodic.planning import occupancy, policy_value

# From an independent plain-numpy UCB-VI with δ = 0.05: the lengths of the alternating stretches of
# episodes with and without regret.
BANDIT_STRETCHES = "9 89 1 38 1 55 1 6"
LOCK_STRETCHES = """
115 19 1 4 1 5 1 4 1 5 1 6 1 6 1 7 1 2 17 2 1 3 2 4 1 4 1 1 1 3 1 4 1 2 1 3 1 4 1 2 1 2 1 4 1 5
2 4 1 5 1 3 1 1 1 5 1 4 1 3 1 3 1 4 1 6 1 1 1 3 1 5 1 1 1 3 2 4 3 1 1 3 1 2 1 2 1 2 1 1 1 4 2 2
1 1 1 1 1 2 1 3 1 2 1 1 1 3 1 1 1 4 1 1 2 1 1 2 1 3 1 3 1 2 2 4 1 1 1 4 2 2 2 3 1 3 1 2 1 2 1 1
1 5 1 1 1 3 1 1 1 2 2 3 1 3 1 2 1 3 1 1 1 5 1 1 1 3 1 2 1 2 1 1 1 2 1 3 1 1 1 4 1 1 1 5 1 1 1 3
1 2 1 3 1 3 2 3 1 1 1 4 1 1 1 6 1 1 1 3 1 3 1 3 1 4 1 3 3 5 1 1 1 6 1 1 1 4 1 2 1 3 1 4 1 3 1 2
1 4 1 1 2 6 1 1 1 5 1 1 1 4 1 4 1 4 1 2 1 4 1 1 1 7 3 6 1 1 1 3 1 5 1 4 1 4 1 2 1 2 1 7 1 1 1 7
1 1 1 2 2 5 1 4 1 5 1 4 1 1 1 6 1 1 1 8 1 1 1 5 1 3 1 4 1 2 1 2 1 4 1 4 1 4 1 1 1 8 1 2 1 8 2 4
1 5 1 5 1 5 1 4 2 1 1 7 1 2 1 8 1 2 1 6 1 2 1 5 1 6 1 4 1 5 1 4 1 2 1 9 2 1 1 9 1 2 1 5 1 4 1 4
1 7 1 5 1 3 1 6 1 2 1 10 1 1 1 10 1 1 1 2 1 1 1 7 1 5 1 7 1 5 1 3 1 7 1 2 1 10 1 2 1 11 2 5 1 7
1 6 1 3 1 3 1 6 1 2 1 9 1 1 1 12 1 2 1 11 2 5 1 8 1 6 1 8 1 6 1 3 1 8 1 2 2 12 1 2 1 12 1 1 1 5
1 8 1 6 1 9 1 6 1 5 1 7 1 3 1 12 1 3 1 13 1 2 1 1 1 5 1 6 1 7 1 9 1 7 1 7 1 6 1 2 1 14 1 2 1 14
1 3 1 10 1 4 1 7 1 9 1 8 1 2 1 7 1 7 1 2 1 12 1 3 1 15 1 3 1 15 2 7 1 10 1 8 1 10 1 9 1 6 1 9 1
3 1 15 2 3 1 16 1 3 1 12 1 4 1 8 1 11 1 9 1 11 1 9 1 3 1 14 1 3 1 17 1 3 1 18 1 3 1 6 1 11 1 1 1
8 1 12 1 9 1 12 1 6 1 4 1 18 1 4 1 18 1 4 1 19 2 10 1 11
"""
LOCK_COUNTS = [
    [[340, 1660], [0, 0], [0, 0], [0, 0]],
    [[0, 0], [1571, 89], [0, 0], [170, 170]],
    [[0, 0], [0, 0], [45, 1526], [215, 214]],
]


@pytest.mark.parametrize(
    ("mdp", "K", "gap", "stretches", "counts"),
    [
        (
            rb.EpisodicMDP([[[[1], [1]]]], [[[0.25, 0.75]]]),
            200,
            0.5,
            BANDIT_STRETCHES,
            [[[12, 188]]],
        ),
        (lock([1, 0, 1], 2), 2000, 1, LOCK_STRETCHES, LOCK_COUNTS),
    ],
    ids=["bandit", "lock"],
)
def test_reference_traces_exactly(mdp, K, gap, stretches, counts):
    lengths = list(map(int, stretches.split()))
    runs = rb.simulate(mdp, rb.UCBVI(), K, checkpoints=range(K + 1))
    expected = np.repeat(np.resize([gap, 0], len(lengths)), lengths)
    assert np.diff(runs.regret[0]).tolist() == expected.tolist()
    assert runs.counts[0].tolist() == counts


def test_with_no_data_everything_is_at_the_cap():
    mdp = random_mdp(4, 3, 2)
    assert (rb.trace(mdp, rb.UCBVI(), 10, checkpoints=[0]).Q == 4).all()
    capped = rb.trace(mdp, rb.UCBVI(cap="remaining"), 10, checkpoints=[0]).Q
    assert capped[0, :, 0, 0].tolist() == [4, 3, 2, 1]


PLAN = jit(plan)


def kernel_plan(engine, moves):
    learner = engine.start(np.random.SeedSequence(0), np.array([1]), traced=False).learner
    states, _, lengths = engine.world.kernel
    by_pair = moves.reshape(*lengths.shape, -1)
    used = np.arange(states.shape[-1]) < lengths[..., None]
    learner.counts[:] = by_pair.sum(axis=-1)
    learner.seen[:] = (np.take_along_axis(by_pair, states, axis=-1) * used).swapaxes(1, 2)
    settings = engine.settings._replace(reads_variance=True)  # This renews every bonus.
    PLAN(engine.bonus, settings, learner, True)
    return learner.Q.reshape(moves.shape[:-1])


def curious(pair):
    return math.sqrt(pair.variance * pair.log_term / pair.n) + pair.remaining * pair.S / pair.K


AGENTS = [rb.UCBVI(), rb.UCBVI(0.3, cap="remaining"), rb.UCBVI(bonus=curious)]


@pytest.mark.slow
@given(
    shape=st.tuples(*[st.integers(1, 4)] * 3),
    seed=st.integers(0, 1000),
    agent=st.sampled_from(AGENTS),
    sparse=st.booleans(),
)
def test_compiled_and_numpy_plans_agree_on_random_tables(shape, seed, agent, sparse):
    mdp = random_mdp(*shape, seed, successors=min(2, shape[1]) if sparse else None)
    moves, engine = synthetic_moves(mdp, 10**7, 4, seed), EpisodicEngine(mdp, agent, 10**7)
    compiled = [kernel_plan(engine, table) for table in moves]
    np.testing.assert_allclose(compiled, Tables(mdp, agent, 10**7, moves).Q_hat, atol=1e-12)


@given(shape=st.tuples(*[st.integers(2, 4)] * 3), seed=st.integers(0, 1000), sparse=st.booleans())
def test_the_work_that_a_run_skips_changes_nothing(shape, seed, sparse):
    mdp, K = random_mdp(*shape, seed, successors=2 if sparse else None), 2000
    run = rb.trace(mdp, rb.UCBVI(), K, seed=seed, checkpoints=range(0, K, 97))
    np.testing.assert_allclose(run.Q, Tables(mdp, rb.UCBVI(), K, run.transitions).Q_hat, atol=1e-12)


def test_a_bonus_that_might_read_the_variance_is_never_stored():
    def unpacking(pair):
        _, spread, *_ = pair
        return spread

    ways = [curious, unpacking, lambda p: p[1], lambda p: curious(p), lambda *p: p[0].variance, max]
    ways += [lambda p: (lambda: p.variance)(), lambda p: p._asdict()["variance"]]
    assert all(may_read(bonus, "variance") for bonus in ways)
    assert not may_read(lambda pair: pair.H / pair.n, "variance")


@pytest.mark.parametrize("K", [300, 5000], ids=["the range decides", "the variance decides"])
def test_bernstein_plan_by_hand(K):
    mdp = two_state(2)
    run = rb.trace(mdp, rb.BernsteinUCBVI(0.1), K, checkpoints=[K])
    n, L = run.counts[0, 0, 0, 1], math.log(4 * K * 8 / 0.1)
    p = run.transitions[0, 0, 0, 1, 1] / n  # The last stage gets no bonus: its values are 0 and 1.
    bonus = max(3 * math.sqrt(p * (1 - p) * L / n), 9 * L / n)
    assert run.Q[0, 0, 0, 1] == pytest.approx(p + bonus) and (bonus > 9 * L / n) == (K == 5000)


@pytest.fixture(scope="module")
def random_start():
    base = random_mdp(3, 3, 2, seed=1)
    return rb.EpisodicMDP(base.transitions, base.rewards, start=[0.5, 0, 0.5])


@pytest.mark.parametrize("ties", ["first", "random"])
def test_each_episodes_regret_is_exact(random_start, ties):
    run = rb.trace(random_start, rb.UCBVI(ties=ties), 2000, checkpoints=range(2001))
    values = [policy_value(random_start, policy) for policy in run.policy[:-1]]
    np.testing.assert_allclose(np.diff(run.regret), rb.solve(random_start).value - np.array(values))


def test_visits_follow_the_policies_and_the_kernel(random_start):
    run = rb.trace(random_start, rb.UCBVI(), 4000, checkpoints=range(4001))
    expected = sum(occupancy(random_start, policy) for policy in run.policy[:-1])
    assert (abs(run.counts[-1] - expected) <= 4.5 * np.sqrt(expected)).all()
    expected = run.counts[-1][..., None] * random_start.transitions
    assert (abs(run.transitions[-1] - expected) <= 4.5 * np.sqrt(expected) + 2).all()


def test_random_ties_are_uniform():
    runs = rb.simulate(lock([0], 3), rb.UCBVI(ties="random"), 1, runs=3000)
    assert stats.chisquare(runs.counts[:, 0, 0].sum(axis=0)).pvalue > 1e-4


def test_a_run_depends_on_its_seed_and_number_alone():
    mdp, marks = two_state(3), [0, 17, 200_000]
    full = rb.simulate(mdp, rb.UCBVI(), 200_000, runs=3, checkpoints=[0, 5, 17, 999, 200_000])
    part = rb.simulate(mdp, rb.UCBVI(), 200_000, runs=2, checkpoints=marks, workers=2)
    np.testing.assert_array_equal(part.regret, full.regret[:2, ::2])
    assert rb.trace(mdp, rb.UCBVI(), 200_000, checkpoints=marks).regret[-1] == part.regret[0, -1]
    assert not np.array_equal(*part.counts)


def test_memory_does_not_grow_with_the_episodes():
    rb.simulate(two_state(2), rb.UCBVI(), 10**6 + 1)
    K = 4 * 10**6
    tracemalloc.start()
    rb.simulate(two_state(2), rb.UCBVI(), K)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert 8 * peak < K  # less than one bit an episode


def test_a_plug_in_copy_of_the_bonus_gives_the_same_run():
    def width(pair):
        return pair.H * math.sqrt(pair.log_term / (2 * pair.n))

    expected = rb.simulate(two_state(2), rb.UCBVI(), 500).regret
    np.testing.assert_array_equal(
        rb.simulate(two_state(2), rb.UCBVI(bonus=width), 500).regret, expected
    )
    with pytest.warns(UserWarning, match="plain Python"):
        slow = rb.simulate(two_state(2), rb.UCBVI(bonus=lambda pair: width(pair)), 500)
    np.testing.assert_array_equal(slow.regret, expected)


def test_bad_input_is_named():
    with pytest.raises(ValueError, match="rescale them.*got 2 at stage 0, state 0, action 1"):
        rb.simulate(rb.EpisodicMDP([[[1], [1]]], [[0, 2]], horizon=2), rb.UCBVI(), 5)
    with pytest.raises(ValueError, match="NaN for a pair with n=1"):
        rb.simulate(two_state(2), rb.UCBVI(bonus=lambda pair: math.sqrt(-pair.n)), 5)
    with pytest.raises(ValueError, match="ties must be 'first' or 'random'"):
        rb.UCBVI(ties="last")
    with pytest.raises(TypeError, match="episodic agent"):
        rb.simulate(two_state(2), rb.UCB(), 5)
