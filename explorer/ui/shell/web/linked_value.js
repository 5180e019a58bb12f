// Goes before the script of every component that keeps a value in the link. See link.py.

function showLink(parameters, newEntry, state = history.state) {
  // The server takes a bare + between two digits for a plus sign, as whoever typed it meant.
  const query = String(parameters).replace(/(\d)\+(?=\d)/g, "$1%20");
  history[newEntry ? "pushState" : "replaceState"](state, "", `${location.pathname}?${query}`);
}

// The selection follows the visitor through the menu, from one page that shows it to the next.
// Returns what the last such page had, if that was about the same thing.
const SELECTION = ["node", "token"];
function followMenu(name, element, about) {
  const left = (globalThis.selectionLeft ??= {});
  function leave({ target }) {
    if (!element.isConnected) removeEventListener("click", leave, { capture: true });
    else if (target.closest?.('a[href*="via=menu"]')) left[name] = { about, value: new URLSearchParams(location.search).get(name) };
  }
  addEventListener("click", leave, { capture: true });
  const brought = left[name];
  delete left[name];
  return brought?.about === about ? brought.value : null;
}

// A value that only the browser uses, so that changing it costs no rerun. While `element` is on
// the page, `show` is called with it or with null: at once, and when Back or Forward changes it.
// A value belongs to the picture that `about` names, and another picture starts without one.
// Returns the function that writes it, or takes it out if given null. That function says whether
// it has made a new step for Back, which `replace` prevents.
globalThis.linkedValue = (name, element, show, about = "") => {
  const page = location.pathname;
  const inAddress = () => new URLSearchParams(location.search).get(name);
  const owner = () => history.state?.[name] ?? { about };
  let held;

  function put(value, newEntry, note) {
    const parameters = new URLSearchParams(location.search);
    if (value === null) parameters.delete(name);
    else parameters.set(name, value);
    showLink(parameters, newEntry, { ...history.state, [name]: note });
  }
  function write(value, { replace = false } = {}) {
    if (location.pathname !== page) return false;
    held = value === null ? null : String(value);
    const isNewStep = !replace && held !== inAddress();
    put(held, isNewStep, { about });
    return isNewStep;
  }
  function open(brought = null) {
    const before = held;
    if (owner().about === about) write(inAddress() ?? owner().setAside ?? brought, { replace: true });
    else held ??= null;
    if (held !== before) show(held);
  }
  function moved() {
    if (!element.isConnected) removeEventListener("popstate", moved);
    else if (location.pathname === page) open();
  }

  // After Back, the last picture may be drawn once more before the value's own picture arrives.
  if (owner().about !== about && inAddress() !== null) put(null, false, { ...owner(), setAside: inAddress() });
  addEventListener("popstate", moved);
  open(SELECTION.includes(name) ? followMenu(name, element, about) : null);
  return write;
};
