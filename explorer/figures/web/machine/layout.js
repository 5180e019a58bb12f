// Where everything goes. What is not lit is folded, as far as it must be for the rest to fit.

const BRANCH = 17; // from a stream to its strip
const FOLD_WIDTH = 26;
const MOST_COLUMNS = 90;
const [TOP_MARGIN, BOTTOM_MARGIN] = [40, 44];
const LANE = 7; // between arrows that would otherwise lie on each other
const [WIDEST_PITCH, SNUG_PITCH, TIGHTEST_PITCH] = [72, 15, 13]; // between streams

function runsOf(count, isKept) {
  const runs = [];
  for (const index of range(0, count)) {
    const folded = !isKept(index);
    if (folded && runs.at(-1)?.folded) runs.at(-1).last = index;
    else runs.push({ first: index, last: index, folded });
  }
  return runs;
}

// Ever fewer tokens to keep: all of them; those up to the chosen one; the lit ones.
function columnChoices(machine, { why, focus }, fitting) {
  const near = (token, reach) => Math.abs(token - focus) <= reach;
  const first = clamp(focus + 3 - fitting, 0, Math.max(0, machine.length - fitting));
  if (!why) return [() => true, (token) => token >= first && token < first + fitting];
  const ends = [...why.arrows.values()].flatMap((arrow) => [arrow.first, arrow.last, arrow.token]);
  const lit = new Set([...new Set(ends)].sort((one, other) => other - one).slice(0, MOST_COLUMNS / 2));
  return [
    () => true,
    (token) => token <= focus + 1,
    (token) => near(token, 1) || (token < focus && (why.reach.has(token) || token < machine.promptLength)),
    (token) => near(token, 1) || lit.has(token),
  ];
}

// The chosen token's values have room for their names.
const isNamed = ({ why }, token) => token === why?.token;

function placeColumns(machine, scene, cells, frame) {
  const { why, measure } = scene;
  // The room that a token's strips would like: with or without their names.
  const wanted = new Map();
  for (const { nodes, token } of cells) {
    const lines = stripOf(machine, nodes, token, Infinity, measure, true);
    const widths = lines.map(({ width, pills }) => (isNamed(scene, token) ? width : pillsWidth(pills)));
    wanted.set(token, Math.max(wanted.get(token) ?? 0, BRANCH + 12 + Math.max(...widths)));
  }
  const textWidth = (token) =>
    Math.max(
      ...[machine.tokens[token], machine.writtenAt(token) ?? ""].map((each) => measure(tokenText(each), 11) + 4),
    );
  function place(runs, pitch, isSparing) {
    let [x, free] = [frame.left, 0];
    const columns = runs.map((run) => {
      const folded = run.folded && run.last > run.first;
      const width = folded ? FOLD_WIDTH : Math.max(pitch, textWidth(run.first));
      const hasStrips = !folded && (isNamed(scene, run.first) || (wanted.has(run.first) && !isSparing));
      const middle = Math.max(x + width / 2, hasStrips ? free : 0);
      const ease = pitch - TIGHTEST_PITCH;
      const granted = isNamed(scene, run.first) ? frame.rootRoom * Math.min(1, 0.75 + ease / 12) : 58 + 4 * ease;
      if (hasStrips) free = middle + Math.min(wanted.get(run.first) ?? 0, granted);
      x = middle + width / 2;
      return { ...run, folded, x: middle, width, hasStrips };
    });
    return { columns, right: why ? Math.max(x + 4, free) : x + frame.notesRoom };
  }
  const fitting = Math.max(
    6,
    Math.floor((frame.width - frame.left - frame.notesRoom - 2 * FOLD_WIDTH - 16) / SNUG_PITCH),
  );
  const choices = columnChoices(machine, scene, fitting).map((isKept) => runsOf(machine.length, isKept));
  // First tokens are folded, then other tokens' values shrink to dots, and last it scrolls sideways.
  const tries = [
    ...choices.map((runs) => [runs, SNUG_PITCH, false]),
    [choices.at(-1), TIGHTEST_PITCH, false],
    ...choices.map((runs) => [runs, SNUG_PITCH, true]),
  ];
  for (const [runs, least, isSparing] of tries.filter(([each]) => each.length <= MOST_COLUMNS)) {
    const pitch = range(least, WIDEST_PITCH).findLast((each) => place(runs, each, isSparing).right <= frame.width);
    if (pitch) return place(runs, pitch, isSparing);
  }
  return place(choices.at(-1), SNUG_PITCH, true);
}

// Arrows into one token share a lane. Those into another get their own, if they would overlap.
function lanesOf(arrows) {
  const [lanes, ends] = [new Map(), []];
  const byTarget = [...grouped(arrows, (arrow) => arrow.token)].sort(([one], [other]) => one - other);
  for (const [token, some] of byTarget) {
    const from = Math.min(...some.map(({ first }) => first));
    const free = ends.findIndex((end) => end <= from);
    const lane = free < 0 ? Math.min(ends.length, 5) : free;
    ends[lane] = token;
    lanes.set(token, lane);
  }
  return lanes;
}

