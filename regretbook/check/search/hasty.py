"""A search that gives up early, for trying many plans of which most are wrong."""

from collections.abc import Iterator
from typing import Any

from .. import search
from ..arithmetic.questions import Question
from ..language.terms import FALSE, Term


class HastySearch:
    def __init__(self) -> None:
        self.has_given_up = False

    def settle(self, question: Question) -> None:
        search.settle(question, rounds=(False, True) if question.goal == FALSE else (False,))
        self.has_given_up |= question._answer is None

    def antidifferences(self, *_: Any) -> Iterator[Term]:
        self.has_given_up = True
        return iter(())

    def __getattr__(self, name: str) -> Any:
        return getattr(search, name)
