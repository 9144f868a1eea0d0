"""The change of measure holds exactly, over every history of a short game on two bandits."""

from functools import cache
from itertools import product

import numpy as np
import pytest
from facts_on_arrays import around, cases_of, law, lookup, statements_in
from scipy import integrate, stats

from regretbook import check, symbols
from regretbook.bandits import bounds
from regretbook.bandits.theory import two_bandits as theory
from regretbook.check.on_arrays import value_of

NAMES = theory.THEORY.notation


def family(name, A):
    """Say of the A arms, and of no other number, which of the two kinds they are."""
    return {
        x: lambda n, x=x: np.where(n == A, x == name, np.nan) for x in ("gaussian", "bernoulli")
    }


@cache
def game(A, T, stickiness, order=1):
    """The learner keeps an arm that has just paid with this chance, or else favours one end."""
    Delta, taste = np.sqrt((A - 1) / T) / 4, np.arange(A, 0, -1)[::order] / (A * (A + 1) / 2)
    arms, paid = np.array(list(product(product(range(A), [0, 1]), repeat=T))).transpose(2, 0, 1)
    keeps = np.pad(stickiness * paid[:, :-1], [(0, 0), (1, 0)])
    choices = (keeps * (arms == np.roll(arms, 1, axis=1)) + (1 - keeps) * taste[arms]).prod(axis=1)
    pulls = np.pad((arms[..., None] == range(A)).cumsum(axis=1), [(0, 0), (1, 0), (0, 0)])

    def under(means):
        pays = np.stack([1 - means, means], axis=1)
        return pays, choices * pays[arms, paid].prod(axis=1), means.max() - means

    means = 0.5 + Delta * (np.arange(A) == 0)
    pays, chance, gaps = under(means)
    neglected = 1 + (chance @ pulls[:, T, 1:]).argmin()
    raised = means + 2 * Delta * (np.arange(A) == neglected)
    other_pays, other_chance, other_gaps = under(raised)
    world = {
        **{symbols.A: A, symbols.T: T, symbols.Delta: Delta, NAMES["a'"]: neglected + 1},
        **{NAMES["mu_star'"]: raised.max(), NAMES["D"]: stats.entropy(chance, other_chance)},
        **{"E": law(chance), "E'": law(other_chance), "P": law(pays)},
        **{
            "mu": lookup(means, strict=1),
            "gap": lookup(gaps, strict=1),
            "density": lookup(pays, strict=1),
        },
        **{
            "mu'": lookup(raised, strict=1),
            "gap'": lookup(other_gaps, strict=1),
            "density'": lookup(other_pays, strict=1),
        },
        **{"chance": lookup(chance), "chance'": lookup(other_chance), "choices": lookup(choices)},
        **{"arm": lookup(arms.T + 1, strict=1), "reward": lookup(paid.T + 1, strict=1)},
        **family("bernoulli", A),
        "W": lookup(other_chance / chance),
        "KL": lookup(stats.entropy(pays, other_pays, axis=1), strict=1),
        "pulls": lambda a, t, omega: lookup(pulls.T, strict=2)(a, t + 1, omega),
        "R": lambda t, omega: lookup((pulls @ gaps).T, strict=1)(t + 1, omega),
        "R'": lambda t, omega: lookup((pulls @ other_gaps).T, strict=1)(t + 1, omega),
    }
    ranges = {
        **{NAMES[x]: around(A) for x in "ab"},
        NAMES["t"]: np.arange(T + 2),
        NAMES["omega"]: np.arange(1, len(chance) + 1),
    }
    return world, ranges, chance, other_chance


GAMES = [(2, 2, 0.9), (2, 5, 0.5), (3, 4, 0.9), (3, 4, 0.5, -1)]
PLAIN = [
    name
    for name, x in statements_in(theory).items()
    if not (x.tables or x.premises or "Gaussian" in name)
]


def holds(statement, world, ranges):
    return all(
        cases and not broken
        for cases, broken in (cases_of(x, world, ranges) for x in (*statement.premises, statement))
    )


@pytest.mark.parametrize("name", PLAIN)
@pytest.mark.parametrize("size", GAMES, ids=str)
def test_it_holds_over_every_history(name, size):
    assert holds(statements_in(theory)[name], *game(*size)[:2])


