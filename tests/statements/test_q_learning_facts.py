"""Q-learning's statements hold: on a run of the compiled agent, and exactly over every stack."""

from functools import cache
from itertools import product

import numpy as np
import pytest
from facts_on_arrays import altered, around, cases_of, law, lookup, require

import regretbook as rb
from regretbook import symbols
from regretbook.episodic.theory import q_learning as theory

NAMES = list(theory.THEORY.names)
OF_WEIGHTS = NAMES[: NAMES.index("level")]
OF_CHANCE = ["weighted", "likely", "regret_bound"]
OF_A_RUN = [name for name in NAMES if name not in (*OF_WEIGHTS, *OF_CHANCE, "level")]
# Some statements allow the count 0.
COUNTS = {x for each in theory.THEORY.names.values() for x in each.for_all if x.name == "n"}
DELTA = 0.4


def weights(H, most):
    """Return the table [n, i], by the product of the definition's factors."""
    rates = (H + 1) / (H + np.arange(1, most + 1))
    table = np.full((most, most), np.nan)
    for n, i in zip(*np.tril_indices(most), strict=True):
        table[n, i] = rates[i] * np.prod(1 - rates[i + 1 : n + 1])
    return table


def bonuses(H, L, most):
    return H * np.sqrt((H + 1) * L / (2 * np.arange(1, most + 1)))


def of_the_weights(H):
    world = {symbols.H: H, symbols.L: 0.7, "w": lookup(weights(H, 60), strict=2)}
    world["visit_bonus"] = lookup(bonuses(H, 0.7, 60), strict=1)
    terms = [np.eye(60)[0], np.eye(60)[6], np.ones(60), np.sin(np.arange(60)), -np.eye(60)[0]]
    counts = np.arange(1, 61)
    return world, {"n": counts, "i": counts, "N": np.arange(61), "x": [*map(lookup, terms)]}


def last(table, axes=1):
    """Look up a table whose first axes are ω, or ω and k. Formulas put those last, as k and ω."""
    return lookup(np.moveaxis(table, range(axes), range(-1, -1 - axes, -1)), strict=1)


def in_episodes(table):
    """Look up `table[ω, k, h, …]`, which is NaN before the first episode and after the last."""
    return lambda *at: np.where(
        np.isin(at[-2], range(1, table.shape[1] + 1)), last(table, 2)(*at), np.nan
    )


def of_the_stacks(mdp, L, K, stacks):
    """The good event reads the first K entries of each row of `stacks[ω, h, s, a, i]`."""
    (_, H, S, A, depth), best = stacks.shape, rb.solve(mdp)
    values, bonus = best.V[np.arange(1, H + 1)[:, None, None, None], stacks], bonuses(H, L, depth)
    noise = (values - (best.Q - mdp.rewards)[..., None]) @ np.nan_to_num(weights(H, depth)).T
    fixed = {"r": mdp.rewards, "Q_star": best.Q, "V_star": best.V}
    return {
        **{symbols.H: H, symbols.S: S, symbols.A: A, symbols.K: K},
        **{symbols.L: L, symbols.delta: DELTA},
        **{name: lookup(table, strict=1) for name, table in fixed.items()},
        "pi_star": lookup(best.Q.argmax(axis=-1) + 1, strict=1),
        "P": law(mdp.transitions, strict=1),
        "w": lookup(weights(H, depth), strict=2),
        "stack": last(stacks + 1),
        "visit_bonus": lookup(bonus, strict=1),
        "G": lookup((abs(noise) <= bonus)[..., :K].all(axis=(1, 2, 3, 4))),
    }


