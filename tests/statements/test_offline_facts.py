"""The statements about PEVI hold: on real datasets, and exactly over every dataset of a coin."""

from functools import cache
from itertools import product

import numpy as np
import pytest
from facts_on_arrays import cases_of, law, lookup, past_of, require, statements_in

import regretbook as rb
from regretbook import symbols
from regretbook.episodic import pac_bounds
from regretbook.episodic.offline import collect, empirical_kernel, pessimistic_values
from regretbook.episodic.theory import offline

STATEMENTS = statements_in(offline)
OF_THE_DRAWS = {
    *("an episode of the dataset", "it is known when it ends", "counts of the dataset"),
    *("G₄ is likely", "coverage event", "where G₄ fails"),
}


def last(table, strict=1):
    """The first axis is ω, which formulas put last."""
    return lookup(np.moveaxis(np.asarray(table), 0, -1), strict)


@cache
def datasets(K, is_deterministic):
    """One pair is never played. The last datasets are bent to G₂'s edge, and then beyond it."""
    H, S, A, rng = 3, 2, 3, np.random.default_rng(1)
    P = rng.dirichlet([4] * S, (H, S, A))
    mdp = rb.EpisodicMDP(P, rng.random((H, S, A)) * [[0.1], [1]], start=[0.3, 0.7])
    mu = rng.dirichlet([2] * A, (H, S))
    mu[1, 0] = np.roll([0.5, 0.5, 0], rb.solve(mdp).Q[1, 0].argmax())
    pi = rb.solve(mdp).policy if is_deterministic else rng.dirichlet([1] * A, (H, S))
    L, w, w_mu = np.log(2 * K * H * S * A / 0.1), rb.occupancy(mdp, pi), rb.occupancy(mdp, mu)
    moves = np.array([collect(mdp, mu, K, rng) for _ in range(7)])
    n, seen = moves.sum(axis=-1), empirical_kernel(moves)
    radius = np.sqrt(S * L / (2 * n.clip(1)))
    for i, bend in enumerate([0.999, -0.999, 20, -20], start=3):
        seen[i] = np.where(n[i, ..., None], P + bend * radius[i, ..., None] * [1, -1], 0).clip(0, 1)
    G_2 = (np.where(n, (seen - P).clip(0).sum(axis=-1), 0) <= radius)[:, :-1].all(axis=(1, 2, 3))
    bent = seen * n[..., None]
    Q = np.array([pessimistic_values(mdp.rewards, *x) for x in zip(bent, H * radius, strict=True)])
    states, frequency = np.arange(1, S + 1), last(seen)
    d = np.vstack([w.sum(axis=-1), np.tensordot(w[-1], P[-1])])

    def empirical(h, s, a, count, omega):
        *pair, omega = (np.asarray(x)[..., None] for x in (h, s, a, omega))
        return states, frequency(*pair, states, omega)

    world = {
        **{symbols.H: H, symbols.S: S, symbols.A: A, symbols.K: K, symbols.L: L},
        **{symbols.delta: 0.1, offline.V_0_pi: rb.policy_value(mdp, pi)},
        pac_bounds.C: (w[w_mu > 0] / w_mu[w_mu > 0]).max() * (1 + 1e-12),
        **{"P": law(P, strict=1), "P_hat": empirical, "r": lookup(mdp.rewards, strict=1)},
        **{"w": lookup(w, strict=1), "d": lookup(d, strict=1), "w_mu": lookup(w_mu, strict=1)},
        **{"in_data": last(n), "penalty": last(np.where(n, H * radius, np.nan)), "Q_low": last(Q)},
        "V_low": last(np.pad(Q.max(axis=-1), [(0, 0), (0, 1), (0, 0)])),
        "pi_hat": last(Q.argmax(axis=-1) + 1),
        "V_pi_hat": last([rb.evaluate_policy(mdp, x) for x in Q.argmax(axis=-1)]),
        **{"G_2": lookup(G_2), "G_4": lookup((K * w_mu <= 2 * (n + L)).all(axis=(1, 2, 3)))},
        "E": law(np.array([1, 1, 1, 0, 0, 0, 0]) / 3),
    }
    ranges = {"h": np.arange(1, H + 3), "s": states, "a": np.arange(1, A + 1), "k": [1]}
    return world, ranges | {"omega": np.arange(1, 8), "f": [lookup([2.0, -5.0])]}


@cache
def every_dataset_of_a_coin(K, p):
    """One state and stage. The coin plays the first action with chance p, and both pay 1."""
    draws = np.array(list(product(range(2), repeat=K)))
    n, L = np.stack([K - draws.sum(axis=1), draws.sum(axis=1)], axis=1), np.log(4 * K / 0.99)
    w_mu, actions = np.array([p, 1 - p]), np.arange(1, 3)
    penalties = np.sqrt(L / (2 * n.clip(1)))
    plans = zip(n.reshape(-1, 1, 1, 2, 1), penalties.reshape(-1, 1, 1, 2), strict=True)
    world = {
        **{symbols.H: 1, symbols.S: 1, symbols.A: 2, symbols.K: K, symbols.L: L},
        **{symbols.delta: 0.99, "E": law((w_mu**n).prod(axis=1))},
        **{"E_k": lambda k, omega: (actions, w_mu), "w_mu": lookup([[w_mu]], strict=1)},
        "I": lambda h, s, a, k, path, omega: np.where((h == 1) & (k <= K), a == path, np.nan),
        **{"draw": lookup(draws.T + 1), "past": past_of(draws), "in_data": last(n[:, None, None])},
        "G_4": lookup((K * w_mu <= 2 * (n + L)).all(axis=1)),
        "Q_low": last([pessimistic_values(np.ones((1, 1, 2)), *x) for x in plans]),
    }
    ranges = {"h": [1, 2], "s": [1], "a": actions, "k": np.arange(1, K + 2), "path": actions}
    return world, ranges | {"omega": np.arange(1, len(draws) + 1)}


@pytest.mark.parametrize("name", sorted(STATEMENTS.keys() - OF_THE_DRAWS))
def test_it_holds_on_small_and_large_datasets(name):
    found = [
        cases_of(STATEMENTS[name], *datasets(K, is_deterministic))
        for K, is_deterministic in product([3, 2000, 10**6], [True, False])
    ]
    cases, broken = np.sum(found, axis=0)
    assert cases and not broken


@pytest.mark.parametrize("p", [0.8, 0.3])
@pytest.mark.parametrize("name", sorted(OF_THE_DRAWS))
def test_it_holds_over_every_dataset_of_a_coin(name, p):
    """With 0.8, G₄ can only just hold at the first action. With 0.3, it just fails at the last."""
    require(STATEMENTS[name], *every_dataset_of_a_coin(12, p))


def test_one_visit_can_give_a_pair_a_value():
    world, ranges = every_dataset_of_a_coin(1, 0.5)
    assert world["Q_low"](1, 1, 1, 1) > 0
    require(offline.no_data, world, ranges)


@pytest.mark.parametrize("lemma", ["deficit_floor", "deficit_ceiling", "pessimism"])
def test_these_datasets_show_that_the_uniform_event_is_needed(lemma):
    world, ranges = datasets(10**6, True)
    always = world | {"G_2": lambda omega: np.ones(np.shape(omega))}
    assert cases_of(getattr(offline, lemma), always, ranges)[1]
