"""Follow the body of a typed proof: its claims, and then a chain, cases, an induction or `by`."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice, takewhile
from typing import cast

import sympy
from sympy import Basic

from ... import search
from ...calculus.definedness import legal
from ...display import typeset
from ...display.outline import Part, Reason, as_sentence
from ...display.typeset import hidden_symbols, tex
from ...kernel.citations import Citation
from ...kernel.derivations import Induction, consistent, overall
from ...kernel.justifications import Aids, Cases, Justification
from ...kernel.rules import Lemma, fixed_by
from ...language.clock import timed
from ...language.errors import NotProved, Refuted, Undecided
from ...language.expressions import Named, compare, parse, symbols_of
from ...language.terms import Node
from ...language.text import as_typed
from ..claims import Claim
from ..facts import in_one_step, relation_of, require_sound_foundations
from ..lookalikes import require_one_meaning
from ..steps import Derivation
from .comments import in_words
from .declarations import NAME, declare, define, named, stated
from .diagnosis import refuse
from .formulas import conditions, formula, joined, negation, run_of_relations
from .justifying import Step
from .knowing import is_about_knowledge
from .lines import Line, inside, split_at
from .preparing import needs_preparing, prepared
from .reasons import Reasons, Use
from .scope import Scope

Shown = tuple[tuple[Reason, ...], ...]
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
    return text, below if by is None else [
        replace(head, text=f"by {by}", comment="", lead=""),
        *below,
    ]


@dataclass(frozen=True)
class Goal:
    """What the line `head` asks to be proved. Each part of its proof is added to `outline`."""

    statement: Basic
    given: tuple[Basic, ...]
    scope: Scope
    head: Line
    depth: int = 0
    nesting: int = 0  # values that were chosen, which the outline does not indent
    outline: list[Part] = field(default_factory=list)

    def proved(self, body: list[Line]) -> Claim:
        """Return a claim of just this statement, under just these hypotheses."""
        here, lines = replace(self, scope=self.scope.inner()), list(body)
        with self.head.blamed():
            if self.depth + self.nesting > DEEPEST:
                raise ValueError(f"a proof may be nested {DEEPEST} deep")
            while lines and lines[0].keyword in ("let", "claim"):
                with (line := lines.pop(0)).blamed():
                    if line.keyword == "claim":
                        here._claim(line, lines)
                    elif choice := here._let(line):
                        return here._with_a_value(line, *choice, lines)
            if not lines:
                if body and body[-1].keyword != "let":
                    raise ValueError(
                        "the proof stops after its claims: end with a chain, or with by"
                    )
                return here._by(replace(self.head, comment="", lead=""), None)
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

    def _lead(self, line: Line) -> None:
        if line.lead:
            self.outline.append(Part(self.depth, "", in_words(line.lead, self.scope)))

    def _note(self, line: Line, label: str, words: str = "") -> None:
        self._lead(line)
        comment = as_sentence(in_words(line.comment, self.scope))
        self.outline.append(Part(self.depth, label, f"{words} {comment}".strip()))

    def _under(self, head: Line, given: tuple[Basic, ...]) -> "Goal":
        return replace(self, head=head, given=given, depth=self.depth + 1)

    def _let(self, line: Line) -> tuple[sympy.Symbol, Basic] | None:
        """Bring in a name, or return the value that is chosen for a variable."""
        name, is_equation, value = (part.strip(" :") for part in line.rest.partition("="))
        if is_equation and isinstance(variable := self.scope.things.get(name), sympy.Symbol):
            return variable, formula(value, self.scope)
        words = (
            f"${define(line.rest, self.scope)}$" if is_equation else declare(line.rest, self.scope)
        )
        self._note(line, "", f"Let {words}.")
        return None

    def _with_a_value(self, line: Line, x: sympy.Symbol, value: Basic, lines: list[Line]) -> Claim:
        """Prove the goal wherever x has this value, and then put the value in."""
        in_use = [self.statement, *self.given, value]
        if x in {*symbols_of(in_use), *hidden_symbols(in_use)}:
            raise ValueError(f"{x} already has a meaning here: choose another name")
        lets = [line, *takewhile(lambda line: line.keyword == "let", lines)]
        if (rest := lines[len(lets) - 1 :]) and rest[0].keyword == "induct":
            names = {name for let in lets for name in re.findall(NAME, let.rest.partition("=")[0])}
            if names.isdisjoint(re.findall(NAME, rest[0].rest)):
                with rest[0].blamed():
                    return self._induction(rest, lets)
        equation = compare(x, "=", value)
        self._note(line, "", f"Let ${tex(equation)}$.")
        inner = replace(self, given=(*self.given, equation), head=line, nesting=self.nesting + 1)
        return self._from(inner.proved(lines), (x, value))

    def _claim(self, line: Line, lines: list[Line]) -> None:
        name, text = named(line.rest, "claim")
        text, body = with_its_reason(line, text, inside(line, lines))
        statement, _, provisos = stated(text, self.scope)
        says = _sentence(goal_of(statement), provisos)
        number = f"Claim {1 + sum(part.label.startswith('Claim') for part in self.outline)}"
        self._note(line, number, f"({name.replace('_', ' ')}). {says}")
        inner = replace(self._under(line, (*self.given, *provisos)), statement=statement)
        self.scope.declare(name, Citation.of(inner.proved(body)._lemma, name))
        self.scope.reasons[name] = Reason(number, statement=says)

    def _step(self, left: Basic, relation: str, right: Basic, reasons: Reasons) -> Step:
        facts = {name: self.scope.facts[name] for name in self.scope.standing}
        standing = (Use(name, x._cited()) for name, x in facts.items() if not is_about_knowledge(x))
        step = Step(left, relation, right, reasons, self.given, tuple(standing))
        if needs_preparing(step) and not reasons.is_open:
            step = timed(partial(prepared, step, self.scope))
        known = [Use(name, self.scope.facts[name]._cited()) for name in self.scope.reasons]
        may_be_undefined = Basic(left, right).atoms(sympy.Pow, sympy.log, Named)
        return timed(lambda: step.made_defined(known)) if known and may_be_undefined else step

    def _whole(self, reasons: Reasons) -> Step:
        goal = self.statement
        return self._step(goal.lhs, relation_of(goal), goal.rhs, reasons)

    def _cited(self, lines: list[Line]) -> Claim:
        _require_the_end(lines[1:])
        return self._by(lines[0], lines[0].rest)

    def _by(self, line: Line, names: str | None) -> Claim:
        self._lead(line)
        claim, reasons = self._derived([(line, self._whole(Reasons.read(names, self.scope)))])
        self.outline.append(Part(self.depth, reasons=reasons))
        return claim

    def _from(self, claim: Claim | Lemma, *values: tuple[Basic, Basic]) -> Claim:
        """Conclude from a claim of this goal, whose own hypotheses may need a standing fact."""
        cited = claim._cited() if isinstance(claim, Claim) else Citation.of(claim)
        with suppress(NotProved):
            return self._concluded(cited.at(dict(values)))
        step = self._whole(Reasons((Use("that was just proved", cited, values),)))
        for _, _, error in timed(lambda: step.wide.unserved):
            proviso = error.proviso or f"its terms are defined ({error})"
            raise Undecided(f"this proves the goal only if {proviso}: add that as a hypothesis")
        return self._concluded(self._justification(step))

    def _judged(self, line: Line, step: Step) -> Justification:
        if referee := self.scope.referee:
            return cast(Justification, referee.judged(line, step, self._justification))
        return self._justification(step)

    def _justification(self, step: Step) -> Justification:
        with suppress(Refuted):
            if plan := timed(step.plan):
                return plan.by
        refuse(step, self.scope)

    def _shown(
        self, line: Line, step: Step, by: Justification, *, with_lead: bool = False
    ) -> tuple[Reason, ...]:
        comments = filter(None, [line.lead * with_lead, line.comment])
        said = (Reason(in_words(comment, self.scope), is_comment=True) for comment in comments)
        return *said, *step.reasons.shown(by, self.scope)

    def _derived(self, steps: list[tuple[Line, Step]]) -> tuple[Claim, Shown]:
        """Return the chain of these steps, and the reasons to show beside each."""
        checked, shown = [], []
        for i, (line, step) in enumerate(steps):
            with line.blamed():
                by = self._judged(line, step)
            shown.append(self._shown(line, step, by, with_lead=i > 0))
            words, names = "; ".join(map(str, shown[-1])), tuple(x.words for x in shown[-1])
            checked.append((typeset.Line(step.relation, step.right, words, names), by))
        return Derivation(steps[0][1].left, tuple(checked), self.given).proved(), tuple(shown)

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
                    steps.append((line, self._step(last, relation, right, reasons)))
                    last = right
                if steps:
                    overall({step.relation for _, step in steps})
        if not steps:
            raise ValueError("a chain needs a relation, such as <=")
        self._lead(lines[0])
        chain, shown = self._derived(steps)
        self.outline.append(Part(self.depth, chain=chain, reasons=shown))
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
        if (
            self.scope.referee
            and not self._follows_from(())
            and (found := self._follows_from(chain))
        ):
            return found  # She may leave the last step of algebra unsaid.
        proves = as_typed(compare(first, relation, last))
        raise Undecided(f"the chain proves {proves}, and the goal is {as_typed(goal)}")

    def _follows_from(self, by: Aids) -> Claim | None:
        with suppress(NotProved):
            return self._concluded(by)
        return None

    def _concluded(self, by: Aids | Justification) -> Claim:
        return in_one_step(self.statement, by, self.given).proved()

    def _cases(self, lines: list[Line]) -> Claim:
        cases: list[tuple[Basic, Line, list[Line]]] = []
        while lines and lines[0].keyword == "case":
            with (head := lines.pop(0)).blamed():
                text, body = with_its_reason(head, head.rest, inside(head, lines))
                if (text := text.rstrip(": ")).lower() == "otherwise" and cases:
                    parts = [negation(when) for when, _, _ in cases]
                else:
                    parts = conditions(text, self.scope)
                cases.append((joined(sympy.And, parts), head, body))
        _require_the_end(lines)
        timed(lambda: self._require_cover([when for when, _, _ in cases]))
        branches = []
        for when, head, body in cases:
            self._note(head, "Case", f"${tex(when)}$.")
            branches.append((when, self._under(head, (*self.given, when))._branch(body)))
        return self._concluded(Cases(tuple(branches)))

    def _branch(self, body: list[Line]) -> Justification:
        """A closing `by` is checked with the split, so that its facts may rule the case out."""
        here, lines = replace(self, scope=self.scope.inner()), list(body)
        while len(lines) > 1 and lines[0].keyword == "claim" and lines[-1].keyword == "by":
            if not any(line.depth <= lines[0].depth for line in lines[1:]):
                break
            with (line := lines.pop(0)).blamed():
                here._claim(line, lines)
        if [line.keyword for line in lines] == ["by"]:
            with lines[0].blamed():
                step = here._whole(Reasons.read(lines[0].rest, here.scope))
                by = here._judged(lines[0], step)
            if not by.termwise:
                self._lead(lines[0])
                self.outline.append(Part(self.depth, reasons=(here._shown(lines[0], step, by),)))
                return by
        return Justification((here.proved(lines)._cited(),))

    def _require_cover(self, cases: list[Basic]) -> None:
        """The kernel would refuse a gap too, but only after each case had been proved."""
        context = consistent(self.given, search)[1]
        try:
            cover = Node(sympy.Or, *(legal(parse(when), context) for when in cases))
            context.require(cover, lambda: "they cover everything", lambda: "no case applies")
        except NotProved as error:
            raise error.within("the cases leave a gap:") from None

    def _induction(self, lines: list[Line], lets: Sequence[Line] = ()) -> Claim:
        """Each part opens with `lets`. Made before it, a choice would narrow the hypothesis."""
        head, parts = lines.pop(0), dict[str, tuple[Line, list[Line]]]()
        form = rf"(?i:on)\s+({NAME})\s*,?\s*(?i:(down|up)(?:wards?)?\s+from)\s+(.+?):?"
        if not (found := re.fullmatch(form, head.rest)):
            raise ValueError("write: induct on h, down from H + 1, or: induct on n, up from 0")
        stage, start = formula(found[1], self.scope), formula(found[3], self.scope)
        way = found[2].lower()
        if not isinstance(stage, sympy.Symbol):
            raise ValueError(f"{found[1]} is not a variable")
        general = self._general(stage, start, lines)
        while lines and lines[0].keyword in {"base", "step"} - parts.keys():
            line = lines.pop(0)
            text, body = with_its_reason(line, line.rest, inside(line, lines))
            with line.blamed():
                if text.strip(": ").lower() not in ("", "case"):
                    raise ValueError(f"write {line.keyword}: alone, and indent its proof below")
            parts[line.keyword] = line, [*lets, *body]
        if len(parts) < 2:
            raise ValueError(
                "an induction needs base: and step:, each with its proof indented below"
            )
        _require_the_end(lines)
        timed(lambda: require_one_meaning([self.statement, *self.given, start], as_written=True))
        induction = timed(lambda: self._from_the_start(stage, start, general, way))
        self._note(head, "", f"By induction on ${tex(stage)}$, {way} from ${tex(start)}$.")

        def prove(part: str, given: tuple[Basic, ...]) -> Lemma:
            self._note(parts[part][0], f"{part.title()}.")
            scope = self.scope.inner()
            if part == "step":
                words = "the induction hypothesis"
                before = f"{tex(stage)} {'-' if way == 'up' else '+'} 1"
                says = f"At ${before}$ in place of ${tex(stage)}$: ${tex(self.statement)}$."
                scope.facts["hypothesis"] = Citation.of(induction.hypothesis, words)
                scope.reasons["hypothesis"] = Reason(words, statement=says)
            return (
                replace(self._under(parts[part][0], given), scope=scope)
                .proved(parts[part][1])
                ._lemma
            )

        lemma = induction.lemma(prove)
        require_sound_foundations(lemma.assumptions, induction.context)
        return self._from(lemma)

    def _from_the_start(
        self, stage: Basic, start: Basic, general: tuple[Basic, ...], way: str
    ) -> Induction:
        """A hypothesis such as h ≤ H would shut out the base, so the induction does without it."""
        base = consistent([compare(stage, "=", start)], search)[1]
        given = tuple(
            c
            for c in self.given
            if not (c.is_Relational and c.lhs == stage and c.rhs.free_symbols <= start.free_symbols)
            or not base.assuming(legal(parse(c), base)).is_contradictory()
        )
        return Induction(self.statement, stage, start, general, given, search, upwards=way == "up")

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


def _sentence(statement: Basic, provisos: list[Basic]) -> str:
    where = f", if ${tex(joined(sympy.And, provisos))}$" if provisos else ""
    return f"${tex(statement)}${where}."


def _require_the_end(lines: list[Line]) -> None:
    for line in islice(lines, 1):
        with line.blamed():
            raise ValueError(
                "the proof above is already complete: claims come first, then one chain, "
                "one by, the cases or an induction. Is this line indented as you meant?"
            )
