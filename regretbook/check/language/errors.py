"""The two ways in which a check fails."""

import builtins
import traceback
from collections.abc import Mapping
from itertools import takewhile
from typing import Literal

import sympy


def _is_ours(package: str | None) -> bool:
    return str(package).startswith("regretbook.check")


class Refusal(Exception):
    """A notebook shows it once: typeset if it can be, and without a traceback."""

    _typeset = ""  # Markdown
    line: int | None = None  # of a typed proof
    quotation = ""  # of that line

    def __init__(self, *args: object, kind: Literal["", "unsettled", "contradiction"] = ""):
        """A claim is "unsettled" if the checker gave up on it, and knows nothing against it."""
        super().__init__(*args)
        self.kind = kind

    @property
    def reason(self) -> str:
        return super().__str__()

    def __str__(self) -> str:
        return f"line {self.line}, “{self.quotation}”: " * bool(self.line) + self.reason

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback, which would run through our files."""
        if self._typeset:
            vars(builtins)["display"]({"text/markdown": self._typeset}, raw=True)
        frames = traceback.walk_tb(self.__traceback__)
        hers = takewhile(lambda at: not _is_ours(at[0].f_globals.get("__package__")), frames)
        place = traceback.StackSummary.extract(hers)[-1:]
        return [
            *(f"Line {frame.lineno}: {frame.line}" for frame in place),
            type(self).__name__ + (", as shown above." if self._typeset else f": {self}"),
        ]


class Unreadable(Refusal, ValueError):
    """The text of a proof could not be read."""


class NotProved(Refusal, AssertionError):
    """A check did not prove its claim."""

    proviso = ""  # that of a cited fact, if that is what could not be proved

    def within(self, words: str) -> "Undecided":
        """Return the refusal of what needed this claim. That may be true all the same."""
        return Undecided(f"{words} {self}", kind=self.kind)


class Refuted(NotProved):
    """The claim is false, or undefined, at the point `counterexample`."""

    def __init__(self, message: str, counterexample: Mapping[sympy.Symbol, sympy.Rational]):
        super().__init__(message, counterexample)
        self.counterexample = dict(counterexample)

    @property
    def values(self) -> str:
        values = ", ".join(f"{symbol} = {value}" for symbol, value in self.counterexample.items())
        return values and f"at {values}"

    @property
    def reason(self) -> str:
        return f"{self.args[0]} {self.values}".rstrip()


class Undecided(NotProved):
    """The checker found neither a proof nor a counterexample."""

    values = ""  # at which the cited facts let it fail: "at x = 1"
