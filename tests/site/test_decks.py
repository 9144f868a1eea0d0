"""The decks in _build/slides, as an instructor gets them. Needs pdflatex and Poppler."""

import re
import shutil
import subprocess
import unicodedata
from functools import cache
from zipfile import ZipFile

import pytest

from tools.book.catalogue import ROOT, chapters, statements
from tools.slides.__main__ import THEME, make
from tools.slides.passages import Book
from tools.slides.pictures import Pictures
from tools.slides.templates import templates
from tools.slides.typesetting import Unfit, typeset

pytestmark = pytest.mark.full_site

DECKS = ROOT / "_build" / "slides"
NAMES = [path.stem for path in templates(ROOT)]
MAIN_RESULTS = {
    "lem-decomposition": "lecture1",
    "thm-ucb": "lecture2",
    "thm-gap-independent": "lecture2",
    "lem-optimism": "lecture3",
    "thm-improved": "lecture4",
    "thm-gap-dependent": "lecture5",
    "def-complexity": "lecture6",
}
# The title of each deck's opening example, and words from the slide that gives its algorithm.
PARTS = {
    "lecture1": ("Two arms, and a thousand pulls", "(Explore-then-commit)"),
    "lecture2": ("Which arm would you pull next?", "(UCB)"),
    "lecture3": ("A busker has three days", "(UCB-VI)"),
    "lecture4": ("Roll a fair die", "(UCB-VI)"),
    "lecture5": ("UCB-VI all but stops losing", "(UCB-VI)"),
    "lecture6": ("Train a learner with low regret", "The algorithm: return one of the policies"),
    "high_probability": ("Two learners have the same mean regret", "(Hoeffding UCB)"),
    "lower_bounds": ("A new arm has mean 0.4 or 0.6", "(The hard pair)"),
    "optimal_indices": ("One arm in 64 should stand out", "(MOSS)"),
    "thompson": ("One arm has failed its only pull", "(Thompson sampling)"),
    "minimax": ("One large coin, or a hundred small ones", "(UCB-VI with the variance bonus)"),
    "identification": ("Guess the gap between two arms", "(Phased elimination)"),
    "rmax": ("A swimmer is in a river for ever", "(R-MAX)"),
    "explore_or_exploit": ("Four pools of the river are still unknown", "(E3)"),
    "generative_model": ("A machine earns 1 a day", "(Plug-in)"),
    "best_arm": ("Two treatments, and 500 trials", "(Successive elimination)"),
    "q_learning": ("A corridor with nothing in it", "(Q-learning with a bonus)"),
    "offline": ("A clinic has a hundred treatments", "(Pessimistic value iteration, PEVI)"),
    "adversarial": ("A rival has read your code", "(EXP3)"),
    "linear_bandits": ("A thousand directions", "(LinUCB)"),
    "squarecb": ("A clinic has a list of theories", "(SquareCB)"),
    "linear_mdps": ("The busker has many levels", "(LSVI-UCB)"),
}


def run(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, **options).stdout.decode()


@cache
def pages(pdf):
    assert pdf.exists(), "run make slides first"
    words = unicodedata.normalize("NFKC", run("pdftotext", "-layout", pdf, "-"))
    return [" ".join(page.split()) for page in words.split("\f")[:-1]]


def slides(name):
    return pages(DECKS / f"{name}.pdf")


@pytest.mark.parametrize(("label", "name"), MAIN_RESULTS.items())
def test_a_main_result_is_stated_under_the_books_number(label, name):
    boxes = (box for _, chapter, cells in chapters() for box in statements(cells, chapter))
    title = next(box.title for box in boxes if box.label == label)
    assert any(title.replace("'", "’") in page for page in slides(name))


