// The row of buttons, the steps of Play, the keyboard, and the choices as a link holds them.

function toolbarOf(machine, options) {
  const action = (name, label, content = label) =>
    tag("button", { "data-do": name, class: name, "aria-label": label, title: label }, content);
  const choice = (pick, label, content) =>
    tag("button", { ...picks(pick), "aria-label": label, "aria-pressed": "false", tabindex: -1 }, content);
  if (options.parts)
    return tag(
      "div",
      { class: "tape parts", role: "group", "aria-label": "Parts" },
      PARTS.map(({ name }, part) => choice({ part }, name, `${part + 1} ${name}`)),
    );
  const written = machine.written.map((token, index) =>
    choice(
      { why: machine.firstWriter + index },
      `Why ${quotedToken(token)}, token ${index + 1} of the answer?`,
      tokenText(token),
    ),
  );
  return [
    !machine.donor && [
      action("play", "Play"),
      action("back", "Step back", "‹"),
      action("forward", "Step forward", "›"),
    ],
    tag(
      "div",
      { class: "tape", role: "group", "aria-label": "Written tokens" },
      choice({ why: null }, "Whole model", machine.donor ? "Any token" : "Whole model"),
      tag("span", {}, machine.donor ? "or only" : "or why"),
      written,
    ),
    !options.small && action("save", "Download this view as SVG", "SVG"),
  ];
}

// The next or the previous moment of Play, or null beyond either end.
function stepFrom(machine, { why, step }, by) {
  const stepsAt = (token) => [...whyOf(machine, token, machine.nodes[machine.output]).slots, machine.top + 1];
  if (step === null) return { why: why ?? machine.firstWriter, step: by > 0 ? 0 : machine.top + 1 };
  const next = by > 0 ? stepsAt(why).find((slot) => slot > step) : stepsAt(why).findLast((slot) => slot < step);
  if (next !== undefined) return { why, step: next };
  return machine.writtenAt(why + by) === undefined ? null : { why: why + by, step: by > 0 ? 0 : machine.top + 1 };
}

// A group is one stop for the Tab key, and the arrow keys move within it.
function rove(group, stops, event) {
  const move = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1, Home: -Infinity, End: Infinity }[event.key];
  if (!move) return;
  event.preventDefault();
  const next = stops[clamp(stops.indexOf(event.target.closest("[data-pick]")) + move, 0, stops.length - 1)];
  makeTabStop(group, next);
  next.focus();
}

function makeTabStop(group, stop) {
  for (const other of group.querySelectorAll('[tabindex="0"]')) other.setAttribute("tabindex", -1);
  stop?.setAttribute("tabindex", 0);
}

// For each choice: its name in the link, and how it is written and read. Nonsense reads as nothing.
function spellings(machine) {
  const number = (low, high) => ({
    write: String,
    read: (word) => (/^\d+$/.test(word) && word >= low && word <= high ? Number(word) : null),
  });
  const among = (things, spell) => ({
    write: (id) => spell(things[id]),
    read: (word) => things.find((thing) => spell(thing) === word)?.id ?? null,
  });
  return {
    why: number(machine.firstWriter, machine.length - 1),
    token: number(0, machine.length - 1),
    node: among(machine.nodes, (node) => node.name),
    head: among(machine.heads, (head) => `${head.layer}.${head.head}`),
    slot: number(0, machine.top),
    step: { ...number(0, machine.top + 1), name: "moment" }, // the paper beside it has a `step`
    part: number(0, PARTS.length - 1),
  };
}

function download(name, svg) {
  const href = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}
