// Builds HTML and SVG as text. Whatever is not itself markup is escaped, so a name stays a name.

class Markup {
  constructor(text) {
    this.text = text;
  }
}

const escaped = (text) =>
  String(text)
    .replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`)
    .replace(/[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|\p{Surrogate}/gu, "\ufffd"); // XML has no such

const isAbsent = (thing) => thing === null || thing === undefined || thing === false;
const joined = (...children) =>
  children
    .flat(Infinity)
    .map((child) => (child instanceof Markup ? child.text : isAbsent(child) ? "" : escaped(child)))
    .join("");

function tag(name, attributes = {}, ...children) {
  const written = Object.entries(attributes)
    .filter(([, value]) => !isAbsent(value))
    .map(([key, value]) => ` ${key}="${escaped(typeof value === "number" ? +value.toFixed(2) : value)}"`);
  return new Markup(`<${name}${written.join("")}>${joined(children)}</${name}>`);
}

// What a click or the Enter key chooses: see `choose` in mount.js.
const picks = (pick) => ({ "data-pick": JSON.stringify(pick) });

const clamp = (number, low, high) => Math.max(low, Math.min(number, high));
const range = (from, below) => Array.from({ length: Math.max(0, below - from) }, (_, index) => from + index);
const total = (numbers) => numbers.reduce((sum, number) => sum + number, 0);

function grouped(things, keyOf) {
  const groups = new Map();
  for (const thing of things) {
    const key = keyOf(thing);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(thing);
  }
  return groups;
}
