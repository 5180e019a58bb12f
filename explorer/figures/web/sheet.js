// The working of `expression`, a line at a time (see rewriting.py). It is joined to player.js.

const SVG = "http://www.w3.org/2000/svg";

// Lays out every token, and returns its box by position. An = opens the line after it.
function sheetBoxes(page, tokens) {
  const boxes = [null];
  let line = make(page, "div", "line first");
  tokens.forEach((token, index) => {
    if (token === "=") line = make(page, "div", tokens[index + 1] === "[" ? "line scratch" : "line");
    else if (token.startsWith(";")) line = make(page, "div", "line scratch");
    const kind = token === "=" ? "equals" : token.startsWith(";") ? "heading" : "";
    const text = token === END ? "" : kind === "heading" ? token.slice(1) : token.replace("⁄", "/");
    const box = make(line, "span", kind, text);
    Object.assign(box.dataset, { position: index + 1, token });
    boxes.push(box);
  });
  return boxes;
}

function drawArc(canvas, kind, from, to) {
  const middle = (box) => box.offsetLeft + box.offsetWidth / 2;
  const [x1, x2, y2] = [middle(from), middle(to), to.offsetTop];
  const isAbove = from.offsetTop < y2 - 4;
  const y1 = from.offsetTop + (isAbove ? from.offsetHeight : 0);
  const bend = isAbove ? (y1 + y2) / 2 : y2 - Math.min(22, 8 + Math.abs(x2 - x1) / 8);
  const path = canvas.appendChild(document.createElementNS(SVG, "path"));
  path.setAttribute("d", `M${x1},${y1} C${x1},${bend} ${x2},${bend} ${x2},${y2} m-3,-4 l3,4 l3,-4`);
  path.setAttribute("class", kind);
  Object.assign(path.dataset, { from: from.dataset.position, to: to.dataset.position });
}

// Returns a function that draws the working after a number of steps.
function sheet(parent, story) {
  const scroller = make(parent, "div", "sheet");
  Object.assign(scroller, { tabIndex: 0, role: "group", ariaLabel: `The working of ${story.name}` });
  const page = make(scroller, "div", "page");
  const prompt = [...story.prompt];
  const boxes = sheetBoxes(page, [...prompt, ...story.written]);
  const canvas = page.appendChild(document.createElementNS(SVG, "svg"));
  let arcs = [];
  const drawArcs = () => {
    canvas.replaceChildren();
    for (const [kind, , last, written] of arcs) if (last) drawArc(canvas, kind, boxes[last], boxes[written]);
  };
  let newest = boxes[1];
  const follow = () => scroller.scrollTo(0, newest.offsetTop - scroller.clientHeight * 0.6);
  new ResizeObserver(() => (drawArcs(), follow())).observe(page);

  let drawn;
  return (done) => {
    if (done === drawn) return;
    drawn = done;
    const steps = story.steps.slice(0, done);
    const shown = prompt.length + tokensIn(steps);
    const fresh = shown - (steps.at(-1)?.writes ?? 0);
    const marks = steps.map((step) => step.marked).filter((marked) => marked.length);
    const [earlier, chosen] = [new Set(marks.flat()), new Set(marks.at(-1))];
    arcs = steps.at(-1)?.arcs ?? [];
    const read = new Set(arcs.flatMap(([, first, last]) => Array.from({ length: last - first + 1 }, (_, i) => first + i)));
    boxes.forEach((box, position) => {
      if (!box) return;
      box.classList.toggle("unwritten", position > shown);
      box.classList.toggle("fresh", position > fresh && position <= shown);
      box.classList.toggle("marked", earlier.has(position));
      box.classList.toggle("chosen", chosen.has(position));
      box.classList.toggle("read", read.has(position));
    });
    newest = boxes[shown];
    drawArcs();
    follow();
  };
}
