// A value, as a sum that can be checked by hand.

const MOST_COPIES = 24;

// A line for each weight times its input, then the constant and the result.
function weighted(machine, row, token, label, old = -1) {
  const lines = row
    .filter(([id]) => id !== machine.one)
    .map(([id, weight]) =>
      tag(
        "tr",
        {},
        cell(`${numberText(weight)} ×`),
        cell(
          id === old
            ? [pillOf({ colour: machine.colours.prompt }, machine.value(id, token)), " the column’s old value"]
            : valueButton(machine, id, token),
        ),
      ),
    );
  const constant = weightOn(row, machine.one);
  return tag(
    "table",
    { class: "weighted" },
    tag(
      "tbody",
      {},
      lines,
      constant !== 0 && tag("tr", {}, cell(signed(constant)), cell("")),
      tag("tr", { class: "result" }, cell(label), cell(tag("b", {}, numberText(machine.read(row, token))))),
    ),
  );
}

// Neurons that weigh the same inputs alike differ only in where their gates open.
function neuronGroup(machine, node, neurons, token) {
  const [{ rows }] = neurons;
  const inputs = rows.gate.filter(([id]) => id !== machine.one);
  const input = machine.read(inputs, token);
  const wipes = !inputs.length && weightOn(rows.up, node.before) === -1;
  return tag(
    "div",
    { class: "group" },
    !inputs.length && quiet(wipes ? "Always open. It also wipes the column clean." : "Always open."),
    inputs.length > 0 && weighted(machine, inputs, token, "gate in"),
    rows.up.some(([id]) => id !== machine.one) && weighted(machine, rows.up, token, "up", wipes ? node.before : -1),
    table(
      "neurons",
      ["neuron", "gate", "× up", "× down", "adds"],
      neurons.map((neuron) => {
        const bias = weightOn(neuron.rows.gate, machine.one);
        const [open, adds] = [tidied(neuron.open), tidied(neuron.adds)];
        const working =
          inputs.length && bias
            ? `${numberText(input)} ${signed(bias)} → `
            : inputs.length && !open
              ? `${numberText(input)} → `
              : "";
        return tag(
          "tr",
          { class: open ? null : "shut" },
          cell(`#${neuron.number}`),
          cell([working, tag("b", {}, numberText(open))]),
          cell(numberText(neuron.up)),
          cell(numberText(neuron.down)),
          cell(numberText(adds), { class: "adds" }),
        );
      }),
    ),
  );
}

function neuronsPanel(machine, node, parts, token) {
  const adding = parts.filter(({ adds }) => tidied(adds));
  const shapeOf = ({ rows }) => JSON.stringify([rows.gate.filter(([id]) => id !== machine.one), rows.up]);
  // The shut neuron that is nearest to opening shows what a gate is for.
  const shut = parts.filter(({ open }) => !tidied(open));
  const shapes = new Set(adding.map(shapeOf));
  const kin = shut.length < 500 ? shut.filter((neuron) => shapes.has(shapeOf(neuron))) : [];
  const nearest = (kin.length ? kin : shut).reduce((best, neuron) => (best?.gate >= neuron.gate ? best : neuron), null);
  const shown = [...adding, ...(nearest ? [nearest] : [])].sort((one, other) => one.number - other.number);
  const rest = parts.length - shown.length;
  return [
    [...grouped(shown, shapeOf).values()].map((neurons) => neuronGroup(machine, node, neurons, token)),
    quiet(
      "A gate turns anything below 0 into 0.",
      rest > 0 && ` Another ${counted(rest, "neuron")} add${rest === 1 ? "s" : ""} 0.`,
    ),
  ];
}

function copiesPanel(machine, parts, token) {
  return parts
    .slice(0, MOST_COPIES)
    .map(({ head, row, first, last, share, found, adds }) =>
      tag(
        "div",
        { class: "group" },
        headButton(head, token),
        quiet(
          last > first
            ? `${percent(share)} of its attention is on each of ${counted(last - first + 1, "token")}.`
            : `${percent(share)} of its attention is on ${tokenAt(machine, first)}.`,
        ),
        last > first
          ? tag(
              "p",
              {},
              `Over them, ${listed(row.filter(([id]) => id !== machine.one).map(([id]) => machine.nodes[id]?.name))} comes to ${numberText(found)}.`,
            )
          : weighted(machine, row, first, "reads"),
        tag(
          "p",
          { class: "share" },
          `${numberText(share)} × ${numberText(found)} adds `,
          tag("b", { class: "adds" }, numberText(adds)),
        ),
      ),
    );
}

function valuePanel(machine, node, token) {
  const title = [
    tag("h3", {}, pillOf(node, machine.value(node.id, token)), " ", nameOf(machine, node, token)),
    place(machine, capital(slotName(node.slot)), token, { node: node.id }),
  ];
  if (!node.slot)
    return [
      title,
      tag(
        "p",
        {},
        "The embedding is a table with a row of numbers for each token. This is one of them, so it depends on nothing else.",
      ),
    ];
  const { before, parts, sum, real } = sumOf(machine, node, token);
  const terms = [before, ...parts.map(({ adds }) => tidied(adds))].filter(Boolean);
  const isExact = numberText(tidied(sum)) === numberText(real) || sum === real;
  const worked =
    terms.length > 1 && terms.length <= 40
      ? `${[numberText(terms[0]), ...terms.slice(1).map(signed)].join(" ")} = `
      : "";
  const { gate } = machine.scales;
  return [
    title,
    tag("p", { class: "formula" }, node.formula),
    isAttention(node.slot) ? copiesPanel(machine, parts, token) : neuronsPanel(machine, node, parts, token),
    before !== 0 &&
      quiet(
        `Its column, number ${node.column}, already held `,
        tag("b", { class: "adds" }, numberText(before)),
        machine.nodes[node.before] ? `, the old “${machine.nodes[node.before].name}”.` : ".",
      ),
    tag(
      "p",
      { class: "total" },
      "In all: ",
      worked,
      tag("b", {}, numberText(tidied(sum))),
      !isExact && [
        Math.abs(sum - real) <= 0.5 ? ", which the model’s arithmetic rounds to " : ", but the column holds ",
        tag("b", {}, numberText(real)),
      ],
    ),
    !isAttention(node.slot) &&
      gate > 1 &&
      quiet(
        `The stored gate weights are ${gate} times these, which makes the gate sharp. The other weights divide that out again.`,
      ),
  ];
}
