"""The statements about successive elimination hold on runs of its definition.

Each outcome ω is a table of empirical means. Some are drawn from Bernoulli arms, some sit at the
edge of the good event, and some are outside it, but have no probability. The last ones are exact,
but for one arm in one phase.
"""

import numpy as np
import pytest
from facts_on_arrays import altered, around, cases_of, law, lookup, require

from regretbook import symbols
from regretbook.bandits import theory
from regretbook.bandits.best_arm import bounds
from regretbook.bandits.theory import elimination
from regretbook.check.chance import omega

MEANS, DELTA, K, RUNS = np.array([0.0, 0.8, 0.55, 0.68]), 0.5, 5, 150
A, GAPS = len(MEANS), MEANS.max() - MEANS
PHASES = np.arange(1, K + 2)
ETA, L = 0.5**PHASES, np.log(2 * A * PHASES * (PHASES + 1) / DELTA)
M = np.ceil(2 * L / ETA**2).astype(int)
OUTCOMES = np.arange(3 * RUNS + A * len(M)) + 1


def empirical_means():
    rng, shape = np.random.default_rng(0), (RUNS, A, len(M))
    drawn = rng.binomial(np.diff(M, prepend=0), MEANS[:, None], shape).cumsum(axis=2) / M
    edge, wild = rng.choice([-0.499, 0.499], shape), rng.uniform(-1, 1, shape)
    means = np.concatenate([drawn, *(MEANS[:, None] + x * ETA for x in (edge, wild))])
    alone = np.eye(A * len(M)).reshape(-1, A, len(M))
    wrong_once = np.where(alone, 1 - MEANS.round()[:, None], MEANS[:, None])
    return np.concatenate([means, wrong_once]).transpose(1, 2, 0)


def make_world():
    means = empirical_means()
    active, spent, leaders = [np.ones_like(means[:, 0], bool)], [np.zeros_like(means[:, 0])], []
    for i, m in enumerate(M):
        offered = np.where(active[-1], means[:, i], -np.inf)
        leaders.append(offered.argmax(axis=0) + 1)
        spent.append(np.where(active[-1] & (active[-1].sum(axis=0) > 1), m, spent[-1]))
        active.append(offered >= offered.max(axis=0) - ETA[i])
    accurate = abs(means - MEANS[:, None, None]) <= ETA[:, None] / 2

    def from_phase_0(tables):
        entry = lookup(np.stack(tables, axis=1), strict=2)
        return lambda a, ell, omega: entry(a, ell + 1, omega)

    def allowance(d):
        return np.where(d <= 1, 33 / d**2 * np.log(2 * A * np.log2(8 / d) ** 2 / DELTA), np.nan)

    return {
        **{symbols.A: A, symbols.K: K, symbols.delta: DELTA, theory.a_star: 2},
        elimination.DELTA_MIN: np.sort(GAPS)[1],
        **{"mu": lookup(MEANS, 1), "gap": lookup(GAPS, 1), "eta": lambda ell: 0.5**ell},
        **{"phase_log": lookup(L, 1), "phase_count": lookup(M, 1)},
        "mu_hat": lambda a, n, omega: lookup(means, 2)(a, np.searchsorted(M, n) + 1, omega),
        # An arm out of range counts as active, since a NaN would pass for an arm that was dropped.
        "active": lambda a, *rest: np.where((a < 1) | (a > A), 1, from_phase_0(active)(a, *rest)),
        "spent": from_phase_0(spent),
        "phase_leader": lookup(leaders, 1),
        "allowance": allowance,
        "G": lookup(accurate[:, :K].all(axis=(0, 1))),
        "E": law((OUTCOMES <= RUNS) / RUNS),
    }


WORLD = make_world()
RANGES = {
    theory.a: around(A),
    elimination.ell: around(K),
    elimination.d: np.array([0.01, 0.124, 0.125, 0.25, 0.5, 0.9, 1, 1.5, 3]),
    omega: OUTCOMES,
}


@pytest.mark.parametrize("name", elimination.THEORY.names)
def test_a_statement_holds(name):
    require(elimination.THEORY.names[name], WORLD, RANGES)


def test_a_survivor_s_gap_can_exceed_the_tolerance():
    eta = elimination.small_gap.statement.rhs
    assert cases_of(altered(elimination.small_gap, eta, 0.9 * eta), WORLD, RANGES)[1]


def test_the_bound_is_nearly_attained_by_a_late_phase():
    bound = symbols.evaluate(bounds.elimination, Delta=4 * ETA[-1], A=A, delta=DELTA)
    assert 0.9 * bound < M[-1] <= bound
