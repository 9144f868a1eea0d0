"""`exercises.concentration` marks the exercises of "Hoeffding's inequality and the union bound"."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from sympy import exp

from ..check.display.typeset import told_apart
from ..symbols import Delta, m, sigma
from .formulas import Counterexample, formula, require, require_equal
from .marks import Wrong, marker
from .proofs import Task, proof, proof_marker
from .returned_values import table_from


@marker
def pairing(bound: Any, scale: Any) -> str:
    """Mark Hoeffding's `bound` for m differences in [−1, 1], and a difference's least `scale`."""
    require_equal(formula(bound, "bound", [m, Delta]), exp(-m * Delta**2 / 2), "bound")
    answer = formula(scale, "scale", [sigma])

    def reason(fault: str) -> Callable[[Counterexample], str]:
        return lambda at: (
            f"Your `bound` is right. {at} your `scale` is {at.value(answer)}, {fault}."
        )

    require(0, "<", answer, reason("but a scale is positive"), about=[sigma])
    require(2 * sigma**2, "<=", answer**2, reason("which is too small for two Gaussians"))
    require(answer**2, "<=", 2 * sigma**2, reason("which is valid, but a smaller one is too"))
    return "The squares of the scales add, and two Gaussians leave nothing to spare."


@marker
def upper_bound_fails(too_low: Callable[[float, float, int], float]) -> str:
    """Mark `too_low(p, L, T)`, the probability that mean + √(L/2n) is below p at some n ≤ T."""
    cases = [(0.5, 0.3, 1), (0.5, 0.7, 6), (0.8, 1.1, 10), (0.35, 0.45, 13), (0.65, 2.1, 14)]
    cases.append((0.5, 0.5, 4))  # The bound can equal p, with no rounding.
    for p, L, T in cases:
        yours = float(table_from(too_low, "too_low", (), p, L, T))
        # Every sequence of T rewards, one to a row.
        sums = (np.arange(2**T)[:, None] >> np.arange(T) & 1).cumsum(axis=1)
        chances, n = p ** sums[:, -1] * (1 - p) ** (T - sums[:, -1]), np.arange(1, T + 1)
        low, high = (sign * (p - sums / n) > np.sqrt(L / (2 * n)) for sign in (1, -1))
        truth = float(chances @ low.any(axis=1))
        if math.isclose(yours, truth, abs_tol=1e-9):
            continue
        slips = {
            " Yours is the probability at $n = T$ alone.": low[:, -1],
            " Yours counts a sequence again each time that it fails.": low.sum(axis=1),
            " Yours counts errors on both sides.": (low | high).any(axis=1),
        }
        clue = next((k for k, v in slips.items() if math.isclose(yours, chances @ v)), "")
        shown = told_apart(yours, truth)
        raise Wrong(
            f"At $p = {p}$, $L = {L}$ and $T = {T}$ you return {shown[0]}, but a list of all the "
            f"sequences of rewards gives {shown[1]}.{clue}"
        )
    return f"It agrees with a list of all the sequences of rewards, in {len(cases)} cases."


@proof_marker
def median_of_means() -> Task:
    """Mark a proof that the median of k empirical means has an exponential tail."""
    from .. import probability

    return proof(probability, """
let j, k positive integer
let mu real
let epsilon positive
let M, B[j] random
fact apart: independent(B(j), j)   for all j
fact zero_or_one: 0 <= B(j) <= 1   for all j
fact chebyshev: E(B(j)) <= 1/4   for all j
fact median: sum(B(j) for j in 1..k) >= k/2   with |M - mu| >= epsilon
show Pr(|M - mu| >= epsilon) <= exp(-k/8)
""", may_cite=["hoeffding_bounded"], facts_per_line=3)  # fmt: skip


@proof_marker
def luckiest_arm() -> Task:
    """Mark a proof that the largest of A subgaussian errors has mean at most σ√(2 ln A)."""
    return proof("""
let a, A positive integer
let lambda, sigma positive
let M, Z[a] random
fact jensen: E(M) <= ln(E(exp(lambda M)))/lambda   for all lambda
fact largest: exp(lambda M) <= sum(exp(lambda Z(a)) for a in 1..A)   for all lambda
fact subgaussian: E(exp(lambda Z(a))) <= exp(lambda^2 sigma^2/2)   for all a, lambda
given A >= 2
show E(M) <= sigma sqrt(2 ln(A))
""")
