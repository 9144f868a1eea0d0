"""Wherever an agent draws from, run i depends on the seed and i alone, or the call is refused."""

import gc
import itertools
import random
import sys
import threading

import cloudpickle
import gymnasium
import joblib
import numba
import numpy as np
import pytest
from scipy import stats

import regretbook as rb

# Its arms have no noise, so only the agent's own draws can make two runs differ.
SURE = rb.Bandit([0, 0.25, 1])
RNG, LEGACY, COIN = np.random.default_rng(0), np.random.RandomState(0), stats.uniform()
NESTED, SPACE = {"all": [np.random.default_rng()]}, gymnasium.spaces.Discrete(3)
COMPILED = numba.njit(lambda: np.random.random())
cloudpickle.register_pickle_by_value(sys.modules[__name__])  # as for a notebook


def helper():
    return stats.norm.cdf(LEGACY.normal()) * COIN.rvs()


SOURCES = {
    "given": lambda agent: agent.rng.random,
    "np.random": lambda agent: np.random.random,
    "imported": lambda agent: lambda: agent.imported(0, 1),
    "attribute": lambda agent: agent.own.random,
    "scipy": lambda agent: agent.law.rvs,
    "global": lambda agent: RNG.random,
    "helper": lambda agent: helper,
    "class": lambda agent: agent.shared.random,
    "static method": lambda agent: agent.static,
    "container": lambda agent: NESTED["all"][0].random,
    "its own space": lambda agent: lambda: agent.space.sample() / 3,
    "a global space": lambda agent: lambda: SPACE.sample() / 3,
    "unseeded numpy": lambda agent: np.random.default_rng().random,
    "unseeded random": lambda agent: random.Random().random,
    "numba": lambda agent: COMPILED,
}


class Random(rb.BanditAgent):
    shared = random.Random(0)

    def __init__(self, source):
        self.source, self.pulls = source, []
        self.own, self.law = np.random.default_rng(0), stats.uniform()
        self.imported, self.space = random.uniform, gymnasium.spaces.Discrete(3)

    @staticmethod
    def static():
        return RNG.random()

    def start(self, game, rng):
        assert self.pulls == [], "two runs shared an agent"
        self.rng = rng
        self.draw = SOURCES[self.source](self)

    def act(self):
        self.pulls.append(int(self.draw() * 3))
        return self.pulls[-1]


class Draws(rb.BanditAgent):
    """Its function is not copied with it."""

    def __init__(self, draw):
        self.draw = draw

    def act(self):
        return int(self.draw() * 3)


def assert_the_seed_rules(agent):
    runs = rb.simulate(SURE, agent, 60, runs=4, seed=7).regret
    assert len(np.unique(runs, axis=0)) == 4
    np.testing.assert_array_equal(rb.trace(SURE, agent, 60, seed=7, run=3).regret, runs[3])
    spread = rb.simulate(SURE, agent, 60, runs=4, seed=7, workers=2).regret
    np.testing.assert_array_equal(spread, runs)
    assert (rb.simulate(SURE, agent, 60, seed=8).regret[0] != runs[0]).any()


@pytest.mark.slow
@pytest.mark.parametrize("source", SOURCES)
def test_a_run_depends_on_its_seed_and_number_alone(source):
    def states():
        return np.random.get_state(), RNG.bit_generator.state, LEGACY.get_state()

    agent, before = Random(source), states()
    assert_the_seed_rules(agent)
    np.testing.assert_equal(states(), before)
    assert agent.pulls == []


def test_the_runs_keep_the_agent_as_it_was():
    runs = rb.simulate(SURE, agent := Random("given"), 5)
    agent.source = "changed"
    assert repr(runs.agent).startswith("Random(source='given', pulls=[]") and runs.paired


def test_a_generator_in_a_module_that_each_worker_imports(tmp_path):
    (tmp_path / "her_tools.py").write_text("import numpy\nrng = numpy.random.default_rng(0)\n")

    def draw():
        if "her_tools" not in sys.modules:
            sys.path.append(str(tmp_path))
            __import__("her_tools")
            sys.path.pop()
        return sys.modules["her_tools"].rng.random()

    assert_the_seed_rules(Draws(draw))


@pytest.mark.slow
def test_a_generator_is_found_whatever_its_age():
    for generation in range(3):
        rng = np.random.default_rng(generation)
        gc.collect(generation)
        agent = Draws(lambda rng=rng: rng.random())
        first, second = (rb.simulate(SURE, agent, 60).regret for _ in range(2))
        np.testing.assert_array_equal(first, second)


def test_an_agent_may_leave_its_generators_behind():
    kept = []

    class Kept(Random):
        def start(self, game, rng):
            super().start(game, rng)
            kept.append(self)

    runs = [rb.simulate(SURE, kind("attribute"), 60, runs=3).regret for kind in (Kept, Random)]
    np.testing.assert_array_equal(*runs)


def test_two_generators_that_would_share_a_seed_are_refused():
    agent = Draws(lambda: RNG.random() * NESTED["all"][0].random())
    with pytest.raises(ValueError, match="several random generators .* Draw from the `rng`"):
        rb.simulate(SURE, agent, 60)


@pytest.mark.slow
@pytest.mark.parametrize("backend", ["loky", "threading"])
def test_workers_refuse_a_source_that_no_seed_reaches(backend):
    class Congruential(rb.BanditAgent):
        x = 1

        def act(self):
            Congruential.x = Congruential.x * 48271 % (2**31 - 1)
            return Congruential.x % 3

    with joblib.parallel_config(backend=backend), pytest.raises(ValueError, match="twice"):
        rb.simulate(SURE, Congruential(), 60, runs=2, workers=2)


def test_another_thread_keeps_its_own_numbers():
    turn, drawn, fresh, rounds = threading.Barrier(2), [], [], itertools.count()

    def neighbour():
        rng = np.random.default_rng(5)
        turn.wait()
        for _ in range(2):
            turn.wait()
            drawn.append(rng.random())
            fresh.append(np.random.default_rng().random())
            turn.wait()

    def wait_for_it():
        assert next(rounds) < 2, "the run was played again"
        turn.wait()
        turn.wait()
        return 0

    (thread := threading.Thread(target=neighbour, daemon=True)).start()
    turn.wait()
    for _ in range(2):
        rb.simulate(SURE, Draws(wait_for_it), 1)
    thread.join()
    assert drawn == np.random.default_rng(5).random(2).tolist() and fresh[0] != fresh[1]
