"""What a deck may take from the book. Each public method is a function of the templates.

`where` is a chapter's file name, such as "ucb", or the label of a box. A fragment is a few words or
symbols that occur there once, and "first ... last" takes everything from one fragment to another.
"""

import ast
import re
import textwrap
from collections.abc import Callable, Mapping, Sequence

from regretbook.check.display.data import LineData

from ..book.catalogue import title
from ..book.claims import proved_claims
from ..book.solutions import code_of
from . import prose
from .fragments import Unresolved, find, holds, single, span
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
        fragment: str,
        only: str = "",
        why: Mapping[str, str] | None = None,
        mark: Sequence[str] = (),
        pair: bool = False,
    ) -> str:
        """A checked chain, revealed a line at a time, with the hypotheses that it was checked for.

        `only` keeps some lines, `why` gives the lines with its keys a reason for the classroom, and
        `mark` colours terms. `pair` is as for `display`.
        """
        claims = (
            (" ".join([x["first"], *map(_step, x["lines"])]), x)
            for x in proved_claims(self._book[where].cells)
        )
        claim = find(claims, fragment, f"checked chain in {where}")
        words = list(map(_step, claim["lines"]))
        kept = span(words, only, "step") if only else range(len(words))
        steps = [claim["lines"][i] for i in kept]
        reasons = {i: _reason(claim["lines"][i]["reason"]) for i in kept}
        for key, reason in (why or {}).items():
            reasons[find(((words[i], i) for i in kept), key, "step")] = reason
        # A part starts from the line above it, so each relation stays true.
        first = claim["lines"][kept.start - 1]["formula"] if kept.start else claim["first"]
        shown = _at_one_pair if pair else str
        formulas = [shown(first), *(shown(f"{x['relation']} {x['formula']}") for x in steps)]
        for term in mark:
            if not any(term in formula for formula in formulas):
                raise Unresolved(f"no line of the chain has “{term}”")
            formulas = [formula.replace(term, rf"\marked{{{term}}}") for formula in formulas]
        left, *rights = formulas
        lines = (rf"\step{{{x}}}{{{reasons[i]}}}" for x, i in zip(rights, kept, strict=True))
        body = textwrap.indent("\\pause\n".join(f"{line}\n" for line in lines), "  ")
        given = f", for {'; '.join(claim['hypotheses'])}" if claim["hypotheses"] else ""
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


def _step(line: LineData) -> str:
    return f"{line['relation']} {line['formula']} {line['reason']}"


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
