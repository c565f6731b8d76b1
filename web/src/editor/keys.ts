/** The editor's keys, where they differ from CodeMirror's. */

import { acceptCompletion, closeCompletion, selectedCompletion } from "@codemirror/autocomplete";
import { indentLess, indentMore } from "@codemirror/commands";
import { type Extension, Prec } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";

export const INDENT = "    ";

function indent(view: EditorView): boolean {
  const { empty, head } = view.state.selection.main;
  const before = view.state.sliceDoc(view.state.doc.lineAt(head).from, head);
  if (!empty || !before.trim()) return indentMore(view);
  view.dispatch(view.state.replaceSelection(INDENT), { userEvent: "input" });
  return true;
}

/** After a name that is already whole, Enter means a new line. */
function closeNeedlessCompletion(view: EditorView): boolean {
  const { head } = view.state.selection.main;
  const word = view.state.wordAt(head);
  if (word && selectedCompletion(view.state)?.label === view.state.sliceDoc(word.from, head)) {
    closeCompletion(view);
  }
  return false;
}

/** Tab indents only while one is editing: someone who tabs in, or has pressed Escape, tabs out. */
function trackEditing(event: Event, view: EditorView): void {
  const key = event instanceof KeyboardEvent ? event.key : "";
  if (key !== "Tab" && key !== "Shift") view.setTabFocusMode(key === "Escape" || event.type === "blur");
}

export const keys: Extension = [
  Prec.highest(
    keymap.of([
      { key: "Enter", run: closeNeedlessCompletion },
      // The page acts on these. Here they must not also insert a line.
      { key: "Ctrl-Enter", run: () => true },
      { key: "Meta-Enter", run: () => true },
      { key: "Tab", run: (view) => acceptCompletion(view) || indent(view), shift: indentLess },
    ]),
  ),
  EditorView.domEventObservers({
    keydown: trackEditing,
    mousedown: trackEditing,
    beforeinput: trackEditing,
    blur: trackEditing,
  }),
];
