/** Marks the line at which the code failed, until the next edit. */

import { type EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";

export interface Fault {
  line: number;
  column: number | null;
  message: string;
}

export const setFault = StateEffect.define<Fault | null>();

class Message extends WidgetType {
  constructor(readonly text: string) {
    super();
  }

  toDOM(): HTMLElement {
    const element = document.createElement("div");
    element.className = "cm-fault-message";
    // The results say the same, and a screen reader must not take this for a line of the code.
    element.ariaHidden = "true";
    element.dataset.message = this.text;
    return element;
  }
}

function decorate({ doc }: EditorState, fault: Fault): DecorationSet {
  const line = doc.line(Math.max(1, Math.min(fault.line, doc.lines)));
  const marks = [
    Decoration.line({ class: "cm-fault-line" }).range(line.from),
    Decoration.widget({ widget: new Message(fault.message), block: true, side: 1 }).range(line.to),
  ];
  // Python counts code points; the editor counts UTF-16 units.
  const characters = [...line.text];
  const place = Math.min(fault.column ?? 0, characters.length) - 1;
  const character = characters[place];
  if (character) {
    const from = line.from + characters.slice(0, place).join("").length;
    marks.push(Decoration.mark({ class: "cm-fault-column" }).range(from, from + character.length));
  }
  return Decoration.set(marks, true);
}

export const faultMark = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, transaction) {
    const effect = transaction.effects.findLast((candidate) => candidate.is(setFault));
    if (effect?.value) return decorate(transaction.state, effect.value);
    return effect || transaction.docChanged ? Decoration.none : marks;
  },
  provide: (field) => EditorView.decorations.from(field),
});
