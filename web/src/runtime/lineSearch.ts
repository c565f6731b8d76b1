/**
 * One search for a wrong line, through any deaths of the interpreter.
 * The other end is grader/runtimes/browser/worker/find_line.py.
 */

import { Died, type Interpreter } from "./interpreter.ts";
import type { Job } from "./protocol.ts";

/** Python stops by itself a second sooner. After this its worker is ended, and the lines so far are the answer. */
const DEADLINE_SECONDS = 9;
/** A run of a candidate has several tests' time, and this much more, before it is taken to hang. */
const TESTS_PER_RUN = 4;
const GRACE_SECONDS = 0.5;
const WATCH_MS = 100;

export interface LineRequest {
  payload: string;
  code: string;
  /** The ids of the tests that the code did not pass. */
  failed: string[];
  archives?: Blob[];
  /** From 0 to 1. */
  onProgress?: (fraction: number) => void;
}

/** Comes before each run of a candidate. */
interface Event {
  run: number;
  seconds: number;
  /** The last screen that a candidate passed, if any. */
  passed: number[];
  lines: number[];
}

export class LineSearch {
  #lines: number[] = [];
  #runs = 0;
  readonly #passed = new Set<number>();
  readonly #fatal: number[] = [];
  #started = 0;

  constructor(
    readonly request: LineRequest,
    readonly clock: () => number,
  ) {}

  /** The time starts once there is an interpreter. */
  async run(take: () => Promise<Interpreter>): Promise<number[]> {
    let interpreter: Interpreter | null = await take();
    this.#started = performance.now();
    while (interpreter) {
      try {
        const lines = await this.#attempt(interpreter);
        return lines.length > 0 ? lines : this.#lines;
      } catch (error) {
        if (!(error instanceof Died)) throw error;
        this.#fatal.push(this.#runs);
      }
      // Python would not be ready again in time to try anything.
      interpreter = this.#elapsed < DEADLINE_SECONDS - 3 ? await take() : null;
    }
    return this.#lines;
  }

  get #elapsed(): number {
    return (performance.now() - this.#started) / 1000;
  }

  async #attempt(interpreter: Interpreter): Promise<number[]> {
    const { payload, code, failed, onProgress } = this.request;
    const { slug, memory_mib } = JSON.parse(payload).spec;
    const resume = { runs: this.#runs, passed: [...this.#passed], fatal: this.#fatal };
    const job: Job = {
      module: "grader.runtimes.browser.worker.find_line",
      name: "run",
      argument: { problem: slug, code, failed, elapsed: this.#elapsed, resume },
      memoryMib: memory_mib,
      ticks: true,
    };
    let hangsAt = Number.POSITIVE_INFINITY;
    const watchdog = setInterval(() => {
      onProgress?.(Math.min(1, this.#elapsed / DEADLINE_SECONDS));
      if (this.#elapsed > DEADLINE_SECONDS || this.clock() > hangsAt)
        interpreter.kill(new Died({ kind: "timeout", detail: "" }));
    }, WATCH_MS);
    try {
      return await interpreter.run<Event, number[]>(job, ({ run, seconds, passed, lines }) => {
        this.#runs = run;
        hangsAt = this.clock() + TESTS_PER_RUN * seconds + GRACE_SECONDS;
        for (const number of passed) this.#passed.add(number);
        if (lines.length > 0) this.#lines = lines;
      });
    } finally {
      clearInterval(watchdog);
    }
  }
}
