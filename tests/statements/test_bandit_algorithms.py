"""Each algorithm's statements hold for the package's agent, and a near miss would be noticed."""

from functools import cache

import numpy as np
import pytest
from facts_on_arrays import around, cases_of, lookup
from scipy.stats import binom

import regretbook as rb
from regretbook import symbols
from regretbook.bandits import theory
from regretbook.bandits.stack import play_stack
from regretbook.check.front.theories import Theory
from regretbook.check.language.averages import Average

HOMES = theory.explore_then_commit, theory.ucb_sharper, theory.ucb1, theory.hoeffding_ucb
COMMIT, SHARPER, UCB1, HOEFFDING = HOMES
MEANS = np.array([0.1, 0.9])


def every_stack(T):
    stacks = (np.arange(4**T)[:, None] >> np.arange(2 * T) & 1).reshape(-1, 2, T)
    return MEANS, stacks, np.where(stacks, MEANS[:, None], 1 - MEANS[:, None]).prod(axis=(1, 2))


def long_stacks():
    """Half of the rows ignore their arm's mean, so that the good events both hold and fail."""
    rng, means = np.random.default_rng(0), np.array([0.2, 0.9, 0.5])
    paying = np.where(rng.random((24, 3, 1)) < 0.5, means[:, None], rng.random((24, 3, 1)))
    return means, rng.random((24, 3, 150)) < paying, None


def runs_of(agent, means, stacks, chances):
    """Return the world of every learner's notation, and the empirical means `[a, n, ω]`."""
    (runs, A, T), bandit = stacks.shape, rb.BernoulliBandit(means)
    traces = [play_stack(bandit, agent, 1.0 * stack) for stack in stacks]
    counts = np.array([trace.counts for trace in traces]).T
    pulls = lookup(counts, strict=2)
    regrets = lookup(np.array([trace.regret for trace in traces]).T, strict=1)
    stack = np.moveaxis(1.0 * stacks, 0, -1)
    mu_hat = stack.cumsum(axis=1) / np.arange(1, T + 1)[:, None]
    world = {
        **{symbols.A: A, symbols.T: T, symbols.Delta: np.ptp(means)},
        **{theory.mu_star: means.max(), theory.a_star: means.argmax() + 1},
        **{"mu": lookup(means, strict=1), "gap": lookup(bandit.gaps)},
        **{"stack": lookup(stack, strict=2), "mu_hat": lookup(mu_hat, strict=2)},
        "E": lambda: (np.arange(1, runs + 1), chances),
        "arm": lookup(np.diff(counts, axis=1).argmax(axis=0) + 1, strict=1),
        "pulls": lambda a, t, omega: pulls(a, t + 1, omega),
        "R": lambda t, omega: regrets(t + 1, omega),
        "outcomes": runs,
    }
    return world, mu_hat


def committing(m, *game):
    world, mu_hat = runs_of(rb.ExploreThenCommit(m), *game)
    return world | {symbols.m: m, "leader": lookup(mu_hat[:, m - 1].argmax(axis=0) + 1)}


def stopping(sigma, delta, *game):
    world, mu_hat = runs_of(rb.UCB(sigma=sigma, delta=delta), *game)
    T, L = world[symbols.T], np.log(1 / delta)
    U = mu_hat + sigma * np.sqrt(2 * L / np.arange(1, T + 1))[:, None]
    below = world[theory.mu_star] > U
    N = np.where(below.any(axis=1), below.argmax(axis=1) + 1, T)
    constants = {symbols.sigma: sigma, symbols.delta: delta, symbols.L: L}
    return world | constants | {"U": lookup(U, strict=2), "N": lookup(N, strict=1)}


def anytime(*game):
    world, _ = runs_of(rb.UCB1(), *game)

    def b(t, n):
        return np.sqrt(2 * np.log(t) / n)

    return world | {"b": b, "U_t": lambda a, n, t, omega: world["mu_hat"](a, n, omega) + b(t, n)}


