/** What the debugger says of a step and of a recording. `Backticks` set code apart. */

import type { Finding, Part, Recording, Snapshot, Step, Value } from "./recording.ts";

const CHANGES_TOLD = 3;
const LONGEST_VALUE = 48;

export const count = (number: number) => number.toLocaleString("en");

export function nameOf({ name, script }: Step): string {
  if (name === "<module>") return script ? "script" : "top level";
  return name.replace(/^.*<locals>\./, "");
}

/** A value in a few characters. */
export function brief(value: Value): string {
  const texts = value.items?.map((part) => (part ? part[1].text : "…"));
  const isList = ["ndarray", "list", "tuple"].includes(value.type ?? "") && !texts?.includes(undefined);
  const [open, close] = value.type === "tuple" ? ["(", texts?.length === 1 ? ",)" : ")"] : "[]";
  const text = value.text ?? (texts && isList ? `${open}${texts.join(", ")}${close}` : null);
  if (text !== null && text.length <= LONGEST_VALUE) return text;
  if (value.shape) return `array ${value.shape}`;
  if (value.size !== undefined) return `${value.type} of ${count(value.size)}`;
  return text === null ? `${value.type}` : `${text.slice(0, LONGEST_VALUE)}…`;
}

const code = (text: string) => `\`${text.replaceAll("`", "'")}\``;

/** One phrase for each thing that changed, and how many more there are than those. */
function changesIn(path: string, value: Value, found: string[]): number {
  if (value.changed && value.was === undefined) found.push(code(`${path} = ${brief(value)}`));
  else if (value.changed) found.push(`${code(path)} from ${code(value.was ?? "")} to ${code(brief(value))}`);
  if (value.changed) return 0;
  const before = found.length;
  let unseen = 0;
  const parts = (list: Part[] = []) => list.filter((part) => part !== null);
  for (const [label, part] of parts([...(value.attributes ?? []), ...(value.items ?? [])]))
    unseen += changesIn(path + label, part, found);
  for (const [row, { items }] of parts(value.rows))
    for (const [column, cell] of parts(items))
      changesIn(`${path}${row.slice(0, -1)}, ${column.slice(1)}`, cell, found);
  return value.changes ? value.changes - (found.length - before) : unseen;
}

/** What the frame's previous step changed. Null if nothing. */
export function whatChanged(snapshot: Snapshot, line: number): string | null {
  const found: string[] = [];
  let more = 0;
  for (const [name, value] of [...snapshot.locals, ...snapshot.globals])
    more += changesIn(name, value, found);
  if (found.length === 0) return null;
  more += Math.max(0, found.length - CHANGES_TOLD);
  return `Line ${line} set ${found.slice(0, CHANGES_TOLD).join(", ")}${more ? `, and ${count(more)} more` : ""}.`;
}

function argumentsOf(snapshot: Snapshot | undefined): string {
  const given = snapshot?.locals.filter(([name]) => name !== "self") ?? [];
  const told = given.slice(0, CHANGES_TOLD).map(([name, value]) => code(`${name} = ${brief(value)}`));
  return told.length > 0 ? ` with ${told.join(", ")}${given.length > told.length ? ", …" : ""}` : "";
}

/** The elements that the line is about to read. */
export function whatIsRead(snapshot: Snapshot | undefined): string {
  const told = snapshot?.elements?.map(([source, value]) => `${code(source)} is ${code(brief(value))}`) ?? [];
  return told.length > 0 ? ` ${told.join(", ")}.` : "";
}

export function whatHappens(step: Step, snapshot: Snapshot | undefined): string {
  const name = code(nameOf(step));
  const result = snapshot?.returned ? ` ${code(brief(snapshot.returned))}` : "";
  return {
    line: `Line ${step.line}${step.script ? " of the script" : ""} runs next.`,
    call: `${name} is called${argumentsOf(snapshot)}.`,
    resume: `${name} resumes at line ${step.line}.`,
    return: `${name} returns${result}.`,
    yield: `${name} yields${result}.`,
    exception: `Line ${step.line} raises ${snapshot?.exception ?? "an exception"}`,
    end: "The run has ended.",
  }[step.kind];
}

export function findingText({ what, script, line, kept, operation, step }: Finding): string {
  const made = kept
    ? `made the first ${what}`
    : `made ${what === "NaN" ? "a" : "an"} ${what} on the way to its result`;
  const when = step === null ? ", during an earlier call" : "";
  return `Line ${line}${script ? " of the script" : ""} ${made}${operation && `, in ${code(operation)}`}${when}.`;
}

/** Why the steps end before the run does. Null if they do not. */
export function whyCut({ ending, steps }: Recording): string | null {
  const last = steps.length > 0 ? ` The last step is on line ${steps.at(-1)?.line}.` : "";
  const question = ending.reason === "finished" ? "" : " Is there a loop that never ends?";
  if (ending.cut) return `The recording stops after ${count(steps.length)} steps.${question}`;
  const reasons: Partial<Record<typeof ending.reason, string>> = {
    time: `The recording ran out of time.${last} Is there a loop or a wait that never ends?`,
    recursion: `The recording stops ${count((steps.at(-1)?.depth ?? 0) + 1)} calls deep. Does every path reach a base case?`,
    untraced: `The recording ends early: the code ran out of memory, or switched tracing off.${last}`,
    died: `The recording ends early. ${ending.death}`,
  };
  return reasons[ending.reason] ?? null;
}
