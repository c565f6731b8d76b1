/**
 * The list of suggestions. One that opens by itself selects nothing and leaves Enter, Tab and the arrows to
 * the text. Those keys work on the list after Ctrl+Space, or Down in an unfinished name, until the word ends.
 */

import {
  acceptCompletion,
  autocompletion,
  closeCompletion,
  completionKeymap,
  completionStatus,
  currentCompletions,
  setSelectedCompletion,
  startCompletion,
} from "@codemirror/autocomplete";
import { syntaxTree } from "@codemirror/language";
import { Compartment, type EditorState, type Extension, Prec } from "@codemirror/state";
import { EditorView, keymap, type ViewUpdate } from "@codemirror/view";
import { NAME } from "./completion.ts";

const mode = new Compartment();

const unrequested: Extension = autocompletion({ icons: false, selectOnOpen: false, defaultKeymap: false });

const requested: Extension = [
  autocompletion({ icons: false, interactionDelay: 0 }),
  Prec.highest(keymap.of([{ key: "Tab", run: acceptCompletion }])),
  EditorView.updateListener.of(endRequest),
];

function request(view: EditorView): boolean {
  startCompletion(view);
  view.dispatch({ effects: mode.reconfigure(requested) });
  return true;
}

function stepIntoList(view: EditorView): boolean {
  const { state } = view;
  if (mode.get(state) === requested || currentCompletions(state).length === 0 || isWholeWord(state))
    return false;
  view.dispatch({ effects: [mode.reconfigure(requested), setSelectedCompletion(0)] });
  return true;
}

/** After a keyword, or a name that is in the list or elsewhere in the text, Down means the next line. */
function isWholeWord(state: EditorState): boolean {
  const { head } = state.selection.main;
  const word = state.sliceDoc(state.wordAt(head)?.from ?? head, head);
  if (!word) return false;
  if (!syntaxTree(state).resolveInner(head, -1).name.endsWith("Name")) return true;
  const uses = state.doc
    .toString()
    .split(/[^\p{L}\p{N}_]+/u)
    .filter((other) => other === word);
  return uses.length > 1 || currentCompletions(state).some(({ label }) => label === word);
}

function endRequest({ view, state, changes }: ViewUpdate): void {
  let typed = "";
  changes.iterChanges((_fromOld, _toOld, _from, _to, inserted) => {
    typed += inserted;
  });
  if (completionStatus(state) !== null && NAME.test(typed)) return;
  view.dispatch({ effects: mode.reconfigure(unrequested) });
  closeCompletion(view);
}

const requestKeys = completionKeymap
  .filter(({ run }) => run === startCompletion)
  .map((binding) => ({ ...binding, run: request }));

export const suggestions: Extension = [
  Prec.highest(
    keymap.of([
      ...requestKeys,
      { key: "ArrowDown", run: stepIntoList },
      { key: "Escape", run: closeCompletion },
    ]),
  ),
  mode.of(unrequested),
];
