// Draw a box of tools/book/proof_layout.py, for a preview or for a proof that was run in the page.
// It makes only text, formulas, and links to the book's own facts.
const Proofs = {
  drawn(box) {
    if (typeof box === "string") return box;
    const [kind, children, fact, says] = box;
    const element = document.createElement(says ? "button" : kind === "whole" ? "div" : "span");
    element.className = kind === "math" ? "math" : `proof-${kind}`;
    element.append(...(kind === "math" ? [`\\(${children}\\)`] : children.map((x) => this.drawn(x))));
    if (says) element.dataset.says = JSON.stringify(says);
    if (fact) this.link(element, fact);
    return element;
  },

  // The index is large, so a verdict does not wait for it.
  async link(reason, fact) {
    const entry = (await Finding.index()).facts.find(({ text }) => text === fact);
    if (!entry) return;
    const link = document.createElement("a");
    link.href = new URL(`${entry.page}.html#${entry.id}`, Finding.root);
    link.append(...reason.childNodes);
    reason.append(link);
  },
};
