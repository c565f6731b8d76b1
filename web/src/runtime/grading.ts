/** One grading, through any deaths of the interpreter. The other end is grader/runtimes/browser/worker/grading.py. */

import { Died, explain, type Interpreter } from "./interpreter.ts";
import type { Job } from "./protocol.ts";
import type { Report, TestResult } from "./report.ts";

/** How long a call may overrun before its worker is ended: Python stops most overruns by itself. */
const GRACE_SECONDS = 0.4;
/** For the tests' own work between two calls. */
const JUDGE_SECONDS = 60;
/** Code that acts differently each time could die in ever new places. */
const MAX_DEATHS = 200;
const WATCH_MS = 50;

interface Spec {
  slug: string;
  version: string;
  memory_mib: number;
  files: Record<string, string>;
}

/** A call that did not return. When the submission is graded again, it fails without being made. */
interface Interruption {
  at: string;
  sizes?: number[];
  crash?: string;
  output?: string;
}

/** Where an attempt ended among calls that were not announced, and after how many seconds of silence. */
interface Lost {
  test: string;
  step: number;
  silence: number;
}

/** What the worker is doing. grader/runtimes/browser/worker/announcer.py explains each. */
type Activity =
  | { type: "call"; at: string; seconds: number; suspect: boolean }
  | { type: "quiet"; test: string; step: number; seconds: number }
  | { type: "idle" };

type Event =
  | Activity
  | { type: "output"; at: string; text: string }
  | { type: "interruption"; interruption: Interruption }
  | { type: "result"; result: TestResult };

export class Grading {
  readonly #spec: Spec;
  readonly #history: { interruptions: Interruption[]; lost: Lost | null } = { interruptions: [], lost: null };
  readonly #reported = new Set<string>();
  /** What the calls of this attempt have printed, by their place. */
  readonly #output = new Map<string, string>();
  #activity: Activity = { type: "idle" };
  #deadline = 0;
  /** The heap's growth, at each look since the activity began. */
  #sizes: number[] = [];
  /** The same, during the silence in which an attempt was lost. */
  #lostSizes: number[] = [];

  constructor(
    payload: string,
    readonly code: string,
    readonly clock: () => number,
    readonly onResult: (result: TestResult) => void,
  ) {
    this.#spec = JSON.parse(payload).spec;
  }

  async run(take: () => Promise<Interpreter>): Promise<Report> {
    if (!this.#spec.files["test_hidden.py"]) throw new Error("This problem has only secret tests.");
    for (let deaths = 0; ; deaths++) {
      const interpreter = await take();
      try {
        return await this.#attempt(interpreter);
      } catch (error) {
        if (!(error instanceof Died) || deaths === MAX_DEATHS || !this.#blame(error)) throw error;
      }
    }
  }

  /** The Report for a run that could not be finished. */
  fault(error: unknown): Report {
    const cause = error instanceof Died ? explain(error.death) : String(Object(error).message ?? error);
    return {
      schema: 1,
      problem: this.#spec.slug,
      problem_version: this.#spec.version,
      runtime: "pyodide",
      verdict: "grader_error",
      score: null,
      max_score: 0,
      message: `The tests could not be run to the end in Pyodide. This is not a mark.\n${cause}`,
      hint: null,
      mistake: null,
      line: null,
      column: null,
      notices: [],
      suspect_lines: [],
      output: "",
      tests: [],
    };
  }

  async #attempt(interpreter: Interpreter): Promise<Report> {
    const job: Job = {
      module: "grader.runtimes.browser.worker.grading",
      name: "run",
      argument: { problem: this.#spec.slug, code: this.code, history: this.#history },
      memoryMib: this.#spec.memory_mib,
      ticks: true,
    };
    this.#output.clear();
    this.#begin({ type: "idle" });
    // It takes two looks, so that what the worker said while this thread was busy is heard first.
    let late = false;
    const watchdog = setInterval(() => {
      this.#sizes.push(interpreter.growth);
      const wasLate = late;
      late = this.clock() > this.#deadline;
      if (late && wasLate) interpreter.kill(new Died({ kind: "timeout", detail: "" }));
    }, WATCH_MS);
    try {
      return await interpreter.run<Event, Report>(job, (event) => this.#hear(event));
    } finally {
      clearInterval(watchdog);
    }
  }

  #hear(event: Event): void {
    if (event.type === "output") {
      this.#output.set(event.at, (this.#output.get(event.at) ?? "") + event.text);
    } else if (event.type === "interruption") {
      this.#history.interruptions.push(event.interruption);
    } else if (event.type !== "result") {
      this.#begin(event);
    } else if (!this.#reported.has(event.result.id)) {
      this.#reported.add(event.result.id);
      this.onResult(event.result);
    }
  }

  #begin(activity: Activity): void {
    // A call that is announced twice running has had its time worked out anew.
    if (activity.type !== "call" || this.#activity.type !== "call") this.#sizes = [];
    this.#activity = activity;
    const seconds = activity.type === "idle" ? JUDGE_SECONDS : activity.seconds + GRACE_SECONDS;
    this.#deadline = this.clock() + seconds;
  }

  /** Notes a death for the next attempt, unless it was the judge's own. */
  #blame({ death }: Died): boolean {
    const [activity, history, hung] = [this.#activity, this.#history, death.kind === "timeout"];
    if (activity.type === "quiet") {
      const { test, step, seconds } = activity;
      history.lost = { test, step, silence: hung ? seconds + GRACE_SECONDS : 0 };
      this.#lostSizes = this.#sizes;
    } else if (activity.type === "call") {
      const { at, suspect } = activity;
      const cause = hung ? { sizes: suspect ? this.#lostSizes : this.#sizes } : { crash: explain(death) };
      history.interruptions.push({ at, output: this.#output.get(at), ...cause });
      if (history.lost) history.lost.silence = 0;
    }
    return activity.type !== "idle";
  }
}
