"""The appendix's entry for each statement of a theory, which is also a reason's preview."""

import pkgutil
from collections.abc import Iterator
from pathlib import Path

from docutils import nodes
from sphinx.addnodes import pending_xref
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from regretbook.check.display.typeset import tex
from regretbook.check.front.theories import Stated

from ..book.box_formulas import range_of
from ..book.catalogue import Statement
from ..book.derivations import LABELS, Derivations
from ..book.proof_layout import Box, large
from .proofs import nodes_of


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
    is_standing = statement in statement.theory.standing
    kind = "fact" if statement.uses is None else "lemma"
    about = nodes_of(Box("about", [f"A standing {kind}" if is_standing else f"A {kind}"]))
    if box and box.label:
        target = {"refdomain": "std", "reftype": "ref", "reftarget": box.label}
        link = pending_xref("", nodes.inline("", box.title), refexplicit=True, **target)
        about.extend([nodes.Text(" of "), link])
    cited = [Box("label", [statement.name]), ", cited as ", Box("name", [name]), ". "]
    heading = nodes_of(Box("sentence", cited))
    heading.append(about)
    about.append(nodes.Text("."))
    says = large(f"${tex(statement.statement)}${range_of(statement)}.")
    entry = nodes_of(Box("entry", [Box("nest", [Box("sentence", list(says))])]))
    entry.insert(0, heading)
    return entry


def register(app: Sphinx) -> None:
    app.add_directive("theory", ListTheory)
