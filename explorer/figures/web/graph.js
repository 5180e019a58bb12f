// The graph as rows: one for each stage and, once that is open, one for each of its nodes.
// See graph_page.py for the data. Every value shown is an activation that came with it.

function layerAxis(parent, data) {
  const axis = add(parent, "div", "axis");
  add(axis, "span", "hint", "layer");
  const track = add(axis, "div", "track");
  const every = data.layers <= 14 ? 1 : data.layers <= 40 ? 4 : 10;
  for (let layer = 0; layer <= data.layers; layer += every) {
    add(track, "span", "hint", layer).style.left = `${100 * across(data, Math.max(0, 2 * layer - 0.5))}%`;
  }
}

function stageRows(parent, data, stage) {
  const nodes = data.nodes.filter((node) => node.stage === stage.name);
  const slots = nodes.map((node) => node.slot);
  const lane = add(parent, "div", "lane");
  lane.style.setProperty("--stage", stage.colour);
  function row(className, name, first, last) {
    const button = add(lane, "button", `row ${className}`);
    const label = add(button, "span", "label");
    add(label, "span", "name", name).title = name;
    const bar = add(add(button, "span", "track"), "i");
    bar.style.left = `${100 * across(data, first)}%`;
    bar.style.right = `${100 - 100 * across(data, last)}%`;
    return { button, number: add(label, "span", "number") };
  }
  const head = row("stage", stage.name, Math.min(...slots), Math.max(...slots));
  head.number.textContent = `${nodes.length} ${nodes.length === 1 ? "node" : "nodes"}`;
  const rows = nodes
    .sort((a, b) => a.slot - b.slot)
    .map((node) => ({ node, ...row("node", node.label, node.slot, Math.min(node.lastRead, 2 * data.layers)) }));
  return { name: stage.name, head: head.button, rows };
}

function build(root, data, values, state) {
  const { trace } = data;
  const toolbar = add(root, "div", "toolbar");
  const chart = add(root, "section", "chart");
  layerAxis(chart, data);
  const viewport = add(chart, "div", "viewport");
  const scroller = add(viewport, "div", "rows");
  const canvas = Object.assign(add(viewport, "div", "wires"), { inert: true });
  const card = Object.assign(add(root, "section", "card"), { ariaLabel: "Selected node", ariaLive: "polite", tabIndex: 0 });
  root.style.setProperty("--slots", slotCount(data) + 1);

  const lanes = data.stages.map((stage) => stageRows(scroller, data, stage));
  const rowOf = new Map();
  const wires = wiring(canvas, scroller, data);
  const source = sourcePanel(root, data, reveal);
  const selected = () => data.nodes.find((node) => node.label === state.selected);
  const valueOf = (node) => typeset(values[node.id * trace.tokens.length + state.token]);
  const allOpen = () => lanes.every((lane) => state.open.has(lane.name));
  const keep = {};
  const firstFile = source.file();
  const redraw = () => wires.draw((node) => rowOf.get(node), selected());

  function showValues() {
    for (const { node, number } of trace ? lanes.flatMap((lane) => lane.rows) : []) number.textContent = valueOf(node);
    card.replaceChildren();
    if (selected()) showNode(card, data, selected(), valueOf, (node) => (reveal(node), card.focus()));
    else showKey(card, data);
  }
  function update() {
    for (const { name, head, rows } of lanes) {
      const open = state.open.has(name);
      head.ariaExpanded = open;
      for (const { node, button } of rows) {
        Object.assign(button, { hidden: !open, ariaPressed: node.label === state.selected });
        rowOf.set(node, open ? button : head);
      }
    }
    everything.textContent = allOpen() ? "Collapse all" : "Expand all";
    showValues();
    redraw();
  }
  function select(node) {
    state.selected = node?.label;
    source.show(node);
    update();
  }
  // Called after whatever the visitor does. One click may change all three, and is one step for Back.
  function remember() {
    // A node alone opens its stage and its file, so beside one the others are always named.
    const values = {
      node: state.selected ?? null,
      open: [...state.open].join("|") || (state.selected ? "" : null),
      file: (state.selected || source.file() !== firstFile ? source.file() : null) ?? null,
    };
    let replace = false;
    for (const [name, value] of Object.entries(values)) replace = keep[name]?.(value, { replace }) || replace;
  }
  function reveal(node) {
    state.open.add(node.stage);
    select(node);
    centre(scroller, rowOf.get(node));
  }

  for (const { name, head, rows } of lanes) {
    head.onclick = () => {
      const opening = !state.open.delete(name);
      if (opening) state.open.add(name);
      if (opening && !selected()) source.show(null, name);
      update();
      const overflow = head.offsetTop + head.parentElement.offsetHeight - scroller.clientHeight;
      if (opening) scroller.scrollTop = Math.max(scroller.scrollTop, Math.min(head.offsetTop, overflow));
    };
    for (const { node, button } of rows) button.onclick = () => select(node === selected() ? null : node);
  }
  scroller.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") select(null);
    if (!step) return;
    event.preventDefault();
    const visible = [...scroller.querySelectorAll(".row:not([hidden])")];
    visible[visible.indexOf(event.target) + step]?.focus();
  };
  const everything = add(toolbar, "button", "everything");
  everything.onclick = () => {
    state.open = new Set(allOpen() ? [] : lanes.map((lane) => lane.name));
    update();
  };
  root.onclick = remember;
  scroller.onkeyup = ({ key }) => key === "Escape" && remember();

  // In the app, what is open and selected is kept in the link. An offline copy has no link.
  const link = globalThis.linkedValue ?? ((name, element, show) => void show(null));
  if (trace) {
    const check = tokenTape(toolbar, trace, (position) => {
      state.token = position;
      keep.token?.(position);
      showValues();
    });
    const showToken = (token) => {
      state.token = /^\d+$/.test(token) && token < trace.tokens.length ? Number(token) : trace.promptLength - 1;
      check(state.token);
      showValues();
    };
    keep.token = link("token", root, showToken, trace.tokens.join(""));
  }
  let stagesAreNamed, namedFile;
  keep.file = link("file", root, (name) => source.openFile((namedFile = name) ?? firstFile));
  keep.open = link("open", root, (stages) => {
    stagesAreNamed = stages !== null;
    state.open = new Set(stages ? stages.split("|") : []);
    update();
  });
  keep.node = link("node", root, (label) => {
    const node = data.nodes.find((each) => each.label === label);
    if (node && (!stagesAreNamed || state.open.has(node.stage))) reveal(node);
    else select(node);
    source.openFile(namedFile ?? (node ? null : firstFile));
  });

  const observer = new ResizeObserver(redraw);
  observer.observe(viewport);
  return { redraw, destroy: () => (observer.disconnect(), wires.destroy(), root.remove()) };
}

export default function mount({ parentElement, data }) {
  const state = (parentElement.graphState ??= { open: new Set() });
  const signature = JSON.stringify(data);
  if (state.signature === signature) {
    requestAnimationFrame(() => state.view?.redraw()); // the theme may have changed
  } else {
    state.signature = signature;
    Promise.all([data.trace && unpack(data.trace.values), libraryLoaded()]).then(([values]) => {
      if (state.signature !== signature) return;
      state.view?.destroy();
      state.frame ??= add(parentElement, "div", "graph-frame");
      state.view = build(add(state.frame, "div", "graph"), data, values, state);
    });
  }
  return () => {
    state.view?.destroy();
    state.view = state.signature = null;
  };
}
