/** Moving among a recording's steps. Each function takes a step's index, and gives another. */

import type { Recording, Step } from "./recording.ts";

type Direction = 1 | -1;

function search(steps: Step[], from: number, by: Direction, fits: (step: Step) => boolean): number | null {
  for (let index = from + by; index >= 0 && index < steps.length; index += by)
    if (fits(steps[index] as Step)) return index;
  return null;
}

const isEntry = ({ kind }: Step) => kind === "call" || kind === "resume";
const isExit = ({ kind }: Step) => kind === "return" || kind === "yield";

/** The next or previous line of this function, past the calls that a line makes and a comprehension's turns. */
export function over(steps: Step[], from: number, by: Direction): number {
  const here = steps[from] as Step;
  const repeats = (step: Step) =>
    here.kind === "line" && step.kind === "line" && step.depth === here.depth && step.line === here.line;
  // From a function's edge, the caller comes next, even if its line goes on to call another.
  const leaves = (by === 1 ? isExit(here) : isEntry(here)) && here.depth > 0;
  const depth = leaves ? here.depth - 1 : here.depth;
  const found = search(steps, from, by, (step) => step.depth <= depth && !repeats(step));
  return found ?? (by === 1 ? steps.length - 1 : 0);
}

/** This function's last step, which shows its result; and from there, its caller. */
export function out(steps: Step[], from: number): number {
  const { depth } = steps[from] as Step;
  const after = search(
    steps,
    from,
    1,
    (step) => step.depth < depth || (step.depth === depth && isEntry(step)),
  );
  const last = search(steps, after ?? steps.length, -1, (step) => step.depth === depth) ?? from;
  return last > from ? last : (after ?? steps.length - 1);
}

/** The next time that a line runs, or failing that the first. Backwards, the last time before. */
export function visit(steps: Step[], from: number, by: Direction, line: number, script: boolean): number {
  const fits = (step: Step) => step.line === line && step.script === script && startsLine(step);
  return search(steps, from, by, fits) ?? search(steps, by === 1 ? -1 : steps.length, by, fits) ?? from;
}

const startsLine = ({ kind }: Step) => kind === "line" || kind === "call";

/** How often each line of the file, or of the script, runs. A `def` counts its calls. */
export function lineCounts(steps: Step[], script: boolean): Map<number, number> {
  const [lines, calls] = [new Map<number, number>(), new Map<number, number>()];
  for (const step of steps) {
    const counts =
      step.kind === "call" && !step.name.endsWith(">") ? calls : step.kind === "line" ? lines : null;
    if (step.script === script) counts?.set(step.line, (counts.get(step.line) ?? 0) + 1);
  }
  return new Map([...lines, ...calls]);
}

/** The step at which each open function stands, outermost first. The last is `from`. */
export function stackAt(steps: Step[], from: number): number[] {
  const stack = [from];
  let { depth } = steps[from] as Step;
  for (let index = from - 1; index >= 0 && depth > 0; index--) {
    const step = steps[index] as Step;
    if (step.depth >= depth) continue;
    stack.push(index);
    depth = step.depth;
  }
  return stack.reverse();
}

/** The step before this one in the same call, against which changes are marked. */
export function previousInFrame(steps: Step[], from: number): number | null {
  const here = steps[from] as Step;
  const found = isEntry(here) ? null : search(steps, from, -1, (step) => step.depth <= here.depth);
  const step = found === null ? undefined : steps[found];
  return step?.depth === here.depth && step.script === here.script && step.name === here.name ? found : null;
}

/** The earlier steps that those from `first` on are compared with. */
export function baselinesOf(steps: Step[], first: number): number[] {
  return [...stackAt(steps, first), previousInFrame(steps, first) ?? first];
}

/** Where a recording opens: at the call that failed, or else at the first line of the script or program. */
export function openingStep({ steps, subject, ending }: Recording): number {
  if (ending.reason === "died") return steps.length - 1;
  const call = subject.title === null ? null : ending.call?.[1];
  const first = "script" in subject.example ? steps.findIndex((step) => step.script) : 0;
  return Math.min(call ?? Math.max(0, first), steps.length - 1);
}
