"""C*(M) and its certificate."""

from itertools import product

import gymnasium
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog

import regretbook as rb
from regretbook.core import progress
from regretbook.episodic import instances
from regretbook.episodic.planning import occupancy


def assert_certified(mdp, found):
    """The roll-ins attain the stages' costs, and the prices show that nothing does better."""
    for h, cost in enumerate(found.costs):
        w = occupancy(mdp, found.roll_ins[h])[h].sum(axis=1)
        assert found.stages[h] == pytest.approx((cost[cost > 0] / w[cost > 0]).max(initial=0))
        paid = np.zeros(mdp.rewards.shape)
        paid[h] = found.certificate[h, :, None]
        assert paid.min() >= 0
        assert rb.solve(rb.EpisodicMDP(mdp.transitions, paid, mdp.start)).value <= 1 + 1e-12
        assert cost @ found.certificate[h] == pytest.approx(found.stages[h], rel=1e-5)
    np.testing.assert_allclose(found.lower_bounds, found.stages, rtol=1e-5)


@pytest.mark.parametrize(
    ("mdp", "stages"), [(instances.side_road(), [1, 200, 0]), (instances.fork(), [4, 20])]
)
def test_worked_examples(mdp, stages):
    found = rb.pac_complexity(mdp)
    np.testing.assert_allclose(found.stages, stages)
    assert found.total == pytest.approx(sum(stages))
    assert_certified(mdp, found)


@pytest.mark.slow
@given(seed=st.integers(0, 10**6), successors=st.integers(1, 3), spread=st.booleans())
def test_against_mixtures_of_all_deterministic_policies(seed, successors, spread):
    drawn = instances.random_mdp(3, 3, 2, seed, successors)
    mdp = rb.EpisodicMDP(drawn.transitions, drawn.rewards, [0.7, 0.3, 0] if spread else 0)
    policies = [np.reshape([*a, 0, 0, 0], (3, 3)) for a in product(range(2), repeat=6)]
    w = np.array([occupancy(mdp, policy).sum(axis=-1) for policy in policies])
    found, gaps = rb.pac_complexity(mdp), rb.solve(mdp).gaps.max(axis=-1)
    for h in range(3):
        live = w[:, h].any(axis=0)
        brute = linprog(
            np.ones(64), -w[:, h, live].T * gaps[h, live, None] ** 2 * 1e6, -np.ones(live.sum())
        )
        assert found.stages[h] == pytest.approx(brute.fun * 1e6, rel=1e-5)
    assert_certified(mdp, found)


@given(digits=st.lists(st.floats(0, 7), min_size=3, max_size=3))
def test_closed_form_over_fourteen_orders_of_magnitude(digits):
    p, first, second = (0.4 * 10**-d for d in digits)
    mdp = instances.short_side_road(p, (first, second))
    found = rb.pac_complexity(mdp)
    expected = max(1 / ((1 - p) * first**2), 1 / first**2 + 1 / second**2)
    assert found.stages[1] == pytest.approx(expected, rel=1e-6)
    assert_certified(mdp, found)


@given(seed=st.integers(0, 10**6))
def test_tiny_chances_and_wild_costs(seed):
    rng = np.random.default_rng(seed)
    P = 10 ** (-12 * rng.random((4, 5, 3, 5))) * (rng.random((4, 5, 3, 5)) < 0.5)
    P[..., 0] += 1e-12
    r = rng.random((4, 5, 3)) * 10.0 ** -rng.integers(7, size=(4, 5, 1))
    mdp = rb.EpisodicMDP(P / P.sum(axis=-1, keepdims=True), r)
    assert_certified(mdp, rb.pac_complexity(mdp))


def test_ties_up_to_rounding_cost_nothing():
    found = rb.pac_complexity(rb.EpisodicMDP([[[1]] * 4], [[0.1 + 0.2, 0.3, 0.2, 0.1]], horizon=1))
    assert found.total == pytest.approx(100 + 25)
    np.testing.assert_allclose(found.allocation[0, 0], [0, 0, 0.8, 0.2])
    assert rb.pac_complexity(rb.EpisodicMDP([[[1], [1]]], [[1, 1]], horizon=2)).total == 0


def test_wide_gaps_cost_less_than_one_episode():
    found = rb.pac_complexity(rb.EpisodicMDP([[[1]] * 3], [[10, 8, 6]], horizon=2))
    np.testing.assert_allclose(found.allocation[:, 0], [[0, 0.8, 0.2]] * 2)  # 1/4 against 1/16
    assert repr(found) == "C* = 0.625, certified at least 0.625; the costliest stage costs 0.3125"


