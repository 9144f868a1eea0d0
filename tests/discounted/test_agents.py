"""R-MAX, E3 and Q-learning, against their definitions replayed in plain Python."""

import pickle
from math import ceil, log

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import regretbook as rb
from regretbook.discounted import instances
from regretbook.discounted.planning import evaluate_policy

T, GAMMA = 300, 0.7
SEEDS = st.integers(0, 10**6)
AGENTS = [rb.RMax(4), rb.E3(3, 0.5), rb.QLearning(), rb.QLearning(None, 0.2, 0, "random")]


def steps_of(agent, seed):
    """Return an MDP, a run on it, and the run's (t, state, action, reward, next state)."""
    drawn = instances.random_mdp(4, 2, GAMMA, seed, successors=2)
    mdp = rb.DiscountedMDP(drawn.transitions, drawn.rewards, GAMMA, bernoulli=True)
    run = rb.trace(mdp, agent, T, seed=seed, checkpoints=range(T + 1))
    actions = np.diff(run.counts, axis=0).sum(axis=1).argmax(axis=1)
    moves = zip(range(T), run.states, actions, np.diff(run.earned), run.states[1:], strict=False)
    return mdp, run, list(moves)


def value_iteration(moves, totals, known, unknown_reward):
    n = np.maximum(moves.sum(axis=-1), 1)
    Q = np.zeros(n.shape)
    for _ in range(70):
        Q = np.where(known, (totals + GAMMA * moves @ Q.max(axis=1)) / n, unknown_reward / 0.3)
    return Q


@pytest.mark.slow
@settings(max_examples=8)
@given(SEEDS)
def test_rmax_is_greedy_in_the_model_of_its_first_samples(seed):
    _, run, steps = steps_of(rb.RMax(4), seed)
    moves, totals = np.zeros((4, 2, 4)), np.zeros((4, 2))
    for t, s, a, reward, after in steps:
        known = moves.sum(axis=-1) == 4
        Q = value_iteration(moves, totals, known, 1)
        np.testing.assert_allclose(run.Q[t], Q, atol=1e-8)
        assert Q[s, a] > Q[s].max() - 1e-8 and (run.known[t] == known).all()
        moves[s, a, after] += not known[s, a]
        totals[s, a] += reward * (not known[s, a])


@pytest.mark.slow
@settings(max_examples=8)
@given(SEEDS)
def test_e3_follows_its_three_rules(seed):
    _, run, steps = steps_of(rb.E3(3, 0.83), seed)
    moves, totals, clock = np.zeros((4, 2, 4)), np.zeros((4, 2)), 0
    for t, s, a, reward, after in steps:
        known = moves.sum(axis=-1).min(axis=1, keepdims=True) == 3
        explore = value_iteration(moves, 0, known, 1)
        if not known[s]:
            assert run.modes[t] == "wander" and a == moves[s].sum(axis=-1).argmin()
            moves[s, a, after], totals[s, a], clock = (
                moves[s, a, after] + 1,
                totals[s, a] + reward,
                0,
            )
        elif clock > 0 or explore[s].max() > 0.83 / 2:
            assert run.modes[t] == "explore" and explore[s, a] > explore[s].max() - 1e-8
            clock = (clock or ceil(log(8 / 0.3 / 0.83) / 0.3)) - 1
        else:
            exploit = value_iteration(moves, totals, known, 0)
            assert run.modes[t] == "exploit" and exploit[s, a] > exploit[s].max() - 1e-8


def test_an_e3_attempt_that_finds_nothing_ends_on_time():
    learner = rb.E3(1, 0.5)._learner(2, 1, 0.5)
    learner.replan()
    learner.memory.known[:], learner.memory.worth_exploring[:] = True, [True, False]
    modes = []
    for s in [0] + [1] * 9:
        modes.append(learner.snapshot(s).mode)
        learner.rule[1](learner.memory, s, 0, 0.0, 1)
    assert modes == ["explore"] * 7 + ["exploit"] * 3  # ⌈2 ln 32⌉ = 7


