// In the report, data in the page answers.

async function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function editDistance(one, other) {
  let row = Array.from({ length: other.length + 1 }, (_, index) => index);
  for (let i = 0; i < one.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < other.length; j++) {
      next.push(Math.min(next[j] + 1, row[j + 1] + 1, row[j] + (one[i] === other[j] ? 0 : 1)));
    }
    row = next;
  }
  return row.at(-1);
}

/** `words` are all the corpus's, commonest first. `gaps[group][word]` lead from post to post. */
function lookUpIn({ separator, longestPath }, { words, sheets, gaps }) {
  const keys = words.map(fold);
  const numbers = new Map(keys.map((key, number) => [key, number]));
  const near = (typed) => {
    const key = fold(typed);
    const slack = Math.min(3, Math.ceil(key.length / 3));
    return keys
      .flatMap((other, number) =>
        Math.abs(other.length - key.length) > slack ? [] : [[editDistance(key, other), number]])
      .filter(([distance]) => distance <= slack)
      .sort((a, b) => a[0] - b[0])
      .slice(0, 5)
      .map(([, number]) => words[number]);
  };
  const postsWith = (group, word) => {
    let post = 0;
    return new Set(gaps[group][numbers.get(fold(word))].map((gap) => (post += gap)));
  };
  const count = (group, some) => {
    if (!gaps) return undefined;
    const [first, ...others] = some.map((word) => postsWith(group, word));
    return [...first].filter((post) => others.every((posts) => posts.has(post))).length;
  };
  const opened = sheets.map((sheet) => new Sheet(sheet));

  return async (query) => {
    const typed = query.split(new RegExp(separator)).filter(Boolean);
    if (typed.length > longestPath) return { error: `A path can have at most ${longestPath} words.` };
    const path = typed.map((word) => words[numbers.get(fold(word))] ?? word);
    return {
      words: path.filter((word, index) => word !== path[index - 1]),
      unknown: [...new Set(path)].filter((word) => !numbers.has(fold(word))).map((word) => [word, near(word)]),
      sheets: opened,
      count,
    };
  };
}

const root = document.querySelector(".bn-inspector[data-packed]");
const packed = root.dataset.packed.split(" ");
delete root.dataset.packed;
const [{ overview, ...data }, gaps] = await Promise.all(packed.map(unpack));
new Inspector(root, { ...overview, offline: true }, lookUpIn(overview, { ...data, gaps })).ask(overview.query);
