// The picture, as SVG with plain attributes, so that slide programs can read it too.

const INK = "currentColor";
const PAPER = { class: "paper", fill: "#fff" }; // the style sheet gives it the page's own colour
const BAND = { fill: INK, opacity: 0.05 };
const UNLIT = 0.08;

const text = (x, y, content, look = {}) =>
  tag("text", { x, y: y + 0.35 * (look["font-size"] ?? TYPE_SIZE), fill: INK, ...look }, content);
const note = (x, y, content, look = {}) => text(x, y, content, { "font-size": 11.5, opacity: 0.78, ...look });
const box = (x, y, width, height, look) => tag("rect", { x, y, width, height, rx: Math.min(5, height / 3), ...look });
const stroke = (d, colour, width, look = {}) =>
  d &&
  tag("path", {
    d: d.replace(/\.\d{3,}/g, (digits) => digits.slice(0, 2)),
    fill: "none",
    stroke: colour,
    "stroke-width": width,
    ...look,
  });
const tinted = (x, y, width, height, colour, strength = 0.22) => [
  box(x, y, width, height, PAPER),
  box(x, y, width, height, {
    class: "edge",
    fill: colour,
    "fill-opacity": strength,
    stroke: colour,
    "stroke-width": 1.2,
  }),
];
const button = (pick, label, isOn, ...children) =>
  tag(
    "g",
    { ...picks(pick), role: "button", tabindex: -1, "aria-label": label, "aria-pressed": String(Boolean(isOn)) },
    tag("title", {}, label),
    children,
  );
const MIDDLE = { "text-anchor": "middle" };

function drawLayers(machine, { layout, selected, shows }) {
  const { rows, left, width, isWide } = layout;
  const every = Math.ceil(13 / Math.min(...rows.slice(1).map(({ height }) => 2 * height + 2)));
  return rows.map((row, index) => {
    const [slot, layer] = [row.first, layerOf(row.first)];
    if (row.folded)
      return [
        box(0, row.top + 1, width, row.height - 2, {
          fill: "none",
          stroke: INK,
          opacity: 0.25,
          "stroke-dasharray": "2 4",
        }),
        note(3, row.y, `layers ${layer}–${layerOf(row.last)}`),
      ];
    const top = rows[index + 1]?.top;
    const kind = !slot ? "embedding" : isAttention(slot) ? "attention" : "MLP";
    return [
      isAttention(slot) && box(0, top + 1, width, row.bottom - top - 2, BAND),
      isAttention(slot) &&
        (layer % every === 0 || row.bottom - top >= 13) &&
        text(10, (top + row.bottom) / 2, layer, { ...MIDDLE, "font-size": 12, "font-weight": 700 }),
      button(
        { slot },
        capital(slotName(slot)),
        selected.slot === slot,
        box(20, row.top, width - 20, row.height, { class: "row", fill: "none" }),
        isWide && row.height >= 11 && shows(slot) && note(left - 6, row.y, kind, { "text-anchor": "end" }),
      ),
    ];
  });
}

function drawStreams(machine, { layout, why, topOf }) {
  const { columns, floor } = layout;
  const line = (x, top) => `M${x} ${floor}V${top}`;
  const yOf = (slot) => (slot > machine.top ? TOP_MARGIN - 6 : layout.bySlot[slot].top);
  const plain = columns
    .filter((column) => topOf(column.first) >= 0 && !(column.first > why?.token))
    .map((column) => [
      column,
      line(column.x, yOf(Math.min(topOf(column.first), machine.top + (column.first >= machine.firstWriter)))),
    ]);
  const paths = (folded) =>
    plain
      .filter(([column]) => column.folded === folded)
      .map(([, path]) => path)
      .join("");
  const lit = columns
    .filter((column) => !column.folded && why?.reach.has(column.first))
    .map(({ x, first }) => {
      const isChoice = first === why.token && why.slot === machine.top && first >= machine.firstWriter;
      const slot = Math.min(
        isChoice || (first === why.token && why.node?.id === machine.output) ? machine.top + 1 : why.reach.get(first),
        topOf(first),
      );
      return line(x, yOf(slot));
    });
  return [
    stroke(paths(false), INK, 3, { opacity: why ? 0.09 : 0.26 }),
    stroke(paths(true), INK, 9, { opacity: 0.09, "stroke-dasharray": "2 4" }),
    stroke(lit.join(""), INK, 3.5, { class: "stream", opacity: 0.62 }),
  ];
}

