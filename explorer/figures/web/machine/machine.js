// Reads the tables of wiring.py. Nodes, heads and tokens are all known by their numbers.

const layerOf = (slot) => Math.ceil(slot / 2);
const isAttention = (slot) => slot % 2 === 1;

function startsOf(sizes) {
  const starts = new Int32Array(sizes.length + 1);
  sizes.forEach((size, index) => (starts[index + 1] = starts[index] + size));
  return starts;
}

class Machine {
  #starts = new Map();
  #neurons = new Map();

  constructor(data) {
    Object.assign(this, data);
    this.length = this.tokens.length;
    this.layers = this.neurons.length;
    this.top = 2 * this.layers; // the last slot
    this.firstWriter = this.promptLength - 1;
    this.hasNames = this.nodes.length > 0;
    this.nodes = this.nodes.map((node, id) => ({ ...node, id }));
    this.heads = this.heads.map((head, id) => ({ ...head, id, slot: 2 * head.layer - 1 }));
    this.firstNeurons = startsOf(this.neurons);
    this.nodesBySlot = grouped(this.nodes, (node) => node.slot);
    this.headsBySlot = grouped(this.heads, (head) => head.slot);
  }

  nodesIn(slot) {
    return this.nodesBySlot.get(slot) ?? [];
  }

  headsIn(slot) {
    return this.headsBySlot.get(slot) ?? [];
  }

  writtenAt(token) {
    return this.written[token - this.firstWriter];
  }

  value(cell, token) {
    return cell < 0 ? 0 : this.arrays.values[cell * this.length + token];
  }

  // Whether a problem can change it. The 1 and the flag on the start token are the same in all.
  varies(cell) {
    return cell >= 0 && cell < this.nodes.length && cell !== this.one && cell !== this.start;
  }

  #span(table, index) {
    if (!this.#starts.has(table)) this.#starts.set(table, startsOf(this.arrays[`${table} sizes`]));
    const starts = this.#starts.get(table);
    return range(starts[index], starts[index + 1]);
  }

  // One row of a matrix, as [cell, weight] for each weight that is not zero.
  row(table, index) {
    const [cells, weights] = [this.arrays[`${table} cells`], this.arrays[`${table} weights`]];
    const scale = this.scales[table] ?? 1;
    return this.#span(table, index).map((at) => [cells[at], weights[at] / scale]);
  }

  read(row, token) {
    let sum = 0;
    for (const [cell, weight] of row) sum += weight * this.value(cell, token);
    return sum;
  }

  // Llama's smooth gate. The compiler scales its input up until it is as sharp as max(0, x).
  opening(gate) {
    return gate / (1 + Math.exp(-this.scales.gate * gate));
  }

  neuronsIn(layer) {
    if (!this.#neurons.has(layer)) {
      const neurons = range(0, this.neurons[layer - 1]).map((number) => {
        const [gate, up, down] = ["gate", "up", "down"].map((table) =>
          this.row(table, this.firstNeurons[layer - 1] + number),
        );
        return { number, gate, up, down };
      });
      this.#neurons.set(layer, neurons);
    }
    return this.#neurons.get(layer);
  }

  // The dimensions of a head, each with its four rows.
  dimensionsOf(head) {
    const width = 2 * this.turns.length;
    return (head.dimensions ??= range(head.id * width, (head.id + 1) * width).map((index) => {
      const [query, key, value, out] = ["query", "key", "value", "out"].map((table) => this.row(table, index));
      return { query, key, value, out };
    }));
  }

  // Where a head looks from one token: runs of tokens, each of which gets `share` of its attention.
  looks(head, token) {
    return this.#span("run", head.id * this.length + token).map((at) => {
      const first = token - this.arrays["run back"][at];
      return { first, last: first + this.arrays["run lengths"][at] - 1, share: this.arrays["run shares"][at] };
    });
  }

  // The tokens that are chosen otherwise when one vector is the donor's, as [position, token].
  changesBy(slot, token) {
    const first = (slot * this.length + token) * this.written.length;
    return this.written
      .map((_, index) => [this.firstWriter + index, this.vocabulary[this.arrays.patched[first + index]]])
      .filter(([position, chosen]) => chosen !== this.writtenAt(position));
  }
}
