"""The statements about any random variables hold exactly, on coins that leave them little slack."""

from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np
import pytest
from facts_on_arrays import altered, cases_of, lookup, parts_of, past_of
from scipy import stats
from sympy import Rational

from regretbook import probability

STATEMENTS = probability.THEORY.names
COINS = 6
STEPS = np.arange(1, COINS + 1)
OUTCOMES = np.arange(1, 2**COINS + 1)
FLIPS = (OUTCOMES[:, None] - 1) >> (STEPS - 1) & 1
#: The chance of heads after tails, and after heads.
FAIR, SKEWED, STICKY = (0.5, 0.5), (0.05, 0.05), (0.2, 0.9)


def coin(k, omega):
    """Before the first coin and after the last, there are only tails."""
    return lookup(np.pad(FLIPS.T, [(1, 1), (0, 0)]))(k + 1, omega)


def law(heads):
    return np.arange(2), np.stack([1 - heads, heads], axis=-1)


@cache
def coins(after):
    def heads(k, omega):
        return np.take(after, coin(k - 1, omega)) * (k <= COINS)

    p = heads(STEPS, OUTCOMES[:, None])
    return {
        "E": lambda: (OUTCOMES, np.where(FLIPS, p, 1 - p).prod(axis=1)),
        "E_k": lambda k, omega: law(heads(k, omega)),
        "heads": heads,
        "draw": coin,
        "past": past_of(FLIPS),
        "parts": parts_of(1),
    }


def tables(_):
    """Every sequence of three numbers up to 2, with its own running count and all the others."""
    sequences = np.array(list(product([0, 1, 2], repeat=3)))
    counts = {tuple(np.cumsum(x) - x) for x in sequences} | {(1, 2, 3)}
    return {
        "f": [lookup([3, 0, 1, 7]), lambda i: np.sin(2 * i + 1)],
        "I": list(map(lookup, sequences)),
        "N": list(map(lookup, sorted(counts))),
        **{"i": STEPS, "k": STEPS, "m": STEPS, "n": STEPS, "K": [2, 3], "M": np.arange(6)},
    }


def variables(world):
    p = world["heads"](1, 1)
    shapes = [
        lambda omega: coin(1, omega),
        lambda omega: 3 * coin(2, omega),
        lambda omega: coin(1, omega) * coin(2, omega) - coin(3, omega),
        lambda omega: coin(1, omega) - p,
        lambda omega: 2 * (coin(2, omega) - p),
        lambda omega: coin(3, omega) / 2,
        lambda omega: 0 * omega + 1,
    ]
    return {
        **{"X": shapes, "Y": shapes, "N": shapes[:2], "j": STEPS[:4], "b": [-1, -0.5, 0, 1]},
        **{"x": [-1, 0.5, 1, 3], "c": [0.1, 0.5, 1, 2, 3], "lambda": [-9, -0.3, 0, 0.3, 1, 2, 9]},
        "sigma": np.sqrt(p * (1 - p)) * np.array([0, 1, 2]),
    }


def sequences(world):
    """The third is one coin over and over."""
    p = world["heads"](1, 1)
    spread = np.sqrt(p * (1 - p))
    return {
        "Y": [
            coin,
            lambda j, omega: 3 * coin(j, omega) - j,
            lambda j, omega: coin(1 + 0 * j, omega),
            lambda j, omega: 4 * (coin(j, omega) - p),
        ],
        "b": [lambda j: 0 * j, np.negative],
        **{"j": STEPS, "n": [1, COINS], "x": [-1, 0, 0.5 - 1e-9, 0.9, 1.4], "c": [0.1, 1, 3]},
        **{"v": [0, np.log(1 + p * (np.e - 1))], "lambda": [-9, -1, -0.1, 0.1, 1, 3, 9]},
        **{"sigma": [0.01, spread, 0.5, 0.71, 1.5], "mu": [-2, 0, p], "L": [0.5, 1, 3.1, 4.5]},
    }


def one_draw(_):
    """Each is a function of the next draw and of one coin, which may be yet to come."""
    X = [lambda path, omega, i=i: path * (1 + coin(i, omega)) for i in range(4)]
    return {"X": X, "k": np.arange(1, COINS + 2)}


def martingales(world):
    """The stake depends on the past, or else on the very coin that is bet on."""
    heads = world["heads"]

    def bet(stake):
        return lambda k, path, omega: stake(k, omega) * (path - heads(k, omega))

    def likelihood_ratio(side):
        def term(k, path, omega):
            p = np.where(side(k, omega), heads(k, omega), 1 - heads(k, omega))
            return np.where(path == side(k, omega), -np.log(p), -50)

        return term

    def peeking(k, omega):
        return 2 * coin(k, omega) - 1

    D = [bet(lambda *_: 1), bet(lambda k, omega: 1 + 2 * coin(k - 1, omega)), bet(peeking)]
    D += [likelihood_ratio(lambda k, omega: coin(k - 1, omega)), likelihood_ratio(coin)]
    Z = [
        lambda k, path, omega: path,
        lambda k, path, omega: 3 * (path == coin(k - 1, omega)),
        lambda k, path, omega: 1 * (path != coin(k, omega)),
    ]
    return {
        "D": [*D, Z[0]],
        "Z": Z,
        "b": [lambda k, omega, c=c: -c * heads(k, omega) for c in (0, 1, 3)],
        **{"k": STEPS, "K": [1, COINS], "B": [1, 3], "L": [0.1, 0.69, 1.5, 2.9, 4.5, 8]},
    }


