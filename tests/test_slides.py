"""What the decks quote from the notebooks. Nothing here needs TeX or the built book."""

import re
from base64 import b64encode
from pathlib import Path

import nbformat
import pytest
import sympy
from outputs import output_of

from regretbook import check
from regretbook.bandits import theory
from regretbook.show.sliders import _page
from tools.book.catalogue import ROOT, cells_of, deck_of, text
from tools.book.executed import Run
from tools.book.links import links
from tools.homework.sheets import TEACHING
from tools.slides.__main__ import main
from tools.slides.fragments import LAYOUT, Unresolved
from tools.slides.passages import Book
from tools.slides.pictures import Picture, Pictures
from tools.slides.prose import displayed
from tools.slides.templates import filled, templates
from tools.slides.typesetting import faults

x, y, z, m = sympy.symbols("x y z m", real=True)
x_at, y_at, count = (
    check.named(tex, lambda value: value) for tex in ("x(s,a)#0", "y(s,a)#0", "n_{h}^{k}(s,a)#0")
)
with check.as_written(given=[m >= 1, x <= y, y <= 1 / m, sympy.Eq(z, 1 / m)]):
    CHAIN = check.chain(
        x_at(x),
        ("<=", y_at(y), r"as $m \ge 1$"),
        ("<=", 1 / count(m), "50% rule"),
        ("=", z, "by definition"),
    )
TYPED = check.prove(
    theory.all_pulls,
    """
claim counted: sum(pulls(a,T) for a in 1..A) = T
  sum(pulls(a,T) for a in 1..A) = sum(indicator(a = arm(t)) for t in 1..T for a in 1..A)  by counts
    = T  by one_arm
sum(pulls(a,T) for a in 1..A) + 7 = T + 7  by counted
""",
)
REFUTED = check.refute(77, "<=", 1)
PRINTED = "small: mean 1,024.5, bound 3e+06\nlarge: mean 7, bound 12%\n"


def prose(source, **metadata):
    return nbformat.v4.new_markdown_cell(source, metadata=metadata)


def code(source, *outputs):
    return nbformat.v4.new_code_cell(source, outputs=list(outputs))


def shown(kind, data):
    return nbformat.v4.new_output("display_data", {kind: data})


def write(path, cells):
    nbformat.write(nbformat.v4.new_notebook(cells=cells), path)


CHAPTER = [
    prose("# Coins & dice"),
    prose("**Definition (Coin).** It has two sides."),
    prose(
        "**Theorem (Fair $p$).** Take a [*fair* coin](a.ipynb). Then\n\n"
        "$$\\begin{aligned} p &= \\bar q \\\\ &\\quad + 0. \\end{aligned}$$\n\n"
        "That is 50% of it.\n\n<!-- rests on: x -->\nRests on luck.\n<!-- end -->",
        label="thm-fair",
    ),
    code("steps()", output_of(CHAIN), output_of(TYPED), output_of(REFUTED)),
    code("report()", nbformat.v4.new_output("stream", text=PRINTED)),
    code("table()", shown("text/markdown", "| $p$ | Heads |\n| --- | --- |\n| 0.5 | 10% |")),
    code("class Coin:\n    def toss(self):\n        return 1  # heads\n\n\ndraw()"),
    prose("**Figure.** Heads are common. So are tails."),
    prose("**Exercise (Bias).** Find the bias.", label="ex-bias"),
    prose("The bias is\n\n$$b = 42.$$"),
]


@pytest.fixture
def root(tmp_path):
    toc = "root: intro\nparts:\n- chapters:\n  - file: first\n  - file: coins\n"
    (tmp_path / "_toc.yml").write_text(toc)
    (tmp_path / "_config.yml").write_text("withhold_solutions: []")
    write(tmp_path / "first.ipynb", [prose("# First")])
    write(tmp_path / "coins.ipynb", CHAPTER)
    (tmp_path / "slides").mkdir()
    return tmp_path


def deck(root, template):
    path = root / "slides" / "lecture1.tex"
    path.write_text(template, encoding="utf-8")
    return filled(path, Book(root), Pictures(root).drawn)


def quoted(root, call):
    return " ".join(deck(root, f"<< {call} >>").tex.split())


def test_a_statement_has_the_books_number_and_words(root):
    assert quoted(root, 'statement("thm-fair")') == (
        r"\begin{block}{Theorem 2.2 (Fair $p$)} Take a \emph{fair} coin. Then "
        r"\display{p = \bar q + 0.} "
        r"That is 50\% of it. \end{block}"
    )


