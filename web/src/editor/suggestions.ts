/**
 * The list of suggestions. One that opens by itself selects nothing and leaves Enter, Tab and the arrows to
 * the text. Only after Ctrl+Space do those keys work on the list, until the word being completed ends.
 */

import {
  acceptCompletion,
  autocompletion,
  closeCompletion,
  completionKeymap,
  completionStatus,
  startCompletion,
} from "@codemirror/autocomplete";
import { Compartment, type Extension, Prec } from "@codemirror/state";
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
  Prec.highest(keymap.of([...requestKeys, { key: "Escape", run: closeCompletion }])),
  mode.of(unrequested),
];