#: The statements, what to try in them, and the coins. Only independent coins have `parts`.
GROUPS = [
    ("pick one_term counting_up", tables, [FAIR]),
    ("product_rule hoeffding_lemma markov chernoff union_bound", variables, [FAIR, SKEWED]),
    ("bernstein_lemma", variables, [FAIR, SKEWED]),
    ("independent_sum hoeffding hoeffding_bounded bernstein", sequences, [FAIR, SKEWED]),
    ("draw_known law_known tower_property", one_draw, [STICKY]),
    ("supermartingale azuma realised_sums multiplicative", martingales, [FAIR, SKEWED, STICKY]),
]
TRIED = {name: tried for names, *tried in GROUPS for name in names.split()}


def on_coins(name, statement):
    candidates, kinds = TRIED[name]
    ranges = {"omega": OUTCOMES, "path": np.arange(2)}
    worlds = map(coins, kinds)
    return np.sum([cases_of(statement, x, ranges | candidates(x)) for x in worlds], axis=0)


@pytest.mark.parametrize("name", STATEMENTS)
def test_it_holds(name):
    cases, broken = on_coins(name, STATEMENTS[name])
    assert cases and not broken


@pytest.mark.parametrize(
    ("name", "premise"),
    # Azuma's b(k) could be the least value of D(k), which is known whenever D(k) is.
    [
        (name, x.name)
        for name, y in STATEMENTS.items()
        for x in y.premises
        if x.name != "predictable"
    ],
)
def test_it_fails_without_a_premise(name, premise):
    others = tuple(x for x in STATEMENTS[name].premises if x.name != premise)
    assert on_coins(name, replace(STATEMENTS[name], premises=others))[1] > 0


@pytest.mark.parametrize(
    "name", ["one_term", "markov", "chernoff", "union_bound", "independent_sum", "supermartingale"]
)
def test_the_bound_is_reached(name):
    bound = STATEMENTS[name].statement.rhs
    assert on_coins(name, altered(STATEMENTS[name], bound, Rational(99, 100) * bound))[1] > 0


@pytest.mark.parametrize("name", ["hoeffding_lemma", "bernstein_lemma"])
def test_the_exponent_cannot_be_a_tenth_smaller(name):
    (exponent,) = STATEMENTS[name].statement.rhs.args
    assert on_coins(name, altered(STATEMENTS[name], exponent, Rational(9, 10) * exponent))[1] > 0


@pytest.mark.parametrize("name", ["azuma", "realised_sums"])
def test_azuma_without_its_root_of_K_is_false(name):
    lemma = STATEMENTS[name]
    K, L = (lemma.notation[x] for x in "KL")
    (inside,) = (x.base for x in lemma.statement.find(lambda x: x.is_Pow) if x.base.has(K))
    assert on_coins(name, altered(lemma, inside, L / 2))[1] > 0


def many_coins(name, n, p):
    """There are too many outcomes to list, so put the heads first: every sum keeps its law.

    The premises are then not tested. The same tables meet them on six coins.
    """
    outcomes = np.arange(n + 1)
    world = {
        "E": lambda: (outcomes, stats.binom.pmf(outcomes, n, p)),
        "E_k": lambda k, omega: law(np.array(p)),
        **dict.fromkeys(["Y", "draw"], lambda j, omega: 1 * (j <= omega)),
        "Z": lambda k, path, omega: path,
        "D": lambda k, path, omega: path - p,
    }
    ranges = {"n": [n], "K": [n], "c": [1], "B": [1], "mu": [p], "sigma": [np.sqrt(p * (1 - p))]}
    ranges |= {"L": np.linspace(0.5, 15, 100), "x": np.linspace(0, 3, 100) / np.sqrt(n)}
    return replace(STATEMENTS[name], premises=()), world, ranges


@pytest.mark.parametrize(
    ("name", "n", "p", "power"),
    [
        *((name, 400, 0.5, "4/3") for name in ["hoeffding", "hoeffding_bounded"]),
        *((name, 400, 0.5, "4/3") for name in ["azuma", "realised_sums"]),
        ("bernstein", 1500, 0.3, "3/2"),
        ("multiplicative", 1000, 0.04, "4/3"),
    ],
)
def test_a_binomial_tail_is_within_the_bound_and_above_a_small_power_of_it(name, n, p, power):
    lemma, world, ranges = many_coins(name, n, p)
    cases, broken = cases_of(lemma, world, ranges)
    assert cases and not broken
    bound = lemma.statement.rhs
    assert cases_of(altered(lemma, bound, bound ** Rational(power)), world, ranges)[1] > 0


def test_bernstein_needs_its_second_term_on_a_skewed_coin():
    lemma, world, ranges = many_coins("bernstein", 200, 0.005)
    cases, broken = cases_of(lemma, world, ranges)
    assert cases and not broken
    assert cases_of(lemma, world, ranges | {"c": [0.1]})[1] > 0
