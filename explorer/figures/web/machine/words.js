// Numbers, names and the sentence under the controls.

// Only an exact whole number is shown as one, so that damage is never hidden.
function numberText(number, digits = 4) {
  const size = Math.abs(number);
  const whole = Number.isInteger(number) && size < 1e9;
  const text =
    whole || !Number.isFinite(number)
      ? String(number)
      : size >= 1e9 || size < 1e-4
        ? number.toExponential(2)
        : String(+number.toPrecision(Math.max(digits, Math.ceil(Math.log10(size)))));
  return (whole || !/^-?\d+$/.test(text) ? text : `≈${text}`).replaceAll("-", "−").replace("e+", "e");
}

const withCommas = (number) => String(number).replace(/\B(?=(\d{3})+$)/g, ",");
const counted = (number, noun) => `${withCommas(number)} ${noun}${number === 1 ? "" : "s"}`;
const percent = (share) => `${+(100 * share).toPrecision(share > 0.99 ? 4 : 2)}%`;
const tokenText = (token) => ({ "<s>": "start", "</s>": "end", " ": "␣" })[token] ?? token;
const quotedToken = (token) =>
  token === "<s>" || token === "</s>" ? `the ${tokenText(token)} token` : `“${tokenText(token)}”`;
const slotName = (slot) =>
  slot ? `layer ${layerOf(slot)} ${isAttention(slot) ? "attention" : "MLP"}` : "the embedding";
const capital = (text) => text[0].toUpperCase() + text.slice(1);

// Names often differ only at the end, so it is the middle that goes.
function shortened(text, most) {
  const [letters, kept] = [[...text], Math.floor((most - 1) / 2)];
  return letters.length > most ? `${letters.slice(0, kept).join("").trimEnd()}…${letters.slice(-kept).join("")}` : text;
}

function listed(things, most = 4) {
  const shown = things.length > most ? [...things.slice(0, most - 1), `${things.length - most + 1} more`] : things;
  return shown.length > 1 ? `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}` : shown.join("");
}

function nameOf(machine, node, token) {
  const chosen = node.id === machine.output && machine.vocabulary[machine.value(node.id, token)];
  return chosen ? `${node.name}: the id of ${quotedToken(chosen)}` : node.name;
}

const stated = (machine, node, token) => `${node.name} = ${numberText(machine.value(node.id, token))}`;

function whySentence(machine, why, hasPanel) {
  const what = why.node && why.node.id !== machine.output ? capital(stated(machine, why.node, why.token)) : null;
  const choice = machine.writtenAt(why.token) && `Writing ${quotedToken(machine.writtenAt(why.token))}`;
  if (!why.node)
    return `${choice}: each arrow is at least ${percent(STRONG_SHARE)} of a head’s attention. That shows where it looked. Patching shows what mattered.`;
  if (!why.slot) return `${what} is looked up from the token alone.`;
  const values = withCommas(machine.nodes.length * (why.token + 1));
  return `${what ?? choice ?? "This choice"} took ${withCommas(why.lit.size)} of the ${values} values worked out so far. Follow the arrows up from the tokens${hasPanel ? ", and pick a value to see its sum" : ""}.`;
}

function stepSentence(machine, why, slot) {
  const { token } = why;
  const isFirst = token === machine.firstWriter;
  if (slot > machine.top) {
    const next =
      token === machine.length - 1
        ? "The answer is complete."
        : "It joins the text at the bottom, and the same layers run again.";
    return `The top of the stream gives every possible token a score, and ${quotedToken(machine.writtenAt(token))} wins. ${next}`;
  }
  if (!slot) {
    const start = `a list of ${machine.hidden} numbers, the start of its residual stream`;
    return isFirst
      ? `The problem is cut into tokens. Each is looked up as ${start}.`
      : `The new token, ${quotedToken(machine.tokens[token])}, becomes ${start}. The earlier streams are finished, and can only be read.`;
  }
  const where = capital(slotName(slot));
  if (!why.node) {
    return isAttention(slot)
      ? `${where}: ${counted(machine.headsIn(slot).length, "head")} each copy a blend of the earlier tokens’ streams into this one.`
      : `${where}: ${counted(machine.neurons[layerOf(slot) - 1], "neuron")} read this token’s stream alone, and add to it.`;
  }
  const lit = [...why.lit.values()].filter(({ node, flows }) => flows && node.slot === slot);
  const here = Math.max(...lit.map((each) => each.token));
  const families = familiesOf(
    machine,
    lit.filter((each) => each.token === here).map(({ node }) => node),
  );
  const numbers = (nodes) => nodes.map(({ id }) => numberText(machine.value(id, here))).join(" ");
  const values = listed(
    families.map(
      (nodes) => `‹${labelsOf(machine, nodes, here).find((label) => label.length < 42)}› = ${numbers(nodes)}`,
    ),
    3,
  );
  const at = quotedToken(machine.tokens[here]);
  if (!isAttention(slot)) return `${where}: neurons read the stream of ${at}, and add ${values}.`;
  const sources = [...why.arrows.values()]
    .filter((arrow) => arrow.head.slot === slot && arrow.token === here)
    .sort((one, other) => one.first - other.first);
  const named = new Map(
    sources.map(({ first, last }) => [
      `${first} ${last}`,
      last > first
        ? counted(last - first + 1, "token")
        : first === here
          ? "itself"
          : quotedToken(machine.tokens[first]),
    ]),
  );
  return `${where}: ${at} looks at ${listed([...named.values()])}, and copies ${values}.`;
}

function patchSentence(machine, position) {
  const what = position === null ? "the answer" : `the choice of ${quotedToken(machine.writtenAt(position))}`;
  return `One vector at a time is taken from the run on ${machine.donor.slice(1).join("")} instead. A marked place changes ${what}, and shows the first token that is written differently.`;
}

function sentenceOf(machine, { state, why }, hasPanel) {
  if (state.part !== null) return PARTS[state.part].sentence(machine);
  if (machine.donor) return patchSentence(machine, state.why);
  if (state.step !== null) return stepSentence(machine, why, state.step);
  if (why) return whySentence(machine, why, hasPanel);
  return `Each token’s stream rises through the same ${counted(machine.layers, "layer")}, and the top of the last stream chooses the next token. Pick a written token to ask why.`;
}

// For someone who has met none of them.
const PARTS = [
  {
    name: "Tokens",
    sentence: () =>
      "A transformer reads text in pieces called tokens. Here each is one symbol, and a start token comes first.",
  },
  {
    name: "Residual stream",
    sentence: (machine) =>
      `Each token becomes a list of ${machine.hidden} numbers, which is carried up through ${machine.layers} layers. This is its residual stream. Layers can only add to it.`,
  },
  {
    name: "Attention",
    sentence: () =>
      "In each layer, attention lets a token copy numbers from the streams of earlier tokens. It is the only way that anything moves sideways.",
  },
  {
    name: "MLP",
    sentence: () =>
      "Then the layer’s MLP, a row of neurons, reads one stream, does some arithmetic and adds the result back. It never sees another token.",
  },
  {
    name: "Next token",
    sentence: () =>
      "The top of the last stream chooses the next token. That joins the text at the bottom, and everything runs again.",
  },
];