def world_of(mdp, L, stacks, Q, paths, chances):
    """The tables are `stacks[ω, h, s, a, i]`, `Q[ω, k, h, s, a]` and `paths[ω, k, h]`."""
    (runs, K, _), (H, S, A), best = paths.shape, mdp.rewards.shape, rb.solve(mdp)
    policy, V = (
        Q.argmax(axis=-1),
        np.pad(Q.max(axis=-1).clip(max=H), [(0, 0)] * 2 + [(0, 1), (0, 0)]),
    )
    counts, episodes = np.zeros(Q.shape, int), np.full(stacks.shape, K)
    for run, k, h in product(range(runs), range(K), range(H)):
        pair = h, paths[run, k, h], policy[run, k, h, paths[run, k, h]]
        episodes[run, *pair, counts[run, k, *pair]] = k + 1
        counts[run, k + 1 :, *pair] += 1

    plans = policy.reshape(-1, H, S)
    different, which = np.unique(plans, axis=0, return_inverse=True)
    V_pi = np.array([rb.evaluate_policy(mdp, np.eye(A)[x]) for x in different])[which.ravel()]
    regret = (best.value - V_pi[:, 0] @ mdp.start).reshape(runs, K + 1)[:, :K].sum(axis=1)
    every_path = np.array(list(product(range(S), repeat=H + 1)))
    path_chances = np.tile(mdp.start[every_path[:, 0]], (len(plans), 1))
    for h, (here, there) in enumerate(zip(every_path.T, every_path.T[1:], strict=False)):
        path_chances *= mdp.transitions[h, here, plans[:, h, here], there]

    each, stage = np.ogrid[:runs, :H, :S, :A, :K][:2]
    inherited = V[each, episodes - 1, stage + 1, stacks] - best.V[stage + 1, stacks]
    world = of_the_stacks(mdp, L, K, stacks) | {
        **{"Q_online": in_episodes(Q), "V_online": in_episodes(V)},
        # After stage H the action is arbitrary. With a NaN, no pair would be visited there.
        "pi": lambda h, *rest: last(policy + 1, 2)(np.minimum(h, H), *rest),
        "count": lambda h, *rest: last(counts, 2)(np.minimum(h, H), *rest),  # It ends a sum.
        "V_pi": last(V_pi.reshape(V.shape), 2),
        "inherited": last(inherited),
        "episode_of": last(episodes),
        "E": lambda: (np.arange(1, runs + 1), chances),
        "E_k": law(path_chances.reshape(runs, K + 1, -1).swapaxes(0, 1)),
        "state": lookup(every_path.T + 1, strict=1),
        "draw": lookup((paths @ S ** np.arange(H, -1, -1)).T + 1),
        "R": lambda _, omega: lookup(regret)(omega),
    }
    counted = {n: np.arange(1 if n.is_positive else 0, K + 1) for n in COUNTS}
    ranges = {"h": np.arange(1, H + 3), "s": around(S), "y": around(S), "a": around(A)}
    ranges["f"] = [lookup([0, H]), lookup([H, 0]), lookup([0, 40 * H])]
    ranges |= {"i": np.arange(1, K + 1), "k": np.arange(1, K + 2), "omega": np.arange(1, runs + 1)}
    return world, ranges | counted | {"path": [1]}


@cache
def every_stack(L=None, H=3, K=4):
    """Two rows of the stack are random. With a small L the event fails often, and plans vary."""
    up = np.zeros((H, 2, 2))
    up[0, 0], up[1, 1] = [0.1, 1], [0.8, 0]
    r = np.zeros((H, 2, 2))
    r[1:, 1], r[-1, 0, 1] = [1, 0.5], 0.2
    mdp = rb.EpisodicMDP(np.stack([1 - up, up], axis=-1), r)
    L = L or np.log(2 * K * H * 4 / DELTA)
    stacks = np.tile(up.astype(int)[..., None], (4**K, 1, 1, 1, K))
    stacks[:, up % 1 > 0] = np.reshape(list(product([0, 1], repeat=2 * K)), (-1, 2, K))
    chances = np.where(stacks, up[..., None], 1 - up[..., None]).prod(axis=(1, 2, 3, 4))
    Q, paths = np.full((4**K, K + 1, H, 2, 2), float(H)), np.zeros((4**K, K, H + 1), int)
    for stack, table, path in zip(stacks, Q, paths, strict=True):
        counts = np.zeros((H, 2, 2), int)
        for k, h in product(range(K), range(H)):
            pair = h, path[k, h], table[k, h, path[k, h]].argmax()
            path[k, h + 1] = y = stack[*pair, counts[pair]]
            counts[pair] = n = counts[pair] + 1
            V = min(H, table[k, h + 1, y].max()) if h + 1 < H else 0
            target = r[pair] + V + H * np.sqrt((H + 1) * L / (2 * n))
            table[k + 1 :, *pair] += (H + 1) / (H + n) * (target - table[k, *pair])
    return world_of(mdp, L, stacks, Q, paths, chances)


