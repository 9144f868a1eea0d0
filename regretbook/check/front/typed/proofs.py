"""Follow the body of a typed proof: its claims, and then a chain, cases, an induction or `by`."""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice

import sympy
from sympy import Basic

from ... import search
from ...calculus.definedness import legal
from ...display import typeset
from ...display.outline import Part
from ...display.typeset import tex
from ...kernel.citations import Citation
from ...kernel.derivations import Induction, consistent, overall
from ...kernel.justifications import Aids, Cases, Justification
from ...kernel.rules import Lemma, fixed_by
from ...language.clock import timed
from ...language.errors import NotProved, Undecided
from ...language.expressions import compare, parse, symbols_of
from ...language.terms import Node
from ...language.text import plain
from ..claims import Claim
from ..facts import in_one_step, relation_of, require_sound_foundations
from ..lookalikes import require_one_meaning
from ..steps import Derivation
from .declarations import NAME, define, named, stated
from .formulas import conditions, formula, joined, run_of_relations
from .lines import Line, inside, split_at
from .reasons import Reasons, Step, Use
from .scope import Scope

DEEPEST = 12  # claims, cases and inductions, one inside another
TURNED = {"<": ">", "<=": ">=", "=": "=", ">=": "<=", ">": "<"}
IMPLIED = {"<": ("<", "<="), "=": ("=", "<=", ">="), ">": (">", ">="), "<=": ("<=",), ">=": (">=",)}


def goal_of(statement: Basic) -> Basic:
    if not isinstance(statement, sympy.Rel) or isinstance(statement, sympy.Ne):
        raise ValueError("what is to be proved must be one equation or one inequality")
    return statement


def with_its_reason(head: Line, text: str, below: list[Line]) -> tuple[str, list[Line]]:
    """A heading may end in `by …`, which is then its whole proof."""
    text, by = split_at("by", text)
    return text, below if by is None else [replace(head, text=f"by {by}"), *below]


