const INK = "#1F2328";
const MARGIN = 26;
const WORD_LOOKS = {
  plain: ["#FFFFFF", INK],
  faded: ["#FFFFFF", "#B4B9C0"],
  match: ["#FBEE8A", INK],
  chosen: [INK, "#FFFFFF"],
};

/** A network drawn by vis-network at the places that Python chose. */
class Graph {
  constructor(onPick) {
    this.canvas = h(".bn-canvas", { role: "img", ariaLabel: "Network of words" });
    this.notice = h("p.bn-notice");
    const zoom = (factor) => () => this.network.moveTo({ scale: this.network.getScale() * factor });
    this.zoom = h(".bn-zoom", {},
      Object.assign(button("", "+", zoom(1.3)), { title: "Zoom in" }),
      Object.assign(button("", "−", zoom(1 / 1.3)), { title: "Zoom out" }),
      button("", "Fit", () => this.fit()),
    );
    this.element = h(".bn-graph", {}, this.canvas, this.notice);
    this.nodes = new vis.DataSet();
    this.edges = new vis.DataSet();
    this.network = new vis.Network(this.canvas, { nodes: this.nodes, edges: this.edges }, {
      physics: false,
      layout: { improvedLayout: false },
      // The wheel is left to scroll the page.
      interaction: { hover: true, zoomView: false, selectable: false, tooltipDelay: 250 },
      nodes: { borderWidth: 0, margin: 3, chosen: false, shapeProperties: { borderRadius: 4 } },
      edges: { smooth: false, hoverWidth: 1.5, font: { size: 15, color: INK, strokeWidth: 3 } },
    });
    this.canvas.network = this.network; // for the browser's console, and for tests

    this.network.on("click", ({ pointer }) => {
      const word = this.network.getNodeAt(pointer.DOM);
      const edge = this.network.getEdgeAt(pointer.DOM);
      if (word !== undefined) onPick([word]);
      else if (edge !== undefined) onPick([this.edges.get(edge).from, this.edges.get(edge).to]);
    });
    for (const [event, cursor] of Object.entries({ hover: "pointer", blur: "" })) {
      for (const target of ["Node", "Edge"]) {
        this.network.on(event + target, () => (this.canvas.style.cursor = cursor));
      }
    }
    this.resizing = new ResizeObserver(() => requestAnimationFrame(() => this.fit()));
    this.resizing.observe(this.element);
  }

  /** Draw `drawing`, with the words of `path` chosen and those that begin as `typed` marked. */
  show(drawing, { hidden, path, typed, notice }) {
    const isNew = drawing !== this.drawing;
    this.drawing = drawing;
    const chosenWords = new Set(path.map(fold));
    const chosenEdges = new Set(steps(path).map(pairKey));
    const visible = drawing.edges.filter((edge) => !hidden.has(edge.verdict));
    const linked = new Set(visible.flatMap((edge) => [edge.from, edge.to]));
    const look = (word) => {
      if (typed && fold(word).startsWith(typed)) return "match";
      if (chosenWords.has(fold(word))) return "chosen";
      return linked.has(word) ? "plain" : "faded";
    };
    const isChosen = ({ from, to }) =>
      chosenEdges.has(pairKey([from, to])) || (path.length === 1 && [from, to].includes(path[0]));

    this.edges.clear();
    if (isNew) this.nodes.clear();
    this.nodes.update(drawing.nodes.map(({ x, y, ...node }) => {
      const [background, color] = WORD_LOOKS[look(node.id)];
      const font = { color, size: 13, face: "Helvetica, Arial, sans-serif" };
      return { ...node, ...(isNew && { x, y }), color: { background, border: background }, font };
    }));
    const stressed = (edge) => ({ ...edge, color: INK, width: edge.width + 1 });
    this.edges.add(visible.map((edge) => (isChosen(edge) ? stressed(edge) : { ...edge })));
    fill(this.notice, notice);
    if (isNew) this.fit();
  }

  /** Fill the width, and take the height that this needs, so that labels keep their size. */
  fit() {
    const room = this.element.clientWidth;
    if (!room || !this.drawing) return;
    const { width, height } = this.drawing;
    const scale = Math.min(room / (width + MARGIN), 1.15);
    this.canvas.style.height = `${Math.max(170, Math.round(scale * (height + 2 * MARGIN)))}px`;
    this.network.setSize("100%", "100%");
    this.network.moveTo({ position: { x: width / 2, y: height / 2 }, scale });
  }

  destroy() {
    this.resizing.disconnect();
    this.network.destroy();
  }
}
