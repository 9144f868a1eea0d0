"""Play an agent on a reward stack, and hand the run to the audit of its proof."""

from functools import singledispatch

import numpy as np

from ...arguments import FloatArray, IntArray, whole_number
from ...memory import require_memory
from ...report import Report
from ..agents import Agent
from ..engine import BanditEngine, Trace
from ..problems import Bandit
from ..stack import LARGEST_STACK, draw_stack

BYTES_PER_REWARD, BYTES_PER_ROUND = 26, 150


def audit(engine: BanditEngine, seed: np.random.SeedSequence) -> Report:
    """Draw a reward stack, play the agent on it, and follow its regret proof through the run."""
    bandit, agent, T = engine.bandit, engine.agent, engine.T
    if audit_pulls.dispatch(type(agent)) is audit_pulls.dispatch(object):
        raise _no_audit(agent)
    whole_number("the steps of an audit", T, most=LARGEST_STACK // engine.size)
    peak = T * (BYTES_PER_REWARD * engine.size + BYTES_PER_ROUND)
    require_memory("the audit", peak, "use fewer steps")
    stack = draw_stack(bandit, T, seed)
    coins = np.random.SeedSequence(int(seed.generate_state(1)[0]))  # for the contexts
    run = engine.start(coins, np.array([T]), traced=False, stack=stack.reshape(-1, T))
    engine.play_alone(run, T)
    return audit_pulls(agent, bandit, stack, run.game.pulled)


def audit_run(agent: Agent, bandit: Bandit, stack: FloatArray, trace: Trace) -> Report:
    """Audit `trace`, a run on `stack` seen after 0, 1, …, T rounds."""
    pulled = np.diff(trace.counts.reshape(len(trace.counts), -1), axis=0).argmax(axis=1)
    return audit_pulls(agent, bandit, stack, pulled)


@singledispatch
def audit_pulls(agent: Agent, bandit: Bandit, stack: FloatArray, pulled: IntArray) -> Report:
    """Audit the arms `pulled` in each round, numbered across contexts. Proofs register here."""
    raise _no_audit(agent)


def _no_audit(agent: object) -> TypeError:
    known = ", ".join(kind.__name__ for kind in audit_pulls.registry if kind is not object)
    return TypeError(f"agent must be one whose proof has an audit ({known}), got {agent!r}")
