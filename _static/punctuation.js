// A browser may break a line on either side of a formula. Move what touches an inline formula into
// its box, so that no line starts with a comma or ends with an opening bracket.
{
  const BEFORE = /[(\[“‘]+$/u;
  const AFTER = /^(?:[’']?\p{L}*)[\p{Pe}\p{Pf}.,;:!?]*[-–]?/u; // also the "th" of "nth"

  // The text beside a formula, which may lie outside a link or an emphasis that the formula ends.
  const neighbour = (node, side) => {
    while (!node[side] && node.parentElement.matches("a, em, strong, span")) node = node.parentElement;
    while (node[side] instanceof Comment) node = node[side]; // such as the end of a stamp's slot
    return node[side] instanceof Text ? node[side] : null;
  };

  const take = (text, pattern) => {
    const taken = text?.data.match(pattern)?.[0];
    if (!taken) return [];
    text.data = text.data.replace(pattern, "");
    return [taken];
  };

  const attach = () => {
    for (const formula of document.querySelectorAll("span.math:not(.punctuated)")) {
      formula.classList.add("punctuated");
      formula.prepend(...take(neighbour(formula, "previousSibling"), BEFORE));
      formula.append(...take(neighbour(formula, "nextSibling"), AFTER));
    }
  };

  addEventListener("DOMContentLoaded", () => {
    attach();
    new MutationObserver(attach).observe(document.body, { subtree: true, childList: true });
  });
}
