// Mark whatever scrolls sideways: book.css gives it arrows, and Tab stops on it.
{
  const BOXES = `.bd-article :is(
    .math, pre, .output, .pst-scrollable-table-container, details.audit, .picture
  )`;

  const ARROWS = 13; // The least width that they take from a box.
  const ROUNDING = 1; // A formula's width is not a whole number of pixels.

  const isTooWide = (box) =>
    box.scrollWidth - box.clientWidth > (box.dataset.more ? ARROWS : box.matches(".math") ? ROUNDING : 0);
  const isTooTall = (box) => !box.matches(".math") && box.scrollHeight > box.clientHeight;

  const direction = (box) => {
    if (box.checkVisibility?.() === false) return null;
    if (!isTooWide(box) || getComputedStyle(box).overflowX === "visible") return null;
    return box.scrollLeft + box.clientWidth < box.scrollWidth - 1 ? "right" : "left";
  };

  const mark = (boxes) => {
    // Measure everything first, since each change makes the browser lay out the page again.
    const changed = boxes
      .map((box) => [box, direction(box)])
      .filter(([box, more]) => more !== (box.dataset.more ?? null))
      .map(([box, more]) => [box, more, isTooTall(box)]);
    for (const [box, more, isTall] of changed) {
      if (more) box.dataset.more = more;
      else delete box.dataset.more;
      if (more) box.tabIndex = 0;
      else if (!isTall) box.removeAttribute("tabindex");
    }
  };

  let frame;
  const markAll = () => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(() => mark([...document.querySelectorAll(BOXES)]));
  };

  addEventListener("DOMContentLoaded", () => {
    const article = document.querySelector("article");
    if (!article) return;
    new ResizeObserver(markAll).observe(article);
    const changes = { subtree: true, childList: true, characterData: true };
    const isTyping = ({ target }) => (target.parentElement ?? target).closest?.(".cm-editor, .live-bar");
    const onChange = (records) => records.every(isTyping) || markAll();
    new MutationObserver(onChange).observe(document.body, { ...changes, attributeFilter: ["open"] });
    document.fonts.addEventListener("loadingdone", markAll);
  });
  addEventListener("scroll", ({ target }) => target.dataset?.more && mark([target]), true);
}
