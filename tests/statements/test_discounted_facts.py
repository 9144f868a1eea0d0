"""The statements about discounted MDPs hold exactly: in known models, over runs and over stacks."""

from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np
import pytest
from facts_on_arrays import cases_of, law, lookup, require
from scipy.stats import binom

import regretbook as rb
from regretbook import symbols
from regretbook.check.chance import omega, spare
from regretbook.discounted import bounds, theory
from regretbook.discounted.planning import optimistic_model, policy_iteration, policy_values
from regretbook.discounted.theory import escapes, rmax
from regretbook.instances import ledge

NAMES, GAMMA = theory.THEORY.names, 0.8
ON_MODELS = """horizon kernel action_value value values action_values optimal largest induced_reward
induced_kernel induced_mean absorbing escape present follows learner_bellman next_history
induced_bellman optimism explore_or_exploit""".split()
ON_RUNS = """learner_values losses state_known settled regret regret_by_losses losses_by_mistakes
samples_kept kept_known escape_chance""".split()
ON_STACKS = """independent_rewards independent_states sampled_reward sampled_state estimated_reward
estimated_kernel on_rewards on_sets off_accurate overcounted one_reward one_set
close_rows""".split()
SIZES = "level", "enough_samples", "long_window"


def count(n):
    return np.arange(1, n + 1)


def models(kernels, rewards, policies, gamma=GAMMA):
    """MDPs and policies are numbered from 1. Each MDP's optimal policy comes after those given."""
    P, r = np.array(kernels, float), np.array(rewards, float)
    best = [policy_iteration(*model, gamma).policy for model in zip(P, r, strict=True)]
    every = np.array([*policies, *best])
    V = np.array([[policy_values(*x, gamma, pi) for pi in every] for x in zip(P, r, strict=True)])
    world = {
        **{bounds.gamma: gamma, bounds.Lambda: 1 / (1 - gamma), theory.size: P.shape[-1]},
        **{"P": law(P), "chance": lookup(P), "r": lookup(r), "act": law(every), "V": lookup(V)},
        "Q": lookup(r[:, None] + gamma * np.einsum("msay,mpy->mpsa", P, V)),
        "best": lookup(len(policies) + count(len(P))),
        "worst": lookup((V[:, None] - V).argmax(axis=-1) + 1),
        **{"f": np.cos, theory.M: 1},
    }
    ranges = {
        **dict.fromkeys([theory.M, theory.M_hat], count(len(P))),
        **dict.fromkeys([theory.s, theory.y], count(P.shape[-1])),
        **{theory.a: count(P.shape[2]), theory.pi: count(len(every))},
    }
    return world, ranges


def chance_of_escape(P, policy, known, steps):
    """Return p[n, s] for n from 0, by powers of the kernel inside the known pairs."""
    inside = np.einsum("sa,say->sy", policy * known, P)
    stays = [np.linalg.matrix_power(inside, n).sum(axis=1) for n in range(steps + 1)]
    return (1 - np.array(stays)).clip(0, 1)


