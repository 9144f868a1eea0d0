"""Alter every check in the chapters: `python -m tools.trials.altered_checks [notebook ...]`.

An inequality with real slack may survive an alteration. The run fails if a step survives them all,
if a cell has a hypothesis that none of its checks needs, if a chapter cites a fact that it can do
without, or if a theorem's bound can be halved.
"""

import contextlib
import inspect
import io
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest import mock

import matplotlib
import sympy
from sympy import Add, Expr, Mul, Pow, Rational

from regretbook import check, show
from regretbook.check.display.typeset import plain
from regretbook.check.front import claims, facts
from regretbook.check.kernel.methods import Cases, Plan, Termwise
from regretbook.check.language.expressions import exact
from regretbook.exercises import formulas

from ..book.box_formulas import sides_of
from ..book.catalogue import ROOT, notebooks, text
from ..book.derivations import SLOT, STATEMENTS, Derivations
from ..book.solutions import page_cells


@dataclass(frozen=True)
class Check:
    first: Expr
    steps: tuple[tuple[Any, ...], ...]
    given: tuple[Any, ...]

    def passes(self) -> bool:
        try:
            claims.derive(self.first, self.steps, self.given)
        except (check.NotProved, ValueError):
            return False
        return True

    def single_steps(self) -> Iterator["Check"]:
        lefts = [self.first, *(step[1] for step in self.steps)]
        for left, step in zip(lefts, self.steps, strict=False):
            yield Check(exact(left), ((step[0], exact(step[1]), *step[2:]),), self.given)

    def has(self, formula: Expr) -> bool:
        return any(side.has(formula) for side in [self.first, *(step[1] for step in self.steps)])

    def cites(self) -> set[str]:
        return {cited.name for step in self.steps for cited in step[3].citations} - {""}

    def without(self, name: str) -> "Check":
        steps = tuple((*step[:3], _withheld(step[3], name)) for step in self.steps)
        return Check(self.first, steps, self.given)

    def halving(self, bound: Expr) -> "Check":
        def half(formula: Expr) -> Expr:
            return _swapped(formula, bound, Mul(Rational(1, 2), bound, evaluate=False))

        steps = tuple((step[0], half(step[1]), *step[2:]) for step in self.steps)
        return Check(half(self.first), steps, self.given)

    def __str__(self) -> str:
        return plain(self.first) + "".join(f" {s[0]} {plain(exact(s[1]))}" for s in self.steps)


def _withheld(plan: Plan, name: str) -> Plan:
    move = plan.move
    if isinstance(move, Cases):
        move = Cases(tuple((when, _withheld(by, name)) for when, by in move.branches))
    terms = (Termwise(each.indices, _withheld(each.plan, name)) for each in plan.termwise)
    return Plan(tuple(cited for cited in plan.lemmas if cited.name != name), move, tuple(terms))


def checks_by_cell(cells: list[str]) -> Iterator[list[Check]]:
    """Run the cells, and yield the checks that each one proved.

    A marker's comparison of an answer with the right one is no step of a proof, and is left out.
    """
    real, scope, made = claims.derive, {"__name__": "chapter"}, list[Check]()

    def noting(first: Any, steps: Any, given: Any, *words: str) -> Any:
        with mock.patch.object(claims, "derive", real):  # Its terms belong to it.
            claim = real(first, steps, given, *words)
        if formulas.__file__ not in (frame.filename for frame in inspect.stack(0)):
            parsed = map(claims._parse, steps)
            steps = tuple((line.relation, line.formula, "", plan) for line, plan in parsed)
            made.append(Check(claim._first, steps, given))
        return claim

    for source in cells:
        with (
            mock.patch.object(claims, "derive", noting),
            mock.patch.object(facts, "derive", noting),
            mock.patch.object(show, "slider"),
            contextlib.redirect_stdout(io.StringIO()),
        ):
            exec(source, scope)
        matplotlib.pyplot.close("all")
        yield made.copy()
        made.clear()


