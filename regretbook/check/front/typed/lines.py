"""Cut a typed proof into lines, and say of any failure on which line it was."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice

from ...arithmetic.context import ADVICE
from ...language.errors import Refusal, Unreadable
from .spelling import spelled

LONGEST_TEXT, MOST_LINES, LONGEST_LINE = 20_000, 300, 2000
KEYWORD = re.compile(
    r"(let|fact|given|show|claim|case|induct|base|step|by)\b(?!')\s*(.*)", re.IGNORECASE
)
# What the checker's messages say to a caller from Python, and what suits a text.
WORDING = {
    ADVICE[:-1]: "Split it into smaller steps, or prove a part of it under a claim",
    " in given=": " after with",
    "for_all": "for all",
    "by=": "by",
    " and its own TeX": "",
}
RELATION = re.compile("[<>=]")


@dataclass(frozen=True)
class Line:
    number: int  # in the text as it was given, from 1
    depth: int
    typed: str
    text: str  # in one spelling, without its comment, and with any lines that continue it
    comment: str = ""
    lead: str = ""  # the comments that stand alone above it

    @property
    def keyword(self) -> str:
        return found[1].lower() if (found := KEYWORD.match(self.text)) else ""

    @property
    def rest(self) -> str:
        return found[2] if (found := KEYWORD.match(self.text)) else self.text

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Name this line in an error, unless one inside it has been named."""
        try:
            yield
        except Refusal as error:
            if error.line is None:
                error.line, error.args = self.number, (reworded(error.args[0]), *error.args[1:])
                error.quotation = self.typed if len(self.typed) <= 70 else f"{self.typed[:69]}…"
                if error._typeset:
                    error._typeset = (
                        f"**Line {self.number} of the proof.**\n\n{reworded(error._typeset)}"
                    )
            raise
        except (TypeError, ValueError) as error:  # A wrong kind of thing is a slip like any other.
            with self.blamed():
                raise Unreadable(str(error)) from None


def reworded(message: str) -> str:
    return re.sub("|".join(map(re.escape, WORDING)), lambda x: WORDING[x[0]], message)


def lines_of(text: str) -> list[Line]:
    if not isinstance(text, str):
        raise TypeError(f"a proof is text, got {type(text).__name__}")
    if len(text) > LONGEST_TEXT:
        raise ValueError(f"a proof may have at most {LONGEST_TEXT:,} characters")
    lines, lead = list[Line](), ""
    for number, raw in enumerate(re.split(r"\r\n?|\n", text), start=1):
        code, _, comment = raw.lstrip("\ufeff").expandtabs(4).partition("#")
        depth, comment = len(code) - len(code.lstrip()), comment.strip("# ")
        line = Line(number, depth, " ".join(code.split()), "", comment, lead.strip())
        with line.blamed():
            line = replace(line, text=spelled(line.typed).strip())
            if lines and line.text and _continues(lines, line):
                above = lines.pop()
                comment = " ".join(filter(None, [above.comment, line.lead, comment]))
                line = replace(above, text=f"{above.text} {line.text}", comment=comment)
            if len(line.text) > LONGEST_LINE or len(lines) >= MOST_LINES:
                raise ValueError(
                    f"a proof may have {MOST_LINES} lines, of {LONGEST_LINE:,} characters each"
                )
        lines += [line] if line.text else []
        lead = "" if line.text else f"{lead} {comment}"
    return [replace(x, text=re.sub(r"(?<!\.)\.$", "", x.text)) for x in lines]


def _continues(lines: list[Line], line: Line) -> bool:
    above = lines[-1]
    if line.keyword == "by":  # A step's reason may stand under it, if it stays in its claim.
        heads = (x for x in reversed(lines) if x.keyword == "claim" and x.depth < above.depth)
        is_inside = all(line.depth > head.depth for head in islice(heads, 1))
        return is_inside and not above.keyword and not re.search(r"(?i)\bby\b", above.text)
    is_open = sum(map(above.text.count, "([{")) > sum(map(above.text.count, ")]}"))
    is_a_bare_name = re.fullmatch(r"(?i)(fact|lemma|claim) \S+ ?:", above.text)
    is_unfinished = is_open or above.text[-1] in "+-*/^,<>=" or is_a_bare_name
    opens_with_a_sign = (
        line.text[0] in "+*/" or line.text[0] == "-" and not RELATION.search(line.text)
    )
    is_range = re.match(r"(for\s+all|with|assuming)\b", line.text, re.IGNORECASE)
    return not line.keyword and bool(is_unfinished or opens_with_a_sign or is_range)


def inside(head: Line, lines: list[Line]) -> list[Line]:
    """Take from the front of `lines` those that are indented under `head`."""
    end = next((i for i, line in enumerate(lines) if line.depth <= head.depth), len(lines))
    taken, lines[:end] = lines[:end], []
    return taken


def split_at(word: str, text: str) -> tuple[str, str | None]:
    """Return what stands before and after a keyword, if it is there."""
    before, *after = re.split(rf"(?<![\w'])(?:{word})\b", text, maxsplit=1, flags=re.IGNORECASE)
    return before.strip().rstrip(",").strip(), after[0].strip() if after else None
