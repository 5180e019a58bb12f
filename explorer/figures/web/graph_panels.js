// What stands round the graph: the tokens, the selected node's card and the source.

function add(parent, tag, className = "", text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
}

// An average is cut short, but only an exact integer is shown as one.
function typeset(number) {
  const short = Number.isInteger(number) ? number || 0 : Number(number.toPrecision(4));
  return `${short !== number && Number.isInteger(short) ? "≈" : ""}${short}`.replace("-", "−");
}
const slotName = (slot) => (slot ? `layer ${layerOf(slot)} ${slot % 2 ? "attention" : "MLP"}` : "the embedding");

// Scrolls one box only. scrollIntoView would move the whole page too.
function centre(box, element) {
  box.scrollTop = element.offsetTop - box.clientHeight / 2;
  box.scrollLeft = element.offsetLeft - box.clientWidth / 2;
}

function tokenTape(parent, trace, choose) {
  add(parent, "span", "hint", "Values at token");
  const tape = Object.assign(add(parent, "div", "tape"), { role: "radiogroup", ariaLabel: "Token" });
  const group = `token-${Math.random()}`;
  trace.tokens.forEach((token, position) => {
    const label = add(tape, "label", position < trace.promptLength ? "" : "written", token);
    Object.assign(add(label, "input"), {
      type: "radio",
      name: group,
      ariaLabel: `token ${position}: ${token}`,
      onchange: () => choose(position),
    });
  });
  return (chosen) => {
    tape.children[chosen].querySelector("input").checked = true;
    centre(tape, tape.children[chosen]);
  };
}

function showKey(card, data) {
  card.style.removeProperty("--stage");
  add(card, "p", "title", "Open a stage, then select a node.");
  const key = add(card, "p", "key");
  for (const entry of ["■ embedding", "◆ attention: reads other tokens", "● MLP: computes"]) add(key, "span", "", entry);
  const path = add(card, "p", "key");
  add(add(path, "span"), "i", "thick").after(
    `The critical path: a chain of ${data.criticalPath.length} values, which sets the depth of ` +
      `${data.layers} ${data.layers === 1 ? "layer" : "layers"}.`,
  );
}

function showNode(card, data, node, valueOf, select) {
  card.style.setProperty("--stage", node.color);
  const title = add(card, "p", "title", node.label);
  if (data.trace) add(title, "output", "", ` = ${valueOf(node)}`);
  const token = node.id === data.nodes.length - 1 && data.trace?.vocabulary[valueOf(node)];
  if (token) add(title, "span", "hint", `the id of “${token}”`);
  if (data.criticalPath.includes(node.id)) add(title, "span", "badge", "on the critical path");
  add(card, "p", "formula", node.formula);
  const until = node.lastRead < slotCount(data) ? slotName(node.lastRead) : "the logits";
  const range = node.range.map(typeset).join(" to ");
  add(card, "p", "facts", `Range ${range} · residual column ${node.column}, from ${slotName(node.slot)} to ${until}${node.cost && ` · ${node.cost}`}`);
  const inputs = data.edges.filter((edge) => edge.to === node.id).map((edge) => data.nodes[edge.from]);
  // Attention fetches from other tokens, so its inputs' values at this one would mislead.
  const elsewhere = node.kind === "attention";
  const list = add(card, "p", "inputs");
  add(list, "span", "hint", inputs.length ? `Depends${elsewhere ? ", across tokens," : ""} on` : "Depends on no other node");
  for (const input of inputs) {
    const chip = add(list, "button", "", input.label + (data.trace && !elsewhere ? ` = ${valueOf(input)}` : ""));
    chip.style.setProperty("--stage", input.color);
    chip.onclick = () => select(input);
  }
}

// `show` shows where a node, or else a stage, is made. `file` is the name of the open file.
function sourcePanel(parent, data, select) {
  const panel = add(parent, "section", "source");
  const tabs = add(panel, "div", "files");
  const code = Object.assign(add(panel, "div", "code"), { tabIndex: 0, role: "group", ariaLabel: "Source" });
  const colours = new Map(data.stages.map((stage) => [stage.name, stage.colour]));
  const calls = (node, file, line) => node.source.some(([f, l]) => f === file && l === line);
  let marked, opened;

  function open(file, line) {
    const { lines, stages } = data.files[(opened = file)];
    [...tabs.children].forEach((tab, index) => (tab.ariaPressed = index === file));
    code.replaceChildren();
    lines.forEach((text, index) => {
      const number = index + 1;
      const row = add(code, "div", marked && calls(marked, file, number) ? "line marked" : "line");
      const [, indent, statement, comment] = text.match(/^(\s*)(.*?)((?:^|\s*)# .*)?$/s);
      add(add(row, "code", "", statement), "span", "hint", comment);
      row.dataset.number = number;
      row.style.setProperty("--indent", indent.length);
      if (stages[number]) row.style.setProperty("--stage", colours.get((row.title = stages[number])));
      const made = data.nodes.find((node) => calls(node, file, number));
      if (made) Object.assign(row, { onclick: () => select(made) }).classList.add("makes");
    });
    const focus = line ?? marked?.source.find(([f]) => f === file)?.[1];
    if (focus) centre(code, code.children[focus - 1]);
    else code.scrollTop = (code.querySelector(".makes")?.offsetTop ?? 0) - 40;
  }

  data.files.forEach(({ name }, file) => (add(tabs, "button", "", name).onclick = () => open(file)));
  if (data.files.length) open(0);
  else add(code, "p", "hint", "This graph was not built from a file, so it has no source to show.");
  function show(node, stage) {
    marked = node;
    const place = (node ?? data.nodes.findLast((each) => each.stage === stage))?.source[0];
    if (place) open(...place);
  }
  function openFile(name) {
    const file = data.files.findIndex((each) => each.name === name);
    if (file >= 0 && file !== opened) open(file);
  }
  return { show, openFile, file: () => data.files[opened]?.name };
}