@dataclass(frozen=True)
class Goal:
    """What the line `head` asks to be proved. Each part of its proof is added to `outline`."""

    statement: Basic
    given: tuple[Basic, ...]
    scope: Scope
    head: Line
    depth: int = 0
    outline: list[Part] = field(default_factory=list)

    def proved(self, body: list[Line]) -> Claim:
        """Return a claim of just this statement, under just these hypotheses."""
        here, lines = replace(self, scope=self.scope.inner()), list(body)
        with self.head.blamed():
            if self.depth > DEEPEST:
                raise ValueError(f"a proof may be nested {DEEPEST} deep")
            while lines and lines[0].keyword in ("let", "claim"):
                with (line := lines.pop(0)).blamed():
                    here._prepare(line, lines)
            if not lines:
                if body:
                    raise ValueError(
                        "the proof stops after its claims: end with a chain, or with by"
                    )
                return here._by(self.head, None)
            ways = {
                "": here._chain,
                "case": here._cases,
                "induct": here._induction,
                "by": here._cited,
            }
            with lines[0].blamed():
                if lines[0].keyword not in ways:
                    raise ValueError(f"{lines[0].keyword} cannot stand here, inside a proof")
                return ways[lines[0].keyword](lines)

    def _note(self, label: str, words: str = "") -> None:
        self.outline.append(Part(self.depth, label, words))

    def _under(self, head: Line, given: tuple[Basic, ...]) -> "Goal":
        return replace(self, head=head, given=given, depth=self.depth + 1)

    def _prepare(self, line: Line, lines: list[Line]) -> None:
        if line.keyword == "let":
            return self._note("", f"Let ${define(line.rest, self.scope)}$.")
        name, text = named(line.rest, "claim")
        text, body = with_its_reason(line, text, inside(line, lines))
        statement, _, provisos = stated(text, self.scope)
        where = "".join(f", if ${tex(proviso)}$" for proviso in provisos)
        self._note("Claim", f"({name}). ${tex(goal_of(statement))}${where}.")
        inner = replace(self._under(line, (*self.given, *provisos)), statement=statement)
        self.scope.declare(name, Citation.of(inner.proved(body)._lemma, name))

    def _step(self, reasons: Reasons) -> Step:
        goal = self.statement
        return Step(goal.lhs, relation_of(goal), goal.rhs, reasons, self.given)

    def _cited(self, lines: list[Line]) -> Claim:
        _require_the_end(lines[1:])
        return self._by(lines[0], lines[0].rest)

    def _by(self, line: Line, names: str | None) -> Claim:
        claim = self._derived([(line, self._step(Reasons.read(names, self.scope)))])
        self._note("", f"By {claim._lines[0].reason or 'algebra'}.")
        return claim

    def _derived(self, steps: list[tuple[Line, Step]]) -> Claim:
        """Most chains hold with the first guess at each step. Only a failure goes line by line."""

        def whole(justifications: list[Justification]) -> Claim:
            lines = map(_shown, (step for _, step in steps), justifications)
            return Derivation(
                steps[0][1].left, tuple(zip(lines, justifications, strict=True)), self.given
            ).proved()

        with suppress(NotProved, ValueError):
            return whole([step.first_guess.by for _, step in steps])
        found = []
        for line, step in steps:
            with line.blamed():
                found.append(step.justified(self.scope))
        return whole(found)

    def _chain(self, lines: list[Line]) -> Claim:
        last, steps = None, list[tuple[Line, Step]]()
        for i, line in enumerate(lines):
            if line.keyword:
                _require_the_end(lines[i:])
            with line.blamed():
                text, names = split_at("by", line.text)
                parts, reasons = run_of_relations(text, self.scope), Reasons.read(names, self.scope)
                if parts and not isinstance(parts[0], str):
                    if last is not None and parts[0] != last:
                        raise ValueError(
                            "this starts a second chain: to go on, open the line with its "
                            "relation; to use the first chain, put it under a claim"
                        )
                    last = parts.pop(0)
                if last is None or "!=" in parts:
                    raise ValueError(
                        "a chain opens with a formula, and goes on by =, <=, <, >= or >"
                    )
                for relation, right in zip(parts[::2], parts[1::2], strict=True):
                    steps.append((line, Step(last, relation, right, reasons, self.given)))
                    last = right
                if steps:
                    overall({step.relation for _, step in steps})
        if not steps:
            raise ValueError("a chain needs a relation, such as <=")
        chain = self._derived(steps)
        self.outline.append(Part(self.depth, chain=chain))
        with lines[-1].blamed():
            return self._from_chain(chain, overall({step.relation for _, step in steps}))

    def _from_chain(self, chain: Claim, relation: str) -> Claim:
        """The chain must say what the goal says, though terms may have changed sides."""
        goal, first, last = self.statement, chain._first, chain._lines[-1].formula
        if (first, relation, last) == (goal.lhs, relation_of(goal), goal.rhs):
            return chain
        for way, ends in [(relation, (first, last)), (TURNED[relation], (last, first))]:
            if relation_of(goal) in IMPLIED[way]:
                with suppress(NotProved):
                    same = [("=", _minus(goal.lhs, goal.rhs), "", ())]
                    if ends != goal.args:
                        Derivation.of(_minus(*ends), same, self.given).proved()
                    return self._concluded(chain)
        proves = plain(compare(first, relation, last))
        raise Undecided(f"the chain proves {proves}, and the goal is {plain(goal)}")

    def _concluded(self, by: Aids) -> Claim:
        return in_one_step(self.statement, by, self.given).proved()

    def _cases(self, lines: list[Line]) -> Claim:
        cases: list[tuple[Basic, Line, list[Line]]] = []
        while lines and lines[0].keyword == "case":
            with (head := lines.pop(0)).blamed():
                text, body = with_its_reason(head, head.rest, inside(head, lines))
                if (text := text.rstrip(": ")).lower() == "otherwise" and cases:
                    parts = [Basic.__new__(sympy.Not, when) for when, _, _ in cases]
                else:
                    parts = conditions(text, self.scope)
                cases.append((joined(sympy.And, parts), head, body))
        _require_the_end(lines)
        timed(lambda: self._require_cover([when for when, _, _ in cases]))
        branches = []
        for when, head, body in cases:
            self._note("Case", f"${tex(when)}$.")
            claim = self._under(head, (*self.given, when)).proved(body)
            branches.append((when, Justification((claim._cited(),))))
        return self._concluded(Cases(tuple(branches)))

    def _require_cover(self, cases: list[Basic]) -> None:
        """The kernel would refuse a gap too, but only after each case had been proved."""
        context = consistent(self.given, search)[1]
        try:
            cover = Node(sympy.Or, *(legal(parse(when), context) for when in cases))
            context.require(cover, lambda: "they cover everything", lambda: "no case applies")
        except NotProved as error:
            raise Undecided(f"the cases leave a gap: {error}") from None

    def _induction(self, lines: list[Line]) -> Claim:
        head, parts = lines.pop(0), dict[str, tuple[Line, list[Line]]]()
        form = rf"(?i:on)\s+({NAME})\s*,?\s*(?i:down(?:wards?)?\s+from)\s+(.+?):?"
        if not (found := re.fullmatch(form, head.rest)):
            raise ValueError(
                "write: induct on h, down from H + 1. "
                "To go upwards, end a step with: by induction(n = 1)"
            )
        stage, start = formula(found[1], self.scope), formula(found[2], self.scope)
        if not isinstance(stage, sympy.Symbol):
            raise ValueError(f"{found[1]} is not a variable")
        general = self._general(stage, start, lines)
        while lines and lines[0].keyword in {"base", "step"} - parts.keys():
            line = lines.pop(0)
            text, body = with_its_reason(line, line.rest, inside(line, lines))
            with line.blamed():
                if text.strip(": ").lower() not in ("", "case"):
                    raise ValueError(f"write {line.keyword}: alone, and indent its proof below")
            parts[line.keyword] = line, body
        if len(parts) < 2:
            raise ValueError(
                "an induction needs base: and step:, each with its proof indented below"
            )
        _require_the_end(lines)
        require_one_meaning([self.statement, *self.given, start], as_written=True)
        induction = timed(
            lambda: Induction(self.statement, stage, start, general, self.given, search)
        )
        self._note("", f"By induction on ${tex(stage)}$, down from ${tex(start)}$.")

        def prove(part: str, given: tuple[Basic, ...]) -> Lemma:
            self._note(f"{part.title()}.")
            scope = self.scope.inner()
            if part == "step":
                scope.facts["hypothesis"] = Citation.of(
                    induction.hypothesis, "the induction hypothesis"
                )
            return (
                replace(self._under(parts[part][0], given), scope=scope)
                .proved(parts[part][1])
                ._lemma
            )

        lemma = induction.lemma(prove)
        require_sound_foundations(lemma.assumptions, induction.context)
        whole = Reasons((Use("that the induction proves", Citation.of(lemma)),))
        return self._derived([(head, self._step(whole))])

    def _general(self, stage: Basic, start: Basic, lines: list[Line]) -> tuple[Basic, ...]:
        """The hypothesis is for all values of each symbol that no cited fact holds fixed."""
        words = {
            word.lower()
            for line in lines
            for word in re.findall(NAME, split_at("by", line.text)[1] or "")
        }
        cited = [fact._cited() for name, fact in self.scope.facts.items() if name.lower() in words]
        fixed = {stage, *start.free_symbols}.union(*(fixed_by(fact.assumptions) for fact in cited))
        return tuple(x for x in symbols_of([self.statement, *self.given]) if x not in fixed)


def _minus(left: Basic, right: Basic) -> Basic:
    return sympy.Add(left, sympy.Mul(-1, right, evaluate=False), evaluate=False)


def _shown(step: Step, by: Justification) -> typeset.Line:
    """Name beside a line only the facts of which an instance was used."""
    used = frozenset().union(*(cited.assumptions for cited in by.citations))
    facts = (use.fact for use in step.reasons.uses if use.fact.assumptions <= used)
    names = tuple(dict.fromkeys(fact.name for fact in facts if fact.name))
    words = filter(None, [*names, step.reasons.move_words])
    return typeset.Line(step.relation, step.right, "; ".join(words), names)


def _require_the_end(lines: list[Line]) -> None:
    for line in islice(lines, 1):
        with line.blamed():
            raise ValueError(
                "the proof above is already complete: claims come first, then one chain, "
                "one by, the cases or an induction. Is this line indented as you meant?"
            )
