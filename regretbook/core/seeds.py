"""Every random number of a run comes from its seed, or from a branch of it."""

import numpy as np

# The branches. A leap's are named by two numbers, so these have one or three.
STRAY, LAST_LEAP, AGENT, CONTEXTS, ACTIONS = range(5)
ARMS = 0, 0


class SeedSequence(np.random.SeedSequence):
    """Marks a generator as one that follows a run's seed already."""


def seed_of_run(seed: int, run: int) -> SeedSequence:
    return SeedSequence(seed, spawn_key=(int(run),))


def branch(seed: np.random.SeedSequence, *key: int) -> SeedSequence:
    """Return a seed that is independent of `seed`, and of its other branches."""
    return SeedSequence(seed.entropy, spawn_key=(*seed.spawn_key, *key))


def generator(seed: np.random.SeedSequence, *key: int) -> np.random.Generator:
    return np.random.default_rng(branch(seed, *key))
