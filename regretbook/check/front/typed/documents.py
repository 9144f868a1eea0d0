"""A whole typed text: declarations, `show` and its proof; or just the proof of a given lemma."""

from collections.abc import Sequence
from dataclasses import replace

from sympy import Basic, Symbol
from sympy.core.function import AppliedUndef

from ...display.outline import Part, Reason
from ...display.typeset import tex
from ..blocks import hypotheses_of
from ..claims import Claim
from ..facts import Fact, fact
from .declarations import declare, define, named, stated
from .formulas import conditions
from .lines import Line, lines_of
from .proofs import Goal, goal_of, with_its_reason
from .scope import Scope


def of_text(text: str) -> Claim:
    lines, scope, given, outline = lines_of(text), Scope(), list[Basic](), list[Part]()
    while lines:
        with (line := lines.pop(0)).blamed():
            if line.keyword == "let" and "=" in line.rest:
                outline.append(Part(0, "", f"Let ${define(line.rest, scope)}$."))
            elif line.keyword == "let":
                declare(line.rest, scope)
            elif line.keyword == "fact":
                _assume(line, scope)
            elif line.keyword == "given":
                given += conditions(line.rest.lstrip(":"), scope)
            elif line.keyword == "show":
                rest, body = with_its_reason(line, line.rest.strip(":"), lines)
                statement, _, provisos = stated(rest.rstrip(":"), scope)
                hypotheses = hypotheses_of([*given, *provisos])
                goal = Goal(goal_of(statement), hypotheses, scope, line, outline=outline)
                claim = goal.proved(body)
                return _with_outline(claim, outline, _assumed(claim, scope))
            else:
                raise ValueError("before show, each line opens with let, fact or given")
    raise ValueError("the text has no line that opens with show, to say what is to be proved")


def of_lemma(lemma: Fact, text: str, scope: Scope | None) -> Claim:
    """Without a theory's `scope`, the names are those of the lemma's own symbols and tables."""
    lines = lines_of(text)
    if scope is None:
        scope = Scope()
        whole = Basic(lemma.statement, *lemma.given)
        scope.things = {x.name: x for x in whole.atoms(Symbol)} | {
            x.name: x.func for x in whole.atoms(AppliedUndef)
        }
    while lines and lines[0].keyword == "fact":
        with (line := lines.pop(0)).blamed():
            _assume(line, scope)
    head = lines[0] if lines else Line(1, 0, "", "")
    goal = Goal(goal_of(lemma.statement), lemma.given, scope, head)
    proof = goal.proved(lines)
    with head.blamed():
        return _with_outline(lemma.proved(proof), goal.outline, _assumed(proof, scope))


def _assume(line: Line, scope: Scope) -> None:
    name, rest = named(line.rest, "fact")
    scope.declare(name, made := fact(name, *stated(rest, scope)))
    says = f"${tex(made.statement)}${made._range_in_tex()}."
    scope.reasons[name] = Reason(name.replace("_", " "), statement=says)


def _assumed(claim: Claim, scope: Scope) -> list[Part]:
    """The verdict leaves it to the facts to say how their symbols and tables are declared."""
    used = (scope.reason(name) for name in scope.reasons if name in claim.rests_on)
    return [Part(0, "Assumed", f"({fact.words}). {fact.statement}") for fact in used]


def _with_outline(claim: Claim, outline: list[Part], assumed: Sequence[Part] = ()) -> Claim:
    return replace(claim, _outline=(*assumed, Part(0, "Proof."), *outline))
