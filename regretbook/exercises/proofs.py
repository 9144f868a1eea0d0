"""Set a proof as an exercise, and mark each line of an answer."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from .. import check
from ..check.display.outline import Part
from ..check.display.typeset import markdown, tex
from ..check.front.facts import Fact
from ..check.front.theories import Stated
from ..check.front.typed import documents
from ..check.front.typed.formulas import BUILT_IN
from ..check.front.typed.lines import Line, lines_of
from ..check.front.typed.proofs import Goal
from ..check.front.typed.referee import Referee, Verdict
from ..check.front.typed.scope import CONSTANTS, Scope
from ..check.language.errors import Refusal
from ..check.language.text import as_typed
from .marks import Mark, quoted

LONGEST_ANSWER = 6000  # characters
UNSETTLED = "could neither prove nor refute|needs too long a search|stalled for|nested too deeply"


def proof(
    statement: Any,
    text: str | None = None,
    /,
    *,
    may_cite: Iterable[Stated | str] | None = None,
    facts_per_line: int | None = None,
) -> "Task":
    """Set a task, which displays its goal and its facts. Call it with an answer to get a `Mark`.

    Args:
        statement: a text that ends with its `show`; or a lemma of the book; or a theory's module,
            and then `text` may use that theory's notation.
        may_cite: which of the theory's statements an answer may cite. For a lemma, the default is
            those that the book's proof cites. The standing ones are free.
        facts_per_line: how many facts and claims one line may cite. The default is 2, or 1 if the
            task has fewer than three facts.

    >>> from regretbook import exercises
    >>> task = exercises.proof('''
    ... let x, y, z real
    ... fact first: x <= y
    ... fact second: y <= z
    ... show x <= z
    ... ''')
    >>> task("x <= y by first \\n <= z by second").status, task("by first, second").status
    ('right', 'wrong')
    """
    with check.as_written(display=False):
        if isinstance(statement, Stated) and statement.uses is not None and text is None:
            lemma, lets = statement, list[Part]()
            goal = documents.goal_of_lemma(lemma, lemma._scope())
            may_cite = lemma.uses if may_cite is None else may_cite
        else:
            lemma, theory = None, getattr(statement, "THEORY", None)
            if not isinstance(text if theory else statement, str) or (text and not theory):
                raise TypeError("proof takes a text, a lemma of the book, or a theory and a text")
            scope = theory.scope() if theory else Scope()
            goal, body, lets = documents.read(text or statement, scope)
            if body:
                raise ValueError("a task ends with its show: leave out the proof")
    offered = _offered(goal.scope, may_cite or (), lemma)
    if facts_per_line is None:
        facts_per_line = 2 if len(offered) > 2 else 1
    if not isinstance(facts_per_line, int) or facts_per_line < 1:
        raise ValueError(f"facts_per_line must be a whole number from 1, got {facts_per_line!r}")
    facts = {name: goal.scope.facts[name] for name in (*offered, *goal.scope.standing)}
    goal = replace(goal, scope=replace(goal.scope, facts=facts, suggested=lambda _: False))
    return Task(goal, tuple(offered), facts_per_line, tuple(x.words for x in lets), lemma)


def _offered(scope: Scope, may_cite: Iterable[Stated | str], lemma: Stated | None) -> list[str]:
    """Return the names of the task's own facts, and then those of `may_cite`."""
    names = list(scope.reasons)
    for each in may_cite:
        name = next((name for name, x in scope.facts.items() if x is each or name == each), None)
        if name is None:
            raise ValueError(f"may_cite has {getattr(each, 'name', each)!r}, which is not in scope")
        if lemma and not lemma.may_cite(scope.facts[name]):
            raise ValueError(f"'{lemma.name}' cannot be proved from {name}, which is not before it")
        names.append(name)
    return list(dict.fromkeys(names))


