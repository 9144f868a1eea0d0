"""Pickle one of everything: `PYTHONPATH=RELEASE python tests/store_pickles.py COMMIT`.

The file maps a name to a pickle, and to the values that the release loads from it.
"""

import pickle
import sys
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import readers_code
import sympy
from scipy import stats
from sympy import Eq, Function, Sum, log

import regretbook as rb
from regretbook import check
from regretbook.episodic.identification import identify

x, K = sympy.symbols("x K", positive=True)
s, y, n = sympy.symbols("s y n", integer=True)
V = Function("V", real=True)
CALL = {"runs": 2, "seed": 3, "checkpoints": [10, 50]}


def values_of(thing):
    """Return what a reader can see of it: its public attributes, all the way down."""
    if isinstance(thing, np.ndarray | np.generic):
        return np.where(thing != thing, None, thing).tolist()
    if isinstance(thing, bool | int | float | str | None):
        return thing if thing == thing else None
    if isinstance(thing, sympy.Basic):
        return sympy.srepr(thing)
    if isinstance(thing, Mapping):
        return {str(key): values_of(value) for key, value in thing.items()}
    if isinstance(thing, frozenset):
        return sorted(thing)
    if isinstance(thing, list | tuple) and not hasattr(thing, "_fields"):
        return list(map(values_of, thing))
    if hasattr(thing, "__qualname__"):
        return thing.__qualname__
    if hasattr(thing, "dist"):
        return [thing.dist.name, *thing.args]
    seen = {name: getattr(thing, name) for name in dir(thing) if name[0] != "_"}
    if type(thing).__module__.startswith("regretbook.check"):  # Its formulas are private.
        seen |= {"lines": [line[:3] for line in getattr(thing, "_lines", [])]}
        seen |= {name: getattr(thing, name, None) for name in ("_first", "_given")}
    return {
        name: values_of(value)
        for name, value in seen.items()
        if not callable(value) or name in getattr(thing, "__dict__", ())
    }


def simulated():
    kernel, pay = [[[1, 0], [0.5, 0.5]], [[0, 1], [0, 1]]], [[0.4, 0], [1, 0]]
    problems = {
        "coins": rb.BernoulliBandit([0.6, 0.4]),
        "Gaussian": rb.GaussianBandit([1, 0], sigma=2),
        "contexts": rb.ContextualBandit([[0.6, 0.4], [0.1, 0.3]]),
        "episodic": rb.EpisodicMDP(kernel, pay, horizon=3),
        "discounted": rb.DiscountedMDP(kernel, pay, discount=0.5),
    }
    agents = [rb.Greedy(), rb.EpsilonGreedy(0.2), rb.ExploreThenCommit(3), rb.UCB(), rb.UCB1()]
    agents += [rb.MOSS(), rb.KLUCB(), rb.Thompson(), rb.IndexPolicy(readers_code.index)]
    played = [("coins", agent) for agent in agents]
    played += [("Gaussian", rb.UCB(sigma=2)), ("contexts", rb.HoeffdingUCB())]
    played += [("episodic", a) for a in (rb.UCBVI(bonus=readers_code.bonus), rb.BernsteinUCBVI())]
    played += [("discounted", a) for a in (rb.RMax(5), rb.E3(3, 0.5), rb.QLearning())]
    if hasattr(rb, "BanditAgent"):
        problems["laws"] = rb.Bandit([stats.beta(2, 5), 0.5])
        played += [("laws", rb.UCB()), ("coins", readers_code.InTurn(3))]
        yield "paired runs", rb.simulate(problems["coins"], rb.UCB(), 50, paired=True, **CALL)
        yield "game", rb.Game(50, 2)
    yield from problems.items()
    for name, agent in played:
        title = f"{name}, {type(agent).__name__}"
        yield f"{title}: agent", agent
        yield f"{title}: runs", rb.simulate(problems[name], agent, 50, **CALL)
        yield f"{title}: trace", rb.trace(problems[name], agent, 50, checkpoints=[10, 50])
    for name, agent in ("coins", rb.UCB()), ("episodic", rb.UCBVI()), ("discounted", rb.RMax(5)):
        yield f"{name}: report", rb.audit(problems[name], agent, 50)
    for name in "episodic", "discounted":
        yield f"{name}: solution", rb.solve(problems[name])
    yield "complexity", rb.pac_complexity(problems["episodic"])
    yield "identified", identify(rb.EpisodicMDP([[[1], [1]]], [[0.1, 0.9]], horizon=1))
    yield "search", rb.search(lambda mdp: len(mdp.start) < 3, 50)


def checked():
    with check.as_written(given=[K >= 3]):
        claim = check.chain(1 + log(K), ("<=", 2 * log(K), "as $K > e$"), ("<", 2 * K))
    yield "claim", claim
    yield "use of a claim", claim.at({K: x + 3})
    yield "claim by a move", check.at_most(log(x), x - 1, by=check.tangent(x, at=1))
    yield "refutation", check.refute(x**2, "<=", x, at={x: 2})
    try:
        check.at_most(x**2, x)
    except check.Refuted as error:
        yield "error", error
    if hasattr(check, "fact"):
        P, capped = check.average("P", over=y), check.fact("capped", V(y) <= 1, for_all=[y])
        yield from {"law": P, "fact": capped}.items()
        yield "use of a fact", (use := capped.at({y: y + 1}).averaged(P, s))
        yield "claim from a fact", check.at_most(P(V(y + 1), s), 1, by=use)
        total = check.fact("total", Eq(Sum(V(y), (y, 1, n)), x), given=[n >= 1])
        yield "claim about a sum", check.equal(Sum(2 * V(y), (y, 1, n)), 2 * x, [n >= 1], total)


if __name__ == "__main__":
    packed = {name: pickle.dumps(thing) for name, thing in [*simulated(), *checked()]}
    # numba stores a function as bytecode, which only one version of Python can load.
    made = {
        name: (x, values_of(pickle.loads(x))) for name, x in packed.items() if b"numba" not in x
    }
    (Path(__file__).parent / "released" / f"{sys.argv[1]}.pickle").write_bytes(pickle.dumps(made))
