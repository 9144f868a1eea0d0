"""The statements about LSVI-UCB hold over every run of a small game, and late in long runs."""

from functools import cache
from itertools import product

import numpy as np
import pytest
from facts_on_arrays import cases_of, law, lookup, past_of, require, statements_in

import regretbook as rb
from regretbook import check, probability, symbols
from regretbook.check.front.theories import Theory
from regretbook.episodic import theory as episodic
from regretbook.linear import lsvi_bounds
from regretbook.linear.theory import lsvi, matrices
from regretbook.symbols import evaluate

STATEMENTS = statements_in(lsvi)
H, S, A, d = 2, 2, 2, 2
PHI = np.array([[[1, 0], [0.7, 0.3]], [[0, 1], [0.6, 0.4]]])
MU = np.array([[0.8, 0.2], [0.1, 0.9]])
MDP = rb.LinearMDP(PHI, MU, [0.1, 0.9], start=[0.4, 0.6], horizon=H)
PATHS = np.array(list(product(range(S), repeat=H + 1)))


class Names:
    """A whole number names each vector or matrix. NaN names nothing."""

    def __init__(self):
        self.things, self.numbers = [], {}

    def of(self, thing):
        key = np.shape(thing), (np.round(thing, 7) + 0.0).tobytes()
        if key not in self.numbers:
            self.numbers[key] = len(self.things)
            self.things.append(np.array(thing))
        return self.numbers[key]

    def function(self, f):
        def entry(*names):
            return np.nan if np.isnan(names).any() else f(*(self.things[int(x)] for x in names))

        return np.vectorize(cache(entry), otypes=[float])


def plan(led_to, Lambda, beta, names):
    """Return an episode's tables, from the features that have led to each state."""
    Q, b, V = np.zeros((H, S, A)), np.zeros((H, S, A)), np.zeros((H + 1, S))
    w_hat, w = np.zeros((2, H, d))
    for h in reversed(range(H)):
        inverse = np.linalg.inv(Lambda[h])
        w_hat[h], w[h] = inverse @ (V[h + 1] @ led_to[h]), MU @ V[h + 1]
        b[h] = beta * np.sqrt((PHI @ inverse * PHI).sum(axis=-1))
        Q[h] = np.clip(MDP.rewards[h] + PHI @ w_hat[h] + b[h], 0, H - h)
        V[h] = Q[h].max(axis=-1)
    pi, error = Q.argmax(axis=-1), w_hat - w
    V_pi, chances = rb.evaluate_policy(MDP, np.eye(A)[pi]), MDP.start[PATHS[:, 0]]
    for h in range(H):
        here = PATHS[:, h]
        chances = chances * MDP.transitions[h, here, pi[h, here], PATHS[:, h + 1]]
    return {
        **{"Q_hat": Q, "b": b, "V_hat": V, "pi": pi + 1, "V_pi": V_pi},
        **{"w_hat": [*map(names.of, w_hat)], "w_true": [*map(names.of, w)], "E_k": chances},
        "Lambda": [*map(names.of, Lambda)],
        "radius": np.sqrt(np.einsum("hi,hij,hj->h", error, Lambda, error)).max(),
    }


def constants(K, scale=1):
    L = evaluate(lsvi_bounds.log_term, d=d, H=H, K=K, delta=0.6)
    beta = scale * evaluate(lsvi_bounds.radius, d=d, H=H, L=L)
    sizes = {symbols.H: H, symbols.K: K, lsvi_bounds.d: d, symbols.delta: 0.6}
    return sizes | {symbols.L: L, lsvi_bounds.beta: beta}


def world_of(runs, names, world):
    """`runs[ω][k]` is a plan."""
    tables = {x: np.array([[each[x] for each in run] for run in runs]) for x in runs[0][0]}
    world["G_5"] = lookup(tables.pop("radius").max(axis=1) <= world[lsvi_bounds.beta])
    world["E_k"] = law(tables.pop("E_k").swapaxes(0, 1))
    world |= {x: lookup(np.moveaxis(t, [0, 1], [-1, -2]), strict=1) for x, t in tables.items()}
    matrix = world["Lambda"]
    world |= {
        "Lambda": lambda h, k, omega: np.where(k >= 1, matrix(h, k, omega), np.nan),
        **{"P": law(MDP.transitions, strict=1), "r": lookup(MDP.rewards, strict=1)},
        **{"V_star": lookup(rb.solve(MDP).V, strict=1), "state": lookup(PATHS.T + 1, strict=1)},
        "phi": lookup([[names.of(x) for x in state] for state in PHI]),
        "dot": names.function(np.dot),
        "length": names.function(np.linalg.norm),
        "spread": names.function(lambda x, V: np.sqrt(x @ np.linalg.solve(V, x))),
        "distance": names.function(lambda x, y, V: np.sqrt((x - y) @ V @ (x - y))),
        "updated": names.function(lambda V, x: names.of(V + np.outer(x, x))),
        "ridge": lambda size: names.of(size * np.eye(d)),
    }
    ranges = {"h": np.arange(1, H + 3), "s": [1, 2], "a": [1, 2], "path": np.arange(len(PATHS)) + 1}
    return world, ranges | {"k": np.arange(len(runs[0])) + 1, "omega": np.arange(len(runs)) + 1}


