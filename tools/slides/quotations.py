"""What a deck may take from the book. Each public method is a function of the templates.

`where` is a chapter's file name, such as "ucb", or the label of a box. A fragment is a few words or
symbols that occur there once, and "first ... last" takes everything from one fragment to another.
"""

import ast
import re
import textwrap
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise

from ..book.catalogue import title
from ..book.formula_pieces import terms_of
from ..book.solutions import code_of
from . import prose
from .chains import chain_in
from .fragments import THROUGH, Unresolved, find, holds, single, span
from .passages import Book, Passage
from .pictures import Picture

NUMBER = r"(-?\d+(?:,\d{3})*(?:\.\d+)?(?:e[-+]\d+)?%?)"
MATHS = re.compile(r"(\$[^$]+\$)")
# In this order, since the count contains the pair.
AT_ONE_PAIR = {"n_{h}^{k}(s,a)": "n", "(s,a)": ""}

# Gives the figure of a page's cell.
Drawn = Callable[[str, int], Picture]


class Quotations:
    def __init__(self, book: Book, drawn: Drawn):
        self._book, self._drawn = book, drawn
        self.figures: dict[str, bytes] = {}

    def chapter(self, where: str) -> str:
        """The chapter's number and title."""
        passage = self._book[where]
        return f"Chapter {passage.chapter}: {prose.phrase(title(passage.cells))}"

    def ref(self, label: str) -> str:
        """Such as "Lemma 1.3". A pitfall has no number, so it is named."""
        box = self._book.box(label)
        if box.number:
            return f"{box.kind}~{box.number}"
        return f"{box.kind} “{prose.phrase(box.name or '')}”, Chapter~{box.chapter}"

    def statement(self, label: str, *fragments: str, listed: bool = False) -> str:
        """A box with its number: all of it, or the sentences with the fragments.

        With `listed`, each sentence is an item of a list.
        """
        passage, heading = self._book[label], prose.phrase(self._book.box(label).title)
        chosen = _sentences(passage, fragments)
        if len(chosen) < len(_sentences(passage, ())):
            heading += r"\inpart"
        if listed:
            chosen = [r"\begin{itemize}", *(rf"\item {x}" for x in chosen), r"\end{itemize}"]
        return "\n".join([rf"\begin{{block}}{{{heading}}}", *chosen, r"\end{block}"])

    def display(self, where: str, fragment: str = "", pair: bool = False) -> str:
        """A display of the text. With `pair`, it leaves out (s,a) and calls the count n."""
        formulas = [x for cell in self._book[where].markdown() for x in prose.displays(cell)]
        formula = find(((x, x) for x in formulas), fragment, f"display in {where}")
        return prose.displayed(_at_one_pair(formula) if pair else formula)

    def steps(
        self,
        where: str,
        what: str,
        citing: str = "",
        only: str = "",
        why: Mapping[str, str] | None = None,
        mark: Sequence[str] = (),
        pair: bool = False,
    ) -> str:
        """A checked chain, revealed a line at a time, with the hypotheses that it was checked for.

        `what` is a lemma's name, for the last chain of its typed proof or the one that is `citing`
        a fact; or else it is a fragment of a chain. `only` keeps some lines, and `why` gives some a
        reason for the classroom: each names a line by a fact that it cites, or by a fragment.
        `mark` colours terms, in place of what has changed. `pair` is as for `display`.
        """
        chain = chain_in(self._book[where].cells, what, citing)
        ends = [chain.place(end) for end in only.split(THROUGH)] if only else []
        kept = range(min(ends), max(ends) + 1) if ends else range(len(chain.lines))
        reasons = {i: _reason(chain.lines[i]["reason"]) for i in kept}
        reasons |= {chain.place(key): reason for key, reason in (why or {}).items()}
        # A part starts from the line above it, so each relation stays true.
        sides = [chain.first, *(line["formula"] for line in chain.lines)][
            kept.start : kept.stop + 1
        ]
        left, *rights = _marked(list(map(_at_one_pair, sides)) if pair else sides, mark)
        lines = (
            rf"\step{{{chain.lines[i]['relation']} {right}}}{{{reasons[i]}}}"
            for i, right in zip(kept, rights, strict=True)
        )
        body = textwrap.indent("\\pause\n".join(f"{line}\n" for line in lines), "  ")
        given = f", for {'; '.join(chain.hypotheses)}" if chain.hypotheses else ""
        if pair:
            given += r". We leave out $(s,a)$, and write $n$ for the count"
        source = rf"\source{{Checked by machine{given}.}}"
        return f"\\begin{{steps}}{{{left}}}\n{body}\\end{{steps}}\n{source}"

    def code(self, where: str, name: str) -> str:
        """A function, a class, or a method such as "UCB.act". Its frame must be fragile."""
        cells = code_of(self._book[where].cells)
        found: list[tuple[str, ast.AST]] = [(cell, ast.parse(cell)) for cell in cells]
        for part in name.split("."):
            inside = ((cell, x) for cell, node in found for x in ast.iter_child_nodes(node))
            found = [(cell, x) for cell, x in inside if getattr(x, "name", None) == part]
        cell, node = single(found, f"definition of {name} in {where}")
        assert isinstance(node, ast.stmt)
        # Whole lines, to keep a comment that ends the last.
        lines = cell.splitlines()[node.lineno - 1 : node.end_lineno]
        return "\n".join(
            [r"\begin{lstlisting}", textwrap.dedent("\n".join(lines)), r"\end{lstlisting}"]
        )

    def figure(self, where: str, *fragments: str, height: float = 0.7) -> str:
        """The figure whose caption has the first fragment, with those sentences below it."""
        chapter = self._book[where]
        captions = [(p, p.box) for p in chapter.boxes() if p.box and p.box.kind == "Figure"]
        named = ((_words(caption), (caption, box)) for caption, box in captions)
        caption, box = find(named, fragments[0].split(" ... ")[0], f"caption in {where}")
        file = f"figure-{box.number}".replace(".", "-") + ".png"
        picture = self._drawn(chapter.page, box.cells.start - 1)
        self.figures[file] = picture.png
        words = " ".join(_sentences(caption, fragments))
        if picture.setting:
            words += f" ({prose.escaped(picture.setting)})"
        return rf"\bookfigure[{height}]{{{file}}}{{{box.reference}}}{{{words}}}"

    def number(self, where: str, line: str) -> str:
        """The number that a cell printed in the place of `{}`, as in "mean ... measured: {}"."""
        before, after = map(_pattern, line.split("{}"))
        printed = "\n".join(self._book[where].outputs("stream"))
        found = re.findall(rf"{before}\s*{NUMBER}\s*{after}", printed)
        number = single(found, f"printed line “{line}” in {where}")
        number = re.sub(r"e(.+)", lambda power: rf" \times 10^{{{int(power[1])}}}", number)
        number = number.replace(",", "{,}").replace("%", r"\%")
        return rf"\ensuremath{{{number}}}" if "-" in number or "^" in number else number

    def table(self, where: str, fragment: str) -> str:
        """A table that a cell shows."""
        outputs = [x for x in self._book[where].outputs("text/markdown") if holds(x, fragment)]
        found = [rows for output in outputs for rows in prose.tables(output)]
        rows = single(found, f"table in {where} with “{fragment}”")
        head, *body = (" & ".join(row) + r" \\" for row in rows)
        lines = [r"\toprule", head, r"\midrule", *body, r"\bottomrule"]
        return "\n".join([rf"\begin{{tabular}}{{{'r' * len(rows[0])}}}", *lines, r"\end{tabular}"])


