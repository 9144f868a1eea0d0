"""The statements of linear algebra hold on random matrices, and LinUCB's on every run of a game."""

from functools import cache
from itertools import product

import numpy as np
import pytest
from facts_on_arrays import altered, cases_of, law, lookup, require, statements_in

from regretbook import symbols
from regretbook.linear import bounds
from regretbook.linear.theory import linucb, matrices

ALGEBRA, LINUCB = statements_in(matrices), statements_in(linucb)


class Names:
    """The theories name each vector and matrix by a number. Here it is a place in a list."""

    def __init__(self):
        self.things, self.numbers = [], {}

    def __call__(self, thing):
        key = thing.shape, (thing.round(10) + 0.0).tobytes()
        if key not in self.numbers:
            self.numbers[key] = len(self.things)
            self.things.append(thing)
        return self.numbers[key]

    def of_each(self, array, axes):
        shape = array.shape[:axes]
        return np.reshape([self(array[at]) for at in np.ndindex(shape)], shape)

    def table(self, function):
        @cache
        def entry(*names):
            return (
                np.nan if np.isnan(names).any() else function(*(self.things[int(x)] for x in names))
            )

        return np.vectorize(entry, otypes=[float])

    def algebra(self, d):
        formulas = {
            "dot": np.dot,
            "length": np.linalg.norm,
            "spread": lambda x, V: np.sqrt(x @ np.linalg.solve(V, x)),
            "distance": lambda y, z, V: np.sqrt((y - z) @ V @ (y - z)),
            "form": lambda z, y, V: z @ V @ y,
            "det": np.linalg.det,
            "trace": np.trace,
            "minus": lambda y, z: self(y - z),
            "updated": lambda V, x: self(V + np.outer(x, x)),
        }
        ridge = np.vectorize(lambda size: self(size * np.eye(d)), otypes=[float])
        return {name: self.table(f) for name, f in formulas.items()} | {"ridge": ridge, bounds.d: d}


def designs(x, ridge):
    """Return V₁, V₂, … for the vectors `x[..., t, :]`."""
    squares = x[..., None] * x[..., None, :]
    before = np.concatenate([0 * squares[..., :1, :, :], squares], axis=-3).cumsum(axis=-3)
    return ridge * np.eye(x.shape[-1]) + before


def some(names, d, rng):
    """Return the names of a few random vectors, and of a few positive definite matrices."""
    roots = rng.normal(size=(3, d, d)) * np.array([0.1, 0.4, 1])[:, None, None]
    squares = roots @ roots.transpose(0, 2, 1) + 0.05 * np.eye(d)
    return names.of_each(rng.normal(size=(4, d)), 1), names.of_each(squares, 1)


@cache
def a_sequence(d, ridge):
    names, rng, T = Names(), np.random.default_rng(d), 12
    x = rng.normal(size=(T, d))
    x *= rng.choice([0.5, 1, 1, 1], (T, 1)) / np.linalg.norm(x, axis=1, keepdims=True)
    world = names.algebra(d) | {
        "x": lookup(names.of_each(x, 1), strict=1),
        "V": lookup(names.of_each(designs(x, ridge), 1), strict=1),
    }
    vectors, squares = some(names, d, rng)
    rounds = {"t": np.arange(1, T + 2), "m": np.arange(T + 2), "T": np.arange(1, T + 1)}
    return world, rounds | {"lambda": [ridge]}, dict.fromkeys("xyz", vectors) | {"V": squares}


@pytest.mark.parametrize(("d", "ridge"), [(1, 1.0), (2, 0.1), (5, 3.0)])
@pytest.mark.parametrize("name", ALGEBRA)
def test_it_holds_on_random_matrices(name, d, ridge):
    world, ranges, things = a_sequence(d, ridge)
    require(ALGEBRA[name], world, ranges if ALGEBRA[name].tables else ranges | things)


@cache
def every_run(ridge, delta, sigma=0.7, T=7):
    """Each noise is ±σ, which is σ-subgaussian, so there are 2ᵀ runs.

    The first arm is pulled first, and the last arm is the best.
    """
    names, phi = Names(), np.array([[1, 0], [0.6, 0.7], [-0.5, 0.2]])
    theta, B, eta = np.array([-0.3, 0.4]), 0.5, sigma * np.array(list(product([-1, 1], repeat=T)))
    x, theta_hat, S = np.zeros((3, len(eta), T, 2))
    r, rho = np.zeros((2, len(eta), T))
    for t in range(T):
        V = designs(x, ridge)[:, t]
        inverse, S[:, t] = np.linalg.inv(V), (eta[..., None] * x).sum(axis=1)
        theta_hat[:, t] = np.einsum("wij,ws,wsj->wi", inverse, r, x)
        rho[:, t] = sigma * np.sqrt(np.log(np.linalg.det(V / ridge) / delta**2))
        widths = np.sqrt(np.einsum("ai,wij,aj->wa", phi, inverse, phi))
        indices = theta_hat[:, t] @ phi.T + (rho[:, t, None] + ridge**0.5 * B) * widths
        x[:, t] = phi[indices.argmax(axis=1)]
        r[:, t] = x[:, t] @ theta + eta[:, t]
    V = designs(x, ridge)
    good = (np.einsum("wti,wtij,wtj->wt", S, np.linalg.inv(V[:, :T]), S) <= rho**2).all(axis=1)
    regret = lookup(T * (phi @ theta).max() - (x @ theta).sum(axis=1))
    tables = {"x": x, "V": V, "S": S, "theta_hat": theta_hat}
    tables = {name: names.of_each(table, 2) for name, table in tables.items()}
    tables |= {"r": r, "eta": eta, "rho": rho, "beta": rho + ridge**0.5 * B}
    world = {
        **names.algebra(2),
        **{name: lookup(table.T, strict=1) for name, table in tables.items()},
        **{symbols.T: T, symbols.A: 3, symbols.delta: delta, symbols.sigma: sigma},
        **{bounds.B: B, bounds.ridge: ridge, linucb.theta: names(theta)},
        linucb.a_star: (phi @ theta).argmax() + 1,
        **{"phi": lookup(names.of_each(phi, 1), strict=1), "G": lookup(good.astype(int))},
        "E": law(np.full(len(eta), 1 / len(eta))),
        "R": lambda t, omega: np.where(t == T, regret(omega), np.nan),
    }
    vectors, squares = some(names, 2, np.random.default_rng(0))
    ranges = {"t": np.arange(1, T + 3), "m": np.arange(T + 2), "a": np.arange(1, 5)}
    ranges |= {"omega": np.arange(1, len(eta) + 1), "M": squares}
    return world, ranges | dict.fromkeys("uyz", vectors)


@pytest.mark.parametrize(("ridge", "delta"), [(1, 0.5), (2.5, 0.8), (20, 1)])
@pytest.mark.parametrize("name", LINUCB)
def test_it_holds_over_every_run(name, ridge, delta):
    require(LINUCB[name], *every_run(ridge, delta))


def test_the_good_event_fails_often_enough_to_test_its_bound():
    tighter = altered(linucb.self_normalised, symbols.delta, symbols.delta / 2)
    assert cases_of(tighter, *every_run(20, 1))[1]


def test_no_allowance_is_claimed_for_a_delta_above_1():
    """The square of the first would be negative."""
    world, ranges = every_run(20, 1)
    assert cases_of(linucb.allowance, world | {symbols.delta: 1.1}, ranges) == (0, 0)