@cache
def every_run(K=2):
    names, world, runs, chances, regrets = Names(), constants(K), [], [], []
    draws, best = np.array(list(product(range(len(PATHS)), repeat=K))), rb.solve(MDP).value
    for drawn in draws:
        led_to, Lambda = np.zeros((H, S, d)), np.tile(np.eye(d), (H, 1, 1))
        run = [plan(led_to, Lambda, world[lsvi_bounds.beta], names)]
        for path in PATHS[drawn]:
            for h in range(H):
                x = PHI[path[h], run[-1]["pi"][h, path[h]] - 1]
                Lambda[h] += np.outer(x, x)
                led_to[h, path[h + 1]] += x
            run.append(plan(led_to, Lambda, world[lsvi_bounds.beta], names))
        runs.append(run)
        chances.append(np.prod([run[k]["E_k"][drawn[k]] for k in range(K)]))
        regrets.append(sum(best - MDP.start @ each["V_pi"][0] for each in run[:K]))
    world |= {"E": law(np.array(chances)), "past": past_of(draws), "draw": lookup(draws.T + 1)}
    return world_of(runs, names, world | {"R": lambda K, omega: lookup(regrets)(omega)})


def plan_from(n, P, beta, names):
    """Each pair has been tried `n` times, and has led to the states with the frequencies `P`."""
    Lambda = np.eye(d) + np.einsum("hsa,sai,saj->hij", n, PHI, PHI)
    return plan(np.einsum("hsa,hsay,sai->hyi", n, P, PHI), Lambda, beta, names)


@cache
def late_plans():
    """Some are below the cap. The data are bent, to within G₅ and beyond it."""
    rng, names, world, runs = np.random.default_rng(0), Names(), constants(10**7), []
    for bend in np.linspace(-1, 1, 41) ** 3 * 600:
        n = np.round(10 ** rng.uniform(2, 6, (H, S, A)))
        P = MDP.transitions + bend / np.sqrt(n[..., None]) * [1, -1]
        runs.append([plan_from(n, P, world[lsvi_bounds.beta], names)])
    return world_of(runs, names, world)


def test_the_backup_holds_where_the_fit_is_negative():
    """Two pairs with close features have never changed the state, so the fitted line is steep."""
    names, world, n = Names(), constants(10**7), np.zeros((H, S, A))
    n[..., 1], stayed = 5e6, np.broadcast_to(np.eye(S)[:, None], (H, S, A, S))
    unlucky = plan_from(n, stayed, world[lsvi_bounds.beta], names)
    assert unlucky["Q_hat"].min() == 0
    for statement in lsvi.backup, lsvi.plan_floor:
        require(statement, *world_of([[unlucky]], names, dict(world)))


ON_THE_EVENT = ["covered", "surplus_floor", "two_bonuses", "optimism", "certificate"]


@pytest.mark.parametrize("name", STATEMENTS)
def test_it_holds_over_every_run(name):
    require(STATEMENTS[name], *every_run())


@pytest.mark.parametrize(
    "name", [*ON_THE_EVENT, "on_regression", "backup", "linear", "plan_floor", "plan_ceiling"]
)
def test_it_holds_late_in_a_run(name):
    require(getattr(lsvi, name), *late_plans())


@pytest.mark.parametrize("name", ON_THE_EVENT[:4])
def test_these_plans_show_that_the_event_is_needed(name):
    world, ranges = late_plans()
    always = world | {"G_5": lambda omega: np.ones(np.shape(omega))}
    assert cases_of(getattr(lsvi, name), always, ranges)[1]


def test_the_lemmas_about_any_plan_hold_of_these():
    world, ranges = late_plans()
    require(episodic.overestimate, world, ranges)
    require(episodic.any_plan, world | {"G_0": world["G_5"]}, ranges)
    always = world | {"G_0": lambda omega: np.ones(np.shape(omega))}
    assert cases_of(episodic.any_plan, always, ranges)[0] == 0


@pytest.mark.parametrize("lemma", ["large_level", "large_radius", "small_net", "large_enough"])
def test_the_radius_is_large_enough_at_any_size(lemma):
    for size, stages, K, delta in product([1, 3, 10**4], [1, 50], [1, 10**12], [0.999, 1e-9]):
        L = np.log(9.0 * size * stages * K / delta)
        world = {symbols.H: stages, symbols.K: K, symbols.delta: delta, symbols.L: L}
        world |= {lsvi_bounds.d: size, lsvi_bounds.beta: 3 * size * stages * np.sqrt(L)}
        require(getattr(lsvi, lemma), world, {})


def test_the_theorem_takes_from_ucbvi_only_that_the_plan_is_greedy():
    trusted = set(lsvi.lsvi_regret.beneath.trusted)
    own = "level risk few_visits bonus backup unvisited largest greedy plan_ends".split()
    assert [x for x in own if getattr(episodic, x) in trusted] == own[-3:]


def test_a_toolkit_lends_its_statements_and_its_notation():
    text = "show spread(phi(s,a), Lambda(h,k)) beta >= b(h,s,a)\n by bonus"
    assert check.prove(lsvi, "given h <= H\n" + text).rests_on == {"LSVI-UCB's bonus"}
    assert lsvi.THEORY.lineage == [
        probability.THEORY,
        episodic.THEORY,
        matrices.THEORY,
        lsvi.THEORY,
    ]


def test_a_toolkit_cannot_give_a_name_a_second_meaning():
    letters, facts = (Theory("other", __name__, parent=probability.THEORY) for _ in range(2))
    letters.declare({"r": symbols.T})
    facts.state("let x real\n# a square\nfact greedy: x^2 >= 0   for all x")
    for toolkit, name in (letters, "r"), (facts, "greedy"):
        with pytest.raises(ValueError, match=f"give {name} different meanings"):
            Theory("both", __name__, parent=episodic.THEORY, toolkit=toolkit)
    with pytest.raises(ValueError, match="must build on an ancestor"):
        Theory("both", __name__, parent=matrices.THEORY, toolkit=lsvi.THEORY)