function placeRows(machine, { why, height }, cells, allStrips) {
  const [bySlot, busy] = [grouped(allStrips, ({ slot }) => slot), new Set(cells.map(({ slot }) => slot))];
  const arrows = grouped(why?.arrows.values() ?? [], (arrow) => arrow.head.slot);
  const rows = range(0, machine.top + 1).map((slot) => {
    const [strips, lanes] = [bySlot.get(slot) ?? [], lanesOf(arrows.get(slot) ?? [])];
    const rise = lanes.size ? 15 + LANE * Math.max(...lanes.values()) : 0;
    // The chosen token's strip stands at the end of its arrows. Others must keep above them.
    const needs = strips.map(({ token, lines }) => {
      const base = !lanes.size ? 2 : token === why.token ? 15 + LANE * lanes.get(token) - LINE / 2 : rise + 3;
      return [token, base, base + LINE * lines.length + 2];
    });
    const least = Math.max(lanes.size ? rise + 8 : busy.has(slot) ? 12 : 0, ...needs.map(([, , top]) => top));
    return { first: slot, last: slot, lanes, bases: new Map(needs.map(([token, base]) => [token, base])), least };
  });
  const room = height - TOP_MARGIN - BOTTOM_MARGIN;
  const [thinnest, thickest] = why?.node ? [5, 26] : [7, machine.hasNames ? 44 : 70];
  const fits = total(rows.map(({ least }) => least || thinnest)) <= room;
  const isBusy = (layer) => fits || !why?.node || rows[2 * layer + 1].least || rows[2 * layer + 2].least;
  const placed = [rows[0]];
  for (const { first, last, folded } of runsOf(machine.layers, isBusy)) {
    if (folded && last > first)
      placed.push({ first: 2 * first + 1, last: 2 * last + 2, folded, least: 20, lanes: new Map() });
    else placed.push(...rows.slice(2 * first + 1, 2 * last + 3));
  }
  const weightOf = (row) => (isAttention(row.first) && machine.headsIn(row.first).length && !machine.donor ? 1.4 : 1);
  const heightsAt = (unit) =>
    placed.map((row) =>
      Math.max(row.least, row.first ? unit * (why?.node ? 1 : weightOf(row)) : machine.donor ? unit : 14),
    );
  const unit = range(thinnest, thickest + 1).findLast((each) => total(heightsAt(each)) <= room) ?? thinnest;
  const heights = heightsAt(unit);
  let bottom = TOP_MARGIN + total(heights);
  placed.forEach((row, index) => {
    Object.assign(row, {
      bottom,
      height: heights[index],
      top: bottom - heights[index],
      y: bottom - heights[index] / 2,
    });
    bottom = row.top;
  });
  return placed;
}

function layOut(machine, scene) {
  const { why, width, measure, selected } = scene;
  const isWide = width >= 460 && Math.min(machine.promptLength, 26) * 18 + 260 <= width; // enough to name the rows
  const hasNotes = width >= 460 && machine.hasNames && !machine.donor;
  const frame = {
    width,
    left: isWide ? 80 : 22,
    rootRoom: clamp(0.42 * width, 180, 230),
    notesRoom: hasNotes ? 132 : 6,
  };
  // The embedding's values are many and plain, so they get a strip only when one is picked.
  const isShown = ({ node, token, flows }) =>
    (flows && node.slot > 0) || (node === selected.node && token === selected.token);
  const cells = [
    ...grouped([...(why?.lit.values() ?? [])].filter(isShown), ({ node, token }) => `${node.slot} ${token}`).values(),
  ].map((lit) => ({ slot: lit[0].node.slot, token: lit[0].token, nodes: lit.map(({ node }) => node) }));
  const { columns, right } = placeColumns(machine, scene, cells, frame);
  const byToken = columns.flatMap((column) => range(column.first, column.last + 1).map(() => column));
  const fullWidth = Math.max(width, Math.ceil(right));

  const streams = columns.filter(({ hasStrips }) => hasStrips);
  const strips = cells.flatMap((cell) => {
    const [column, isRoot] = [byToken[cell.token], isNamed(scene, cell.token)];
    const isPicked = cell.token === selected.token && cell.nodes.includes(selected.node);
    if (column.folded || !(column.hasStrips || isPicked)) return [];
    const x = column.x + BRANCH;
    const room = (isRoot || !column.hasStrips ? fullWidth - 4 : streams[streams.indexOf(column) + 1].x - 8) - x;
    const lines = stripOf(
      machine,
      column.hasStrips ? cell.nodes : [selected.node],
      cell.token,
      room,
      measure,
      isRoot || isPicked,
    );
    return isRoot || isPicked || lines.every((line) => line.width <= room + 4) ? [{ ...cell, x, lines }] : [];
  });
  const rows = placeRows(machine, scene, cells, strips);
  const bySlot = rows.flatMap((row) => range(row.first, row.last + 1).map(() => row));
  for (const { slot, token, lines, x } of strips) {
    const row = bySlot[slot];
    const base = row.lanes.size ? row.bottom - row.bases.get(token) : row.y + (LINE * lines.length) / 2;
    lines.forEach((line, index) => {
      line.y = base - LINE * (lines.length - index - 0.5);
      line.pills.reduce((left, pill) => Object.assign(pill, { x: left, y: line.y }).x + pill.width + 2, x);
    });
  }
  const floor = rows[0].bottom;
  return {
    ...frame,
    isWide,
    width: fullWidth,
    height: floor + BOTTOM_MARGIN + (machine.donor ? 12 : 0),
    floor,
    columns,
    byToken,
    rows,
    bySlot,
    strips,
  };
}
