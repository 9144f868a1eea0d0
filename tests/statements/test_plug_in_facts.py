"""The plug-in's statements hold over every sample of a tiny MDP, and on many large samples."""

from functools import cache
from itertools import product

import numpy as np
import pytest
from facts_on_arrays import altered, cases_of, law, lookup, parts_of, require
from sympy import Rational

import regretbook as rb
from regretbook import symbols
from regretbook.check.chance import omega, spare
from regretbook.discounted import bounds, plug_in_bounds
from regretbook.discounted.theory import plug_in as theory

NAMES = theory.THEORY.names
OF_THE_STACK = {"independent_samples", "sampled", "empirical"}


def count(n):
    return np.arange(1, n + 1)


def world_of(P, r, gamma, P_hat, chances, n, L):
    """`P_hat` has an empirical kernel for each outcome. Value iteration solves them all at once."""
    (S, A), Lambda, kernels = r.shape, 1 / (1 - gamma), np.concatenate([[P], P_hat])
    values = np.zeros(kernels.shape[:-1])
    for _ in range(int(35 * Lambda)):
        values = r + gamma * np.einsum("wsay,wy->wsa", kernels, values.max(axis=-1))
    Q, Q_hat, V = values[0], values[1:], values[0].max(axis=-1)
    sigma = np.sqrt((P * (V - (P @ V)[..., None]) ** 2).sum(axis=-1))
    noise, b = abs((P_hat - P) @ V), sigma * np.sqrt(2 * L / n) + 2 * Lambda * L / (3 * n)
    errors = abs(Q_hat - Q).reshape(len(P_hat), -1)
    potential = errors + np.sqrt(L / (Lambda * n)) * Q.ravel() ** 2
    (s_bar, a_bar), (s_top, a_top) = (np.divmod(x.argmax(axis=1), A) for x in (errors, potential))
    random = {
        **{"Q_hat": Q_hat, "V_hat": Q_hat.max(axis=-1), "pi_hat": Q_hat.argmax(axis=-1) + 1},
        **{"s_bar": s_bar + 1, "a_bar": a_bar + 1, "s_top": s_top + 1, "a_top": a_top + 1},
        "error": errors.max(axis=1),
        "G_1": (noise <= Lambda * np.sqrt(L / (2 * n))).all(axis=(1, 2)),
        "G_2": ((noise <= b) & ((P - P_hat) @ V**2 <= 2 * Lambda * b)).all(axis=(1, 2)),
    }
    world = {
        **{name: lookup(np.moveaxis(table, 0, -1)) for name, table in random.items()},
        **{bounds.gamma: gamma, bounds.Lambda: Lambda, symbols.n: n, symbols.L: L},
        **{symbols.S: S, symbols.A: A, symbols.delta: 3 * S * A * np.exp(-L)},
        **{"r": lookup(r), "Q_star": lookup(Q), "V_star": lookup(V), "sigma": lookup(sigma)},
        **{"pi_star": lookup(Q.argmax(axis=1) + 1), "f": np.cos},
        **{"P": law(P), "P_hat": law(np.moveaxis(P_hat, 0, 2)), "E": law(chances)},
    }
    ranges = {"s": count(S), "a": count(A), "y": count(S), omega: count(len(P_hat))}
    return world, ranges | {"u": [0.1, 0.3, 0.5, 1], "B": [0.5, 1, 2]}


@cache
def every_sample(n=2, L=0.06):
    """Part j of the outcome has a bit for each of the four pairs. L is small enough for step 2."""
    P = np.array([[[0.5, 0.5], [0.45, 0.55]], [[0.55, 0.45], [0.48, 0.52]]])
    stack = (np.arange(16**n)[:, None] >> np.arange(4 * n) & 1).reshape(-1, n, 2, 2)
    chances = np.where(stack, P[..., 1], P[..., 0]).prod(axis=(1, 2, 3))
    P_hat = np.eye(2)[stack].mean(axis=1)
    world, ranges = world_of(P, np.array([[0.1, 0], [1, 0.9]]), 0.5, P_hat, chances, n, L)
    world |= {"stack": lookup(stack.transpose(2, 3, 1, 0) + 1), "parts": parts_of(4)}
    return world, ranges | {"j": count(n), **dict.fromkeys(spare, [0, 1])}


