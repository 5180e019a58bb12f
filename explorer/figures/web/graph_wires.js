// Draws the graph's dots and wires with vis-network, on a canvas that lies over the rows.

const libraryLoaded = () =>
  globalThis.vis ?? new Promise((done) => addEventListener("vis-network-loaded", done, { once: true }));

// Slot 0 is the embedding, then each layer has one for its attention and one for its MLP.
const slotCount = (data) => 2 * data.layers + 1;
const layerOf = (slot) => Math.ceil(slot / 2);
const across = (data, slot) => (slot + 1) / (slotCount(data) + 1);

function wiring(canvas, scroller, data) {
  const network = new vis.Network(canvas, {}, data.options);
  const path = data.criticalPath;
  const critical = new Set(path.slice(1).map((id, i) => `${path[i]} ${id}`));

  function follow() {
    const position = { x: canvas.clientWidth / 2, y: scroller.scrollTop + canvas.clientHeight / 2 };
    network.moveTo({ position, scale: 1 });
  }

  // `rowOf` gives a node's own row, or its stage's if that is closed. There, the nodes of one
  // slot merge into a bead.
  function draw(rowOf, selected) {
    canvas.style.right = `${scroller.offsetWidth - scroller.clientWidth}px`;
    const { color: ink, accentColor: accent } = getComputedStyle(canvas);
    const pitch = canvas.clientWidth / slotCount(data);
    const dots = new Map();
    const dotOf = data.nodes.map((node) => {
      const row = rowOf(node);
      const y = row.offsetTop + row.offsetHeight / 2;
      const id = `${node.slot} ${y}`;
      const x = across(data, node.slot) * canvas.clientWidth;
      if (!dots.has(id)) dots.set(id, { id, x, y, nodes: [] });
      dots.get(id).nodes.push(node);
      return id;
    });
    const nodes = [...dots.values()].map(({ nodes, ...dot }) => {
      const chosen = nodes.includes(selected);
      const onPath = nodes.some((node) => path.includes(node.id));
      const size = Math.min(4 + 1.3 * Math.sqrt(nodes.length), 9, Math.max(3, pitch * 0.7));
      const { color, kind } = nodes[0];
      return {
        ...dot,
        shape: { embedding: "square", attention: "diamond", mlp: "dot" }[kind],
        size: chosen ? 8 : size * { embedding: 0.85, attention: 1.15, mlp: 1 }[kind],
        borderWidth: chosen ? 3 : onPath ? Math.min(2, pitch / 3) : 0,
        color: { background: color, border: chosen ? accent : ink },
      };
    });

    const faint = Math.max(0.06, Math.min(0.22, 2.2 / Math.sqrt(data.edges.length)));
    const looks = [
      { width: 1, color: { color: ink, opacity: selected ? faint / 2 : faint } },
      { width: 2.5, color: { color: ink, opacity: selected ? 0.35 : 0.9 } },
      { width: 1.5, color: { color: accent }, dashes: [4, 4] },
      { width: 2, color: { color: accent }, arrows: { to: { enabled: true, scaleFactor: 0.45 } } },
    ];
    const wires = new Map(); // of several between two dots, the most prominent is drawn
    for (const { from, to } of data.edges) {
      const rank = to === selected?.id ? 3 : from === selected?.id ? 2 : +critical.has(`${from} ${to}`);
      const id = `${dotOf[from]} ${dotOf[to]}`;
      if (!(wires.get(id)?.rank >= rank)) wires.set(id, { from: dotOf[from], to: dotOf[to], rank });
    }
    const edges = [...wires.values()]
      .sort((a, b) => a.rank - b.rank)
      .map(({ rank, ...wire }) => ({ ...wire, ...looks[rank] }));

    network.setSize(`${canvas.clientWidth}px`, `${canvas.clientHeight}px`);
    network.setData({ nodes, edges });
    follow();
    canvas.dataset.dots = nodes.length;
  }

  scroller.onscroll = follow;
  return { draw, destroy: () => network.destroy() };
}

