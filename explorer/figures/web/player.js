// Plays stories (see story.py). It only shows what it is given, and does no arithmetic of its own.

const STEP_MS = 1400;
const RACE_MS = 14000; // for the whole race, however long
const END = "</s>";

function make(parent, tag, className, text = "") {
  const node = parent.appendChild(document.createElement(tag));
  node.className = className;
  node.textContent = text;
  return node;
}

const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
// Layers run one after another, and all over again for each token.
const timeOf = (story, step) => step.token * story.layers + step.layer;
const tokensIn = (steps) => steps.reduce((sum, step) => sum + step.writes, 0);

// The problem in columns. Returns a function that draws it after a number of steps.
function paper(parent, story) {
  const cells = story.steps.flatMap((step) => step.cells);
  const columns = 1 + Math.max(0, ...cells.map(([, column]) => column));
  const scroller = make(parent, "div", "scroller");
  Object.assign(scroller, { tabIndex: 0, role: "group", ariaLabel: `The working of ${story.name}` });
  const grid = make(scroller, "div", "paper");
  grid.style.setProperty("--columns", columns);
  // A phone shows no scroll bar, and half an answer would pass for the whole.
  const more = make(parent, "small", "more", "← scroll for more columns →");
  const watcher = new ResizeObserver(() => (more.hidden = scroller.scrollWidth <= scroller.clientWidth));
  for (const box of [scroller, grid]) watcher.observe(box);
  const noteAt = story.steps.findIndex((step) => step.note);
  const note = make(parent, "small", "note", story.steps[noteAt]?.note);
  const boxes = new Map();
  const { rows } = story;
  grid.classList.toggle("tall", rows.length > 5);
  grid.classList.toggle("saves", rows.some(([row]) => row === "kept 1"));
  for (const [row, label] of rows) {
    const [kind] = row.split(" ");
    make(grid, "div", `label ${kind}`, label);
    for (let column = columns - 1; column >= 0; column--) {
      const box = make(grid, "div", `cell ${kind}`);
      Object.assign(box.dataset, { row, column });
      boxes.set(`${row} ${column}`, box);
    }
  }

  let drawn;
  return (done) => {
    if (done === drawn) return;
    const moving = done === drawn + 1;
    drawn = done;
    note.style.visibility = done > noteAt ? "" : "hidden";
    const latest = new Map();
    story.steps.forEach((step, index) => {
      for (const [row, column, text] of step.cells) {
        const key = `${row} ${column}`;
        const state = index >= done ? "waiting" : index === done - 1 ? "new" : "";
        // The operands show faintly before they are fetched, in the rows where they were typed.
        const faint = (row === "left" || row === "right") && !step.note && !latest.has(key);
        if (index < done || faint) latest.set(key, { text, state });
      }
    });
    for (const [key, box] of boxes) {
      const { text = "", state = "" } = latest.get(key) ?? {};
      const classes = [state, moving && "moving", /^(0|≈-?0\.[0-4]|stop)$/.test(text) && "nothing"];
      box.replaceChildren();
      if (text) make(box, "span", classes.filter(Boolean).join(" "), text);
    }
    const focus = grid.querySelector(".new")?.parentElement ?? grid.lastElementChild;
    if (focus) scroller.scrollLeft = focus.offsetLeft - scroller.clientWidth * 0.6;
  };
}

// One calculator: its paper, where it is in its layers and tokens, and a caption.
function lane(parent, story) {
  const root = make(parent, "section", "lane");
  root.style.setProperty("--model", story.colour);
  const header = make(root, "header", "");
  make(header, "strong", "name", story.name);
  const verdict = make(header, "span", "");
  const rank = make(header, "span", "rank");
  const clock = make(header, "span", "clock");
  const caption = make(root, "p", "caption");
  const drawPaper = story.rewrites ? sheet(root, story) : story.rows.length ? paper(root, story) : () => {};
  const gauges = make(root, "div", "gauges");
  const layerLabel = make(gauges, "div", "gauge layer");
  const ladder = make(gauges, "div", "ladder");
  const rungs = Array.from({ length: story.layers }, () => make(ladder, "i", ""));
  const tokenLabel = make(gauges, "div", "gauge token");
  const tape = make(gauges, "div", "tape");
  make(tape, "span", "prompt", story.prompt);
  const tokens = story.written.map((token) => make(tape, "span", "", token === END ? "end" : token));
  const finish = story.layers * story.written.length;

  return (time, done = story.steps.filter((step) => timeOf(story, step) <= time).length) => {
    const now = Math.min(time, finish);
    const token = Math.max(0, Math.ceil(now / story.layers) - 1);
    const layer = now - token * story.layers;
    const written = tokensIn(story.steps.slice(0, done));
    const finished = done === story.steps.length;
    drawPaper(done);
    layerLabel.textContent = `layer ${layer} of ${story.layers}`;
    tokenLabel.textContent = `token ${token + 1} of ${story.written.length}`;
    clock.textContent = `${count(now, "layer")} run · ${count(written, "token")} written`;
    rungs.forEach((rung, i) => (rung.className = i + 1 === layer ? "now" : i < layer ? "past" : ""));
    tokens.forEach((box, i) => (box.className = i >= written ? "hidden" : i === token ? "now" : ""));
    verdict.className = `verdict ${story.correct ? "right" : "wrong"}`;
    verdict.textContent = !finished ? "" : story.correct ? "✓ right" : "✗ wrong";
    rank.textContent = finished ? story.rank : "";
    caption.textContent = story.steps[done - 1]?.caption ?? "The model has read the problem.";
  };
}