@dataclass(frozen=True, repr=False)
class Task:
    """A goal, and what may be cited for it. It holds no answer, and an answer is never executed."""

    _goal: Goal
    _offered: tuple[str, ...]
    _facts_per_line: int
    _definitions: tuple[str, ...]
    _lemma: Fact | None

    def __repr__(self) -> str:
        given = ", ".join(map(as_typed, self._goal.given))
        cited = f" You may cite {', '.join(self._offered)}." * bool(self._offered)
        return f"Show that {as_typed(self._goal.statement)}{given and ', given '}{given}.{cited}"

    def _repr_markdown_(self) -> str:
        goal, scope, most = self._goal, self._goal.scope, self._facts_per_line
        given = " and ".join(f"${tex(x)}$" for x in goal.given)
        parts = [*map(markdown, self._definitions), f"**Show**{given and ', given '}{given}:"]
        parts.append(f"$${tex(goal.statement)}$$")
        if self._offered:
            facts = (documents.sentence(scope.facts[x], scope.unwritten) for x in self._offered)
            listed = (
                f"- `{name}`: {says}" for name, says in zip(self._offered, facts, strict=True)
            )
            parts += f"You may cite these, at most {most} on a line:", "\n".join(listed)
        return "\n\n".join(parts)

    def __call__(self, answer: Any) -> Mark:
        if answer is ... or isinstance(answer, str) and not answer.strip(" \t\r\n.…\ufeff"):
            return Mark("not attempted", "Type your proof in place of the `...`.")
        if not isinstance(answer, str):
            return Mark("wrong", f"A proof is text, and this is {quoted(type(answer).__name__)}.")
        if len(answer) > LONGEST_ANSWER:
            return Mark("wrong", f"An answer may have at most {LONGEST_ANSWER:,} characters.")
        referee = Referee(self._facts_per_line)
        try:
            self._follow(answer, referee)
        except (Refusal, ValueError) as fault:
            return _mark(referee, fault)
        return _mark(referee, None)

    def _follow(self, answer: str, referee: Referee) -> None:
        scope, lines = self._goal.scope, lines_of(answer)
        if not lines:
            raise ValueError("the answer has only comments")
        for line in lines:
            with line.blamed():
                _require_nothing_new(line, scope)
        scope = replace(scope, places={**scope.places}, referee=referee)
        with check.as_written(display=False):
            claim = replace(self._goal, scope=scope, head=lines[0], outline=[]).proved(lines)
            if self._lemma and not referee.has_assumed:
                self._lemma.proved(claim)


def _require_nothing_new(line: Line, scope: Scope) -> None:
    if line.keyword in ("fact", "given", "show"):
        raise ValueError(f"an answer is only the proof, so it cannot have {line.keyword}")
    if line.keyword in ("let", "claim"):
        taken = {"hypothesis", *scope.facts} if line.keyword == "claim" else {*BUILT_IN, *CONSTANTS}
        for name in re.findall(r"[\w']+", re.split(r"[:=(\[]", line.rest)[0]):
            if name.lower() in map(str.lower, taken) and (
                name not in scope.things or name in taken
            ):
                raise ValueError(f"{name} already has a meaning: choose another name")


def _mark(referee: Referee, stop: Exception | None) -> Mark:
    """A refusal of the whole is news only if no step was assumed, or if it is about the text."""
    faults: list[Exception] = [x.fault for x in referee.verdicts if x.fault]
    report = list(_by_line(referee.verdicts))
    if stop and not (referee.has_assumed and "contradict" in str(stop)):
        faults.append(stop)
        report.append(f"- ✗ {quoted(str(stop))}")
    elif stop:
        report.append("- The steps that are not proved cannot all hold, so marking stopped here.")
    listed = "\n\n" + "\n".join(report)
    if faults:
        is_unsettled = all(re.search(UNSETTLED, str(x), re.IGNORECASE) for x in faults)
        if is_unsettled:
            return Mark("undecided", f"The checker could not settle every line.{listed}")
        return Mark("wrong", f"This is not yet a proof.{listed}")
    if referee.has_assumed:
        return Mark("undecided", f"Some steps are still open.{listed}")
    return Mark("right", f"Proved.{listed}")


def _by_line(verdicts: list[Verdict]) -> Iterator[str]:
    for line in dict.fromkeys(verdict.line for verdict in verdicts):
        unproved = [x for x in verdicts if x.line == line and x.outcome != "holds"]
        heading = f"Line {line.number}, {quoted(line.typed)}"
        if not unproved:
            yield f"- ✓ {heading}"
        for verdict in unproved:
            if verdict.fault:
                yield f"- ✗ {heading}: {quoted(str(verdict.fault))}"
            else:
                yield f"- ? {heading}: left to prove, ${tex(verdict.statement)}$"
