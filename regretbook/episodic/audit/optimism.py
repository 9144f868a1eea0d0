"""The audit of optimism and the certificate, which hold for any bonus that is large enough."""

from collections.abc import Iterator

from ...check.on_arrays import sides
from ...core.report import Row
from .. import theory
from .history import Event
from .lemmas import lemma, sample_world
from .proof import Proof
from .tables import Tables

EVENT = "optimism event"


def event(t: Tables) -> Event:
    return Event(EVENT, lambda x: sides(theory.on_optimism.statement, sample_world(t, x)))


def event_for_any_bonus(t: Tables) -> Row:
    """(P − P̂)V* ≤ b, the half that optimism needs. b may change with V̂, so it is sampled."""
    return t.row(EVENT, -t.error(t.best.V), t.b, only=t.n > 0, event=True)


def steps(t: Tables, events: tuple[str, ...] = (EVENT,)) -> Iterator[Row]:
    yield lemma(t, "the policy is greedy", theory.greedy)
    yield lemma(t, "optimism", theory.optimistic_Q, events)
    yield lemma(t, "surplus recursion", theory.recursion)
    yield t.row("certificate", t.regret, t.expected(t.surplus), events)


PROOF = Proof("optimism", lambda t: [event(t)], steps)
FOR_ANY_BONUS = Proof("optimism", lambda t: [], lambda t: [event_for_any_bonus(t), *steps(t)])
