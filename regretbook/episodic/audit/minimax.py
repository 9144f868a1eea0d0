"""The audit of the minimax bound, whose bonus reads the variance of the next stage's values.

For this agent `t.L` is L' = ln(4KHSA/δ).
"""

from collections.abc import Iterator

import numpy as np

from ...core.report import Row, row
from ...core.validation import FloatArray, IntArray
from .. import bounds
from . import optimism
from .history import Event, History, Sample
from .improved import BERNSTEIN, bernstein_event
from .proof import Proof, Totals, climb
from .tables import Tables

VARIANCE = "variance event"
EVENTS = VARIANCE, BERNSTEIN


def variance_event(t: Tables) -> Event:
    """Bernstein's inequality for V*, and from below for (V* − PV*)², as the larger ratio."""

    def sides(x: Sample) -> tuple[FloatArray, FloatArray]:
        centred = x.V_star - (x.P * x.V_star).sum(axis=-1, keepdims=True)
        variance, c = (x.P * centred**2).sum(axis=-1), np.maximum(x.remaining, 1)
        allowed = np.sqrt(2 * variance * t.L / x.n) + 2 * c * t.L / (3 * x.n)
        error = abs((x.P_hat * centred).sum(axis=-1))
        shortfall = variance - (x.P_hat * centred**2).sum(axis=-1)
        return np.maximum(error, shortfall / c) / allowed, np.ones(())

    return Event(VARIANCE, sides)


def deviation(t: Tables, kernel: FloatArray, values: FloatArray) -> FloatArray:
    """Return the standard deviation of the next stage's `values` under `kernel`, for each pair."""
    following = t.following(values)
    mean = (kernel * following).sum(axis=-1, keepdims=True)
    return np.sqrt((kernel * (following - mean) ** 2).sum(axis=-1))


def width(t: Tables, sigma: FloatArray, n: IntArray) -> FloatArray:
    """β' = (3 + √2)σ√(L'/n) + 5H²Sι/n, where a count of 0 is read as 1."""
    n = np.maximum(n, 1)
    return (3 + np.sqrt(2)) * sigma * np.sqrt(t.L / n) + 5 * t.H**2 * t.S * t.iota / n


def optimism_steps(t: Tables) -> Iterator[Row]:
    n, c = np.maximum(t.n, 1), np.arange(t.H)[::-1, None, None]
    sigma, seen = deviation(t, t.kernel, t.best.V), deviation(t, t.P_hat, t.best.V)
    root = np.sqrt(t.L / n)
    ideal = np.maximum(3 * seen * root, 9 * c * root**2)  # the bonus that V* would get
    mean_excess = (t.P_hat * t.following(t.V_hat - t.best.V)).sum(axis=-1)
    for name, left, right in [
        ("the sample shows the variance", sigma, seen + 9 / 4 * c * root),
        ("the bonus covers V*", -t.error(t.best.V), ideal),
        ("monotonicity", ideal, t.b + mean_excess),
    ]:
        yield t.row(f"minimax: {name}", left, right, [VARIANCE], only=t.n > 0)
    yield from optimism.steps(t, (VARIANCE,))


def steps(t: Tables) -> Iterator[Row]:
    H, n, f = t.H, np.maximum(t.n, 1), t.V_hat - t.best.V
    sigma, Pf, share = deviation(t, t.kernel, t.best.V), t.P(f), t.S * t.iota / n
    borrowed = np.sqrt(H * np.maximum(Pf, 0)) + H * np.sqrt(2 * share / 3)
    passed_on = Pf / (2 * H)
    inner = (t.n > 0) & (np.arange(H) < H - 1)[:, None, None]
    for name, left, right in [
        ("standard deviation of V̂", deviation(t, t.P_hat, t.V_hat), sigma + borrowed),
        ("bonus bound", t.b, 3 * sigma * np.sqrt(t.L / n) + passed_on + 7 / 2 * H**2 * share),
        ("transition bound", t.error(f), passed_on + 4 / 3 * H**2 * share),
    ]:
        yield t.row(f"minimax: {name}", left, right, EVENTS, only=inner)
    beta = width(t, sigma, t.n)
    yield t.row("minimax: surplus bound", t.surplus, beta + t.P(t.Gamma) / H, EVENTS)
    recursion = t.played(beta + (1 + 1 / H) * t.P(t.Gamma))
    yield t.row("minimax: local recursion", t.Gamma[:, :-1], recursion, EVENTS)
    yield t.row("minimax: certificate", t.regret, np.e * t.expected(beta), EVENTS)
    yield t.row("minimax: total variance", t.expected(sigma**2), 2 * H * t.best.value)


def totals(run: History) -> Totals:
    t = run.t
    sigma = deviation(t, t.kernel, t.best.V)
    budget = 2 * t.H * t.best.value * t.K

    def regret_given(Y: float) -> float:
        leading = (3 + np.sqrt(2)) * np.sqrt(budget * t.L * Y)
        return float(np.e * (leading + 5 * t.H**2 * t.S * t.iota * Y))

    Y = run.expected(lambda at, n: 1 / np.maximum(n, 1)).sum()
    realised = run.realised(lambda at, n: 1 / np.maximum(n, 1)).sum()
    roots = run.expected(lambda at, n: sigma[at] / np.sqrt(np.maximum(n, 1))).sum()
    rows = [
        row("minimax: Cauchy–Schwarz", roots, np.sqrt(budget * Y)),
        row("minimax: harmonic sum", realised, t.H * t.S * t.A * (2 + np.log(t.K))),
    ]
    transferred = np.e / (np.e - 1) * (realised + t.H * (t.L - np.log(2)))
    ladder = {
        "regret": run.regret,
        "expected surpluses": run.certificates,
        "expected widths": np.e * run.expected(lambda at, n: width(t, sigma[at], n)).sum(),
        "with the total variance": regret_given(Y),
        "realised, multiplicative bound": regret_given(transferred),
        "bound": float(bounds.minimax_for(t.mdp, t.K, t.agent.delta)),
    }
    return Totals(rows + climb("minimax", ladder, EVENTS, "minimax: multiplicative bound"), ladder)


OPTIMISM = Proof("optimism", lambda t: [variance_event(t)], optimism_steps)
PROOF = Proof("minimax", lambda t: [bernstein_event(t)], steps, totals)
