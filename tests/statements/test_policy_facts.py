"""The statements about two policies, a drawn policy and C* hold exactly, where they are tight."""

from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np
import pytest
from facts_on_arrays import around, cases_of, law, lookup, require, statements_in
from scipy.optimize import linprog

import regretbook as rb
from regretbook import symbols
from regretbook.check.chance import k, omega
from regretbook.episodic.theory import batch, pac, policies


@cache
def every_trajectory(rho):
    """Values and occupancies are the package's. Policy 1 is optimal, and U is unrolled along 2."""
    H, S, A, rng = 3, 2, 2, np.random.default_rng(0)
    P, r, start = rng.dirichlet([1] * S, (H, S, A)), rng.random((H, S, A)), [0.3, 0.7]
    mdp = rb.EpisodicMDP(P, r, start=start)
    every = np.array([rb.solve(mdp).policy, *rng.dirichlet([1] * A, (2, H, S))])
    V = np.array([np.vstack([rb.evaluate_policy(mdp, pi)[:H], np.zeros(S)]) for pi in every])
    Q = r + np.einsum("hsay,phy->phsa", P, V[:, 1:])

    paths = np.array(list(product(*[range(S), range(A)] * H, range(S)))).T
    states, actions, stages = paths[::2], paths[1::2], np.arange(H)[:, None]
    steps = every[:, stages, states[:-1], actions] * P[stages, states[:-1], actions, states[1:]]
    chances = np.zeros((len(every), H, S, paths.shape[1]))
    for h, s in product(range(H), range(S)):
        chances[:, h, s] = steps[:, h:].prod(axis=1) * (states[h] == s) / (S * A) ** h

    f, U = rng.normal(size=(H, S, A)), np.zeros((H + 1, S))
    for h in reversed(range(H)):
        U[h] = (every[1, h] * (f[h] + rho * P[h] @ U[h + 1])).sum(axis=1)
    world = {
        **{symbols.H: H, symbols.S: S, symbols.A: A, policies.pi_star: 1},
        **{"P": law(P), "act": law(every), "E_pi": law(chances, strict=2), "r": lookup(r)},
        **{"state": lookup(states + 1), "action": lookup(actions + 1), "nu": lookup(start)},
        **{"V": lookup(V, strict=2), "Q": lookup(Q, strict=2)},
        "w": lookup([rb.occupancy(mdp, pi) for pi in every]),
        "f": lambda *at: lookup(f if len(at) == 3 else f[0, :, 0])(*at),
        **{"g": lookup(f[1]), "U": lookup(U)},
    }
    ranges = {
        **dict.fromkeys([policies.h, policies.j], np.arange(1, H + 3)),
        **dict.fromkeys([policies.s, policies.a], np.arange(1, 3)),
        **dict.fromkeys([policies.pi, policies.THEORY.notation["pi'"]], np.arange(1, 4)),
        policies.rho: np.array([rho]),
    }
    return world, ranges


@pytest.mark.parametrize("name", sorted(statements_in(policies).keys() - {"unrolling"}))
def test_it_holds_over_every_trajectory(name):
    require(statements_in(policies)[name], *every_trajectory(1))


@pytest.mark.parametrize("rho", [0, 0.5, 1, 3])
def test_a_recursion_that_is_exact_unrolls_and_its_premise_is_needed(rho):
    world, ranges = every_trajectory(rho)
    require(policies.unrolling, world, ranges)
    assert cases_of(replace(policies.unrolling, premises=()), world, ranges)[1]


@pytest.mark.parametrize("name", statements_in(batch))
def test_it_holds_for_a_draw_from_runs_that_leave_no_slack(name):
    """A run loses just over ε in two episodes of five, or else everything."""
    H, K, losses = 2, 5, np.array([[0, 0.5001, 0, 0, 0.5001], [2] * 5])
    run, drawn = np.divmod(np.arange(2 * K), K)
    world = {
        **{symbols.H: H, symbols.K: K, symbols.epsilon: 0.5, symbols.delta: 0.0101},
        batch.B: losses[0].sum(),
        "E": law(np.array([0.99, 0.01])[run] / K),
        **{"loss": lookup(losses[run].T, strict=1), "drawn_loss": lookup(losses[run, drawn])},
        **{"R": lookup(losses.cumsum(axis=1)[run].T, strict=1), "f": np.cos},
    }
    ranges = {k: np.arange(1, K + 2), omega: np.arange(1, 2 * K + 1)}
    require(statements_in(batch)[name], world, ranges)


@pytest.mark.parametrize("name", statements_in(pac))
@pytest.mark.parametrize(("seed", "order"), list(product(range(3), [1, -1])))
def test_the_statements_about_the_complexity_hold_of_the_solver_s_answer(name, seed, order):
    """Policy 1 is the solver's roll-in, 2 to 5 are deterministic, and 6 is the game's mixture."""
    rng = np.random.default_rng(seed)
    P, r = rng.dirichlet([1] * 3, (2, 3, 4)), rng.random((2, 3, 4))
    mdp = rb.EpisodicMDP(P[:, :, ::order], r[:, :, ::order])
    best, gaps = rb.pac_complexity(mdp), rb.solve(mdp).gaps[0, 0]
    unit = 10**seed  # A change of unit puts the gaps and the costs on both sides of 1.
    gaps, shares = unit * gaps[gaps > 0], best.allocation[0, 0, gaps > 0]
    required, C = best.costs[1] / unit**2, best.stages[1] / unit**2
    prices = best.certificate[1] / (required @ best.certificate[1])

    def arrivals(policy):
        return rb.occupancy(mdp, policy)[1].sum(axis=1)

    pure = np.array([arrivals(np.full((2, 3), action)) for action in range(4)])
    episodes = linprog(np.ones(4), -pure.T, -required).x
    rows = episodes / episodes.sum()
    w = np.array([arrivals(best.roll_ins[1]), *pure, arrivals(np.tile(rows, (2, 3, 1)))])
    tolls = np.stack([np.zeros((3, 4)), np.tile(prices[:, None] / prices.max(), 4)])
    world = {
        **{symbols.m: 3, symbols.S: 3, symbols.n: 4, pac.C: C, pac.best_roll_in: 1},
        **{
            "gap": lookup(gaps, strict=1),
            "share": lookup(shares, strict=1),
            "w": lookup(w, strict=2),
        },
        **{"required": lookup(required, strict=1), "dual": lookup(prices, strict=1)},
        "slowest": lambda: (1 / (shares * gaps**2)).max() * (1 + 1e-12),
        "most": lambda: rb.solve(rb.EpisodicMDP(mdp.transitions, tolls)).value * prices.max(),
        **{pac.v: 1 / episodes.sum(), pac.mixture: 6, pac.collector: (pure @ prices).argmax() + 1},
        **{"pure": lambda i: i + 1, "bottleneck": lookup((required / w).argmax(axis=1) + 1)},
        **{"payoff": lookup(pure / required, strict=2), "rows": lookup(rows, strict=1)},
        "columns": lookup(prices * required, strict=1),
    }
    ranges = {pac.a: around(3), pac.s: around(3), pac.pi: np.arange(1, 7)}
    require(statements_in(pac)[name], world, ranges | {pac.i: around(4)})