@cache
def before_an_escape():
    """MDP 2 is induced from 1. A history is its last two states, on which later play depends."""
    rng, known = np.random.default_rng(0), np.array([[1, 1], [1, 0], [0, 1], [0, 0]], bool)
    P = np.concatenate([rng.dirichlet([1] * 3, (4, 2)), np.zeros((4, 2, 1))], axis=-1)
    r, policy = rng.random((4, 2)) / 10, rng.dirichlet([1, 1], 4)
    induced = np.where(known[..., None], P, np.eye(4)[3]), np.where(known, r, 1)
    world, ranges = models([P, induced[0]], [r, induced[1]], [policy])

    last = np.arange(16) % 4
    after = P[last][..., last] * (last[:, None] == np.arange(16) // 4)[:, None]
    later = rng.random((16, 2))  # What the learner goes on to earn after an escape.
    kernel = np.where(known[last, :, None], after, 0)
    pays = np.where(known[last], r[last], later)
    W = policy_values(kernel, pays, GAMMA, policy[last])
    p, now = chance_of_escape(P, policy, known, 40), count(16)  # The outcome is the history.
    world |= {
        **{escapes.sink: 4, "plus": lambda *_: 2, "pi_t": lambda *_: 1},
        "is_known": lambda s, a, *_: lookup(known)(s, a),
        "p": lambda n, s, *_: lookup(p, strict=1)(n + 1, s),
        "after": lambda z, a, *_: law(np.where(known[last, :, None], after, 1 / 16))(z, a),
        "last": lambda z, *_: lookup(last + 1)(z),
        "worth": lambda z, *_: lookup(W)(z),
        "worth_of": lambda z, a, *_: lookup(pays + GAMMA * kernel @ W)(z, a),
        **{"now": lookup([now]), "W": lookup([W]), "state": lookup([last + 1])},
    }
    return world, ranges | {
        **{theory.t: [1], omega: now, escapes.z: now},
        **{theory.n: np.arange(39), symbols.H: count(40)},
    }


@cache
def every_run(m=1, steps=7):
    """R-MAX on two states. The outcome lists the next states; then play is frozen."""
    P = np.array([[[0.9, 0.1], [0.6, 0.4]], [[0.3, 0.7], [0.2, 0.8]]])
    r, runs = np.array([[0.02, 0], [0.4, 0.3]]), np.arange(2**steps)
    states = np.vstack([0 * runs, runs >> np.arange(steps)[:, None] & 1])
    actions, kept, W = np.zeros_like(states), np.zeros_like(states), np.zeros(states.shape)
    p, chances = np.zeros((5, 2, *states.shape)), np.ones(len(runs))

    @cache
    def plan(samples):
        seen, known = np.zeros_like(P), np.zeros((2, 2), bool)
        for (s, a), ys in samples:
            seen[s, a], known[s, a] = np.bincount(ys, minlength=2) / len(ys), len(ys) == m
        policy = policy_iteration(*optimistic_model(seen, r, GAMMA, known), GAMMA).policy
        return policy, chance_of_escape(P, policy, known, 4)

    for run in runs:
        samples = {}
        for t, s in enumerate(states[:, run]):
            policy, p[:, :, t, run] = plan(tuple(samples.items()))
            a = actions[t, run] = policy[s].argmax()
            kept[t, run] = sum(map(len, samples.values()))
            if t < steps:
                samples[s, a] = (*samples.get((s, a), ()), states[t + 1, run])[:m]
                chances[run] *= P[s, a, states[t + 1, run]]
        W[steps, run] = policy_values(P, r, GAMMA, policy)[s]
    past = runs % 2 ** np.arange(steps + 1)[:, None]
    given = (past[..., None] == past[:, None]) * chances
    given /= given.sum(axis=-1, keepdims=True)
    for t in reversed(range(steps)):
        W[t] = given[t] @ (r[states[t], actions[t]] + GAMMA * W[t + 1])

    world, _ = models([P], [r], [])
    gaps = policy_iteration(P, r, GAMMA).gaps[states, actions]
    world |= {
        **{symbols.T: steps, symbols.H: 3, symbols.epsilon: 0.1},
        **{symbols.m: m, symbols.S: 2, symbols.A: 2},
        **{"state": lookup(states + 1), "action": lookup(actions + 1), "W": lookup(W)},
        **{"kept": lookup(kept), "R": lookup(gaps.cumsum(axis=0)), "X": lookup(W[0] * states[1])},
        "E": law(chances),
        **{"E_t": law(given), "past": lookup(past + 1), "p": lambda n, *at: lookup(p)(n + 1, *at)},
    }
    ranges = {theory.t: count(steps - 2), omega: runs + 1, spare[1]: np.arange(3)}
    return world, ranges | {theory.losses_by_mistakes.notation["N"]: np.arange(steps + 1)}


@cache
def every_stack(m=5, L=0.7):
    """One pair of three states. MDP 1 is the true one, and 1 + ω is estimated from outcome ω."""
    P, r = np.array([0.4, 0.4, 0.2]), 0.4
    draws = np.array(list(product(range(6), repeat=m))).T
    states, rewards = np.divmod(draws, 2)
    seen = (states[..., None] == range(3)).mean(axis=0)
    sets = np.array(list(product([0, 1], repeat=3)))[1:]
    x, outcomes = np.sqrt(L / (2 * m)), count(6**m)
    good = (abs(rewards.mean(axis=0) - r) <= x) & (abs(seen - P).sum(axis=1) <= 2 * x)

    def parts(first, last, omega):
        places = 6 ** np.arange(m)[::-1]
        stays = (first[..., None] <= count(m)) & (count(m) <= last[..., None])
        return 1 + (draws.T[omega - 1] * stays) @ places

    def by_mdp(table):
        return lambda M, s, a, *y: lookup(table)(M, *y)

    def by_entry(table):
        return lambda s, a, *at: lookup(table)(*at)

    kernels = np.vstack([P, seen])
    world = {
        **{theory.M: 1, theory.size: 3, symbols.S: 3, symbols.A: 1, symbols.m: m, symbols.L: L},
        "E": law((P[states] * np.where(rewards, r, 1 - r)).prod(axis=0)),
        **{"reward": by_entry(rewards), "stack": by_entry(states + 1), "parts": parts},
        **{"estimate": lambda omega: omega + 1, "r": by_mdp([r, *rewards.mean(axis=0)])},
        **{"chance": by_mdp(kernels), "P": lambda M, s, a: law(kernels)(M), "f": np.cos},
        **{"member": lookup(sets), "too_often": by_entry(np.maximum((seen > P) @ [4, 2, 1], 1))},
        "G_1": lookup(good),
    }
    ranges = {theory.s: [1], theory.a: [1], theory.y: count(3), theory.U: count(6), omega: outcomes}
    return world, ranges | {rmax.j: count(m), **dict.fromkeys(spare, [0, 1])}


@cache
def random_estimates(L, m=5, S=3, A=2, runs=1500):
    """With several pairs and a small L, the good event often fails at one place alone."""
    rng, x = np.random.default_rng(0), np.sqrt(L / (2 * m))
    P, r = rng.dirichlet([9] * S, (S, A)), rng.uniform(0.3, 0.7, (S, A))
    seen, paid = rng.multinomial(m, P, (runs, S, A)) / m, rng.binomial(m, r, (runs, S, A)) / m
    good = (abs(paid - r) <= x) & (abs(seen - P).sum(axis=-1) <= 2 * x)
    kernels, too_often = np.concatenate([[P], seen]), (seen > P) @ [4, 2, 1]
    world = {
        **{theory.M: 1, theory.size: S, symbols.S: S, symbols.A: A, symbols.m: m, symbols.L: L},
        **{"estimate": lambda omega: omega + 1, "r": lookup([r, *paid])},
        **{"chance": lookup(kernels), "P": law(kernels), "G_1": lookup(good.all(axis=(1, 2)))},
        "member": lookup(list(product([0, 1], repeat=S))[1:]),
        "too_often": lookup(np.moveaxis(too_often, 0, -1)),
    }
    return world, {"s": count(S), "a": count(A), "y": count(S), "U": count(7), omega: count(runs)}


@pytest.mark.parametrize("name", ["on_rewards", "on_sets", "off_accurate", "overcounted"])
def test_the_good_event_is_what_its_facts_say(name):
    for L in 1, 1.5, 2.2:
        require(NAMES[name], *random_estimates(L))


def test_every_fact_is_tested_here():
    tested = {*ON_MODELS, *ON_RUNS, *ON_STACKS, *SIZES, "plans", "chances"}
    assert {name for name, x in NAMES.items() if x.uses is None} <= tested


@pytest.mark.parametrize("name", ON_MODELS)
def test_it_holds_of_a_model_and_the_one_that_it_induces(name):
    require(NAMES[name], *before_an_escape())


@pytest.mark.parametrize("name", ON_RUNS)
def test_it_holds_over_every_run(name):
    require(NAMES[name], *every_run())
    require(NAMES[name], *every_run(m=2))


def test_a_quantity_is_its_own_mean_only_once_it_is_known():
    assert cases_of(replace(theory.settled, premises=()), *every_run())[1]


@pytest.mark.parametrize("name", ON_STACKS)
def test_it_holds_over_every_stack(name):
    require(NAMES[name], *every_stack())


@pytest.mark.parametrize("name", ["simulation_above", "simulation", "simulation_optimal"])
def test_the_simulation_lemma_is_nearly_exact_for_a_slow_leak(name):
    kernels = [[[[1 - leak, leak]], [[0, 1]]] for leak in (0, 0.001)]
    world, ranges = models(kernels, [[[1], [0]], [[0.999], [0]]], [])
    ranges |= {bounds.alpha: [0.00098, 0.001], bounds.beta: [0.00196, 0.002]}
    cases, broken = cases_of(NAMES[name], world, ranges | {theory.M: [1], theory.M_hat: [2]})
    assert cases and not broken
    assert cases_of(replace(NAMES[name], premises=()), world, ranges)[1]


@pytest.mark.parametrize("name", SIZES)
def test_the_theorem_s_sizes_are_those_that_the_chapter_runs(name):
    for epsilon in 0.5, 0.3, 0.1:
        sizes = bounds.rmax_sizes(ledge(), epsilon=epsilon)
        require(NAMES[name], {x: sizes[x.name] for x in NAMES[name].statement.free_symbols}, {})


def test_the_package_s_r_max_plans_in_the_optimistic_model():
    """The MDP is deterministic, so one sample is the truth. Bits name a policy's actions."""
    P, r = np.eye(3)[[[0, 1], [0, 2], [1, 2]]], np.array([[0.3, 0], [0, 0.1], [0.2, 0.9]])
    run = rb.trace(rb.DiscountedMDP(P, r, GAMMA), rb.RMax(1), 15, checkpoints=range(16))
    best = [policy_iteration(*optimistic_model(P, r, GAMMA, x > 0), GAMMA) for x in run.counts]
    played, planned = run.policy[..., 1], np.array([x.policy[:, 1] for x in best])
    world = {
        **{"estimate": lambda _: 0, "plus": lambda M, t, _: t, "best": lookup(planned @ [1, 2, 4])},
        "pi_t": lambda t, _: lookup(played @ [1, 2, 4])(t),
    }
    assert len(np.unique(played, axis=0)) > 2
    require(theory.plans, world, {theory.t: count(16), omega: [1]})


def trials(chances, p, K=200):
    """Every trial has the conditional chance p. The outcome is the number of successes, plus 1.

    It forgets their order, so it cannot show when a trial is settled, and takes that on trust.
    """
    world = {
        **{"E": law(chances), "past": lambda _, omega: omega},
        "E_t": lambda *_: (np.array([1, K + 1]), np.array([1 - p, p])),
    }
    ranges = {"K": [K], "u": np.arange(1, 17) / 2 - 0.01, "i": [1], "H": [1], "k": count(K)}
    Z = [lambda k, omega, size=size: size * (k < omega) for size in (1, 2)]
    return theory.chances, world, ranges | {"Z": Z, omega: count(K + 1)}


@pytest.mark.parametrize("p", [0.001, 0.005, 0.02, 0.05, 0.1, 0.5])
def test_the_chernoff_bound_holds_for_independent_trials(p):
    require(*trials(binom.pmf(np.arange(201), 200, p), p))


def test_the_chernoff_bound_s_premises_admit_only_windows_that_do_not_overlap():
    world, ranges = every_run()
    world = world | {"Z": lambda k, omega: world["state"](2 * k + 1, omega) - 1}
    ranges = ranges | {"k": count(3), "K": [3], "u": [0.1, 1], "i": [1]}
    require(theory.chances, world, ranges | {"H": [2]})
    assert not cases_of(theory.chances, world, ranges | {"H": [1]})[0]


@pytest.mark.parametrize("heads", [0.01, 0.5])
def test_the_chernoff_bound_holds_for_one_coin_that_is_tossed_at_step_six(heads):
    """There is no step 0, so its law may be anything."""
    coin = np.array([1 - heads, heads])
    given = np.array([[[0, 1]] * 2, *[[coin] * 2] * 6, np.eye(2)])  # [t, ω, outcome]
    world = {
        "E": law(coin),
        "E_t": lambda t, omega: law(given)(t + 1, omega),
        "past": lambda t, omega: np.where(t > 6, omega, 1),
    }
    Z = [lambda _, omega: omega - 1, lambda *_: 1]
    ranges = {"K": [1, 6], "u": [0.1, 0.45, 1.4], "i": [1], "H": [1, 6], "k": count(6), "Z": Z}
    require(theory.chances, world, ranges | {omega: count(2)})


def test_the_chernoff_bound_fails_for_trials_that_one_late_coin_settles():
    all_or_none = np.array([0.5, *[0] * 199, 0.5])
    assert cases_of(*trials(all_or_none, 0.5))[1]