def test_a_shortened_statement_says_so(root):
    assert quoted(root, 'statement("thm-fair", "Take a")') == (
        r"\begin{block}{Theorem 2.2 (Fair $p$)\inpart} Take a \emph{fair} coin. \end{block}"
    )


def test_a_statement_can_be_listed(root):
    tex = quoted(root, 'statement("thm-fair", "Take a", "That is", listed=True)')
    assert r"\item Take a \emph{fair} coin. \item That is 50\% of it. \end{itemize}" in tex


@pytest.mark.parametrize(
    ("book", "slide"),
    [
        (r"\begin{gathered}x\\ {} \le y\\ {} + z\end{gathered}", r"x \le y + z"),
        (
            r"\begin{aligned} x &= y \\ &\qquad - z, \\ \left(u\right) &= v \end{aligned}",
            r"\begin{aligned} x &= y - z, \\ \left(u\right) &= v \end{aligned}",
        ),
    ],
)
def test_only_the_breaks_inside_a_formula_are_undone(book, slide):
    assert displayed(book) == rf"\display{{{slide}}}"


def test_a_fragment_is_found_across_the_break_in_a_display(root):
    assert quoted(root, r'display("coins", "p = \bar q + 0")').startswith(r"\display{")


def test_a_chain_is_shown_a_step_at_a_time_with_its_hypotheses(root):
    assert quoted(root, 'steps("coins", "by definition")') == (
        r"\begin{steps}{x(s,a)} \step{\le y(s,a)}{as $m \ge 1$} \pause "
        r"\step{\le \frac{1}{n_{h}^{k}(s,a)}}{50\% rule} \pause \step{= z}{by definition} "
        r"\end{steps} \source{Checked by machine, for $m \ge 1$; $x \le y$; "
        r"$y \le \frac{1}{m}$; $z = \frac{1}{m}$.}"
    )


def test_part_of_a_chain_starts_from_the_line_above_it(root):
    call = 'steps("coins", "rule", only="rule", why={"rule": "why"}, mark=["y"], pair=True)'
    assert quoted(root, call).startswith(
        r"\begin{steps}{\marked{y}} \step{\le \frac{1}{n}}{why} \end{steps}"
    )


def test_a_typed_chain_is_named_by_its_lemma_and_its_facts(root):
    assert r"\step{= \marked{T} + 7}{Claim 1}" in quoted(root, 'steps("coins", "all_pulls")')
    call = 'steps("coins", "all_pulls", citing="counts", only="one_arm", why={"one_arm": "why"})'
    assert r"\mathbb{1}\{a = a_{t}\}} \step{= T}{why} \end{steps}" in quoted(root, call)


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ('chapter("coins")', r"Chapter 2: Coins \& dice"),
        ('ref("thm-fair")', "Theorem~2.2"),
        ('number("coins", "small: mean {}")', "1{,}024.5"),
        ('number("coins", "small: ... bound {}")', r"\ensuremath{3 \times 10^{6}}"),
        ('number("coins", "large: ... bound {}")', r"12\%"),
        (
            'code("coins", "Coin.toss")',
            r"\begin{lstlisting} def toss(self): return 1 # heads \end{lstlisting}",
        ),
        (
            'table("coins", "Heads")',
            r"\begin{tabular}{rr} \toprule $p$ & Heads \\ \midrule 0.5 & 10\% \\ "
            r"\bottomrule \end{tabular}",
        ),
    ],
)
def test_other_quotations(root, call, expected):
    assert quoted(root, call) == expected


@pytest.mark.parametrize(
    ("call", "complaint"),
    [
        ('statement("thm-gone")', "thm-gone"),
        ('statement("thm-fair", "reworded")', "found 0"),
        ('statement("thm-fair", "That is ... Take a")', "other order"),
        ('number("coins", "mean {}")', "found 2"),
        ('steps("coins", "77")', "found 0"),
        ('steps("coins", "all_pulls", citing="gaps")', "that cites gaps, and found 0"),
        ('steps("coins", "rule", mark=["w"])', "no line"),
        ('statement("ex-bias")', "before its exercises"),
        ('display("coins", "b = 42")', "found 0"),
        ('statment("thm-fair")', "statment"),
    ],
)
def test_a_quotation_that_fails_names_its_line(root, call, complaint):
    with pytest.raises(Unresolved, match=f"^line 2: .*{complaint}"):
        deck(root, f"A title\n<< {call} >>\n")


