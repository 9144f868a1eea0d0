"""Each of the book's proof exercises takes right proofs, and says what is wrong with wrong ones.

`tests/proofs/<chapter>.toml` has a table for each marker, with its `kind`, its `right` proofs, and
its `wrong` ones, each with the first `line` that fails and what the mark `says` of it.
"""

import re
import tomllib
from collections import Counter
from itertools import combinations, takewhile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tools.book.catalogue import ROOT, cells_of, chapters, statements, text
from tools.book.tasks import SLOT, marked, task_of

CASES = {
    f"{path.stem}.{name}": case
    for path in sorted((ROOT / "tests" / "proofs").glob("*.toml"))
    for name, case in tomllib.loads(path.read_text("utf-8")).items()
}
MARKED = {x.name: x for x in marked(ROOT)}
each = pytest.mark.parametrize("name", CASES)


@pytest.mark.slow
@each
def test_two_different_proofs_are_right(name):
    right = CASES[name]["right"]
    assert len({"".join(proof.split()) for proof in right}) >= 2
    for proof in right:
        assert (mark := task_of(name)(proof)), mark


@pytest.mark.slow
@each
def test_a_sketch_of_a_right_proof_is_neither_right_nor_wrong(name):
    for proof in CASES[name]["right"]:
        sketch, count = re.subn(r"\bby\b.*", "by ?", proof)
        mark = task_of(name)(sketch if count else "by ?")
        assert mark.status == "undecided" and "Left to prove" in mark.reason, mark


@pytest.mark.slow
@each
def test_three_wrong_proofs_are_told_why(name):
    assert len(CASES[name]["wrong"]) >= 3
    for case in CASES[name]["wrong"]:
        mark = task_of(name)(case["proof"])
        assert (mark.status, mark.line) == ("wrong", case["line"]), mark
        assert case["says"] in mark.reason.replace("\\", "").split("- ✗")[1], mark


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in CASES if MARKED[name].exercise.chapter])
def test_no_single_line_is_right(name):
    task = task_of(name)
    most = min(task._facts_per_line, len(task._offered))
    for names in {task._offered, *combinations(task._offered, most)}:
        assert not task(f"by {', '.join(names) or 'algebra'}"), names


@each
def test_an_exercise_shows_its_task_and_has_its_kind_of_starter(name):
    _, page, exercise = MARKED[name]
    cells, task = cells_of(ROOT / f"{page}.ipynb"), task_of(name)
    box = "\n".join(text(cells[i]) for i in exercise.cells)
    assert [slot[2] for slot in SLOT.finditer(box)] == [name]
    starter = re.search(rf'exercises.{name}\("""(.*?)"""\)', box, re.DOTALL)[1]
    kind = "mend" if task._starter else "unaided" if starter.strip() == "..." else "lines"
    if kind == "lines" and "..." not in starter.replace("by ...", ""):
        kind = "reasons"
    assert kind == CASES[name]["kind"] and task(starter).status == "not attempted"
    after = (s for s in statements(cells) if s.cells.start >= exercise.cells.stop)
    hints = list(takewhile(lambda s: s.kind == "Hint", after))
    assert len(hints) >= (2 if exercise.chapter else 1)


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in CASES if CASES[name]["kind"] == "mend"])
def test_a_tempting_proof_fails_on_just_one_line(name):
    task = task_of(name)
    mark = task(f"{task._starter}\n# as it was set")
    assert mark.status == "wrong" and mark.reason.count("- ✗") == 1, mark


@pytest.mark.slow
@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.sampled_from(sorted(CASES)), st.data())
def test_a_garbled_proof_gets_a_mark_and_no_error(name, data):
    words = re.findall(r"\w+|\s+|.", data.draw(st.sampled_from(CASES[name]["right"])))
    place = data.draw(st.integers(0, len(words) - 1))
    words[place] = data.draw(st.sampled_from(["", "?", "0", "\n", "/", "=", *words]))
    mark = task_of(name)("".join(words))
    assert (mark.status == "right") == (not re.search("- [✗?]|`...`", mark.reason)), mark


def test_every_chapter_with_derivations_has_proof_exercises_and_all_are_tested():
    assert {name for name in MARKED if task_of(name)} == CASES.keys()
    in_chapters = [name for name in CASES if MARKED[name].exercise.chapter]
    derive = {page for page, _, cells in chapters() if "rests on:" in "".join(map(text, cells))}
    assert len(derive) > 10 and derive <= {MARKED[name].page for name in in_chapters}
    kinds = Counter(CASES[name]["kind"] for name in in_chapters)
    assert kinds.total() >= 40 and len(kinds) == 4 and min(kinds.values()) >= 6
