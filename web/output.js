// Show what Python sends. Only the checker's Markdown is formatted, and it can hold no HTML or link.
import { tex } from "@mdit/plugin-tex";
import MarkdownIt from "markdown-it";

const markdown = new MarkdownIt("zero").enable(["backticks", "emphasis", "escape", "list"]);
markdown.use(tex, {
  render(formula, isDisplay) {
    const text = markdown.utils.escapeHtml(formula);
    return isDisplay
      ? `<div class="math">\\[${text}\\]</div>`
      : `<span class="math">\\(${text}\\)</span>`;
  },
});

/** `kind` is "text", "error", "markdown", "chart", or "proof" for the layout of a typed proof. */
export async function show(box, kind, text) {
  if (kind === "text" && box.lastChild?.className === "live-text") return box.lastChild.firstChild.appendData(text);
  const isPlain = !["markdown", "proof", "chart"].includes(kind);
  const part = document.createElement(isPlain ? "pre" : "div");
  part.className = `live-${kind}`;
  box.append(part);
  if (isPlain) return part.append(text);
  if (kind === "chart") return chart(part, JSON.parse(text));
  if (kind === "proof") part.append(Proofs.drawn(JSON.parse(text)));
  else part.innerHTML = markdown.render(text);
  await MathJax.startup.promise;
  await MathJax.typesetPromise([...part.querySelectorAll(".math")]);
}

async function chart(part, data) {
  const { draw } = await import("./chart.js");
  if (part.isConnected) part.free = draw(part, data);
}

export function clear(box) {
  for (const part of box.children) part.free?.();
  MathJax.typesetClear?.([box]);
  box.replaceChildren();
}
