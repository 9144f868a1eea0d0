"""Fit the book to paper: no folded code, solutions at the back, and no formula past the margin."""

import re
from typing import Any

from docutils import nodes
from sphinx.addnodes import start_of_file
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform

from .boxes import folded
from .proofs import drawn


class Unfold(SphinxPostTransform):
    default_priority = 900
    formats = ("latex",)

    def run(self, **kwargs: Any) -> None:
        for cell in list(self.document.findall(nodes.container)):
            if "cell_input" in cell["classes"] and _is_folded_code(cell):
                cell.parent.remove(cell)
        for source in list(self.document.findall(folded)):
            if "proof-source" in source["classes"]:
                source.parent.remove(source)
        for entry in [x for x in self.document.findall(drawn) if x["ids"]]:
            entry.insert(0, nodes.target(ids=entry["ids"]))
        _make_introduction_a_chapter(next(self.document.findall(nodes.section)))
        for section in list(self.document.findall(nodes.section)):
            if not "".join(part.astext() for part in section.children[1:]).strip():
                section.parent.remove(section)  # Sphinx has moved the bibliography out of its page.
        for table in self.document.findall(nodes.table):
            _wrap_if_long(table)
        back = {kind: _chapter(f"{kind}s") for kind in ("Hint", "Solution")}
        exercise = ""
        for box in list(self.document.findall(lambda n: isinstance(n, folded | nodes.admonition))):
            if box["ids"]:  # Sphinx labels no box in LaTeX, and links to one would be dead.
                box.parent.insert(box.parent.index(box), nodes.target(ids=box["ids"]))
            if "exercise" in box["classes"]:
                exercise = re.sub(r" \(.*", "", box[0].astext())
            elif isinstance(box, folded) and (kind := box[0].astext()) in back:
                body = _led_by(exercise, box.children[1:])
                back[kind] += start_of_file("", *body, docname=_page_of(box))  # for its links
                box.parent.remove(box)
            elif isinstance(box, folded):
                title = nodes.title("", "", *box[0].children)
                box.replace_self(nodes.admonition("", title, *box.children[1:]))
        self.document.extend(chapter for chapter in back.values() if len(chapter) > 1)


def _make_introduction_a_chapter(front: nodes.section) -> None:
    """Otherwise each section of the front page becomes a chapter."""
    contents = [n for n in front.findall(nodes.compound) if "toctree-wrapper" in n["classes"]]
    for part in contents:
        part.parent.remove(part)
    introduction = _chapter("Introduction")
    introduction.extend(front.children[1:])
    front[1:] = [introduction, *contents]


def _wrap_if_long(table: nodes.table) -> None:
    """Sphinx breaks a table of over 30 rows across pages, but then does not wrap its cells."""
    columns, rows = (list(table.findall(kind)) for kind in (nodes.colspec, nodes.row))
    if len(rows) > 30 and (widths := {2: [1, 2], 3: [2, 5, 3]}.get(len(columns))):
        table["classes"] = ["colwidths-given"]
        for column, width in zip(columns, widths, strict=True):
            column["colwidth"] = width


def _is_folded_code(node: nodes.Element | None) -> bool:
    while node is not None and "tag_hide-input" not in node["classes"]:
        node = node.parent
    return node is not None


def _page_of(node: nodes.Element) -> str:
    while "docname" not in node:
        node = node.parent
    return str(node["docname"])


def _chapter(title: str) -> nodes.section:
    return nodes.section("", nodes.title("", title), ids=[f"all-{title.lower()}"])


def _led_by(words: str, body: list[nodes.Node]) -> list[nodes.Node]:
    if not isinstance(body[0], nodes.paragraph):
        body = [nodes.paragraph(), *body]
    assert isinstance(body[0], nodes.paragraph)
    body[0][:0] = [nodes.strong("", f"{words}."), nodes.Text(" ")]
    return [nodes.raw("", r"\medskip", format="latex"), *body]


PREAMBLE = r"""
\usepackage{newunicodechar}
\newunicodechar{✗}{{\rmfamily ✗}}  % The typewriter font lacks it.
\usepackage{unicode-math}
\setmathfont{texgyretermes-math.otf}
% Nothing is under 8 pt: no script, no step's reason, and no arrow in wrapped code.
\DeclareMathSizes{10}{10}{8.04}{8.04}
\sphinxsetup{verbatimcontinued={\makebox[2\fontcharwd\font`\x][r]{\color{red}$\hookrightarrow$}}}
\setcounter{secnumdepth}{-2}  % The titles carry their own numbers.
\setcounter{tocdepth}{0}
\emergencystretch=3em
\tymin=80pt  % A column of prose may not squeeze the others below this.
% Sphinx's own boxes overrun the page when a cell of code falls at the break.
\usepackage[breakable]{tcolorbox}
\definecolor{boxtitle}{RGB}{225,236,244}
\makeatletter
\renewenvironment{sphinxadmonition}[2]{%
  \begin{tcolorbox}[breakable, parbox=false, title={#2}, fonttitle=\sffamily\bfseries,
    coltitle=black, colbacktitle=boxtitle, colframe=boxtitle, colback=black!2, sharp corners,
    boxrule=0.5pt, left=4pt, right=4pt, top=3pt, bottom=3pt]\spx@inframedtrue
}{\end{tcolorbox}}
\makeatother
"""


def _set_page(app: Sphinx, config: Any) -> None:
    page = {"papersize": "a4paper", "extraclassoptions": "oneside,openany"}
    page["makeindex"] = page["printindex"] = ""
    page["tableofcontents"] = r"\renewcommand{\contentsname}{Contents}\sphinxtableofcontents"
    config.latex_elements |= {**page, "preamble": PREAMBLE}
    # A verdict's TeX has its sentences inside the display, where they cannot wrap.
    config.nb_mime_priority_overrides = [("latex", "text/markdown", 0)]
    config.latex_domain_indices = False
    config.latex_toplevel_sectioning = "chapter"


def register(app: Sphinx) -> None:
    app.connect("config-inited", _set_page)
    app.add_post_transform(Unfold)
