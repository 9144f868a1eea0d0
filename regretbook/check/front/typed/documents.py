"""A whole typed text: declarations, `show` and its proof; or just the proof of a given lemma."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from sympy import And, Basic, Le, Symbol
from sympy.core.function import AppliedUndef

from ...chance import UNSAID
from ...display import typeset
from ...display.outline import GOAL, Declared, Outline, Part, Reason
from ...display.typeset import Statement, tex
from ..blocks import hypotheses_of
from ..claims import Claim
from ..facts import Fact, Premise, fact, relation_of
from .declarations import declare, define, named, stated
from .formulas import conditions, joined
from .knowing import is_about_knowledge
from .lines import Line, lines_of
from .proofs import Goal, goal_of, with_its_reason
from .reasons import is_general
from .scope import Scope


def of_text(text: str, scope: Scope) -> Claim:
    goal, body, definitions = read(text, scope)
    return _shown_alone(goal.proved(body), goal, definitions)


def read(text: str, scope: Scope) -> tuple[Goal, list[Line], list[Part]]:
    """Return the goal of a text, the lines of its proof, and the definitions before it."""
    lines, given, outline = lines_of(text), list[Basic](), list[Part]()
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
                return Goal(goal_of(statement), hypotheses, scope, line), body, outline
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
    goal = goal_of_lemma(lemma, scope)
    while lines and lines[0].keyword == "fact":
        with (line := lines.pop(0)).blamed():
            _assume(line, scope)
    goal = replace(goal, head=lines[0] if lines else goal.head)
    proof = goal.proved(lines)
    with goal.head.blamed():
        whole = *_assumed(proof, scope), *_with_its_goal(goal.outline, goal)
        return replace(lemma.proved(proof), _outline=Outline(whole, _provisos(lemma)))


def goal_of_lemma(lemma: Fact, scope: Scope) -> Goal:
    """Bring its premises into `scope`."""
    for premise in getattr(lemma, "premises", ()):
        _bring_in(premise, scope)
    return Goal(goal_of(lemma.statement), lemma.given, scope, Line(1, 0, "", ""))


def _provisos(lemma: Fact) -> tuple[str, ...]:
    """1 ≤ a and a ≤ A are one run."""
    runs: list[list[Basic]] = []
    for before, proviso in pairwise([None, *lemma.given]):
        goes_on = isinstance(before, Le) and isinstance(proviso, Le) and before.rhs == proviso.lhs
        runs.append([*(runs.pop() if goes_on else []), proviso])
    return tuple(f"${tex(joined(And, run))}$" for run in runs)


def _assume(line: Line, scope: Scope) -> None:
    name, rest = named(line.rest, "fact")
    _bring_in(fact(name, *stated(rest, scope)), scope)


def _bring_in(own: Fact, scope: Scope) -> None:
    scope.declare(own.name, own)
    scope.reasons[own.name] = Reason(own.name.replace("_", " "), statement=sentence(own, UNSAID))


def sentence(own: Any, unsaid: Collection[Symbol], signs: Sequence[str] = ()) -> str:
    """Return what a fact says, with its variables, provisos and premises, as text with $TeX$."""
    variables = [x for x in own.for_all if x not in unsaid]
    every = ", ".join(map(tex, [*(Symbol(x.name) for x in getattr(own, "tables", ())), *variables]))
    provisos = " and ".join([*signs, *_provisos(own)])
    lead = f", for all ${every}${provisos and ' with '}" if every else provisos and ", if "
    if isinstance(own, Premise) and own.given and all(map(Basic(*own.given).has, variables)):
        lead, provisos = ", for each ", f"${tex(joined(And, list(own.given)))}$"
    premises = (f" Provided that {sentence(x, unsaid)}" for x in getattr(own, "premises", ()))
    return f"${tex(own.statement)}${lead}{provisos}.{''.join(premises)}"


def _assumed(claim: Claim, scope: Scope) -> list[Part]:
    used = (scope.reason(name) for name in scope.reasons if name in claim.rests_on)
    return [Part(0, "Assumed", f"({fact.words}). {fact.statement}") for fact in used]


def _shown_alone(claim: Claim, goal: Goal, definitions: list[Part]) -> Claim:
    """No box states a text's goal, its facts or their declarations, so its display must."""
    parts, scope = list(goal.outline), goal.scope
    if (last := parts[-1]).depth == 0 and not last.chain:  # A closing `by` stands by the goal.
        why = "; ".join(map(str, last.reasons[0]))
        line = typeset.Line(relation_of(goal.statement), goal.statement.rhs, why)
        chain = Statement(goal.statement.lhs, (line,), goal.given, None, True)
        parts[-1] = last._replace(chain=chain)
    used = (x for x in scope.facts.values() if isinstance(x, Fact) and x.name in claim.rests_on)
    said = (x for x in used if not (is_general(x) or is_about_knowledge(x)))
    formulas = Basic(goal.statement, *(own.statement for own in said))
    hypotheses = Declared(formulas, (), goal.given, None, True)._hypotheses()
    whole = *definitions, *_assumed(claim, scope), *_with_its_goal(parts, goal)
    return replace(claim, _outline=Outline(whole, tuple(hypotheses)))


def _with_its_goal(parts: list[Part], goal: Goal) -> tuple[Part, ...]:
    """A proof that closes with a chain has said what it shows."""
    if parts[-1].chain and parts[-1].depth == 0:
        return tuple(parts)
    return Part(0, GOAL, f"${tex(goal.statement)}$."), *parts