def alterations(step: Check) -> Iterator[tuple[str, Check]]:
    """Yield the step with one side altered, in the direction that could make it false."""
    relation, right, *rest = step.steps[0]
    sides = [step.first, right]
    upper = int(relation not in (">", ">="))
    half, tenth = Rational(1, 2), Rational(1, 10)
    changed = [("halved", upper, Mul(half, sides[upper], evaluate=False))]
    if sides[upper].is_zero:  # Halving it would change nothing.
        changed = [("lowered", upper, -tenth)]
    elif step.steps[0][3].citations:  # The facts may make both sides 0, as in a base case.
        changed.append(("lowered", upper, Add(sides[upper], -tenth, evaluate=False)))
    for i in (upper, 1 - upper):
        parts = list(sympy.preorder_traversal(sides[i]))
        if total := next((p for p in parts if isinstance(p, Add)), None):
            minus = Mul(-1, total.args[-1], evaluate=False)
            flipped = Add(*total.args[:-1], minus, evaluate=False)
            changed.append(("sign flipped", i, _swapped(sides[i], total, flipped)))
        if power := next((p for p in parts if isinstance(p, Pow) and p.base.free_symbols), None):
            raised = Pow(power.base, power.exp + 1, evaluate=False)
            changed.append(("exponent raised", i, _swapped(sides[i], power, raised)))
    changed.append(("negated", upper, Mul(-1, sides[upper], evaluate=False)))
    for name, i, formula in changed[: -1 if sides[upper].is_zero else None]:
        left, right = (formula, sides[1]) if i == 0 else (sides[0], formula)
        yield name, Check(left, ((relation, right, *rest),), step.given)


def _swapped(formula: Expr, old: Expr, new: Expr) -> Expr:
    with sympy.evaluate(False):
        return formula.xreplace({old: new})


def faults(checks: list[Check], tally: Counter[str]) -> Iterator[str]:
    """Yield a line for each survivor; those that call for a change begin with FAULT."""
    for step in (step for whole in checks for step in whole.single_steps()):
        outcomes = [(name, altered.passes()) for name, altered in alterations(step)]
        survivors = [name for name, passed in outcomes if passed]
        tally.update(steps=1, alterations=len(outcomes), survivors=len(survivors))
        if len(survivors) == len(outcomes):
            yield f"FAULT: survives everything: {step}"
        elif survivors:
            yield f"slack ({', '.join(survivors)}): {step}"
    for hypothesis in dict.fromkeys(h for whole in checks for h in whole.given):
        tally.update(hypotheses=1)
        users = [c for c in checks if hypothesis in c.given]
        without = [
            Check(c.first, c.steps, tuple(h for h in c.given if h != hypothesis)) for c in users
        ]
        if all(c.passes() for c in without):
            yield f"FAULT: nothing needs {plain(hypothesis)}, given to {users[0]}"


def faults_of_theorems(checks: list[Check], prose: str, tally: Counter[str]) -> Iterator[str]:
    """Withhold each fact from a whole chapter, and halve each bound that a box displays."""
    algebra = {name for name, used in Derivations(ROOT).uses.items() if not used}
    for name in sorted(set().union(*(whole.cites() for whole in checks)) - algebra):
        tally.update(withheld=1)
        if all(whole.without(name).passes() for whole in checks if name in whole.cites()):
            yield f"FAULT: nothing needs the fact '{name}'"
    alone = (names for _, kind, names, _ in SLOT.findall(prose) if kind == "statement")
    for name in filter(STATEMENTS.__contains__, alone):
        tally.update(halved=1)
        # Later checks would fail only because they cite the first one as it was.
        bounded, bound = sides_of(STATEMENTS[name])
        first = next(whole for whole in checks if whole.has(bounded) and whole.has(bound))
        if first.halving(bound).passes():
            yield f"FAULT: the bound of '{name}' can be halved in {first}"


def main(paths: list[Path]) -> int:
    matplotlib.use("agg")
    tally: Counter[str] = Counter()

    def report(place: str, lines: Iterator[str]) -> None:
        for line in lines:
            tally.update(faults=line.startswith("FAULT"))
            print(f"{place}: {line}", flush=True)

    for path in paths:
        cells, everything = page_cells(ROOT, path), list[Check]()
        code = {i: text(cell) for i, cell in enumerate(cells) if cell["cell_type"] == "code"}
        for i, checks in zip(code, checks_by_cell(list(code.values())), strict=True):
            report(f"{path.stem}, cell {i}", faults(checks, tally))
            everything += checks
        report(path.stem, faults_of_theorems(everything, "".join(map(text, cells)), tally))
    print(dict(tally))
    return tally["faults"] > 0


if __name__ == "__main__":
    sys.exit(main([Path(name) for name in sys.argv[1:]] or notebooks()))
