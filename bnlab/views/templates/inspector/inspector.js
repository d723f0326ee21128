/**
 * The inspector. `overview` comes from overview.py. `lookUp(query)` promises an answer:
 * {words, unknown, sheets} or {error}, from the kernel or from data in the page.
 */
class Inspector {
  constructor(root, overview, lookUp) {
    Object.assign(this, overview, { lookUp, groupIndex: 0, networkIndex: 0, step: 0, hidden: new Set() });
    this.graph = new Graph(async (words) => {
      await this.ask(words.join(" → "));
      this.panel.querySelector(".bn-reason")?.scrollIntoView({ block: "nearest", behavior: "smooth" });
    });
    this.input = h("input", {
      type: "search",
      placeholder: "A word, a pair or a path: one -> two",
      ariaLabel: "Words to look up",
      spellcheck: false,
      oninput: () => this.drawGraph(fold(this.input.value.split(new RegExp(this.separator)).at(-1))),
      onkeydown: ({ key }) => key === "Enter" && this.ask(this.input.value),
    });
    this.tabs = h(".bn-choices");
    this.note = h("p.bn-note");
    this.key = h(".bn-key");
    this.panel = h(".bn-answer", { ariaLive: "polite" });
    const search = h(".bn-search", { role: "search" },
      this.input, button("", "Look up", () => this.ask(this.input.value)));
    // The last two classes keep MathJax away from dollar signs in posts.
    root.classList.add("bn-inspector", "tex2jax_ignore", "mathjax_ignore");
    fill(root, h(".bn-toolbar", {}, this.tabs, search), this.note, this.graph.element, this.key, this.panel);
    this.draw();
  }

  get group() {
    return this.groups[this.groupIndex];
  }

  get network() {
    return this.group.networks[this.networkIndex] ?? this.group.networks[0];
  }

  async ask(query) {
    this.input.value = query;
    const asking = (this.asking = this.lookUp(query));
    this.panel.ariaBusy = true;
    const answer = await asking;
    if (asking === this.asking) this.accept(answer);
  }

  accept(answer) {
    this.panel.ariaBusy = false;
    this.update({ answer, step: 0 });
  }

  chooseGroup(groupIndex) {
    this.update({ groupIndex });
  }

  chooseStep(step) {
    this.update({ step });
  }

  update(changes) {
    Object.assign(this, changes);
    // Drawing replaces the buttons, and a keyboard must not lose its place among them.
    const buttons = () => [...this.panel.parentNode.querySelectorAll("button[aria-pressed]")];
    const focused = buttons().indexOf(document.activeElement);
    this.draw();
    buttons()[focused]?.focus({ preventScroll: true });
  }

  draw() {
    const choice = (label, options, chosen, choose) => h(".bn-choice", { role: "group", ariaLabel: label },
      options.map((option, index) => button("", option.name, () => choose(index), option === chosen)));
    fill(this.tabs,
      this.groups.length > 1 && choice(this.kind, this.groups, this.group, (index) => this.chooseGroup(index)),
      choice("network", this.group.networks, this.network, (networkIndex) => this.update({ networkIndex })));
    const { note, links, edges } = this.network;
    fill(this.note, this.simulated && h("span.bn-simulated", {}, this.simulated), edges.length > 0 && note,
      links.length > edges.length && ` The ${edges.length} strongest of ${whole(links.length)} edges are drawn.`);
    this.drawKey();
    this.drawGraph();
    fill(this.panel, renderAnswer(this));
  }

  /** The legend, which is also the filter. */
  drawKey() {
    const { edges } = this.network;
    const filters = Object.entries(this.strokes).map(([verdict, [colour, width]]) => {
      const count = edges.filter((edge) => edge.verdict === verdict).length;
      const sample = h(`span.bn-stroke.bn-${verdict.replace(" ", "-")}`, {
        style: `border-top-color: ${colour}; border-top-width: ${Math.ceil(width)}px`,
      });
      const toggle = () => {
        if (!this.hidden.delete(verdict)) this.hidden.add(verdict);
        this.update({});
      };
      return button(".bn-filter", [sample, `${verdict} (${count})`], toggle, !this.hidden.has(verdict));
    });
    fill(this.key, h("span.bn-aside", {}, "Show"), filters,
      aside(edges.some((edge) => edge.label) && "×: the words avoid each other. ",
        "No arrows: direction carries no meaning."),
      this.graph.zoom);
  }

  drawGraph(typed = "") {
    const { edges, note } = this.network;
    let notice = "";
    if (!edges.length) notice = note || "This network has no edges.";
    else if (edges.every((edge) => this.hidden.has(edge.verdict))) notice = "The filter below hides every edge.";
    this.graph.show(this.network, { hidden: this.hidden, path: this.answer?.words ?? [], typed, notice });
  }
}