def _marked(formulas: list[str], terms: Sequence[str]) -> list[str]:
    if not terms:
        return [formulas[0], *(_with_changes(new, old) for old, new in pairwise(formulas))]
    for term in terms:
        if not any(term in formula for formula in formulas):
            raise Unresolved(f"no line of the chain has “{term}”")
        formulas = [formula.replace(term, rf"\marked{{{term}}}") for formula in formulas]
    return formulas


def _with_changes(formula: str, before: str) -> str:
    pieces = [piece for term in terms_of(formula, before) for run in term for piece in run]
    bare = [(x.tex.removeprefix("{}").removesuffix("{}"), x.is_changed) for x in pieces]
    marked = (rf"\marked{{{tex}}}" if is_changed else tex for tex, is_changed in bare)
    return " ".join(marked) if any(x.is_changed for x in pieces) else formula


def _reason(words: str) -> str:
    """A reason is text with $TeX$, and not Markdown."""
    return "".join(x if i % 2 else prose.escaped(x) for i, x in enumerate(MATHS.split(words)))


def _pattern(printed: str) -> str:
    """Match the words however they are spaced, and as little as possible for "..."."""
    return r"\s*".join("(?s:.*?)" if x == "..." else re.escape(x) for x in printed.split())


def _words(passage: Passage) -> str:
    return " ".join(s.words for cell in passage.markdown() for s in prose.sentences(cell))


def _sentences(passage: Passage, fragments: Sequence[str]) -> list[str]:
    sentences = [sentence for cell in passage.markdown() for sentence in prose.sentences(cell)]
    words = [sentence.words for sentence in sentences]
    places = [i for fragment in fragments for i in span(words, fragment, "sentence")]
    return [sentences[i].tex for i in places or range(len(sentences))]


def _at_one_pair(formula: str) -> str:
    for long, short in AT_ONE_PAIR.items():
        formula = formula.replace(long, short)
    return formula
