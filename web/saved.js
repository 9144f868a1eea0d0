// What a reader has typed. Every later edition must read these keys: see docs/site.md.
const MARKER = /\bexercises\.(\w+\.\w+)\(/;

/** Return the store of the cell whose text in the book is `original`. */
export function saved(original) {
  const marker = original.match(MARKER)?.[1];
  const key = marker ? `regretbook:answer:${marker}` : `regretbook:check:${original}`;
  // An altered proof lasts only as long as the tab, so that she comes back to the book's.
  const storage = () => (marker ? localStorage : sessionStorage);
  let lastSeen;

  function read() {
    try {
      return (lastSeen = storage().getItem(key) ?? original);
    } catch {
      return (lastSeen = original); // The browser forbids storage; `write` tells her.
    }
  }

  return {
    noun: marker ? "answer" : "version",
    read,
    /** Return whether it is kept. */
    write(source) {
      try {
        if (source === original) storage().removeItem(key);
        else storage().setItem(key, source);
        lastSeen = source;
        return true;
      } catch {
        return false;
      }
    },
    /** Give `hear` whatever she types in another tab. */
    watch(hear) {
      const look = () => lastSeen !== read() && hear(lastSeen);
      addEventListener("storage", (event) => event.key === key && look());
      addEventListener("pageshow", look); // A page that she comes back to has missed the events.
    },
  };
}
