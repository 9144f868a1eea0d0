"""What the build reads off the notebooks."""

import builtins
import re

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from outputs import output_of

from regretbook import check
from regretbook.check.display.typeset import tex
from tools.book.box_formulas import display, sides_of
from tools.book.catalogue import ROOT, cells_of, chapter_numbers, statements, text
from tools.book.derivations import FACTS, STATEMENTS, Derivations
from tools.book.links import Labels, complain, links
from tools.book.needed_code import free_names, needed
from tools.book.results import Status, results
from tools.book.solutions import code_of, page_of_solutions
from tools.homework.sheets import sheet, sheets

UCB, GAPS = (chapter_numbers()[f"chapters/bandits/{name}"] for name in ("ucb", "gap_independent"))


def checking(claim, **metadata):
    return new_code_cell(outputs=[output_of(claim)], metadata=metadata)


def test_a_theorem_has_checked_steps_only_if_its_proof_uses_them():
    true, false = check.at_most(1, 2), check.refute(2, "<=", 1)
    cells = [
        new_markdown_cell("**Lemma (Small).** So.", metadata={"label": "lem-small"}),
        checking(true),
        new_markdown_cell(r"Done. $\square$"),
        new_markdown_cell("**Theorem (Alone).** If $$y$$ then $$x \\le 1.$$"),
        checking(false),
        new_markdown_cell(r"Done. $\square$"),
        new_markdown_cell("An example."),
        checking(true),
        new_markdown_cell("**Theorem (Helped).** It does."),
        new_markdown_cell(r"By the [lemma](here.ipynb#cell-id=lem-small). $\square$"),
        new_markdown_cell("**Lemma (Whole).** Yes.\n\n<!-- rests on: a; b --><!-- end -->"),
        new_markdown_cell("**Theorem (Theirs).** Take any. It holds."),
        new_markdown_cell("**Exercise.** Try."),
        checking(true, tags=["continued"]),
    ]
    assert [(r.bound, r.has_proof, r.is_checked, r.derived) for r in results(cells)] == [
        ("So.", True, True, []),
        (r"$$x \le 1$$", True, False, []),
        ("It does.", True, True, []),
        ("Yes.", True, False, ["a", "b"]),
        ("Take any. It holds.", False, False, []),
    ]


def test_a_lemma_s_typed_proof_ends_it_and_leaves_the_theorem_s_open():
    lemma = [
        new_markdown_cell("**Theorem (Big).** It holds."),
        new_markdown_cell("**Lemma (Small).** So.", metadata={"states": ["margin"]}),
        checking(check.prove(STATEMENTS["margin"], "by algebra")),
    ]
    assert not next(results(lemma)).has_proof
    assert next(results([*lemma, new_markdown_cell(r"Done. $\square$")])).has_proof


def test_a_stamp_names_what_the_proof_cites_and_folds_every_foundation():
    derivations, here = Derivations(ROOT), "chapters/episodic/optimism"
    few, _, folded = derivations.stamp(["optimism"], here, "").partition("<details>")
    assert [x.label for x in links(few, here)] == ["lem-bellman", "alg-ucbvi", "lem-optimism-event"]
    for name in STATEMENTS.keys() - FACTS:
        stamp = derivations.stamp([name], here, "")
        assert all(link in stamp for link in derivations.foundations([name], here))
    assert "def-mdp" in folded


def test_breaking_a_statement_changes_none_of_its_symbols():
    def symbols(formula):
        layout = r"\\(begin|end)\{gathered\}|\\\\ \{\}|\\(left|middle|right|Big[lmr])\b"
        return re.sub(layout, "", formula)

    facts = {name: fact for name, fact in STATEMENTS.items() if fact.statement.is_Relational}
    broken = {name: display(fact) for name, fact in facts.items()}
    assert broken["improved bound"].count(r"\\ {}") == 2
    assert (
        broken["improved bound"].count(r"\Big") == 2 and r"\left(e - 1" in broken["improved bound"]
    )
    for name, fact in facts.items():
        bounded, bound = map(tex, sides_of(fact))
        whole = rf"{bounded} \le {bound}" if "probability" in broken[name] else tex(fact.statement)
        assert symbols(broken[name]).endswith(symbols(f"{whole}."))
        for line in broken[name].split(r"\\ {}"):
            assert line.count(r"\left") == line.count(r"\right")


