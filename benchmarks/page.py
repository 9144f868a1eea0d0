"""Time the cells that run in the page: `python -m benchmarks.page`, after `make test-site`."""

import shutil
import statistics
import time

from playwright.sync_api import Locator, Page, sync_playwright

from tools.book.catalogue import chapter_numbers
from tools.site.serving import served

# The time from pressing Run until Stop goes grey again, by the page's own clock.
RUN = """box => new Promise(done => {
  const [run, stop] = box.querySelectorAll('.live-bar button'), start = performance.now();
  run.click();
  const seconds = () => (performance.now() - start) / 1000;
  const watch = () => stop.disabled ? done(seconds()) : setTimeout(watch, 5);
  watch();
})"""


def verdict(box: Locator) -> float:
    """Return the seconds from opening a cell to its verdict, with no pause for editing."""
    start = time.perf_counter()
    box.get_by_role("button", name="Edit and run").dispatch_event("click")
    box.locator(".cm-content").wait_for(state="attached")
    return time.perf_counter() - start + float(box.evaluate(RUN))


def visit(tab: Page, address: str) -> list[Locator]:
    tab.goto(address)
    tab.evaluate("MathJax.startup.promise")
    return tab.locator(".cell.live").all()


def main() -> None:
    times: dict[str, list[float]] = {}
    with served() as site, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for page in chapter_numbers():
            address = f"{site}{page}.html"
            with browser.new_page() as tab:  # Each new page has an empty cache.
                first, *rest = map(verdict, visit(tab, address))
            times.setdefault("The first verdict, on a chapter's first cell", []).append(first)
            times.setdefault("Each later cell, in order", []).extend(rest)
            with browser.new_page() as tab:
                checks = [box for box in visit(tab, address) if "check." in box.inner_text()]
                cold = verdict(checks[-1])
            times.setdefault("The first verdict, on its last check", []).append(cold)
    print("| Measure | Cells | Median | Nine in ten | Slowest |\n|---|---|---|---|---|")
    for name, seconds in times.items():
        figures = statistics.median(seconds), statistics.quantiles(seconds, n=10)[-1], max(seconds)
        print(f"| {name} | {len(seconds)} |", *(f"{x:.1f} s |" for x in figures))


if __name__ == "__main__":
    main()
