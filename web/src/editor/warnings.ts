/** Underlines syntax errors and undefined names, and spells one out below the code. */

import { type Diagnostic, forEachDiagnostic, linter } from "@codemirror/lint";
import type { EditorState, Extension } from "@codemirror/state";
import { type EditorView, keymap, type Panel, showPanel } from "@codemirror/view";

export type Warning = Pick<Diagnostic, "from" | "to" | "message">;
export type Check = (code: string) => Promise<Warning[]>;

/** A run waits for a check that has begun, so a longer file is not checked. */
const MAX_LENGTH = 50_000;
const DELAY_MS = 600;

export function warnings(check: Check): Extension {
  let last: Promise<unknown> = Promise.resolve();
  const source = (view: EditorView) => {
    const { doc } = view.state;
    // While Python is busy, only the newest text waits for it.
    const found = last.then(() =>
      view.state.doc === doc && doc.length <= MAX_LENGTH ? check(doc.toString()) : [],
    );
    last = found.catch(() => {});
    return found.then(
      (all) => all.map((warning): Diagnostic => ({ ...warning, severity: "error" })),
      () => [],
    );
  };
  return [
    linter(source, { delay: DELAY_MS }),
    showPanel.of(messagePanel),
    keymap.of([{ key: "F8", run: goToNext }]),
  ];
}

function warningsIn(state: EditorState): Warning[] {
  const all: Warning[] = [];
  forEachDiagnostic(state, ({ message }, from, to) => all.push({ from, to, message }));
  return all;
}

/** The one at the cursor, or else on its line, or else the first. */
function nearest(state: EditorState): Warning | undefined {
  const [all, { head }] = [warningsIn(state), state.selection.main];
  const line = state.doc.lineAt(head);
  const within = (start: number, end: number) => all.find(({ from, to }) => from <= end && to >= start);
  return within(head, head) ?? within(line.from, line.to) ?? all[0];
}

function goTo(view: EditorView, warning: Warning | undefined): boolean {
  if (warning) view.dispatch({ selection: { anchor: warning.from }, scrollIntoView: true });
  view.focus();
  return warning !== undefined;
}

function goToNext(view: EditorView): boolean {
  const all = warningsIn(view.state);
  return goTo(view, all.find(({ from }) => from > view.state.selection.main.head) ?? all[0]);
}

/** A tooltip needs a pointer that hovers. This also serves a finger, a keyboard and a screen reader. */
function messagePanel(view: EditorView): Panel {
  const dom = Object.assign(document.createElement("div"), { className: "cm-warning", ariaLive: "polite" });
  const button = Object.assign(document.createElement("button"), { type: "button", tabIndex: -1 });
  button.onclick = () => {
    const shown = nearest(view.state);
    if (shown?.from === view.state.selection.main.head) goToNext(view);
    else goTo(view, shown);
  };
  return {
    dom,
    update({ state }) {
      const warning = nearest(state);
      if (!warning) return button.remove();
      const others = warningsIn(state).length - 1;
      const text = `Line ${state.doc.lineAt(warning.from).number}: ${warning.message}`;
      const whole = others ? `${text} (${others} more)` : text;
      if (button.textContent !== whole) button.textContent = whole;
      if (!button.isConnected) dom.append(button);
    },
  };
}
