// What the side panel holds until something is picked: the parts of a layer, and how to read them.

function oneLayer(machine) {
  const [attention, mlp] = machine.hasNames
    ? [machine.heads[0]?.colour ?? INK, machine.colours.changed]
    : [machine.heads[0].colour, machine.colours.prompt];
  const plus = (y) => [
    tag("circle", { cx: 96, cy: y, r: 7, ...PAPER, stroke: INK, "stroke-width": 1.4 }),
    stroke(`M92 ${y}h8M96 ${y - 4}v8`, INK, 1.4),
  ];
  const tip = (x, y, way, colour) => tag("path", { d: `M${x} ${y}l${-8 * way} -4v8z`, fill: colour });
  return tag(
    "svg",
    {
      viewBox: "0 0 270 132",
      class: "one-layer",
      role: "img",
      "aria-label":
        "In one layer, attention copies from earlier streams, then the MLP reads the stream and adds to it.",
    },
    box(0, 8, 270, 104, BAND),
    stroke("M22 116V2M56 116V2", INK, 3, { opacity: 0.2 }),
    stroke("M96 116V8", INK, 3.5, { opacity: 0.62 }),
    tag("path", { d: "M96 0l-6 10h12z", fill: INK, opacity: 0.7 }),
    stroke("M22 108q0-22 34-22H84M56 108q0-22 22-22", attention, 2.2),
    tip(89, 86, 1, attention),
    stroke("M96 66q40 0 40-20t-27-20", mlp, 2.2),
    tip(103, 26, -1, mlp),
    box(126, 39, 20, 14, { fill: mlp }),
    plus(86),
    plus(26),
    text(154, 38, "MLP", { "font-weight": 700 }),
    note(154, 54, "computes, and adds"),
    text(112, 85, "attention", { "font-weight": 700 }),
    note(112, 101, "copies from earlier tokens"),
    text(96, 124, "residual stream", { ...MIDDLE, "font-weight": 700 }),
  );
}

function keyPanel(machine, { why }) {
  const entry = (mark, ...words) =>
    tag(
      "li",
      {},
      tag("svg", { viewBox: "0 0 26 20", width: 26, height: 20, "aria-hidden": "true" }, mark),
      tag("span", {}, words),
    );
  const bold = (word) => tag("b", {}, word);
  const colour = machine.heads[0]?.colour ?? machine.colours.prompt;
  const arrow = [stroke("M2 18q0-9 16-9", colour, 2), tag("path", { d: "M25 9l-8-4v8z", fill: colour })];
  const pill = (content) => [
    tinted(3, 1, 19, 18, machine.colours.changed),
    text(12.5, 10, content, { ...MIDDLE, "font-weight": 700 }),
  ];
  const stream = entry(
    stroke("M13 0v20", INK, 3.5, { opacity: 0.6 }),
    bold("A stream"),
    ` holds ${withCommas(machine.hidden)} numbers for one token.`,
  );
  const entries = machine.donor
    ? [
        entry(
          pill("x"),
          bold("Patching"),
          " swaps one vector for the other problem’s, and lets the model go on. Here that made it write x.",
        ),
        entry(
          stroke("M13 0v20", INK, 3, { opacity: 0.22 }),
          "An unmarked place holds nothing that both differs and, on its own, changes the choice.",
        ),
      ]
    : why?.node
      ? [
          entry(pill("1"), bold("A value"), " that flowed into the result. Pick it for its sum."),
          entry(arrow, bold("A head"), " copying values. Pick it to see how it chose."),
          entry(
            tag("circle", { cx: 13, cy: 10, r: 4, ...PAPER, stroke: colour, "stroke-width": 1.8 }),
            bold("A value that steers"),
            " a head or a gate, or the position. Pick it for its own story.",
          ),
          entry(
            stroke("M13 0v20", INK, 3, { opacity: 0.12 }),
            "While the lit values hold, the rest could be anything.",
          ),
        ]
      : [
          stream,
          entry(arrow, bold("A head"), " of attention chooses which earlier tokens to copy from."),
          entry(
            box(7, 6, 12, 9, { fill: machine.hasNames ? machine.colours.changed : machine.colours.prompt }),
            bold("An MLP"),
            machine.hasNames
              ? " is a row of neurons. The more of them fire, the darker it is drawn."
              : " is a row of neurons. Training gave their numbers no names.",
          ),
        ];
  return [
    tag("h3", {}, "One layer"),
    oneLayer(machine),
    tag("ul", { class: "key" }, entries),
    !machine.donor && !why && tag("p", { class: "quiet" }, "Pick any row to see what it holds."),
  ];
}