@pytest.mark.parametrize("size", GAMES, ids=str)
def test_the_general_statements_hold_for_the_best_test_and_for_random_ones(size):
    world, ranges, chance, other = game(*size)
    rng, (u, v) = np.random.default_rng(0), (theory.one_half.notation[x] for x in "uv")
    for Z in other > chance, *rng.random((3, len(chance))):
        here = world | {"Z": lookup(1.0 * Z), "g": lookup(rng.normal(size=(size[0], 2)))}
        means = ranges | {u: np.array([chance @ Z]), v: np.array([other @ Z])}
        for name in "ratio fresh_reward bretagnolle_huber one_half data_processing".split():
            assert holds(getattr(theory, name), here, means), name


@pytest.mark.parametrize("size", GAMES, ids=str)
def test_the_change_of_measure_is_the_formula_that_the_chapter_plots(size):
    world, ranges, *_ = game(*size)
    at = {NAMES["a"]: world[NAMES["a'"]], symbols.Delta: world[symbols.Delta] - 1e-12}
    at[theory.many_pulls.notation["p"]] = 2
    for statement in theory.change_of_measure, theory.many_pulls:
        assert holds(statement, world | at, ranges | {x: np.array([at[x]]) for x in at})
    plotted = symbols.evaluate(
        bounds.twins, T=size[1], Delta=at[symbols.Delta], D=world[NAMES["D"]]
    )
    assert value_of(theory.change_of_measure.statement.rhs, world | at) == pytest.approx(plotted)


def test_the_minimax_bounds_are_the_package_s():
    for name in "minimax_gaussian", "minimax_bernoulli":
        assert check.equal(getattr(theory, name).statement.rhs, getattr(bounds, name))


@pytest.mark.parametrize(("A", "T"), [(2, 1), (5, 100)])
def test_the_gaussian_pair_has_its_divergence(A, T):
    Delta = np.sqrt((A - 1) / T) / 2
    first, second = stats.norm(0), stats.norm(2 * Delta)
    KL, _ = integrate.quad(lambda y: first.pdf(y) * (first.logpdf(y) - second.logpdf(y)), -12, 12)
    world = {symbols.A: A, symbols.T: T, symbols.Delta: Delta, NAMES["a'"]: 2}
    world |= family("gaussian", A) | {"KL": lambda a: KL * (a == 2)}
    assert holds(theory.gaussian_pair, world, {})
    assert cases_of(theory.bernoulli_pair, world, {}) == (0, 0)
    assert cases_of(theory.bernoulli_arm, world, {}) == (0, 0)


def test_nothing_is_said_of_a_pair_that_does_not_exist():
    """One arm leaves none to raise, and a mean of 1 is infinitely far from a fair coin."""
    world = {symbols.T: 1, symbols.Delta: 0.25, NAMES["a'"]: 1, "KL": lambda _: 1}
    for name in "gaussian", "bernoulli":
        for fact in theory.another_arm, getattr(theory, f"{name}_pair"):
            assert cases_of(fact, world | family(name, 1) | {symbols.A: 1}, {}) == (0, 0)
    assert cases_of(theory.bernoulli_arm, world | family("bernoulli", 2) | {symbols.A: 2}, {}) == (
        0,
        0,
    )
    assert cases_of(theory.gaussian_pair, *game(*GAMES[0])[:2]) == (0, 0)


def test_the_ratio_misses_what_only_the_second_law_allows():
    """So a change of measure without absolute continuity is false, and must be refused."""
    world = {"E": law(np.array([1.0, 0])), "E'": law(np.array([0.5, 0.5]))}
    world |= {"W": lookup([0.5, 1]), "Z": lookup([1, 1])}
    ranges = {"omega": [1, 2], "Z": [lookup([1, 1]), lookup([-1, -1])]}
    assert cases_of(theory.ratio, world, ranges) == (1, 0)
    assert [value_of(side, world) for side in theory.ratio.statement.args] == [0.5, 1]
    assert check.prove(theory, "show E(W) <= 1   by ratio(Z = 1)").rests_on == {"likelihood ratio"}
    for text in "E(W) = 1   by ratio(Z = 1)", "E(-W) <= -1   by ratio(Z = -1)":
        with pytest.raises(check.Undecided):
            check.prove(theory, f"show {text}")
