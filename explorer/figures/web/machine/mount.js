// Puts the picture on a page. Everything after that happens here, with no server.

const STEP_MS = 2200;

function build(root, machine, options) {
  root.innerHTML = joined(
    tag("div", { class: "toolbar" }, toolbarOf(machine, options)),
    tag("p", { class: "sentence", "aria-live": "polite" }),
    tag("div", { class: "picture" }),
    !options.small && tag("section", { class: "panel", "aria-label": "Details", tabindex: 0 }),
  );
  const [tape, sentence, picture, panel, playButton] = [".tape", ".sentence", ".picture", ".panel", ".play"].map(
    (name) => root.querySelector(name),
  );
  const ruler = document.createElement("canvas").getContext("2d");
  const opening = { ...NOTHING_CHOSEN, ...options.chosen, part: options.parts ? 0 : null };
  const [state, keep] = [{ ...opening }, {}];
  let [scene, timer, widths] = [null, null, new Map()];

  function measure(content, size) {
    if (!widths.has(content)) {
      ruler.font = `100px ${getComputedStyle(root).fontFamily}`;
      widths.set(content, ruler.measureText(content).width / 100);
    }
    return widths.get(content) * size;
  }

  function draw() {
    if (!picture.clientWidth) return;
    const focused = root.getRootNode().activeElement;
    const [focusedIn, before] = [[picture, panel].find((part) => part?.contains(focused)), scene];
    const chosen = { ...state, step: state.why === null ? null : state.step, part: options.parts ? state.part : null };
    scene = sceneOf(machine, chosen, picture.clientWidth, options.height ?? 470, measure);
    const { layout, selected } = scene;
    picture.innerHTML = tag(
      "svg",
      {
        width: layout.width,
        height: layout.height,
        "font-size": TYPE_SIZE,
        role: "group",
        "aria-label": `Inside ${machine.name}: tokens across, layers up`,
      },
      pictureOf(machine, scene),
    ).text;
    sentence.textContent =
      (!panel && selected.node?.slot
        ? `${capital(stated(machine, selected.node, selected.token))}, from ${shortened(selected.node.formula, 110)}`
        : sentenceOf(machine, scene, Boolean(panel))) + machine.damage.map((what) => ` Damaged: ${what}.`).join("");
    if (panel) panel.innerHTML = joined(panelOf(machine, scene));
    if (scene.focus !== before?.focus || scene.why !== before?.why)
      picture.scrollLeft = layout.byToken[scene.focus].x + layout.rootRoom - picture.clientWidth;
    for (const fresh of picture.querySelectorAll(`[data-slot="${chosen.step}"]`)) fresh.classList.add("fresh");

    const current = tape.querySelector(
      options.parts ? `[data-pick='{"part":${state.part}}']` : `[data-pick='{"why":${state.why}}']`,
    );
    tape.querySelector('[aria-pressed="true"]')?.setAttribute("aria-pressed", false);
    current.ariaPressed = true;
    if (!tape.contains(focused)) makeTabStop(tape, current);
    if (state.why !== before?.state.why) tape.scrollLeft = current.offsetLeft - tape.clientWidth / 2;
    // The Tab key arrives at what is picked, or else at the top of the story.
    const stops = stopsIn(picture).filter((each) => !("why" in JSON.parse(each.dataset.pick)));
    const isFocused = (each) => each.dataset.pick === focused?.dataset?.pick;
    const stop =
      stops.find((each) => each.ariaPressed === "true") ??
      stops.find(isFocused) ??
      stops.findLast((each) => each.closest(".strip")) ??
      stops[0];
    makeTabStop(picture, stop);
    if (focusedIn === picture) stop?.focus({ preventScroll: true });
    else if (focusedIn)
      (panel.querySelector(`[data-keep="${focused.dataset.keep}"]:enabled`) ?? panel).focus({ preventScroll: true });
  }
  const stopsIn = (group) => [...group.querySelectorAll("[data-pick]")];

  function show(changes, replace = false) {
    Object.assign(state, changes);
    draw();
    for (const [key, write] of Object.entries(keep)) replace = write(state[key], replace) || replace; // one step for Back
  }

  function choose({ window: isWindow, ...pick }) {
    const cleared = { node: null, head: null, slot: null, step: null };
    setTimer(null);
    if ("why" in pick) show({ ...cleared, token: null, ...pick });
    else show({ ...cleared, ...(isWindow && { why: null }), ...pick });
    if (panel) panel.scrollTop = 0;
    const isBelow = panel && panel.offsetTop > picture.offsetTop;
    if (isBelow && ["node", "head", "slot"].some((key) => key in pick))
      panel.scrollIntoView({ block: "nearest", behavior: "smooth" });
  }

  function setTimer(next) {
    clearTimeout(timer);
    timer = next;
    if (playButton) playButton.textContent = playButton.title = playButton.ariaLabel = timer ? "Pause" : "Play";
    sentence.ariaLive = timer ? "off" : "polite"; // every step of an animation would drown a screen reader
  }
  function step(by, isPlaying = false) {
    const next = stepFrom(machine, state, by);
    setTimer(isPlaying && next ? setTimeout(() => root.isConnected && step(1, true), STEP_MS) : null);
    show({ ...NOTHING_CHOSEN, ...(next ?? (by < 0 && { why: state.why, step: 0 })) }, isPlaying);
  }
  const actions = {
    play: () => (timer ? setTimer(null) : step(1, true)),
    back: () => step(-1),
    forward: () => step(1),
    save: () => download(`inside-${machine.name}.svg`, slide(machine, scene.state)),
  };

  root.onclick = (event) => {
    const target = event.target.closest("[data-pick], [data-do]");
    if (target?.dataset.do) return actions[target.dataset.do]();
    if (!target) return;
    const pick = JSON.parse(target.dataset.pick);
    if ("slot" in pick && !("token" in pick)) {
      const x = event.clientX - picture.firstChild.getBoundingClientRect().left;
      pick.token =
        scene.layout.columns.find((column) => !column.folded && Math.abs(column.x - x) <= column.width / 2)?.first ??
        scene.selected.token;
    }
    if (panel || !("slot" in pick || "head" in pick)) choose(pick);
  };
  tape.onkeydown = (event) => rove(tape, stopsIn(tape), event);
  picture.onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return rove(picture, stopsIn(picture), event);
    event.preventDefault();
    event.target.dispatchEvent(new MouseEvent("click", { bubbles: true, clientX: -1e6 }));
  };
  root.onkeydown = (event) => {
    const isPicked = [state.node, state.head, state.slot].some((each) => each !== null);
    if (event.key === "Escape") choose(isPicked ? {} : { why: null });
  };

  // In the app, the choices are kept in the link. An offline copy has no link.
  for (const [key, { name = key, read, write }] of globalThis.linkedValue ? Object.entries(spellings(machine)) : []) {
    const take = (word) => {
      state[key] = word === null ? opening[key] : (read(word) ?? (key === "part" ? opening.part : null));
      setTimer(null);
      if (scene) queueMicrotask(draw);
    };
    const about =
      key === "node" || key === "part"
        ? ""
        : key === "token" || key === "why"
          ? machine.tokens.join("")
          : `${machine.name} ${machine.layers} ${machine.tokens.join("")}`;
    const linked = globalThis.linkedValue(name, root, take, about);
    keep[key] = (value, replace) =>
      linked(value === opening[key] ? null : value === null ? "none" : write(value), { replace });
  }
  draw();
  new ResizeObserver(() => picture.clientWidth !== scene?.width && draw()).observe(picture);
  if (document.fonts.status !== "loaded") document.fonts.ready.then(() => ((widths = new Map()), draw()));
}

export default async function mount({ parentElement, data }) {
  // A rerun that changes nothing must not interrupt the viewer.
  const signature = JSON.stringify(data);
  if (parentElement.machineSignature === signature) return;
  parentElement.machineSignature = signature;
  const arrays = await Promise.all(Object.entries(data.arrays).map(async ([name, text]) => [name, await unpack(text)]));
  if (parentElement.machineSignature !== signature) return;
  // Its page has moved on meanwhile, and the link now belongs to another picture.
  if (!parentElement.isConnected) return void delete parentElement.machineSignature;
  parentElement.querySelector(".machine-frame")?.remove();
  const frame = parentElement.appendChild(Object.assign(document.createElement("div"), { className: "machine-frame" }));
  const root = frame.appendChild(
    Object.assign(document.createElement("div"), { className: data.options.small ? "machine small" : "machine" }),
  );
  root.style.setProperty("--written", data.colours.written);
  root.style.setProperty("--height", `${data.options.height ?? 470}px`);
  build(root, new Machine({ ...data, arrays: Object.fromEntries(arrays) }), data.options);
}
