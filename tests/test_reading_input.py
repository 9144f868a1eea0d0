"""What people pass is read as they mean it, or refused with advice that gives the right value."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from quantecon.markov import DiscreteDP
from scipy import sparse, stats

import regretbook as rb
from regretbook import instances

BASE = instances.random_discounted_mdp(3, 2, 0.9)
P, R = BASE.transitions, BASE.rewards


@pytest.mark.parametrize("kind", [rb.Bandit, rb.BernoulliBandit, rb.GaussianBandit])
@pytest.mark.parametrize(
    "form",
    [
        lambda: {1: 0.2, 2: 0.7},
        lambda: {1: 0.7, 0: 0.2},
        lambda: {"old": 0.2, "new": 0.7},
        lambda: {"old": 0.2, "new": 0.7}.values(),
        lambda: json.loads('{"1": 0.7, "0": 0.2}'),
        lambda: pd.Series([0.2, 0.7]).sort_values(ascending=False),
        lambda: pd.Series([0.2, 0.7], index=["old", "new"]),
        lambda: (x for x in [0.2, 0.7]),
    ],
)
def test_arms_are_the_values_in_the_order_of_their_labels(kind, form):
    assert kind(form()).means.tolist() == [0.2, 0.7]


def test_a_dict_of_laws():
    assert rb.Bandit({"a": stats.beta(1, 3), "b": 0.5}).means.tolist() == [0.25, 0.5]


@given(st.permutations(range(3)), st.permutations(range(2)), st.permutations(range(3)))
def test_shuffling_a_labelled_table_changes_nothing(states, actions, after):
    def shuffled(table, rows, columns):
        return pd.DataFrame(table).loc[rows, columns]

    kernel = {s: shuffled(P[s], actions, after) for s in states}
    rewards = {s: {a: R[s, a] for a in actions} for s in states}
    assert rb.DiscountedMDP(kernel, rewards, 0.9) == rb.DiscountedMDP(P, R, 0.9)
    assert rb.ContextualBandit(shuffled(R, states, actions)) == rb.ContextualBandit(R)
    choices = pd.Series([1, 0, 0])
    assert rb.policy_value(BASE, choices[states]) == rb.policy_value(BASE, [1, 0, 0])


@given(st.lists(st.integers(0, 2), min_size=1))
def test_counted_states_are_the_start(seen):
    shares, expected = pd.Series(seen).value_counts(normalize=True), np.bincount(seen, minlength=3)
    for start in [shares, shares.to_dict()]:
        for chances in [
            rb.DiscountedMDP(P, R, 0.9, start).start,
            rb.EpisodicMDP(P, R, start, horizon=2).start,
            rb.ContextualBandit(R, start).contexts,
        ]:
            np.testing.assert_allclose(chances, expected / len(seen))


class Plays(rb.EpisodicAgent):
    def __init__(self, *policies):
        self.policies = list(policies)

    def act(self):
        return self.policies.pop() if len(self.policies) > 1 else self.policies[0]


def test_other_arguments_that_are_iterated():
    bandit = rb.BernoulliBandit([1, 0])
    assert instances.two_state(2, {1: 0.9, 0: 0.1}) == instances.two_state(2, (0.1, 0.9))
    assert instances.side_road(gaps={"a": 0.1, "b": 0.2}) == instances.side_road(gaps=(0.1, 0.2))
    assert instances.lock({0: 1, 1: 1}, 2) == instances.lock(iter([1, 1]), 2)
    assert rb.simulate(bandit, rb.UCB(), 9, checkpoints={8, 1}).steps.tolist() == [1, 8]
    assert [row.name for row in rb.audit(bandit, rb.UCB(), 9).only("optimism").rows] == ["optimism"]
    best = pd.DataFrame([[0, 0, 0], [0, 1, 1]]).iloc[::-1]
    assert rb.simulate(instances.fork(), Plays(best), 3).regret.max() == 0


def play(checkpoints):
    return rb.simulate(rb.Bandit([1]), rb.UCB(), 100, checkpoints=checkpoints)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: rb.Bandit(pd.DataFrame([[0.2, 0.7]])), "table with 2 axes: pass one row"),
        (lambda: rb.Bandit({0.2, 0.7}), "a set has none"),
        (lambda: rb.Bandit(b"12"), "arms must be a list"),
        (lambda: rb.Bandit(np.array(0.5)), "arms must be a list"),
        (lambda: rb.BernoulliBandit({0.2, 0.7}), "a set has none"),
        (lambda: rb.BernoulliBandit({7: 0.2, 3: 0.7}), "neither in order nor the numbers"),
        (lambda: rb.BernoulliBandit(np.ma.masked_less([0.2, 0.7], 0.5)), "masked entries"),
        (lambda: rb.ContextualBandit([{0: 0, 1: 1}, {1: 0, 2: 1}]), "same labels"),
        (lambda: rb.ContextualBandit([{"a": 0, "b": 1}, {"b": 0, "a": 1}]), "same labels"),
        (lambda: rb.DiscountedMDP(P, R, 0.9, {1: 0.5, 2: 0.25, 3: 0.25}), "states, from 0 to 2"),
        (lambda: rb.DiscountedMDP(P, R, 0.9, pd.Series([1, 0, 0], [*"cab"])), "number them"),
        (lambda: rb.DiscountedMDP(P, R, 0.9, {0, 1}), "a set has none"),
        (lambda: instances.two_state(2, {0.8, 0.2}), "a set has none"),
        (lambda: instances.two_state(2, [0.5]), "rates must be two numbers"),
        (lambda: instances.lock("011", 2), "code must be a list of actions"),
        (lambda: play({1: 50, 2: 100}), "checkpoints must be a list"),
        (lambda: play(pd.DataFrame([[50, 100]])), "checkpoints must be a list"),
    ],
)
def test_what_has_no_one_reading_is_refused(mistake, message):
    with pytest.raises((TypeError, ValueError), match=message):
        mistake()


def test_the_advice_for_a_forbidden_action_gives_its_value():
    kernel, costs = P.copy(), -1 - R
    kernel[1, 0], costs[1, 0] = 0, 0
    with pytest.raises(ValueError, match="state 1, action 0. For an action that is not allowed, c"):
        rb.DiscountedMDP(kernel, costs, 0.9)
    kernel[1, 0], costs[1, 0] = kernel[1, 1], costs[1, 1]
    s, a = np.nonzero([[1, 1], [0, 1], [1, 1]])
    expected = DiscreteDP(costs[s, a], P[s, a], 0.9, s, a).solve().v
    np.testing.assert_allclose(rb.solve(rb.DiscountedMDP(kernel, costs, 0.9)).V, expected)


def test_the_advice_for_the_end_of_play_keeps_the_last_reward():
    kernel = np.array([[[0.0, 1]], [[0, 0]]])
    with pytest.raises(ValueError, match="No action leads anywhere .* only to itself and pays 0"):
        rb.DiscountedMDP(kernel, [[1], [4]], 0.5)
    assert rb.solve(rb.DiscountedMDP(np.eye(3)[[[1], [2], [2]]], [[1], [4], [0]], 0.5)).value == 3


def test_a_policy_with_two_readings():
    mdp, policy = instances.two_state(2), [[0, 1], [0, 1]]
    for call in [rb.policy_value, rb.occupancy, lambda mdp, pi: rb.simulate(mdp, Plays(pi), 3)]:
        with pytest.raises(ValueError, match=r"np.eye\(A\)\[policy\].* np.broadcast_to"):
            call(mdp, policy)
    assert rb.policy_value(mdp, np.eye(2)[policy]) == pytest.approx(0.2)
    assert rb.policy_value(mdp, np.broadcast_to(policy, (2, 2, 2))) == pytest.approx(0.8)
    # Its first policy can only be actions, which settles the others.
    regret = rb.simulate(mdp, Plays(policy, [[1, 1], [1, 1]]), 3).regret[0]
    assert regret == pytest.approx([0, 0.6, 1.2])


@pytest.mark.parametrize("H", [1, 2, 3])
def test_a_sweep_over_horizons_is_never_wrong(H):
    kernel, r = np.full((2, 2, 2), 0.5), np.broadcast_to([0.0, 1], (2, 2, 2))  # Arriving in 1 pays.
    for rewards in [np.broadcast_to(r, (H, 2, 2, 2)), sparse.csr_array(r.reshape(4, 2))]:
        assert rb.solve(rb.EpisodicMDP(kernel, rewards, horizon=H)).value == H / 2
    if H != 2:
        assert rb.solve(rb.EpisodicMDP(kernel, r, horizon=H)).value == H / 2
    else:
        with pytest.raises(ValueError, match="leave out horizon; for r.s, a, s'., pass np.broad"):
            rb.EpisodicMDP(kernel, r, horizon=H)
        assert rb.solve(rb.EpisodicMDP(kernel, r)).value == 2
        assert rb.solve(rb.EpisodicMDP(kernel, np.ones((2, 2, 2)), horizon=2)).value == 2
