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
from dataclasses import replace
from pathlib import Path
from unittest import mock

import matplotlib
import sympy
from sympy import Add, Expr, Mul, Pow, Rational, Tuple

from regretbook import check, show
from regretbook.check.front.claims import Claim
from regretbook.check.front.facts import Fact
from regretbook.check.front.steps import Derivation
from regretbook.check.kernel.citations import Citation
from regretbook.check.kernel.justifications import Cases, Justification
from regretbook.check.language.text import plain
from regretbook.exercises import formulas

from ..book.box_formulas import sides_of
from ..book.catalogue import ROOT, notebooks, text
from ..book.derivations import SLOT, STATEMENTS, Derivations
from ..book.solutions import page_cells

# UCB's theorems say so, though the checker gets it from δ = 1/T² and L = ln(1/δ) > 0.
# The minimax bound's T ≥ A − 1 keeps its Gaussian means in [0, 1], which the prose shows.
# EXP3's theorem says A ≥ 2, though the checker gets it from η > 0.
# An induction up from 1 gives n − 1 ≥ 1 to its step, whose cases may imply it.
FOR_THE_READER = {
    "ucb": "T >= 2",
    "gap_independent": "T >= 2",
    "lower_bounds": "T >= A - 1",
    "adversarial": "A >= 2",
    "q_learning": "n - 1 >= 1",
}
# Some exercises offer these facts of pure algebra, which the checker can also prove afresh.
ALGEBRA = {"series", "chord"}


def _passes(derivation: Derivation) -> bool:
    try:
        derivation.proved()
    except (check.NotProved, ValueError):
        return False
    return True


def _single_steps(whole: Derivation) -> Iterator[Derivation]:
    for left, step in zip(whole.sides, whole.steps, strict=False):
        yield replace(whole, first=left, steps=(step,))


def _with_sides(whole: Derivation, first: Expr, *rest: Expr) -> Derivation:
    pairs = zip(whole.steps, rest, strict=True)
    steps = tuple((line._replace(formula=side), by) for (line, by), side in pairs)
    return replace(whole, first=first, steps=steps)


def _cites(whole: Derivation) -> set[str]:
    """A proof's own claim is left out: it may be there for the reader alone."""
    return {x.name for _, by in whole.steps for x in by.citations if x.name in _takes(x)}


def _takes(cited: Citation) -> set[str]:
    """A statement takes itself and, if it is general, the facts that proved its premises."""
    names = {fact.name for fact in cited.assumptions}
    return names if cited.name in names else set()


def _without(whole: Derivation, name: str) -> Derivation:
    return replace(whole, steps=tuple((line, _withheld(by, name)) for line, by in whole.steps))


def _withheld(by: Justification, name: str) -> Justification:
    move = by.move
    if isinstance(move, Cases):
        move = Cases(tuple((when, _withheld(each, name)) for when, each in move.branches))
    terms = tuple(replace(each, by=_withheld(each.by, name)) for each in by.termwise)
    return Justification(tuple(x for x in by.lemmas if name not in _takes(x)), move, terms)


def _words(whole: Derivation) -> str:
    lines = (f" {line.relation} {plain(line.formula)}" for line, _ in whole.steps)
    return plain(whole.first) + "".join(lines)


def checks_by_cell(cells: list[str]) -> Iterator[list[Derivation]]:
    """Run the cells, and yield the checks that each one proved.

    A marker's comparison of an answer with the right one is no step of a proof, and is left out.
    """
    real, scope, made = Derivation.proved, {"__name__": "chapter"}, list[Derivation]()

    def noting(derivation: Derivation) -> Claim:
        with mock.patch.object(Derivation, "proved", real):  # Its terms belong to it.
            claim = real(derivation)
        if formulas.__file__ not in (frame.filename for frame in inspect.stack(0)):
            made.append(derivation)
        return claim

    for source in cells:
        with (
            mock.patch.object(Derivation, "proved", noting),
            mock.patch.object(show, "slider"),
            contextlib.redirect_stdout(io.StringIO()),
        ):
            exec(source, scope)
        matplotlib.pyplot.close("all")
        yield made.copy()
        made.clear()


def alterations(step: Derivation) -> Iterator[tuple[str, Derivation]]:
    """Yield the step with one side altered, in the direction that could make it false."""
    (line, by), sides = step.steps[0], step.sides
    upper = int(line.relation not in (">", ">="))
    half, tenth = Rational(1, 2), Rational(1, 10)
    changed = [("halved", upper, Mul(half, sides[upper], evaluate=False))]
    if sides[upper].is_zero:  # Halving it would change nothing.
        changed = [("lowered", upper, -tenth)]
    # Facts or hypotheses may make both sides 0, as in a base case; and to halve −x raises it.
    elif by.citations or line.relation == "=" or plain(sides[upper]).startswith(("-", "(-")):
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
        yield name, _with_sides(step, left, right)


