// The lit values, and the marks of patching.

function drawStrips(machine, { layout, selected, topOf }) {
  return layout.strips
    .filter(({ slot, token }) => topOf(token) >= slot)
    .sort((one, other) => one.slot - other.slot || one.token - other.token)
    .map(({ slot, token, x, lines }) =>
      tag(
        "g",
        { class: "strip", "data-slot": slot },
        lines.map(({ pills, label, stack, width, y }) => {
          if (stack)
            return button(
              { slot, token },
              `${counted(stack.length, "value")} at ${quotedToken(machine.tokens[token])}`,
              false,
              tinted(x, y - 9, width, 18, stack[0].colour),
              text(x + width / 2, y, label, MIDDLE),
            );
          const after = x + pillsWidth(pills);
          const name = label && [
            [PAPER, slot ? BAND : PAPER].map((look) => box(after - 1, y - 9, x + width - after + 3, 18, look)),
            text(after + (pills.length ? 3 : 0), y, label),
          ];
          return [
            pills.length > 1 || !pills.length ? name : null,
            pills.map(({ node, text: number, x: left, width: across }) => {
              const isPicked = node === selected.node && token === selected.token;
              return button(
                { node: node.id, token },
                `${stated(machine, node, token)}, at ${quotedToken(machine.tokens[token])}`,
                isPicked,
                pills.length === 1 && name,
                tinted(left, y - 9, across, 18, node.colour, isPicked ? 0.45 : 0.22),
                isPicked &&
                  box(left - 2, y - 11, across + 4, 22, { rx: 7, fill: "none", stroke: INK, "stroke-width": 2 }),
                text(left + across / 2, y, number, { ...MIDDLE, "font-weight": 700 }),
              );
            }),
          ];
        }),
      ),
    );
}

// A ring for the values that steer, and a dot for those that flow but have no strip.
function drawMarks(machine, { layout, why, topOf }) {
  const inStrips = new Set(layout.strips.map(({ slot, token }) => `${slot} ${token}`));
  const marked = [...(why?.lit.values() ?? [])].filter(
    ({ node, token, flows }) =>
      !(flows && inStrips.has(`${node.slot} ${token}`)) && !layout.byToken[token].folded && topOf(token) >= node.slot,
  );
  return [...grouped(marked, ({ node, token }) => `${layout.bySlot[node.slot].first} ${token}`).values()].map((lit) => {
    const { node, token } = lit.find((each) => each.flows) ?? lit[0];
    const [row, flows] = [layout.bySlot[node.slot], lit.some((each) => each.flows)];
    const at = { cx: layout.byToken[token].x, cy: row.first && row.height > 24 && !flows ? row.top + 6 : row.y };
    const label = `${flows ? "Flows" : "Steers"}: ${listed(lit.map((each) => stated(machine, each.node, token)))}`;
    return button(
      lit.length === 1 ? { node: node.id, token } : { slot: node.slot, token },
      label,
      false,
      tag("circle", { ...at, r: 7, class: "reach", fill: "none" }),
      tag("circle", {
        ...at,
        r: flows ? 4 : 3.4,
        ...(flows ? { fill: node.slot ? node.colour : INK } : { ...PAPER, stroke: node.colour, "stroke-width": 1.6 }),
      }),
    );
  });
}

// Outlines round the values that the picked one was computed from.
function drawInputs(machine, { layout, selected: { node, token } }) {
  if (!node?.slot || isAttention(node.slot)) return null;
  const pills = layout.strips
    .filter((strip) => strip.token === token)
    .flatMap(({ lines }) => lines.flatMap((line) => line.pills));
  const [target, needed] = [
    pills.find((pill) => pill.node === node),
    new Set(needsOf(machine, node, token).map(({ cell }) => cell)),
  ];
  return (
    target &&
    pills
      .filter((pill) => needed.has(pill.node.id))
      .map(({ x, y, width }) =>
        box(x - 2, y - 11, width + 4, 22, {
          rx: 7,
          fill: "none",
          stroke: INK,
          "stroke-width": 1.3,
          "stroke-dasharray": "3 2",
        }),
      )
  );
}

function drawPatches(machine, { layout, state }) {
  return layout.rows.flatMap((row) =>
    layout.columns
      .filter((column) => !column.folded)
      .map(({ first: token, x, width }) => {
        const change = machine.changesBy(row.first, token).find(([position]) => (state.why ?? position) === position);
        const [across, tall] = [Math.min(width - 3, 30), Math.min(row.height - 2, 24)];
        return (
          change &&
          tag(
            "g",
            { class: "patch", "data-slot": row.first, "data-token": token },
            tag(
              "title",
              {},
              `Patched after ${slotName(row.first)}, it writes ${quotedToken(change[1])} for ${quotedToken(machine.writtenAt(change[0]))}`,
            ),
            tinted(x - across / 2, row.y - tall / 2, across, tall, machine.colours.changed, 0.3),
            tall >= 11 &&
              text(x, row.y, tokenText(change[1]), { ...MIDDLE, "font-size": Math.min(tall, 14), "font-weight": 700 }),
          )
        );
      }),
  );
}
