"""Gather what lies between a statement's two markers into a box.

A box may hold code cells, which no MyST directive can, so it is assembled after parsing.
"""

from typing import Any, ClassVar

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.application import Sphinx
from sphinx.transforms import SphinxTransform
from sphinx.util.docutils import SphinxDirective

from ..book.catalogue import FOLDED


class begin(nodes.TextElement):
    """Holds the title until the box is built."""


class end(nodes.Element):
    pass


class folded(nodes.General, nodes.Element):
    """A box that the reader opens. Its first child is its title."""


class summary(nodes.TextElement):
    pass


class BeginStatement(SphinxDirective):
    required_arguments = 1
    final_argument_whitespace = True
    option_spec: ClassVar = {"kind": directives.unchanged, "label": directives.unchanged}

    def run(self) -> list[nodes.Node]:
        title, messages = self.state.inline_text(self.arguments[0], self.lineno)
        return [begin("", "", *title, **self.options), *messages]


class EndStatement(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        return [end()]


class BuildBoxes(SphinxTransform):
    default_priority = 100  # before references are resolved

    def apply(self, **kwargs: Any) -> None:
        for marker in list(self.document.findall(begin)):
            siblings = marker.parent.children
            start = marker.parent.index(marker)
            stops = [i for i in range(start, len(siblings)) if isinstance(siblings[i], end)]
            if not stops:
                raise ValueError(f"{self.env.docname}: a heading interrupts {marker.astext()}")
            box = _empty_box(marker)
            box.extend(siblings[start + 1 : stops[0]])
            marker.parent[start : stops[0] + 1] = [box]
            if label := marker.get("label"):
                box["names"].append(label)
                self.document.note_explicit_target(box)
            title = marker.astext()
            if marker["kind"] not in (title, "Hint"):  # It has a number or a name.
                box["statement"] = title
                if not label:  # A search result needs somewhere to land.
                    box["names"].append(title)
                    self.document.note_implicit_target(box)


def _empty_box(marker: begin) -> nodes.Element:
    kind, title = marker["kind"], marker.children
    classes = ["statement", kind.lower()]
    if kind == "Figure":
        return nodes.container(classes=["figure-caption-text"])
    if kind in FOLDED:
        return folded("", summary("", "", *title), classes=classes)
    return nodes.admonition("", nodes.title("", "", *title), classes=classes)


def register(app: Sphinx) -> None:
    def element(tag: str) -> tuple[Any, Any]:
        return (
            lambda writer, node: writer.body.append(writer.starttag(node, tag)),
            lambda writer, node: writer.body.append(f"</{tag}>\n"),
        )

    app.add_directive("begin-statement", BeginStatement)
    app.add_directive("end-statement", EndStatement)
    app.add_node(folded, html=element("details"))
    app.add_node(summary, html=element("summary"))
    app.add_transform(BuildBoxes)
