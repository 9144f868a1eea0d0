"""Evaluate the statements that the chapters prove, from the very formulas that they prove."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...check.chance import omega
from ...check.front.facts import Fact
from ...check.on_arrays import World, sides, value_of
from ...core.report import Row
from ...symbols import A, H, K, L, S, iota, n
from .. import theory
from ..theory import Delta_min, a, h, j, k, s, y
from .history import Sample
from .tables import Tables

EVENTS = theory.G_1, theory.G_2, theory.G_3


def sizes(t: Tables) -> World:
    return {H: t.H, S: t.S, A: t.A, K: t.K, L: t.L, iota: t.iota}


def at_count(formula: Callable[[Any], Any], t: Tables, count: ArrayLike) -> Any:
    """Evaluate a function of a count, such as a width."""
    return value_of(formula(j), {**sizes(t), j: count})


def _entries(table: Any) -> Callable[..., Any]:
    """Formulas count from 1, and arrays from 0."""
    return lambda *place: table[tuple(x - 1 for x in place)]


def of_plans(table: Any) -> Callable[..., Any]:
    """The last two places are the episode, which is not used, and ω, which numbers the plans."""
    return lambda *place: table[(place[-1], *(x - 1 for x in place[:-2]))]


def world_of(t: Tables) -> World:
    following, kernel = _entries(np.broadcast_to(t.next_states + 1, t.kernel.shape)), t.kernel
    plans = {"count": t.n, "b": t.b, "Q_hat": t.Q_hat, "V_hat": t.V_hat, "V_pi": t.V_policy}
    return {
        **sizes(t),
        **{name: of_plans(table) for name, table in plans.items()},
        Delta_min: t.smallest_gap,
        "r": _entries(t.mdp.rewards),
        "Q_star": _entries(t.best.Q),
        "V_star": _entries(t.best.V),
        "reachable": _entries(t.reachable),
        "pi": of_plans(t.policy.argmax(axis=-1) + 1),
        "P": lambda *pair: (following(*pair), _entries(kernel)(*pair)),
        "P_hat": lambda *place: (following(*place[:3]), of_plans(t.P_hat)(*place)),
    }


def everywhere(t: Tables, fact: Fact, **tables: Any) -> World:
    """Run over each plan, stage and state; and each action, or else the one that is played."""
    is_by_pair = a in fact.for_all and theory.chosen not in fact.given
    plan, stage, state, *action = np.ogrid[tuple(map(slice, t.n.shape[: 3 + is_by_pair]))]
    played = action[0] if is_by_pair else t.policy.argmax(axis=-1)
    places = {omega: plan, k: 1, h: stage + 1, s: state + 1, a: played + 1}
    return {**world_of(t), **places, **{name: of_plans(x) for name, x in tables.items()}}


def lemma(
    t: Tables, name: str, fact: Fact, assumes: Sequence[str] = (), only: Any = True, **tables: Any
) -> Row:
    """Evaluate `fact` wherever its provisos hold. Its events have rows of their own."""
    world = everywhere(t, fact, **tables)
    for proviso in fact.given:
        if proviso not in EVENTS:
            only = only & value_of(proviso, world)
    left, right, _ = np.broadcast_arrays(*sides(fact.statement, world), world[omega] + world[a])
    return t.row(name, left, right, assumes, only=only)


def sample_world(t: Tables, x: Sample) -> World:
    """The pair is the sample's own, and the next state runs along its last axis."""
    return {
        **sizes(t),
        **dict.fromkeys([h, s, a, y, omega], 1),
        n: x.n,
        "P": lambda *_: (1, x.P),
        "P_hat": lambda *_: (1, x.P_hat),
        "chance": lambda *_: x.P,
        "frequency": lambda *_: x.P_hat,
        "V_star": lambda *_: x.V_star,
    }
