// Text with marked spans. The server counts code points, where a JavaScript string counts UTF-16.

export class Text {
  constructor(text) {
    this.points = Array.from(text);
    this.length = this.points.length;
  }

  slice(start, end) {
    return this.points.slice(Math.max(start, 0), end).join("");
  }

  /** Where `words` first stand, at or after `from` if they do there; or -1. */
  find(words, from = 0) {
    const rest = this.slice(from);
    const at = rest.indexOf(words);
    if (at < 0) return from > 0 ? this.find(words) : -1;
    return from + Array.from(rest.slice(0, at)).length;
  }

  /**
   * The strings and `mark(span, content)` elements of `start` to `end`.
   * A span may lie inside another. One that crosses another, or the bounds, is left plain.
   */
  marked(spans, mark, start = 0, end = this.length) {
    const ordered = spans
      .filter((span) => span.start >= start && span.end <= end && span.start < span.end)
      .sort((a, b) => a.start - b.start || b.end - a.end);
    let next = 0;
    const between = (at, stop) => {
      const content = [];
      while (next < ordered.length && ordered[next].start < stop) {
        const span = ordered[next++];
        if (span.start < at || span.end > stop) continue;
        content.push(this.slice(at, span.start), mark(span, between(span.start, span.end)));
        at = span.end;
      }
      return [...content, this.slice(at, stop)];
    };
    return between(start, end);
  }
}

/** `text` with `mark(content)` around each of `phrases` that is not part of a longer word. */
export function markedPhrases(text, phrases, mark) {
  const escaped = phrases.filter(Boolean).map((p) => p.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
  if (!escaped.length) return text;
  // Scripts without capitals are often written without spaces, so they bound no word.
  const letter = "[\\p{Cased}\\p{N}]";
  const pattern = new RegExp(`(?<!${letter})(${escaped.join("|")})(?!${letter})`, "iu");
  return text.split(pattern).map((piece, at) => (at % 2 ? mark(piece) : piece));
}
