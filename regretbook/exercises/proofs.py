"""Set a proof as an exercise, and mark each line of an answer."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache, wraps
from inspect import signature
from typing import Any, Protocol, cast

from .. import check
from ..check.display.outline import Part
from ..check.front.facts import Fact
from ..check.front.theories import Stated
from ..check.front.typed import documents
from ..check.front.typed.formulas import BUILT_IN
from ..check.front.typed.lines import Line, lines_of
from ..check.front.typed.proofs import Goal
from ..check.front.typed.referee import Referee
from ..check.front.typed.scope import CONSTANTS, Scope
from ..check.language.errors import Refusal
from ..check.language.text import as_typed
from ..check.search import effort
from .line_marks import mark_of
from .marks import Mark, quoted
from .task_display import displayed

LONGEST_ANSWER = 6000  # characters
MOST_EFFORT = 200_000
BLANK = re.compile(r"(?:^|[-+*/=<>:,(]|\bby)\s*\.\.")  # `…` is spelled so, and `1..K` is not one


def proof(
    statement: Any,
    text: str | None = None,
    /,
    *,
    may_cite: Iterable[Stated | str] | None = None,
    facts_per_line: int | None = None,
    starter: str = "",
) -> "Task":
    """Set a task, which displays its goal and its facts. Call it with an answer to get a `Mark`.

    Args:
        statement: a text that ends with its `show`; or a lemma of the book; or a theory's module,
            and then `text` may use that theory's notation.
        may_cite: which of the theory's statements an answer may cite. For a lemma, the default is
            those that the book's proof cites. The standing ones are free.
        facts_per_line: how many facts and claims one line may cite. The default is 2, or 1 if the
            task has fewer than three facts.
        starter: a faulty proof that is handed out to be mended. Unchanged, it is not attempted.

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
    return Task(goal, tuple(offered), facts_per_line, tuple(x.words for x in lets), lemma, starter)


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
    _starter: str

    @property
    def _facts(self) -> dict[str, Any]:
        return {name: self._goal.scope.facts[name] for name in self._offered}

    def __repr__(self) -> str:
        given = ", ".join(map(as_typed, self._goal.given))
        cited = f" You may cite {', '.join(self._offered)}." * bool(self._offered)
        return f"Show that {as_typed(self._goal.statement)}{given and ', given '}{given}.{cited}"

    def _repr_markdown_(self) -> str:
        return displayed(self._goal, self._definitions, self._offered, self._facts_per_line)

    def __call__(self, answer: Any) -> Mark:
        if answer is ... or isinstance(answer, str) and not answer.strip(" \t\r\n.…\ufeff"):
            return Mark("not attempted", "Type your proof in place of the `...`.")
        if not isinstance(answer, str):
            return Mark("wrong", f"A proof is text, and this is {quoted(type(answer).__name__)}.")
        if len(answer) > LONGEST_ANSWER:
            return Mark("wrong", f"An answer may have at most {LONGEST_ANSWER:,} characters.")
        if answer.split() == self._starter.split():
            return Mark("not attempted", "This is the proof as it was set. Mend it, and run again.")
        facts: list[Any] = list(self._goal.scope.facts.values())
        referee = Referee(self._facts_per_line, self._goal.statement, [x.statement for x in facts])
        lines = []
        try:
            lines = lines_of(answer)
            if blank := next((line for line in lines if BLANK.search(line.text)), None):
                return Mark("not attempted", f"Replace the `...` in line {blank.number}.")
            with effort.limited_to(MOST_EFFORT):
                self._follow(lines, referee)
        except Refusal as fault:
            return mark_of(referee, lines, fault)
        except ValueError as fault:
            return mark_of(referee, lines, Refusal(str(fault)))
        return mark_of(referee, lines)

    def _follow(self, lines: list[Line], referee: Referee) -> None:
        scope = self._goal.scope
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


class ProofMarker(Protocol):
    """The marker of one of the book's proof exercises."""

    task: Callable[[], Task]

    def __call__(self, proof: str) -> Mark: ...


def proof_marker(setting: Callable[[], Task]) -> ProofMarker:
    """`setting` is called on first use, so that importing the markers reads no task."""

    @wraps(setting, assigned=("__module__", "__name__", "__qualname__", "__doc__"))
    def mark(proof: str) -> Mark:
        return marker.task()(proof)

    marker: Any = mark
    marker.task, marker.__signature__ = cache(setting), signature(mark, follow_wrapped=False)
    return cast(ProofMarker, marker)
