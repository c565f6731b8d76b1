/** Gives Python its jobs, one at a time. The page and the Node runner share all of this. */

import { Grading } from "./grading.ts";
import { Died, explain, type Interpreter } from "./interpreter.ts";
import { type LineRequest, LineSearch } from "./lineSearch.ts";
import type { Job, Problem } from "./protocol.ts";
import type { Report, TestResult } from "./report.ts";
import { type Host, Supply } from "./supply.ts";

export type RuntimeState =
  /** `progress` runs from 0 to 1. */
  { kind: "loading"; progress: number } | { kind: "ready" } | { kind: "failed"; reason: string };

/** What pending calls reject with after `stop()`. */
export class Stopped extends Error {}

/** Hands out the interpreter for the next step of a call; `stop()` ends the one that it last gave. */
type Take = (problem: Problem | null) => Promise<Interpreter>;

export interface ScratchOptions {
  /** The problem whose files, packages and module name the code has. */
  problem?: Problem & { slug: string };
  /** With this, the code is run as a program that has this input. */
  stdin?: string;
}

interface CallOptions extends Pick<Job, "ticks"> {
  /** The problem to load first. */
  problem?: Problem;
  /** The user did not ask for it, so it waits for a search for a line instead of ending it. */
  background?: boolean;
}

const MEMORY_MIB = 512;
/** The part of the progress bar that the download fills. Starting Python is the rest. */
const DOWNLOAD_SHARE = 0.85;

export class Driver {
  readonly #open: (onProgress: (fraction: number) => void) => Promise<Host>;
  readonly #onState: (state: RuntimeState) => void;
  #supply: Promise<Supply> | null = null;
  #queue: Promise<unknown> = Promise.resolve();
  #stop = new AbortController();
  /** Ends the search for a line, if one is running. */
  #stopSearch = new AbortController();
  #starts = 0;

  constructor(
    open: (onProgress: (fraction: number) => void) => Promise<Host>,
    onState: (state: RuntimeState) => void = () => {},
  ) {
    this.#open = open;
    this.#onState = onState;
  }

  /** Whether the runtime is loading, or an interpreter is starting, a spare included. */
  protected get starting(): boolean {
    return this.#starts > 0;
  }

  /** Loads the runtime, or tries again after a failure. The methods below call it and wait their turn. */
  async start(): Promise<void> {
    await this.#started();
  }

  /** Collects a problem's tests ahead of the first run. If that fails, so will the run, which says why. */
  prepare(payload: string, archives: Blob[] = []): void {
    this.#inTurn((take) => take({ payload, archives })).catch(() => {});
  }

  grade(
    payload: string,
    code: string,
    onResult: (result: TestResult) => void,
    archives: Blob[] = [],
  ): Promise<Report> {
    return this.#inTurn((take, host) => {
      const grading = new Grading(payload, code, host.clock, onResult);
      return grading.run(() => take({ payload, archives })).catch((error) => grading.fault(error));
    });
  }

  /** The lines that are probably wrong. The user's next call stops the search, and so does not wait for it. */
  findLine(request: LineRequest, signal?: AbortSignal): Promise<number[]> {
    signal?.throwIfAborted();
    const { payload, archives = [] } = request;
    const stopper = new AbortController();
    signal?.addEventListener("abort", () => stopper.abort(new Stopped()));
    const lines = this.#inTurn(
      (take, host) => new LineSearch(request, host.clock).run(() => take({ payload, archives })),
      { signal: stopper.signal },
    );
    this.#stopSearch = stopper;
    return lines;
  }

  /** Runs `code` as a module, then `snippet` as a console would. */
  async scratch(
    code: string,
    snippet: string,
    onOutput: (text: string) => void,
    { problem, stdin }: ScratchOptions = {},
  ): Promise<void> {
    const request = { code, snippet, stdin, problem: problem?.slug };
    try {
      await this.#run("grader.runtimes.browser.worker.scratch", "scratch", request, onOutput, {
        problem,
      });
    } catch (error) {
      if (!(error instanceof Died)) throw error;
      onOutput(`${explain(error.death)}\n`);
    }
  }

  /** Calls `module.name(argument, emit)` in Python. All that crosses is JSON. */
  async call(
    module: string,
    name: string,
    argument: unknown,
    onEvent: (event: unknown) => void,
    options: CallOptions = {},
  ) {
    try {
      return await this.#run(module, name, argument, onEvent, options);
    } catch (error) {
      throw error instanceof Died ? new Error(explain(error.death)) : error;
    }
  }

  /** Ends the running call and those that wait. A load carries on. */
  stop(): void {
    this.#stopSearch.abort(new Stopped());
    this.#stop.abort(new Stopped());
    this.#stop = new AbortController();
  }

  #run<Event>(
    module: string,
    name: string,
    argument: unknown,
    onEvent: (event: Event) => void,
    { problem, ticks, background }: CallOptions,
  ) {
    const job: Job = { module, name, argument, memoryMib: MEMORY_MIB, ticks };
    const work = async (take: Take) => (await take(problem ?? null)).run<Event, unknown>(job, onEvent);
    return this.#inTurn(work, { background });
  }

  #inTurn<Result>(
    work: (take: Take, host: Host) => Promise<Result>,
    { signal = this.#stop.signal, background = false } = {},
  ): Promise<Result> {
    if (!background) this.#stopSearch.abort(new Stopped());
    const [started, before] = [this.#started(), this.#queue];
    let busy: Interpreter | null = null;
    const turn = Promise.all([started, before]).then(([supply]) => {
      return work(async (problem) => {
        signal.throwIfAborted();
        busy = null;
        const interpreter = await supply.take(problem);
        signal.throwIfAborted();
        busy = interpreter;
        return interpreter;
      }, supply.host);
    });
    this.#queue = turn.catch(() => {});
    return new Promise((resolve, reject) => {
      const onStop = () => {
        busy?.kill(signal.reason);
        reject(signal.reason);
      };
      signal.addEventListener("abort", onStop);
      turn.finally(() => signal.removeEventListener("abort", onStop)).then(resolve, reject);
    });
  }

  #started(): Promise<Supply> {
    this.#supply ??= this.#track(this.#load()).catch((error) => {
      this.#supply = null;
      const reason = error instanceof Error ? error.message : String(error);
      this.#onState({ kind: "failed", reason });
      throw new Error(reason, { cause: error });
    });
    return this.#supply;
  }

  #track<Result>(start: Promise<Result>): Promise<Result> {
    this.#starts++;
    return start.finally(() => this.#starts--);
  }

  async #load(): Promise<Supply> {
    let loading = true;
    const onProgress = (fraction: number) => {
      if (loading) this.#onState({ kind: "loading", progress: fraction * DOWNLOAD_SHARE });
    };
    try {
      onProgress(0);
      const supply = new Supply(await this.#open(onProgress), (start) => this.#track(start));
      await supply.take(null);
      this.#onState({ kind: "ready" });
      return supply;
    } finally {
      // Other downloads go on after one has failed.
      loading = false;
    }
  }
}
