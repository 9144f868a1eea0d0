"""A reader's index or bonus means what it means in Python, and follows the seed."""

import math
import random

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import regretbook as rb
from regretbook.bandits.arm import Arm, Observed
from regretbook.compiled.readers_functions import readers_function
from regretbook.episodic.instances import two_state

pytestmark = pytest.mark.slow
COMPILED = pytest.mark.filterwarnings("error")  # It may not fall back on plain Python.
SURE = rb.GaussianBandit([0.5, 0.25, 0.75], 0)
SCOPE = vars(math) | {"np": np, "pow": pow, "table": np.arange(1.0, 100), "k": 3}


def pulls_in_python(index, means, T):
    counts = [1] * len(means)
    for t in range(len(means), T):
        values = [index(Arm(m, n, t, T, len(means))) for m, n in zip(means, counts, strict=True)]
        counts[values.index(max(values))] += 1
    return counts


@COMPILED
def test_a_negative_power_of_a_count():
    agent = rb.IndexPolicy(lambda arm: arm.mean + math.sqrt(2 * math.log(arm.t) * arm.n**-1))
    assert rb.simulate(SURE, agent, 3000).counts.tolist() == [[152, 49, 2799]]


@pytest.mark.parametrize(
    "bonus",
    [
        "sqrt(log(arm.t**6) / arm.n)",
        "sqrt(log(log(arm.t)) / arm.n)",
        "(arm.t**7 % 11) / arm.n",
        "1 / (arm.T - arm.t) / arm.n",
    ],
)
@COMPILED
def test_a_run_is_the_one_that_python_plays(bonus):
    index = eval(f"lambda arm: arm.mean + {bonus}", SCOPE)
    counts = rb.simulate(SURE, rb.IndexPolicy(index), 3000).counts[0].tolist()
    assert counts == pulls_in_python(index, SURE.means.tolist(), 3000)


# The first group must also stay in compiled code, however large the counts.
QUICK = """
    arm.n**-1 | log(1 + arm.t**4) | sqrt(arm.t*arm.t*arm.t/arm.n) | arm.mean + 2*arm.n**-k
    pow(arm.t, 5) / arm.n | min(1, arm.n**-2) | table[arm.n % 7**2] + arm.n**-1
    arm.mean + (arm.n < 5) * 2
"""
OTHERS = """
    arm.t**4 % 7 | (arm.t**4 + 1) - arm.t**4 | arm.t**3 // arm.n | (1 << arm.n % 90) % 1001
    table[arm.n] | table[-arm.n] | 1 / (arm.n - 1) | arm.t % (arm.n - 1) | exp(arm.n % 1000)
    min(log(arm.n - 1), 0) | max(0, sqrt(2 - arm.n)) | abs((2 - arm.n) ** 0.5) | ceil(arm.t**2.0)
    int(arm.mean * 1e30) % 7 | arm.t**4 + 1 > arm.t**4 | 2.0 ** (arm.n % 2000)
"""
COUNTS = st.one_of(st.integers(1, 120), st.integers(1, 10**15))


def sources(text):
    return [part.strip() for line in text.strip().splitlines() for part in line.split("|")]


@pytest.mark.parametrize("source", sources(QUICK) + sources(OTHERS))
@COMPILED
def test_compiled_code_gives_python_s_value_or_python_s_error(source, monkeypatch):
    function = eval(f"lambda arm: {source}", SCOPE)
    formula = readers_function("index", function, Arm, (0.5, 1, 1, 1, 1, 0.0), [Observed])
    if source in sources(QUICK):
        monkeypatch.setattr(formula, "source", None)

    @given(n=COUNTS, t=COUNTS)
    def compare(n, t):
        arm = Arm(0.5, n, t, 10**15, 3)
        try:
            expected = function(arm)
        except (ArithmeticError, ValueError, IndexError) as error:
            assert math.isnan(formula.compiled((*arm, 0.0))) and repr(formula.latest.error) == repr(
                error
            )
        else:
            assert formula.compiled((*arm, 0.0)) == pytest.approx(float(expected), rel=1e-13, abs=0)

    compare()


def plainly(function):
    """numba compiles only plain functions."""
    return function.__call__


@pytest.mark.parametrize("wrap", [lambda f: f, plainly], ids=["compiled", "plain"])
@pytest.mark.filterwarnings("ignore:numba cannot compile")
def test_a_function_s_own_error_reaches_the_reader(wrap):
    table = np.ones(5)
    with pytest.raises(IndexError, match="arm with mean=0.75, n=5, t=7"):
        rb.simulate(SURE, rb.IndexPolicy(wrap(lambda arm: arm.mean + table[arm.n])), 20)
    with pytest.raises(ZeroDivisionError, match="pair with n=1, variance=0.0, remaining=0"):
        rb.simulate(two_state(2), rb.UCBVI(bonus=wrap(lambda p: 1 / p.remaining)), 20)
    # A table needs no entry for a count that is reached only when play is over.
    one = rb.EpisodicMDP([[[1]]], [[1]], horizon=1)
    assert rb.simulate(one, rb.UCBVI(bonus=wrap(lambda p: table[p.n])), 5).counts.sum() == 5


@COMPILED
def test_an_own_bonus_with_a_negative_power():
    agents = rb.UCBVI(bonus=lambda pair: pair.n**-1), rb.UCBVI(bonus=lambda pair: 1 / pair.n)
    first, second = (rb.trace(two_state(2), agent, 200).Q for agent in agents)
    np.testing.assert_allclose(first, second)


def test_no_index_is_asked_for_before_each_arm_is_pulled():
    agent = rb.IndexPolicy(lambda arm: math.inf if arm.t >= 3 else math.nan)
    assert rb.simulate(SURE, agent, 10).counts.tolist() == [[8, 1, 1]]


RNG = np.random.default_rng()
KEPT = [np.random.default_rng(1)]
NOISE = numba.njit(lambda: np.random.normal())


def noise():
    return np.random.normal()


@pytest.mark.parametrize(
    "draw",
    [
        "np.random.normal()",
        "random.random()",
        "NOISE()",
        "noise()",
        "RNG.normal()",
        "KEPT[0].normal()",
        "np.random.default_rng().normal()",
    ],
)
@pytest.mark.filterwarnings("ignore:numba cannot compile")
def test_a_random_function_follows_the_seed(draw):
    def play(problem, agent, **options):
        return rb.simulate(problem, agent, 200, runs=3, **options).regret

    before = np.random.get_state()[1].tolist(), random.getstate(), RNG.bit_generator.state
    for game in [
        (SURE, rb.IndexPolicy(eval(f"lambda arm: arm.mean + {draw}"))),
        (two_state(2, (0, 1)), rb.UCBVI(bonus=eval(f"lambda pair: abs({draw})"))),
    ]:
        first = play(*game)
        assert (first == play(*game)).all() and (first == play(*game, workers=2)).all()
        assert (first != play(*game, seed=1)).any() and (first[0] != first[1]).any()
        assert (first[0] == rb.trace(*game, 200).regret).all()
    assert before == (np.random.get_state()[1].tolist(), random.getstate(), RNG.bit_generator.state)


@COMPILED
def test_a_number_may_come_from_np_where():
    class Where(rb.BanditAgent):
        def act(self):
            return np.where(True, 2, 0)

    def index(arm):
        return np.where(arm.n < 3, 9.0, arm.mean)

    assert rb.simulate(SURE, rb.IndexPolicy(index), 20, runs=1).counts.tolist() == [[3, 3, 14]]
    assert rb.simulate(SURE, Where(), 20, runs=1).counts.tolist() == [[0, 0, 20]]
