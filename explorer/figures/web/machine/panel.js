// The side panel: a value's sum, a head's choice, or all that one slot holds.

const MOST_SCORES = 12;

const quiet = (...words) => tag("p", { class: "quiet" }, words);
const heading = (words) => tag("h4", {}, words);
const cell = (content, look = {}) => tag("td", look, content);
const table = (kind, headings, rows) =>
  tag(
    "table",
    { class: kind },
    tag(
      "thead",
      {},
      tag(
        "tr",
        {},
        headings.map((each) => tag("th", {}, each)),
      ),
    ),
    tag("tbody", {}, rows),
  );
const signed = (number) => (number < 0 ? `− ${numberText(-number)}` : `+ ${numberText(number)}`);
const pillOf = (node, number) => tag("span", { class: "pill", style: `--stage: ${node.colour}` }, numberText(number));
const tokenAt = (machine, token) => `${quotedToken(machine.tokens[token])} (position ${token})`;
// What silu leaves of a shut gate is too small for float32 to hold.
const tidied = (number) => (Math.abs(number) < 1e-30 ? 0 : number);

function valueButton(machine, id, token) {
  const node = machine.nodes[id];
  if (!node) return tag("span", {}, numberText(machine.value(id, token)), " (left in a free column)");
  return tag(
    "button",
    { class: "value", ...picks({ node: id, token }) },
    pillOf(node, machine.value(id, token)),
    " ",
    node.name,
  );
}

const headButton = (head, token) =>
  tag(
    "button",
    { class: "value", ...picks({ head: head.id, token }) },
    tag("b", {}, `Head ${head.head}`),
    head.looksAt && ` looks at ${head.looksAt}`,
  );

function place(machine, where, token, pick) {
  const step = (by, label, sign) =>
    tag(
      "button",
      {
        class: "step",
        ...picks({ ...pick, token: token + by }),
        "data-keep": label,
        "aria-label": label,
        disabled: token + by in machine.tokens ? null : "",
      },
      sign,
    );
  return tag(
    "p",
    { class: "place" },
    tag("span", {}, `${where}, at ${tokenAt(machine, token)}`),
    step(-1, "At the token before", "‹"),
    step(1, "At the token after", "›"),
  );
}