def confident(delta, means, *game):
    world, mu_hat = runs_of(rb.HoeffdingUCB(delta=delta), means, *game)
    L = np.log(2 * world[symbols.A] * world[symbols.T] / delta)
    b = np.sqrt(L / (2 * np.arange(1, world[symbols.T] + 1)))[:, None]
    G = (abs(mu_hat - means[:, None, None]) <= b).all(axis=(0, 1))
    tables = {"b": lookup(b[:, 0]), "U": lookup(mu_hat + b, strict=2), "G": lookup(1 * G)}
    return world | {symbols.delta: delta, symbols.L: L} | tables


@cache
def worlds(home, are_exact):
    """A mean needs every stack of a tiny game. What holds on every run gets long runs too."""
    tiny, long = every_stack(5 if home is COMMIT else 4), long_stacks()
    exact, sampled = {
        # Both ways to tune m give 2 in the tiny game.
        COMMIT: ([(committing, 2)], [(committing, 4), (committing, 60)]),
        SHARPER: ([(stopping, 1, 1 / 16), (stopping, 1, 0.8)], [(stopping, 0.5, 0.2)]),
        UCB1: ([(anytime,)], [(anytime,)]),
        HOEFFDING: ([(confident, 1 / 4), (confident, 0.99)], [(confident, 0.5)]),
    }[home]
    if are_exact:
        return [make(*settings, *tiny) for make, *settings in exact]
    # In a game of one round, an arm is never tried.
    games = [long, every_stack(1)] if home in (UCB1, HOEFFDING) else [long]
    return [make(*settings, *game) for make, *settings in sampled for game in games]


def tally(statement, home):
    """Return how many cases meet the statement's provisos, and how many of those break it."""
    found = []
    for world in worlds(home, statement.statement.has(Average)):
        A, T = world[symbols.A], world[symbols.T]
        ranges = {
            **dict.fromkeys("njm", np.arange(1, T + 1)),
            **{"a": np.arange(1, A + 1), "t": np.arange(T + 1), "M": np.arange(T + 1)},
            **{"x": np.linspace(-1, 1, 9), "omega": np.arange(1, world["outcomes"] + 1)},
        }
        if any(statement in each.facts for each in home.THEORY.lineage):
            ranges |= {"a": around(A), "t": np.arange(-1, T + 2)}
        allowed = {x: ranges[x.name] for x in statement.for_all}
        allowed |= {x: values[values > 0] for x, values in allowed.items() if x.is_positive}
        allowed |= {x: values[values >= 0] for x, values in allowed.items() if x.is_nonnegative}
        found.append(cases_of(statement, world, allowed))
    return np.sum(found, axis=0)


def variant(home, text):
    own = Theory("variant", __name__, parent=home.THEORY)
    own.state(f"let j positive integer\n# variant\nfact variant: {text}")
    return own.names["variant"]


FOR_EVERY_LEARNER = "unit_rewards two_means small_gaps bounded_above bounded_below next_count"
STATEMENTS = [
    *((UCB1, getattr(theory, name)) for name in [*FOR_EVERY_LEARNER.split(), "worse_arms"]),
    *((home, x) for home in HOMES for x in home.THEORY.names.values() if not x.tables),
    *((HOEFFDING, x) for x in theory.widths.THEORY.names.values() if not x.tables),
]


@pytest.mark.slow
@pytest.mark.parametrize(("home", "statement"), STATEMENTS, ids=[x.name for _, x in STATEMENTS])
def test_it_holds(home, statement):
    cases, broken = tally(statement, home)
    assert cases and not broken


