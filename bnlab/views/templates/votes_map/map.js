// The chamber map. Names and labels reach the page only through textContent.

const SIZE = 520;
const CENTRE = [282, 238];
const RADIUS = 222;
const EDGE = 1.04; // where the frame is, in the model's units
const VOTES = { y: "yea", n: "nay", "-": "absent" };

const toScreen = ([x, y]) => [CENTRE[0] + RADIUS * x, CENTRE[1] - RADIUS * y];
const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();
const signed = (number, digits) => number.toFixed(digits).replace("-", "−");
const count = (ballot, letter) => ballot.votes.toLowerCase().split(letter).length - 1;
const isSurprise = (letter) => letter === "Y" || letter === "N";

function addSvg(parent, tag, attributes, text = "") {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.textContent = text;
  return parent.appendChild(node);
}

function addHtml(parent, tag, text = "", className = "") {
  const node = Object.assign(document.createElement(tag), { textContent: text, className });
  return parent.appendChild(node);
}

function drawAxes(svg, data) {
  const [left, top] = toScreen([-EDGE, EDGE]);
  const [right, bottom] = toScreen([EDGE, -EDGE]);
  addSvg(svg, "path", { d: `M${left},${top}V${bottom}H${right}`, fill: "none", stroke: "#8a8f98" });
  if (!data.flat) {
    addSvg(svg, "circle", { cx: CENTRE[0], cy: CENTRE[1], r: RADIUS, fill: "none", stroke: "#d8dee4" });
  }
  for (const tick of [-1, -0.5, 0, 0.5, 1]) {
    const [x, y] = toScreen([tick, tick]);
    addSvg(svg, "text", { x, y: bottom + 18 }, signed(tick, 1));
    if (!data.flat) addSvg(svg, "text", { x: left - 18, y: y + 4 }, signed(tick, 1));
  }
  addSvg(svg, "text", { x: CENTRE[0], y: SIZE - 8 }, data.scale);
  const upwards = data.flat ? "Members, in order of position" : "Second dimension";
  addSvg(svg, "text", { transform: `translate(11 ${CENTRE[1]}) rotate(-90)` }, upwards);
}

// The part of the frame where a yea is predicted, and the two ends of the line that bounds it.
function cut({ normal, offset }) {
  const corners = [[-EDGE, -EDGE], [EDGE, -EDGE], [EDGE, EDGE], [-EDGE, EDGE]];
  const lead = ([x, y]) => normal[0] * x + normal[1] * y - offset;
  const side = [];
  const ends = [];
  corners.forEach((from, index) => {
    const to = corners[(index + 1) % 4];
    if (lead(from) > 0) side.push(from);
    if (lead(from) > 0 !== lead(to) > 0) {
      const share = lead(from) / (lead(from) - lead(to));
      ends.push(from.map((start, axis) => start + share * (to[axis] - start)));
      side.push(ends.at(-1));
    }
  });
  return { side, ends };
}

function describeBallot(box, ballot, members) {
  box.replaceChildren();
  if (!ballot) {
    addHtml(box, "p", "Point at a dot to see who it is. Choose a ballot to see how it divided the chamber.");
    return;
  }
  const [yeas, nays] = [count(ballot, "y"), count(ballot, "n")];
  const surprises = members.filter((_, index) => isSurprise(ballot.votes[index]));
  const predicted = `${yeas + nays - surprises.length} of the ${yeas + nays} votes`;
  addHtml(box, "p", `${yeas} yea, ${nays} nay. The line predicts ${predicted}.`);
  const key = "Filled: yea. Hollow: nay. Small and grey: no vote. A yea is predicted on the shaded side.";
  addHtml(box, "p", key, "small");
  if (surprises.length) {
    addHtml(box, "p", "Ringed, having voted the other way:");
    addHtml(box, "div", surprises.map((member) => member.about[0]).join("; "), "surprises");
  }
}

