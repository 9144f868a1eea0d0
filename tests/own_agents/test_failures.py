"""A mistake in a reader's agent is named, and its own exceptions come through."""

import threading
import traceback
from dataclasses import dataclass

import numpy as np
import pytest
from agents_from_docs import MyQLearning, MyUCB, MyUCBVI

import regretbook as rb
from regretbook import instances

BANDIT, FORK, LEDGE = rb.BernoulliBandit([0.5, 0.4]), instances.fork(), instances.ledge()
ZEROS = np.zeros((2, 3), int)


def scripted(problem, *choices):
    bases = {rb.EpisodicMDP: rb.EpisodicAgent, rb.DiscountedMDP: rb.DiscountedAgent}

    class Mine(bases.get(type(problem), rb.BanditAgent)):
        def start(self, game, rng):
            self.left = iter(choices)

        def act(self, *where):
            return next(self.left)

    return Mine()


@pytest.mark.parametrize(
    ("problem", "bad", "error", "message"),
    [
        (BANDIT, 2, ValueError, "round 3 of run 0, Mine.act returned 2, .* from 0 to 1"),
        (BANDIT, -1, ValueError, "round 3 .* returned -1"),
        (BANDIT, None, TypeError, "round 3 .* returned None"),
        (BANDIT, 1.0, TypeError, "round 3 .* returned 1.0"),
        (BANDIT, True, TypeError, "round 3 .* returned True"),
        (BANDIT, np.array([1]), TypeError, r"round 3 .* returned array\(\[1\]\)"),
        (LEDGE, np.int64(5), ValueError, r"step 3 .* returned np.int64\(5\), but an action"),
        (FORK, ZEROS + 2, ValueError, "episode 3 .* below 2, got 2 at stage 0, state 0"),
        (FORK, ZEROS - 1, ValueError, "episode 3 .* got -1 at"),
        (FORK, ZEROS.T, ValueError, r"episode 3 .* shape .* got \(3, 2\)"),
        (FORK, np.full((2, 3, 2), 0.4), ValueError, "episode 3 .* sum to 1, got 0.8"),
        (FORK, np.full((2, 3, 2), np.nan), ValueError, "episode 3 .* got nan"),
        (FORK, None, ValueError, "episode 3 .* returned None"),
        (FORK, [[0], [0, 1]], ValueError, r"episode 3 .* returned \[\[0\], \[0, 1\]\]"),
        (FORK, "left", TypeError, "episode 3 .* returned 'left'"),
    ],
)
def test_a_bad_choice_is_named_with_its_step(problem, bad, error, message):
    fine = ZEROS if problem is FORK else 0
    with pytest.raises(error, match=message):
        rb.simulate(problem, scripted(problem, fine, fine, bad), 5)


@pytest.mark.parametrize("problem", [BANDIT, FORK, LEDGE], ids=repr)
def test_an_agent_need_not_outlast_the_run(problem):
    agent = scripted(problem, *[ZEROS if problem is FORK else 1] * 3)
    assert rb.trace(problem, agent, 3).regret[-1] == rb.simulate(problem, agent, 3).regret[0, -1]
    with pytest.raises(StopIteration):
        rb.simulate(problem, agent, 4)


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("method", ["start", "act", "observe"])
def test_an_agent_s_exception_comes_as_it_is(workers, method):
    class Stubborn(ValueError):  # pickle cannot rebuild it
        def __init__(self, *, why):
            super().__init__(why)

    def fail(self, *arguments):
        raise Stubborn(why="mine")

    with pytest.raises(Stubborn, match="^mine$") as caught:
        agent = type("Mine", (MyUCBVI,), {method: fail})()
        rb.simulate(FORK, agent, 5, runs=30, workers=workers)
    assert traceback.extract_tb(caught.tb)[-1].name == "fail"


