"""UCB. Its index after n pulls of arm a is U[a, n − 1], whether or not the run gets that far."""

from typing import Any

import numpy as np

from ...core.report import Report, Row, row
from ...core.validation import FloatArray, IntArray
from ..agents import UCB
from ..problems import Bandit, BernoulliBandit
from ..stack import running_means
from .shared import ARMS, allowance, in_each_round, largest_index, require_no_contexts


def audit(agent: UCB, bandit: Bandit, stack: FloatArray, pulled: IntArray) -> Report:
    require_no_contexts(bandit, agent)
    T, gaps, best = stack.shape[1], bandit.gaps, float(bandit.means.max())
    L, pulls = agent._log_term(T), np.bincount(pulled, minlength=len(gaps))
    first, U = agent.sigma * np.sqrt(2 * L), running_means(stack)
    # Rounded as the agent rounds it, since the events turn on exact comparisons.
    U += agent.sigma * np.sqrt(2 * L / np.arange(1, T + 1))
    u, tau = allowance(first, gaps, T), first_dip(U, best)
    rows = [*_main_proof(agent, bandit, U, pulled, u), pulls_until_first_dip(pulls, tau, gaps)]
    if isinstance(bandit, BernoulliBandit):
        rows.append(overshoot(stack, tau, first, bandit))
    report = Report(tuple(rows))
    if agent.delta is not None or not report.holds:
        return report
    return Report(report.rows, {"UCB": _ladder(agent, gaps, T, pulls, tau, u)})


def _main_proof(
    agent: UCB, bandit: Bandit, U: FloatArray, pulled: IntArray, u: IntArray
) -> list[Row]:
    """Evaluate the statements that the chapter derives. They count from 1, and arrays from 0."""
    from ... import symbols
    from ...check.on_arrays import sides
    from .. import theory

    stated = theory.ucb.THEORY.names
    (A, T), gaps = U.shape, bandit.gaps
    pulls, arms, counts = np.bincount(pulled, minlength=A), np.arange(1, A + 1), np.arange(1, T + 1)
    world = {
        **{theory.omega: 0, theory.a: arms, theory.b: arms, theory.u: u, theory.c: 1 / 2},
        **{symbols.T: T, symbols.L: agent._log_term(T), symbols.sigma: agent.sigma},
        theory.mu_star: bandit.means.max(),
        "gap": lambda a: gaps[a - 1],
        "arm": lambda t, _: pulled[t - 1] + 1,
        "pulls": lambda a, *_: pulls[a - 1],
        "U": lambda a, n, _: np.where(n > 0, U[a - 1, n - 1], np.inf),
        "lowest_U": lambda _: U[gaps.argmin()],  # at each count, to show where it is lowest
    }

    def indices(t: IntArray, before: IntArray) -> tuple[Any, Any]:
        block = {theory.t: t[:, None] + 1, "pulls": lambda a, done, _: before[done - t[0], a - 1]}
        others, chosen = sides(stated["largest_index"].statement, world | block)
        return others.max(axis=1), chosen[:, 0]

    best, index = sides(theory.G1, world)
    # x < the float after y is x ≤ y, without the room for rounding that could hide a true dip.
    optimistic = best, np.nextafter(index, np.inf)
    kept, events = sides(stated["on_good_event"].statement, world), ("optimism", "G2")
    return [
        largest_index(*in_each_round(pulled, A, indices)),
        row("optimism", *optimistic, {"count": counts}, event=True, strict=True),
        row("G2", *sides(theory.G2, world), ARMS, only=u < T, event=True, strict=True),
        row("margin", *sides(stated["margin"].statement, world), ARMS, only=u < T),
        row("pulls on the good event", *kept, ARMS, only=gaps > 0, assumes=events),
    ]


def first_dip(U: FloatArray, best: float) -> IntArray:
    """Return τ, the first count at which each arm's index is below μ*, or T if there is none."""
    below = best > U
    return np.where(below.any(axis=1), below.argmax(axis=1) + 1, U.shape[1])


def pulls_until_first_dip(pulls: IntArray, tau: IntArray, gaps: FloatArray) -> Row:
    return row(
        "no pull once the index is below μ*", pulls, tau, ARMS, only=gaps > 0, assumes=["optimism"]
    )


def overshoot(stack: FloatArray, tau: IntArray, first: float, bandit: Bandit) -> Row:
    """With rewards in [0, 1], the shortfall Z passes its boundary by at most 1."""
    best = bandit.means.max()
    Z = [(best - rewards[:n]).sum() for rewards, n in zip(stack, tau, strict=True)]
    return row("overshoot", Z, first * np.sqrt(tau) + 1, ARMS, only=bandit.gaps > 0)


def _ladder(
    agent: UCB, gaps: FloatArray, T: int, pulls: IntArray, tau: IntArray, u: IntArray
) -> dict[str, float]:
    from ...symbols import evaluate
    from ..bounds import ucb_scaled

    with np.errstate(over="ignore"):
        bound = evaluate(ucb_scaled, Delta=gaps[gaps > 0], T=T, sigma=agent.sigma).sum()
    return {
        "the run's regret": float(gaps @ pulls),
        "until the index is below μ*": float(gaps @ tau),
        "for all u pulls": float(gaps @ u),
        "the theorem's bound": float(bound),
    }
