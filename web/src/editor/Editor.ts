/**
 * CodeMirror, set up for Python. It adds no closing bracket or quote: whether one is wanted depends on what
 * is typed next, and a wrong guess breaks the code.
 */

import { history, historyKeymap, isolateHistory, standardKeymap, undo } from "@codemirror/commands";
import { python, pythonLanguage } from "@codemirror/lang-python";
import { bracketMatching, syntaxHighlighting } from "@codemirror/language";
import { Annotation, EditorState, StateEffect } from "@codemirror/state";
import {
  drawSelection,
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { completeNames } from "./completion.ts";
import { type Fault, faultMark, setFault } from "./faultMark.ts";
import { highlighter } from "./highlight.tsx";
import { indentation } from "./indentation.ts";
import { keys } from "./keys.ts";
import { suggestions } from "./suggestions.ts";
import { type Check, warnings } from "./warnings.ts";
import "./editor.css";

export interface EditorOptions {
  label: string;
  code: string;
  /** Without it, the text is read-only. */
  onEdit?: (code: string) => void;
  /** For text that is not Python. */
  plain?: boolean;
  /** Code whose names are in scope here too. */
  companion?: () => string;
}

const mirrored = Annotation.define<true>();

export class Editor {
  private readonly view: EditorView;

  constructor(parent: HTMLElement, { label, code, onEdit, plain, companion = () => "" }: EditorOptions) {
    const writingPython = [
      // Of the extensions that bind a key, the first is asked first.
      suggestions,
      indentation,
      keys,
      pythonLanguage.data.of({ autocomplete: completeNames(companion) }),
      EditorView.contentAttributes.of({ "aria-describedby": "editor-help" }),
    ];
    // With no keyboard on a phone.
    const readOnly = [EditorState.readOnly.of(true), EditorView.contentAttributes.of({ inputmode: "none" })];
    const extensions = [
      onEdit && !plain ? writingPython : keymap.of([...standardKeymap, ...historyKeymap]),
      onEdit ? [] : readOnly,
      lineNumbers(),
      highlightActiveLine(),
      highlightActiveLineGutter(),
      highlightSpecialChars(),
      drawSelection(),
      history(),
      plain ? [] : [python(), syntaxHighlighting(highlighter), bracketMatching()],
      faultMark,
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      EditorView.updateListener.of(({ docChanged, transactions }) => {
        if (docChanged && !transactions.some((change) => change.annotation(mirrored))) onEdit?.(this.code);
      }),
    ];
    this.view = new EditorView({ parent, doc: code, extensions });
    this.view.setTabFocusMode(true);
  }

  get code(): string {
    return this.view.state.doc.toString();
  }

  /** An edit like any other: it is reported, and can be undone. */
  replace(code: string): void {
    const changes = { from: 0, to: this.view.state.doc.length, insert: code };
    this.view.dispatch({ changes, annotations: isolateHistory.of("full") });
  }

  undo(): void {
    undo(this.view);
  }

  /** Shows what was typed elsewhere. Only the part that differs is changed, so the cursor stays put. */
  mirror(code: string): void {
    const old = this.code;
    const shorter = Math.min(old.length, code.length);
    let [head, tail] = [0, 0];
    while (head < shorter && old[head] === code[head]) head++;
    while (head + tail < shorter && old.at(-1 - tail) === code.at(-1 - tail)) tail++;
    const changes = { from: head, to: old.length - tail, insert: code.slice(head, code.length - tail) };
    this.view.dispatch({ changes, annotations: mirrored.of(true) });
  }

  /** From now on, `check` is asked about the code whenever typing pauses. */
  showWarnings(check: Check): void {
    this.view.dispatch({ effects: StateEffect.appendConfig.of(warnings(check)) });
  }

  markFault(fault: Fault | null): void {
    const { view } = this;
    view.dispatch({ effects: setFault.of(fault) });
    if (!fault) return;
    // Not CodeMirror's scrollIntoView, which on a phone would take the page away from the results.
    const { top } = view.lineBlockAt(view.state.doc.line(Math.min(fault.line, view.state.doc.lines)).from);
    const { scrollTop, clientHeight } = view.scrollDOM;
    const inSight = top >= scrollTop && top < scrollTop + clientHeight - 3 * view.defaultLineHeight;
    if (!inSight) view.scrollDOM.scrollTop = top - clientHeight / 3;
  }

  /** Takes the focus, and moves to a line if one is given. */
  focus(line?: number): void {
    const { doc, selection } = this.view.state;
    const anchor = line ? doc.line(Math.min(line, doc.lines)).to : selection.main.head;
    this.view.focus();
    this.view.dispatch({ selection: { anchor }, scrollIntoView: true });
  }

  destroy(): void {
    this.view.destroy();
  }
}
