/** One group's figures for some pairs of words, as sheets.py writes them. */
class Sheet {
  constructor({ columns, uses, posts }) {
    Object.assign(this, { columns, posts });
    this.uses = new Map(uses.map(([word, counts]) => [fold(word), counts]));
    const { parent, child } = columns;
    this.rows = new Map(parent.map((word, row) => [pairKey([word, child[row]]), row]));
  }

  /** The record of two words, or of one word given twice. Undefined where the sheet lacks it. */
  find(words) {
    const row = this.rows.get(pairKey(words));
    if (row === undefined) return undefined;
    const record = Object.fromEntries(
      Object.entries(this.columns).map(([name, values]) => [name, values[row]]),
    );
    record.posts = record.posts.map((number) => this.posts[number]);
    record.uses = words.map((word) => this.uses.get(fold(word)));
    return record;
  }

  /** The words with some evidence of a link to `word`: supported first, then by strength. */
  neighbours(word) {
    const { parent, child, verdict, ratio, p } = this.columns;
    const key = fold(word);
    const found = [];
    verdict.forEach((value, row) => {
      if (!value || value === "no evidence") return;
      const ends = [parent[row], child[row]];
      const side = ends.map(fold).indexOf(key);
      if (side >= 0) found.push({ word: ends[1 - side], verdict: value, ratio: ratio[row], p: p[row] });
    });
    return found.sort((a, b) => a.verdict.localeCompare(b.verdict) || a.p - b.p || b.ratio - a.ratio);
  }
}
