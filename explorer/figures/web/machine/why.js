// What a value depended on, for this input.
//
// A value *flows* into another if it is copied or computed with, and those are followed back to
// the tokens. It *steers* if it chooses where a head looks, or switches neurons off. While both
// kinds keep their values, everything else may take any value in its range, and nothing lit changes.

const NEGLIGIBLE = 1e-4;
const LONGEST_FOLLOWED = 64; // tokens in one average; beyond that they are lit, but not followed
const STRONG_SHARE = 0.2; // of a trained head's attention

// How far a neuron's gate can fall and rise, if the `free` inputs roam their ranges.
function gateBounds(machine, neuron, free, token) {
  let [low, high] = [neuron.gate, neuron.gate];
  for (const [cell, weight] of neuron.rows.gate) {
    if (!free.has(cell)) continue;
    const now = machine.value(cell, token);
    const moves = [machine.nodes[cell].low, machine.nodes[cell].high].map((bound) => weight * (bound - now));
    low += Math.min(0, ...moves);
    high += Math.max(0, ...moves);
  }
  return [low, high];
}

// Whether the node keeps its value whatever the `free` inputs are. Each neuron must stay shut, or
// follow them in a straight line; and the lines must cancel.
function ignores(machine, node, neurons, free, token) {
  const slopes = new Map(free.has(node.before) ? [[node.before, 1]] : []);
  const follow = (row, times) => {
    for (const [cell, weight] of row) if (free.has(cell)) slopes.set(cell, (slopes.get(cell) ?? 0) + times * weight);
  };
  for (const neuron of neurons) {
    const [low, high] = gateBounds(machine, neuron, free, token);
    if (high <= 0) continue;
    if (low === high) follow(neuron.rows.up, neuron.open * neuron.down);
    else if (neuron.rows.up.some(([cell]) => free.has(cell))) return false;
    else if (low >= 0) follow(neuron.rows.gate, neuron.up * neuron.down);
    else if (neuron.up !== 0) return false;
  }
  return [...slopes].every(([cell, slope]) => Math.abs(slope) * Math.max(1, spanOf(machine.nodes[cell])) < NEGLIGIBLE);
}

const spanOf = (node) => node.high - node.low;

// A flag that can shut a neuron on its own, or the index that picks among things not needed here.
function steers(machine, cell, neurons, free, token) {
  const others = (row) => row.map(([each]) => each).filter((each) => each !== cell && machine.varies(each));
  const gated = neurons.filter(({ rows }) => weightOn(rows.gate, cell));
  const passedOn = total(neurons.map(({ rows, open, down }) => open * down * weightOn(rows.up, cell)));
  if (Math.abs(passedOn) < NEGLIGIBLE && gated.some(({ rows }) => others(rows.up).some((each) => free.has(each))))
    return true;
  if (spanOf(machine.nodes[cell]) !== 1) return false;
  return gated.some((neuron) => {
    const [weight, rest] = [weightOn(neuron.rows.gate, cell), others(neuron.rows.gate)];
    const closing = machine.nodes[cell][weight > 0 ? "low" : "high"] - machine.value(cell, token);
    const canShut = gateBounds(machine, neuron, new Set(rest), token)[1] + weight * closing <= 0;
    return canShut && rest.length + others(neuron.rows.up).length > 0;
  });
}

function needsOfNeurons(machine, node, token) {
  const neurons = neuronsAt(machine, node, token);
  const inputs = new Set([node.before]);
  for (const { rows } of neurons) for (const [cell] of [...rows.gate, ...rows.up]) inputs.add(cell);
  const [free, needed] = [new Set(), []];
  const widestFirst = (one, other) => spanOf(machine.nodes[other]) - spanOf(machine.nodes[one]);
  for (const cell of [...inputs].filter((each) => machine.varies(each)).sort(widestFirst)) {
    if (ignores(machine, node, neurons, free.add(cell), token)) continue;
    free.delete(cell);
    needed.push(cell);
  }
  const steering = needed.filter((cell) => steers(machine, cell, neurons, free, token));
  const onlySteering = steering.length === needed.length; // then they are the whole story
  return needed.map((cell) => ({ cell, token, flows: onlySteering || !steering.includes(cell) }));
}

