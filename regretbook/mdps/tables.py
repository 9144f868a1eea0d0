"""The tables of an episodic or a discounted MDP, checked and put into one form."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..core.containers import is_sparse
from ..core.memory import require_room
from ..core.validation import (
    FloatArray,
    distribution,
    distributions,
    require,
    table,
    whole_number,
)

AXES = ("stage", "state", "action", "next state")
NOT_ALLOWED = (
    "For an action that is not allowed, copy the rewards and transitions of one that is, in the "
    "same state"
)
ENDS_PLAY = "let it lead to a state that leads only to itself and pays 0"


def one_hot(actions: ArrayLike, A: int) -> FloatArray:
    """Return the policy that plays `actions`, as probabilities."""
    return (np.asarray(actions)[..., None] == np.arange(A)).astype(float)


def checked_transitions(values: ArrayLike, dimensions: tuple[int, ...]) -> FloatArray:
    P = _states_first(values, table("transitions", values))
    if P.ndim not in dimensions or P.size == 0 or P.shape[-3] != P.shape[-1]:
        shapes = " or ".join({3: "(S, A, S)", 4: "(H, S, A, S)"}[d] for d in dimensions)
        swapped = P.ndim in dimensions and P.size and P.shape[-2] == P.shape[-1]
        advice = ". If it is P[a, s, s'], as in pymdptoolbox, pass np.swapaxes(P, -3, -2)"
        raise ValueError(
            f"transitions must have shape {shapes}, got {P.shape}" + advice * bool(swapped)
        )
    _require_no_empty_row(P)
    return distributions("transitions", P, AXES[-P.ndim :])


def _require_no_empty_row(P: FloatArray) -> None:
    """People leave a row at zero for the end of play, and also for a forbidden action."""
    is_filled = np.asarray(P.any(axis=-1))
    *state, _ = np.unravel_index(is_filled.argmin(), is_filled.shape)
    if is_filled[tuple(state)].any():
        advice = f". {NOT_ALLOWED}. If instead this action ends play, {ENDS_PLAY}"
    else:
        advice = f". No action leads anywhere from that state: if play ends there, {ENDS_PLAY}"
    require("transitions", P[..., 0], is_filled, AXES[-P.ndim : -1], "sum to 1", advice)


def _states_first(values: Any, P: FloatArray) -> FloatArray:
    """A sparse matrix has two axes: one row for each pair, or one matrix for each action."""
    if is_sparse(values) and P.ndim == 2 and P.size and len(P) % P.shape[1] == 0:
        return P.reshape(P.shape[1], -1, P.shape[1])
    is_list = isinstance(values, list | tuple) and P.ndim == 3 and is_sparse(values[0])
    if not is_list or P.shape[1] != P.shape[2]:
        return P
    if len(P) == P.shape[1] > 1:
        raise ValueError(
            "transitions lists as many square matrices as there are states, so it could be P[a] or "
            "P[s]: pass np.stack([m.toarray() for m in P], axis=1) for P[a], or axis=0 for P[s]"
        )
    return np.ascontiguousarray(P.swapaxes(0, 1))


def checked_rewards(values: ArrayLike, P: FloatArray, H: int | None = None) -> FloatArray:
    """Return r[s, a], or r[h, s, a] if there is a horizon H, averaging over any next state."""
    r, (S, A) = table("rewards", values), P.shape[-3:-1]
    if has_a_row_for_each_pair := is_sparse(values) and r.shape == (S * A, S) != (S, A):
        r = np.broadcast_to(r.reshape(S, A, S), P.shape)
    stages = [] if H is None else [(H, S, A)]
    plain, by_move = [*stages, (S, A)], [(*shape, S) for shape in [*stages, (S, A)]]
    if r.shape not in plain + by_move:
        wanted = " or ".join(map(str, plain))
        raise ValueError(
            f"rewards has shape {r.shape}, but transitions of shape {P.shape} need {wanted}, "
            "with or without a last axis for the next state"
        )
    is_by_move = has_a_row_for_each_pair or r.shape not in plain
    axes = (AXES if is_by_move else AXES[:3])[-r.ndim :]
    require("rewards", r, r != -np.inf, axes, "be finite", f". {NOT_ALLOWED}")
    require("rewards", r, np.isfinite(r), axes, "be finite")
    if not is_by_move:
        return r
    return mean_rewards(P, r)


def mean_rewards(P: FloatArray, r: FloatArray) -> FloatArray:
    """Average over the next state. Rounding must not push a mean outside the rewards' range."""
    return np.einsum("...t,...t->...", P, r).clip(r.min(axis=-1), r.max(axis=-1))