@pytest.mark.parametrize("name", NAMES)
def test_a_deck_has_each_part_of_a_lecture(name):
    deck, (opening, algorithm) = slides(name), PARTS[name]
    assert deck[1].startswith(opening)
    assert any(algorithm in page for page in deck)
    assert any(re.search(r"(Theorem|Lemma) \d+\.\d+ \(", page) for page in deck)

    vote = max(i for i, page in enumerate(deck) if page.startswith("Vote:"))
    assert deck[vote + 1].startswith("Answer") and "Pitfall" in deck[vote + 1]

    # The overlays of one slide end with the same number.
    proofs = [page.split()[-1] for page in deck if "Checked" in page]
    assert len(proofs) > len(set(proofs)) > 0

    images = run("pdfimages", "-list", DECKS / f"{name}.pdf").splitlines()[2:]
    illustrated = [deck[int(line.split()[0]) - 1] for line in images]
    assert any(re.search(r"Figure \d+\.\d+\..* Experiment \d+$", page) for page in illustrated)


@pytest.mark.parametrize("name", NAMES)
def test_no_markup_shows(name):
    assert not [page for page in slides(name) if re.search(r"\$|\\[a-z]|\*\*|<<", page)]


@pytest.mark.parametrize("name", NAMES)
def test_the_source_compiles_by_itself_to_the_same_slides(name, tmp_path):
    with ZipFile(DECKS / f"{name}.zip") as archive:
        archive.extractall(tmp_path)
    run("pdflatex", "-interaction=nonstopmode", f"{name}.tex", cwd=tmp_path / name)
    assert pages(tmp_path / name / f"{name}.pdf") == slides(name)


def one_slide(body, title="Trial"):
    theme = (ROOT / "slides" / THEME).read_bytes()
    return typeset("one.tex", {"one.tex": source(body, title).encode(), THEME: theme})


def source(body, title):
    return (
        "\\documentclass[aspectratio=169]{beamer}\\usetheme{regret}\\begin{document}\n"
        f"\\begin{{frame}}{{{title}}}\n{body}\n\\end{{frame}}\n\\end{{document}}\n"
    )


@pytest.mark.parametrize(
    ("title", "body"),
    [
        ("Tall", "A line.\\par " * 20),
        ("Wide display", "\\display{" + "x + " * 40 + "x}"),
        ("Wide step", "\\begin{steps}{x}\\step{= " + "x + " * 40 + "x}{why}\\end{steps}"),
        ("Long source", "Words. \\source{" + "small print " * 30 + "}"),
        ("A long title " * 8, "Words."),
        ("No such glyph", "ℵ"),
    ],
    ids=["tall", "display", "step", "source", "title", "glyph"],
)
def test_a_slide_that_would_be_cut_off_is_refused(title, body):
    with pytest.raises(Unfit, match=f"slide “{title}”"):
        one_slide(body, title)


def test_short_formulas_of_one_display_stand_side_by_side(tmp_path):
    broken = r"\display{\begin{aligned} x &= y + z, \\ u &= v. \end{aligned}}"
    (tmp_path / "one.pdf").write_bytes(one_slide(broken))
    lines = run("pdftotext", "-layout", tmp_path / "one.pdf", "-").replace(" ", "").splitlines()
    assert "x=y+z,u=v." in lines


def test_a_deck_is_typeset_again_only_when_its_source_has_changed(tmp_path):
    def made(words):
        template.write_text(source(words, "Trial"), encoding="utf-8")
        make(template, book, pictures, tmp_path)
        return pdf.read_bytes()

    template, pdf = tmp_path / "one.tex", tmp_path / "_build/slides/one.pdf"
    book, pictures = Book(ROOT), Pictures(ROOT)
    shutil.copy(ROOT / "slides" / THEME, tmp_path)
    pdf.write_bytes(stamped := made("Before.") + b"% the first run")
    assert made("Before.") == stamped
    assert made("After.") != stamped and "After." in run("pdftotext", pdf, "-")
    with pytest.raises(Unfit):
        made("ℵ")
    assert list(pdf.parent.iterdir()) == []
