"""UCB1. Its proof counts the rounds that mislead, and so assumes no event."""

import numpy as np

from ...core.report import Report, Row, row
from ...core.validation import FloatArray, IntArray
from ..agents import UCB1
from ..problems import Bandit
from ..stack import running_means
from .shared import (
    ARMS,
    allowance,
    at_counts,
    bonuses,
    in_each_round,
    largest_index,
    of_arm,
    require_no_contexts,
    rounds,
)


def audit(agent: UCB1, bandit: Bandit, stack: FloatArray, pulled: IntArray) -> Report:
    require_no_contexts(bandit, agent)
    (A, T), by_count = stack.shape, running_means(stack)

    def read(t: IntArray, counts: IntArray) -> tuple[np.ndarray, ...]:
        averages = at_counts(by_count, counts)
        b = bonuses(np.sqrt(2 * np.log(np.maximum(t[:, None], 1))), counts)
        indices, arms = averages + b, pulled[t]
        misled = misleading(averages, b, bandit, arms)
        return indices.max(axis=1), of_arm(indices, arms), of_arm(b, arms), misled

    largest, index, bonus, misled = in_each_round(pulled, A, read)
    u = allowance(np.sqrt(2 * np.log(T)), bandit.gaps, T)
    rows = (
        largest_index(largest, index),
        two_bonuses(bonus, misled, bandit.gaps[pulled]),
        pulls_beyond_allowance(u, misled, bandit.gaps, pulled),
    )
    return Report(rows)


def misleading(averages: FloatArray, b: FloatArray, bandit: Bandit, arms: IntArray) -> np.ndarray:
    """In which rounds is the best arm's average a bonus too low, or the pulled one's too high?"""
    errors, star = averages - bandit.means, bandit.gaps.argmin()
    too_low = errors[:, star] <= -b[:, star]
    return np.asarray(too_low | (of_arm(errors - b, arms) >= 0))


def two_bonuses(bonus: FloatArray, misled: np.ndarray, gap: FloatArray) -> Row:
    """Unless the round misleads, the gap of the arm pulled is at most twice its bonus."""
    return row("two bonuses", gap, 2 * bonus, rounds(len(gap)), only=~misled & (gap > 0))


def pulls_beyond_allowance(
    u: IntArray, misled: np.ndarray, gaps: FloatArray, pulled: IntArray
) -> Row:
    """Every pull after the u-th falls in a misleading round."""
    pulls, excused = (np.bincount(arms, minlength=len(gaps)) for arms in (pulled, pulled[misled]))
    return row("pulls after the first u", pulls, u + excused, ARMS, only=gaps > 0)
