"""Alter every fact of the theories: `python -m tools.trials.altered_facts [test file ...]`.

Each variant is evaluated in the worlds in which the tests evaluate the fact itself. The run fails
if one that no world breaks is neither proved from the fact nor listed in `true_variants.toml`.
"""

import sys
import tomllib
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any
from unittest import mock

import pytest
import sympy
from sympy import And, Basic, Eq, Ge, Mul, Ne, Or, Piecewise, Pow, Sum, Symbol
from sympy.core.function import AppliedUndef

from regretbook import check
from regretbook.check.chance import UNSAID
from regretbook.check.front.facts import Fact
from regretbook.check.front.theories import Stated, Theory
from regretbook.check.front.typed import justifying
from regretbook.check.language.averages import Average
from regretbook.check.language.expressions import Elsewhere, Named, unevaluated
from regretbook.check.language.text import plain

from ..book.catalogue import ROOT
from ..book.derivations import THEORIES

LISTED = Path(__file__).with_name("true_variants.toml")
IN_ORDER = {"noticed", "proved", "listed", "open"}
TRIES = 6  # A variant is close to its fact, and a search that fails is slow.
HALF = sympy.Rational(1, 2)


def _neighbours(constant: Basic) -> list[Basic]:
    if constant.is_integer or not constant.is_nonnegative:
        return [constant + 1, constant - 1]
    return [2 * constant, constant / 2]


def _is_notation(whole: Basic, i: int) -> bool:
    """Whether this argument only spells something: a minus, a root, an indicator, a binder."""
    part = whole.args[i]
    if isinstance(whole, Mul | Pow):
        return part == -1 or (isinstance(whole, Pow) and i == 1 and abs(part) == HALF)
    if (
        isinstance(whole, AppliedUndef | Named) and part.is_Symbol
    ):  # A real names a policy or an MDP.
        return not (part.is_integer or part.is_nonnegative)
    if isinstance(
        whole, Eq | Ne
    ):  # An event is a table that is 1, and `known` has its formula twice.
        is_event = i == 1 and isinstance(whole.lhs, AppliedUndef) and "event" in whole.lhs._kwargs
        return is_event or (i == 0 and isinstance(whole.rhs, Elsewhere))
    if isinstance(whole, Elsewhere):
        return i < 2
    if _is_some(whole):
        return i == 1
    if isinstance(whole, sympy.functions.elementary.piecewise.ExprCondPair):
        return i == 0 and part in (0, 1)
    return isinstance(whole, sympy.Tuple) and i == 0


def _changes(formula: Basic, variables: set[Basic]) -> Iterator[tuple[str, Basic]]:
    """Move each constant up and down, and leave out each letter that is a factor."""
    if isinstance(formula, Sum):
        variables = variables | {*formula.variables}
    if isinstance(formula, Average):
        variables = variables | {formula.args[1]}
    for i, part in enumerate(formula.args):
        if _is_notation(formula, i):
            continue
        is_letter = isinstance(part, Symbol) and part not in UNSAID
        is_constant = part.is_Rational or (is_letter and part not in variables)
        new = _neighbours(part) if is_constant else []
        if is_letter and (isinstance(formula, Mul) or (isinstance(formula, Pow) and i == 0)):
            new.append(sympy.Integer(1))
        here = [(f"{plain(part)} → {plain(x)}", x) for x in new]
        for words, changed in [*here, *_changes(part, variables)]:
            yield words, _with(formula, i, changed)


def _with(formula: Basic, i: int, part: Basic) -> Basic:
    args = *formula.args[:i], part, *formula.args[i + 1 :]
    with unevaluated():
        if isinstance(formula, Piecewise):
            return Piecewise(*args, evaluate=False)
        return Basic.__new__(Eq, *args) if isinstance(formula, Eq) else formula.func(*args)


def _conjuncts(condition: Basic) -> tuple[Basic, ...]:
    """In the order in which they are written, which `And.make_args` does not keep."""
    return condition.args if isinstance(condition, And) else (condition,)


def _altered(fact: Any, variables: set[Basic]) -> Iterator[tuple[str, Any]]:
    variables = variables | {*fact.for_all}
    for words, statement in _changes(fact.statement, variables):
        yield words, replace(fact, statement=statement)
    provisos = [part for proviso in fact.given for part in _conjuncts(proviso)]
    for i, proviso in enumerate(provisos):
        others = *provisos[:i], *provisos[i + 1 :]
        yield f"without {plain(proviso)}", replace(fact, given=others)
        for _, changed in _changes(proviso, variables):
            yield f"with {plain(changed)}", replace(fact, given=(*others, changed))
    for premise in getattr(fact, "premises", ()):
        rest = tuple(x for x in fact.premises if x is not premise)
        yield f"without {premise.name}", replace(fact, premises=rest)
        for words, other in _altered(premise, variables):
            yield f"{premise.name}: {words}", replace(fact, premises=(*rest, other))