ROUNDS = "for all t, a with 1 <= t <= T, pulls(arm(t),t-1) >= 1"
PLAYED = "for all t, a with 1 <= t < T, pulls(arm(t+1),t) >= 1"
NEAR_MISSES = [
    (UCB1, "0 <= stack(a,j) <= 0.99   for all a, j"),
    (UCB1, "0.01 <= stack(a,j) <= 1   for all a, j"),
    (COMMIT, "pulls(a,t) <= m - 1   for all a, t with t <= A m"),
    (COMMIT, "pulls(a,t) <= m   for all a, t with t <= A m + 1"),
    (COMMIT, "mu_hat(a,m + 1) <= mu_hat(leader,m + 1)   for all a"),
    (COMMIT, "arm(t) = leader   for all t with A m <= t <= T"),
    (SHARPER, "N(a) <= T - 1   for all a"),
    (SHARPER, "U(a,n) >= mu_star   for all a, n with n <= N(a)"),
    (SHARPER, "U(a,N(a)) < mu_star   for all a"),
    (UCB1, "b(t,n) = sqrt(ln(t)/n)   for all t, n with t >= 1"),
    (UCB1, "U(a,n,t) = mu_hat(a,n) + b(t + 1,n)   for all a, n, t with t >= 1"),
    (UCB1, "pulls(a,t) >= 1   for all t, a with 1 <= t < T"),
    (UCB1, f"pulls(a,t) >= 2   {PLAYED}"),
    (UCB1, f"U(a,pulls(a,t),t + 1) <= U(arm(t+1),pulls(arm(t+1),t),t + 1)   {PLAYED}"),
    (HOEFFDING, "R(t) = sum(gap(arm(s)) for s in 1..t-1)   for all t with 1 <= t <= T"),
    (HOEFFDING, "delta < 0.4"),
    (HOEFFDING, "U(a,n) = mu_hat(a,n) + 2b(n)   for all a, n"),
    (HOEFFDING, "L = ln(A T/delta)"),
    (HOEFFDING, "b(n) = sqrt(L/n)   for all n"),
    (HOEFFDING, "pulls(a,t-1) >= 1   for all t, a with 1 <= t <= T"),
    (HOEFFDING, f"U(a,pulls(a,t)) <= U(arm(t),pulls(arm(t),t))   {ROUNDS}"),
    (HOEFFDING, "|mu_hat(a,n) - mu(a)| <= b(n)   for all a, n"),
    (HOEFFDING, "|mu_hat(a,n) - mu(a)| <= 0.8 b(n)   for all a, n with G"),
    (HOEFFDING, "some(|mu_hat(a,n) - mu(a)| > 1.2 b(n) for n in 1..T for a)   with not G"),
    (HOEFFDING, "some(mu_hat(a,n) - mu(a) > b(n) for n in 1..T for a)   with not G"),
]


@pytest.mark.slow
@pytest.mark.parametrize(("home", "text"), NEAR_MISSES, ids=[text for _, text in NEAR_MISSES])
def test_a_near_miss_is_noticed(home, text):
    assert tally(variant(home, text), home)[1] > 0


def test_two_means_are_compared_where_the_exponent_is_nearly_right():
    """An outcome is the two arms' numbers of wins in m pulls."""
    m, means = 150, np.array([0.6, 0.4])
    wins = np.indices((m + 1, m + 1)).reshape(2, -1)
    chances = binom.pmf(wins, m, means[:, None]).prod(axis=0)
    world = {
        **{symbols.A: 2, theory.a_star: 1, "gap": lookup(means.max() - means, strict=1)},
        "E": lambda: (np.arange(1, len(chances) + 1), chances),
        "mu_hat": lambda a, _, omega: lookup(wins / m)(a, omega),
    }
    ranges = {theory.a: around(2), symbols.m: np.array([m])}
    assert cases_of(theory.two_means, world, ranges) == (2, 0)
    ranges[theory.a] = [1, 2]
    for bound in "exp(-1.5m gap(a)^2)", "0.99 exp(-m gap(a)^2)":
        text = f"Pr(mu_hat(a,m) >= mu_hat(a_star,m)) <= {bound}   for all a, m"
        assert cases_of(variant(UCB1, text), world, ranges)[1] > 0
