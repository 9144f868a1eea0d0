"""Each marker takes any right answer, and says what is wrong with a wrong one.

The book's own solutions and starters are marked in their notebooks, which nbval runs.
"""

import math
import pkgutil
import subprocess
import sys
from importlib import import_module

import answers
import numpy as np
import pytest
from answers.ucb import Agent, s, x
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Sum, cbrt, exp, log, sqrt, sympify

from regretbook import BanditAgent, check, exercises
from regretbook.exercises import optimism, ucb
from regretbook.exercises.decimals import exact
from regretbook.symbols import H, T, n, sigma

CHAPTERS = [import_module(f"answers.{m.name}") for m in pkgutil.iter_modules(answers.__path__)]
RIGHT = [case for chapter in CHAPTERS for case in chapter.RIGHT]
WRONG = [case for chapter in CHAPTERS for case in chapter.WRONG]
STARTERS = [case for chapter in CHAPTERS for case in chapter.STARTERS]
SLIPS = [case for chapter in CHAPTERS for case in chapter.SLIPS]
PLAIN = [(marker, *answers) for marker, slip, answers in SLIPS if slip is None]
SLIPPED = [case for case in SLIPS if case[1] is not None]


def named(case):
    return f"{case[0].__module__.rpartition('.')[2]}.{case[0].__name__}"


@pytest.mark.slow
@pytest.mark.parametrize("case", RIGHT + PLAIN, ids=named)
def test_a_right_answer_passes(case):
    mark = case[0](*case[1:])
    assert mark.status == "right" and mark, mark


@pytest.mark.parametrize("case", WRONG, ids=named)
def test_a_wrong_answer_is_told_why(case):
    mark = case[0](*case[1:-1])
    assert mark.status == "wrong" and not mark and case[-1] in mark.reason, mark


@pytest.mark.slow
@pytest.mark.parametrize("case", SLIPPED, ids=lambda case: f"{named(case)}: {case[1]}")
def test_a_slip_is_wrong(case):
    mark = case[0](*case[2])
    assert mark.status == "wrong" and "NameError" not in mark.reason, mark


def as_sympy(value):
    return sympify(np.asarray(value).tolist())


@pytest.mark.slow
@pytest.mark.parametrize("kind", [np.asarray, lambda value: np.asarray(value).tolist(), as_sympy])
@pytest.mark.parametrize("case", PLAIN, ids=named)
def test_a_right_value_may_be_an_array_or_python_s_or_sympy_s(case, kind):
    marker, answer, *others = case
    if isinstance(answer, BanditAgent):
        act = type(answer).act
        answer = type("Hers", (type(answer),), {"act": lambda self: kind(act(self))})()
        mark = marker(answer)
    else:
        mark = marker(lambda *arguments: kind(answer(*arguments)), *others)
    assert mark, mark


@pytest.mark.parametrize("case", STARTERS, ids=named)
def test_a_starter_is_not_yet_attempted(case):
    mark = case[0](*case[1:])
    assert mark.status == "not attempted" and not mark


def test_every_marker_has_been_tried_every_way():
    markers = [
        value
        for module in (getattr(exercises, name) for name in exercises.__all__ if name != "Mark")
        for value in vars(module).values()
        if hasattr(value, "__wrapped__") and value.__module__ == module.__name__
        if not hasattr(value, "task")  # test_proof_exercises.py has those.
    ]
    assert len(markers) == len(STARTERS)
    for cases, least in (RIGHT, 2), (WRONG, 2), (STARTERS, 1):
        assert all([case[0] for case in cases].count(marker) >= least for marker in markers)
    takes_code = {case[0] for case in STARTERS if callable(case[1]) or hasattr(case[1], "act")}
    assert takes_code == {case[0] for case in SLIPPED}


@settings(max_examples=20)
@given(st.fractions("1/50", "49/50", max_denominator=50))
def test_no_fraction_is_the_largest_share(c):
    mark = ucb.uneven_split(c, 4 / c**2)
    assert mark.status == "wrong" and ("is not valid" in mark.reason) == (c > 2 - math.sqrt(2))


def test_a_lemma_cannot_bring_a_hypothesis_of_its_own():
    series = Sum(exp(-n * x), (n, 1, T))
    lemma = check.at_most(series, 1, given=[x >= 1])
    assert not ucb.many_chances([("<=", 1, "by my lemma", lemma), ("<=", 1 / x)])


def test_a_derivation_cannot_take_a_step_on_trust():
    wish = check.fact("it holds", Sum(exp(-n * x), (n, 1, T)) <= 1 / (x + x**2 / 2))
    mark = ucb.many_chances([("<=", 1 / (x + x**2 / 2), wish), ("<=", 1 / x)])
    assert mark.status == "wrong" and "it holds" in mark.reason and "on trust" in mark.reason


@pytest.mark.parametrize("digits", range(1, 15))
def test_a_rounded_decimal_is_never_right(digits):
    for mark in [
        ucb.more_noise(2 - 2 * sigma**2 / s**2, round(2**0.5, digits) * sigma),
        exercises.bernstein.smaller_factor(round(2 * math.exp(0.5) - 2, digits)),
        exercises.rmax.tune_epsilon(0.75, round(2 / 3, digits)),
        exercises.thompson.one_guess(round(1 / 6, digits) * T),
    ]:
        assert not mark and (digits < 7 or "has the rounded number" in mark.reason), mark


@given(st.fractions(-100, 100, max_denominator=1000))
def test_a_fraction_survives_division(fraction):
    assert exact(fraction.numerator / fraction.denominator) == fraction


@pytest.mark.parametrize(
    "number", [-sqrt(7), cbrt(3) / 2, 6 + 4 * sqrt(2), exp(1) - 1, 1 / sqrt(exp(1)), -log(2) / 2]
)
def test_a_simple_number_survives_rounding(number):
    assert exact(float(number)) == number


def slip(*arguments):
    return np.log(T)


@pytest.mark.parametrize(
    "marking",
    [
        lambda: ucb.write_ucb(slip),
        lambda: optimism.less_optimism(slip, H),
        *(
            lambda method=method: ucb.write_ucb(type("Mine", (Agent,), {method: slip})())
            for method in ("start", "act", "observe")
        ),
    ],
)
def test_the_reader_s_own_exception_shows_her_line_and_none_of_ours(marking):
    mark = marking()
    assert mark.status == "wrong" and mark.reason.startswith("Your code raised `TypeError: ")
    assert mark.reason.endswith("` in `return np.log(T)`.")


def test_markers_need_only_numpy_sympy_and_z3():
    program = """
import sys
sys.modules.update(dict.fromkeys(
    "numba scipy matplotlib joblib psutil tqdm IPython ipywidgets PIL cloudpickle".split()
))
from math import log, sqrt
from regretbook import exercises
from regretbook.symbols import H
from sympy import Symbol, sqrt as root
assert exercises.ucb.uneven_split(2 - root(2), 6 + 4 * root(2))
assert exercises.ucb.write_ucb(lambda arm: arm.mean + sqrt(4 * log(arm.T) / arm.n))
bonus = lambda pair: pair.remaining * sqrt(pair.log_term / (2 * pair.n))
assert exercises.optimism.less_optimism(bonus, H - Symbol("h") + 1)
"""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
