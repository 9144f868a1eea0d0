"""What each proof charges an episode. A text has Z_basic, M_basic and so on."""

from collections.abc import Callable
from typing import Any

from sympy import Sum

from ...check.chance import omega
from ...check.language.expressions import unevaluated
from .notation import *


class Charge:
    """What a proof charges episode k: the sum, along its path, of `term` at stage h."""

    def __init__(self, kind: str, term: Callable[[], Any]):
        name = f"Z_{kind}"
        with unevaluated():
            self.term = term()
            function = defined(name, "Z_{#1}", [k, omega, path], lambda: Sum(self.term, stages))
            self.Z = function(k, omega, path)
            #: The sum over episodes of the expected charge, less the real one.
            self.drift = defined(
                f"M_{kind}",
                "M_K",
                [omega],
                lambda: Sum(E_k(self.Z) - really(self.Z), episodes),
            )(omega)
        parts = {"Z": self.Z, "M": self.drift}
        THEORY.declare({f"{part}_{kind}": formula for part, formula in parts.items()})


basic_charge = Charge("basic", lambda: basic_width(met(h)))
improved_charge = Charge("improved", lambda: weight(h) * width(met(h)))
clipped_charge = Charge("clipped", lambda: rho ** (h - 1) * z(h, state(h), action(h)))
