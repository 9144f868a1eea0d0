"""The table of results, the counts, and "What rests on what", as they are committed."""

import ast
import re
from collections import Counter

import pytest
from nbformat.v4 import new_markdown_cell

from tools.book.catalogue import ROOT, cells_of, chapters, statements, tags, text
from tools.book.derivations import FACTS, STATEMENTS
from tools.book.links import links
from tools.book.results import Status, results
from tools.book.support import Support
from tools.refresh.result_maps import PAGE, TAG, rows_of

SUPPORT = Support(ROOT)
HOMES = {name: box.label for name, (_, box) in SUPPORT.derivations.homes.items()}
BOXES = {
    box.label: "".join(text(cells[i]) for i in box.cells)
    for *_, cells in chapters()
    for box in statements(cells)
    if box.kind in ("Theorem", "Lemma", "Proposition", "Corollary")
}
STAMPED = {label for label, words in BOXES.items() if "*Derived by machine" in words}
TABLE = (ROOT / "chapters/appendix/results.md").read_text("utf-8")
ROWS = re.findall(r"^\[(\w+) .*?=([\w-]+)\)\. \*\*(.+?)\*\*(.*)", TABLE, re.MULTILINE)
CELLS = cells_of(ROOT / f"{PAGE}.ipynb")


def labels(markdown):
    return [link.label for link in links(markdown, PAGE)]


def drawn(cell):
    """Return each derived result in a picture, with those that it is joined to."""
    given, rows = (ast.literal_eval(x.value) for x in ast.parse(text(cell)).body[0].value.keywords)
    return {label: {rows[i][0] for i in used} for label, *_, used in rows[given:]}


PICTURES = {i: drawn(cell) for i, cell in enumerate(CELLS) if TAG in tags(cell)}
USES = {label: used for picture in PICTURES.values() for label, used in picture.items()}


@pytest.mark.parametrize(
    ("box", "status"),
    [
        ("**Lemma (A).** So. <!-- rests on: a --><!-- end -->", Status.DERIVED),
        ("**Theorem (A).** So. <!-- rests on: a --><!-- end --> And more.", Status.PARTLY),
        ("**Corollary.** So.", Status.PROSE),
        ("**Proposition (A, cited).** So.", Status.CITED),
    ],
)
def test_a_box_gives_its_status(box, status):
    assert [result.status for result in results([new_markdown_cell(box)])] == [status]


def test_a_display_that_claims_nothing_is_quoted_with_its_sentence():
    words = r"It takes at most $$\sum_{h=1}^H h$$ steps."
    assert next(results([new_markdown_cell(f"**Lemma.** {words}")])).bound == words


def test_every_result_has_one_row_which_agrees_with_its_stamp():
    assert [label for _, label, *_ in ROWS] == list(BOXES)
    for _, label, status, _ in ROWS:
        assert (status == "Derived by machine") == ("*Derived by machine.*" in BOXES[label])
        assert (status == "Derived in part") == ("machine, down to here.*" in BOXES[label])


def test_a_row_links_all_that_is_trusted_and_says_which_has_only_a_prose_proof():
    in_prose = {label for _, label, status, _ in ROWS if status == "Proved in prose"}
    for _, label, _, grounds in ROWS:
        stamps = re.findall("<!-- rests on: (.+?) -->", BOXES[label])
        waiting, seen = [STATEMENTS[x] for names in stamps for x in names.split("; ")], set()
        while waiting:
            seen.add(statement := waiting.pop())
            waiting += set(statement.uses or ()) - seen
        beneath = {HOMES[x.name] for x in seen if x.name in FACTS} - {label}
        assert set(labels(grounds)) == beneath, label
        said = re.findall(r"Rests on the prose proof of .*?\)\.(?: |$)", grounds)
        assert set(labels("".join(said))) == beneath & in_prose, label


@pytest.mark.parametrize(
    "file", ["README.md", "chapters/intro.ipynb", "chapters/appendix/results.md"]
)
def test_the_counts_are_those_of_the_table_s_rows(file):
    words = (ROOT / file).read_text("utf-8")
    every = Counter(status for _, _, status, _ in ROWS)
    theorems = Counter(status for kind, _, status, _ in ROWS if kind == "Theorem")
    for status in every:
        assert f"| {status} | {every[status]} | {theorems[status]} |" in words
    assert f"| In all | {len(BOXES)} | {theorems.total()} |" in words
    resting = sum("Rests on" in grounds for *_, grounds in ROWS)
    assert f"Of the {len(STAMPED)} that are derived in whole or in part, {resting} rest" in words


def test_every_derived_result_is_drawn_with_each_result_that_its_proofs_cite():
    assert USES.keys() == STAMPED
    for name, cited in SUPPORT.derivations.uses.items():
        if HOMES[name] in STAMPED:
            boxes = {HOMES[x] for x in cited if x in FACTS or HOMES[x] in STAMPED}
            assert (boxes & BOXES.keys()) - {HOMES[name]} <= USES[HOMES[name]], name


def test_a_use_is_drawn_if_it_is_direct_even_where_a_longer_route_implies_it():
    assert "lem-clipping-weights" in USES["lem-clipped-certificate"]
    assert "lem-bernstein-event" in USES["lem-transition-bound"]
    assert {"lem-clipping-weights", "lem-clipped-certificate"} <= USES["thm-gap-dependent"]
    assert "lem-clipping" not in USES["thm-gap-dependent"]


def test_a_lemma_with_no_box_or_no_stored_proof_does_not_stop_the_refresher(monkeypatch):
    link = SUPPORT.derived()[-1]
    before, name = (SUPPORT.derived(), SUPPORT.uses(link)), SUPPORT.results[link].derived[0]
    proofs = SUPPORT.derivations.uses
    monkeypatch.setitem(proofs, name, [*proofs[name], "has no box"])
    monkeypatch.setitem(proofs, "has no box", ["has no proof"])
    assert (SUPPORT.derived(), SUPPORT.uses(link)) == before


def test_a_caption_links_what_its_picture_draws():
    for i, picture in PICTURES.items():
        lines = map(labels, text(CELLS[i + 1]).split("\n- ")[1:])
        assert {user: set(used) for user, *used in lines} == picture


def test_two_boxes_that_use_each_other_are_both_drawn():
    rows = rows_of({"b": ["z", "c"], "c": ["b"]}, book=["a", "b", "c", "z"])
    assert rows == [("c", []), ("z", []), ("b", [0, 1]), ("c", [2])]
