"""Say why a step about tables does not follow, in the notation of the step."""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

import sympy
from sympy import Basic

from ..arithmetic.algebra import substitute
from ..arithmetic.intervals import Inconclusive, enclose
from ..arithmetic.tables import Unknown
from ..calculus.definedness import legal
from ..display.typeset import Refutation, Statement, tex, told_apart
from ..kernel.proof import Proof
from ..language.averages import Average
from ..language.errors import NotProved, Undecided
from ..language.terms import Term, variables
from ..language.text import as_typed, written

FROM_FACTS, BY_ALGEBRA = "from these facts", "by algebra alone"
UNKNOWN_SUMS = (
    ". Each sum and average is an unknown number here; if the step is true, split it so that "
    "they compare term by term"
)


class Counterexample(NamedTuple):
    """Values that the hypotheses and the cited facts allow. Other facts may rule them out."""

    values: dict[Basic, str]
    sides: tuple[str, str]

    def told(self, write: Callable[[Basic, str], str]) -> str:
        values = ", ".join(write(*pair) for pair in self.values.items())
        left, right = self.sides
        told = f"at {values}, " * bool(values) + f"the left side is {left} and the right is {right}"
        return told + UNKNOWN_SUMS * any(isinstance(x, sympy.Sum | Average) for x in self.values)


def explain(
    error: Undecided, proof: Proof, step: Callable[[Refutation], Statement], subject: str
) -> None:
    """Give `error` its typeset form, and a counterexample that names only what is in the step."""
    why = str(error).replace(proof.words(), "this step", 1).removesuffix(".")
    typeset = why.replace("$", "＄")
    if proof.by.move is None and (found := _counterexample(proof)):
        grounds = FROM_FACTS if proof.by.citations else BY_ALGEBRA
        why = found.told(lambda x, value: f"{as_typed(x)} = {value}")
        error.args, error.kind = (f"{proof.words()} does not follow {grounds}: {why}",), ""
        error.values = why.removesuffix(UNKNOWN_SUMS) if found.values else ""
        why = found.told(lambda x, value: f"${tex(x, as_written=False)} = {value}$")
        typeset = f"{subject} does not follow {grounds}: {why}"
    verdict = Refutation({}, (), typeset[0].upper() + typeset[1:])
    error._typeset = step(verdict)._repr_markdown_()


def _counterexample(proof: Proof) -> Counterexample | None:
    with suppress(NotProved, Inconclusive):
        numbers, goal = proof.informed.in_numbers(legal(proof.relation, proof.informed))
        if (point := numbers.answer(goal)) is None or point is True:
            return None

        def value(term: Term) -> tuple[Fraction, Fraction]:
            return enclose(substitute(term, numbers.definitions), point)

        values = {}
        for x in variables([goal]):
            with suppress(Inconclusive):  # It may cancel, and so have no value.
                values[written(x.term if isinstance(x, Unknown) else x)] = _number(*value(x))
        ordered = dict(sorted(values.items(), key=lambda x: (bool(x[0].args), as_typed(x[0]))))
        return Counterexample(ordered, told_apart(*(nearest_float(*value(x)) for x in goal.parts)))
    return None


def _number(low: Fraction, high: Fraction) -> str:
    return str(low) if low == high and low.denominator < 1000 else f"{nearest_float(low, high):.4g}"


def nearest_float(low: Fraction, high: Fraction) -> float:
    return 0.0 if low <= 0 <= high else float(sympy.Rational(low))
