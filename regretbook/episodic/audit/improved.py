"""The audit of the improved bound, which controls V̂ − V* by Bernstein's inequality."""

from collections.abc import Iterator

import numpy as np

from ...check.on_arrays import sides, value_of
from ...core.report import Row, row
from ...core.validation import FloatArray, IntArray
from ...symbols import evaluate
from ...symbols import n as count
from .. import bounds, theory
from . import optimism
from .history import Event, History, Place, Sample
from .lemmas import at_count, everywhere, lemma, sample_world, sizes
from .proof import Proof, Totals, climb
from .tables import Tables

BERNSTEIN = "Bernstein event"
EVENTS = optimism.EVENT, BERNSTEIN


def bernstein_event(t: Tables) -> Event:
    """It bounds the error at every next state. The row shows the largest ratio of the sides."""

    def ratio(x: Sample) -> tuple[FloatArray, FloatArray]:
        world = {**sample_world(t, x), count: x.n[..., None]}
        return np.divide(*sides(theory.on_bernstein.statement, world)).max(axis=-1), np.ones(())

    return Event(BERNSTEIN, ratio)


def width(t: Tables, n: IntArray) -> FloatArray:
    return np.asarray(at_count(theory.width, t, n))


def steps(t: Tables) -> Iterator[Row]:
    error, allowed = sides(
        theory.transition_bound.statement, everywhere(t, theory.transition_bound)
    )
    yield t.row("improved: transition bound", abs(error), allowed, EVENTS, only=t.n > 0)
    yield lemma(t, "improved: surplus bound", theory.improved_surplus, EVENTS)
    yield lemma(t, "improved: local recursion", theory.local_recursion, EVENTS)
    yield t.row("improved: certificate", t.regret, t.expected(width(t, t.n), 1 + 1 / t.H), EVENTS)


def totals(run: History) -> Totals:
    t = run.t

    def cost(at: Place, n: IntArray) -> FloatArray:
        return (1 + 1 / t.H) ** at[0] * width(t, n)

    sums = run.realised(lambda at, n: (n > 0) / np.maximum(n, 1)).sum(axis=(1, 2))
    stages = {"h =": range(1, t.H + 1)}
    most = value_of(theory.harmonic.statement.rhs, sizes(t))
    harmonic = row("improved: harmonic sum", sums, most, stages)
    azuma = (np.e - 1) * t.H**2 * np.sqrt(t.K * t.L / 2)
    ladder = {
        "regret": run.regret,
        "expected surpluses": run.certificates,
        "expected widths": run.expected(cost).sum(),
        "realised widths + Azuma": run.realised(cost).sum() + azuma,
        "bound": evaluate(bounds.improved, **bounds.sizes(t.H, t.S, t.A, t.K, t.agent.delta)),
    }
    return Totals([harmonic, *climb("improved", ladder, EVENTS, "improved: Azuma event")], ladder)


PROOF = Proof("improved", lambda t: [bernstein_event(t)], steps, totals)
