"""The appendix's entry for each statement of a theory, which is also a reason's preview."""

import pkgutil
from collections.abc import Iterator
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from regretbook.check.display.typeset import tex
from regretbook.check.front.theories import Stated

from ..book.box_formulas import range_of
from ..book.catalogue import Statement
from ..book.derivations import LABELS, Derivations
from ..book.proof_layout import Box, words
from .proofs import drawn_from, link


class ListTheory(SphinxDirective):
    """`{theory} regretbook.bandits.theory facts`, or `lemmas`."""

    required_arguments = 2

    def run(self) -> list[nodes.Node]:
        home, kind = self.arguments
        if kind not in ("facts", "lemmas"):
            raise self.error(f"a theory has facts and lemmas, and no {kind}")
        return list(self._entries(home, are_facts=kind == "facts"))

    def _entries(self, home: str, *, are_facts: bool) -> Iterator[nodes.Node]:
        homes = Derivations(Path(self.env.srcdir)).homes
        for name, statement in pkgutil.resolve_name(f"{home}:THEORY").names.items():
            if (statement.uses is None) == are_facts:
                entry = _entry(name, statement, homes.get(statement.name, ("", None))[1])
                entry["names"].append(LABELS[statement.name])
                entry["fact"] = statement.name
                self.state.document.note_explicit_target(entry)
                yield entry


def _entry(name: str, statement: Stated, box: Statement | None) -> nodes.Element:
    standing = "standing " * (statement in statement.theory.standing)
    about = drawn_from(
        Box("about", [f"A {standing}{'fact' if statement.uses is None else 'lemma'}"])
    )
    if box and box.label:
        title = nodes.Text(box.title.replace("$", ""))
        about.extend([nodes.Text(", stated in "), link(box.label, title)])
    about.append(nodes.Text("."))
    cited: list[Box | str] = [
        Box("label", [statement.name]),
        ", cited as ",
        Box("code", [name]),
        ". ",
    ]
    heading = drawn_from(Box("sentence", cited))
    heading.append(about)
    says = Box("sentence", list(words(f"${tex(statement.statement)}${range_of(statement)}.")))
    entry = drawn_from(Box("entry", [Box("nest", [says])]))
    entry.insert(0, heading)
    return entry


def register(app: Sphinx) -> None:
    app.add_directive("theory", ListTheory)