@cache
def real_run(K=50):
    """The bonus is scaled down, which is a smaller L, so that the values leave the cap."""
    mdp, scale = rb.instances.random_mdp(3, 2, 2), 0.08
    agent = rb.UCBQLearning(DELTA, bonus_scale=scale)
    run = rb.trace(mdp, agent, K, checkpoints=range(K + 1))
    _, *pair, following = np.nonzero(np.diff(run.transitions, axis=0))
    stacks = (np.random.default_rng(0).random((3, 2, 2, K)) < mdp.transitions[..., 1:]).astype(int)
    stacks[*pair, run.counts[np.arange(3 * K) // 3, *pair]] = following
    paths = np.column_stack([pair[1].reshape(K, 3), following[2::3]])
    assert 0.1 < (run.Q > 3).mean() < 0.5
    L = scale**2 * np.log(2 * K * 12 / DELTA)
    return world_of(mdp, L, stacks[None], run.Q[None], paths[None], None)


@pytest.mark.parametrize("H", [1, 2, 7])
@pytest.mark.parametrize("name", OF_WEIGHTS)
def test_it_holds_of_the_weights(name, H):
    require(getattr(theory, name), *of_the_weights(H))


@pytest.mark.parametrize("name", [name for name in OF_A_RUN if name != "off_good"])
def test_it_holds_on_a_real_run(name):
    require(getattr(theory, name), *real_run())


@pytest.mark.parametrize("name", [*OF_A_RUN, "weighted"])
def test_it_holds_over_every_stack(name):
    require(getattr(theory, name), *every_stack(L=0.03))


@pytest.mark.parametrize("name", ["on_good", "off_good"])
def test_the_event_is_what_its_facts_say(name, K=3, runs=300):
    """Every row is random, and one entry longer than the event reads."""
    mdp = rb.EpisodicMDP(np.full((3, 2, 2, 2), [0.9, 0.1]), np.tile([[0, 0], [1, 1]], (3, 1, 1)))
    stacks = np.random.default_rng(0).binomial(1, 0.1, (runs, 3, 2, 2, K + 1))
    ranges = {"h": np.arange(1, 5), "s": [1, 2], "a": [1, 2], "n": np.arange(1, K + 2)}
    world = of_the_stacks(mdp, 0.05, K, stacks)
    require(getattr(theory, name), world, ranges | {"omega": np.arange(1, runs + 1)})


@pytest.mark.parametrize("name", ["level", *OF_CHANCE])
def test_it_holds_with_the_true_log_term(name):
    require(getattr(theory, name), *every_stack())


@pytest.mark.parametrize("name", ["influence", "squares", "little_bonus"])
def test_a_property_of_the_weights_is_false_with_half_its_bound(name):
    lemma = getattr(theory, name)
    bound = lemma.statement.rhs
    assert cases_of(altered(lemma, bound, bound / 2), *of_the_weights(1))[1] > 0


def test_the_plain_mean_has_the_first_two_properties_and_not_the_third():
    world, ranges = of_the_weights(5)
    world["w"] = lookup(weights(0, 60), strict=2)
    for lemma in theory.enough_bonus, theory.little_bonus, theory.squares:
        require(lemma, world, ranges)
    assert cases_of(theory.influence, world, ranges)[1] > 0


def test_without_the_good_event_an_error_can_be_below_what_it_inherits():
    world, ranges = every_stack(L=0.03)
    assert cases_of(theory.at_least, world | {"G": np.ones_like}, ranges)[1] > 0
