"""The statements about SquareCB hold exactly, over every run of a small game."""

from functools import cache
from itertools import product

import numpy as np
import pytest
from facts_on_arrays import altered, cases_of, law, lookup, past_of, require, statements_in

from regretbook import symbols
from regretbook.contextual import bounds, theory
from regretbook.contextual.loop import weigh

STATEMENTS = statements_in(theory)
# Each is (functions, 2 contexts, arms), and its first function is the truth.
CLASSES = {
    "random": np.random.default_rng(0).uniform(0.05, 0.95, (3, 2, 3)),
    "opposed": np.array([[[0.9, 0.1], [0.2, 0.8]], [[0, 1], [1, 0]]]),
    "only the truth": np.array([[[0.9, 0.1], [0.2, 0.8]]]),
}
T = 3


def last(table):
    return lookup(np.moveaxis(table, 0, -1), strict=table.ndim - 1)


@cache
def every_run(name, factor=1, first=0):
    """The context is the last reward. With `first` 1, the oracle's class lacks the truth."""
    truth, F, A = CLASSES[name][0], CLASSES[name][first:], CLASSES[name].shape[2]
    B = 2 * np.log(max(len(F), 2))
    draws = np.array(list(product(range(2 * A), repeat=T)))
    arms, r = np.divmod(draws, 2)
    contexts = np.pad(r[:, :-1], [(0, 0), (1, 0)])
    mu, losses = truth[contexts], (F[:, contexts, arms] - r) ** 2
    w = np.exp(-(losses.cumsum(axis=2) - losses) / 2)[..., None]
    mu_hat = (w * F[:, contexts]).sum(axis=0) / w.sum(axis=0)
    if name == "only the truth":
        # This oracle always says ½. It loses ¼ in each round, and the truth as little as 0.1².
        mu_hat, B = np.full(mu.shape, 0.5), T * (0.25 - 0.1**2)
    gamma = factor * 2 * np.sqrt(A * T / B)
    p, top = np.empty(mu.shape), mu_hat.max(axis=2)
    for at in np.ndindex(draws.shape):
        weigh(mu_hat[at], gamma, p[at])
    pulled, paid = np.take_along_axis(p, arms[..., None], 2)[..., 0], truth[contexts, arms]
    chances = (pulled * np.where(r, paid, 1 - paid)).prod(axis=1)
    tables = {"mu": mu, "mu_hat": mu_hat, "p": p, "r": r, "arm": arms + 1, "top": top}
    tables |= {"best": mu.argmax(axis=2) + 1, "mu_star": mu.max(axis=2)}
    tables |= {"gap": top[..., None] - mu_hat, "level": 1 / p.max(axis=2)}
    tables |= {"R": (mu.max(axis=2) - paid).cumsum(axis=1)}
    tables |= {"least_loss": losses.cumsum(axis=2).min(axis=0)}
    world = {symbols.T: T, symbols.A: A, bounds.B: B, bounds.gamma: gamma}
    world |= {"E": law(chances), "past": past_of(draws)} | {k: last(x) for k, x in tables.items()}
    ranges = {"t": np.arange(1, T + 2), "omega": np.arange(1, len(draws) + 1)}
    ranges |= dict.fromkeys("ab", np.arange(1, A + 2))
    X = [np.cos(np.arange(A)[:, None] + draws[:, :t].sum(axis=1)) for t in range(T + 1)]
    X.append(np.vstack([X[0][:-1], X[1][-1]]))  # Only the last arm's entry sees the first draw.
    return world, ranges | {"X": [*map(lookup, X)]}


@pytest.mark.parametrize("functions", CLASSES)
@pytest.mark.parametrize("name", STATEMENTS)
def test_it_holds_over_every_run(name, functions):
    require(STATEMENTS[name], *every_run(functions))


@pytest.mark.parametrize("factor", [0.1, 3, 100])
@pytest.mark.parametrize("lemma", [theory.one_round, theory.any_gamma], ids=lambda x: x.name)
def test_it_holds_at_other_gammas(lemma, factor):
    require(lemma, *every_run("opposed", factor))


def test_without_realisability_only_the_estimation_error_is_lost():
    world = every_run("opposed", first=1)
    require(theory.oracle, *world)
    require(theory.one_round, *world)
    assert cases_of(theory.realisable, *world)[1] and cases_of(theory.estimation, *world)[1]


def test_one_round_needs_its_error():
    right = theory.one_round.statement.rhs
    without = altered(theory.one_round, right, (symbols.A - 1) / bounds.gamma)
    assert cases_of(without, *every_run("opposed", 3))[1]
