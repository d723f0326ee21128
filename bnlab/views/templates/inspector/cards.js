// The parts of an answer. `view` holds the study's overview, the chosen group and the actions.

const POSTS_AT_FIRST = 3;

function card(name, title, ...content) {
  return h(`section.bn-card.bn-${name}`, {}, h(".bn-card-title", {}, title), ...content);
}

const aside = (...text) => h("p.bn-aside", {}, ...text);

function badge(verdict) {
  return h(`span.bn-badge.bn-${verdict.replace(" ", "-")}`, {}, verdict);
}

function table(header, rows) {
  const row = (cells, role) => h(".bn-row", { role: "row" }, cells.map((cell) => h("", { role }, cell)));
  const style = `grid-template-columns: auto repeat(${header.length - 1}, auto)`;
  return h(".bn-table", { role: "table", style },
    row(header, "columnheader"), rows.map((cells) => row(cells, "cell")));
}

function groupName(view, index) {
  const { name, colour } = view.groups[index];
  const label = [h("span.bn-dot", { style: `background: ${colour}` }), name];
  return button(".bn-link", label, () => view.chooseGroup(index), index === view.groupIndex);
}

function postsCard(view, record, words) {
  const { noun, group } = view;
  const marked = new Set(words.map(fold));
  const piece = (part) => {
    if (typeof part === "string") return part;
    const [text, word = text] = part;
    return marked.has(fold(word)) ? h("mark", {}, text) : text;
  };
  const post = ({ pieces, about }) =>
    h(".bn-post", {}, h("p", { dir: "auto" }, pieces.map(piece)), aside(about));
  const list = h(".bn-post-list", {}, record.posts.slice(0, POSTS_AT_FIRST).map(post));
  const more = record.posts.length > POSTS_AT_FIRST &&
    button(".bn-link.bn-more", `Show ${record.posts.length - POSTS_AT_FIRST} more`, () => {
      fill(list, record.posts.map(post));
      more.remove();
    });
  const sample = `${record.posts.length} of ${whole(record.together)}, drawn at random` +
    `${group.authors ? " and from different authors first" : ""}.`;
  const rest = view.offline && ` The notebook shows ${record.posts.length ? "more" : "them"}.`;
  return card("posts", `The ${noun}s behind it`, list, more,
    record.posts.length < record.together &&
      aside(record.posts.length ? sample : `This page has no room for these ${noun}s.`, rest));
}

function probabilityCard(view, record, [first, second]) {
  const { noun, group } = view;
  const share = (part, total) =>
    h("span", { title: `${whole(part)} of ${counted(total, noun)}` }, total ? percent(part / total) : "–");
  const rows = group.classes.map(({ name, size }, index) => {
    const both = record[`together_${name}`];
    const [withFirst, withSecond] = record.uses.map((counts) => counts[index]);
    const expected = rounded(record[`expected_${name}`]);
    return [name, share(both, withFirst), share(withSecond - both, size - withFirst), whole(both), expected];
  });
  return card("probabilities", `Probability table of “${second}”`,
    table(["class", `with ${first}`, "without", "both", "by chance"], rows),
    aside(`The share of ${noun}s that hold “${second}”, with and without “${first}”; `,
      `then how many hold both, and how many would by chance.`));
}

function groupsCard(view, records, words) {
  const known = records.filter((record) => record?.together && record.ratio_high);
  const reach = Math.max(1, ...known.flatMap((one) => [one.ratio, one.ratio_high].map((ratio) => Math.abs(Math.log(ratio)))));
  const at = (ratio) => 100 * Math.min(1, Math.max(0, 0.3 + (0.68 * Math.log(ratio)) / reach));
  const interval = (record, colour) => h(".bn-interval", { style: `--one: ${at(1)}%; color: ${colour}` },
    known.includes(record) && [
      h(".bn-range", { style: `left: ${at(record.ratio_low)}%; right: ${100 - at(record.ratio_high)}%` }),
      h(".bn-point", { style: `left: ${at(record.ratio)}%` }),
    ]);
  const untested = (index) => {
    if (!view.offline) return "a word is never used";
    const count = view.answer.count(index, words);
    return `${count === undefined ? "" : `${counted(count, view.noun)}; `}tested in the notebook`;
  };
  const rows = records.map((record, index) => h(".bn-elsewhere", {},
    groupName(view, index),
    record ? [
      h("span.bn-aside", {}, counted(record.together, view.noun),
        known.includes(record) && `, ${rounded(record.ratio)}×`),
      badge(record.verdict),
      interval(record, view.groups[index].colour),
    ] : h("span.bn-aside", {}, untested(index))));
  return card("groups", `The same pair in each ${view.kind}`, rows,
    aside("Times as often as chance, with the 95% interval. The upright line is chance."));
}

function authorsCard(view, record) {
  const most = record.top_authors[0][1];
  const rows = record.top_authors.map(([author, count]) => [
    h("span", { title: view.group.authors[author] }, view.group.authors[author]),
    h(".bn-bar", { style: `width: ${(100 * count) / most}%` }),
    h("span", {}, whole(count)),
  ]);
  const rest = record.together - sum(record.top_authors.map(([, count]) => count));
  return card("authors", "Who writes it", h(".bn-bars", {}, rows),
    rest > 0 && aside(`Others wrote the remaining ${counted(rest, view.noun)}.`));
}

function timeCard(view, record) {
  const { unit, labels, sizes } = view.group.periods;
  const [most, busiest] = [Math.max(1, ...record.by_period), Math.max(...sizes)];
  const columns = record.by_period.map((count, index) =>
    h("", { title: `${labels[index]}: ${whole(count)} of ${counted(sizes[index], view.noun)}` },
      h(".bn-volume", { style: `height: ${(100 * sizes[index]) / busiest}%` }),
      h(".bn-bar", { style: `height: ${(100 * count) / most}%` })));
  return card("time", "Use over time", h(".bn-columns", {}, columns),
    h(".bn-axis.bn-aside", {}, h("span", {}, labels[0]), h("span", {}, labels.at(-1))),
    aside(`By ${unit}, at most ${whole(most)}. In grey, all ${view.noun}s on their own scale.`));
}

/** The posts beside the other cards. A card with nothing to show is left out. */
function cards(view, record, words, ...others) {
  const used = record.together > 0;
  const style = `--group: ${view.group.colour}`;
  return [
    h(".bn-cards", { style },
      used && !view.postsHidden && postsCard(view, record, words),
      h(".bn-figures", {}, others,
        used && record.top_authors?.length > 0 && authorsCard(view, record),
        used && view.group.periods && timeCard(view, record))),
    used && view.postsHidden && aside(`The ${view.noun}s themselves are left out of this report.`),
  ];
}
