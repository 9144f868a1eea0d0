"""`exercises.lower_bounds` marks the exercises of "The minimax and Lai–Robbins lower bounds"."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..bandits.lower_bounds import kl
from ..check.display.typeset import told_apart
from ..core.validation import FloatArray
from .choices import ROUNDING
from .formulas import formula
from .marks import Wrong, marker
from .proofs import Task, proof, proof_marker
from .returned_values import table_from

#: The means, the expected counts and the margin.
_CASES: list[tuple[list[float], list[float], float]] = [
    ([0.6, 0.4], [900, 100], 0.1),
    ([0.2, 0.5, 0.45], [40, 860, 100], 0.05),
    ([0.45, 0.1, 0.5, 0.3], [700, 20, 200, 80], 0.02),
    ([0.5, 0.02, 0.4], [832, 8, 160], 0.05),
    ([0.3, 0.8, 0.6, 0.75], [50, 5, 90, 900], 0.15),
    ([0.2, 0.7, 0.2], [30, 900, 30], 0.1),
    # Two arms cost the same to within 1%, one way and then the other, so only KL chooses rightly.
    ([0.05, 0.6, 0.8], [1000, 6440, 9000], 0.1),
    ([0.05, 0.6, 0.8], [1000, 6370, 9000], 0.1),
    ([0.2, 0.01, 0.15], [9, 1, 8.2], 0.05),
    ([0.2, 0.01, 0.15], [9, 1, 8.1], 0.05),
]


@marker
def sure_answer(pulls: Any) -> str:
    """Mark the fewest `pulls` that data processing allows, to tell 0.4 from 0.6 with δ = 0.01."""
    count = formula(pulls, "pulls").doit()
    if not (count.is_Integer and count >= 1):
        raise Wrong("`pulls` should be a whole number, at least 1.")
    n, each, needed = int(count), kl(0.4, 0.6), kl(0.99, 0.01)
    if n * each < needed:
        raise Wrong(f"{n} pulls have the divergence {n * each:.3f}, which is not enough.")
    if (n - 1) * each >= needed:
        raise Wrong(f"The bound allows {n} pulls, but it allows fewer too.")
    return "With any fewer pulls, no test is 99% sure on both bandits."


@marker
def nearest_alternative(nearest: Callable[[FloatArray, FloatArray, float], Any]) -> str:
    """Mark `nearest(means, pulls, margin)`, the allowed alternative with the least divergence."""
    for listed, counts, margin in _CASES:
        means, pulls = np.array(listed), np.array(counts, dtype=float)
        yours = table_from(nearest, "nearest", means.shape, means, pulls, margin)
        best = means.argmax()
        opening = (
            f"For the means {listed}, the pulls {counts} and the margin {margin}, you return "
            f"{yours.round(4).tolist()}"
        )
        if not ((yours > 0) & (yours < 1)).all():
            raise Wrong(f"{opening}, but the means must lie strictly between 0 and 1.")
        if abs(yours[best] - means[best]) > ROUNDING:
            raise Wrong(f"{opening}, which changes the best arm's mean.")
        if yours.max() < means[best] + margin - ROUNDING:
            raise Wrong(f"{opening}, in which no arm beats arm {best} by the margin.")
        divergence = pulls @ [kl(*pair) for pair in zip(means, yours, strict=True)]
        least = np.delete(pulls * [kl(p, means[best] + margin) for p in means], best).min()
        if divergence > least * (1 + 1e-6):
            shown = told_apart(divergence, least)
            raise Wrong(
                f"{opening}. That is allowed, but has the divergence {shown[0]}, and another "
                f"alternative has {shown[1]}."
            )
    return f"It is allowed, and has the least divergence, on {len(_CASES)} fixed bandits."


@proof_marker
def free_look() -> Task:
    """Mark a proof that an arm costs a constant if every arm's reward is seen in every round."""
    return proof("""
let m nonnegative integer
let T positive integer
let x, Delta positive
let n random
let p[m] table
fact pulls: E(n) = sum(p(m) for m in 0..T-1)
fact two_means: p(m) <= exp(-m Delta^2)   for all m
fact series: sum(exp(-m x) for m in 1..T) <= 1/x   for all x, T
show Delta E(n) <= Delta + 1/Delta
""")


@proof_marker
def too_good() -> Task:
    """Mark a proof that a learner that beats the Lai–Robbins constant pays √T elsewhere."""
    return proof("""
let T, k positive integer
let R, R', D real
let n_bar, d nonnegative
fact cost: R = n_bar/10
fact leaves: n_bar <= 5k
fact deficit: k <= ln(T)/ln(3/2) + 1
fact divergence: D = n_bar d
fact close: d <= ln(3/2)/10
fact change_of_measure: R + R' >= T/200 * exp(-D)
show R' >= sqrt(T)/250 - k/2
""")


@proof_marker
def all_alternatives() -> Task:
    """Mark a proof of the minimax lower bound that averages over the raised arm."""
    return proof("""
let a, A, T positive integer
let W real
let Delta positive
let n_bar[a], s[a] nonnegative table
fact worst: W >= T Delta (1 - s(a))   for all a
fact pinsker: s(a) <= n_bar(a)/T + Delta/2 * sqrt(n_bar(a))   for all a
fact all_pulls: sum(n_bar(a) for a in 1..A) = T
fact roots: sum(sqrt(n_bar(a)) for a in 1..A) <= sqrt(A T)
show W >= T Delta (1 - 1/A - Delta/2 * sqrt(T/A))
""")