function showTip(tip, members, index, ballot) {
  const [member, letter] = [members[index], ballot?.votes[index]];
  const [name, ...details] = member.about;
  // Members at an end of the scale often share one spot, and only the top dot can be pointed at.
  const covered = members.filter((other) => other !== member && `${other.at}` === `${member.at}`);
  const names = covered.slice(0, 6).map((other) => other.about[0]).join("; ");
  const others = names && `${covered.length} more here: ${names}${covered.length > 6 ? "…" : ""}`;
  const vote = letter && (letter === "-" ? "No vote" : `Voted ${VOTES[letter.toLowerCase()]}`);
  const lines = [name, details.join(" · "), `Position ${signed(member.at[0], 2)}`, vote, others];
  tip.textContent = lines.filter(Boolean).join("\n");
  const [x, y] = toScreen(member.at).map((value) => (100 * value) / SIZE);
  const shift = (percent) => (percent > 55 ? "calc(-100% - 10px)" : "10px");
  Object.assign(tip.style, { left: `${x}%`, top: `${y}%`, translate: `${shift(x)} ${shift(y)}` });
  tip.hidden = false;
}

function drawChamber(root, data) {
  const [tip, select, search] = [".tip", "select", "input"].map((part) => root.querySelector(part));
  const svg = addSvg(root.querySelector(".plot"), "svg", {
    viewBox: `0 0 ${SIZE} ${SIZE}`,
    role: "img",
    "aria-label": "Map of the members' positions",
  });
  const yeaSide = addSvg(svg, "polygon", { fill: "#eef1f4" });
  drawAxes(svg, data);
  const line = addSvg(svg, "polyline", { class: "cut", stroke: "#1f2328", "stroke-width": 1.5 });
  const chosen = () => data.ballots[select.value];

  const marks = data.members.map((member, index) => {
    const [cx, cy] = toScreen(member.at);
    const mark = addSvg(svg, "g", { class: "member", style: `color: ${data.groups[member.group][1]}` });
    addSvg(mark, "circle", { class: "ring", cx, cy, r: 8 });
    addSvg(mark, "circle", { class: "dot", cx, cy, r: 4.6 });
    mark.addEventListener("pointerenter", () => showTip(tip, data.members, index, chosen()));
    mark.addEventListener("mouseleave", () => (tip.hidden = true));
    return mark;
  });

  for (const [name, colour] of data.groups.length > 1 ? data.groups : []) {
    const entry = addHtml(root.querySelector(".legend"), "span");
    addHtml(entry, "i").style.background = colour;
    entry.append(name);
  }
  data.ballots.forEach((ballot, index) => {
    addHtml(select, "option", `${ballot.name} (${count(ballot, "y")}–${count(ballot, "n")})`).value = index;
  });

  function showBallot() {
    const ballot = chosen();
    const { side, ends } = ballot ? cut(ballot) : { side: [], ends: [] };
    yeaSide.setAttribute("points", side.map(toScreen).join(" "));
    line.setAttribute("points", ends.map(toScreen).join(" "));
    marks.forEach((mark, index) => {
      const letter = ballot?.votes[index] ?? "";
      for (const [key, vote] of Object.entries(VOTES)) {
        mark.classList.toggle(vote, letter.toLowerCase() === key);
      }
      mark.classList.toggle("surprise", isSurprise(letter));
    });
    describeBallot(root.querySelector(".ballot"), ballot, data.members);
    showMatches();
  }

  function showMatches() {
    const words = fold(search.value).split(/\s+/);
    const matches = data.members.flatMap((member, index) => {
      const about = fold(member.about.join(" "));
      const found = words.every((word) => about.includes(word));
      marks[index].classList.toggle("dimmed", !found);
      return found ? [index] : [];
    });
    const total = `${matches.length} of ${marks.length} members`;
    root.querySelector(".found").textContent = words[0] ? total : "";
    tip.hidden = true;
    if (matches.length === 1) showTip(tip, data.members, matches[0], chosen());
  }

  select.addEventListener("change", showBallot);
  search.addEventListener("input", showMatches);
  showBallot();
}
