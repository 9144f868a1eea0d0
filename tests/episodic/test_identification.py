"""Phased elimination."""

from math import ceil, log

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import regretbook as rb
from regretbook.episodic import instances
from regretbook.episodic.identification import Laboratory, Unresolved, errs, identify
from regretbook.episodic.planning import reachable


def test_certain_rewards_give_the_cost_by_hand():
    # The gap of 1 exceeds the first threshold, 1/2; the one batch is twice the demand of 2m.
    found = identify(rb.EpisodicMDP([[[1], [1]]], [[0, 1]], horizon=1), delta=0.1)
    assert found.policy.tolist() == [[1]] and found.episodes == 4 * ceil(8 * log(80))


@pytest.mark.slow
@settings(max_examples=25)
@given(seed=st.integers(0, 10**6))
def test_the_answer_is_right_and_within_the_theorem(seed):
    mdp, delta = instances.random_mdp(3, 3, 3, seed, successors=2), 1e-4
    found, best = identify(mdp, delta, seed), rb.solve(mdp)
    live = reachable(mdp)
    assert (found.policy == best.Q.argmax(axis=-1))[live].all() and not errs(mdp, found.policy)
    assert errs(mdp, (found.policy + 1) % 3)
    R, gaps = np.array([3, 2, 1]), np.where(live[..., None] & (best.gaps > 0), best.gaps, np.inf)
    levels = np.floor(np.log2(4 * R / gaps.min(axis=(1, 2))))
    logs, C = np.log(4 * levels**2 * 27 / delta), rb.pac_complexity(mdp).stages
    assert C.max() < found.episodes <= (levels * (144 * R**2 * logs * C + 1)).sum()


def test_mean_returns_estimate_the_action_values():
    mdp = instances.random_mdp(4, 3, 2)
    best, lab = rb.solve(mdp), Laboratory(mdp, 0.1, 0, 1)
    means = lab.mean_returns(1, np.ones((3, 2), bool), 10**10, best.Q.argmax(axis=-1))
    np.testing.assert_allclose(means, best.Q[1], atol=1e-4)


def test_tied_actions_end_with_a_message():
    with pytest.raises(Unresolved, match=r"actions \[0, 1\] at stage 2, state 3.*tied for best"):
        identify(instances.side_road())


def test_each_phase_follows_the_schedule():
    mdp = instances.random_mdp(3, 2, 3)
    phases = identify(mdp, 0.1).phases
    for phase, following in zip(phases, phases[1:], strict=False):
        m = ceil(2 * 4**phase.level * log(4 * phase.level**2 * 18 / 0.1))
        np.testing.assert_allclose(phase.means * m, np.rint(phase.means * m), atol=1e-5)
        if following.stage == phase.stage:
            behind = phase.means.max(axis=1, keepdims=True) - phase.means
            kept = phase.active & (behind <= (3 - phase.stage) / 2**phase.level)
            assert (following.active == kept & (kept.sum(axis=1, keepdims=True) > 1)).all()
