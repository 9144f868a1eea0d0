"""Turn the notebooks' Markdown into TeX, a sentence at a time."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.dollarmath import dollarmath_plugin

from .fragments import Unresolved

PARSER = MarkdownIt("commonmark").enable("table").use(dollarmath_plugin, double_inline=True)

SPECIAL = {
    **{sign: f"\\{sign}" for sign in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "^": r"\^{}",
    "~": r"\~{}",
    # Names and reasons spell some symbols in Unicode, which the text font lacks.
    "V̂": r"$\hat V$",
    "V*": "$V^*$",
    "Γ": r"$\Gamma$",
    "≥": r"$\ge$",
    **{f"G{low}": f"$G_{i}$" for i, low in enumerate("₁₂₃₄", start=1)},
}
STYLES = {"em": r"\emph{%s}", "strong": r"\textbf{%s}", "link": "%s", "inline": "%s"}
DISPLAYS = ("math_block", "math_inline_double")
FULL_STOP = re.compile(r"(?<=[.?!])\s+(?=[A-Z]|$)")
CLOSED_DISPLAY = re.compile(r"\.\s*(\\end\{\w+\}\s*)*$")
# A break before a sign, with the spacing that indents the new line.
CONTINUATION = re.compile(r"\s*\\\\(?:[&\s]|\{\}|\\q?quad)*(?=[-+=<>]|\\[lg]e\b)")
ONE_ENVIRONMENT = re.compile(r"\\begin\{\w+ed\}(.*)\\end\{\w+ed\}", re.DOTALL)


@dataclass
class Sentence:
    words: str = ""  # What a deck's fragment is matched against.
    tex: str = ""


def escaped(words: str) -> str:
    words = re.sub("|".join(map(re.escape, SPECIAL)), lambda sign: SPECIAL[sign[0]], words)
    return re.sub(r'"([^"]*)"', r"“\1”", words)


def phrase(markdown: str) -> str:
    """Convert a name or a title, which may hold mathematics."""
    return _tex(SyntaxTreeNode(PARSER.parseInline(markdown)).children[0])


def displayed(formula: str) -> str:
    """Undo the breaks that the book makes inside a formula, for narrow screens."""
    formula = CONTINUATION.sub(" ", formula.strip())
    if r"\\" not in formula and (lone := ONE_ENVIRONMENT.fullmatch(formula)):
        formula = lone[1].replace("&", "").strip()
    return f"\\display{{{formula}}}"


def displays(markdown: str) -> list[str]:
    return [node.content.strip() for node in _tree(markdown).walk() if node.type in DISPLAYS]


def tables(markdown: str) -> Iterator[list[list[str]]]:
    for table in (node for node in _tree(markdown).children if node.type == "table"):
        rows = (row for row in table.walk() if row.type == "tr")
        yield [[_tex(cell.children[0]) for cell in row.children] for row in rows]


def sentences(markdown: str) -> list[Sentence]:
    """Split the paragraphs and lists. A display belongs to the sentence that it is part of."""
    found = [Sentence()]

    def add(words: str, tex: str, ends: bool) -> None:
        found[-1].words += words
        found[-1].tex += tex
        if ends:
            found.append(Sentence())

    for node in _pieces(_tree(markdown)):
        if node.type in DISPLAYS:
            ends = bool(CLOSED_DISPLAY.search(node.content))
            add(node.content, f"\n{displayed(node.content)}\n", ends)
        elif node.type == "text":
            *whole, rest = FULL_STOP.split(node.content)
            for words in whole:
                add(words, escaped(words), True)
            add(rest, escaped(rest), False)
        elif node.type in ("softbreak", "paragraph"):
            add(" ", " ", found[-1].words.endswith((".", "?", "!")))
        else:
            add(_words(node), _tex(node), False)
    tidy = (Sentence(s.words, re.sub(r"\s*\n\s*", "\n", s.tex).strip()) for s in found)
    return [sentence for sentence in tidy if sentence.tex]


def _tree(markdown: str) -> SyntaxTreeNode:
    return SyntaxTreeNode(PARSER.parse(markdown))


def _pieces(block: SyntaxTreeNode) -> Iterator[SyntaxTreeNode]:
    """Yield the displays and the parts of each paragraph, and then the paragraph as its end."""
    for node in block.children:
        if node.type == "paragraph":
            yield from node.children[0].children
            yield node
        elif node.type in DISPLAYS:
            yield node
        elif node.type != "heading":
            yield from _pieces(node)


def _words(node: SyntaxTreeNode) -> str:
    if node.type == "math_inline":
        return f"${node.content}$"
    if node.type == "html_inline":
        return ""
    return "".join(map(_words, node.children)) if node.children else node.content


def _tex(node: SyntaxTreeNode) -> str:
    if node.type in STYLES:
        return STYLES[node.type] % "".join(map(_tex, node.children))
    match node.type:
        case "text":
            return escaped(node.content)
        case "math_inline":
            return f"${node.content}$"
        case "code_inline":
            return rf"\texttt{{{escaped(node.content)}}}"
        case "softbreak" | "hardbreak":
            return " "
        case "html_inline" if node.content.startswith("<!--"):
            return ""
    raise Unresolved(f"a slide cannot show Markdown's {node.type}")
