// Writes the server's values into the address bar, and stamps Back and Forward. See link.py.

const STAMP = "via";
const parse = (query) => new URLSearchParams(query);
const same = (one, other) => String(parse(one)) === String(parse(other));

// Streamlit reads the address bar only after Back or Forward, so we make it believe in one more.
function sendAddress(bar) {
  const replace = (query) => history.replaceState(history.state, "", location.pathname + query);
  const unstamped = location.search.replace(new RegExp(`[?&]${STAMP}=[^&]*$`), "");
  bar.awaited = `${unstamped}${unstamped ? "&" : "?"}${STAMP}=history-${Math.random()}`;
  replace(bar.awaited);
  dispatchEvent(new PopStateEvent("popstate"));
  replace(unstamped);
}

function watchHistory() {
  const bar = { awaited: null };
  addEventListener("popstate", (event) => event.isTrusted && sendAddress(bar));
  return bar;
}

export default function ({ data }) {
  const bar = (globalThis.addressBar ??= watchHistory());
  if (bar.session !== data.session) {
    Object.assign(bar, { session: data.session, visit: null });
    // After a restart, the server has begun from the last address that it was sent.
    if (!same(location.search, data.followed)) sendAddress(bar);
  }
  const shown = parse(location.search);
  const awaited = shown.has(STAMP) ? location.search : bar.awaited;
  if (awaited && !same(awaited, data.followed)) return; // it was sent before the visitor moved on

  // Only what the server has changed is written, since components keep values here too.
  const arrived = bar.visit !== data.visit;
  const before = parse(arrived ? data.followed : bar.query);
  const now = parse(data.query);
  const merged = parse();
  for (const name of new Set([...now.keys(), ...shown.keys()])) {
    const changed = JSON.stringify(before.getAll(name)) !== JSON.stringify(now.getAll(name));
    for (const value of (changed ? now : shown).getAll(name)) merged.append(name, value);
  }
  merged.delete(STAMP);
  showLink(merged, !arrived && bar.choices !== data.choices && !same(merged, shown));
  Object.assign(bar, { awaited: null, visit: data.visit, choices: data.choices, query: data.query });
}
