// What search.js, previews.js and landing.js share.
const Finding = {
  root: new URL("..", document.currentScript.src),
  loaded: new Promise((done) => addEventListener("load", done)),

  // tools/site/statement_index.py writes it, and nothing loads it until it is wanted.
  index() {
    return (this.loading ??= new Promise((done) => {
      const script = document.createElement("script");
      script.src = new URL("statementindex.js", this.root);
      script.onload = script.onerror = () =>
        done(window.STATEMENT_INDEX ?? { statements: [], facts: [], topics: {} });
      document.head.append(script);
    }));
  },

  async ready() {
    await this.loaded;
    await window.MathJax?.startup?.promise;
  },

  async typeset(element) {
    await this.ready();
    await window.MathJax?.typesetPromise?.([element]);
  },

  // Without capitals, accents and the 's of "Hoeffding's".
  plain: (text) => text.normalize("NFKD").replace(/\p{M}|['’]s\b/gu, "").toLowerCase(),

  // The words of a text, as Sphinx's index has them.
  stems(text) {
    const stemmer = new Stemmer();
    const words = splitQuery(this.plain(text)).filter((word) => !stopwords.includes(word));
    return words.map((word) => stemmer.stemWord(word));
  },

  // The stems of the query that a text has. As in Sphinx, a part of a word will do.
  matches(text, stems) {
    const own = this.stems(text);
    return stems.filter((s) => own.some((word) => (s.length > 2 ? word.includes(s) : word === s)));
  },

  prose(element) {
    const copy = element.cloneNode(true);
    copy.querySelectorAll(".math, mjx-container, .headerlink").forEach((e) => e.replaceWith(" "));
    return copy.textContent;
  },

  // The passage that has most of the query. Among equals, the text comes before code and answers,
  // then the whole phrase before its words apart, and then the first.
  passage(within, query) {
    const stems = this.stems(query);
    const blocks = "h1, h2, h3, h4, p, summary, pre, dt, td, th, div.citation";
    let best = null;
    let most = 0;
    for (const block of within.querySelectorAll(blocks)) {
      const text = this.prose(block);
      const found = this.matches(text, stems).length;
      if (!found) continue;
      const isText = !block.closest("pre, .hint, .solution");
      const isPhrase = ` ${this.stems(text).join(" ")} `.includes(` ${stems.join(" ")} `);
      const score = 4 * found + 2 * isText + isPhrase;
      if (score > most) [best, most] = [block, score];
    }
    return best;
  },
};
