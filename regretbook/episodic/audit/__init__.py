"""Audit UCB-VI: one module for each theorem, and one row for each inequality in its proof.

A row about one episode is evaluated on a few hundred of them and marked as sampled. Good events
and sums cover every episode.
"""

import numpy as np

from ...arguments import IntArray
from ...drawing import Rows
from ...progress import Progress
from ...report import BLOCK, Report, Row, merged
from ...solving import solve
from ..agents import UCBVI, BernsteinUCBVI
from ..engine import Trace
from ..loop import Ledger
from ..mdp import EpisodicMDP
from ..planning import policy_value
from . import basic, clipping, improved, minimax, optimism
from .history import History
from .proof import Proof
from .tables import Tables, synthetic_moves

__all__ = ["Tables", "audit_run", "audit_tables", "synthetic_moves", "tables_of", "working_memory"]


def tables_of(mdp: EpisodicMDP, agent: UCBVI, K: int, trace: Trace) -> Tables:
    """Return the proofs' quantities for the episode after each checkpoint of a trace."""
    return Tables(mdp, agent, K, trace.transitions, trace.policy, trace.steps + 1)


def working_memory(K: int, H: int, entries: int) -> int:
    """Return the bytes that `audit_run` needs besides its trace, if one table has `entries`."""
    return 32 * K * H + 32 * K + 300 * min(K * H, entries) + 250 * max(entries, 2 * BLOCK)


def audit_run(mdp: EpisodicMDP, agent: UCBVI, trace: Trace, ledger: Ledger) -> Report:
    """Audit a run whose last checkpoint is just before its last episode."""
    states, K, proofs = trace._successors, len(ledger.promised), _proofs(mdp, agent)
    chances = np.take_along_axis(mdp.transitions, states, axis=-1)
    chances[..., 1:] *= states[..., 1:] > 0  # A short row is padded with state 0.
    successors, size = (
        Rows(states, chances, np.count_nonzero(chances, -1)),
        1 + BLOCK // states.size,
    )
    blocks = [slice(i, i + size) for i in range(0, len(trace.steps), size)]

    with Progress(len(blocks) + 2 * len(proofs)) as progress:
        sampled = []
        for i in blocks:
            t = Tables(
                mdp, agent, K, trace._seen[i], trace.policy[i], trace.steps[i] + 1, successors
            )
            same_plan = t.row("the compiled plan is this plan", abs(trace.Q[i] - t.Q_hat), 0)
            sampled.append([[same_plan], *(list(proof.steps(t)) for proof in proofs)])
            progress.advance(1)
        rows, *steps = (
            [merged(r) for r in zip(*part, strict=True)] for part in zip(*sampled, strict=True)
        )

        last = solve(mdp).value - policy_value(mdp, trace.policy[-1])
        run, ladders = History(t, ledger, float(trace.regret[-1] + last)), {}
        for proof, its_steps in zip(proofs, steps, strict=True):
            rows += [*map(run.event, proof.events(t)), *its_steps]
            progress.advance(1)
            if proof.totals:
                summed, ladder = proof.totals(run)
                rows += summed
                ladders[proof.name] = {rung: float(total) for rung, total in ladder.items()}
            progress.advance(1)
    return Report(tuple(rows), ladders)


def audit_tables(mdp: EpisodicMDP, agent: UCBVI, K: int, moves: IntArray) -> Report:
    """Audit the steps about one episode on any tables `moves[i, h, s, a, s']`."""
    t, rows = Tables(mdp, agent, K, moves), list[Row]()
    for proof in _proofs(mdp, agent):
        rows += [*(event.on_tables(t) for event in proof.events(t)), *proof.steps(t)]
    return Report(tuple(rows), {})


def _proofs(mdp: EpisodicMDP, agent: UCBVI) -> list[Proof]:
    if isinstance(agent, BernsteinUCBVI):  # Its regret theorem needs two states.
        return [minimax.OPTIMISM, minimax.PROOF] if len(mdp.start) >= 2 else [minimax.OPTIMISM]
    if agent.bonus is None:
        return [optimism.PROOF, basic.PROOF, improved.PROOF, clipping.PROOF]
    return [optimism.FOR_ANY_BONUS]  # The regret theorems are about their own bonuses.