function headPanel(machine, head, token) {
  const shares = new Map(
    machine
      .looks(head, token)
      .flatMap(({ first, last, share }) => range(first, last + 1).map((source) => [source, share])),
  );
  const scores = machine.hasNames
    ? scoresAt(machine, head, token)
    : range(0, token + 1).map((source) => shares.get(source) ?? 0);
  const ranked = range(0, token + 1).sort(
    (one, other) => (shares.get(other) ?? 0) - (shares.get(one) ?? 0) || scores[other] - scores[one],
  );
  const [best] = ranked;
  const shown = ranked.slice(0, MOST_SCORES).sort((one, other) => one - other);
  const rowOf = (source, ...cells) =>
    tag(
      "tr",
      { class: shares.has(source) ? "looked-at" : null },
      cell(
        tag(
          "span",
          { class: "pill", style: `--stage: ${machine.colours.prompt}`, title: `position ${source}` },
          tokenText(machine.tokens[source]),
        ),
      ),
      cells,
      cell(shares.has(source) ? percent(shares.get(source)) : machine.hasNames ? "0" : "<1%", {
        class: "bar",
        style: `--share: ${shares.get(source) ?? 0}; --stage: ${head.colour}`,
      }),
    );
  const title = [
    tag("h3", {}, `Head ${head.head}`, head.looksAt && ` looks at ${head.looksAt}`),
    place(machine, capital(slotName(head.slot)), token, { head: head.id }),
  ];
  const more =
    ranked.length > shown.length && quiet(`${counted(ranked.length - shown.length, "more token")} score no higher.`);
  if (!machine.hasNames)
    return [
      title,
      table(
        "scores",
        ["token", "attention"],
        shown.map((source) => rowOf(source)),
      ),
      more,
      quiet("It copies a blend of those tokens’ streams, in these shares."),
    ];

  const [query, key, value] = ["query", "key", "value"].map((kind) => inputsOf(machine, head, kind));
  const vector = (kind, at) =>
    `(${vectorAt(machine, head, kind, at)
      .map((part) => numberText(part, 3))
      .join(", ")})`;
  const values = (ids, at) =>
    tag(
      "ul",
      {},
      ids.map((id) => tag("li", {}, valueButton(machine, id, at))),
    );
  const keyAt = (source) =>
    key.length
      ? key.map((id) => numberText(machine.value(id, source))).join(", ")
      : source === token
        ? "here"
        : `${token - source} back`;
  return [
    title,
    heading("Query: what this token asks for"),
    query.length
      ? values(query, token)
      : tag(
          "p",
          {},
          machine.dimensionsOf(head).some((rows) => rows.query.length)
            ? "The same at every token, turned by its position."
            : "Nothing, so every key scores the same.",
        ),
    heading("Keys: what each token offers"),
    tag(
      "p",
      {},
      key.length
        ? `Its position, and ${listed(
            key.map((id) => `‹${machine.nodes[id].name}›`),
            6,
          )}.`
        : "Only its position.",
    ),
    table(
      "scores",
      ["token", key.length ? "key" : "where", "score", "attention"],
      shown.map((source) =>
        rowOf(source, cell(keyAt(source)), cell(numberText(+(scores[source] - scores[best]).toPrecision(4)))),
      ),
    ),
    more,
    quiet("A score is query · key, less the best. Softmax turns the scores into shares."),
    tag(
      "details",
      {},
      tag("summary", {}, "The vectors"),
      tag("p", { class: "formula" }, `query ${vector("query", token)}`),
      shown.map((source) => tag("p", { class: "formula" }, `key ${source} ${vector("key", source)}`)),
    ),
    heading(`Value: what it reads${shares.size > 1 ? ", for example" : ""} at ${tokenAt(machine, best)}`),
    values(value.length ? value : [machine.start], best),
    heading("It adds that to"),
    values(head.writes, token),
  ];
}

function slotPanel(machine, slot, token) {
  const [heads, nodes] = [machine.headsIn(slot), machine.nodesIn(slot)];
  const neurons = slot && !isAttention(slot) ? machine.neurons[layerOf(slot) - 1] : 0;
  const list = (title, items) =>
    items.length > 0 && [
      heading(title),
      tag(
        "ul",
        {},
        items.map((item) => tag("li", {}, item)),
      ),
    ];
  return [
    tag("h3", {}, capital(slotName(slot))),
    place(machine, "All that it does", token, { slot }),
    neurons > 0 &&
      tag(
        "p",
        {},
        machine.hasNames
          ? `${withCommas(neuronsFiring(machine, layerOf(slot), token))} of its ${counted(neurons, "neuron")} fire.`
          : `It has ${counted(neurons, "neuron")}.`,
      ),
    list(
      "Values that it writes",
      nodes.map(({ id }) => valueButton(machine, id, token)),
    ),
    list(
      "Heads",
      heads.map((head) => headButton(head, token)),
    ),
    !machine.hasNames
      ? quiet("Nobody chose what its numbers mean, so they have no names.")
      : !nodes.length && quiet("It writes no new value. Every layer has the same parts, needed or not."),
  ];
}

function panelOf(machine, scene) {
  const { node, head, slot, token } = scene.selected;
  if (machine.donor || !(node || head || slot !== null)) return keyPanel(machine, scene);
  const close = tag("button", { class: "step close", ...picks({}), "aria-label": "Close" }, "×");
  return [
    close,
    node ? valuePanel(machine, node, token) : head ? headPanel(machine, head, token) : slotPanel(machine, slot, token),
  ];
}
