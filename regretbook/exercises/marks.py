"""What a marker returns, and how it gets there."""

import traceback
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any, Literal, ParamSpec

from ..check import Undecided

Answers = ParamSpec("Answers")
HEADINGS = {
    "not attempted": "○ Not yet attempted.",
    "right": "✓ Right.",
    "wrong": "✗ Wrong.",
    "undecided": "? Undecided.",
}


@dataclass(frozen=True, repr=False)
class Mark:
    """The verdict on an answer. It is true only if the answer is right, so you can `assert` it.

    Attributes:
        status: "not attempted", "right" or "wrong"; or "undecided", if the checker cannot tell.
        reason: why, in Markdown.
        line: for a proof, the first line of its text that fails.
    """

    status: Literal["not attempted", "right", "wrong", "undecided"]
    reason: str
    line: int | None = None

    def __bool__(self) -> bool:
        return self.status == "right"

    def __repr__(self) -> str:
        return f"{HEADINGS[self.status]} {self.reason}"

    def _repr_markdown_(self) -> str:
        return f"**{HEADINGS[self.status]}** {self.reason}"


class Wrong(Exception):
    """Ends the marking. Its message is the reason."""


class NotAttempted(Exception):
    """Ends the marking. Its message names what is missing."""


class Inexact(Exception):
    """Ends the marking with no verdict. Its message is the reason."""


def marker(judge: Callable[Answers, str]) -> Callable[Answers, Mark]:
    """`judge` returns what it has established of a right answer, and raises on any other."""

    @wraps(judge, assigned=("__module__", "__name__", "__qualname__", "__doc__"))
    def mark(*args: Answers.args, **kwargs: Answers.kwargs) -> Mark:
        try:
            return Mark("right", judge(*args, **kwargs))
        except NotAttempted as missing:
            return Mark("not attempted", f"Replace the `...` in {missing}.")
        except Wrong as fault:
            return Mark("wrong", str(fault))
        except Inexact as doubt:
            return Mark("undecided", str(doubt))
        except Undecided as doubt:
            return Mark("undecided", f"The checker says: {quoted(str(doubt))}")

    return mark


def call(function: Callable[..., Any], *arguments: Any) -> Any:
    """Call a reader's code. If it raises, show her own line: a traceback would show the answer."""
    try:
        return function(*arguments)
    except (Wrong, NotAttempted):
        raise
    except Exception as error:
        frames = list(traceback.walk_tb(error.__traceback__))[1:]
        hers = [at for at in frames if at[0].f_globals is frames[0][0].f_globals]
        lines = [frame.line for frame in traceback.StackSummary.extract(hers[-1:]) if frame.line]
        fault = f"Your code raised {quoted(f'{type(error).__name__}: {error}')}"
        raise Wrong(" in ".join([fault, *map(quoted, lines)]) + ".") from None


def quoted(words: str) -> str:
    """Return Markdown in which the reader's own words stay text."""
    return "`" + " ".join(words.replace("`", "'").split()) + "`"
