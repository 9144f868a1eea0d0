"""The two ways in which a check fails."""

import builtins
import traceback
from collections.abc import Mapping
from itertools import takewhile

import sympy


def _is_ours(package: str | None) -> bool:
    return str(package).startswith("regretbook.check")


class NotProved(AssertionError):
    """A check did not prove its claim."""

    _typeset = ""  # Markdown
    proviso = ""  # that of a cited fact, if that is what could not be proved

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback, which would run through our files."""
        if self._typeset:
            vars(builtins)["display"]({"text/markdown": self._typeset}, raw=True)
        frames = traceback.walk_tb(self.__traceback__)
        hers = takewhile(lambda at: not _is_ours(at[0].f_globals.get("__package__")), frames)
        place = traceback.StackSummary.extract(hers)[-1:]
        return [
            *(f"Line {frame.lineno}: {frame.line}" for frame in place),
            f"{type(self).__name__}: {self}",
        ]


class Refuted(NotProved):
    """The claim is false, or undefined, at the point `counterexample`."""

    def __init__(self, message: str, counterexample: Mapping[sympy.Symbol, sympy.Rational]):
        super().__init__(message, counterexample)
        self.counterexample = dict(counterexample)

    def __str__(self) -> str:
        values = ", ".join(f"{symbol} = {value}" for symbol, value in self.counterexample.items())
        return f"{self.args[0]} at {values}" if values else str(self.args[0])


class Undecided(NotProved):
    """The checker found neither a proof nor a counterexample."""
