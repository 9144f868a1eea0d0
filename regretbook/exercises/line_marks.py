"""Turn the verdicts on a proof's steps into a mark, with an item for each line."""

import re
from collections.abc import Iterator

from ..check import Refuted
from ..check.display.typeset import tex
from ..check.front.refusals import UNKNOWN_SUMS
from ..check.front.typed.lines import Line, reworded, split_at
from ..check.front.typed.referee import Referee
from ..check.language.errors import Refusal
from .marks import Mark, quoted

IF_IT_IS_TRUE = (
    "In those values, each sum or mean is just an unknown number. If you are sure of the step, "
    "it may be two ideas at once: give each its own line."
)
MARKUP = re.compile(r"[\\`*\[\]&~]|<(?![ =])|(?<![^\W_])_|_(?![^\W_])|:(?=//)")
OPENS_WITH_A_WORD = re.compile(
    r"(an?|the|this|written|could|that|it|after|in|no|give|write|before) [a-z]{2}"
)
AS_SHE_TYPES = {
    r"\*\*": "^",
    r"(?<=[\w)'])\*(?=[\w(])": "·",
    r"\bAbs\(": "abs(",
    r"\blog\(": "ln(",
    r"\bM(in|ax)\(": r"m\1(",
}


def mark_of(referee: Referee, lines: list[Line], stop: Refusal | None = None) -> Mark:
    """`stop` is what ended the marking, if anything did."""
    faults: dict[int | None, Refusal] = {
        x.line.number: x.fault for x in referee.verdicts if x.fault
    }
    report = list(_by_line(referee))
    # A step that fails is assumed, and what then follows from that is no news.
    if stop and (stop.line in faults or referee.has_assumed and stop.kind == "contradiction"):
        report += ["- The lines after these were not marked."] * (
            referee.verdicts[-1].line.number < lines[-1].number
        )
    elif stop:
        faults[stop.line] = stop
        place = f"Line {stop.line}, {quoted(stop.quotation)}. " if stop.line else ""
        report = [x for x in report if not x.startswith(f"- ✓ Line {stop.line},")]
        report.append(f"- ✗ {place}{_said(stop.reason)}")
    listed = "\n\n" + "\n".join(report)
    if any(str(fault).endswith(UNKNOWN_SUMS) for fault in faults.values()):
        listed += f"\n\n{IF_IT_IS_TRUE}"
    if faults and all(x.kind == "unsettled" for x in faults.values()):
        return Mark("undecided", f"The checker could not settle every line.{listed}", [*faults][0])
    if faults:
        return Mark("wrong", f"This is not yet a proof.{listed}", [*faults][0])
    if referee.has_assumed:
        return Mark("undecided", f"Some steps are still open.{listed}")
    return Mark("right", f"Proved.{listed}")


def _by_line(referee: Referee) -> Iterator[str]:
    for line in dict.fromkeys(verdict.line for verdict in referee.verdicts):
        unproved = [x for x in referee.verdicts if x.line == line and x.outcome != "holds"]
        heading = f"Line {line.number}, {quoted(line.typed)}"
        cites_nothing = split_at("by", line.text)[1] is None
        if not unproved:
            yield f"- ✓ {heading}"
        for _, _, statement, fault in unproved:
            if not fault:
                yield f"- ? {heading}. Left to prove: ${tex(statement)}$."
            elif isinstance(fault, Refuted) and cites_nothing and referee.has_a_fact_on(statement):
                yield f"- ✗ {heading}. {_said(str(fault))} If a fact rules that out, cite it."
            else:
                yield f"- ✗ {heading}. {_said(str(fault))}"


def _said(message: str) -> str:
    """Return a sentence. It may quote her words, so nothing in it is markup."""
    words = " ".join(reworded(message).replace(UNKNOWN_SUMS, "").replace("$", "＄").split())
    for pattern, spelling in AS_SHE_TYPES.items() if " write " not in words else ():
        words = re.sub(pattern, spelling, words)
    if OPENS_WITH_A_WORD.match(words):  # A name keeps its case.
        words = words[0].upper() + words[1:]
    return MARKUP.sub(r"\\\g<0>", words) + "." * (words[-1] not in ".?")