def checked_policy(policy: ArrayLike, shape: tuple[int, ...]) -> FloatArray:
    """Return probabilities of this `shape`, from probabilities or from a table of actions."""
    pi = table("policy", policy)
    if has_two_readings(pi, shape):
        raise TwoReadings(f"policy {TWO_READINGS}")
    return as_probabilities(pi, shape)


class TwoReadings(ValueError):
    pass


TWO_READINGS = (
    "could be the actions a[h, s] or the probabilities π[s, a], since H = S = A and each row has a "
    "single 1. For actions, write np.eye(A)[policy]; for the same probabilities at every stage, "
    "np.broadcast_to(policy, (H, S, A))"
)


def has_two_readings(pi: FloatArray, shape: tuple[int, ...]) -> bool:
    if not (pi.shape == shape[:-1] == shape[1:] and pi.ndim == 2 and len(pi) > 1):
        return False
    return np.array_equal(pi, one_hot(pi.argmax(axis=-1), shape[-1]))


def as_probabilities(pi: FloatArray, shape: tuple[int, ...]) -> FloatArray:
    A, axes, advice = shape[-1], AXES[3 - len(shape) : 3], ""
    if len(shape) == 3 and pi.shape == shape[1:]:
        advice = f". If it is π[s, a] at every stage, write np.broadcast_to(policy, {shape})"
    if pi.shape == shape[:-1]:
        require("policy", pi, np.isin(pi, range(A)), axes[:-1], f"be actions below {A}", advice)
        return one_hot(pi, A)
    if pi.shape != shape:
        raise ValueError(f"policy must have shape {shape} or {shape[:-1]}, got {pi.shape}{advice}")
    return distributions("policy", pi, axes)


def checked_start(start: Any, S: int) -> FloatArray:
    """Return the distribution of the first state."""
    if isinstance(start, str) or getattr(start, "ndim", isinstance(start, Iterable)) == 0:
        return one_hot(whole_number("start", np.asarray(start).item(), least=0, most=S - 1), S)
    return distribution("start", start, S, "state")


def checked_sizes(*sizes: int) -> tuple[int, ...]:
    """Return H, S and A, or S and A, if there is room to make an MDP with a table of that size."""
    shape = tuple(map(whole_number, "HSA"[-len(sizes) :], sizes))
    entries = math.prod(shape) * shape[-2]
    peak = 42 * entries + 40 * math.prod(shape)
    require_room("the table of transitions", entries, "use a smaller MDP", peak)
    return shape


def require_unit_rewards(r: FloatArray, agent: object) -> None:
    rule = (
        f"lie in [0, 1] for {type(agent).__name__}; "
        "rescale them as (r - r.min()) / (r.max() - r.min())"
    )
    require("rewards", r, (r >= 0) & (r <= 1), AXES[3 - r.ndim : 3], rule)


def random_tables(
    shape: tuple[int, ...], seed: int, successors: int | None
) -> tuple[FloatArray, FloatArray]:
    """Return kernels uniform over `successors` random next states, and uniform rewards."""
    rng, shape = np.random.default_rng(seed), checked_sizes(*shape)
    S = shape[-2]
    width = S if successors is None else whole_number("successors", successors, most=S)
    P = np.zeros((*shape, S))
    P[..., :width] = rng.dirichlet(np.ones(width), size=shape)
    return rng.permuted(P, axis=-1), rng.random(shape)
