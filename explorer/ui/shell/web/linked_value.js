// Goes before the script of every component that keeps a value in the link. See link.py.

function showLink(parameters, newEntry, state = history.state) {
  // The server takes a bare + between two digits for a plus sign, as whoever typed it meant.
  const query = String(parameters).replace(/(\d)\+(?=\d)/g, "$1%20");
  history[newEntry ? "pushState" : "replaceState"](state, "", `${location.pathname}?${query}`);
}

// A value that only the browser uses, so that changing it costs no rerun. `show` is called with
// it, or with null, at once and when Back or Forward changes it, for as long as `element` is on the page.
// A value belongs to the picture that `about` names, and another picture starts without one.
// Returns the function that writes it. Null takes it out. It says whether it made a
// new step for Back, which `replace` prevents.
globalThis.linkedValue = (name, element, show, about = "") => {
  const page = location.pathname;
  let held;
  const read = () => new URLSearchParams(location.search).get(name);
  const isOurs = () => (history.state?.[name] ?? about) === about;
  function write(value, { replace = false } = {}) {
    const parameters = new URLSearchParams(location.search);
    held = value === null ? null : String(value);
    const changed = held !== read();
    if (held === null) parameters.delete(name);
    else parameters.set(name, held);
    if (location.pathname !== page) return false;
    showLink(parameters, changed && !replace, { ...history.state, [name]: about });
    return changed && !replace;
  }
  function moved() {
    if (!element.isConnected) removeEventListener("popstate", moved);
    else if (location.pathname === page && isOurs() && read() !== held) show((held = read()));
  }
  addEventListener("popstate", moved);
  write(isOurs() ? read() : null, { replace: true });
  show(held);
  return write;
};
