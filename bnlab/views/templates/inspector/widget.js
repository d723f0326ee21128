// In a notebook, the kernel answers.

const withSheets = (answer) => ({ ...answer, sheets: answer.sheets?.map((sheet) => new Sheet(sheet)) });

function render({ model, el }) {
  const waiting = new Map();
  const receive = ({ query, answer }) => {
    waiting.get(query)?.(withSheets(answer));
    waiting.delete(query);
  };
  const lookUp = (query) => new Promise((resolve) => {
    waiting.set(query, resolve);
    model.send({ query });
  });
  model.on("msg:custom", receive);

  // Without this, JupyterLab takes keys pressed on a button as commands on the cell.
  el.dataset.lmSuppressShortcuts = "true";
  const inspector = new Inspector(el, { ...model.get("overview"), offline: false }, lookUp);
  inspector.input.value = inspector.query;
  inspector.accept(withSheets(model.get("first_answer")));
  return () => {
    model.off("msg:custom", receive);
    inspector.graph.destroy();
  };
}

export default { render };