def locked():
    agent = MyUCB()
    agent.lock = threading.Lock()
    return agent


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: rb.simulate(BANDIT, MyUCB, 5), r"write MyUCB\(\)"),
        (lambda: rb.simulate(FORK, MyUCB(), 5), "your own EpisodicAgent"),
        (lambda: rb.trace(LEDGE, MyUCBVI(), 5), "your own DiscountedAgent"),
        (lambda: type("Mute", (rb.BanditAgent,), {})(), "abstract .*act"),
        (lambda: rb.simulate(BANDIT, locked(), 5), "deep copy .* in `start`"),
        (
            lambda: rb.simulate(rb.ContextualBandit([[0]]), MyUCB(), 5),
            r"needs act\(self, context\)",
        ),
        (lambda: rb.audit(BANDIT, MyUCB(), 5), "has an audit"),
        (lambda: rb.audit(FORK, MyUCBVI(), 5), "has an audit"),
        (lambda: rb.simulate(LEDGE, MyQLearning(), 5).mistakes(0.1), "use the regret"),
    ],
)
def test_a_misuse_says_what_to_do(mistake, message):
    with pytest.raises(TypeError, match=message):
        mistake()


@pytest.mark.parametrize("name", ["update", "obsreve"])
def test_a_misnamed_observe_gets_a_warning(name):
    agent = type("Mine", (rb.BanditAgent,), {"act": lambda self: 0, name: print})()
    with pytest.warns(UserWarning, match=f"never calls Mine.{name}"):
        rb.simulate(BANDIT, agent, 5)


@pytest.mark.parametrize(
    ("base", "problem", "method", "message"),
    [
        (MyUCB, BANDIT, {"observe": lambda self, reward, arm: 0}, "`reward` .* given the arm"),
        (MyUCB, BANDIT, {"observe": lambda self, r, a: 0}, r"observe\(self, arm, reward\), in"),
        (MyUCB, BANDIT, {"start": lambda self, rng, game: 0}, "`rng` would be given the game"),
        (MyUCBVI, FORK, {"observe": lambda self, actions, states, rewards: 0}, "`actions`"),
        (MyQLearning, LEDGE, {"observe": lambda self, s, a, s2, r: 0}, "`r` .* the next_state"),
        (MyQLearning, LEDGE, {"observe": lambda self, next_state, a, r, state: 0}, "`next_state`"),
    ],
)
def test_arguments_in_another_order_are_refused(base, problem, method, message):
    with pytest.raises(TypeError, match=message):
        rb.simulate(problem, type("Mine", (base,), method)(), 5)


def test_arguments_may_have_other_names():
    def observe(self, before, a, r, state):
        MyQLearning.observe(self, before, a, r, state)

    agents = type("Mine", (MyQLearning,), {"observe": observe})(), MyQLearning()
    np.testing.assert_array_equal(*(rb.simulate(LEDGE, agent, 50).counts for agent in agents))


@pytest.mark.parametrize(
    ("base", "problem", "name", "value"),
    [
        (rb.UCB, BANDIT, "act", lambda self: 1),
        (rb.UCB, BANDIT, "index", staticmethod(lambda arm: -arm.mean)),
        (rb.UCB, BANDIT, "sigma", 0.5),
        (rb.UCBVI, FORK, "bonus", lambda self, pair: 0),
        (rb.QLearning, LEDGE, "observe", lambda self, *step: 0),
    ],
)
def test_what_a_built_in_agent_would_ignore_is_refused(base, problem, name, value):
    agent = type("Mine", (base,), {name: value})()
    for call in [rb.simulate, rb.trace] + [rb.audit] * (problem is not LEDGE):
        with pytest.raises(TypeError, match=f"Mine.{name} would be ignored.* subclass"):
            call(problem, agent, 5)


@pytest.mark.filterwarnings("ignore:numba cannot compile")
def test_a_subclass_that_is_honoured_is_played():
    @dataclass(frozen=True)
    class Timid(rb.UCB):
        sigma: float = 0.5
        label = "timid"

    class Contrary(rb.IndexPolicy):
        def __init__(self):
            super().__init__(self.index)

        def index(self, arm):
            return -arm.mean

    agents = Timid(sigma=0.1), rb.UCB(sigma=0.1)
    np.testing.assert_array_equal(*(rb.simulate(BANDIT, agent, 200).regret for agent in agents))
    assert rb.simulate(rb.BernoulliBandit([1, 0]), Contrary(), 10).counts.tolist() == [[1, 9]]
