/** Has Python record a run, or repeat one for the variables of other steps. */

import { type Python, type ScratchOptions, Stopped } from "../runtime";
import { baselinesOf } from "./navigation.ts";
import { type Ending, KINDS, type Recording, type Snapshot, type Step, type Subject } from "./recording.ts";

/** Python reports several times a second, unless it is stuck inside one operation. */
const SILENCE_MS = 8000;
/** A window opens this far before the step that is wanted, so that stepping back needs no other. */
const LOOK_BACK = 300;

export interface Recorder {
  python: Python;
  filename: string;
  /** The problem, if Python needs it, or if `always`. */
  problem: (always: boolean) => Promise<ScratchOptions["problem"]>;
  /** Ends the run that is being recorded, if there is one. */
  stop: (() => void) | null;
}

interface Message {
  steps?: [kind: number, line: number, depth: number, name: number][];
  functions?: Pick<Step, "name" | "script">[];
  output?: Recording["output"];
  snapshots?: Snapshot[];
  ending?: Ending;
}

type Run = Pick<Recording, "subject" | "code" | "skipped">;

interface Focus {
  /** The first step whose variables are wanted, and the earlier ones that they are compared with. */
  window: [first: number, baselines: number[]];
  /** The first call to search for a NaN. Null to end as soon as the window is full. */
  watch_from: number | null;
}

const windowAt = (steps: Step[], first: number): Focus["window"] => [first, baselinesOf(steps, first)];

/** With `skipped` null, calls are left out only if the one that failed would not fit otherwise. */
export async function record(
  recorder: Recorder,
  subject: Subject,
  code: string,
  skipped: number | null,
  signal: AbortSignal,
): Promise<Recording> {
  const start: Focus = { window: [0, []], watch_from: 0 };
  const whole = await run(recorder, { subject, code, skipped: skipped ?? 0 }, start, signal);
  const { cut, call } = whole.ending;
  if (skipped !== null || subject.title === null || !call) return whole;
  const [number, step] = call;
  if (step !== null && step < whole.snapshots.length) return whole;

  // The set-up was long, and has used up the window, and perhaps the steps and the search's time too.
  const fits = step !== null && step < whole.steps.length / (cut ? 2 : 1);
  const focus: Focus = { window: fits ? windowAt(whole.steps, step) : start.window, watch_from: number };
  const last = await run(recorder, { subject, code, skipped: fits ? 0 : number }, focus, signal);
  // A test that times the code does not make the same number of calls twice.
  if (last.steps.length === 0) return whole;
  const earlier = whole.ending.non_finite.filter((found) => found.call < number);
  const later = last.ending.non_finite.filter(({ what }) => !earlier.some((found) => found.what === what));
  last.ending.non_finite = [...earlier.map((found) => (fits ? found : { ...found, step: null })), ...later];
  last.ending.search_cut ||= whole.ending.search_cut || whole.ending.cut;
  return last;
}

/** The variables at a step and at those around it. Empty if the code takes another path this time. */
export async function recordAround(
  recorder: Recorder,
  recording: Recording,
  step: number,
  signal: AbortSignal,
): Promise<Snapshot[]> {
  // Large values fill a window in fewer steps, so the first may end too soon.
  for (const first of new Set([LOOK_BACK, 10, 0].map((back) => Math.max(0, step - back)))) {
    const again = await run(
      recorder,
      recording,
      { window: windowAt(recording.steps, first), watch_from: null },
      signal,
    );
    const isSame = ({ line, depth }: Step, index: number) =>
      index > step || (line === recording.steps[index]?.line && depth === recording.steps[index]?.depth);
    if (!again.steps.every(isSame)) break;
    if (again.snapshots.some((snapshot) => snapshot.step === step))
      return again.snapshots.filter((snapshot) => snapshot.line === recording.steps[snapshot.step]?.line);
    if (again.ending.reason !== "window") break;
  }
  return [];
}

async function run(
  recorder: Recorder,
  { subject, code, skipped }: Run,
  focus: Focus,
  signal: AbortSignal,
): Promise<Recording> {
  const { script = "", ...others } = { script: undefined, ...subject.example };
  const { python, filename } = recorder;
  const problem = await recorder.problem("test" in others);
  signal.throwIfAborted();
  const seek = subject.title !== null && !("stdin" in others);
  const request = {
    ...others,
    code,
    snippet: script,
    filename,
    problem: problem?.slug,
    seek,
    skip: skipped,
    ...focus,
  };

  const parts: Pick<Recording, "steps" | "output" | "snapshots"> = { steps: [], output: [], snapshots: [] };
  const functions: NonNullable<Message["functions"]> = [];
  let ending: Ending | undefined;
  let death = "Python stopped answering. Does one operation take very long, or never end?";
  /** Set once the job has begun. Until then, to stop Python would end another job. */
  let silence: ReturnType<typeof setTimeout> | undefined;
  let hung = false;
  const stop = () => silence !== undefined && python.stop();
  const giveUp = () => {
    hung = true;
    stop();
  };
  const onMessage = (message: Message) => {
    clearTimeout(silence);
    silence = setTimeout(giveUp, SILENCE_MS);
    recorder.stop = stop;
    if (signal.aborted) stop();
    functions.push(...(message.functions ?? []));
    for (const [kind, line, depth, name] of message.steps ?? [])
      parts.steps.push({ kind: KINDS[kind], line, depth, ...functions[name] } as Step);
    parts.output.push(...(message.output ?? []));
    parts.snapshots.push(...(message.snapshots ?? []));
    ending ??= message.ending;
  };

  signal.addEventListener("abort", stop);
  try {
    const module = "grader.runtimes.browser.worker.debugger.job";
    await python.call(module, "record", request, (event) => onMessage(event as Message), {
      problem,
      ticks: true,
    });
  } catch (error) {
    // The job always ends Python, so it is an error here even when all went well.
    if (!ending && !hung && (error instanceof Stopped || parts.steps.length === 0)) throw error;
    if (!hung) death = (error as Error).message;
  } finally {
    clearTimeout(silence);
    if (recorder.stop === stop) recorder.stop = null;
    signal.removeEventListener("abort", stop);
  }
  signal.throwIfAborted();
  ending ??= {
    reason: "died",
    death,
    cut: false,
    call: null,
    uncaught: null,
    non_finite: [],
    search_cut: false,
    test: null,
  };
  return { subject, code, skipped, ...parts, ending };
}
