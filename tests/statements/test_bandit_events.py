"""A good event is what its two facts say, on stacks where it often fails at one place alone."""

from functools import cache

import numpy as np
import pytest
from facts_on_arrays import around, cases_of, lookup

from regretbook import symbols
from regretbook.bandits.theory import hoeffding_ucb, thompson

FACTS = [
    *(hoeffding_ucb.THEORY.names[name] for name in ("on_G", "off_G")),
    *(thompson.THEORY.names[name] for name in ("on_G_1", "off_G_1", "on_G_2", "off_G_2")),
]


@cache
def random_stacks(L, A=2, T=4, runs=2000):
    """The events depend on no learner, so L may be small. A stack goes on after round T."""
    rng, n = np.random.default_rng(0), np.arange(1, T + 2)[:, None]
    means = np.array([0.45, 0.6])[:, None, None]
    mu_hat = rng.beta(means / 4, (1 - means) / 4, (A, T + 1, runs)).cumsum(axis=1) / n
    radius = np.sqrt(L / (2 * n))
    G_1, G_2 = ((x <= radius)[:, :T].all(axis=(0, 1)) for x in (means - mu_hat, mu_hat - means))
    mu = lookup(means.ravel(), strict=1)
    world = {
        **{symbols.A: A, symbols.T: T, symbols.L: L},
        **{"G_1": lookup(G_1), "G_2": lookup(G_2), "G": lookup(G_1 & G_2)},
        **{"mu": mu, "mean": lambda a, _: mu(a), "mu_hat": lookup(mu_hat, strict=2)},
        "b": lookup(radius.ravel(), strict=1),
    }
    return world, {"a": around(A), "n": n.ravel(), "omega": np.arange(1, runs + 1)}


@pytest.mark.parametrize("fact", FACTS, ids=lambda fact: fact.name)
def test_it_holds(fact):
    cases, broken = np.sum([cases_of(fact, *random_stacks(L)) for L in (0.3, 0.6, 1.5)], axis=0)
    assert cases and not broken