def test_nothing_to_learn_is_said_in_words():
    found = rb.pac_complexity(rb.EpisodicMDP([[[1], [1]]], [[1, 1]], horizon=1))
    assert repr(found) == "C* = 0: every reachable action is optimal"


@pytest.mark.slow
def test_a_large_sparse_problem():
    mdp = instances.random_mdp(20, 64, 4, successors=3)
    assert_certified(mdp, rb.pac_complexity(mdp))


@pytest.mark.slow
@pytest.mark.parametrize("H", [60, 100])
def test_frozen_lake_over_a_long_horizon(H):
    lake = rb.EpisodicMDP.from_gymnasium(gymnasium.make("FrozenLake-v1"), H)
    assert_certified(lake, rb.pac_complexity(lake))


@pytest.mark.slow
def test_a_deterministic_problem_with_many_states():
    taxi = rb.EpisodicMDP.from_gymnasium(gymnasium.make("Taxi-v4"), 6)
    assert_certified(taxi, rb.pac_complexity(taxi))


def test_a_long_wait_shows_a_bar(monkeypatch, capsys):
    monkeypatch.setattr(progress, "PATIENCE", 0)
    monkeypatch.setattr(progress, "someone_is_watching", lambda: True)
    steps, advance = [], progress.Progress.advance
    monkeypatch.setattr(progress.Progress, "advance", lambda p, n: steps.append(n) or advance(p, n))
    rb.pac_complexity(instances.side_road())
    assert "/6.00" in capsys.readouterr().err and sum(steps) == 6


def chain(H, rewards, survival=(0.01, 0.01)):
    """State 0 survives each stage with a small chance, and state 1 is the end."""
    return rb.EpisodicMDP([[[p, 1 - p] for p in survival], [[0, 1]] * 2], rewards, horizon=H)


@pytest.mark.filterwarnings("error")
def test_a_huge_complexity_is_certified():
    found = rb.pac_complexity(chain(100, [[1, 0.5], [0, 0]]))
    expected = 4 * sum(100.0**h for h in range(100))
    assert (found.total, found.lower_bounds.sum()) == pytest.approx((expected, expected))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("H", [158, 170])
def test_a_chance_too_small_for_a_float_is_not_taken_for_zero(H):
    last = np.zeros((H, 2, 2))
    last[-1, 0] = 1, 0.5
    with pytest.raises(ValueError, match="too large for a float"):
        rb.pac_complexity(chain(H, last))
    last[-1, 0] = 1  # Now the two actions are the same, and there is nothing to learn.
    assert rb.pac_complexity(chain(H, last)).total == 0


def test_a_gap_too_small_for_a_float_is_not_taken_for_a_tie():
    P, r = np.array([[[[1e-200, 1]] * 2, [[0, 1]] * 2]] * 4), np.zeros((4, 2, 2))
    r[-1, 0] = 1
    assert rb.pac_complexity(rb.EpisodicMDP(P, r)).total == 0
    P[0, 1, 1] = 1, 0  # No policy is in state 1 at the start, unless we start there.
    assert rb.pac_complexity(rb.EpisodicMDP(P, r)).total == 0
    with pytest.raises(ValueError, match="too large for a float"):
        rb.pac_complexity(rb.EpisodicMDP(P, r, start=1))


def test_values_that_cancel_to_zero_are_not_taken_for_an_underflow():
    rewards = np.ones((3, 2, 2)) * np.reshape([0, -1, 1], (3, 1, 1))
    assert rb.pac_complexity(rb.EpisodicMDP([np.eye(2)] * 2, rewards)).total == 0


@pytest.mark.filterwarnings("error")
def test_bad_input_is_named():
    with pytest.raises(TypeError, match="must be an EpisodicMDP"):
        rb.pac_complexity(rb.BernoulliBandit([0.5]))
    with pytest.raises(ValueError, match="too large for a float"):
        rb.pac_complexity(rb.EpisodicMDP([[[1], [1]]], [[1e-200, 0]], horizon=1))
    with pytest.raises(ValueError, match="table of roll-ins .* use a shorter horizon"):
        rb.pac_complexity(chain(20_000, [[1, 0], [0, 0]]))
    with pytest.raises(ValueError, match="too large for a float"):  # This chance has lost digits.
        rb.pac_complexity(rb.EpisodicMDP([[[1, 1e-310]] * 2] * 2, [[0, 0], [1e9, 0]], horizon=2))
    # State 1 needs 1e20 visits, and gets one in 1e300 episodes.
    remote = rb.EpisodicMDP([[[1, 1e-300]] * 2] * 2, [[0, 0], [1e-10, 0]], horizon=2)
    with pytest.raises(ValueError, match="too large for a float"):
        rb.pac_complexity(remote)