def variants(fact: Stated) -> dict[str, Stated]:
    """Return them by name. A change that can be made in several places is numbered."""
    seen, named = Counter[str](), {}
    for words, variant in _altered(fact, set()):
        seen[words] += 1
        named[words + f" ({seen[words]})" * (seen[words] > 1)] = variant
    return named


def _is_some(condition: Basic) -> bool:
    return isinstance(condition, Ge) and isinstance(condition.lhs, Sum) and condition.rhs == 1


def _flat(formula: Basic) -> tuple[Basic, list[Any]]:
    if not isinstance(formula, Sum):
        return formula, []
    term, inner = _flat(formula.function)
    return term, [*inner, *formula.limits]


def _has_more_witnesses(new: Sum, old: Sum) -> bool:
    """The checker's search is slow to compare nested sums, so give it the terms and the limits."""
    (term, limits), (new_term, new_limits) = _flat(old), _flat(new)
    spelled = {x: x.unfold() for x in term.atoms(Named) ^ new_term.atoms(Named)}
    term, new_term = term.xreplace(spelled), new_term.xreplace(spelled)
    pairs = [(0, new_term), (term, new_term)]
    for (_, first, last), (_, earlier, later) in zip(limits, new_limits, strict=True):
        pairs += [(earlier, first), (last, later)]
    try:
        return all(low == high or check.at_most(low, high) for low, high in pairs)
    except (check.NotProved, ValueError):
        return False


def follows(variant: Stated, fact: Stated) -> bool:
    """Whether the checker proves it from the fact, and the theory's standing statements."""
    olds, news = (set(Or.make_args(x.statement)) for x in (fact, variant))
    if len(olds - news) == len(news - olds) == 1:
        (old,), (new,) = olds - news, news - olds
        if _is_some(old) and _is_some(new):
            return _has_more_witnesses(new.lhs, old.lhs)
    (name,) = (name for name, x in fact.theory.names.items() if x is fact)
    text = ", ".join([f"by {name}", *(premise.name for premise in variant.premises)])
    for part in _conjuncts(variant.statement):
        theory = Theory("a variant", __name__, parent=fact.theory)
        goal = replace(variant, name="the variant", statement=part, theory=theory, uses=(fact,))
        theory.names["variant"] = goal
        try:
            with mock.patch.object(justifying, "MOST_TRIES", TRIES):
                check.prove(goal, text)
        except (check.NotProved, ValueError):
            return False
    return True


class Watch:
    """Stands in for the tests' `cases_of`, and tries each fact's variants wherever it holds."""

    def __init__(self, cases_of: Callable[..., tuple[int, int]]):
        self.cases_of, self.tested = cases_of, set[Stated]()
        self.unnoticed = {fact: variants(fact) for theory in THEORIES for fact in theory.facts}

    def __call__(self, fact: Fact, world: Any, ranges: Any) -> tuple[int, int]:
        cases, broken = self.cases_of(fact, world, ranges)
        if isinstance(fact, Stated) and fact in self.unnoticed and not broken:
            self.tested.add(fact)
            left = self.unnoticed[fact].items()
            self.unnoticed[fact] = {
                words: x for words, x in left if not self.cases_of(x, world, ranges)[1]
            }
        return cases, broken


def verdicts(
    unnoticed: dict[Stated, dict[str, Stated]], listed: dict[str, dict[str, list[str]]]
) -> Iterator[tuple[str, str]]:
    """`listed` has, under a fact's title, each reason with the variants that it makes true."""
    for fact, left in unnoticed.items():
        reasons = listed.get(fact.name, {})
        excused = {words for names in reasons.values() for words in names}
        for words in variants(fact):
            place = f"{fact.name}: {words}"
            if words not in left:
                yield "listed, but false" if words in excused else "noticed", place
            elif words in excused:
                yield "open" if words in reasons.get("Open.", ()) else "listed", place
            elif follows(left[words], fact):
                yield "proved", place
            else:
                yield "left", f"{place}: {plain(left[words].statement)}"
        for words in excused - variants(fact).keys():
            yield "listed, but no variant", f"{fact.name}: {words}"


def main(paths: list[str]) -> int:
    sys.path.append(str(ROOT / "tests"))
    arrays = import_module("facts_on_arrays")
    watch = Watch(arrays.cases_of)
    every = sorted((ROOT / "tests/statements").glob("test_*.py"))
    files = paths or [str(x) for x in every if arrays.__name__ in x.read_text(encoding="utf-8")]
    with mock.patch.object(arrays, "cases_of", watch):
        if failed := pytest.main(["-n0", "-q", *files]):
            return failed
    # Of some files, only the facts that they test are judged.
    unnoticed = {x: v for x, v in watch.unnoticed.items() if not paths or x in watch.tested}
    tally = Counter[str]()
    for verdict, place in verdicts(unnoticed, tomllib.loads(LISTED.read_text(encoding="utf-8"))):
        tally[verdict] += 1
        if verdict not in IN_ORDER:
            print(f"{verdict}: {place}", flush=True)
    print(f"{len(unnoticed)} facts, {tally.total()} variants: {dict(tally)}")
    return not tally.keys() <= IN_ORDER


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
