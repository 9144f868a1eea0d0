"""MDPs, their checks on input, and planning against enumeration."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import regretbook as rb
from regretbook.episodic import instances
from regretbook.episodic.planning import occupancy, policy_value, reachable
from regretbook.mdps.solution import TIE, gaps_of

SMALL = st.builds(
    instances.random_mdp, *[st.integers(1, 3)] * 2, st.integers(1, 2), st.integers(0, 99)
)


def value_by_trajectories(mdp, policy):
    H, S, A = mdp.rewards.shape
    total = 0
    for path in product(product(range(S), range(A)), repeat=H):
        chance = mdp.start[path[0][0]] * np.prod([policy[h, s, a] for h, (s, a) in enumerate(path)])
        chance *= np.prod([mdp.transitions[h, *path[h], path[h + 1][0]] for h in range(H - 1)])
        total += chance * sum(mdp.rewards[h, s, a] for h, (s, a) in enumerate(path))
    return total


@given(SMALL, st.integers(0, 99))
def test_a_stochastic_policy_against_all_its_trajectories(mdp, seed):
    H, S, A = mdp.rewards.shape
    policy = np.random.default_rng(seed).dirichlet(np.ones(A), size=(H, S))
    exact, w, best = value_by_trajectories(mdp, policy), occupancy(mdp, policy), rb.solve(mdp)
    assert policy_value(mdp, policy) == pytest.approx(exact)
    assert (w * mdp.rewards).sum() == pytest.approx(exact)
    assert (w * best.gaps).sum() == pytest.approx(best.value - exact)


@given(SMALL)
def test_solve_against_all_deterministic_policies(base):
    mdp = rb.EpisodicMDP(base.transitions, 10 * base.rewards - 7)
    H, S, A = mdp.rewards.shape
    policies = (np.eye(A)[np.reshape(p, (H, S))] for p in product(range(A), repeat=H * S))
    values = [policy_value(mdp, policy) for policy in policies]
    assert rb.solve(mdp).value == pytest.approx(max(values))
    assert policy_value(mdp, rb.solve(mdp).policy) == pytest.approx(max(values))


def test_rounding_makes_no_gap():
    best = rb.solve(rb.EpisodicMDP([[[1]] * 3], [[0.3, 0.1 + 0.2, 0.3 - 1e-9]], horizon=1))
    assert best.gaps[0, 0].tolist() == [0, 0, pytest.approx(1e-9)]


def test_rounding_at_a_later_stage_makes_no_gap():
    # Action a leads to state a, where the last stage pays 0.3, rounded in one of two ways.
    rewards = [np.zeros((2, 2)), [[0.3, 0.3], [0.1 + 0.2, 0.1 + 0.2]]]
    best = rb.solve(rb.EpisodicMDP([[np.eye(2)] * 2] * 2, rewards))
    assert best.Q[0, 0, 0] < best.Q[0, 0, 1] and not best.gaps.any()
    assert repr(best) == "Optimal value 0.3; every action is optimal"


def test_the_largest_gap_that_counts_as_rounding():
    Q = np.array([[0, -TIE, -2 * TIE]])
    assert gaps_of(Q, np.full((1, 3), TIE)).tolist() == [[0, 0, 2 * TIE]]


def test_a_solution_worked_by_hand():
    best = rb.solve(instances.two_state(2, rates=(0.25, 0.75)))
    assert best.V.tolist() == [[0.75, 1.75], [0, 1], [0, 0]]
    assert best.Q.tolist() == [[[0.25, 0.75], [1.25, 1.75]], [[0, 0], [0, 1]]]
    assert repr(best) == "Optimal value 0.75; smallest gap 0.5"


def test_the_lock():
    mdp = instances.random_lock(5, 3, seed=4)
    assert rb.solve(mdp).value == 1
    assert policy_value(
        mdp, np.full(mdp.rewards.shape, 1 / mdp.rewards.shape[-1])
    ) == pytest.approx(3**-5)
    assert reachable(mdp).sum(axis=1).tolist() == [1, 2, 2, 2, 2]
    assert mdp == instances.random_lock(5, 3, seed=4) != instances.random_lock(5, 3, seed=5)


def test_the_other_instances_have_their_closed_forms():
    assert rb.solve(instances.two_state(5)).value == pytest.approx(4 * 0.8)
    assert np.sort(rb.solve(instances.fan(4)).gaps, axis=None)[-2:].tolist() == [0, 0.25]
    for road in (instances.side_road, instances.short_side_road):
        assert rb.solve(road(0.25, (0.1, 0.3))).gaps[0, 0, 1] == pytest.approx(1 - 0.75 * 0.2)


def test_rows_that_are_off_by_rounding_are_accepted():
    for row in (np.full(10, 0.1), np.float32([1 / 3] * 3), np.full(1000, 0.001, np.float32)):
        mdp = rb.EpisodicMDP(np.tile(row, (len(row), 1, 1)), np.ones((len(row), 1)), horizon=3)
        assert rb.solve(mdp).value == pytest.approx(3, abs=1e-12)


def test_an_mdp_copies_its_arrays_and_stores_a_shared_kernel_once():
    P, r = np.full((2, 1, 2), 0.5), np.ones((2, 1))
    mdp = rb.EpisodicMDP(P, r, horizon=1000)
    P[:], r[:] = 0, 0
    assert rb.solve(mdp).value == 1000 and mdp.transitions.strides[0] == 0


def spoiled(value):
    P = np.full((3, 2, 4, 2), 0.5)
    P[2, 1, 3] = value
    return P, np.zeros((3, 2, 4))


FINE = spoiled(0.5)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (spoiled(0.9), "sum to 1, got 1.8 at stage 2, state 1, action 3"),
        (spoiled([-0.5, 1.5]), "got -0.5 at stage 2, state 1, action 3, next state 0"),
        (spoiled(np.nan), "got nan at stage 2, state 1, action 3"),
        ((FINE[0], np.zeros((3, 4, 2))), r"rewards has shape \(3, 4, 2\).*\(3, 2, 4, 2\)"),
        ((FINE[0], FINE[1] + np.inf), "rewards must be finite, got inf at stage 0"),
        ((FINE[0].swapaxes(1, 2), FINE[1]), "pymdptoolbox"),
        ((FINE[0][0], FINE[1][0]), "horizon is needed"),
        ((*FINE, 0, 5), "horizon is 5"),
        ((*FINE, 2), "start must be at most 1"),
        ((*FINE, [0.5, 0.6]), "start must sum to 1, got 1.1"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        rb.EpisodicMDP(*arguments)


def test_rewards_that_cancel_leave_no_gap():
    # Action 1 leads to state 1, which then pays -0.3, 0.1 and 0.2.
    P, r = instances.blank(5, 2)
    P[0, 0] = np.eye(2)
    r[2:, 1] = [[-0.3], [0.1], [0.2]]
    assert not rb.solve(rb.EpisodicMDP(P, r)).gaps[0].any()


def test_a_tiny_gap_at_the_last_stage_owes_nothing_to_where_it_leads():
    mdp = rb.EpisodicMDP([[[0, 1]] * 2] * 2, [[1e-20, 3e-20], [1, 1]], horizon=2)
    assert rb.solve(mdp).gaps[1, 0, 0] == pytest.approx(2e-20, rel=1e-12, abs=0)