@pytest.mark.parametrize("step", [0.3, None])
def test_q_learning_updates(step):
    _, run, steps = steps_of(rb.QLearning(step), 0)
    Q = np.full((4, 2), 1 / 0.3)
    for t, s, a, reward, after in steps:
        assert a == run.Q[t, s].argmax()
        Q[s, a] += (step or 1 / run.counts[t + 1, s, a]) * (
            reward + GAMMA * Q[after].max() - Q[s, a]
        )
        np.testing.assert_allclose(run.Q[t + 1], Q)


@pytest.mark.slow
@settings(max_examples=25)
@given(st.sampled_from(AGENTS), SEEDS, st.sampled_from([0.01, 0.3]))
def test_regret_and_mistakes_are_those_of_the_traced_policies(agent, seed, epsilon):
    mdp, run, steps = steps_of(agent, seed)
    best, marks = rb.solve(mdp), [1, 17, T]
    runs = rb.simulate(mdp, agent, T, seed=seed, runs=2, checkpoints=marks)
    gaps = np.cumsum([0] + [best.gaps[s, a] for _, s, a, *_ in steps])
    losses = [best.V[s] - evaluate_policy(mdp, run.policy[t])[s] for t, s, *_ in steps]
    np.testing.assert_allclose(runs.regret[0], gaps[marks])
    mistakes = np.cumsum([0] + [loss > epsilon for loss in losses])
    np.testing.assert_array_equal(runs.mistakes(epsilon)[0], mistakes[marks])
    assert all(run.policy[t, s, a] > 0 for t, s, a, *_ in steps)


def test_transitions_rewards_and_exploration_have_their_laws():
    mdp = instances.ledge()
    run = rb.trace(mdp, rb.QLearning(0.5, epsilon=1), 10**6, checkpoints=[10**6])
    # Uniform play is in state 1 with probability 0.45.
    np.testing.assert_allclose(run.counts[0] / 1e6, [[0.275] * 2, [0.225] * 2], atol=0.003)
    assert run.earned[0] / 1e6 == pytest.approx(0.0275 + 0.225, abs=0.003)
    idle = rb.DiscountedMDP([[[1]] * 3], [[0] * 3], 0)
    counts = rb.simulate(idle, rb.QLearning(initial=0, ties="random"), 30_000).counts
    assert stats.chisquare(counts.ravel()).pvalue > 1e-4


def test_optimistic_initialisation_loses_the_best_arm_a_third_of_the_time():
    runs = rb.simulate(instances.gamble(), rb.QLearning(None), 400, runs=6000, checkpoints=[400])
    # The safe arm is tried once in any case. A second try means that the gamble fell below it.
    assert stats.binomtest((runs.counts[:, 0, 1] > 1).sum(), 6000, 1 / 3).pvalue > 1e-4


def test_pickled_runs_still_count_mistakes():
    runs = rb.simulate(instances.ledge(), rb.RMax(30), 1000, runs=3, workers=2)
    np.testing.assert_array_equal(
        pickle.loads(pickle.dumps(runs)).mistakes(0.1), runs.mistakes(0.1)
    )


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: rb.RMax(0), "m must be at least 1"),
        (lambda: rb.QLearning(step=0), "step must lie in"),
        (lambda: rb.simulate(instances.ledge(), rb.E3(5, 2), 9), "epsilon must be below .* = 2"),
        (lambda: rb.simulate(instances.ledge(), rb.UCB(), 9), "must be a discounted agent"),
        (lambda: rb.simulate(instances.ledge(), rb.RMax(1), 9).mistakes(-1), "epsilon must lie in"),
        (lambda: rb.simulate(rb.DiscountedMDP([[[1]]], [[2]], 0), rb.RMax(1), 9), "rescale"),
    ],
)
def test_bad_input_is_named(mistake, message):
    with pytest.raises((TypeError, ValueError), match=message):
        mistake()
