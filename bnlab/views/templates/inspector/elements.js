// module.js.jinja joins the scripts of this folder into one module, so none imports another.

/** Build an element. Strings become text nodes, so users' text is never read as markup. */
function h(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = Object.assign(document.createElement(tag || "div"), properties);
  element.classList.add(...classes);
  return fill(element, ...children);
}

function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

function button(selector, label, onclick, pressed = null) {
  return h(`button${selector}`, { type: "button", onclick, ariaPressed: pressed }, label);
}

const whole = (value) => Math.round(value).toLocaleString("en");
const rounded = (value) => (value >= 100 ? whole(value) : value.toFixed(value < 1 ? 2 : 1));
const percent = (share) => `${(100 * share).toFixed(share > 0 && share < 0.1 ? 1 : 0)}%`;
const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
const listed = (items) => new Intl.ListFormat("en-GB").format(items);
const sum = (values) => values.reduce((total, value) => total + value, 0);

const folded = new Map(); // A page folds the same few hundred words many thousand times.

/** A word without its case and accents, as bnlab.text.word_lists.word_key gives it. */
function fold(word) {
  if (!folded.has(word)) {
    const plain = word.normalize("NFKD").toLowerCase().replaceAll("ß", "ss").replaceAll("ς", "σ");
    const accents = /[\u0300-\u0302\u0304-\u036f]|(?<!n)\u0303/g;
    folded.set(word, plain.replace(accents, "").replaceAll("’", "'").normalize("NFC"));
  }
  return folded.get(word);
}

const pairKey = (words) => words.map(fold).sort().join(" ");
const steps = (path) => path.slice(1).map((word, index) => [path[index], word]);
