// A text box is replaced when the server has another text for it, such as a wider example.
// Whoever is typing in it at that moment goes on in the new one.

function keepDrafts() {
  let box;
  const watcher = new MutationObserver(() => {
    if (box.isConnected) return;
    const heir = [...document.querySelectorAll(box.localName)].find((each) => each.ariaLabel === box.ariaLabel);
    if (!heir) return;
    const { value, selectionStart, selectionEnd } = box;
    heir.focus();
    // React ignores a plain assignment.
    Object.getOwnPropertyDescriptor(Object.getPrototypeOf(heir), "value").set.call(heir, value);
    heir.dispatchEvent(new Event("input", { bubbles: true }));
    heir.setSelectionRange(selectionStart, selectionEnd);
  });
  addEventListener("input", ({ target }) => {
    if (!target.matches(":is([data-testid=stTextInput], [data-testid=stTextArea]) *")) return;
    box = target;
    watcher.observe(document.body, { childList: true, subtree: true });
  });
  // Either of these sends the text, and removing the box may count as leaving it.
  addEventListener("keydown", ({ key }) => key === "Enter" && watcher.disconnect(), { capture: true });
  addEventListener("focusout", ({ target }) => setTimeout(() => target === box && box.isConnected && watcher.disconnect()));
  addEventListener("popstate", () => watcher.disconnect());
  return true;
}

globalThis.draftsAreKept ??= keepDrafts();