@pytest.mark.parametrize("page", chapter_numbers())
def test_a_result_has_a_proof_or_says_that_it_is_cited(page):
    for result in results(cells_of(ROOT / f"{page}.ipynb")):
        if result.box.kind != "Corollary":  # Its proof may be the sentence that leads to it.
            assert result.has_proof != (result.status == Status.CITED), result.box.title


@pytest.mark.parametrize("page", chapter_numbers())
def test_a_sheet_has_every_exercise_and_no_solution(page):
    cells, made = cells_of(ROOT / f"{page}.ipynb"), sheet(page, Labels(ROOT, complain)).cells
    whole = "\n".join(map(text, made))
    for exercise in (s for s in statements(cells, chapter_numbers()[page]) if s.kind == "Exercise"):
        assert f"**{exercise.reference}" in whole
        for starter in code_of([cells[i] for i in exercise.cells]):
            before, marker, arguments = re.split(r"(exercises\.\w+\.\w+)", starter)
            answer = arguments.split('"""')[1] if arguments.startswith('("""') else arguments
            assert before.strip() in whole and marker in whole and answer in whole
    solved = cells_of(ROOT / f"{page_of_solutions(page)}.ipynb")
    solutions = [text(solved[i]) for s in statements(solved) for i in s.cells]
    prose = [words for words in solutions if len(words) > 40 and "exercises." not in words]
    assert prose and [words for words in prose if words[-40:] in whole] == []
    assert "**Solution" not in whole and ".ipynb" not in whole
    assert free_names(code_of(made)) <= set(dir(builtins))


def test_a_sheet_quotes_what_it_cites():
    whole = "\n".join(map(text, sheet("chapters/bandits/ucb", Labels(ROOT, complain)).cells))
    problems, quoted = whole.split("## The statements cited above")
    assert f"How large can $c$ be in Lemma {UCB}.4 if" in problems
    assert f"**Lemma {UCB}.4 (Pulls of a suboptimal arm).**" in quoted
    assert f"**Algorithm {UCB}.1 (UCB)" in quoted


def test_a_sheet_quotes_the_algorithm_of_a_theorem_that_it_cites():
    problems, quoted = "\n".join(map(text, sheets()["lecture2"].cells)).split("## The statements")
    assert f"Algorithm {UCB}.1" not in problems and f"**Algorithm {UCB}.1 (UCB)" in quoted


@pytest.mark.slow
def test_no_sheet_has_a_line_of_a_solution_that_the_chapter_lacks():
    def lines(cells):
        return {line.strip() for cell in cells for line in text(cell).splitlines()}

    open_to_all, answers = set(), set()
    for page in chapter_numbers():
        solved = cells_of(ROOT / f"{page_of_solutions(page)}.ipynb")
        answers |= lines(solved[i] for box in statements(solved) for i in box.cells)
        open_to_all |= lines(cells_of(ROOT / f"{page}.ipynb"))
    assert answers - open_to_all
    for name, made in sheets().items():
        assert lines(made.cells) & (answers - open_to_all) == set(), name


def test_each_lecture_s_sheet_has_the_exercises_of_the_teaching_page():
    lectures = {name: made.cells for name, made in sheets().items() if name.startswith("lecture")}
    numbers = {
        name: re.findall(r"^\*\*Exercise (\S+)", "\n".join(map(text, cells)), re.MULTILINE)
        for name, cells in lectures.items()
    }
    assert list(numbers) == [f"lecture{n}" for n in range(1, 7)]
    assert numbers["lecture2"] == f"{UCB}.1 {UCB}.2 {GAPS}.1 {GAPS}.2 {GAPS}.3".split()
    for name, cells in lectures.items():
        assert 4 <= len(numbers[name]) <= 6
        assert free_names(code_of(cells)) <= set(dir(builtins))


def test_a_set_up_has_what_is_needed_and_no_more():
    chapter = ["a = 1\nb = [a]\nunused = 2", "b.append(3)\ndef f(x):\n    return x + c", "c = 4"]
    assert needed(chapter, {"b"}) == ["a = 1", "b = [a]", "b.append(3)"]
    assert needed(chapter, {"f"}) == ["def f(x):\n    return x + c", "c = 4"]
    assert needed(chapter, {"b"}, frozenset("a")) == ["b = [a]", "b.append(3)"]
