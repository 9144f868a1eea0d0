"""The one episode that the chapters on UCB-VI work through with numbers."""

import numpy as np

from ..agents import UCBVI
from ..problems import EpisodicMDP
from .tables import Tables


def busker_episode() -> Tables:
    """Return UCB-VI's one plan for the busker, with K = 10⁸, after twenty million episodes.

    The counts are chosen, not drawn. They are round, they fit together as those of real episodes
    must, and one pair is rarely tried: practice by a novice on the second day.

    >>> from regretbook.episodic.audit import busker_episode
    >>> busker_episode().n[0, 1, 0].tolist()
    [14999600, 400]
    """
    kernel, rewards = (
        np.array([[[1, 0], [0.5, 0.5]], [[0, 1], [0, 1]]]),
        np.array([[0.4, 0], [1, 0]]),
    )
    practice = [  # On each day, a novice's failures and successes, and a skilled busker's tries.
        (5_000_000, 5_000_000, 0),
        (180, 220, 1000),
        (500, 500, 1000),
    ]
    moves, present = np.zeros((3, 2, 2, 2), int), np.array([20_000_000, 0])
    for day, (failures, successes, skilled) in enumerate(practice):
        moves[day, :, 1] = [[failures, successes], [0, skilled]]
        moves[day, :, 0] = np.diag(present - moves[day, :, 1].sum(axis=1))
        present = moves[day].sum(axis=(0, 1))
    return Tables(EpisodicMDP(kernel, rewards, horizon=3), UCBVI(), 10**8, moves[None])
