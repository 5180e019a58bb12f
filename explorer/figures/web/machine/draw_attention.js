// Attention: every head at once as fine arcs, or those that mattered as arrows.

// The paths from each column that a run of tokens covers, with their share of the attention.
function arcsOf(layout, { head, first, last, share, token }, rise) {
  const [row, end] = [layout.bySlot[head.slot], layout.byToken[token].x - 3];
  const y = row.bottom - rise;
  const covered = layout.columns.filter((column) => column.last >= first && column.first <= last);
  return covered.map((column) => {
    const [x, count] = [column.x, Math.min(last, column.last) - Math.max(first, column.first) + 1];
    const bend = Math.min(end - x - 4, 3 * rise + 12);
    const path =
      x > end
        ? `M${x} ${row.bottom}c-13 0 -15 ${-rise} -5 ${-rise}`
        : `M${x} ${row.bottom}q0 ${-rise} ${bend} ${-rise}H${end - 2}`;
    return { path, share: share * count, end, y };
  });
}

// From the lower edge of the row at the source to the upper at the target, so that none coincide.
function sweepOf(layout, row, from, to) {
  const [start, end] = [layout.byToken[from].x, layout.byToken[to].x];
  const [low, high] = [row.bottom - 1, row.top + 2];
  return `M${start} ${low}C${start + (end - start) * 0.15} ${high} ${start + (end - start) * 0.6} ${high} ${end} ${high}`;
}

function drawAllAttention(machine, { layout, selected, topOf }) {
  const targets = layout.columns.filter((column) => !column.folded);
  const isHeard = (head) => !machine.hasNames || machine.dimensionsOf(head).some(({ out }) => out.length);
  return machine.heads.filter(isHeard).map((head) => {
    const [row, arcs] = [layout.bySlot[head.slot], []];
    for (const { first: token } of targets.filter(({ first }) => topOf(first) >= head.slot)) {
      for (const { first, last, share } of machine.looks(head, token)) {
        const sources = layout.columns.filter(
          (column) => column.last >= first && column.first <= Math.min(last, token - 1),
        );
        arcs.push(...sources.map((column) => ({ token, share, path: sweepOf(layout, row, column.first, token) })));
      }
    }
    const crowd = Math.sqrt(machine.headsIn(head.slot).length * Math.max(1, targets.length / 12));
    const strength = !selected.head ? clamp(1.1 / crowd, 0.2, 0.8) : selected.head === head ? 0.9 : 0.07;
    const size = clamp(row.height / 5, 1.5, 3.5);
    const tips = [...new Set(arcs.map(({ token }) => token))].map(
      (token) => `M${layout.byToken[token].x} ${row.top + 2}l${-2 * size} ${-size}v${2 * size}z`,
    );
    const paths = [...grouped(arcs, ({ share }) => Math.ceil(share * 8) / 8)].map(([share, some]) =>
      stroke(some.map(({ path }) => path).join(""), head.colour, machine.hasNames ? 1.2 : 0.6 + 2 * share, {
        opacity: Math.min(1, strength * (0.15 + share) * (machine.hasNames ? 0.87 : 1.5)),
      }),
    );
    return [paths, tips.length > 0 && tag("path", { d: tips.join(""), fill: head.colour, opacity: strength })];
  });
}

// How far above the foot of its row an arrow runs. Without names, it has the whole row to itself.
function riseOf(machine, { lanes, height }, token) {
  if (!lanes.has(token)) return height * 0.7;
  const spare = machine.hasNames ? 0 : height - 23;
  return (
    15 +
    lanes.get(token) * Math.max(LANE, spare / (Math.max(...lanes.values()) + 1)) +
    (lanes.size === 1 ? spare / 2 : 0)
  );
}

function drawArrows(machine, { layout, arrows, selected, topOf }) {
  const visible = arrows.filter(
    ({ head, token }) => topOf(token) >= head.slot && !layout.bySlot[head.slot].folded && !layout.byToken[token].folded,
  );
  const isPicked = ({ head, token }) => head === selected.head && token === selected.token;
  return visible
    .sort((one, other) => isPicked(one) - isPicked(other))
    .map((arrow) => {
      const { head, first, last, share, token } = arrow;
      const row = layout.bySlot[head.slot];
      const arcs = arcsOf(layout, arrow, riseOf(machine, row, token));
      const [path, { end, y }] = [arcs.map((arc) => arc.path).join(""), arcs[0]];
      const source =
        last > first ? `each of ${counted(last - first + 1, "token")}` : quotedToken(machine.tokens[first]);
      const carried =
        machine.hasNames && last === first
          ? `, and reads ${listed(inputsOf(machine, head, "value").map((cell) => stated(machine, machine.nodes[cell], first)))}`
          : "";
      const label = `Layer ${head.layer}, head ${head.head}: ${quotedToken(machine.tokens[token])} gives ${percent(share)} of its attention to ${source}${carried}`;
      const width = (isPicked(arrow) ? 1.6 : 0) + 0.9 + 1.4 * Math.min(1, share);
      return button(
        { head: head.id, token },
        label,
        isPicked(arrow),
        stroke(path, INK, 9, { class: "reach", opacity: 0 }),
        stroke(path, head.colour, width, {
          class: "arrow",
          "data-from": first,
          "data-slot": head.slot,
          opacity: machine.hasNames ? 1 : 0.35 + 0.65 * share,
        }),
        tag("path", { d: `M${end + 2} ${y}l-9 -4.5v9z`, fill: head.colour }),
      );
    });
}
