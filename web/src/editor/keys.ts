/** The editor's keys: CodeMirror's, with a few changes. */

import { defaultKeymap, historyKeymap, indentLess, indentMore, indentSelection } from "@codemirror/commands";
import type { Extension } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { INDENT } from "./indentation.ts";

function indent(view: EditorView): boolean {
  const { empty, head } = view.state.selection.main;
  const before = view.state.sliceDoc(view.state.doc.lineAt(head).from, head);
  if (!empty || !before.trim()) return indentMore(view);
  view.dispatch(view.state.replaceSelection(INDENT), { userEvent: "input" });
  return true;
}

/** Tab indents only while one is editing: someone who tabs in, or has pressed Escape, tabs out. */
function trackEditing(event: Event, view: EditorView): void {
  const key = event instanceof KeyboardEvent ? event.key : "";
  if (key !== "Tab" && key !== "Shift") view.setTabFocusMode(key === "Escape" || event.type === "blur");
}

export const keys: Extension = [
  keymap.of([
    // The page acts on these. Here they must not also insert a line.
    { key: "Ctrl-Enter", run: () => true },
    { key: "Meta-Enter", run: () => true },
    { key: "Tab", run: indent, shift: indentLess },
    // Its keys are Ctrl+Alt+\, which is how some keyboards type a backslash.
    ...defaultKeymap.filter(({ run }) => run !== indentSelection),
    ...historyKeymap,
  ]),
  EditorView.domEventObservers({
    keydown: trackEditing,
    mousedown: trackEditing,
    beforeinput: trackEditing,
    blur: trackEditing,
  }),
];
