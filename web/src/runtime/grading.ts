/** One grading, through any deaths of the interpreter. The other end is grader/runtimes/browser/worker/grading.py. */

import type { Take } from "./driver.ts";
import { Died, explain, type Interpreter } from "./interpreter.ts";
import type { Job } from "./protocol.ts";
import type { Report, Status, TestResult } from "./report.ts";

/** How long a call may overrun before its worker is ended: Python stops most overruns by itself. */
const GRACE_SECONDS = 0.4;
/** For the tests' own work between two calls. */
const JUDGE_SECONDS = 60;
/** Code that acts differently each time could die in ever new places. */
const MAX_DEATHS = 200;
const WATCH_MS = 50;
/** A call that has to be ended is out of memory, not out of time, if it took this much after its start. */
const RUNAWAY_BYTES = 16 * 2 ** 20;
/** The part of a call's time that counts as its start. */
const START = 1 / 8;

interface Spec {
  slug: string;
  version: string;
  memory_mib: number;
  files: Record<string, string>;
}

/** A call that did not return. When the submission is graded again, it fails without being made. */
interface Interruption {
  at: string;
  status: Status;
  detail?: string;
  output?: string;
}

type Event =
  | { type: "call"; at: string; seconds: number }
  | { type: "extension"; seconds: number }
  | { type: "returned" }
  | { type: "output"; text: string }
  | { type: "interruption"; interruption: Interruption }
  | { type: "result"; result: TestResult };

export class Grading {
  readonly #spec: Spec;
  readonly #interruptions: Interruption[] = [];
  readonly #reported = new Set<string>();
  /** The call that is being made, what it has printed, when its start ends, and the heap's growth by then. */
  #call: { at: string; output: string; started: number; growth: number } | null = null;
  #deadline = 0;

  constructor(
    readonly payload: string,
    readonly code: string,
    readonly clock: () => number,
    readonly onResult: (result: TestResult) => void,
  ) {
    this.#spec = JSON.parse(payload).spec;
  }

  async run(take: Take): Promise<Report> {
    if (!this.#spec.files["test_hidden.py"]) throw new Error("This problem has only secret tests.");
    for (let deaths = 0; ; deaths++) {
      this.#call = null;
      const interpreter = await take(this.payload);
      try {
        return await this.#attempt(interpreter);
      } catch (error) {
        if (!(error instanceof Died) || deaths === MAX_DEATHS || !this.#blame(error, interpreter))
          throw error;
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
      output: "",
      tests: [],
    };
  }

  async #attempt(interpreter: Interpreter): Promise<Report> {
    const job: Job = {
      module: "grader.runtimes.browser.worker.grading",
      name: "run",
      argument: { problem: this.#spec.slug, code: this.code, interruptions: this.#interruptions },
      memoryMib: this.#spec.memory_mib,
      ticks: true,
    };
    this.#deadline = this.clock() + JUDGE_SECONDS;
    // It takes two looks, so that what the worker said while this thread was busy is heard first.
    let late = false;
    const watchdog = setInterval(() => {
      if (this.#call && this.clock() < this.#call.started) this.#call.growth = interpreter.growth;
      const wasLate = late;
      late = this.clock() > this.#deadline;
      if (late && wasLate) interpreter.kill(new Died({ kind: "timeout", detail: "" }));
    }, WATCH_MS);
    try {
      return await interpreter.run<Event, Report>(job, (event) => this.#hear(event, interpreter));
    } finally {
      clearInterval(watchdog);
    }
  }

  #hear(event: Event, { growth }: Interpreter): void {
    if (event.type === "output") {
      if (this.#call) this.#call.output += event.text;
    } else if (event.type === "call" || event.type === "extension") {
      if (event.type === "call")
        this.#call = { at: event.at, output: "", started: this.clock() + START * event.seconds, growth };
      this.#deadline = this.clock() + event.seconds + GRACE_SECONDS;
    } else {
      this.#call = null;
      this.#deadline = this.clock() + JUDGE_SECONDS;
    }
    if (event.type === "interruption") this.#interruptions.push(event.interruption);
    if (event.type === "result" && !this.#reported.has(event.result.id)) {
      this.#reported.add(event.result.id);
      this.onResult(event.result);
    }
  }

  /** Charges a death to the call that was being made, if there was one. */
  #blame({ death }: Died, { growth }: Interpreter): boolean {
    if (!this.#call) return false;
    const { at, output } = this.#call;
    if (death.kind === "timeout") {
      const status = growth - this.#call.growth > RUNAWAY_BYTES ? "memory" : "timeout";
      this.#interruptions.push({ at, output, status });
    } else {
      this.#interruptions.push({ at, output, status: "crashed", detail: explain(death) });
    }
    return true;
  }
}
