/**
 * Automatic indentation. In Python it is part of the meaning, so the editor indents new lines and moves no
 * line that could be right where it is. CodeMirror's `indentOnInput` and its Enter key both do.
 */

import { insertNewlineAndIndent } from "@codemirror/commands";
import { indentUnit } from "@codemirror/language";
import { EditorState, type Extension, type Line, type Text } from "@codemirror/state";
import { type EditorView, keymap } from "@codemirror/view";

export const INDENT = "    ";

/** Each clause as typed up to its colon, and the lines that open a block which it can follow. */
const CLAUSES: [clause: RegExp, follows: RegExp][] = [
  [/^\s+elif\b.*:$/, /^\s*(if|elif)\b/],
  [/^\s+else:$/, /^\s*(if|elif|for|while|except)\b/],
  [/^\s+except\b.*:$/, /^\s*(try|except)\b/],
  [/^\s+finally:$/, /^\s*(try|except|else)\b/],
];
/** The first or last line of a compound statement's header. */
const HEADER = /^\s*(if|elif|else|for|while|try|except|async)\b|:\s*(#.*)?$/;

/** The number of spaces or tabs before the text, or -1 in a blank line. */
function depth(line: Line): number {
  return line.text.search(/\S/);
}

/** The nearest line of code above `line` that is indented by at most `limit`. */
function codeAbove(doc: Text, line: Line, limit: number): Line | null {
  for (let number = line.number - 1; number > 0; number--) {
    const above = doc.line(number);
    if (/^\s*[^\s#]/.test(above.text) && depth(above) <= limit) return above;
  }
  return null;
}

/** If `line` is a clause such as `else:` that is still inside the block that it ends, that block's header. */
function headerToAlignWith(doc: Text, line: Line): Line | null {
  const follows = CLAUSES.find(([clause]) => clause.test(line.text))?.[1];
  if (!follows) return null;
  const previous = codeAbove(doc, line, depth(line));
  if (!previous || depth(previous) < depth(line) || HEADER.test(previous.text)) return null;
  const header = codeAbove(doc, line, depth(line) - 1);
  return header && follows.test(header.text) ? header : null;
}

const unindentClause = EditorState.transactionFilter.of((transaction) => {
  if (!transaction.isUserEvent("input.type")) return transaction;
  const { head } = transaction.newSelection.main;
  const line = transaction.newDoc.lineAt(head);
  const header = head === line.to && headerToAlignWith(transaction.newDoc, line);
  if (!header) return transaction;
  const changes = { from: line.from + depth(header), to: line.from + depth(line) };
  return [transaction, { changes, sequential: true }];
});

/** Before a line's text, Enter moves the line down as it is. */
function newLine(view: EditorView): boolean {
  const { empty, head } = view.state.selection.main;
  const line = view.state.doc.lineAt(head);
  if (!empty || head - line.from > depth(line)) return insertNewlineAndIndent(view);
  const changes = { from: line.from, insert: "\n" };
  view.dispatch({ changes, selection: { anchor: head + 1 }, scrollIntoView: true, userEvent: "input" });
  return true;
}

export const indentation: Extension = [
  indentUnit.of(INDENT),
  unindentClause,
  keymap.of([{ key: "Enter", run: newLine, shift: newLine }]),
];
