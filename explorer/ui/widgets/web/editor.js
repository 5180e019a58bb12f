// CodeMirror, holding one text at a time. See editor.py for how it and the server agree.

const PAUSE_MS = 100; // in the typing, before the text is sent
const RESEND_MS = [5_000, 30_000]; // the first wait for a reply, and the longest
const COLOURS = {
  keyword: "light-dark(#9c2f8f, #e59ad8)",
  string: "light-dark(#0a6e50, #63d2ac)",
  number: "light-dark(#a34a00, #f0b35e)",
  comment: "light-dark(#5b6775, #9aa7b5)",
  call: "light-dark(#0b63b6, #7db8f2)",
};

class Editor {
  constructor(cm, parent) {
    Object.assign(this, { cm, marks: new cm.Compartment() });
    this.view = new cm.EditorView({ parent: parent.appendChild(document.createElement("div")), root: parent });
  }

  show({ data, setStateValue }) {
    Object.assign(this, { setStateValue, longest: data.longest });
    if (data.slot !== this.latest?.slot) this.open(data);
    if (data.edited > this.latest.edited) {
      const changes = { from: 0, to: this.view.state.doc.length, insert: data.text };
      this.latest = { slot: data.slot, text: data.text, edited: data.edited };
      this.view.dispatch({ changes, userEvent: "server" });
    }
    const { host } = this.view.root;
    const above = host.getBoundingClientRect().top + (host.closest(".stMain")?.scrollTop ?? 0);
    host.style.setProperty("--above", `${above}px`);
    if (data.edited !== this.latest.edited) return; // it is about an older text
    clearTimeout(this.resend);
    this.mark(data.line);
  }

  open({ slot, text, edited, words }) {
    this.flush();
    const kept = JSON.parse(sessionStorage.getItem(`edit:${slot}`));
    const isUnheard = kept?.edited > edited; // the tab was reloaded, or the server was down
    this.latest = isUnheard ? kept : { slot, text, edited };
    this.view.setState(this.cm.EditorState.create({ doc: this.latest.text, extensions: this.extensions(words) }));
    if (isUnheard) this.send();
  }

  changed({ docChanged, state, transactions }) {
    if (!docChanged || transactions.some((each) => each.isUserEvent("server"))) return;
    const { slot, edited } = this.latest;
    this.latest = { slot, text: state.doc.sliceString(0, this.longest), edited: Math.max(Date.now(), edited + 1) };
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.flush(), PAUSE_MS);
    sessionStorage.setItem(`edit:${slot}`, JSON.stringify(this.latest));
  }

  flush() {
    if (!this.timer) return;
    this.timer = clearTimeout(this.timer);
    this.send();
  }

  // Streamlit drops what is sent while the server is away, so it is sent until it is answered.
  send(wait = RESEND_MS[0]) {
    if (!this.view.dom.isConnected) return;
    this.setStateValue("edit", this.latest);
    clearTimeout(this.resend);
    this.resend = setTimeout(() => this.send(Math.min(2 * wait, RESEND_MS[1])), wait);
  }

  mark(number) {
    const { Decoration, EditorView } = this.cm;
    const { doc } = this.view.state;
    const lines = number ? [doc.line(Math.min(number, doc.lines))] : [];
    const marked = Decoration.set(lines.map(({ from }) => Decoration.line({ class: "mistake" }).range(from)));
    // Through a function, so that typing never leaves a mark beyond the end of the text.
    const decorations = (view) => (view.state.doc === doc ? marked : Decoration.none);
    this.view.dispatch({ effects: this.marks.reconfigure(EditorView.decorations.of(decorations)) });
  }

  extensions(words) {
    const { cm } = this;
    const { tags } = cm;
    const style = cm.HighlightStyle.define([
      { tag: [tags.keyword, tags.bool, tags.null], color: COLOURS.keyword },
      { tag: tags.string, color: COLOURS.string },
      { tag: tags.number, color: COLOURS.number },
      { tag: tags.comment, color: COLOURS.comment },
      { tag: [tags.variableName, tags.propertyName].map(tags.function), color: COLOURS.call },
    ]);
    const afterDot = (context) => {
      const typed = context.matchBefore(/\b(g|prompt)\.\w*/);
      const owner = typed?.text.split(".")[0];
      return typed && { from: typed.from + owner.length + 1, options: words[owner].map((label) => ({ label })) };
    };
    return [
      cm.lineNumbers(),
      cm.history(),
      cm.pythonLanguage,
      cm.syntaxHighlighting(style),
      cm.bracketMatching(),
      cm.indentOnInput(),
      cm.indentUnit.of("    "),
      cm.autocompletion({ override: [afterDot], icons: false }),
      cm.keymap.of([
        { key: "Mod-Enter", run: () => !this.flush() }, // the page's Check button takes it from there
        { key: "Tab", run: cm.acceptCompletion },
        cm.indentWithTab,
        ...cm.defaultKeymap,
        ...cm.historyKeymap,
      ]),
      cm.EditorView.lineWrapping,
      cm.EditorView.contentAttributes.of({ "aria-label": "Program", "aria-description": "Escape, then Tab, leaves the editor." }),
      cm.EditorView.updateListener.of((update) => this.changed(update)),
      cm.EditorView.domEventObservers({ blur: () => this.flush() }),
      this.marks.of([]),
    ];
  }
}

export default function (component) {
  const parent = component.parentElement;
  parent.latest = component;
  const show = () => (parent.editor ??= new Editor(globalThis.codeMirror, parent)).show(parent.latest);
  if (globalThis.codeMirror) show();
  else addEventListener("codemirror-loaded", show, { once: true });
}
