// A strip shows the lit values of one token in one slot: their numbers, then their name.

const LINE = 21;
const TYPE_SIZE = 13;

// For Arial, where there is no browser to measure with.
function estimatedWidth(text, size) {
  const widthOf = (character) =>
    /[iljtf.,:’ ]/.test(character)
      ? 0.28
      : /[mwMW…%]|[^\0-\u2bff]/.test(character)
        ? 0.95
        : /[A-Z]/.test(character)
          ? 0.7
          : /r/.test(character)
            ? 0.35
            : 0.56;
  return size * total([...text].map(widthOf));
}

// The words that names begin and end with in common. Each keeps at least one of its own.
function sharedWords(names) {
  const words = names.map((name) => name.split(" "));
  const most = Math.min(...words.map((each) => each.length)) - 1;
  let [lead, tail] = [0, 0];
  while (lead < most && words.every((each) => each[lead] === words[0][lead])) lead++;
  while (lead + tail < most && words.every((each) => each.at(-1 - tail) === words[0].at(-1 - tail))) tail++;
  const own = words.map((each) => each.slice(lead, each.length - tail).join(" "));
  return { lead: words[0].slice(0, lead), own, tail: words[0].slice(words[0].length - tail) };
}

// Runs of nodes that one loop made, such as "left ones" and "left tens", share a line.
function familyOf(machine, node) {
  if (node.family === undefined) {
    let family = [];
    for (const each of machine.nodesIn(node.slot)) {
      const { lead, tail } = sharedWords([...family.slice(0, 2), each].map(({ name }) => name));
      if (each.stage !== family[0]?.stage || !(lead.length + tail.length)) family = [];
      family.push(each);
      each.family = family[0].id;
    }
  }
  return node.family;
}

// In each, the latest made stands first, as digits do.
const familiesOf = (machine, nodes) =>
  [
    ...grouped(
      [...nodes].sort((one, other) => other.id - one.id),
      (node) => familyOf(machine, node),
    ).values(),
  ].reverse();

// From the fullest to none.
function labelsOf(machine, nodes, token) {
  if (nodes.length === 1)
    return [
      nameOf(machine, nodes[0], token),
      ...[40, 32, 26, 20, 16].map((most) => shortened(nodes[0].name, most)),
      "",
    ];
  const { lead, own, tail } = sharedWords(nodes.map(({ name }) => name));
  const middles = [own.join(", "), `${own[0]} … ${own.at(-1)}`, "…"];
  return [...middles.map((middle) => [...lead, middle, ...tail].join(" ")), ""];
}

const pillsWidth = (pills) => total(pills.map(({ width }) => width + 2));

// Lines of { pills, label, width } that fit in `room`.
function stripOf(machine, nodes, token, room, measure, mustName) {
  const pillOf = (node) => {
    const text = numberText(machine.value(node.id, token), 3);
    return { node, text, width: Math.max(17, measure(text, TYPE_SIZE) + 8) };
  };
  const families = familiesOf(machine, nodes);
  const lines = families.flatMap((family) => {
    const rows = [[]];
    for (const pill of family.map(pillOf)) {
      if (rows.at(-1).length && pillsWidth([...rows.at(-1), pill]) > room) rows.push([]);
      rows.at(-1).push(pill);
    }
    const fitting = (used) =>
      labelsOf(machine, family, token).find((label) => !label || used + 4 + measure(label, TYPE_SIZE) <= room);
    const hasLineToSpare = mustName || (families.length === 1 && rows.length === 1);
    if (hasLineToSpare && !fitting(pillsWidth(rows.at(-1))) && fitting(0)) rows.push([]);
    return rows.map((pills, index) => {
      const label = index === rows.length - 1 ? fitting(pillsWidth(pills)) : "";
      return { pills, label, width: pillsWidth(pills) + (label ? 4 + measure(label, TYPE_SIZE) : 0) };
    });
  });
  if (mustName || lines.length <= 2) return lines;
  const label = [counted(nodes.length, "value"), `×${nodes.length}`].find(
    (text, index) => index || measure(text, TYPE_SIZE) + 10 <= room,
  );
  return [{ pills: [], stack: nodes, label, width: measure(label, TYPE_SIZE) + 10 }];
}
