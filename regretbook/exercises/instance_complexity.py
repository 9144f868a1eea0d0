"""`exercises.instance_complexity` marks the exercises of "Instance-dependent PAC and C*(M)"."""

import math
from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

import numpy as np
from sympy import Rational, Symbol

from ..check.display.typeset import told_apart
from ..core.validation import FloatArray
from ..symbols import Delta
from .formulas import Counterexample, formula, require, require_equal
from .marks import NotAttempted, Wrong, call, marker
from .proofs import Task, proof, proof_marker
from .returned_values import number

_p, _q = Symbol("p", positive=True), Symbol("q", positive=True)


@marker
def unreliable_detour(cost: Any, y_main: Any, y_side: Any) -> str:
    """Mark the `cost` of stage 2, and dual variables that certify it, in p, q and Δ."""
    allowed, given = [_p, _q, Delta], [_p <= _q, _q <= Rational(1, 2), Delta <= Rational(1, 4)]
    truth = 1 / (_q * Delta**2)
    require_equal(formula(cost, "cost", allowed), truth, "cost", given)
    main, side = formula(y_main, "y_main", allowed), formula(y_side, "y_side", allowed)

    def illegal(at: Counterexample) -> str:
        yours = f"{at.value(main)} and {at.value(side)}"
        return f"{at} your dual variables are {yours}. Neither may be negative, nor both 0."

    for relation, y in ("<=", main), ("<=", side), ("<", main + side):
        require(0, relation, y, illegal, given)
    earned = (main + side) / Delta**2
    for chance in _q, _p:
        collected = (1 - chance) * main + chance * side

        def weak(at: Counterexample, collected: Any = collected) -> str:
            return (
                f"Your `cost` is right. {at} it is {at.value(truth)}, but your dual variables "
                f"certify no more than {at.value(earned / collected)}."
            )

        require(truth * collected, "<=", earned, weak, given, about=allowed)
    return r"The dual ratio equals your cost, for all $p \le q \le \frac12$."


@marker
def dual_ratio(ratio: Callable[..., float]) -> str:
    """Mark `ratio(P, start, c, y)`, the lower bound that `y` gives on the stage after `P`'s."""
    if ratio is ...:
        raise NotAttempted("`ratio`")
    if not callable(ratio):
        raise Wrong("`ratio` should be a function of `P`, `start`, `c` and `y`.")
    problems = list(_problems())
    for P, start, c, y in problems:
        yours = number(call(ratio, P.copy(), start.copy(), c.copy(), y.copy()), "your function")
        truth = float(c @ y) / max(float(w @ y) for w in _arrivals(P, start))
        if not math.isclose(yours, truth, rel_tol=1e-9):
            shown = told_apart(yours, truth)
            raise Wrong(
                f"With `P` of shape {P.shape} and `start` = {start.round(2).tolist()}, you return "
                f"{shown[0]}. Trying every deterministic roll-in gives {shown[1]}."
            )
    return f"It agrees with a search through all deterministic roll-ins on {len(problems)} MDPs."


def _problems() -> Iterator[tuple[FloatArray, ...]]:
    rng = np.random.default_rng(0)
    for stages, S, A in (1, 3, 2), (2, 2, 3), (3, 3, 2):
        P = rng.dirichlet(np.full(S, 0.5), (stages, S, A))
        for start in np.eye(S)[0], rng.dirichlet(np.ones(S)):
            yield P, start, rng.uniform(1, 100, S), rng.random(S)
    yield P[:, :, [0, 0]], start, rng.uniform(1, 100, S), rng.random(S)  # The actions are tied.


def _arrivals(P: FloatArray, start: FloatArray) -> Iterator[FloatArray]:
    """Yield the law of the state after `P`'s stages, under each deterministic policy."""
    stages, S, A, _ = P.shape
    for policy in product(product(range(A), repeat=S), repeat=stages):
        w = start
        for kernel, actions in zip(P, policy, strict=True):
            w = w @ kernel[np.arange(S), actions]
        yield w


@proof_marker
def best_action_too() -> Task:
    """Mark a proof that sampling the best action too at most doubles the cost of a stage."""
    return proof("""
let s, pi, pi_bar integer
let C, C' positive
let c, Delta positive table
let d, w[pi](s) table
let b[pi] integer table
fact charge: d(s) = c(s) + 1/Delta(s)^2   for all s
fact rival: 1/Delta(s)^2 <= c(s)   for all s
fact roll_in: c(s) <= C w(pi_bar,s)   for all s
fact slowest: C' w(pi,b(pi)) <= d(b(pi))   for all pi
show C' <= 2C
""", facts_per_line=3)  # fmt: skip


@proof_marker
def without_a_solver() -> Task:
    """Mark a proof that a stage costs no more than serving its states one at a time."""
    from .. import probability

    return proof(probability, """
let i, s, b, S positive integer
let C, T positive
let c, W positive table
let w[i](s) nonnegative table
let w_bar table
fact total: T = sum(c(s)/W(s) for s in 1..S)
fact reaches: w(s,s) = W(s)   for all s
fact mixture: w_bar(s) = sum(c(i)/(W(i) T) * w(i,s) for i in 1..S)   for all s
fact slowest: C w_bar(b) <= c(b)
given b <= S
show C <= sum(c(s)/W(s) for s in 1..S)
""", may_cite=["one_term"])  # fmt: skip
