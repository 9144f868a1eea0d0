"""A typeset proof, its reasons and its stamp, as a reader with a phone meets them."""

import pytest
from browsing import visit
from playwright.sync_api import expect

from tools.site.serving import SITE

pytestmark = pytest.mark.site
PHONE = {"viewport": {"width": 375, "height": 700}, "has_touch": True, "is_mobile": True}


def test_the_guide_to_typing_proofs_shows_their_source():
    page = (SITE / "chapters/appendix/writing_proofs.html").read_text(encoding="utf-8")
    assert "proof-whole" in page and "proof-source" not in page


def test_a_reason_shows_its_fact_at_one_tap_and_leads_to_it_at_two(browser, address):
    with browser.new_context(**PHONE) as phone:
        tab = phone.new_page()
        visit(tab, address, "chapters/episodic/optimism")
        assert tab.locator(".proof-reason:not(button, :has(a))").count() == 0
        assert tab.locator(".proof-whole [data-more]").count() == 0  # Nothing needs scrolling.

        stamp = tab.locator("#lem-optimism .stamp")
        few = stamp.get_by_role("link").count()
        stamp.locator("summary").tap()
        assert 0 < few <= 4 < stamp.get_by_role("link").count()

        proof = tab.locator(".cell.typeset", has_text="theory.optimism,")
        preview = tab.get_by_role("tooltip")
        assert not proof.locator("pre").is_visible()
        proof.get_by_role("button", name="Claim 1").tap()
        expect(preview.locator("mjx-container").first).to_be_visible()
        tab.keyboard.press("Escape")

        reason = proof.get_by_role("link", name="optimistic backup")
        reason.tap()
        expect(preview).to_contain_text("cited as backup. A fact, stated in Algorithm")
        expect(preview).to_be_in_viewport(ratio=1)
        reason.tap()
        expect(tab.locator(".proof-entry:target")).to_contain_text("backup", timeout=30_000)