def _swapped(formula: Expr, old: Expr, new: Expr) -> Expr:
    with sympy.evaluate(False):
        return formula.xreplace({old: new})


def _halved(bound: Expr, side: Expr) -> Expr:
    """A proof may write the bound's terms in another order than its lemma does."""
    for part in set(sympy.preorder_traversal(side)):
        if part == bound or part.is_Add and bound.is_Add and set(part.args) == set(bound.args):
            side = _swapped(side, part, Mul(Rational(1, 2), part, evaluate=False))
    return side


def faults(checks: list[Derivation], tally: Counter[str], idle: str = "") -> Iterator[str]:
    """Yield a line for each survivor; those that call for a change begin with FAULT."""
    for step in (step for whole in checks for step in _single_steps(whole)):
        outcomes = [(name, _passes(altered)) for name, altered in alterations(step)]
        survivors = [name for name, passed in outcomes if passed]
        tally.update(steps=1, alterations=len(outcomes), survivors=len(survivors))
        if len(survivors) == len(outcomes):
            yield f"FAULT: survives everything: {_words(step)}"
        elif survivors:
            yield f"slack ({', '.join(survivors)}): {_words(step)}"
    for hypothesis in dict.fromkeys(h for whole in checks for h in whole.hypotheses):
        if plain(hypothesis) == idle and any(map(_cites, checks)):
            continue
        tally.update(hypotheses=1)
        users = [c for c in checks if hypothesis in c.hypotheses]
        rest = [tuple(h for h in c.hypotheses if h != hypothesis) for c in users]
        if all(_passes(replace(c, hypotheses=x)) for c, x in zip(users, rest, strict=True)):
            yield f"FAULT: nothing needs {plain(hypothesis)}, given to {_words(users[0])}"


def _is_a_special_case(whole: Derivation, lemma: Fact) -> bool:
    """Such as an induction's base, where both sides may be 0."""
    added = (c for c in whole.hypotheses if c not in lemma.given)
    return any(isinstance(c, sympy.Eq) and c.lhs in lemma.for_all for c in added)


def _first_to_reach(bounded: Expr, bound: Expr, checks: Iterator[Derivation]) -> Derivation:
    """A check with the bound on every side only writes out the names of the one before it."""
    reaching = []
    for whole in (c for c in checks if Tuple(*c.sides).has(bound)):
        if not all(side.has(bound) for side in whole.sides):
            reaching.append(whole)
        if reaching and Tuple(*whole.sides).has(bounded):
            return reaching[-1]
    raise ValueError(f"no check compares {plain(bounded)} with {plain(bound)}")


def faults_of_theorems(checks: list[Derivation], prose: str, tally: Counter[str]) -> Iterator[str]:
    """Withhold each fact from a whole chapter, and halve each bound that a box displays."""
    algebra = ALGEBRA | {name for name, used in Derivations(ROOT).uses.items() if not used}
    for name in sorted(set().union(*map(_cites, checks)) - algebra):
        tally.update(withheld=1)
        if all(_passes(_without(whole, name)) for whole in checks if name in _cites(whole)):
            yield f"FAULT: nothing needs the fact '{name}'"
    alone = (names for _, kind, names, _ in SLOT.findall(prose) if kind == "statement")
    for name in filter(STATEMENTS.__contains__, alone):
        tally.update(halved=1)
        # Later checks would fail only because they cite the first one as it was.
        bounded, bound = sides_of(STATEMENTS[name])
        general = (c for c in checks if not _is_a_special_case(c, STATEMENTS[name]))
        first = _first_to_reach(bounded, bound, general)
        if _passes(_with_sides(first, *(_halved(bound, side) for side in first.sides))):
            yield f"FAULT: the bound of '{name}' can be halved in {_words(first)}"


def main(paths: list[Path]) -> int:
    matplotlib.use("agg")
    tally: Counter[str] = Counter()

    def report(place: str, lines: Iterator[str]) -> None:
        for line in lines:
            tally.update(faults=line.startswith("FAULT"))
            print(f"{place}: {line}", flush=True)

    for path in paths:
        cells, everything = page_cells(ROOT, path), list[Derivation]()
        code = {i: text(cell) for i, cell in enumerate(cells) if cell["cell_type"] == "code"}
        for i, checks in zip(code, checks_by_cell(list(code.values())), strict=True):
            report(
                f"{path.stem}, cell {i}", faults(checks, tally, FOR_THE_READER.get(path.stem, ""))
            )
            everything += checks
        report(path.stem, faults_of_theorems(everything, "".join(map(text, cells)), tally))
    print(dict(tally))
    return tally["faults"] > 0


if __name__ == "__main__":
    sys.exit(main([Path(name) for name in sys.argv[1:]] or notebooks()))
