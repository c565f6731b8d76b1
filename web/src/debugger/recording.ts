/** A recorded run, as grader/runtimes/browser/worker/debugger/job.py sends it. */

/** What to step through. */
export type Example = { script: string } | { stdin: string } | { test: string };

/** A new object each time that the student asks. */
export interface Subject {
  example: Example;
  /** The title of the test that failed. Null for the scratch pane's code. */
  title: string | null;
}

/** A label and its value, or null where some are left out. */
export type Part = [label: string, value: Value] | null;

/** worker/debugger/values.py says what each field means. */
export interface Value {
  type?: string;
  text?: string;
  attributes?: Part[];
  items?: Part[];
  rows?: Part[];
  size?: number;
  shape?: string;
  dtype?: string;
  changed?: boolean;
  was?: string;
  changes?: number;
  sampled?: boolean;
}

export interface Snapshot {
  step: number;
  line: number;
  locals: [string, Value][];
  globals: [string, Value][];
  omitted: number;
  elements?: [string, Value][];
  returned?: Value;
  exception?: string;
}

export interface Finding {
  what: "NaN" | "infinity";
  script: boolean;
  line: number;
  /** Null once its call has been left out of the recording. */
  step: number | null;
  call: number;
  kept: boolean;
  operation: string;
}

export interface Ending {
  /** With `died`, Python hung or crashed, and so sent no ending. */
  reason: "finished" | "steps" | "time" | "recursion" | "window" | "untraced" | "died";
  /** Why it died. */
  death?: string;
  cut: boolean;
  call: [number: number, step: number | null] | null;
  uncaught: number | null;
  non_finite: Finding[];
  /** Whether the search for those has missed some lines. */
  search_cut: boolean;
  test: { failure: string | null; exact: boolean } | null;
}

export const KINDS = ["line", "call", "resume", "return", "yield", "exception", "end"] as const;

export interface Step {
  kind: (typeof KINDS)[number];
  line: number;
  depth: number;
  /** The function's name. */
  name: string;
  /** Whether the line is the script's, and not the file's. */
  script: boolean;
}

export interface Recording {
  subject: Subject;
  code: string;
  /** How many calls ran before the first step. */
  skipped: number;
  steps: Step[];
  /** Each piece of text, after the first step at which it can be seen. */
  output: [step: number, text: string][];
  /** Those of the first window. */
  snapshots: Snapshot[];
  ending: Ending;
}
