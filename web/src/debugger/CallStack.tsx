/** The functions that are open, outermost first. Choosing one shows its line and its variables. */

import type { Step } from "./recording.ts";
import { count, nameOf } from "./wording.ts";

const [OUTERMOST, INNERMOST] = [2, 4];

interface CallStackProps {
  steps: Step[];
  /** The step at which each function stands. */
  stack: number[];
  viewed: number;
  onView: (step: number) => void;
}

export function CallStack({ steps, stack, viewed, onView }: CallStackProps) {
  const hidden = stack.length - OUTERMOST - INNERMOST;
  const shown = hidden > 1 ? [...stack.slice(0, OUTERMOST), null, ...stack.slice(-INNERMOST)] : stack;
  return (
    <ol class="call-stack" aria-label="Call stack">
      {shown.map((index, place) => (
        <li key={place}>
          {index === null ? (
            `${count(hidden)} more`
          ) : (
            <button type="button" aria-pressed={index === viewed} onClick={() => onView(index)}>
              <code>{nameOf(steps[index] as Step)}</code> line {steps[index]?.line}
            </button>
          )}
        </li>
      ))}
    </ol>
  );
}
