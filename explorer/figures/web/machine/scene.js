// From what the viewer has chosen to the picture.

// `why` is the position whose choice is explained, and `step` the slot that Play has reached there.
// At `token`, one of a `node`, a `head` and a whole `slot` may be picked.
const NOTHING_CHOSEN = { why: null, step: null, token: null, node: null, head: null, slot: null, part: null };

function whyOf(machine, token, node) {
  const known = (machine.whys ??= new Map());
  const key = `${token} ${node?.id}`;
  if (known.size > 50) known.clear();
  if (!known.has(key)) known.set(key, new Why(machine, token, node));
  return known.get(key);
}

function sceneOf(machine, chosen, width, height, measure = estimatedWidth) {
  const state = { ...NOTHING_CHOSEN, ...chosen };
  const isPartial = state.part !== null && state.part < PARTS.length - 1;
  if (isPartial) Object.assign(state, NOTHING_CHOSEN, { part: state.part }); // a story needs every part
  const token = state.token ?? state.why ?? machine.firstWriter;
  const selected = { token, node: machine.nodes[state.node], head: machine.heads[state.head], slot: state.slot };
  let why = state.why === null || machine.donor ? null : whyOf(machine, state.why, machine.nodes[machine.output]);
  // A value that the story so far only touches gets a story of its own.
  if (selected.node && !why?.flows(selected.node, token)) why = whyOf(machine, token, selected.node);
  const itsArrows = selected.head
    ? machine.looks(selected.head, token).map((run) => ({ head: selected.head, token, ...run }))
    : [];
  if (itsArrows.length && !itsArrows.some(({ first }) => why?.arrows.has(`${state.head} ${token} ${first}`)))
    why = null;

  // The last slot drawn at a token. Above the top is its choice, −1 its tile alone, −2 nothing.
  function topOf(position) {
    if (isPartial) return position > machine.firstWriter ? -2 : state.part ? machine.top : -1;
    if (state.step === null) return machine.top + 1;
    if (position > state.why) return position === state.why + 1 && state.step > machine.top ? -1 : -2;
    return position === state.why || state.why === machine.firstWriter ? state.step : machine.top + 1;
  }
  const shows = (slot) => state.part === null || state.part >= (!slot ? 1 : isAttention(slot) ? 2 : 3);
  const scene = { state, selected, why, width, height, measure, isPartial, topOf, shows, focus: why?.token ?? token };
  return {
    ...scene,
    state: { ...state, token },
    arrows: why ? [...why.arrows.values()] : itsArrows,
    layout: layOut(machine, scene),
  };
}

function pictureOf(machine, scene) {
  const { why, layout, shows, state, isPartial } = scene;
  const now = state.step !== null && layout.bySlot[state.step];
  const working = machine.donor
    ? drawPatches(machine, scene)
    : [
        shows(1) && !why && drawAllAttention(machine, scene),
        shows(2) && drawMlps(machine, scene),
        !why && layout.notesRoom > 100 && shows(2) && drawNotes(machine, scene),
        drawArrows(machine, scene),
        drawMarks(machine, scene),
        drawStrips(machine, scene),
        drawInputs(machine, scene),
      ];
  // While it is built up, the parts to come are a ghost.
  const whole = {
    ...scene,
    state: { ...state, part: null },
    isPartial: false,
    shows: () => true,
    topOf: () => machine.top + 1,
  };
  return [
    isPartial &&
      tag(
        "g",
        { opacity: 0.13, "pointer-events": "none", "aria-hidden": "true" },
        new Markup(joined(pictureOf(machine, whole)).replace(/ data-pick="[^"]*"/g, "")),
      ),
    shows(0) && drawLayers(machine, scene),
    now && box(20, now.top, layout.width - 20, now.height, { class: "now", fill: machine.colours.now, opacity: 0.2 }),
    tag("g", { "pointer-events": "none" }, drawStreams(machine, scene)),
    working,
    drawTokens(machine, scene),
  ];
}

// A file for slides: on white, under its title.
function slide(machine, chosen) {
  const scene = sceneOf(machine, { ...chosen, part: null }, 920, 560);
  const [width, height] = [scene.layout.width + 40, scene.layout.height + 64];
  const prompt = shortened(machine.tokens.slice(1, machine.promptLength).join(""), 60);
  const { why } = scene;
  const subject =
    why &&
    (why.node && why.node.id !== machine.output
      ? stated(machine, why.node, why.token)
      : `it writes ${quotedToken(machine.writtenAt(why.token) ?? "this")}`);
  const about = machine.donor ? `patched from ${machine.donor.slice(1).join("")}` : subject && `why ${subject}`;
  const title = `Inside ${[machine.name, ...machine.damage].join(", ")} on ${prompt}${about ? `, ${about}` : ""}`;
  const look = {
    xmlns: "http://www.w3.org/2000/svg",
    viewBox: `0 0 ${width} ${height}`,
    width,
    height,
    "font-family": "Arial, Helvetica, sans-serif",
    "font-size": TYPE_SIZE,
  };
  const svg = tag(
    "svg",
    look,
    tag("title", {}, title),
    box(0, 0, width, height, { ...PAPER, rx: 0 }),
    text(20, 26, title, { "font-size": 18, "font-weight": 700 }),
    tag("g", { transform: "translate(20 48)" }, pictureOf(machine, scene)),
  );
  return svg.text
    .replaceAll(`"${INK}"`, '"#1b2430"')
    .replace(/ (data-[a-z]+|role|tabindex|aria-pressed|class)="[^"]*"/g, "");
}
