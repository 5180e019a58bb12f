// The parts of CodeMirror that ../editor.js uses. `npm install && npm run build` bundles them.
import { acceptCompletion, autocompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import { HighlightStyle, bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { Compartment, EditorState } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";

globalThis.codeMirror = {
  acceptCompletion, autocompletion, defaultKeymap, history, historyKeymap,
  indentWithTab, pythonLanguage, HighlightStyle, bracketMatching,
  indentOnInput, indentUnit, syntaxHighlighting, Compartment, EditorState, Decoration, EditorView,
  keymap, lineNumbers, tags,
};
dispatchEvent(new Event("codemirror-loaded"));
