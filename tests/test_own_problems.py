"""MDPs as people have them: Gymnasium's tables, and arrays of every kind."""

import pickle
import tracemalloc

import gymnasium
import numpy as np
import pytest
from quantecon.markov import DiscreteDP, backward_induction
from scipy import sparse

import regretbook as rb
from regretbook import instances
from regretbook.episodic.instances import random_mdp


# QuantEcon 0.11.4 and pymdptoolbox 4.0b3 agree on these, with Gymnasium 1.4.0.
@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("FrozenLake-v1", [0.19913270083486323, 0.7441902878292697, 0.180471578397202]),
        ("CliffWalking-v1", [-13, -13, -9.733158334409895]),
    ],
)
def test_published_values(name, values):
    env = gymnasium.make(name)
    mdps = [rb.EpisodicMDP.from_gymnasium(env, H) for H in (20, 100)]
    mdps += [rb.DiscountedMDP.from_gymnasium(env.unwrapped, 0.95)]
    assert [rb.solve(mdp).value for mdp in mdps] == pytest.approx(values, rel=1e-12)
    assert len(mdps[0].start) == env.observation_space.n


def test_repeated_next_states_add_up():
    lake = rb.EpisodicMDP.from_gymnasium(gymnasium.make("FrozenLake-v1"), 2)
    assert lake.transitions[0, 0, 0, [0, 4]] == pytest.approx([2 / 3, 1 / 3])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("Taxi-v4", {}),
        ("Taxi-v4", {"is_rainy": True}),
        ("FrozenLake8x8-v1", {}),
        ("FrozenLake-v1", {"is_slippery": False}),
        ("CliffWalkingSlippery-v1", {}),
    ],
)
def test_against_quantecon(name, options):
    env = gymnasium.make(name, **options)
    S, A, start = env.observation_space.n, env.action_space.n, env.unwrapped.initial_state_distrib
    P, r = np.zeros((S + 1, A, S + 1)), np.zeros((S + 1, A))
    P[S, :, S] = 1
    for s, a in np.ndindex(S, A):
        for chance, after, reward, ended in env.unwrapped.P[s][a]:
            P[s, a, S if ended else after] += chance
            r[s, a] += chance * reward
    discounted = DiscreteDP(r, P, 0.95).solve("policy_iteration").v
    with pytest.warns(UserWarning, match="beta=1"):
        episodic = backward_induction(DiscreteDP(r, P, 1), 30)[0][0]
    ours = rb.DiscountedMDP.from_gymnasium(env, 0.95), rb.EpisodicMDP.from_gymnasium(env, 30)
    expected = [start @ discounted[:S], start @ episodic[:S]]
    assert [rb.solve(mdp).value for mdp in ours] == pytest.approx(expected)


def test_a_shared_kernel_is_stored_and_sent_once():
    env = gymnasium.make("Taxi-v4")
    tracemalloc.start()
    taxi = rb.EpisodicMDP.from_gymnasium(env, 100)
    rb.solve(taxi)
    packed = pickle.dumps(taxi)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100e6 and pickle.loads(packed).transitions.shape == (100, 501, 6, 501)


@pytest.mark.parametrize("name", ["CartPole-v1", "Blackjack-v1"])
def test_an_environment_without_a_table(name):
    with pytest.raises(TypeError, match="must have a transition table"):
        rb.EpisodicMDP.from_gymnasium(gymnasium.make(name), 5)


