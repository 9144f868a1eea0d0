"""The statements about the arm that a learner outputs hold exactly, for Bernoulli arms."""

import numpy as np
import pytest
from facts_on_arrays import around, law, lookup, require
from scipy.stats import binom

from regretbook import symbols
from regretbook.bandits import theory
from regretbook.bandits.theory import output_arm
from regretbook.check.chance import omega

GAPS = lookup([0.21, 0])


@pytest.mark.parametrize("statement", [output_arm.highest, output_arm.uniform_exploration])
def test_the_leader_over_every_pair_of_totals(statement):
    """A tie goes to the worse arm."""
    m = int(np.ceil(np.log(2 / 0.5) / 0.2**2))
    wins = np.indices((m + 1, m + 1)).reshape(2, -1)
    world = {
        **{symbols.A: 2, symbols.m: m, symbols.epsilon: 0.2, symbols.delta: 0.5, "gap": GAPS},
        "E": law(binom.pmf(wins, m, [[0.39], [0.6]]).prod(axis=0)),
        "mu_hat": lambda a, n, omega: np.where(n == m, lookup(wins / m, 1)(a, omega), np.nan),
        "leader": lookup(wins.argmax(axis=0) + 1),
    }
    require(statement, world, {theory.a: around(2), omega: np.arange(wins.shape[1]) + 1})


def test_a_drawn_round_has_the_mean_gap_of_the_run():
    arms = np.array([[1, 2, 2, 1], [1, 2, 1, 1]])
    run, drawn = np.divmod(np.arange(8), 4)
    world = {
        **{symbols.T: 4, "gap": GAPS, "E": law(np.array([0.7, 0.3])[run] / 4)},
        **{"arm": lookup(arms[run].T, strict=1), "drawn": lookup(arms[run, drawn])},
    }
    require(output_arm.random_round, world, {})
