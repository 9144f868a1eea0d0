"""The teaching page's numbers are those of the chapters and of the sheets."""

import re
from functools import cache

import pytest
from bs4 import BeautifulSoup

from tools.book.catalogue import ROOT
from tools.homework.sheets import TEACHING, sheets

pytestmark = pytest.mark.site
PAGE = ROOT / "_build" / "html" / f"{TEACHING}.html"
NUMBER = r"[A-Z][a-z]+ \d+\.\d+"


@cache
def article(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser").article


def lectures():
    return article(PAGE).select("#six-lectures > section")


def test_each_link_to_a_chapter_or_a_statement_gives_its_number():
    plans = article(PAGE).select("section[id$='-lectures'] a.reference:not([href*='downloads/'])")
    assert plans
    for link in plans:
        file, _, label = link["href"].partition("#")
        target = article((PAGE.parent / file).resolve())
        if label:
            number = re.match(NUMBER, target.find(id=label).p.text)[0]
            assert link.text == number or link.next_sibling.startswith(f" ({number})")
        else:
            assert link.text == f"Chapter {target.h1.text.partition('.')[0]}"


def test_each_lecture_s_sheet_has_the_exercises_that_the_page_assigns():
    made = sheets()
    assert len(lectures()) == 6
    for number, lecture in enumerate(lectures(), start=1):
        sheet = "\n".join(cell.source for cell in made[f"lecture{number}"].cells)
        posed = re.findall(rf"^\*\*({NUMBER})", sheet.partition("## The statements cited")[0], re.M)
        assert posed and posed == re.findall(r"Exercise \d+\.\d+", lecture.text)