P = np.eye(3)[[[0, 1], [2, 0], [1, 1]]]
R = np.array([[0.0, 1], [1, 0], [1, 1]])
FORMS = {
    "lists": np.ndarray.tolist,
    "integers": lambda x: x.astype(int),
    "booleans": lambda x: x.astype(bool),
    "float32": lambda x: x.astype(np.float32),
    "Fortran": np.asfortranarray,
    "read-only view": lambda x: np.broadcast_to(x.repeat(2, axis=0)[::2], x.shape),
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_every_form_of_array_gives_the_same_run(form):
    for make, agent in [
        (lambda P, r: rb.EpisodicMDP(P, r, horizon=4), rb.UCBVI()),
        (lambda P, r: rb.DiscountedMDP(P, r, 0.9), rb.RMax(3)),
    ]:
        odd, clean = (rb.simulate(make(f(P), f(R)), agent, 50) for f in (form, np.array))
        np.testing.assert_array_equal(odd.regret, clean.regret)


@pytest.mark.parametrize(
    "form",
    [
        lambda P: sparse.csr_matrix(P.reshape(6, 3)),
        lambda P: [sparse.csr_array(P[:, a]) for a in range(2)],
        lambda P: [sparse.csc_matrix(rows) for rows in P],
        sparse.coo_array,
    ],
    ids=["a row for each pair", "a matrix for each action", "for each state", "three axes"],
)
def test_sparse_tables(form):
    r = sparse.csr_array(R)
    assert rb.DiscountedMDP(form(P), r, 0.9) == rb.DiscountedMDP(P, R, 0.9)
    assert rb.EpisodicMDP(form(P), r, horizon=4) == rb.EpisodicMDP(P, R, horizon=4)


@pytest.mark.parametrize(
    ("kernel", "rewards", "advice"),
    [
        (P, np.where(R, R, -np.inf), "-inf at state 0, action 0. .* copy the rewards"),
        (P * [[[1]], [[1]], [[0]]], R, "got 0 at state 2, action 0. .* leads only to itself"),
        (np.full(P.shape, 0.333), R, r"got 0.999 .* transitions / np.sum\(transitions, axis=-1"),
        ([sparse.eye_array(2)] * 2, R[:2], r"could be P\[a\] or P\[s\]"),
    ],
)
def test_a_common_convention_gets_advice(kernel, rewards, advice):
    with pytest.raises(ValueError, match=advice):
        rb.DiscountedMDP(kernel, rewards, 0.9)


@pytest.mark.filterwarnings("error")
def test_a_wrapper_that_would_change_the_problem_gets_a_warning():
    wrappers, lake = gymnasium.wrappers, gymnasium.make("FrozenLake-v1")
    rb.EpisodicMDP.from_gymnasium(wrappers.RecordEpisodeStatistics(lake), 5)
    for env in [
        wrappers.TransformReward(lake, lambda r: r - 1),
        wrappers.TransformObservation(lake, lambda s: s // 4, None),
    ]:
        with pytest.warns(UserWarning, match=f"{type(env).__name__} is ignored") as caught:
            rb.DiscountedMDP.from_gymnasium(wrappers.TimeLimit(env, 9), 0.9)
        assert caught[0].filename == __file__


def test_rewards_by_next_state_are_averaged():
    kernel, r = random_mdp(4, 3, 2).transitions, np.arange(18.0).reshape(3, 2, 3)
    means = (kernel * r).sum(axis=-1)
    with pytest.raises(ValueError, match=r"np.broadcast_to\(rewards, transitions.shape\)"):
        rb.EpisodicMDP(kernel, r)
    np.testing.assert_allclose(rb.EpisodicMDP(kernel, [r] * 4).rewards, means)
    np.testing.assert_allclose(rb.EpisodicMDP(kernel[0], r, horizon=3).rewards[2], means[0])
    np.testing.assert_allclose(rb.DiscountedMDP(kernel[0], r, 0.5).rewards, means[0])
    with pytest.raises(ValueError, match="horizon is needed"):
        rb.EpisodicMDP(kernel[0], r)


def test_actions_first_is_recognised():
    with pytest.raises(ValueError, match="as in pymdptoolbox"):
        rb.DiscountedMDP(P.swapaxes(0, 1), R, 0.9)


def test_changing_an_array_does_not_change_the_problem():
    kernel, r = P.copy(), R.copy()
    mdps = rb.DiscountedMDP(kernel, r, 0.9), rb.EpisodicMDP(kernel, r, horizon=2)
    kernel[:], r[:] = 0, 7
    assert mdps == (rb.DiscountedMDP(P, R, 0.9), rb.EpisodicMDP(P, R, horizon=2))


@pytest.mark.parametrize(
    "too_much",
    [
        lambda: rb.EpisodicMDP(P, R, horizon=10**12),
        lambda: instances.random_mdp(100, 10000, 10),
        lambda: instances.coarse_mdp(100, 10000, 10),
        lambda: instances.blank(100, 10000),
        lambda: instances.two_state(10**12),
        lambda: instances.ladder(10**12),
        lambda: instances.fan(10**6),
        lambda: instances.lock([0] * 10**4, 2),
        lambda: instances.random_lock(10**12, 2),
        lambda: instances.hidden_arm(90, 2, 30, 0.1),
        lambda: instances.episodic_river_swim(S=10**6),
        lambda: instances.river_swim(10**6),
        lambda: instances.random_discounted_mdp(10**5, 10, 0.9),
        lambda: instances.hard_instance(10**12, 10**15),
        lambda: rb.EpisodicMDP(np.broadcast_to(P, (10**9, 3, 2, 3)), R),
        lambda: rb.simulate(rb.BernoulliBandit([0.5]), rb.UCB(), 10**6, runs=10**7),
        lambda: rb.simulate(rb.BernoulliBandit([0.5]), rb.UCB(), 10, runs=10**9),
        lambda: rb.trace(rb.BernoulliBandit([0.5]), rb.UCB(), 10**9, checkpoints=range(10**9)),
        lambda: rb.trace(
            rb.EpisodicMDP(P, R, horizon=10**4), rb.UCBVI(), 10**4, checkpoints=range(10**4)
        ),
    ],
)
def test_limits_are_met_before_allocating(too_much):
    tracemalloc.start()
    with pytest.raises(ValueError, match="at most|the limit is"):
        too_much()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50e6