@cache
def many_samples(L, n=1000, runs=400):
    """The states are sticky and the actions nearly tied, so the values vary and π̂ often errs."""
    rng = np.random.default_rng(0)
    P = 0.8 * np.eye(3)[:, None] + 0.2 * rng.dirichlet([20] * 3, (3, 2))
    r, P_hat = np.array([[0, 0], [0.5, 0.5], [1, 1]]), rng.multinomial(n, P, (runs, 3, 2)) / n
    return world_of(P, r, 0.9, P_hat, np.full(runs, 1 / runs), n, L)


@cache
def one_random_pair(L, is_last, n=6):
    """Only the first pair moves, or the last. With three values, an undershoot needs no noise."""
    P, r = np.eye(3)[:, None].repeat(2, axis=1), np.array([[0, 0], [0.5, 0.5], [1, 1]])
    pair = (2, 1) if is_last else (0, 0)
    P[pair] = 0.6, 0.1, 0.3
    stacks = np.array(list(product(range(3), repeat=n)))
    seen, which = np.unique(np.eye(3)[stacks].mean(axis=1), axis=0, return_inverse=True)
    P_hat = np.tile(P, (len(seen), 1, 1, 1))
    P_hat[:, *pair] = seen
    return world_of(P, r, 0.5, P_hat, np.bincount(which, P[pair][stacks].prod(axis=1)), n, L)


@pytest.mark.parametrize("name", NAMES)
def test_it_holds_over_every_sample(name):
    require(NAMES[name], *every_sample())


@pytest.mark.parametrize("name", [name for name in NAMES if name not in OF_THE_STACK])
def test_it_holds_of_large_samples(name):
    found = [cases_of(NAMES[name], *many_samples(L)) for L in (0.02, 0.5, 2, 6)]
    cases, broken = np.sum(found, axis=0)
    assert cases and not broken


@pytest.mark.parametrize("name", ["on_hoeffding", "off_hoeffding", "on_bernstein", "off_bernstein"])
def test_an_event_is_what_its_facts_say(name):
    """L rises in small steps, so that each event only just holds, and only just fails."""
    worlds = product(np.geomspace(0.005, 2, 25), [False, True])
    cases, broken = np.sum([cases_of(NAMES[name], *one_random_pair(*x)) for x in worlds], axis=0)
    assert cases and not broken


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("accurate", plug_in_bounds.error, plug_in_bounds.error / 50),
        ("crude", plug_in_bounds.crude, plug_in_bounds.crude / 50),
        ("recursion", bounds.gamma, Rational(1, 2)),
        ("one_step", bounds.Lambda, Rational(1)),
    ],
)
def test_a_stronger_statement_would_fail(name, old, new):
    assert cases_of(altered(NAMES[name], old, new), *many_samples(6))[1]


@pytest.mark.parametrize("seed", range(20))
def test_the_variance_lemma_holds_for_any_policy(seed):
    rng = np.random.default_rng(seed)
    gamma, policy, states = 1 - 10 ** rng.uniform(-3, 0), rng.integers(2, size=4), np.arange(4)
    stay = 1 - (1 - gamma) * rng.random()
    P = stay * np.eye(4)[:, None] + (1 - stay) * rng.dirichlet([0.3] * 4, (4, 2))
    V = rb.evaluate_policy(rb.DiscountedMDP(P, rng.integers(2, size=(4, 2)), gamma), policy)
    sigma = np.sqrt((P * (V - (P @ V)[..., None]) ** 2).sum(axis=-1))
    onward = np.linalg.solve(np.eye(4) - gamma * P[states, policy], sigma[states, policy])
    bound = symbols.evaluate(plug_in_bounds.deviations, Lambda=1 / (1 - gamma))
    assert (sigma + gamma * P @ onward).max() <= bound


def test_the_theorem_s_samples_give_its_accuracy():
    sizes = plug_in_bounds.sizes(rb.instances.river_swim(), 1, delta=0.1)
    assert sizes["L"] == pytest.approx(np.log(360))
    n = symbols.evaluate(plug_in_bounds.samples, epsilon=0.3, **sizes)
    assert symbols.evaluate(plug_in_bounds.error, **sizes | {"n": n}) == pytest.approx(0.3)