// When a head searches for something, what it asks for and the key that matched are part of the story.
function needsOfCopies(machine, copies, token) {
  return copies.flatMap(({ head, row, first, last }) => {
    const query = inputsOf(machine, head, "query");
    const copied = [
      ...row.map(([cell]) => cell).filter((cell) => machine.varies(cell)),
      ...(query.length ? inputsOf(machine, head, "key") : []),
    ];
    return [
      ...copied.flatMap((cell) =>
        range(first, last + 1).map((source) => ({ cell, token: source, flows: last - first < LONGEST_FOLLOWED })),
      ),
      ...query.map((cell) => ({ cell, token, flows: true })),
    ];
  });
}

// A node's own inputs that mattered, as { cell, token, flows }. The keys that lost are left out.
function needsOf(machine, node, token) {
  if (!node.slot) return [];
  return isAttention(node.slot)
    ? needsOfCopies(machine, copiesAt(machine, node, token), token)
    : needsOfNeurons(machine, node, token);
}

class Why {
  lit = new Map(); // by `keyOf`: { node, token, flows }
  arrows = new Map(); // { head, first, last, share, token }
  reach = new Map(); // by token: the last slot up to which its stream matters

  constructor(machine, token, node) {
    const roots = !node ? [] : node.id === machine.output ? machine.readout : [node.id];
    const slot = node ? Math.max(...roots.map((id) => machine.nodes[id].slot)) : machine.top;
    Object.assign(this, { machine, token, node, slot });
    this.reach.set(token, this.slot);
    if (node) this.#followValues(roots);
    else this.#followAttention();
  }

  keyOf(cell, token) {
    return cell * this.machine.length + token;
  }

  flows(node, token) {
    return this.lit.get(this.keyOf(node.id, token))?.flows;
  }

  #addArrow({ head, first, last, share }, token) {
    this.arrows.set(`${head.id} ${token} ${first}`, { head, first, last, share, token });
    for (const source of range(first, last + 1))
      this.reach.set(source, Math.max(this.reach.get(source) ?? 0, head.slot - 1));
  }

  #followValues(roots) {
    const { machine } = this;
    const waiting = roots.map((cell) => ({ cell, token: this.token, flows: true }));
    const keysLit = new Map(); // by head: how many tokens' keys
    while (waiting.length) {
      const { cell, token, flows } = waiting.pop();
      const [node, known] = [machine.nodes[cell], this.lit.get(this.keyOf(cell, token))];
      if (known && (known.flows || !flows)) continue;
      this.lit.set(this.keyOf(cell, token), { node, token, flows });
      if (!flows) continue;
      for (const need of needsOf(machine, node, token)) {
        // The position is worked out alike in every problem, so it is a story of its own.
        waiting.push({ ...need, flows: need.flows && (this.node.isFixed || !machine.nodes[need.cell].isFixed) });
      }
      for (const copy of isAttention(node.slot) ? copiesAt(machine, node, token) : []) {
        this.#addArrow(copy, token);
        const done = keysLit.get(copy.head) ?? 0;
        keysLit.set(copy.head, Math.max(done, token + 1));
        for (const key of inputsOf(machine, copy.head, "key")) {
          for (const rival of range(done, token + 1)) waiting.push({ cell: key, token: rival, flows: false });
        }
      }
    }
  }

  // Without names there is only attention to go by, which says where a model looked, not why.
  #followAttention() {
    for (const head of [...this.machine.heads].reverse()) {
      for (const [token, slot] of [...this.reach]) {
        if (slot < head.slot) continue;
        for (const run of this.machine.looks(head, token))
          if (run.share >= STRONG_SHARE) this.#addArrow({ head, ...run }, token);
      }
    }
  }

  // The slots in which something lit happens, which are the steps of Play.
  get slots() {
    const flowing = [...this.lit.values()].filter(({ flows }) => flows).map(({ node }) => node.slot);
    return this.node ? [...new Set([0, ...flowing])].sort((one, other) => one - other) : range(0, this.slot + 1);
  }
}
