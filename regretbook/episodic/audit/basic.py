"""The audit of the basic bound, which controls V̂ by an event about all functions at once."""

from collections.abc import Iterator

import numpy as np

from ...check.on_arrays import value_of
from ...core.report import Row, row
from ...core.validation import FloatArray, IntArray
from ...symbols import S, evaluate
from .. import bounds, theory
from . import optimism
from .history import Event, History, Sample
from .lemmas import at_count, lemma, sample_world, sizes
from .proof import Proof, Totals, climb
from .tables import Tables

UNIFORM = "uniform event"
EVENTS = optimism.EVENT, UNIFORM


def uniform_event(t: Tables) -> Event:
    def sides(x: Sample) -> tuple[FloatArray, FloatArray]:
        world, (distance, radius) = sample_world(t, x), theory.on_uniform.statement.args
        # The sum need only run over the states that can come next.
        return value_of(distance, {**world, S: x.P.shape[-1]}), value_of(radius, world)

    return Event(UNIFORM, sides)


def width(t: Tables, n: IntArray) -> FloatArray:
    return np.asarray(at_count(theory.basic_width, t, n))


def steps(t: Tables) -> Iterator[Row]:
    yield lemma(t, "basic: surplus under the cap", theory.under_the_cap)
    yield lemma(t, "basic: surplus bound", theory.basic_surplus, [UNIFORM])
    yield t.row("basic: certificate", t.regret, t.expected(width(t, t.n)), EVENTS)


def totals(run: History) -> Totals:
    t = run.t
    roots = run.realised(lambda at, n: (n > 0) / np.sqrt(np.maximum(n, 1))).sum(axis=(1, 2))
    most = value_of(theory.pigeonhole.statement.rhs, sizes(t))
    pigeonhole = row("basic: pigeonhole", roots, most, {"h =": range(1, t.H + 1)})
    realised = run.realised(lambda at, n: width(t, n)).sum()
    ladder = {
        "regret": run.regret,
        "expected surpluses": run.certificates,
        "expected widths": run.expected(lambda at, n: width(t, n)).sum(),
        "realised widths + Azuma": realised + t.H**2 * np.sqrt(t.K * t.L / 2),
        "bound": evaluate(bounds.basic, **bounds.sizes(t.H, t.S, t.A, t.K, t.agent.delta)),
    }
    return Totals([pigeonhole, *climb("basic", ladder, EVENTS, "basic: Azuma event")], ladder)


PROOF = Proof("basic", lambda t: [uniform_event(t)], steps, totals)