def test_a_figure_is_taken_only_from_a_run_of_the_present_code(root):
    call = '<< figure("coins", "Heads are") >>'
    with pytest.raises(Unresolved, match="make book"):
        deck(root, call)

    still = shown("image/png", b64encode(b"pixels").decode())
    still.data["text/html"] = _page([b"", b""], "bias", ["0.1", "0.2"], "A coin.", first=1)
    ran = [*CHAPTER[:6], code(text(CHAPTER[6]), still)]
    Run(root, root / "coins.ipynb").keep([x.outputs for x in ran if x.cell_type == "code"])
    made = deck(root, call)
    assert made.tex == (
        r"\bookfigure[0.7]{figure-2-1.png}{Figure 2.1}{Heads are common. (bias = 0.2)}"
    )
    assert made.figures == {"figure-2-1.png": b"pixels"}

    write(root / "coins.ipynb", [*CHAPTER[:5], code("newer()"), *CHAPTER[6:]])
    with pytest.raises(Unresolved, match="out of date"):
        deck(root, call)


def test_a_deck_that_fails_leaves_no_old_version(root):
    (root / "slides" / "lecture1.tex").write_text('<< ref("thm-gone") >>')
    old = root / "_build" / "slides" / "lecture1.pdf"
    old.parent.mkdir(parents=True)
    old.touch()
    with pytest.raises(SystemExit, match="slides/lecture1.tex: line 1"):
        main([], root)
    assert not old.exists()


def test_an_unknown_deck_is_refused():
    with pytest.raises(SystemExit, match="no deck lecture7: choose from .*lecture1, "):
        main(["lecture7"])


def test_a_fault_is_reported_once_under_its_slides_title():
    tex = "\\begin{frame}{Fine}\n\\end{frame}\n\\begin{frame}[fragile]{Tall}\n\\end{frame}\n"
    overfull = "Overfull \\vbox (9.0pt too high) detected at line 4"
    log = f"Underfull \\hbox at line 2\n{overfull}\n[2]\n{overfull}\n"
    assert faults(log, tex) == [f"slide “Tall”: {overfull}"]


@pytest.fixture(scope="module")
def book():
    return Book(ROOT)


@pytest.fixture(scope="module")
def decks(book):
    return {path.stem: filled(path, book, lambda *_: Picture(b"")).tex for path in templates(ROOT)}


def test_every_deck_finds_what_it_quotes_and_the_semester_s_chapters_have_one(decks):
    semester = (ROOT / f"{TEACHING}.md").read_text("utf-8").split("## Twenty-six lectures")[1]
    taught = {Path(link.page).name for link in links(semester.split("<!--")[0], TEACHING)}
    assert len(taught) == 27 and set(map(deck_of, taught)) == decks.keys()


def test_no_deck_types_a_statements_number():
    typed = re.compile(r"(?:Theorem|Lemma|Corollary|Proposition|Definition|Figure|Chapter)[ ~]\d")
    for path in templates(ROOT):
        assert not typed.findall(path.read_text(encoding="utf-8")), path.name


def test_each_vote_is_answered_on_the_next_slide_by_one_of_its_choices(decks):
    for name, tex in decks.items():
        frames = tex.split(r"\begin{frame}")
        votes = [i for i, frame in enumerate(frames) if r"\vote" in frame]
        assert votes, name
        for i in votes:
            letter = re.match(r"\{\\answer\{(.)\}", frames[i + 1])[1]
            assert letter in "ABCDE"[: frames[i].count(r"\item")]
            assert r"\source{Pitfall" in frames[i + 1]


def test_no_deck_has_a_formula_that_only_a_solution_has(book, decks):
    def bare(tex):
        return LAYOUT.sub("", tex).rstrip(".,")

    taught = bare(" ".join(text(cell) for p in book.passages.values() for cell in p.cells))
    solutions = (ROOT / "chapters" / "solutions").glob("*.ipynb")
    cells = [c for path in solutions for c in cells_of(path) if c["cell_type"] == "markdown"]
    formulas = {bare(x) for cell in cells for x in re.split(r"\$+", text(cell))[1::2]}
    secrets = {x for x in formulas if len(x) > 12 and x not in taught}
    assert len(secrets) > 100
    for name, tex in decks.items():
        assert not set(filter(bare(tex).__contains__, secrets)), name