// It leaves the stream, passes through its neurons and rejoins it. The more fire, the darker.
function drawMlps(machine, { layout, why, topOf }) {
  const litMlps = new Map(layout.strips.map((strip) => [`${strip.slot} ${strip.token}`, strip.nodes[0].colour]));
  const loops = [];
  const blocks = layout.rows
    .filter((row) => row.first && !row.folded && !isAttention(row.first))
    .flatMap((row) => {
      const [slot, layer] = [row.first, layerOf(row.first)];
      const stageColour = machine.hasNames ? commonest(machine.nodesIn(slot))[0]?.colour : machine.colours.prompt;
      return layout.columns
        .filter(
          (column) => !column.folded && stageColour && topOf(column.first) >= slot && !(column.first > why?.token),
        )
        .map(({ x, first, width }) => {
          const lit = litMlps.get(`${slot} ${first}`) ?? (!why?.node && why?.reach.get(first) >= slot && stageColour);
          if (why?.node && !lit && layout.strips.some((strip) => strip.slot === slot && strip.token < first))
            return null;
          const [reach, half] = [lit && why.node ? 9 : Math.min(11, width * 0.36), Math.min(row.height / 2 - 1, 11)];
          const loop = `M${x} ${row.y + half}q${reach} 0 ${reach} ${-half}t${-reach} ${-half}`;
          const hasLoop = lit || row.height >= 10;
          const [across, tall] = [hasLoop ? Math.min(11, reach * 1.1) : 8, clamp(half, 4, 9)];
          const firing =
            why || !machine.hasNames ? 0.6 : neuronsFiring(machine, layer, first) / machine.neurons[layer - 1];
          const look = lit
            ? { fill: lit }
            : why
              ? { fill: INK, opacity: UNLIT }
              : { fill: stageColour, opacity: 0.35 + 0.65 * Math.sqrt(firing) };
          if (hasLoop && !lit) loops.push(loop);
          return [
            lit && stroke(loop, lit, 1.6),
            box(x + (hasLoop ? reach : 0) - across / 2, row.y - tall / 2, across, tall, look),
          ];
        });
    });
  return [stroke(loops.join(""), INK, 1, { opacity: why ? 0.06 : 0.35 }), blocks];
}

// The stages at work in a slot, the busiest first, each as one of its nodes.
const commonest = (nodes) =>
  [...grouped(nodes, ({ stage }) => stage).values()]
    .sort((one, other) => other.length - one.length)
    .map(([node]) => node);

function drawNotes(machine, { layout, measure, shows }) {
  const left = layout.columns.at(-1).x + layout.columns.at(-1).width / 2 + 6;
  let [above, before] = [Infinity, null];
  return layout.rows
    .slice(1)
    .filter((row) => shows(row.first))
    .map((row) => {
      const [node] = commonest(machine.nodesIn(row.first));
      if (!node || above - row.y < 13 || (node.stage === before && row.height < 13)) return null;
      [above, before] = [row.y, node.stage];
      const label = [40, 26, 22, 19, 16, 12]
        .map((most) => shortened(node.stage, most))
        .find((each) => left + 14 + measure(each, 12) < layout.width);
      return [box(left, row.y - 4, 8, 8, { fill: node.colour }), text(left + 13, row.y, label, { "font-size": 12 })];
    });
}

function drawTokens(machine, { layout, why, state, topOf, measure }) {
  const { columns, floor, isWide, left } = layout;
  const tile = (column, y, token, colour, strength) => {
    const [width, shown] = [
      Math.min(column.width - 2, Math.max(28, measure(tokenText(token), 12) + 6)),
      tokenText(token),
    ];
    const size = [17, 15, 13, 12, 10, 8].find((each) => measure(shown, each) <= width - 2) ?? 7;
    return [
      tinted(column.x - width / 2, y - 13, width, 26, colour, strength),
      text(column.x, y, shown, {
        ...MIDDLE,
        "font-size": shown.length > 2 ? Math.min(size, 12) : size,
        "font-weight": 650,
      }),
    ];
  };
  const tiles = columns
    .filter((column) => topOf(column.first) >= -1)
    .map((column) => {
      const { first, last, x } = column;
      if (column.folded) {
        const pick = {
          token: last < (why?.token ?? state.token) ? last : Math.min(last, first + Math.max(0, columns.length - 6)),
          window: true,
        };
        const mark = [
          box(x - 12, floor, 24, 40, { class: "reach", fill: "none" }),
          text(x, floor + 13, "⋯", MIDDLE),
          note(x, floor + 33, last - first + 1, MIDDLE),
        ];
        return button(pick, `${counted(last - first + 1, "token")}, folded`, false, mark);
      }
      const [isWritten, isChosen] = [first >= machine.promptLength, state.why === first];
      const other = machine.donor?.[first] !== machine.tokens[first] && machine.donor?.[first];
      return [
        tag(
          "g",
          { class: "token", opacity: why && !why.reach.has(first) ? 0.4 : null },
          tile(column, floor + 13, machine.tokens[first], machine.colours[isWritten ? "written" : "prompt"], 0.14),
        ),
        other && tile(column, floor + 42, other, machine.colours.changed, 0.3),
        first >= machine.firstWriter &&
          topOf(first) > machine.top &&
          button(
            { why: first },
            `Why ${quotedToken(machine.writtenAt(first))}?`,
            isChosen,
            tag(
              "g",
              { opacity: why && !isChosen ? 0.45 : null },
              tile(column, TOP_MARGIN - 19, machine.writtenAt(first), machine.colours.written, isChosen ? 0.45 : 0.2),
            ),
          ),
      ];
    });
  const firstOut = columns.find(
    (column) => !column.folded && column.first >= machine.firstWriter && topOf(column.first) > machine.top,
  );
  const firstBack = columns.find(
    (column) => !column.folded && column.first >= machine.promptLength && topOf(column.first) >= 0,
  );
  return [
    tiles,
    isWide && note(left - 6, floor + 13, "reads", { "text-anchor": "end" }),
    isWide && machine.donor && note(left - 6, floor + 42, "patched from", { "text-anchor": "end" }),
    firstOut && firstOut.x > 60 && note(firstOut.x - 20, TOP_MARGIN - 19, "writes", { "text-anchor": "end" }),
    firstBack &&
      !machine.donor &&
      !columns.some((column) => column.folded && column.x > firstBack.x) &&
      firstBack.x + 110 < layout.width &&
      note(firstBack.x - 10, floor + 35, "its own tokens, fed back"),
  ];
}
