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

  /** Those of `others` with some evidence of a link to `word`: supported first, then the surest. */
  neighbours(word, others) {
    const { verdict, ratio, p } = this.columns;
    return others
      .map((other) => [other, this.rows.get(pairKey([word, other]))])
      .filter(([, row]) => verdict[row] && verdict[row] !== "no evidence")
      .sort(([, a], [, b]) => verdict[a].localeCompare(verdict[b]) || p[a] - p[b] || ratio[b] - ratio[a])
      .map(([other, row]) => ({ other, verdict: verdict[row], ratio: ratio[row] }));
  }

  has(words) {
    return this.rows.has(pairKey(words));
  }
}
