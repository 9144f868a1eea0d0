"""Offline data, pessimism, and the online-to-batch conversion."""

from itertools import cycle
from unittest.mock import Mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import regretbook as rb
from regretbook.core.seeds import seed_of_run
from regretbook.episodic import online_to_batch
from regretbook.episodic.instances import random_mdp, two_state
from regretbook.episodic.offline import collect, pessimistic_values
from regretbook.episodic.online_to_batch import boosted_policy, boosting_sizes, drawn_policy
from regretbook.episodic.planning import evaluate_policy, occupancy, policy_value


def test_collected_episodes_are_connected_and_follow_the_occupancy():
    mdp = random_mdp(3, 3, 2)
    moves = collect(mdp, np.full(mdp.rewards.shape, 1 / mdp.rewards.shape[-1]), 10**8)
    np.testing.assert_array_equal(moves[:-1].sum(axis=(1, 2)), moves[1:].sum(axis=(2, 3)))
    expected = (
        10**8
        * occupancy(mdp, np.full(mdp.rewards.shape, 1 / mdp.rewards.shape[-1]))[..., None]
        * mdp.transitions
    )
    assert (abs(moves - expected) <= 4.5 * np.sqrt(expected)).all()


def test_the_seed_decides_the_batch():
    play = two_state(3), np.zeros((3, 2)), 10**8
    assert collect(*play).tolist() == collect(*play, 0).tolist() != collect(*play, 1).tolist()


def test_pessimism_worked_by_hand():
    moves, rewards = np.zeros((2, 3, 2, 3), int), np.full((2, 3, 2), 0.75)
    moves[0, 0], rewards[0, 0] = [[3, 1, 0], [0, 1, 0]], [0.25, 0.5]
    moves[1, 0], rewards[1, 0] = [[1, 0, 0], [0, 0, 2]], [0.5, 0.25]
    moves[1, 1, 0], rewards[1, 1, 0] = [0, 3, 0], 1
    bonus = np.full((2, 3, 2), 0.125)
    bonus[1, 0, 1] = 0.5
    assert pessimistic_values(rewards, moves, bonus).tolist() == [
        [[0.25 + (3 * 0.375 + 0.875) / 4 - 0.125, 0.5 + 0.875 - 0.125], [0, 0], [0, 0]],
        [[0.375, 0], [0.875, 0], [0, 0]],
    ]


@given(seed=st.integers(0, 999), K=st.sampled_from([0, 10, 10**4, 10**7]))
def test_pessimism_promises_no_more_than_it_earns(seed, K):
    mdp = random_mdp(3, 2, 2, seed)
    moves = collect(mdp, np.full(mdp.rewards.shape, 1 / mdp.rewards.shape[-1]), K, seed)
    bonus = 3 * np.sqrt(20 / np.maximum(moves.sum(axis=-1), 1))
    Q = pessimistic_values(mdp.rewards, moves, bonus)
    assert (Q.max(axis=2) <= evaluate_policy(mdp, Q.argmax(axis=2))[:-1] + 1e-12).all()
    loss = rb.solve(mdp).value - mdp.start @ Q[0].max(axis=1)
    assert loss <= (occupancy(mdp, rb.solve(mdp).policy) * np.minimum(3, 2 * bonus)).sum()


@pytest.mark.slow
def test_a_drawn_policy_loses_the_mean_regret():
    mdp, rng = two_state(2), np.random.default_rng(0)
    gaps = [0.8 - policy_value(mdp, drawn_policy(mdp, rb.UCBVI(), 200, rng)) for _ in range(600)]
    expected = rb.simulate(mdp, rb.UCBVI(), 200, runs=600).regret[:, -1].mean() / 200
    assert np.mean(gaps) == pytest.approx(expected, abs=4 * np.std(gaps) / 600**0.5)


def test_boosting_finds_a_good_policy_that_one_draw_often_misses():
    mdp, rng = two_state(2), np.random.default_rng(0)
    # Here a draw is bad about one time in four, and δ = 0.001 asks for eleven draws.
    found = [boosted_policy(mdp, rb.UCBVI(), 200, 0.1, 0.001, rng) for _ in range(20)]
    assert min(policy_value(mdp, policy) for policy in found) > 0.8 - 0.1


def test_each_draw_comes_from_a_run_of_its_own(monkeypatch):
    monkeypatch.setattr(online_to_batch, "seed_of_run", spy := Mock(wraps=seed_of_run))
    rng = np.random.default_rng(0)
    for _ in range(200):
        drawn_policy(two_state(2), rb.UCBVI(), 1, rng)
    assert len({call.args for call in spy.call_args_list}) == 200


def test_the_seed_decides_between_equally_good_candidates(monkeypatch):
    mdp = rb.EpisodicMDP([np.eye(3)[:2]] * 3, [[1, 0], [0, 1], [0, 0]], [1 / 3] * 3, horizon=1)
    candidates = cycle([((1, 0, 0),), ((0, 0, 0),), ((1, 1, 1),)])  # worth 0, 1/3 and 1/3
    monkeypatch.setattr(online_to_batch, "drawn_policy", lambda *_: next(candidates))

    def winners():
        rngs = map(np.random.default_rng, range(40))
        return [boosted_policy(mdp, rb.UCBVI(), 1, 0.1, 0.25, rng) for rng in rngs]

    assert set(winners()) == {((0, 0, 0),), ((1, 1, 1),)}
    assert winners() == winners()


def test_the_boosting_sizes_worked_by_hand():
    # 2⁻³ = δ/2, and 4 · 3² · ln(2 · 3/δ)/0.2² = 900 ln 24 = 2860.2.
    assert boosting_sizes(3, 0.2, 0.25) == (3, 2861)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: collect(two_state(2), np.zeros((2, 2)), -1), "K must be at least 0"),
        (lambda: drawn_policy(two_state(2), rb.UCBVI(), 0, np.random.default_rng(0)), "K must be"),
        (lambda: boosting_sizes(3, 0, 0.1), "epsilon must lie in"),
        (lambda: boosting_sizes(3, 0.1, 1), "delta must lie in"),
    ],
)
def test_bad_input_is_named(mistake, message):
    with pytest.raises(ValueError, match=message):
        mistake()
