"""UCB-VI's facts hold: on a real run, and exactly over every transition stack of tiny MDPs."""

from functools import cache
from itertools import product
from unittest import mock

import numpy as np
import pytest
from facts_on_arrays import cases_of, lookup, statements_in

import regretbook as rb
from regretbook import symbols
from regretbook.check.chance import omega
from regretbook.check.language.averages import Average
from regretbook.check.on_arrays import value_of
from regretbook.episodic import theory
from regretbook.episodic.audit import Tables, clipping, lemmas
from regretbook.episodic.bounds import growth, smallest_gap
from regretbook.episodic.planning import reachable
from regretbook.episodic.theory import a, h, k, pac, path, s, y

STATEMENTS = statements_in(theory)
OF_CHANCE = [
    name
    for name, fact in STATEMENTS.items()
    if any(x.args[1] == omega for x in fact.statement.atoms(Average))
]
LEVELS = "log term", "δ is below 1"
CHARGES = theory.basic_charge, theory.improved_charge, theory.clipped_charge


def last(table):
    """Look up a table whose first axis is ω, which formulas put last."""
    return lookup(np.moveaxis(table, 0, -1))


def world_of(t, stacks, paths, chances):
    """`t` has a plan for each run and episode, `stacks[ω, h, s, a, j]` and `paths[ω, k, h]`."""
    (runs, K, _), (H, S, A), P = paths.shape, t.mdp.rewards.shape, t.mdp.transitions
    n, states = np.arange(1, K + 1), np.arange(1, S + 1)

    def by_episode(table):
        return lookup(np.moveaxis(table.reshape(runs, K, *table.shape[1:]), (1, 0), (-2, -1)))

    policy = t.policy.argmax(axis=-1)
    every_path = np.array(list(product(*(np.flatnonzero(x) for x in reachable(t.mdp)), range(S))))
    path_chances = np.tile(t.mdp.start[every_path[:, 0]], (runs * K, 1))
    for i, (here, there) in enumerate(zip(every_path.T, every_path.T[1:], strict=False)):
        path_chances *= P[i, here, policy[:, i, here], there]
    played = (paths[:, :, None] == every_path).all(axis=-1).argmax(axis=-1) + 1
    actions = np.take_along_axis(policy.reshape(runs, K, H, S), paths[:, :, :H, None], -1)
    met = (paths[:, :, :H, None] == range(S))[..., None] & (actions == range(A))[..., None, :]

    seen = (stacks[..., None] == range(S)).cumsum(axis=-2) / n[:, None]  # [ω, h, s, a, n, y]
    errors, kernel = seen - P[..., None, :], P[None, :, :, :, None]
    sets = errors @ np.array(list(product([0, 1], repeat=S))).T
    radius = np.sqrt(2 * kernel * t.iota / n[:, None]) + 2 * t.iota / (3 * n[:, None])
    on_values = np.einsum("whsany,hy->whsan", errors, t.best.V[1:])
    events = {
        "G_1": abs(on_values) <= H * np.sqrt(t.L / (2 * n)),
        "G_2": sets.max(axis=-1) <= np.sqrt(S * t.L / (2 * n)),
        "G_3": (abs(errors) <= radius).all(axis=-1),
    }
    U = t.unrolled(z := clipping.clipped_widths(t), symbols.evaluate(growth, H=H))
    plans = {"count": t.n, "b": t.b, "Q_hat": t.Q_hat, "V_hat": t.V_hat, "V_pi": t.V_policy}
    least = np.argwhere((t.best.gaps == smallest_gap(t.mdp)) & reachable(t.mdp)[..., None])[0] + 1
    frequency, chance = last(seen.swapaxes(-1, -2)), lookup(P)

    world = {
        **lemmas.sizes(t),
        **{name: by_episode(x) for name, x in (plans | {"U": U, "z": z, "pi": policy + 1}).items()},
        **{name: lookup(x[:, :-1].all(axis=(1, 2, 3, 4))) for name, x in events.items()},
        **dict(zip((theory.h_0, theory.s_0, theory.a_0), least, strict=True)),
        symbols.delta: t.agent.delta,
        theory.Delta_min: smallest_gap(t.mdp),
        "r": lookup(t.mdp.rewards),
        "Q_star": lookup(t.best.Q),
        "V_star": lookup(t.best.V),
        "pi_star": lookup(t.best.Q.argmax(axis=-1) + 1),
        "reachable": lookup(np.vstack([reachable(t.mdp), np.ones(S, bool)])),
        "chance": chance,
        "frequency": frequency,
        "error_on_set": last(sets.swapaxes(-1, -2)),
        "P": lambda *pair: (states, chance(*wider(pair), states)),
        "P_hat": lambda *at: (states, frequency(*wider(at[:3]), states, *wider(at[3:]))),
        "E": lambda: (np.arange(1, runs + 1), chances),
        "E_k": lambda *at: (numbers, by_episode(path_chances)(numbers, *wider(at))),
        "state": lookup(every_path.T + 1),
        "played": last(played),
        "visits": last(met.sum(axis=1)),
        "R": lambda _, omega: t.regret.reshape(runs, K).sum(axis=1)[omega - 1],
    }
    numbers = np.arange(1, len(every_path) + 1)
    ranges = {
        **{h: np.arange(1, H + 2), s: states, y: states, a: np.arange(1, A + 1)},
        **{k: n, symbols.n: n, theory.M: np.arange(50), omega: np.arange(1, runs + 1)},
        path: numbers,
        theory.Y: np.arange(1, 2**S + 1),
        theory.x: np.append(np.linspace(0, 1, 6), [2.5, 30]),
        theory.B: np.array([0.01, H**2, 2 * H**2]),
        symbols.Delta: np.array([0.1, 1, H]),
    }
    places = [k, omega, path]
    grid = dict(zip(places, np.ix_(*(ranges[x] for x in places)), strict=True))
    for charge in CHARGES:
        Z = value_of(charge.Z, world | grid)
        for extreme, at in zip(charge.extremes, (Z.argmin(), Z.argmax()), strict=True):
            world |= zip(
                map(extreme.get, places), np.add(np.unravel_index(at, Z.shape), 1), strict=True
            )
    return world, ranges


