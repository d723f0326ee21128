// What the inspector says about a word, a pair or a path.

function heading(view, words, verdict) {
  const links = words.map((word) => button(".bn-word", word, () => view.ask(word)));
  return h(".bn-heading", {},
    links.flatMap((link, index) => (index ? [h("span.bn-joint", {}, "—"), link] : link)),
    verdict && badge(verdict),
    view.groups.length > 1 && h("span.bn-aside", {}, `${view.kind}: ${view.group.name}`));
}

function tile(figure, meaning) {
  return h(".bn-tile", {}, h("strong", {}, figure), h("span", {}, meaning));
}

function tiles(view, record) {
  const { noun, group } = view;
  const { together, expected, ratio, q, authors } = record;
  const holds = together === 1 ? "holds" : "hold";
  return h(".bn-tiles", {},
    tile(counted(together, noun), `${holds} both words; chance would give ${rounded(expected)}`),
    ratio !== null && tile(`${rounded(ratio)}×`,
      `as often as chance (95% interval ${rounded(record.ratio_low)} to ${rounded(record.ratio_high)})`),
    tile(q < 0.001 ? "q < 0.001" : `q = ${q.toFixed(q < 0.1 ? 3 : 2)}`,
      `the test, corrected for the ${whole(group.searched)} pairs searched`),
    authors > 0 && tile(counted(authors, "author"), `the busiest wrote ${percent(record.largest_share)} of these ${noun}s`),
    tile(percent(record.return_rate), `of resamples of the ${group.authors ? "author" : noun}s find the link again`));
}

/** Which networks have this edge and what it does there, or why none has it. */
function placeInModels(view, words) {
  const { group, network } = view;
  const edgeOf = (one) => one.links.find((link) => pairKey(link.words) === pairKey(words));
  const holders = group.networks.filter(edgeOf).map((one) => one.name);
  const outside = words.filter((word) => !group.vocabulary.map(fold).includes(fold(word)));
  if (outside.length) {
    return `Not an edge: the models see ${group.vocabulary.length} words, which leave out ${listed(outside.map((word) => `“${word}”`))}.`;
  }
  if (!holders.length) return "Not an edge of any network here.";
  const edge = edgeOf(network);
  if (!edge) return `An edge of ${listed(holders)}, but not of ${network.name}.`;
  const effect = edge.effect > 0.005
    ? ` In ${network.name}, the two words together multiply the odds of the class “${edge.favours}” ` +
      `${group.classes.length > 2 ? "against the class that they favour least " : ""}` +
      `by ${Math.exp(edge.effect).toFixed(2)}, beyond what each does alone.`
    : "";
  return `An edge of ${listed(holders)}.${effect}`;
}

function pairAnswer(view, words) {
  const records = view.answer.sheets.map((sheet) => sheet.find(words));
  const record = records[view.groupIndex];
  if (!record) return countsOnly(view, words);
  return [
    heading(view, words, record.verdict),
    h("p.bn-reason", {}, record.reason, " ", placeInModels(view, words)),
    tiles(view, record),
    cards(view, record, words,
      probabilityCard(view, record, words), view.groups.length > 1 && groupsCard(view, records, words)),
  ];
}

function wordAnswer(view, word) {
  const record = view.answer.sheets[view.groupIndex].find([word, word]);
  if (!record) return countsOnly(view, [word]);
  const { noun, group } = view;
  const shares = group.classes.map(({ name, size }, index) =>
    `${percent(record.uses[0][index] / size)} of the class “${name}”`);
  const neighbours = view.answer.sheets.map((sheet, index) => {
    const { vocabulary } = view.groups[index];
    const partial = view.offline && !vocabulary.every((other) => sheet.has([word, other]));
    const chips = sheet.neighbours(word, vocabulary).slice(0, 8).map(({ other, verdict, ratio }) =>
      button(`.bn-chip.bn-${verdict}`, [other, h("small", {}, ` ${rounded(ratio)}×`)], () => {
        view.chooseGroup(index);
        view.ask(`${word} → ${other}`);
      }));
    return h(".bn-neighbours-row", {}, groupName(view, index),
      h(".bn-chips", {}, chips,
        partial ? aside("The full list is in the notebook.") : !chips.length && aside("No link with evidence.")));
  });
  return [
    heading(view, [word]),
    h("p.bn-reason", {}, `In ${whole(record.together)} of ${counted(group.size, noun)}: ${listed(shares)}.`),
    cards(view, record, [word],
      card("neighbours", `Its neighbours in each ${view.kind}`, neighbours,
        aside("Times as often as chance. A solid outline is a supported link, a dashed one is weak."))),
  ];
}

/** All that a page can say of words whose test it does not carry. */
function countsOnly(view, words) {
  if (!view.offline) {
    return [heading(view, words), h("p.bn-reason", {}, `No ${view.noun} of ${view.group.name} holds this.`)];
  }
  const columns = words.length > 1 ? [[words[0]], [words[1]], words] : [words];
  const counts = view.groups.map((_, index) => columns.map((some) => view.answer.count(index, some)));
  const names = columns.map((some) => (some.length > 1 ? "with both" : `with ${some[0]}`));
  return [
    heading(view, words),
    h("p.bn-reason", {}, `This page has room only for words that this ${view.kind}’s models see. `,
      `For the evidence and the ${view.noun}s here, open this notebook with `, h("code", {}, "bnlab lab"), "."),
    counts[0][0] !== undefined && card("counts", `Number of ${view.noun}s`,
      table([view.kind, ...names], counts.map((row, index) => [groupName(view, index), ...row.map(whole)]))),
  ];
}

function unknownAnswer(view) {
  const { words, unknown } = view.answer;
  return unknown.map(([typed, near]) => {
    const instead = (match) => () => view.ask(words.map((word) => (word === typed ? match : word)).join(" → "));
    return h(".bn-unknown", {},
      h("p.bn-reason", {}, `“${typed}” is not `,
        view.wordsCarried ? `among the ${whole(view.wordsCarried)} commonest words` : "a word",
        ` of the cleaned ${view.noun}s. Cleaning takes out stop words, numbers and links. `,
        near.length ? "Did you mean:" : "No word is close to it."),
      h(".bn-chips", {}, near.map((match) => button(".bn-chip", match, instead(match)))));
  });
}

function pathAnswer(view) {
  const pairs = steps(view.answer.words);
  const chips = pairs.map((pair, index) => {
    const verdict = view.answer.sheets[view.groupIndex].find(pair)?.verdict;
    const label = [pair.join(" — "), " ", verdict && badge(verdict)];
    return button(".bn-chip", label, () => view.chooseStep(index), index === view.step);
  });
  return [
    h(".bn-path", {}, h(".bn-chips", {}, chips),
      aside("Each step is judged alone: a chain of links does not show that its ends are linked.")),
    pairAnswer(view, pairs[view.step]),
  ];
}

function renderAnswer(view) {
  const { words = [], unknown = [], error } = view.answer ?? {};
  if (error) return h("p.bn-reason", {}, error);
  if (unknown.length) return unknownAnswer(view);
  if (words.length > 2) return pathAnswer(view);
  if (words.length === 2) return pairAnswer(view, words);
  if (words.length === 1) return wordAnswer(view, words[0]);
  return aside("Click a line or a word, or type any words above.");
}
