// Finds every control on show, in Streamlit's own page and inside components, whatever page it is.
// It returns null while a widget or a component has yet to be drawn.
// Each is marked with its place in the list, so that a test can take hold of it.
() => {
  const KINDS = {
    tabs: "[role=tablist]",
    choices: "[data-testid=stButtonGroup], [role=radiogroup]:not([data-testid=stButtonGroup] *)",
    dropdown: "input[role=combobox]",
    select: "select",
    slider: "input[type=range]",
    switch: "label:has(input[type=checkbox])",
    number: "input[type=number]",
    text: "input[type=text]:not([role=combobox]), textarea",
    toggle: "button:is([aria-expanded], [aria-pressed]):not([data-testid], [data-testid] *)",
    guess: ".st-key-lesson-card button",
  };
  const parts = [...document.querySelectorAll("[data-testid=stSidebarUserContent], [data-testid=stMain]")];
  const within = (root) => [...root.querySelectorAll("*")].flatMap((e) => [e, ...(e.shadowRoot ? within(e.shadowRoot) : [])]);
  const elements = parts.flatMap(within);
  const isEmpty = (root) => root.querySelectorAll(":not(style)").length < 3;
  const isLoading = (e) => e.matches("[data-testid=stSkeleton]") || (e.shadowRoot?.querySelector("style") && isEmpty(e.shadowRoot));
  if (!parts.length || elements.some(isLoading)) return null;
  const isOn = (e) => e.matches(":checked, [aria-checked=true], [aria-selected=true], [aria-pressed=true], [aria-expanded=true]");
  const nameOf = (e) => e.ariaLabel ?? e.querySelector("[aria-label]")?.ariaLabel ?? e.textContent;

  const controls = [];
  for (const element of elements) {
    element.removeAttribute("data-control");
    const kind = Object.keys(KINDS).find((each) => element.matches(KINDS[each]));
    if (!kind || !element.checkVisibility() || element.disabled) continue;
    const options = ["tabs", "choices"].includes(kind) ? [...element.querySelectorAll("[role=tab], button, input")] : [];
    const names = { tabs: element.textContent, toggle: element.className, guess: document.querySelector("h3")?.textContent };
    element.dataset.control = controls.length;
    controls.push({
      kind,
      name: names[kind] ?? nameOf(element),
      inSidebar: parts.length > 1 && parts[0].contains(element),
      value: options.length ? options.map(isOn)
        : kind === "switch" ? isOn(element.querySelector("input"))
        : kind === "toggle" ? isOn(element)
        : element.value,
    });
  }
  const SAID = "[data-testid=stMarkdown], [data-testid=stAlert], .counter, .caption, .title, .prompt";
  return { controls, said: elements.filter((e) => e.matches(SAID) && e.checkVisibility()).map((e) => e.textContent) };
}
