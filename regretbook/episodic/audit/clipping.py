"""The audit of the gap-dependent bound, which drops each width once it is small beside its gap."""

from collections.abc import Iterator

import numpy as np

from ...core.report import Row, row
from ...core.validation import FloatArray, IntArray
from ...symbols import evaluate
from .. import bounds, theory
from .history import History, Place
from .improved import EVENTS, width
from .lemmas import lemma
from .proof import Proof, Totals, climb
from .tables import Tables


def clip(x: FloatArray, threshold: FloatArray) -> FloatArray:
    return np.where(x >= threshold, x, 0)


def floored_gaps(t: Tables) -> FloatArray:
    """max{Δ, Δ_min}; infinite if no reachable action has a gap, so that everything is clipped."""
    return np.maximum(t.best.gaps, bounds.smallest_gap(t.mdp))


def clipped_widths(t: Tables) -> FloatArray:
    return clip(width(t, t.n), floored_gaps(t) / (4 * t.H))


def certificate(t: Tables) -> FloatArray:
    """(m,) the clipped bound on one episode's regret."""
    return 2 * t.expected(clipped_widths(t), evaluate(bounds.growth, H=t.H))


def steps(t: Tables) -> Iterator[Row]:
    yield lemma(t, "clipping: the gap is below Γ", theory.gap_below, EVENTS)
    kept = t.played(width(t, t.n)) >= t.played(t.best.gaps) / (4 * t.H)
    yield lemma(t, "clipping: lemma, width kept", theory.clipping, EVENTS, only=kept)
    yield lemma(t, "clipping: lemma, width clipped", theory.clipping, EVENTS, only=~kept)
    U = t.unrolled(clipped_widths(t), evaluate(bounds.growth, H=t.H))
    has_a_gap = bounds.smallest_gap(t.mdp) < np.inf
    yield lemma(t, "clipping: unrolled", theory.unrolled, EVENTS, only=has_a_gap, U=U)
    yield lemma(t, "clipping: at a mistake", theory.at_a_mistake, EVENTS, U=U)
    yield t.row("clipping: certificate", t.regret, certificate(t), EVENTS)


def totals(run: History) -> Totals:
    t, gaps = run.t, floored_gaps(run.t)
    if np.isinf(gaps).all():
        return Totals([row("clipping: the theorem", run.regret, 0)], {})

    def cost(at: Place, n: IntArray) -> FloatArray:
        return clip(width(t, n), gaps[at] / (4 * t.H))

    realised, weights = run.realised(cost), evaluate(bounds.growth, H=t.H) ** np.arange(t.H)
    allowed = evaluate(
        bounds.pair_cost, Delta=gaps, **bounds.sizes(t.H, t.S, t.A, t.K, t.agent.delta)
    )
    axes = {"h =": range(1, t.H + 1), "state": None, "action": None}
    transferred = np.e / (np.e - 1) * (weights @ realised.sum(axis=(1, 2)) + 2 * t.H**2 * t.L)
    ladder = {
        "regret": run.regret,
        "expected clipped widths": 2 * weights @ run.expected(cost).sum(axis=(1, 2)),
        "realised, multiplicative bound": 2 * transferred,
        "bound": float(bounds.gap_dependent_for(t.mdp, t.K, t.agent.delta)),
    }
    rows = [row("clipping: one pair's cost", realised, allowed, axes)]
    return Totals(
        rows + climb("clipping", ladder, EVENTS, "clipping: multiplicative bound"), ladder
    )


PROOF = Proof("clipping", lambda t: [], steps, totals)
