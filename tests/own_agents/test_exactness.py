"""An agent in plain Python gets the runs and the regret that it should."""

import numpy as np
import pytest
from agents_from_docs import MyQLearning, MyUCB, MyUCBVI
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import regretbook as rb
from regretbook import instances
from regretbook.episodic import driver

MIXED = rb.Bandit([stats.beta(2, 5), stats.bernoulli(0.3), 0.25])


def assert_same(mine, ours, *fields):
    for field in fields:
        np.testing.assert_allclose(getattr(mine, field), getattr(ours, field), 1e-12, 1e-12)


@pytest.mark.parametrize(
    "bandit", [rb.BernoulliBandit([0.5, 0.6, 0.6]), rb.GaussianBandit([0, -1], 2), MIXED], ids=repr
)
def test_plain_ucb_is_ours_pull_for_pull(bandit):
    call = {"seed": 4, "run": 2, "checkpoints": range(4001), "paired": True}
    mine, ours = (rb.trace(bandit, agent, 4000, **call) for agent in (MyUCB(), rb.UCB()))
    assert_same(mine, ours, "counts", "sums", "policy", "regret")
    assert mine.counts.max() > 1024  # It went on to a second block of rewards.


class OnePerContext(rb.BanditAgent):
    def start(self, game, rng):
        self.learners = [MyUCB() for _ in range(game.X)]
        for learner in self.learners:
            learner.start(game, rng)

    def act(self, context):
        self.current = self.learners[context]
        return self.current.act()

    def observe(self, arm, reward):
        self.current.observe(arm, reward)


def test_it_is_with_contexts_too():
    bandit = rb.ContextualBandit([[0.2, 0.7], [0.9, 0.5], [0, 0]], [0.8, 0.2, 0])
    mine, ours = (rb.trace(bandit, x, 3000, paired=True) for x in (OnePerContext(), rb.UCB()))
    assert_same(mine, ours, "counts", "sums", "policy", "regret")


@pytest.mark.parametrize(
    "mdp", [instances.ladder(3), instances.random_mdp(2, 3, 2, successors=2)], ids=repr
)
def test_plain_ucbvi_is_ours_episode_for_episode(mdp):
    mine, ours = (rb.trace(mdp, agent, 3000, run=1) for agent in (MyUCBVI(), rb.UCBVI()))
    assert_same(mine, ours, "counts", "transitions", "policy", "regret")
    assert len(np.unique(mine.policy, axis=0)) > 3 and mine.Q is None


def test_plain_q_learning_is_ours_step_for_step():
    mdp = instances.river_swim(4, 0.8)
    mine, ours = (rb.trace(mdp, agent, 3000) for agent in (MyQLearning(), rb.QLearning()))
    assert_same(mine, ours, "counts", "states", "earned", "regret")


class Fixed(rb.EpisodicAgent):
    def __init__(self, policy):
        self.policy = policy

    def act(self):
        return self.policy


@given(seed=st.integers(0, 10**6))
def test_a_random_policy_loses_its_exact_gap(seed):
    mdp = instances.random_mdp(3, 2, 3, seed)
    policy = np.random.default_rng(seed).dirichlet(np.ones(3), (3, 2))
    runs = rb.simulate(mdp, Fixed(policy), 7)
    gap = rb.solve(mdp).value - rb.policy_value(mdp, policy)
    np.testing.assert_allclose(runs.regret[0], gap * runs.steps)


def test_a_random_policy_visits_by_its_occupancy():
    tables = instances.random_mdp(3, 3, 2, successors=2)
    mdp = rb.EpisodicMDP(tables.transitions, 9 * tables.rewards - 5, [0.25, 0, 0.75])
    policy = np.tile([[0.3, 0.7], [0, 1], [1, 0]], (3, 1, 1))
    counts, w = rb.simulate(mdp, Fixed(policy), 10_000).counts[0], rb.occupancy(mdp, policy)
    assert (abs(counts - 10_000 * w) <= 4.5 * np.sqrt(10_000 * w * (1 - w))).all()


class ChangesInPlace(rb.EpisodicAgent):
    def start(self, game, rng):
        self.policy, self.k = np.ones((2, 2), int), 0

    def act(self):
        self.policy[0] = self.k < 40
        return self.policy

    def observe(self, states, actions, rewards):
        assert (len(states), actions.tolist()) == (3, [self.k < 40, 1])
        assert rewards.tolist() == states[:2].tolist()
        self.k += 1


def test_a_policy_is_priced_when_it_changes_and_only_then(monkeypatch):
    calls, values_of = [], driver.values_of
    monkeypatch.setattr(driver, "values_of", lambda *x: calls.append(x) or values_of(*x))
    runs = rb.simulate(instances.two_state(2), ChangesInPlace(), 100, checkpoints=[40, 100])
    assert runs.regret[0].tolist() == [0, pytest.approx(60 * 0.6)] and len(calls) == 2


@pytest.mark.parametrize(
    ("base", "problem", "told"),
    [
        (rb.BanditAgent, MIXED, {"A": 3}),
        (rb.BanditAgent, rb.ContextualBandit([[0, 1]] * 3), {"A": 2, "X": 3}),
        (rb.DiscountedAgent, instances.ledge(0.5), {"A": 2, "S": 2, "discount": 0.5}),
        (
            rb.EpisodicAgent,
            instances.fork(),
            {"A": 2, "S": 3, "H": 2, "rewards": instances.fork().rewards},
        ),
    ],
)
def test_an_agent_is_told_the_sizes_and_no_secret(base, problem, told):
    games = []

    class Spy(base):
        def start(self, game, rng):
            games.append({name: x for name, x in vars(game).items() if x is not None})

        def act(self, *where):
            return np.zeros((2, 3), int) if base is rb.EpisodicAgent else 0

    rb.simulate(problem, Spy(), 5)
    np.testing.assert_equal(games, [told | {"steps": 5}])


@pytest.mark.slow
def test_code_that_belongs_to_no_module_runs():
    """As when a page or a grader passes it to `exec`."""
    source = """
class Mine(rb.BanditAgent):
    def act(self):
        return 1

    def observe(self, arm, reward):
        pass

agents = Mine(), rb.IndexPolicy(lambda arm: -arm.mean)
"""
    exec(source, names := {"rb": rb})
    regrets = [
        rb.simulate(rb.BernoulliBandit([1, 0]), a, 10).regret[0, -1] for a in names["agents"]
    ]
    assert regrets == [10, 9]
