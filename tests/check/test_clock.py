"""Every check ends: by a verdict, a refusal, the clock or Ctrl-C."""

import subprocess
import sys
import threading
from contextlib import suppress

import pytest
import sympy
from claims_from_text import run

from regretbook import check
from regretbook.check.language import clock
from regretbook.check.search import closed_forms, strategy
from regretbook.check.second_opinion import estimates

x = sympy.Symbol("x", positive=True)


def for_ever(*_):
    while True:
        pass


def stall_z3(monkeypatch):
    monkeypatch.setattr(strategy, "RESOURCE_LIMIT", 0)  # no limit
    xs = sympy.symbols("x:8", positive=True)
    check.at_most(8 * sympy.prod(xs), sum(each**8 for each in xs))


def stall_sympy(monkeypatch):
    monkeypatch.setattr(closed_forms, "INTEGRATORS", [for_ever])
    run("Integral(t, (t, 0, 1)) == half")


def stall_quadrature(monkeypatch):
    monkeypatch.setattr(estimates, "DENSITY", 10**9)
    run("Integral(t, (t, 0, 1)) == half")


@pytest.mark.slow
@pytest.mark.parametrize("stall", [stall_z3, stall_sympy, stall_quadrature])
def test_one_clock_covers_the_whole_check_and_nothing_runs_on(monkeypatch, stall):
    monkeypatch.setattr(clock, "SECONDS", 1)
    before = set(threading.enumerate())
    with pytest.raises(check.Undecided, match="stalled"):
        stall(monkeypatch)
    for helper in set(threading.enumerate()) - before:
        helper.join(60)
        assert not helper.is_alive()


INTERRUPTED = """
import random, signal, sympy
from regretbook import check

random.seed(0)
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGALRM, lambda *_: signal.raise_signal(signal.SIGINT))
check.search.strategy.RESOURCE_LIMIT = 0
xs, stopped = sympy.symbols("x:8", positive=True), 0
sides = 8 * sympy.prod(xs), sum(x**8 for x in xs)
for _ in range(30):
    try:
        signal.setitimer(signal.ITIMER_REAL, 10 ** random.uniform(-2.5, -0.5))
        check.at_most(*sides)
    except KeyboardInterrupt:
        stopped += 1
print(stopped, check.at_most(xs[0], 2 * xs[0]))
"""


@pytest.mark.slow
def test_ctrl_c_stops_a_check_at_any_moment():
    command = [sys.executable, "-c", INTERRUPTED]
    done = subprocess.run(command, timeout=300, text=True, capture_output=True, check=True)
    assert done.stdout.startswith("30 Proved") and done.stderr == ""


def nested(function, depth):
    formula = x
    for _ in range(depth):
        formula = function(formula)
    return formula


@pytest.mark.parametrize(
    ("sides", "outcome"),
    [
        (lambda: (0, nested(lambda e: sympy.sqrt(1 + e), 30)), "Proved"),
        (lambda: (nested(lambda e: sympy.sqrt(1 + e), 30), 2 + x), "a symbol of its own"),
        (lambda: (nested(lambda e: sympy.sqrt(1 + e), 30), 1), "is false at"),
        (lambda: (nested(sympy.sqrt, 30), 1 + x), "Proved"),
        (lambda: (nested(lambda e: e**2, 30), 1), "is false at"),
        (lambda: (0, nested(lambda e: x * e, 200)), "Proved"),
        (lambda: (0, nested(lambda e: x * (1 + e), 200)), "nested too deeply"),
        (lambda: (sympy.S(2) ** 10**10, 1), "too many digits"),
    ],
)
def test_an_enormous_formula_gets_a_verdict_or_a_reason(sides, outcome):
    try:
        with check.as_written():
            claim = check.at_most(*sides())
        said = repr(claim) + claim._repr_latex_()
    except check.NotProved as error:
        said = str(error)
    assert outcome in said


LONG_PRODUCT = """
from sympy import Symbol, log
from regretbook import check

x, w = Symbol("x", positive=True), Symbol("w", nonnegative=True)
check.at_most(log(x + w**-66), x + w**-66 - 1, given=[w > 2], by=check.tangent(x, at=1))
"""


@pytest.mark.slow
def test_a_long_product_gets_a_verdict_and_lets_python_exit():
    """The logarithm's factors have degrees up to 40. The tangent at 1 is the wrong one."""
    command = [sys.executable, "-c", LONG_PRODUCT]
    said = subprocess.run(command, capture_output=True, text=True, timeout=150).stderr
    assert "by= does not prove" in said and "is false at" in said


@pytest.mark.slow
def test_a_check_that_cannot_be_stopped_holds_up_no_later_one(monkeypatch):
    entered, released = threading.Event(), threading.Event()

    def deaf(*_, **__):
        entered.set()
        released.wait()

    def stalled():
        with suppress(Exception):
            check.at_most(2 * x**7, 1 + x**14)

    with monkeypatch.context() as patch:
        patch.setattr(strategy, "_solve", deaf)
        (first := threading.Thread(target=stalled)).start()
        assert entered.wait(60)
    try:
        assert check.at_most(2 * x**5, 1 + x**10)
    finally:
        released.set()
        first.join()
