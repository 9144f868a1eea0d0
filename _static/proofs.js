// Draw a box of tools/book/proof_layout.py, for a preview or for a proof that was run in the page.
// It makes only text, formulas, and links to the book's own facts.
const Proofs = {
  drawn(box, index = { facts: [] }) {
    if (typeof box === "string") return box;
    const [kind, children, fact, says] = box;
    const element = document.createElement(says ? "button" : kind === "whole" ? "div" : "span");
    element.className = kind === "math" ? "math" : `proof-${kind}`;
    const entry = index.facts.find(({ text }) => text === fact);
    const href = entry && new URL(`${entry.page}.html#${entry.id}`, Finding.root);
    const inside = href ? element.appendChild(Object.assign(document.createElement("a"), { href })) : element;
    inside.append(...(kind === "math" ? [`\\(${children}\\)`] : children.map((x) => this.drawn(x, index))));
    if (says) element.dataset.says = JSON.stringify(says);
    return element;
  },
};