// One story moves from step to step. A race moves one layer at a time, on a shared clock.
function framesOf(stories) {
  if (stories.length === 1) {
    const [story] = stories;
    return [[0, 0], ...story.steps.map((step, index) => [timeOf(story, step), index + 1])];
  }
  const longest = Math.max(...stories.map((story) => story.layers * story.written.length));
  return Array.from({ length: longest + 1 }, (_, time) => [time]);
}

export default function mount({ parentElement, data }) {
  // A rerun that changes nothing must not interrupt the viewer.
  const signature = JSON.stringify(data);
  const old = parentElement.querySelector(".player");
  if (old?.signature === signature) return;
  old?.remove();

  const racing = data.stories.length > 1;
  const root = make(parentElement, "div", racing ? "player race" : "player");
  root.signature = signature;
  for (const [name, colour] of Object.entries(data.colours)) root.style.setProperty(`--${name}`, colour);
  const controls = make(root, "div", "controls");
  const result = make(root, "p", "result", data.result?.text);
  result.hidden = !data.result;
  const lanes = make(root, "div", "lanes");
  const draws = data.stories.map((story) => lane(lanes, story));
  const frames = framesOf(data.stories);
  const last = frames.length - 1;

  let position = 0;
  let timer = null;
  const button = (name, text, action) => {
    const node = make(controls, "button", name.toLowerCase().replace(" ", "-"), text);
    node.title = node.ariaLabel = name;
    node.onclick = action;
    return node;
  };
  const play = button("Play", "", () => {
    if (timer) return choose(position);
    keepStep?.(null, { replace: true });
    start();
  });
  button("Restart", "↺", () => choose(0));
  button("Step back", "‹", () => choose(position - 1));
  button("Step forward", "›", () => choose(position + 1));
  const scrub = Object.assign(make(controls, "input", "scrub"), { type: "range", max: last });
  scrub.ariaLabel = "Step";
  scrub.oninput = () => jump(Number(scrub.value));
  scrub.onchange = () => choose(Number(scrub.value));
  const counter = make(controls, "span", "counter");
  const speed = make(controls, "select", "speed");
  speed.ariaLabel = "Speed";
  for (const times of [0.5, 1, 2, 4, 8]) speed.add(new Option(`${times}×`, times, false, times === 1));

  function show(target) {
    scrub.value = position = Math.max(0, Math.min(target, last));
    counter.textContent = `step ${position} of ${last}`;
    result.style.visibility = position >= data.result?.time ? "" : "hidden";
    for (const draw of draws) draw(...frames[position]);
  }
  function setTimer(next) {
    clearTimeout(timer);
    timer = next;
    play.textContent = play.title = play.ariaLabel = timer ? "Pause" : "Play";
    // Announcing every step of a running animation would drown a screen reader.
    lanes.querySelector(".caption").ariaLive = timer || racing ? "off" : "polite";
  }
  function pause() {
    setTimer(null);
  }
  function jump(target) {
    pause();
    show(target);
  }
  function choose(target) {
    jump(target);
    keepStep?.(position);
  }
  function advance() {
    const wait = (racing ? RACE_MS / last : STEP_MS) / speed.value;
    show(position + Math.ceil(16 / wait));
    setTimer(position < last && root.isConnected ? setTimeout(advance, wait) : null);
  }
  function start() {
    if (position === last) show(0);
    advance();
  }

  function open(step) {
    const named = /^\d+$/.test(step);
    jump(named ? Number(step) : last);
    if (!named && data.autoplay && !matchMedia("(prefers-reduced-motion: reduce)").matches) start();
  }

  // In the app, the speed and the step are kept in the link. An offline copy has no link.
  const keepSpeed = globalThis.linkedValue?.("speed", root, (times) => {
    speed.value = times;
    speed.value ||= 1;
  });
  speed.onchange = () => keepSpeed?.(speed.value);
  const played = JSON.stringify(data.stories.map((story) => [story.name, story.layers, story.prompt, story.written]));
  const keepStep = globalThis.linkedValue?.("step", root, open, played);
  if (!keepStep) open(null);
}