def wider(place):
    return [np.asarray(x)[..., None] for x in place]


@cache
def real_run(K=400):
    P, r = (
        np.random.default_rng(0).dirichlet([1, 1], (3, 2, 2)),
        np.tile([[0, 0.3], [1, 0.2]], (3, 1, 1)),
    )
    mdp, agent = rb.EpisodicMDP(P, r), rb.UCBVI(delta=0.9)
    run = rb.trace(mdp, agent, K, checkpoints=range(K + 1))
    _, stage, state, action, following = np.nonzero(np.diff(run.transitions, axis=0))
    paths = np.column_stack([state.reshape(K, 3), following[2::3]])
    stacks = (np.random.default_rng(1).random((3, 2, 2, K)) < P[..., 1:]).astype(int)
    stacks[stage, state, action, run.counts[np.arange(3 * K) // 3, stage, state, action]] = (
        following
    )
    t = Tables(mdp, agent, K, run.transitions[:K], run.policy[:K])
    t.Q_hat, t.V_hat[:, :-1] = run.Q[:K], run.Q[:K].max(axis=-1)  # The compiled loop's own plans.
    assert (t.Q_hat < 3).mean() > 0.5
    return world_of(t, stacks[None], paths[None], None)


@cache
def every_stack(H, K, L=None):
    """Two states and two actions. With a small L the events fail often, and the plans vary."""
    up = np.zeros((H, 2, 2))
    up[0, 0], up[1 : H - 1] = [0.02, 0.7], [[0.98, 0.02], [0.5, 0.2]]
    r = np.zeros((H, 2, 2))
    r[1:, 1], r[:, 0, 0] = 1, 0.1
    mdp, agent = rb.EpisodicMDP(np.stack([1 - up, up], axis=-1), r), rb.UCBVI(delta=0.4)
    bits = np.count_nonzero(up) * K
    stacks, each = np.zeros((2**bits, H, 2, 2, K), int), np.arange(2**bits)
    stacks[:, up > 0] = (each[:, None] >> np.arange(bits) & 1).reshape(2**bits, -1, K)
    chances = np.where(stacks, up[..., None], 1 - up[..., None]).prod(axis=(1, 2, 3, 4))
    moves, paths = np.zeros((2**bits, K + 1, H, 2, 2, 2), int), np.zeros((2**bits, K, H + 1), int)
    with mock.patch.object(rb.UCBVI, "_log_term", return_value=L or agent._log_term(H, 2, 2, K)):
        for episode in range(K):
            policy = Tables(mdp, agent, K, moves[:, episode]).policy.argmax(axis=-1)
            moves[:, episode + 1] = moves[:, episode]
            for i in range(H):
                pair = i, paths[:, episode, i], policy[each, i, paths[:, episode, i]]
                to = stacks[each, *pair, moves[each, episode, *pair].sum(axis=-1)]
                paths[:, episode, i + 1] = to
                moves[each, episode + 1, *pair, to] += 1
        t = Tables(mdp, agent, K, moves[:, :K].reshape(-1, H, 2, 2, 2))
    t.iota = t.L + np.log(2)
    return world_of(t, stacks, paths, chances)


@pytest.mark.parametrize("name", sorted(STATEMENTS.keys() - OF_CHANCE))
def test_it_holds_on_a_real_run(name):
    world, ranges = real_run()
    if STATEMENTS[name] is theory.last_charge:  # It is about counts that this run does not reach.
        ranges = ranges | {symbols.n: np.arange(1, 10**5, 7)}
    cases, broken = cases_of(STATEMENTS[name], world, ranges)
    assert cases and not broken


@pytest.mark.parametrize(
    "name", [fact.name for fact in theory.THEORY.facts if fact.name not in LEVELS]
)
@pytest.mark.parametrize("size", [(2, 4), (3, 2)], ids=str)
def test_a_fact_holds_exactly_over_every_stack(name, size):
    cases, broken = cases_of(STATEMENTS[name], *every_stack(*size, L=0.3))
    assert cases and not broken


@pytest.mark.parametrize("name", OF_CHANCE)
def test_a_chance_is_bounded_exactly_with_the_true_log_term(name):
    cases, broken = cases_of(STATEMENTS[name], *every_stack(2, 4))
    assert cases and not broken


@pytest.mark.parametrize(
    "fact", [theory.union_optimism, theory.union_uniform, theory.union_bernstein]
)
def test_a_forgotten_union_bound_would_show(fact):
    world, ranges = every_stack(3, 2, L=0.3)
    somewhere, total = fact.statement.args
    grid = dict(zip(total.variables, np.ix_(*(ranges[x] for x in total.variables)), strict=True))
    assert value_of(somewhere, world) > 1.1 * value_of(total.function, world | grid).max()


@pytest.mark.parametrize("name", statements_in(pac))
@pytest.mark.parametrize("seed", range(3))
def test_the_statements_about_the_complexity_hold_of_the_solver_s_answer(name, seed):
    rng = np.random.default_rng(seed)
    mdp = rb.EpisodicMDP(rng.dirichlet([1] * 3, (2, 3, 4)), rng.random((2, 3, 4)))
    best, gaps = rb.pac_complexity(mdp), rb.solve(mdp).gaps[0, 0]
    policies = [best.roll_ins[1], *(np.full((2, 3), action) for action in range(4))]
    arrivals = np.array([rb.occupancy(mdp, policy)[1].sum(axis=1) for policy in policies])
    gaps, shares, prices = gaps[gaps > 0], best.allocation[0, 0, gaps > 0], best.certificate[1]
    tolls = np.stack([np.zeros((3, 4)), np.tile(prices[:, None] / prices.max(), 4)])
    world = {
        **{symbols.m: 3, symbols.S: 3, pac.C: best.stages[1] * (1 + 1e-6), pac.best_roll_in: 1},
        **{"gap": lookup(gaps), "share": lookup(shares), "w": lookup(arrivals)},
        **{"required": lookup(best.costs[1]), "dual": lookup(prices)},
        "slowest": lambda: (1 / (shares * gaps**2)).max() * (1 + 1e-12),
        "most": lambda: rb.solve(rb.EpisodicMDP(mdp.transitions, tolls)).value * prices.max(),
    }
    ranges = {pac.a: np.arange(1, 4), pac.s: np.arange(1, 4), pac.pi: np.arange(1, 6)}
    cases, broken = cases_of(statements_in(pac)[name], world, ranges)
    assert cases and not broken
