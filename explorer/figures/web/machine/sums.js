// How a value came about, as arithmetic on the model's own weights and activations.

const weightOn = (row, cell) => row.find(([each]) => each === cell)?.[1] ?? 0;

// Each neuron adds opening(gate) × up × down to the node's column.
function neuronsAt(machine, node, token) {
  node.neurons ??= machine.neuronsIn(layerOf(node.slot)).filter(({ down }) => weightOn(down, node.id));
  return node.neurons.map((rows) => {
    const [gate, up, down] = [
      machine.read(rows.gate, token),
      machine.read(rows.up, token),
      weightOn(rows.down, node.id),
    ];
    const open = machine.opening(gate);
    return { number: rows.number, rows, gate, open, up, down, adds: open * up * down };
  });
}

// Each head adds, for every token that it looks at, that token's share times what it reads there.
function copiesAt(machine, node, token) {
  const heads = machine.headsIn(node.slot).map((head) => {
    const reads = new Map();
    for (const { value, out } of machine.dimensionsOf(head)) {
      for (const [cell, weight] of value) reads.set(cell, (reads.get(cell) ?? 0) + weight * weightOn(out, node.id));
    }
    return { head, row: [...reads].filter(([, weight]) => weight) };
  });
  return heads
    .filter(({ row }) => row.length)
    .flatMap(({ head, row }) =>
      machine.looks(head, token).map((run) => {
        const found = total(range(run.first, run.last + 1).map((source) => machine.read(row, source)));
        return { head, row, ...run, found, adds: run.share * found };
      }),
    );
}

// `sum` is worked out here, and `real` was recorded from the model.
function sumOf(machine, node, token) {
  const parts = (isAttention(node.slot) ? copiesAt : neuronsAt)(machine, node, token);
  const before = machine.value(node.before, token);
  return { before, parts, sum: before + total(parts.map(({ adds }) => adds)), real: machine.value(node.id, token) };
}

// A head's query or key. The rotary embedding turns each pair of dimensions by the position.
function vectorAt(machine, head, kind, token) {
  const plain = machine.dimensionsOf(head).map((rows) => machine.read(rows[kind], token));
  const pairs = machine.turns.length;
  return plain.map((own, index) => {
    const angle = Math.fround(token * machine.turns[index % pairs]);
    const other = index < pairs ? -plain[index + pairs] : plain[index - pairs];
    return own * Math.cos(angle) + other * Math.sin(angle);
  });
}

// The query against the key of each token so far.
function scoresAt(machine, head, token) {
  const query = vectorAt(machine, head, "query", token);
  return range(0, token + 1).map((source) => {
    const key = vectorAt(machine, head, "key", source);
    return total(query.map((part, index) => part * key[index])) / Math.sqrt(query.length);
  });
}

// The named values that a head's query, key or value is made from.
function inputsOf(machine, head, kind) {
  const cells = machine.dimensionsOf(head).flatMap((rows) => rows[kind].map(([cell]) => cell));
  return [...new Set(cells)].filter((cell) => machine.varies(cell));
}

function neuronsFiring(machine, layer, token) {
  let firing = 0;
  for (const { gate, up } of machine.neuronsIn(layer))
    firing += machine.read(gate, token) > 0 && machine.read(up, token) !== 0;
  return firing;
}
